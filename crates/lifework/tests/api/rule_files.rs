//! Where a rule file is found, and how it stays with its pattern.

use std::fs;

use lifework::{Checkpoint, Format, Hint, Loader, Theme, World};

/// A rule under which a cell in state 1 takes another state.
fn rule(name: &str, state: u8) -> String {
    let table = "@TABLE\nn_states:9\nneighborhood:oneDimensional\nsymmetries:none";
    format!(
        "@RULE {name}\n\nIt was found in x = 3, y = 3.\n{table}\n100{state} # no commas\n@COLORS\n1 1 2 3 dark\n@NAMES\n1 the first\n"
    )
}

fn outcome(world: lifework::Result<World>) -> u8 {
    let mut world = world.unwrap();
    world.advance(1).unwrap();
    world.state(0, 0)
}

#[test]
fn the_nearest_file_of_a_name_is_taken_and_a_built_in_rule_last() {
    let [beside, first, second] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let (path, loader) =
        (beside.path().join("a.rle"), Loader::default().rule_folder(first.path()).rule_folder(second.path()));
    let pattern = "x = 1, y = 1, rule = Maze\no!\n";
    fs::write(&path, pattern).unwrap();
    assert_eq!(outcome(loader.open(&path)), 0);
    for (folder, state) in [(&second, 2), (&first, 3), (&beside, 4)] {
        fs::write(folder.path().join("Maze.rule"), rule("Maze", state)).unwrap();
        assert_eq!(outcome(loader.open(&path)), state);
    }
    for text in [pattern.to_owned() + &rule("Maze", 5), rule("Maze", 5) + pattern] {
        fs::write(&path, text).unwrap();
        assert_eq!(outcome(loader.open(&path)), 5);
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (folder.path().join("Mine.RULE"), rule("Mine", 2));
    let utf_16 = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let spellings = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        text.replace('\n', " \t\n"),
        text.trim().into(),
    ];
    for bytes in spellings.map(String::into_bytes).into_iter().chain([utf_16]) {
        fs::write(&path, bytes).unwrap();
        let loader = Loader::default().rule(path.to_str().unwrap()).unwrap();
        let found = loader.asked_rule().unwrap().unwrap();
        assert_eq!((found.state_name(1), Theme::Light.colours(&found)[1]), (Some("the first"), [1, 2, 3]));
        assert_eq!(outcome(loader.parse("o!")), 2);
    }
}

#[test]
fn a_rule_that_could_not_be_found_again_is_written_with_its_pattern() {
    let folder = tempfile::tempdir().unwrap();
    ["Maze", "Mine"]
        .iter()
        .for_each(|name| fs::write(folder.path().join(format!("{name}.rule")), rule(name, 2)).unwrap());
    let from_folder =
        |name| Loader::default().rule_folder(folder.path()).rule(name).unwrap().parse("o!").unwrap();
    let embedded = format!("x = 1, y = 1, rule = Mine\no!\n{}", rule("Mine", 2)).parse().unwrap();
    for (world, format) in [&from_folder("Maze"), &embedded]
        .into_iter()
        .flat_map(|world| [(world, Format::Rle), (world, Format::Macrocell)])
    {
        assert_eq!(outcome(Loader::default().parse(world.to_bytes(format).unwrap())), 2);
    }
    let mut compact = Vec::new();
    from_folder("Mine").write_compact(&mut compact).unwrap();
    assert_eq!(outcome(Loader::default().parse(compact)), 2);
    assert_eq!(from_folder("Mine").to_bytes(Format::Rle).unwrap(), b"x = 1, y = 1, rule = Mine\nA!\n");
}

#[test]
fn a_missing_rule_says_where_it_was_looked_for_and_a_path_is_never_followed() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("inner")).unwrap();
    fs::write(folder.path().join("Outer.rule"), rule("Outer", 2)).unwrap();
    let loader = Loader::default().rule_folder(folder.path().join("inner"));
    let refusal = |name: &str| loader.parse(format!("x = 1, y = 1, rule = {name}\no!")).unwrap_err();
    let missing = refusal("Outer");
    assert!(
        missing.to_string().contains("no Outer.rule in")
            && missing.to_string().contains("inner'")
            && missing.hints() == [Hint::RuleFolder]
    );
    for name in ["../Outer", "..\\Outer", "Outer.rule", folder.path().join("Outer").to_str().unwrap()] {
        assert!(refusal(name).to_string().contains("is a path"), "{}", refusal(name));
    }
}

#[test]
fn a_checkpoint_is_not_resumed_under_an_edited_table() {
    let folder = tempfile::tempdir().unwrap();
    let begin = |text: String| {
        let mut world: World = format!("x = 1, y = 1, rule = Mine\no!\n{text}").parse().unwrap();
        Checkpoint::begin(folder.path().join("run.mc"), &mut world, 5).map(drop)
    };
    begin(rule("Mine", 2)).unwrap();
    begin(rule("Mine", 2).replace("no commas", "another remark")).unwrap();
    assert!(begin(rule("Mine", 3)).unwrap_err().to_string().contains("rule table"));
}

#[test]
fn a_table_under_which_empty_space_comes_alive_needs_a_finite_grid() {
    let text = format!("x = 1, y = 1, rule = Mine\n.A!\n{}", rule("Mine", 2).replace("1002", "0007"));
    assert!(text.parse::<World>().unwrap_err().to_string().contains("empty space comes alive"));
    assert_eq!(outcome(Loader::default().size(200, 200).parse(text.replace(".A", "9.A"))), 7);
}

#[test]
fn a_rule_with_layers_of_wrapping_is_written_as_it_is_read_again() {
    let written = |text: &str| {
        String::from_utf8(text.parse::<World>().unwrap().to_bytes(lifework::Format::Rle).unwrap()).unwrap()
    };
    let once = written(&format!("x = 1, y = 1, rule = Mine\no!\n{}@NOTES\n``a\n\x01> b\n", rule("Mine", 2)));
    assert!(once.ends_with("@NOTES\na\nb\n"), "{once}");
    assert_eq!(written(&once), once);
}
