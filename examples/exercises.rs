//! Both exercises, through the library.

use std::io;

use lifework::{Format, Loader, World};

fn main() -> lifework::Result<()> {
    // The first exercise starts from 400 bytes, ten to a row. These hold a glider in the top left corner.
    // For a file, use `World::load("samples/garden")`.
    let mut bytes = [0; 400];
    (bytes[0], bytes[10], bytes[20]) = (0b0100_0000, 0b0010_0000, 0b1110_0000);
    let mut world = Loader::default().parse(bytes)?;
    world.advance(200)?;
    print!("{world}");
    assert_eq!(world.population(), 4, "the glider meets the dead edge, and becomes a block");

    // The second starts from a random torus: its width, height, density and seed.
    let mut torus = World::random(12, 4, 0.5, 1)?;
    for _ in 0..3 {
        println!("Generation {}", torus.generation());
        torus.write(Format::Bits, io::stdout())?;
        torus.advance(1)?;
    }
    Ok(())
}
