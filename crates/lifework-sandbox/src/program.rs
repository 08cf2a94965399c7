//! A submission in a scratch folder of its own, built and ready to be called.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::call::{Call, End, Limits, Outcome, Place};
use crate::submission::{Language, Source, Submission};
use crate::toolchain::Toolchain;
use crate::watch;

const BUILDING: Limits = Limits { memory: 1 << 31, ..Limits::new(Duration::from_secs(60), 1 << 20) };
const EXECUTABLE: &str = if cfg!(windows) { "./built-program.exe" } else { "./built-program" };
const CLASSES: &str = "built-classes";
/// These make Java start quickly, keep to its folder, and leave room under the limit on memory.
const JAVA_OPTIONS: [&str; 7] = [
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-Xmx640m",
    "-Djava.io.tmpdir=.",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
];

/// What comes of building a submission.
pub enum Built {
    /// It can be called.
    Program(Program),
    /// The compiler refused it, or passed a limit.
    Failure(Outcome),
}

/// A program that can be called. Dropping it removes its folder.
pub struct Program {
    folder: TempDir,
    toolchain: Toolchain,
    hidden: Vec<PathBuf>,
    words: Vec<OsString>,
    path: PathBuf,
}

/// A path within the folder, in a form that no tool takes for an option.
fn local(path: &Path) -> PathBuf {
    Path::new(".").join(path)
}

impl Program {
    /// Neither the compiler nor the program can read what is `hidden`, where they are confined.
    ///
    /// An error is the machine's, or says that `goes_on` has stopped the work.
    pub fn build(
        submission: &Submission,
        toolchain: &Toolchain,
        hidden: &[PathBuf],
        goes_on: &mut dyn FnMut() -> bool,
    ) -> io::Result<Built> {
        let folder = TempDir::with_prefix("lifework-")?;
        for (file, path) in &submission.files {
            let copy = folder.path().join(path);
            fs::create_dir_all(copy.parent().unwrap_or(folder.path()))?;
            io::copy(&mut File::open(file)?, &mut File::create(copy)?)?;
        }
        let (mut toolchain, main) = (toolchain.clone(), &submission.main);
        let libraries = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        toolchain.readable.extend(env::split_paths(&libraries).filter(|path| path.is_absolute()));
        let hidden = hidden
            .iter()
            .cloned()
            .chain([env::temp_dir()])
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let mut program = Self { folder, toolchain, hidden, words: Vec::new(), path: local(&main.path) };
        let sources = [main].into_iter().chain(&submission.parts);
        let mut words = vec![program.toolchain.tool.clone().into_os_string()];
        let mut add = |more: &[&str]| words.extend(more.iter().map(OsString::from));
        match main.language {
            Language::C | Language::Cpp => {
                // Without optimisation, a program that strays outside its arrays does as it did for its author.
                add(&["-w", "-fcommon", "-o", EXECUTABLE]);
                let headers = submission
                    .files
                    .iter()
                    .filter(|(_, path)| path.extension().is_some_and(|end| end == "h" || end == "hpp"));
                words.extend(
                    headers
                        .filter_map(|(_, path)| path.parent())
                        .flat_map(|folder| ["-iquote".into(), local(folder).into()]),
                );
                words.extend(sources.clone().map(|source| local(&source.path).into()));
                let curses =
                    sources.clone().any(|source| source.text.contains("curses.h>")).then_some("-lncurses");
                words.extend(["-lm", "-pthread"].into_iter().chain(curses).map(OsString::from));
            }
            Language::Rust => {
                add(&[
                    "--edition=2021",
                    "--crate-name=program",
                    "-Awarnings",
                    "-Copt-level=1",
                    "-Cdebug-assertions",
                    "-o",
                    EXECUTABLE,
                ]);
                words.push(program.path.clone().into());
            }
            Language::Java => {
                let is_utf_8 =
                    sources.clone().all(|source| !source.text.contains(char::REPLACEMENT_CHARACTER));
                add(&[
                    "-nowarn",
                    "-proc:none",
                    "-d",
                    CLASSES,
                    "-encoding",
                    if is_utf_8 { "UTF-8" } else { "ISO-8859-1" },
                ]);
                words.extend(JAVA_OPTIONS.map(|option| format!("-J{option}").into()));
                fs::create_dir_all(program.folder.path().join(CLASSES))?;
                let paths = sources
                    .map(|source| program.named_after_its_class(source))
                    .collect::<io::Result<Vec<_>>>()?;
                program.path.clone_from(&paths[0]);
                words.extend(paths.into_iter().map(OsString::from));
            }
            Language::Python => {
                add(&["-I", "-m", "py_compile"]);
                words.push(program.path.clone().into());
            }
            Language::Other => words.clear(),
        }
        if !words.is_empty() {
            let outcome = program.call(&Call { words, input: b"", limits: BUILDING }, goes_on)?;
            match &outcome.end {
                End::Exited(0) => {}
                End::NotStarted(reason) => {
                    return Err(io::Error::other(format!(
                        "{} cannot be run: {reason}",
                        program.toolchain.tool.display()
                    )));
                }
                _ => return Ok(Built::Failure(outcome)),
            }
        }
        program.prepare_call(main.language)?;
        Ok(Built::Program(program))
    }

