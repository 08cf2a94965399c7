//! What a student has handed in: its language, its files, and the one that it starts from.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

const MOST_FILES: usize = 1000;
const MOST_BYTES: u64 = 1 << 26;
/// Files and folders that tools and systems make, which hold none of the student's own sources.
const GENERATED: [&str; 10] = [
    "desktop.ini",
    "Thumbs.db",
    "__MACOSX",
    "__pycache__",
    "node_modules",
    "venv",
    "site-packages",
    "target",
    "CMakeFiles",
    "cmake-build-debug",
];

/// How a program is built and started.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Language {
    Cpp,
    C,
    Java,
    Rust,
    Python,
    /// A file that is run as it is, or given to the command that the user names.
    Other,
}

impl Language {
    fn of(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "c" => Self::C,
            "cpp" | "cc" | "cxx" => Self::Cpp,
            "java" => Self::Java,
            "rs" => Self::Rust,
            "py" => Self::Python,
            _ => Self::Other,
        }
    }
}

/// A file of source, by its path within the submission.
pub(crate) struct Source {
    pub path: PathBuf,
    pub language: Language,
    pub text: String,
}

impl Source {
    fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// The names and keywords on the lines that are not comments.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let lines = self
            .text
            .lines()
            .filter(|line| !["//", "/*", "* "].iter().any(|mark| line.trim_start().starts_with(mark)));
        lines
            .flat_map(|line| line.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_'))
            .filter(|word| !word.is_empty())
    }

    fn has_main(&self) -> bool {
        let is_main =
            |(before, name): (&str, &str)| name == "main" && ["int", "void", "fn"].contains(&before);
        self.language == Language::Python
            || self.text.contains("\nmain(")
            || self.words().zip(self.words().skip(1)).any(is_main)
    }

    fn is_test(&self) -> bool {
        self.stem().to_lowercase().contains("test")
            && ["assert", "junit", "unittest"].iter().any(|word| self.text.contains(word))
    }

    /// Whether this source names another, as a module, a class or a file to include.
    fn uses(&self, other: &Self) -> bool {
        let (stem, name) = (other.stem(), other.path.file_name().unwrap_or_default().to_string_lossy());
        let is_import =
            |line: &&str| line.trim_start().starts_with("import ") || line.trim_start().starts_with("from ");
        self.path != other.path
            && match other.language {
                Language::C | Language::Cpp => {
                    self.text.contains(&format!("{name}\"")) && self.text.contains("#include")
                }
                Language::Python => self
                    .text
                    .lines()
                    .filter(is_import)
                    .any(|line| line.split([' ', ',', '.']).any(|word| word == stem)),
                _ => self.words().any(|word| word == stem),
            }
    }
}

/// A file, or a folder of one student's files.
pub struct Submission {
    /// Each file to copy, and its path within the submission.
    pub(crate) files: Vec<(PathBuf, PathBuf)>,
    pub(crate) main: Source,
    /// The other sources that are compiled with the main one.
    pub(crate) parts: Vec<Source>,
    has_other_programs: bool,
}

