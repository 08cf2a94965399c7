//! The compilers and interpreters of this machine, and the folders that they need to read.
//!
//! What is on the PATH may be only a shim, as with pyenv and rustup. So each tool is asked where it really is.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use crate::submission::Language;

/// What builds or runs the programs of one language.
#[derive(Debug, Default, Clone)]
pub struct Toolchain {
    pub(crate) tool: PathBuf,
    pub(crate) readable: Vec<PathBuf>,
    pub(crate) variables: Vec<(&'static str, OsString)>,
}

impl Toolchain {
    /// The error names what has to be installed.
    pub fn find(language: Language) -> io::Result<Self> {
        match language {
            Language::C => compiler(&["cc", "gcc", "clang"], "a C compiler"),
            Language::Cpp => compiler(&["c++", "g++", "clang++"], "a C++ compiler"),
            Language::Python => python(),
            Language::Java => {
                let home = "java.home = ";
                let settings = ask(
                    &on_path(&["javac"], "a Java compiler")?,
                    &["-J-XshowSettings:properties", "-version"],
                )?;
                let home = Path::new(
                    settings.lines().find_map(|line| line.trim().strip_prefix(home)).unwrap_or_default(),
                );
                // Java 8 names the runtime inside its kit.
                Ok(Self::of_tool(if home.ends_with("jre") {
                    home.join("../bin/javac")
                } else {
                    home.join("bin/javac")
                }))
            }
            Language::Rust => {
                let root = ask(&on_path(&["rustc"], "a Rust compiler")?, &["--print", "sysroot"])?;
                let linker = Self::find(Language::C).unwrap_or_default();
                Ok(Self::of_tool(Path::new(root.lines().next().unwrap_or_default()).join("bin/rustc"))
                    .with(&linker))
            }
            Language::Other => Ok(Self::default()),
        }
    }

    /// A tool that the user names, by its name on the PATH or by its path.
    pub fn named(name: &str) -> io::Result<Self> {
        match Path::new(name).file_name().and_then(|file| file.to_str()).filter(|&file| file == name) {
            Some("python" | "python3" | "py") => python(),
            _ => Ok(Self::of_tool(std::path::absolute(on_path(&[name], "that program")?)?)),
        }
    }

    /// The interpreter that a script names. A student chose it, so it has to be on the PATH, and only its
    /// libraries come with it.
    pub fn interpreter(path: &str) -> io::Result<Self> {
        let tool =
            on_path(&[path.rsplit(['/', '\\']).next().unwrap_or(path)], "that program")?.canonicalize()?;
        let libraries = tool.parent().map(|bin| bin.with_file_name("lib"));
        Ok(Self {
            readable: libraries.into_iter().chain([tool.clone()]).collect(),
            tool,
            variables: Vec::new(),
        })
    }

    /// Also allows what another toolchain needs.
    pub fn with(mut self, other: &Self) -> Self {
        self.readable.extend_from_slice(&other.readable);
        self.variables.extend_from_slice(&other.variables);
        self
    }

    /// The tool's executable.
    pub fn tool(&self) -> &Path {
        &self.tool
    }

    /// A tool in a folder `bin` has the rest of its files beside that, unless that is someone's home.
    fn of_tool(tool: PathBuf) -> Self {
        let real = tool.canonicalize().unwrap_or_else(|_| tool.clone());
        let prefix = real.parent().filter(|bin| bin.ends_with("bin")).and_then(Path::parent);
        let is_personal =
            |prefix: &Path| env::home_dir().is_some_and(|home| home.join(".local").starts_with(prefix));
        let prefix = prefix.filter(|prefix| !is_personal(prefix)).map(PathBuf::from);
        Self { tool, readable: prefix.into_iter().chain([real]).collect(), variables: Vec::new() }
    }
}

fn on_path(names: &[&str], what: &str) -> io::Result<PathBuf> {
    names.iter().find_map(|name| which::which(name).ok()).ok_or_else(|| {
        io::Error::new(io::ErrorKind::NotFound, format!("{} is not on the PATH; install {what}", names[0]))
    })
}

/// All that one of this machine's own tools says, on either stream.
fn ask(tool: &Path, arguments: &[&str]) -> io::Result<String> {
    let answer = Command::new(tool).args(arguments).stdin(Stdio::null()).output();
    let answer =
        answer.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", tool.display())))?;
    let text = String::from_utf8_lossy(&[answer.stdout, answer.stderr].concat()).into_owned();
    match answer.status.success() {
        true => Ok(text),
        false => Err(io::Error::other(format!("{} does not work: {}", tool.display(), text.trim()))),
    }
}

/// The first of these tools that works, and its answer.
///
/// Where none is installed, macOS still has a `cc` and Windows a `python`, which only say how to get one.
fn first_working(names: &[&str], what: &str, arguments: &[&str]) -> io::Result<(PathBuf, String)> {
    let attempt = |names| {
        let tool = on_path(names, what)?;
        ask(&tool, arguments).map(|answer| (tool, answer))
    };
    attempt(names).or_else(|error| names.chunks(1).skip(1).find_map(|name| attempt(name).ok()).ok_or(error))
}

fn compiler(names: &[&str], what: &str) -> io::Result<Toolchain> {
    first_working(names, what, &["--version"]).map(|(tool, _)| Toolchain::of_tool(tool))
}

fn python() -> io::Result<Toolchain> {
    // Isolation keeps a student's `site.py` in the present folder from being run here, unconfined.
    let script = "import sys, site; print(sys.executable, site.getuserbase(), site.getusersitepackages(), \
                  sys.prefix + '/pyvenv.cfg', *sys.path, sep='\\n')";
    let names = if cfg!(windows) { ["python", "py"] } else { ["python3", "python"] };
    let (_, answer) = first_working(&names, "Python", &["-I", "-X", "utf8", "-c", script])?;
    let mut lines = answer.lines();
    let mut python = Toolchain::of_tool(lines.next().unwrap_or_default().into());
    python.variables.push(("PYTHONUSERBASE", lines.next().unwrap_or_default().into()));
    python
        .variables
        .extend(["PYTHONUTF8", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"].map(|name| (name, "1".into())));
    python.readable.extend(lines.map(PathBuf::from).filter(|path| path.is_absolute()));
    Ok(python)
}
