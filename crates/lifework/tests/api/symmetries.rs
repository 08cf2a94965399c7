//! Censuses of symmetric soups, and of given patterns.

use std::collections::BTreeMap;
use std::time::Duration;

use lifework::Transform::{AntiTranspose, FlipX, FlipY, Rot90, Rot180, Rot270, Transpose};
use lifework::{Census, Loader, ObjectCount, Pattern, Rule, Settings, Soup, Symmetry, Transform};

fn soup(symmetry: Symmetry, number: u64) -> Pattern {
    Soup::new("k", number).with_symmetry(symmetry).world(Rule::default()).pattern().unwrap()
}

fn census(symmetry: Symmetry, numbers: std::ops::Range<u64>) -> Census {
    let mut census = Census::with_symmetry(Rule::default(), symmetry).unwrap();
    census.search("k", numbers).map(|()| census).unwrap()
}

fn of_patterns(patterns: &[Pattern]) -> Census {
    let mut census = Census::of_patterns(Rule::default()).unwrap();
    census.search_patterns(patterns, &Settings::default(), Duration::MAX, |_| true).map(|_| census).unwrap()
}

fn identified(patterns: &[Pattern]) -> BTreeMap<String, u64> {
    totals(patterns.iter().flat_map(|pattern| pattern.identify().unwrap().objects().unwrap().to_vec()))
}

fn totals(kinds: impl IntoIterator<Item = ObjectCount>) -> BTreeMap<String, u64> {
    let mut totals = BTreeMap::new();
    kinds.into_iter().for_each(|kind| *totals.entry(kind.apgcode().into()).or_default() += kind.count());
    totals
}

#[test]
fn a_soup_has_just_the_symmetry_that_it_is_named_for() {
    for symmetry in Symmetry::all() {
        let (name, soup) = (symmetry.to_string(), soup(symmetry, 1));
        let expected: &[Transform] = match name.trim_end_matches(char::is_numeric) {
            "C2_" => &[Rot180],
            "C4_" => &[Rot90, Rot180, Rot270],
            "D2_+" => &[FlipY],
            "D2_x" => &[AntiTranspose],
            "D4_+" => &[Rot180, FlipX, FlipY],
            "D4_x" => &[Rot180, Transpose, AntiTranspose],
            "D8_" => &Transform::all()[1..],
            _ => &[],
        };
        let kept = Transform::all()
            .into_iter()
            .skip(1)
            .filter(|&transform| soup.transform(transform).unwrap() == soup);
        let is_line = symmetry == Symmetry::Strip1x256;
        assert_eq!(Vec::from_iter(kept), if is_line { &[FlipY] } else { expected }, "{name}");
    }
}

#[test]
fn a_census_counts_what_identify_finds() {
    for symmetry in Symmetry::all() {
        let soups = Vec::from_iter((0..3).map(|number| soup(symmetry, number)));
        assert_eq!(totals(census(symmetry, 0..3).objects()), identified(&soups), "{symmetry}");
    }
    let [acorn, pulsar] = ["acorn", "pulsar"].map(|name| Pattern::load(name).unwrap());
    let patterns = [
        Pattern::default(),
        pulsar.union(&pulsar.shift(5000, 0)).unwrap(),
        acorn.shift(1i64 << 50, 0),
        pulsar,
    ];
    assert_eq!(totals(of_patterns(&patterns).objects()), identified(&patterns));
}

#[test]
fn symmetries_are_saved_and_never_mixed() {
    let censuses =
        [census(Symmetry::C1, 0..2), census(Symmetry::D8Cell, 2..4), of_patterns(&[soup(Symmetry::C1, 9)])];
    for (one, name) in censuses.iter().zip(["C1", "D8_1", "given"]) {
        assert_eq!(&Census::from_json(&one.to_json()).unwrap(), one);
        assert!(one.to_json().contains(&format!(r#""symmetry":"{name}""#)));
        assert!(one.to_json().ends_with(r#""version":2}"#));
        assert!(censuses.iter().all(|other| one.clone().merge(other).is_err()));
    }
    let mut both = census(Symmetry::D8Cell, 0..2);
    both.merge(&censuses[1]).unwrap();
    assert_eq!(both, census(Symmetry::D8Cell, 0..4));
    assert!(censuses[2].clone().search("k", 0..1).is_err());
    assert!(Census::with_symmetry("B2/S34H".parse().unwrap(), Symmetry::C4Cell).is_err());
}

#[test]
fn a_stream_is_cut_after_each_pattern() {
    let populations = |text: &str| -> lifework::Result<Vec<u64>> {
        let worlds = Loader::default().read_all(text.as_bytes(), "stream")?;
        Ok(Vec::from_iter(worlds.iter().map(|world| world.population().to_u64().unwrap())))
    };
    let stream =
        "#C Look!\nx = 3, y = 1\n3o!\n\n#N Two\nx = 2, y = 2\n2o$\n2o\n!\nbo$2bo$3o!\no!\nThat is all!\n";
    for line_end in ["\n", "\r\n", "\r"] {
        assert_eq!(populations(&stream.replace('\n', line_end)).unwrap(), [3, 4, 5, 1]);
    }
    assert_eq!(populations("!Name: a!\n!\n.O\nOO\n").unwrap(), [3]);
    assert!(
        populations("3o!\nx = 1, y = 1\n?!\n").unwrap_err().to_string().contains("pattern 1 (from line 2)")
    );
}

#[test]
fn gliders_that_meet_their_mirror_images_are_counted_afterwards() {
    // lifelib gives this soup 200 cells from generation 500 on. apgsearch counts 184, with four gliders.
    let mut census = Census::with_symmetry(Rule::default(), Symmetry::D4Edge).unwrap();
    census.search("k_open", 1500..1501).unwrap();
    let counts = Vec::from_iter(census.objects().iter().map(|kind| (kind.name().unwrap(), kind.count())));
    assert_eq!(counts, [("blinker", 28), ("block", 16), ("ship", 4), ("loaf", 4)]);
}
