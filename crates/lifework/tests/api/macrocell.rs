//! Macrocell files, in and out.

use lifework::{ErrorKind, Format, Integer, Loader, Settings, World};

fn written(world: &World) -> String {
    let mut bytes = Vec::new();
    world.write(Format::Macrocell, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// A file in which each node above the leaf has `quarters`, where `n` stands for the node before.
fn tower(leaf: &str, top_level: u32, quarters: &str) -> String {
    let branch = |level: u32| format!("{level} {}\n", quarters.replace('n', &(level - 3).to_string()));
    format!("[M2]\n{leaf}\n") + &(4..=top_level).map(branch).collect::<String>()
}

#[test]
fn the_roots_south_east_quarter_starts_at_0_1() {
    for (nodes, cells) in [
        ("*$\n4 0 0 0 1", &[(0, 1)][..]),
        ("$.*$\n4 1 0 0 0\n5 0 2 2 0", &[(1, -14), (-15, 2)]),
        ("*$\n4 1 0 0 0\n5 2 0 0 0\n6 3 0 0 0\n7 4 0 0 4", &[(-64, -63), (0, 1)]),
        ("$$$$....*$", &[(0, 1)]),
        ("1 1 0 0 1\n2 0 0 0 1", &[(0, 1), (1, 2)]),
    ] {
        let world: World = format!("[M2] (any)\r\n{nodes}").parse().unwrap();
        assert_eq!((&world.live_cells().unwrap()[..], world.hinted_warnings()), (cells, &[][..]), "{nodes}");
    }
}

#[test]
fn rule_grid_generation_and_comments_are_kept_and_equal_nodes_merged() {
    let head = "#R B36/S23:T100,90\n#G 1000000000000000000000\n#N Two\n#C cells\n";
    let world: World = format!("[M2]\n{head}*$\n*.$$\n4 1 0 0 0\n4 2 0 0 0\n5 0 0 3 4").parse().unwrap();
    let nodes = "*$\n4 1 0 0 0\n5 0 2 0 0\n5 2 0 0 0\n6 0 0 3 4\n";
    assert_eq!(written(&world), format!("[M2] (lifework)\n{head}{nodes}"));
}

#[test]
fn only_a_file_with_no_node_is_no_empty_pattern() {
    let empty: World = written(&World::default()).parse().unwrap();
    assert!(empty.population() == 0 && empty.hinted_warnings().is_empty());
    assert!("[M2]\n#R B3/S23\n".parse::<World>().unwrap_err().to_string().contains("cut short"));
}

#[test]
fn a_faulty_file_is_refused_with_its_line() {
    for (body, cause) in [
        ("*$\n4 0 0 1 2", "line 3: node 2 refers to node 2"),
        ("*$\n5 0 0 0 1", "line 3: the quarters of a node of level 5 must be of level 4"),
        ("*$\n0 0 0 0 0", "line 3: a node's level"),
        ("4097 0 0 0 0", "line 2: a node's level"),
        (".........*$", "line 2, column 9: a leaf holds at most"),
        ("$$$$$$$$*$", "line 2, column 9: a leaf holds at most"),
        ("*o$", "line 2, column 2: 'o'"),
        ("*$\n4 0 0 1", "line 3: '4 0 0 1' is not a node"),
        ("*$\n4 0 0 1 1 1", "line 3"),
        ("*$\n4 0 0 -1 1", "line 3"),
        ("*$\n4 0 0 0 18446744073709551617", "line 3"),
        ("#G soon\n*$", "line 2: 'soon'"),
        ("#R Wire\n*$", "line 2"),
        ("#FRAMES 2 0 1^1\n*$", "timeline"),
        ("*$\n4 0 0 0 1\n**$\n4 0 0 0 3", "cut short"),
    ] {
        let error = format!("[M2]\n{body}\n").parse::<World>().expect_err(body);
        assert!(error.kind() == ErrorKind::InvalidPattern && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_huge_pattern_passes_through_macrocell_and_no_other_format() {
    for level in [33, 4096] {
        let text = tower(&"********$".repeat(8), level, "n n n n");
        let world: World = text.parse().unwrap();
        assert_eq!(world.population(), &Integer::from(1) << (2 * level));
        assert!(written(&world).ends_with(&text["[M2]".len()..]));
        for format in [
            Format::Rle,
            Format::Text,
            Format::Bits,
            Format::Packed,
            Format::Cells,
            Format::Life105,
            Format::Life106,
        ] {
            let mut bytes = Vec::new();
            let error = world.write(format, &mut bytes).unwrap_err();
            assert!(bytes.is_empty() && error.to_string().contains("macrocell"), "{error}");
        }
    }
}

#[test]
fn reading_and_writing_stop_at_the_memory_limit() {
    let frugal = Loader::default().settings(Settings::default().max_memory(1 << 20));
    let soup = frugal.random(1024, 1024, 0.5, 1).unwrap();
    let long_row = frugal.parse(tower("*$", 36, "n n 0 0")).unwrap();
    let mut bytes = Vec::new();
    for outcome in [
        soup.write(Format::Macrocell, &mut bytes),
        long_row.write(Format::Rle, &mut bytes),
        frugal.parse(written(&World::random(2048, 2048, 0.5, 1).unwrap())).map(drop),
    ] {
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::OutOfMemory);
    }
    assert!(bytes.is_empty());
}
