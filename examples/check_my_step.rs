//! Has Lifework find the slip in a function that computes the next generation on a torus.

use lifework::{Cause, Loader};

fn step(cells: &[Vec<bool>]) -> Vec<Vec<bool>> {
    let (height, width) = (cells.len(), cells[0].len());
    let mut next = cells.to_vec();
    for y in 0..height {
        for x in 0..width {
            let mut neighbours = 0;
            for row in [y + height - 1, y, y + 1] {
                for column in [x + width - 1, x, x + 1] {
                    neighbours += u8::from(cells[row % height][column % width]);
                }
            }
            next[y][x] = neighbours == 3 || (neighbours == 2 && cells[y][x]);
        }
    }
    next
}

fn main() -> lifework::Result<()> {
    let diagnosis = lifework::check_step(&Loader::default(), |cells| Ok(step(cells)))?;
    println!("{}\n\n{}", diagnosis.summary(), diagnosis.details());
    assert_eq!(diagnosis.cause(), Some(Cause::CountsItself));
    Ok(())
}
