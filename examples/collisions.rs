//! Crashes one glider into another at several offsets, and names what is left.

use lifework::{Pattern, Transform};

fn main() -> lifework::Result<()> {
    let glider = Pattern::load("glider")?;
    let oncoming = glider.transform(Transform::FlipX)?.advanced(2)?;

    for offset in -3..=5 {
        let identity = glider.union(&oncoming.at(10, offset))?.identify()?;
        print!("offset {offset:2}: {}", identity.fate());
        for object in identity.objects().unwrap_or_default() {
            print!(", {} {}", object.count(), object.name().unwrap_or(object.apgcode()));
        }
        println!();
    }
    Ok(())
}
