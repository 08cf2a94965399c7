//! Where a rule file is found, and how it stays with its pattern.

use std::fs;
use std::io::{Cursor, Write};

use lifework::{Checkpoint, Format, Hint, Loader, Rule, Theme, World};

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
    let whole = folder.path().join("Outer").display().to_string();
    refusal(&whole);
    // A colon ends a rule's name, so on Windows only the path without its drive is seen to be one.
    for name in ["../Outer", "..\\Outer", "Outer.rule", whole.rsplit(':').next().unwrap()] {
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

fn colour(world: &World, state: usize) -> [u8; 3] {
    Theme::Light.colours(world.rule())[state]
}

#[test]
fn a_name_may_have_a_comma() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Mine,2.rule"), rule("Mine,2", 2)).unwrap();
    let (loader, pattern) =
        (Loader::default().rule_folder(folder.path()), "x = 1, y = 1, rule = Mine,2:T9,9\no!\n");
    assert_eq!(outcome(loader.parse(pattern)), 2);
    assert_eq!(outcome(loader.rule("Mine,2").unwrap().parse("o!")), 2);
    let embedded: World = (pattern.to_owned() + &rule("Mine,2", 3)).parse().unwrap();
    for format in [Format::Rle, Format::Macrocell] {
        assert_eq!(outcome(Loader::default().parse(embedded.to_bytes(format).unwrap())), 3);
    }
}

#[test]
fn a_file_with_only_colours_dresses_a_built_in_rule() {
    for (name, file) in [
        ("HighLife", "HighLife"),
        ("b2/s345/c4", "345_2_4"),
        ("WireWorld", "WireWorld"),
        ("B2/S34H", "B2_S34H"),
        ("LifeHistory", "LifeHistory"),
    ] {
        let (folder, plain) = (tempfile::tempdir().unwrap(), name.parse::<Rule>().unwrap());
        let (looks, path) = (
            format!("@RULE {file}\n@COLORS\n1 9 8 7\n@NAMES\n1 on\n"),
            folder.path().join(format!("{file}.rule")),
        );
        fs::write(&path, &looks).unwrap();
        let pattern = format!("x = 1, y = 1, rule = {name}\no!\n");
        let embedded: World = (pattern.clone() + &looks).parse().unwrap();
        let saved = [Format::Rle, Format::Macrocell]
            .map(|format| Loader::default().parse(embedded.to_bytes(format).unwrap()));
        let found = [
            Loader::default().rule_folder(folder.path()).parse(&pattern),
            Loader::default().rule(path.to_str().unwrap()).unwrap().parse("o!"),
        ];
        for world in saved.into_iter().chain(found).map(Result::unwrap) {
            let rule = world.rule();
            assert_eq!(
                (rule, rule.to_string(), rule.lattice()),
                (&plain, plain.to_string(), plain.lattice())
            );
            assert_eq!(
                (colour(&world, 1), rule.state_name(1), rule.state_name(2)),
                ([9, 8, 7], Some("on"), plain.state_name(2))
            );
            assert_eq!(rule.carried_file(), None);
        }
    }
}

#[test]
fn a_file_with_only_colours_hides_no_table_and_stands_for_none() {
    let [near, far] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let find = |name| Loader::default().rule_folder(near.path()).rule_folder(far.path()).find_rule(name);
    fs::write(near.path().join("Mine.rule"), "@RULE Mine\n@COLORS\n1 9 8 7\n").unwrap();
    assert!(find("Mine").unwrap_err().to_string().contains("neither a @TABLE nor a @TREE"));
    fs::write(far.path().join("Mine.table"), TABLE).unwrap();
    assert_eq!(Theme::Dark.colours(&find("Mine").unwrap())[1], [9, 8, 7]);
    fs::write(near.path().join("Maze.rule"), rule("Maze", 2).replace("@TABLE", "@table")).unwrap();
    assert!(find("Maze").is_err());
    fs::write(near.path().join("Kin-shared.rule"), "@RULE Kin-shared\n@COLORS\n1 4 5 6\n").unwrap();
    fs::write(near.path().join("Kin-1.table"), TABLE).unwrap();
    let kin = find("Kin-1").unwrap();
    assert_eq!(Theme::Dark.colours(&kin)[1], [4, 5, 6]);
}

/// Under each of these, a lone cell in state 1 takes state 2.
const TABLE: &str = "# An older file.\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
const TREE: &str =
    "num_states=3\nnum_neighbors=4\nnum_nodes=5\n1 0 2 0\n2 0 0 0\n3 1 1 1\n4 2 2 2\n5 3 3 3\n";

#[test]
fn older_tables_and_trees_are_found_wherever_a_rule_file_is() {
    let pattern = "x = 1, y = 1, rule = Old\no!\n";
    for (file, text) in [("Old.table", TABLE), ("Old.tree", TREE)] {
        let (folder, mut zip) = (tempfile::tempdir().unwrap(), zip::ZipWriter::new(Cursor::new(Vec::new())));
        for (name, text) in
            [("a.rle", pattern), (file, text), ("Old.colors", "# Ours.\ncolor = 1 9 8 7 grey\n")]
        {
            fs::write(folder.path().join(name), text).unwrap();
            zip.start_file(format!("all/{name}"), zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        let path = format!("{}:T9,9", folder.path().join(file).display());
        for world in [
            Loader::default().open(folder.path().join("a.rle")),
            Loader::default().rule_folder(folder.path()).parse(pattern),
            Loader::default().rule(&path).unwrap().parse("x = 1, y = 1\no!"),
            Loader::default().parse(zip.finish().unwrap().into_inner()),
        ] {
            let (world, mut stored) = (world.unwrap(), Vec::new());
            world.write_compact(&mut stored).unwrap();
            for world in [world, Loader::default().parse(stored).unwrap()] {
                assert_eq!((world.rule().to_string(), colour(&world, 1)), ("Old".into(), [9, 8, 7]));
                assert_eq!(outcome(Ok(world)), 2);
            }
        }
    }
}

#[test]
fn an_older_file_comes_after_a_rule_file_and_is_refused_with_its_own_line() {
    let folder = tempfile::tempdir().unwrap();
    let load = || Loader::default().rule_folder(folder.path()).parse("x = 1, y = 1, rule = Old\no!");
    fs::write(folder.path().join("Old.table"), TABLE.replace(",2", ",7")).unwrap();
    assert!(load().unwrap_err().to_string().contains("Old.table: line 5: '7'"));
    fs::write(folder.path().join("Old.rule"), rule("Old", 4)).unwrap();
    assert_eq!(outcome(load()), 4);
}

#[test]
fn a_file_wins_over_a_name_with_an_ending_but_not_over_a_notation() {
    let folder = tempfile::tempdir().unwrap();
    for (name, states) in [
        ("StateInvestigator", 9),
        ("MazeHistory", 9),
        ("JvN29", 9),
        ("LifeInvestigator", 21),
        ("LifeHistory", 7),
    ] {
        fs::write(folder.path().join(format!("{name}.rule")), rule(name, 2)).unwrap();
        assert_eq!(
            Loader::default().rule_folder(folder.path()).find_rule(name).unwrap().states(),
            states,
            "{name}"
        );
    }
}
