//! Finding the rule that a text stands for: in the pattern's own file, in a folder, or built in.

use std::path::{Path, PathBuf};

use crate::error::{printable, quoted};
use crate::files::open_file;
use crate::format::{OwnRule, whole_text};
use crate::platform::MemoryLimit;
use crate::rule::{is_built_in_name, is_file_name};
use crate::{Error, ErrorKind, Hint, Result, Rule};

/// The environment variable that lists more folders, as `PATH` does.
const FOLDERS_VARIABLE: &str = "LIFE_RULES";

#[derive(Clone, Copy)]
pub(super) struct RuleSearch<'a> {
    pub own: &'a [OwnRule],
    /// The rule files that the caller has given.
    pub given: &'a [OwnRule],
    /// The pattern's folder, if it is from a file.
    pub beside: Option<&'a Path>,
    pub folders: &'a [PathBuf],
    pub limit: MemoryLimit,
}

/// Whether a text is the path of a rule file.
pub(super) fn is_path(text: &str) -> bool {
    text.to_ascii_lowercase().ends_with(".rule")
}

/// Golly puts an underscore for the slash in the name of a rule's file.
pub(super) fn is_named(rule: &OwnRule, name: &str) -> bool {
    rule.name.replace('/', "_").eq_ignore_ascii_case(&name.replace('/', "_"))
}

impl RuleSearch<'_> {
    /// Finds the rule that the caller asks for, which may be a path.
    pub fn find_asked(&self, text: &str) -> Result<Rule> {
        if is_path(text.trim()) { self.open(Path::new(text.trim()), None) } else { self.find(text) }
    }

    /// Finds the rule that a pattern file names, which is never allowed to lead out of the rule folders.
    pub fn find(&self, text: &str) -> Result<Rule> {
        let name = text.trim();
        let mut files = self.own.iter().chain(self.given);
        if let Some(own) = files.find(|own| is_named(own, name) && !own.only_decorates()) {
            let rule = Rule::from_file(&own.text, own.line.unwrap_or(1) as usize, self.limit, true);
            return rule.map_err(|error| match own.line {
                Some(_) => error,
                None => error.at(format_args!("{}.rule", printable(&own.name))),
            });
        }
        let built_in = name.parse::<Rule>();
        let is_word = |part: &str| part.len() > 2 && part.bytes().all(|byte| byte.is_ascii_alphabetic());
        let looks_like_path = is_path(name)
            || name.contains('\\')
            || name.split('/').any(|part| part == "..")
            || (name.contains('/') && name.split('/').any(is_word));
        if built_in.is_err() && looks_like_path {
            let advice = "give its name alone, and its folder as a rule folder";
            let message = format!("the rule {} is a path, which a rule's name cannot be", quoted(name));
            return Err(Error::argument(format!("{message}; {advice}")).hinting(Hint::RuleFolder));
        }
        // A notation means the same everywhere, but a name is anybody's to define.
        if !is_file_name(name) || (built_in.is_ok() && !is_built_in_name(name)) {
            return built_in;
        }
        let variable = std::env::var_os(FOLDERS_VARIABLE);
        let listed = variable.iter().flat_map(std::env::split_paths);
        let listed = Vec::from_iter(listed.filter(|folder| !folder.as_os_str().is_empty()));
        let others = self.folders.iter().chain(&listed).map(PathBuf::as_path);
        let folders = Vec::from_iter(self.beside.into_iter().chain(others));
        match folders.iter().map(|folder| folder.join(format!("{name}.rule"))).find(|path| path.is_file()) {
            Some(path) => self.open(&path, Some(name)),
            None => built_in.map_err(|error| not_found(&error, name, &folders)),
        }
    }

    /// `name` is the one by which the file was found, if any.
    fn open(&self, path: &Path, name: Option<&str>) -> Result<Rule> {
        let read = || {
            let rule =
                Rule::from_file(&whole_text(&mut open_file(path)?.0, self.limit)?, 1, self.limit, false)?;
            // Away from this file, its name could lead to nothing or to a built-in rule.
            let own_name = rule.to_string();
            let is_found_again = name == Some(&own_name)
                && own_name.parse::<Rule>().ok().is_none_or(|built_in| built_in == rule);
            Ok(if is_found_again { rule } else { rule.travelling_with_pattern() })
        };
        read().map_err(|error: Error| error.at(printable(&path.to_string_lossy())))
    }
}

fn not_found(error: &Error, name: &str, folders: &[&Path]) -> Error {
    // A browser has neither folders nor variables.
    if cfg!(target_family = "wasm") {
        return Error::argument(format!("{error}; a rule table needs its file, {name}.rule"))
            .hinting(Hint::RuleFolder);
    }
    let shown = |folder: &&Path| match printable(&folder.to_string_lossy()).as_str() {
        "" => "'.'".into(),
        name => format!("'{name}'"),
    };
    let places = match folders {
        [] => format!("no folder is given in which to look for {name}.rule"),
        _ => format!("there is no {name}.rule in {}", Vec::from_iter(folders.iter().map(shown)).join(" or ")),
    };
    let advice = format!(
        "for a rule table, give the folder that has it, such as Golly's Rules, or set {FOLDERS_VARIABLE} to that"
    );
    Error::new(ErrorKind::InvalidArgument, format!("{error}; {places}; {advice}")).hinting(Hint::RuleFolder)
}