impl Submission {
    /// The error says why this is no program. A file of any kind will do if the user `has_command` for it.
    pub fn examine(path: &Path, has_command: bool) -> Result<Self, String> {
        let files = match fs::metadata(path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                return Err("no such file; check the name".into());
            }
            Err(error) => return Err(error.to_string()),
            Ok(metadata) if metadata.is_dir() => files_in(path)?,
            Ok(metadata) if metadata.is_file() => {
                vec![(path.into(), path.file_name().unwrap_or_default().into())]
            }
            Ok(_) => return Err("it is neither a file nor a folder".into()),
        };
        let sources = files.iter().map(|(file, path)| source(file, path, has_command));
        let mut sources = Vec::from_iter(sources.collect::<Result<Vec<_>, _>>()?.into_iter().flatten());
        let rank = |source: &Source| {
            let is_used = sources.iter().any(|other| other.uses(source) && !other.is_test());
            let stem = source.stem().to_lowercase();
            let has_entry = ["__main__", "argv", "argparse"].iter().any(|word| source.text.contains(word));
            let is_source = source.language != Language::Other;
            (
                (is_source && source.has_main(), !source.is_test() && !stem.contains("test")),
                (is_source, source.language != Language::Python, !is_used, stem == "main"),
                (has_entry, stem.contains("life")),
            )
        };
        let ranks = Vec::from_iter(sources.iter().map(rank));
        let best =
            Vec::from_iter((0..ranks.len()).filter(|&place| Some(&ranks[place]) == ranks.iter().max()));
        let main = match best[..] {
            [] if path.is_dir() => {
                return Err("it holds no executable and no .c, .cpp, .py, .java or .rs file".into());
            }
            [] => return Err("it is neither an executable nor a .c, .cpp, .py, .java or .rs file".into()),
            [one, other, ..] if ranks[one].0.0 || sources[one].language == Language::Other => {
                let (one, other) = (sources[one].path.display(), sources[other].path.display());
                return Err(format!(
                    "both {one} and {other} could be its program; remove one, or call the right one main"
                ));
            }
            [place, ..] => sources.remove(place),
        };
        let is_part = |part: &Source| {
            let is_used =
                sources.iter().filter(|other| !other.is_test()).chain([&main]).any(|other| other.uses(part));
            match (main.language, part.language) {
                (Language::C | Language::Cpp, Language::C | Language::Cpp) => {
                    !part.has_main() && !is_used && !part.is_test()
                }
                (Language::Java, Language::Java) => is_used || !(part.has_main() || part.is_test()),
                _ => false,
            }
        };
        let is_program = |source: &Source| {
            let is_used = sources.iter().chain([&main]).any(|other| other.uses(source));
            source.language != Language::Other && source.has_main() && !source.is_test() && !is_used
        };
        let has_other_programs = sources.iter().any(is_program);
        let mut are_parts = Vec::from_iter(sources.iter().map(is_part)).into_iter();
        sources.retain(|_| are_parts.next() == Some(true));
        Ok(Self { files, main, parts: sources, has_other_programs })
    }

    /// The language of its main file.
    pub fn language(&self) -> Language {
        self.main.language
    }

    /// The main file, if it had to be chosen from several programs.
    pub fn choice(&self) -> Option<&Path> {
        self.has_other_programs.then_some(&self.main.path)
    }

    /// Whether it is a single file.
    pub fn is_one_file(&self) -> bool {
        self.files.len() == 1
    }

    /// The interpreter that its first line names, if it is a script in a language that is not known here.
    pub fn interpreter(&self) -> Option<&str> {
        let line = self.main.text.lines().next().filter(|_| self.language() == Language::Other)?;
        line.strip_prefix("#!")?
            .split_whitespace()
            .find(|word| !word.ends_with("/env") && !word.starts_with('-'))
    }
}

/// Links are left out, since one could lead to another student's work.
fn files_in(folder: &Path) -> Result<Vec<(PathBuf, PathBuf)>, String> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || GENERATED.contains(&&*name))
    };
    let (mut files, mut bytes) = (Vec::new(), 0);
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|error| error.to_string())?;
        if entry.file_type().is_file() {
            bytes += entry.metadata().map_err(|error| error.to_string())?.len();
            files.push((
                entry.path().into(),
                entry.path().strip_prefix(folder).unwrap_or(entry.path()).into(),
            ));
        }
        if files.len() > MOST_FILES || bytes > MOST_BYTES {
            return Err(format!(
                "it holds over {MOST_FILES} files or {} MB; keep only its sources",
                MOST_BYTES >> 20
            ));
        }
    }
    Ok(files)
}

/// A file as something that could be the program, with as much of its text as tells about that.
fn source(file: &Path, path: &Path, has_command: bool) -> Result<Option<Source>, String> {
    let (mut language, mut bytes) = (Language::of(path), Vec::new());
    let most = if language == Language::Other { 1 << 8 } else { 1 << 20 };
    let read = File::open(file).and_then(|file| file.take(most).read_to_end(&mut bytes));
    read.map_err(|error| format!("{}: {error}", path.display()))?;
    let text = String::from_utf8_lossy(&bytes).into_owned();
    if language == Language::Other
        && text.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("python"))
    {
        language = Language::Python;
    }
    let openings: [&[u8]; 5] = [b"#!", b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    let is_part =
        path.extension().is_some_and(|end| ["o", "so", "class", "dll"].iter().any(|part| end == *part));
    let is_executable = !is_part && openings.iter().any(|opening| bytes.starts_with(opening));
    Ok((language != Language::Other || is_executable || has_command).then(|| Source {
        path: path.into(),
        language,
        text,
    }))
}
