use crate::{Folder, life, stderr, stdout};

/// The rows come from the Python in docs/rules.md. They must never change.
#[test]
fn a_seed_gives_the_documented_cells() {
    let wide = [
        "1110100110111111111011001010101010101110110100011111001101111011101111",
        "0001001100101101111001100001111010011111000110111111110001110100011011",
    ];
    let cases: [(&str, &[&str]); 5] = [
        ("8x3 --seed 1", &["10010101", "10111110", "11000111"]),
        ("8x3 --seed 1 --density 0.35", &["00000101", "10010010", "11000011"]),
        ("8x3 --seed 1 --density 35% --threads 3", &["00000101", "10010010", "11000011"]),
        ("8x2 --seed 18446744073709551615 --density 0.9", &["11111111", "11011111"]),
        ("70x2 --seed 0", &wide),
    ];
    for (options, rows) in cases {
        assert_eq!(
            life(&format!("run --format bits --random {options}")),
            rows.join("\n") + "\n",
            "{options}"
        );
    }
}

#[test]
fn a_drawn_seed_is_fresh_and_replays_the_run() {
    let (folder, call) = (Folder::new(), "run --random 80x40 -n 3");
    let (first, second) = (folder.run(call).success(), folder.run(call).success());
    assert_ne!(stdout(&first), stdout(&second));
    let seed: u64 = stderr(&first).trim().strip_prefix("seed: ").unwrap().parse().unwrap();
    assert!(seed < 10u64.pow(15));
    assert_eq!(folder.output(&format!("{call} --seed {seed}")), stdout(&first));
}

#[test]
fn a_random_grid_is_a_torus_unless_told_otherwise() {
    let full = "run --random 3x3 --density 1 --seed 1 -n 1 --format bits";
    assert_eq!(life(full), "000\n000\n000\n");
    assert_eq!(life(&format!("{full} --edges dead")), "101\n000\n101\n");
}

/// Saved runs depend on the draws of chance, so these cells must never change.
#[test]
fn a_seed_gives_the_same_draws_of_chance() {
    let cases = [
        (
            "--synchrony 0.9",
            [
                "0000010100100000000110000011000000001100010101101100011000000000000010",
                "1010000100000000000111110001101011001011110100001100100000000100101010",
            ],
        ),
        (
            "--noise 0.02",
            [
                "0000000100100000000110000011000000001100010101101100001000000000000000",
                "1010000100000001000111110001101011001111110100001000000000000100101010",
            ],
        ),
        (
            "--synchrony 0.5 --noise 0.25",
            [
                "1100010100110001100010100011000000000100011101010101100000001000110010",
                "1100000000110101100001101001101100000001101101100100100000000110111010",
            ],
        ),
    ];
    for (chance, rows) in cases {
        let call = format!("run --random 70x2 --seed 1 {chance} -n 1 --format bits");
        assert_eq!(life(&call), rows.join("\n") + "\n", "{chance}");
    }
}
