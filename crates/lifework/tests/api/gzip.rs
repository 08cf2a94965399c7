//! Gzip, in and out.

use std::fs;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use lifework::{Edges, ErrorKind, Format, Loader, Result, Settings, World};

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!\n";

fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn read(source: impl Read) -> Result<World> {
    Loader::default().settings(Settings::default().max_memory(1 << 20)).read(source, "input")
}

/// A reader that repeats its bytes for ever.
struct Endless(std::iter::Cycle<std::vec::IntoIter<u8>>);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        buffer.fill_with(|| self.0.next().unwrap());
        Ok(buffer.len())
    }
}

#[test]
fn a_gz_name_compresses_every_format() {
    let (folder, world) = (tempfile::tempdir().unwrap(), World::random(80, 40, 0.3, 1).unwrap());
    let loader = Loader::default().size(80, 40).edges(Edges::Wrap);
    for name in ["a.rle.gz", "a.mc.GZ", "a.txt.gz", "a.bin.gz", "a.lif.gz"] {
        let path = folder.path().join(name);
        world.save_as(&path, Format::from_path(&path).unwrap()).unwrap();
        assert!(fs::read(&path).unwrap().starts_with(b"\x1f\x8b"), "{name}");
        assert_eq!(loader.open(&path).unwrap().to_string(), world.to_string(), "{name}");
    }
    let packed = loader.format(Format::Packed).open(folder.path().join("a.bin.gz")).unwrap();
    assert_eq!(packed.to_string(), world.to_string());
}

#[test]
fn members_are_joined() {
    let members = [gzip(&GLIDER[..16]), gzip(""), gzip(&GLIDER[16..])].concat();
    assert_eq!(read(&members[..]).unwrap().population(), 5);
}

#[test]
fn damage_is_an_error_even_after_the_patterns_end() {
    let whole = gzip(GLIDER.repeat(10_000));
    assert_eq!(read(&whole[..]).unwrap().population(), 5);
    for length in [3, 12, 40, 100_000, whole.len() - 9, whole.len() - 1] {
        assert!(read(&whole[..length]).unwrap_err().to_string().contains("cut short"), "{length}");
    }
    for place in [20, 30, 100_000, whole.len() - 6, whole.len() - 1] {
        let mut damaged = whole.clone();
        damaged[place] ^= 1;
        assert!(read(&damaged[..]).unwrap_err().to_string().contains("damaged"), "{place}");
    }
}

#[test]
fn an_endless_stream_stops_at_the_memory_limit() {
    for content in ["", "\n\n", GLIDER] {
        let error = read(Endless(gzip(content).into_iter().cycle())).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}");
    }
}

#[test]
fn four_hundred_bytes_of_damaged_gzip_are_no_packed_grid() {
    let mut bytes = gzip(format!("{GLIDER:0$}", 400 - gzip("").len()));
    assert_eq!((bytes.len(), read(&bytes[..]).unwrap().population()), (400, 5.into()));
    bytes[399] ^= 1;
    assert!(read(&bytes[..]).unwrap_err().to_string().contains("damaged"));
    assert!(read(&gzip(GLIDER.repeat(99))[..400]).unwrap_err().to_string().contains("cut short"));
}
