//! A folder with a note for each student.

use std::fs::{self, DirEntry, File};
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use lifework::internal::is_clutter;

use crate::messages::WrongCall;
use crate::sink::Sink;
use crate::verdicts::Checked;

/// What a note's first line says of its program.
const VERDICTS: [&str; 5] =
    [" is right: ", " is wrong: ", " is incomplete: ", " is unreadable: ", " has failed: "];

/// The file of each note.
pub struct Feedback(Vec<PathBuf>);

impl Feedback {
    /// Makes the folder, and refuses it if a note would replace anything but an earlier note.
    pub fn prepare(folder: &Path, checked: &[PathBuf]) -> Result<Self> {
        fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        let notes = Vec::from_iter(names(checked).into_iter().map(|name| folder.join(name + ".txt")));
        if let Some(note) = notes.iter().find(|note| note.exists() && !is_note(note)) {
            bail!(WrongCall(format!(
                "{}: a note would replace this; give --feedback another folder",
                note.display()
            )));
        }
        notes.first().map(|note| Sink::open(Some(note))).transpose()?;
        Ok(Self(notes))
    }

    /// Whether a folder holds nothing but notes.
    pub fn fills(folder: &Path) -> bool {
        let belongs =
            |entry: DirEntry| is_clutter(&entry.file_name().to_string_lossy()) || is_note(&entry.path());
        fs::read_dir(folder).is_ok_and(|entries| entries.flatten().all(belongs))
    }

    /// A note that cannot be written does not lose the others.
    pub fn write(&self, results: &[Checked]) -> Result<()> {
        let write = |(path, result): (&PathBuf, &Checked)| {
            let mut note = Sink::open(Some(path))?;
            result.explain(&mut note)?;
            note.finish()
        };
        Vec::from_iter(self.0.iter().zip(results).map(write)).into_iter().collect()
    }
}

fn is_note(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = File::open(path).and_then(|file| file.take(1 << 13).read_to_end(&mut start)).is_ok();
    let start = String::from_utf8_lossy(&start);
    is_read && start.lines().next().is_some_and(|line| VERDICTS.iter().any(|verdict| line.contains(verdict)))
}

/// A name for each path: its last part, or as many parts as tell the paths apart even where case is ignored.
fn names(paths: &[PathBuf]) -> Vec<String> {
    let name = |path: &PathBuf, depth: usize| {
        let parts = Vec::from_iter(path.components().filter(|part| matches!(part, Component::Normal(_))));
        let kept =
            parts[parts.len().saturating_sub(depth)..].iter().map(|part| part.as_os_str().to_string_lossy());
        Some(Vec::from_iter(kept).join("_")).filter(|name| !name.is_empty()).unwrap_or("program".into())
    };
    let is_taken =
        |names: &[String], name: &str| names.iter().any(|other| other.to_lowercase() == name.to_lowercase());
    let named = |depth: usize| Vec::from_iter(paths.iter().map(|path| name(path, depth)));
    let are_apart =
        |names: &Vec<String>| (0..names.len()).all(|place| !is_taken(&names[..place], &names[place]));
    let numbered = || (1..).zip(named(1)).map(|(number, name)| format!("{number}_{name}")).collect();
    (1..=4).map(named).find(are_apart).unwrap_or_else(numbered)
}
