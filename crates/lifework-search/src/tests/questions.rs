//! Questions that are refused, or answered at once.

use lifework::{Pattern, Symmetry};

use super::threads;
use crate::{Likeness, Outcome, Search, Template};

/// Life with one more birth, which keeps only the mirror between top and bottom.
const LOPSIDED: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAYAAAAAAAA";

fn template(text: &str) -> Search {
    Search::of_template(text.parse().unwrap())
}

#[test]
fn the_impossible_is_answered_before_any_work() {
    let huge = || Search::in_box(9000, 9000);
    for search in [
        huge().period(3).moving(2, 0),
        huge().period(7).moving(2, -2),
        huge().period(1).moving(i64::MIN, i64::MAX),
        huge().period(4).moving(1, 0).rule("B4/S23".parse().unwrap()),
        huge().period(4).moving(1, 0).symmetry(Symmetry::C2Cell),
        huge().period(5).moving(1, 0).symmetry(Likeness::Glide),
        huge().period(2).max_population(0),
        Search::of_width(50).period(5).moving(0, 3),
        Search::of_width(1).period(4).moving(2, 0).symmetry(Symmetry::D2Even),
        Search::parents_of(Pattern::load("glider").unwrap()).symmetry(Symmetry::D2Diagonal),
    ] {
        assert_eq!(search.start(&threads(1)).unwrap().outcome(), Outcome::None, "{search:?}");
    }
}

#[test]
fn a_question_that_makes_no_sense_is_refused_with_its_cause() {
    let (still, glider) =
        (|| Search::in_box(4, 4).period(1), || Search::parents_of(Pattern::load("glider").unwrap()));
    let under = |rule: &str| still().rule(rule.parse().unwrap());
    for (search, cause) in [
        (Search::in_box(4, 4), "give the period"),
        (still().period(0), "a period has to be from 1"),
        (Search::in_box(0, 4).period(1), "a side has to be"),
        (still().margin(2), "only for a parent"),
        (still().piece(2, 2), "less than the count"),
        (still().smallest().piece(0, 2), "no one piece"),
        (still().symmetry(Symmetry::C6), "no symmetry C6"),
        (still().symmetry(Symmetry::Strip8x32), "D8_4, glide"),
        (under(LOPSIDED).symmetry(Symmetry::D2Odd), "does not keep"),
        (under(LOPSIDED).period(4).moving(0, 2).symmetry(Likeness::Glide), "does not keep"),
        (under("B0/S8"), "birth on 0"),
        (under("WireWorld"), "another family"),
        (under("Bosco"), "another family"),
        (glider().period(2), "no period"),
        (glider().generations(0), "generations has to be"),
        (Search::parents_of(Pattern::default()), "is empty"),
        (Search::of_width(57).period(3).moving(1, 0), "at most 56"),
        (Search::of_width(5).period(2).symmetry(Symmetry::C2Cell), "only a ship"),
        (template("?2?"), "state 2"),
        (template("???\n???").symmetry(Symmetry::C2Cell), "about its middle"),
        (template("??\n\n??").moving(1, 0), "needs the period"),
    ] {
        let error = search.start(&threads(1)).err().unwrap_or_else(|| panic!("{search:?}"));
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_template_reads_alike_however_it_is_typed() {
    let clean = ".O?\n=??\n\n???\nO.=".parse::<Template>().unwrap();
    for text in [
        "\u{feff}! A comment\r\n.O?\r\n=??\r\n\r\n\r\n???\r\nO.=\r\n",
        "#C A comment\n  .o?  \n  =??\n \n  ???\n  *.=",
        "0 1 ?\n= ? ?\nGeneration 1:\n?,?,?\n1\t0\t=\n\n",
        ".O?\r=??\r\r???\rO.=",
    ] {
        assert_eq!(text.parse::<Template>().unwrap(), clean, "{text:?}");
    }
    for (text, cause) in [
        ("", "no picture"),
        ("?O?\n??", "line 1: row 2 of this picture has 2 cells"),
        ("??\n??\n\n??", "line 4: this picture has 1 rows"),
        ("?x?", "line 1: 'x' is no cell"),
        ("?O?\n#.#", "line 2: '#' is no cell"),
        ("OO ?\n????", "line 1: a space"),
        (" O?\n?O", "line 1: a space"),
        ("?\n\ngeneration 0\n?", "line 3: a picture of a generation from 1"),
        ("?\ngeneration 4\n", "line 2: no picture follows"),
    ] {
        let error = text.parse::<Template>().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_rule_with_one_mirror_has_symmetric_ships_along_that() {
    let search =
        Search::of_width(5).period(4).moving(2, 0).symmetry(Likeness::Glide).rule(LOPSIDED.parse().unwrap());
    assert_eq!(search.smallest().first().unwrap().unwrap().population(), 9);
}
