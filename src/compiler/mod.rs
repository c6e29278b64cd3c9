//! Compiles Java sources with the JDK's javac, in one JVM that serves any number of requests.

mod cache;
mod errors;
mod files;
mod inputs;
mod process;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, io};

use encoding_rs::Encoding;
use interleaf_scheduler::Fault;

pub use self::cache::{cache_dir, is_cached};
use self::errors::Error;
use self::files::{Files, Source};
use self::inputs::Inputs;
pub use self::inputs::hash;
use self::process::Process;
use crate::budget::Budget;
use crate::locate::jdk::Toolchain;

const OPTIONS: &str = "-g -nowarn -proc:none -Xmaxerrs 10";

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub toolchain: &'a Toolchain,
    /// These are compiled, and whatever they need.
    pub sources: &'a [PathBuf],
    /// The files of classes that are not where their names say. They come before the paths.
    pub declared: &'a BTreeMap<String, PathBuf>,
    pub source_path: &'a [PathBuf],
    pub class_path: &'a [PathBuf],
    /// That of the sources that are not Unicode.
    pub encoding: &'static Encoding,
}

pub struct Compilation {
    pub errors: Vec<Error>,
    /// Those that were written, each with the number of its source.
    pub classes: Vec<(String, usize)>,
    /// Those that were read, by their numbers.
    pub sources: BTreeMap<usize, Source>,
    inputs: Inputs,
    toolchain: Toolchain,
}

/// Its JVM starts when it is first needed.
#[derive(Default)]
pub struct Compiler {
    process: Option<Process>,
    /// It serves many checks, so its start is no part of any one's time.
    is_shared: bool,
}

impl Compiler {
    pub fn shared() -> Self {
        Self { process: None, is_shared: true }
    }

    /// Writes the classes into the folder `output`.
    pub fn compile(
        &mut self,
        request: &Request,
        output: &Path,
        budget: &mut Budget,
    ) -> Result<Compilation, Fault> {
        // One that fails is in the middle of something, and is not used again.
        let mut process = match self.process.take().filter(|process| process.suits(budget)) {
            Some(process) => process,
            None if self.is_shared => start_warm(request, budget)?,
            None => Process::start(&request.toolchain.home, budget)?,
        };
        let compilation = converse(&mut process, request, output, budget)?;
        self.process = Some(process);
        Ok(compilation)
    }
}

/// A first compilation takes twenty times as long as a later one. The budget's clock stands still for it.
fn start_warm(request: &Request, budget: &mut Budget) -> Result<Process, Fault> {
    const SAMPLE: &str = "class Sample { Runnable task = () -> System.out.println(\"sample \" + this); }";
    let (began, time) = (Instant::now(), budget.time.take());
    let warm = || {
        let mut process = Process::start(&request.toolchain.home, budget)?;
        let folder = tempfile::tempdir().map_err(unwritable)?;
        let sources = [folder.path().join("Sample.java")];
        fs::write(&sources[0], SAMPLE).map_err(unwritable)?;
        let declared = &BTreeMap::new();
        let sample = Request { sources: &sources, declared, source_path: &[], class_path: &[], ..*request };
        converse(&mut process, &sample, folder.path(), budget).map(|_| process)
    };
    let process = warm();
    (budget.started, budget.time) = (budget.started + began.elapsed(), time);
    process
}

/// Answers javac's questions until it is done.
fn converse(
    process: &mut Process,
    request: &Request,
    output: &Path,
    budget: &Budget,
) -> Result<Compilation, Fault> {
    let (mut files, mut errors, mut classes) = (Files::open(request)?, Vec::new(), Vec::new());
    let release = request.toolchain.older_release.map(|release| format!(" --release {release}"));
    process.send(&[vec![OPTIONS.to_owned() + &release.unwrap_or_default()], files.given()].concat());
    loop {
        let message = process.receive(budget)?;
        let text =
            |index: usize| message.get(index).map(|part| String::from_utf8_lossy(part)).unwrap_or_default();
        let number = |index| text(index).parse().ok();
        match &*text(0) {
            "list" => process.send(&files.list(&text(1))),
            "read" => process.send(&[files.read(number(1).expect("javac asks for what was listed"))?]),
            "write" => {
                write_class(output, &text(1).replace('.', "/"), &message[3]).map_err(unwritable)?;
                classes.extend(number(2).map(|source| (text(1).into(), source)));
            }
            "error" => errors.push(Error {
                source: number(1),
                line: number(2).unwrap_or_default(),
                position: number(3),
                code: text(4).into(),
                message: text(5).into(),
            }),
            _ if text(1).contains("OutOfMemoryError") => return Err(budget.out_of_memory()),
            _ => {
                if errors.is_empty() && !text(1).is_empty() {
                    let message = text(1).into();
                    errors.push(Error {
                        source: None,
                        line: 0,
                        position: None,
                        code: String::new(),
                        message,
                    });
                }
                let Files { sources, inputs, .. } = files;
                return Ok(Compilation {
                    errors,
                    classes,
                    sources,
                    inputs,
                    toolchain: request.toolchain.clone(),
                });
            }
        }
    }
}

/// `name` has slashes.
fn write_class(root: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    let file = root.join(format!("{name}.class"));
    fs::create_dir_all(file.with_file_name("")).and_then(|()| fs::write(file, bytes))
}

fn unwritable(error: io::Error) -> Fault {
    Fault::BadInput(format!("cannot write the compiled classes: {error}"))
}
