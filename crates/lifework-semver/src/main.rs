//! `lifework-semver check` compares the library's API with each listing in `released/`.
//! `lifework-semver list FOLDER` prints such a listing, of the workspace in that folder.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;
use std::process::Command;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    match Vec::from_iter(std::env::args().skip(1)).as_slice() {
        [command] if command == "check" => check(&listing(&here.join("../.."))?, &here.join("released")),
        [command, folder] if command == "list" => listing(Path::new(folder)).map(|lines| print!("{lines}")),
        _ => Err("usage: lifework-semver check | list FOLDER".into()),
    }
}

/// A line for each public item, with its signature.
fn listing(workspace: &Path) -> Result<String> {
    // The JSON is not yet stable, and allowing it in the usual folder would have other builds start again.
    let status = Command::new(env!("CARGO"))
        .args(["rustdoc", "--quiet", "--locked", "-p", "lifework", "--lib", "--target-dir", "target/semver"])
        .args(["--", "-Z", "unstable-options", "--output-format", "json"])
        .env("RUSTC_BOOTSTRAP", "1")
        .current_dir(workspace)
        .status()?;
    if !status.success() {
        return Err("rustdoc failed".into());
    }
    let json = workspace.join("target/semver/doc/lifework.json");
    Ok(public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?.to_string())
}

fn check(today: &str, releases: &Path) -> Result<()> {
    let mut count = 0;
    for release in releases.read_dir()? {
        let path = release?.path();
        let released = std::fs::read_to_string(&path)?;
        let breaks = breaks(&released, today);
        breaks.iter().for_each(|line| println!("{line}"));
        println!("{}: {} items, {} broken", path.display(), released.lines().count(), breaks.len());
        count += breaks.len();
    }
    if count == 0 { Ok(()) } else { Err("the API has changed in a way that breaks its users".into()) }
}

/// Whatever has gone or changed, and each new variant or field that a user's `match` or literal would lack.
fn breaks(released: &str, today: &str) -> Vec<String> {
    let [released, today] = [released, today].map(|listing| BTreeSet::from_iter(listing.lines()));
    let is_exhaustive = |name: &str| {
        let has_members = released.iter().any(|line| owner_of_member(line) == Some(name));
        has_members && ["enum", "struct"].iter().any(|kind| released.contains(&*format!("pub {kind} {name}")))
    };
    let added = today.difference(&released).filter(|line| owner_of_member(line).is_some_and(is_exhaustive));
    let gone = released.difference(&today).map(|line| format!("gone: {line}"));
    gone.chain(added.map(|line| format!("added to an exhaustive type: {line}"))).collect()
}

/// The type, if the line is one of its variants or fields.
fn owner_of_member(line: &str) -> Option<&str> {
    let path = line.strip_prefix("pub ").filter(|path| path.starts_with("lifework::"))?;
    let end = path.match_indices("::").nth(1)?.0;
    Some(&path[..end])
}

#[cfg(test)]
mod tests {
    use super::breaks;

    const RELEASED: &str = "pub enum lifework::Closed\npub lifework::Closed::A\n\
        #[non_exhaustive] pub enum lifework::Open\npub lifework::Open::A\npub fn lifework::Open::f(u8)\n";

    #[test]
    fn new_functions_and_variants_of_open_enums_break_nothing() {
        let today = format!("{RELEASED}pub lifework::Open::B\npub fn lifework::Closed::g()\n");
        assert!(breaks(RELEASED, &today).is_empty());
    }

    #[test]
    fn a_changed_signature_and_a_variant_of_a_closed_enum_are_breaks() {
        let today = RELEASED.replace("u8", "u16") + "pub lifework::Closed::B(u8)\n";
        let found = [
            "gone: pub fn lifework::Open::f(u8)",
            "added to an exhaustive type: pub lifework::Closed::B(u8)",
        ];
        assert_eq!(breaks(RELEASED, &today), found);
    }
}