    /// Renames a source after its public class, as Java demands. Course sites rename what is handed in.
    fn named_after_its_class(&self, source: &Source) -> io::Result<PathBuf> {
        let heads = source.text.lines().filter_map(|line| line.split('{').next());
        let lines =
            heads.filter(|line| line.trim_start().starts_with("public ") && !line.contains("static "));
        let mut classes = lines.filter_map(|line| {
            let mut words = line.split([' ', '\t', '<']).filter(|word| !word.is_empty());
            words.find(|word| ["class", "interface", "enum", "record"].contains(word)).and(words.next())
        });
        let is_name = |class: &&str| class.chars().all(|symbol| symbol.is_alphanumeric() || symbol == '_');
        let has_own = classes.clone().any(|class| source.path.file_stem().is_some_and(|stem| stem == class));
        let class = classes.next().filter(|class| !has_own && is_name(class));
        let path = match class {
            Some(class) => source.path.with_file_name(format!("{class}.java")),
            None => source.path.with_extension("java"),
        };
        fs::rename(self.folder.path().join(&source.path), self.folder.path().join(&path))?;
        Ok(local(&path))
    }

    fn prepare_call(&mut self, language: Language) -> io::Result<()> {
        let tool = &self.toolchain.tool;
        self.words = match language {
            Language::Python => vec![tool.into(), self.path.clone().into()],
            Language::Java => {
                let options = JAVA_OPTIONS.into_iter().chain(["-cp", CLASSES]).map(OsString::from);
                [tool.with_file_name("java").into()]
                    .into_iter()
                    .chain(options)
                    .chain([self.main_class().into()])
                    .collect()
            }
            _ => {
                if language != Language::Other {
                    self.path = EXECUTABLE.into();
                }
                #[cfg(unix)]
                fs::set_permissions(
                    self.folder.path().join(&self.path),
                    std::os::unix::fs::PermissionsExt::from_mode(0o700),
                )?;
                vec![self.path.clone().into()]
            }
        };
        Ok(())
    }

    /// The class with a `main` that came of the main source, by its full name.
    fn main_class(&self) -> String {
        let (root, source) = (self.folder.path().join(CLASSES), self.path.file_name().unwrap_or_default());
        let classes = WalkDir::new(&root)
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        let best = classes.max_by_key(|class| {
            let bytes = fs::read(class.path()).unwrap_or_default();
            let holds = |text: &[u8]| bytes.windows(text.len()).any(|window| window == text);
            (
                holds(source.as_encoded_bytes()),
                holds(b"\0\x04main"),
                class.path().file_stem() == self.path.file_stem(),
            )
        });
        let path =
            best.map(|class| class.path().strip_prefix(&root).unwrap_or(class.path()).with_extension(""));
        Vec::from_iter(path.unwrap_or_default().iter().map(|part| part.to_string_lossy())).join(".")
    }

    /// The words that start the program.
    pub fn words(&self) -> &[OsString] {
        &self.words
    }

    /// The executable that was built, or else the main source, from the folder in which calls run.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts a file in the program's folder. Whatever the program has left under that name is not followed.
    pub fn give(&self, name: &str, content: &[u8]) -> io::Result<()> {
        let path = self.folder.path().join(name);
        let _ = fs::remove_file(&path);
        File::create_new(path)?.write_all(content)
    }

    /// Runs a command in the program's folder. An error is as for [`build`](Self::build).
    pub fn call(&self, call: &Call, goes_on: &mut dyn FnMut() -> bool) -> io::Result<Outcome> {
        let place =
            Place { folder: self.folder.path(), readable: &self.toolchain.readable, hidden: &self.hidden };
        watch::run(call, &place, &self.toolchain.variables, goes_on)
    }
}
