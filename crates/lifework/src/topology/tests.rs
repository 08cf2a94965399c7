use super::*;

/// The grid's cells as letters in reading order, with the ring that they see around them.
fn picture(suffix: &str) -> String {
    let grid: Grid = suffix.parse().unwrap();
    let (width, height) = grid.size().unwrap();
    let [left, top] = [width, height].map(first_line);
    let letter = |column: i64, row: i64| match grid.locate(&(left + column).into(), &(top + row).into()) {
        Some((x, y)) => char::from(b'A' + ((y - top) * width + x - left).to_u64().unwrap() as u8),
        None => '.',
    };
    let row = |row| (-1..=width as i64).map(|column| letter(column, row)).collect::<String>();
    (-1..=height as i64).map(row).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_grid_joins_its_edges_as_in_golly() {
    assert_eq!(picture("P2,1"), ".... .AB. ....");
    assert_eq!(picture("T4,3"), "LIJKLI DABCDA HEFGHE LIJKLI DABCDA");
    assert_eq!(picture("T4+1,3"), "KLIJKL DABCDA HEFGHE LIJKLI ABCDAB");
    assert_eq!(picture("T4,3+1"), "HIJKLA LABCDE DEFGHI HIJKLA LABCDE");
    assert_eq!(picture("K4*,3"), "ILKJIL DABCDA HEFGHE LIJKLI ADCBAD");
    assert_eq!(picture("K4,3*"), "DIJKLA LABCDI HEFGHE DIJKLA LABCDI");
    // Golly runs these two grids so; the diagrams in its help pages shift the other way.
    assert_eq!(picture("K4*+1,3"), "LKJILK DABCDA HEFGHE LIJKLI DCBADC");
    assert_eq!(picture("K3,4*+1"), "LJKLJ IABCG FDEFD CGHIA LJKLJ IABCG");
    assert_eq!(picture("C4,3"), "ALKJID LABCDI HEFGHE DIJKLA IDCBAL");
    assert_eq!(picture("S3"), "AADGC AABCG BDEFH CGHII GCFII");
}

#[test]
fn suffixes_print_in_their_canonical_form() {
    for (suffix, canonical) in [
        ("t30", "T30,30"),
        ("T0,0", ""),
        ("T,30", "T0,30"),
        ("P30,0", "P30,0"),
        ("T30-35,20", "T30-5,20"),
        ("T30+30,20", "T30,20"),
        ("K30,20", "K30,20*"),
        ("K40*", "K40*,40"),
        ("K30*-3,20", "K30*+1,20"),
        ("K31*+1,20", "K31*,20"),
        ("S30", "S30"),
    ] {
        assert_eq!(suffix.parse::<Grid>().unwrap().to_string(), canonical);
    }
}

#[test]
fn impossible_grids_are_refused() {
    let malformed = ["T", "X3", "T3,4,5"];
    let wrongly_joined = ["T3*,4", "K3*,4*", "T3+1,4+1", "P3+1,4", "K4*,4+1"];
    let wrongly_sized = ["T0+3,20", "T3+1,0", "K0,3*", "S3,4", "T3000000000"];
    for suffix in [&malformed[..], &wrongly_joined, &wrongly_sized].concat() {
        assert!(suffix.parse::<Grid>().is_err(), "{suffix}");
    }
}
