//! What must hold for any input, beyond the absence of panics, hangs and overflows.
#![no_main]

mod round_trip;

use std::fmt::{Debug, Display};
use std::fs;
use std::io::Write;
use std::str::FromStr;

use flate2::{Compression, write::GzEncoder};
use lifework::{
    Checker, Checkpoint, Edges, Engine, ErrorKind, Event, Format, Grid, Integer, Job, Loader, Rule, Settings,
    Verdict, World,
};
use lifework_search::{Search, Template};
use round_trip::{assert_same, check_round_trip};

const MEMORY_LIMIT: u64 = 4 << 20;

// One program serves every target, so a new format needs nothing here.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    match std::env::var("FUZZ_TARGET").expect("fuzz/run names the target").as_str() {
        "zip" => check_archive(bytes),
        "detect" => check_detection(bytes),
        "rule" => check_rule(text),
        "grid" => check_spelling::<Grid>(text),
        "integer" => check_spelling::<Integer>(text),
        "table" => check_rule_file(bytes),
        "check" => check_output(bytes),
        "checkpoint" => check_checkpoint(bytes),
        "template" => check_template(text),
        format => check_file(Some(format.parse().expect("any other target is a format")), bytes),
    }
});

fn loader(memory_limit: u64) -> Loader {
    Loader::default().settings(Settings::default().threads(1).max_memory(memory_limit))
}

/// A file is refused in plain words, or else it writes and reads back the same.
fn check_file(format: Option<Format>, bytes: &[u8]) {
    let mut loader = format.into_iter().fold(loader(MEMORY_LIMIT), Loader::format);
    if format == Some(Format::Packed) {
        // The size is not in the file, so take one that suits its length and may leave spare bits.
        loader = loader.size(7, bytes.len() as u64 * 8 / 7);
    }
    match loader.read(bytes, "input") {
        Ok(world) => {
            world.hinted_warnings().iter().for_each(assert_printable);
            check_round_trip(&world, bytes.len());
        }
        Err(error) => assert_printable(error),
    }
}

/// The signature is given, so that every trial reaches the archive's reader.
fn check_archive(bytes: &[u8]) {
    check_file(None, &[b"PK\x03\x04", bytes.get(4..).unwrap_or_default()].concat());
}

/// Any output gets a verdict in plain words. The first byte chooses how it is checked.
fn check_output(bytes: &[u8]) {
    let [options, output @ ..] = bytes else { return };
    let checker = match options & 1 {
        0 => Checker::new(
            &loader(MEMORY_LIMIT).edges(Edges::Dead).parse(".O...\n..O..\nOOO..\n.....").unwrap(),
        ),
        _ => Checker::from_first_picture(loader(MEMORY_LIMIT)),
    };
    let last = (options & 2 > 0).then_some(options >> 4);
    let checker = last.into_iter().fold(checker.unwrap(), Checker::generations).strict(options & 11 == 10);
    let diagnosis = match if options & 4 > 0 { checker.read(output) } else { checker.parse(output) } {
        Ok(diagnosis) => diagnosis,
        Err(error) => return assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}"),
    };
    assert_printable(diagnosis.summary());
    diagnosis.details().lines().filter(|line| !line.is_empty()).for_each(assert_printable);
    let is_wrong = diagnosis.verdict() == Verdict::Wrong;
    assert!(is_wrong || (diagnosis.first_wrong(), diagnosis.cause()) == (None, None));
    assert!(diagnosis.verdict() != Verdict::Right || diagnosis.right_up_to().is_some());
}

/// Chance seldom makes sound gzip or UTF-16, so the first byte chooses a wrapping for the rest.
fn check_detection(bytes: &[u8]) {
    let utf16 = |rest, to_bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{}", String::from_utf8_lossy(rest)).encode_utf16().flat_map(to_bytes).collect()
    };
    let wrapped = match bytes {
        [1, rest @ ..] => gzip(rest),
        [2, rest @ ..] => utf16(rest, u16::to_le_bytes),
        [3, rest @ ..] => gzip(&utf16(rest, u16::to_be_bytes)),
        _ => bytes.into(),
    };
    check_file(None, &wrapped);
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The canonical spelling of a value reads as that value, and is its own canonical spelling.
fn check_spelling<T: FromStr<Err = lifework::Error> + Display + Debug + PartialEq>(text: &str) {
    match text.parse::<T>() {
        Ok(value) => {
            let canonical = value.to_string();
            let again: T = canonical.parse().expect("the canonical spelling reads");
            assert_eq!(again.to_string(), canonical);
            assert_eq!(again, value);
        }
        Err(error) => assert_printable(error),
    }
}

/// A rule keeps its spelling, and runs.
fn check_rule(text: &str) {
    check_spelling::<Rule>(text);
    let loader = loader(MEMORY_LIMIT).rule(text);
    if let Ok(world) = loader.and_then(|loader| loader.edges(Edges::Dead).parse("3o$obo!")) {
        check_engines(world);
    }
}

/// A rule file is refused in plain words, or else it runs, and goes with its pattern.
fn check_rule_file(bytes: &[u8]) {
    let text = [b"x = 3, y = 2, rule = Test:T5,4\n3A$A.A!\n@RULE Test\n", bytes].concat();
    match loader(MEMORY_LIMIT).parse(text) {
        Ok(world) => {
            check_round_trip(&world, bytes.len() % 2);
            check_engines(world);
        }
        Err(error) => assert_printable(error),
    }
}

fn check_engines(mut world: World) {
    let mut plain = world.try_clone().unwrap();
    plain.set_settings(Settings::default().engine(Engine::Reference)).unwrap();
    let is_small = world.grid().extent().is_some_and(|whole| whole.width() * whole.height() <= 20);
    if is_small && world.advance(3).is_ok() {
        plain.advance(3).unwrap();
        assert_same(&world, &plain);
    }
}

/// A checkpoint resumes at a true generation of its run, or is refused. Neither changes the file.
fn check_checkpoint(bytes: &[u8]) {
    let start = || loader(MEMORY_LIMIT).random(24, 16, 0.35, 7).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    if let Err(error) = Checkpoint::saved_seed(&file) {
        assert_printable(error);
    }
    let (mut resumed, mut unbroken): (World, World) = (start(), start());
    match Checkpoint::begin(&file, &mut resumed, 50) {
        Ok(checkpoint) => unbroken.advance(checkpoint.generation()).unwrap(),
        Err(error) => assert_printable(error),
    }
    assert_same(&resumed, &unbroken);
    assert_eq!(fs::read(&file).unwrap(), bytes);
}

/// A template is refused in plain words, or else it can be searched. A search runs each of its solutions,
/// and fails if one does not fit the template.
fn check_template(text: &str) {
    let settings = Settings::default().threads(1).max_memory(MEMORY_LIMIT);
    let rule: Rule = if text.len().is_multiple_of(2) { "B3/S23" } else { "12/34/3" }.parse().unwrap();
    let search = text.parse::<Template>().map(|template| Search::of_template(template).rule(rule));
    match search.and_then(|search| search.start(&settings)) {
        // A search may take for ever, so it is stopped at its first report.
        Ok(mut searching) => {
            if let Err(error) =
                searching.run(&mut Job::default(), |event| !matches!(event, Event::Progress(_)))
            {
                assert!(matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::OutOfMemory), "{error}");
            }
        }
        Err(error) => assert_printable(error),
    }
}

fn assert_printable(message: impl Display) {
    let message = message.to_string();
    assert!(!message.is_empty() && !message.contains(char::is_control), "{message:?}");
}
