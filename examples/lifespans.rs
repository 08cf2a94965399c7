//! Measures how long random tori stay active, at several starting densities.

use lifework::{Edges, Grid, Sweep};

fn main() -> lifework::Result<()> {
    let (runs, seed) = (200, 1);
    let torus = Grid::new(32, 32, Edges::Wrap)?;
    let ensemble = Sweep::new(torus, [0.05, 0.2, 0.4, 0.6, 0.8], runs, seed)?.run()?;

    println!("density  lifespan  error");
    for row in ensemble.rows() {
        let lifespan = row.lifespan().expect("a torus this small settles within the default limit");
        let error = lifespan.standard_error().expect("there is more than one run");
        println!("{:7.2}  {:8.1}  {error:5.1}", row.density(), lifespan.mean());
    }
    Ok(())
}
