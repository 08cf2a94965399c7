//! The files that a confined program may use.

use std::path::{Path, PathBuf};
use std::{fs, io};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    Scope, path_beneath_rules,
};

use crate::call::Place;

/// The newest rights that are asked for. An older kernel enforces those that it has.
const NEWEST: ABI = ABI::V6;
/// Landlock lets `/proc` show nothing of a process outside the sandbox but what `ps` would.
const SYSTEM: [&str; 15] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/gnu/store",
    "/proc",
    "/sys/devices/system",
    "/sys/fs/cgroup",
    "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf",
    "/dev/urandom",
    "/dev/random",
];
/// How the names start of what compilers and runtimes read in `/etc`. The rest of it may hold secrets.
const SETTINGS: [&str; 14] = [
    "ld.so",
    "ld-musl",
    "alternatives",
    "java",
    "python",
    "clang",
    "localtime",
    "timezone",
    "locale",
    "terminfo",
    "passwd",
    "nsswitch",
    "os-release",
    "crypto-policies",
];

pub(super) fn is_available() -> bool {
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    ruleset.handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create).is_ok()
}

pub(super) fn ruleset(place: &Place) -> io::Result<RulesetCreated> {
    let is_setting = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        SETTINGS.iter().any(|start| name.starts_with(start.as_bytes()))
    };
    let wanted = SYSTEM.map(PathBuf::from).into_iter().chain(entries(Path::new("/etc")).filter(is_setting));
    let mut readable = Vec::new();
    for path in wanted.chain(place.readable.iter().cloned()).filter_map(|path| path.canonicalize().ok()) {
        allow(path, place.hidden, &mut readable);
    }
    let devices = AccessFs::MakeBlock | AccessFs::MakeChar;
    let build = || {
        Ruleset::default()
            .handle_access(AccessFs::from_all(NEWEST))?
            .scope(Scope::from_all(NEWEST))?
            .create()?
            .add_rules(path_beneath_rules(&readable, AccessFs::from_read(NEWEST)))?
            .add_rules(path_beneath_rules(["/dev/null", "/dev/zero"], AccessFs::from_all(NEWEST)))?
            .add_rules(path_beneath_rules([place.folder], AccessFs::from_all(NEWEST) & !devices))
    };
    build().map_err(io::Error::other)
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Lists a path, or else all of it but what is `hidden`, since Landlock cannot make an exception.
fn allow(path: PathBuf, hidden: &[PathBuf], readable: &mut Vec<PathBuf>) {
    if !hidden.iter().any(|hidden| hidden.starts_with(&path)) {
        readable.push(path);
    } else if !hidden.contains(&path) {
        entries(&path).filter(|entry| !entry.is_symlink()).for_each(|entry| allow(entry, hidden, readable));
    }
}
