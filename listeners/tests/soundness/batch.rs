//! Programs that are compiled together, and share the classes that the machine loads.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use interleaf_jvm::{EmbeddedClasses, Entry, Listeners, Machine, Program, Settings, Sources};
use interleaf_scheduler::Fault;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::generate::Generated;

const API_SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../java/src");
const VERIFY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../java/src/gov/nasa/jpf/vm/Verify.java");

pub struct Batch {
    pub programs: Vec<Generated>,
    folder: TempDir,
}

impl Batch {
    /// `helpers` are the paths of further sources.
    pub fn compile(programs: Vec<Generated>, helpers: &[PathBuf]) -> Self {
        let sources = programs.iter().map(|program| (program.name.clone(), program.source()));
        Batch { folder: Batch::of_sources(sources, helpers).folder, programs }
    }

    /// Takes the name and the text of each class.
    pub fn of_sources(sources: impl Iterator<Item = (String, String)>, helpers: &[PathBuf]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let files = sources.map(|(name, source)| {
            let file = format!("{name}.java");
            fs::write(folder.path().join(&file), source).unwrap();
            file
        });
        let status = tool("javac")
            .current_dir(&folder)
            .args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"])
            .args(["-cp", ".", "-sourcepath", API_SOURCES, "-d", ".", VERIFY])
            .args(helpers)
            .args(files)
            .status();
        assert!(status.unwrap().success(), "javac refused a generated program");
        Batch { programs: Vec::new(), folder }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn open(&self, settings: Settings) -> Program {
        let sources = Sources { api: api(self.folder()), jdk: &jdk(), class_path: &[self.folder().into()] };
        Program::open(&sources, settings).unwrap()
    }
}

pub fn launch<'p>(program: &'p Program, class: &str) -> Result<Machine<'p>, Fault> {
    let entry = Entry { class: class.into(), ..Entry::default() };
    Machine::launch(program, &entry, Listeners::default(), Default::default())
}

/// A command of the JDK whose class library the machine runs.
pub fn tool(name: &str) -> Command {
    Command::new(jdk().join("bin").join(name))
}

fn jdk() -> PathBuf {
    let from_path =
        || fs::canonicalize(which::which("javac").unwrap()).unwrap().ancestors().nth(2).unwrap().into();
    env::var_os("JAVA_HOME").map_or_else(from_path, PathBuf::from)
}

/// The classes of `Verify` that javac put beside the programs, as the binary would carry them.
fn api(folder: &Path) -> EmbeddedClasses {
    let files =
        WalkDir::new(folder.join("gov")).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let class = |file: walkdir::DirEntry| {
        let name =
            file.path().strip_prefix(folder).unwrap().with_extension("").to_str().unwrap().replace('\\', "/");
        (&*name.leak(), &*fs::read(file.path()).unwrap().leak())
    };
    let mut classes: Vec<_> = files.map(class).collect();
    classes.sort();
    classes.leak()
}
