//! From a configuration to the files of a program: its JDK, its classes and its sources.

mod boot_jar;
pub(crate) mod build_tool;
pub(crate) mod jar;
pub(crate) mod jdk;
mod junit;
mod missing;
mod places;
mod project;
pub(crate) mod source_file;
pub(crate) mod test_classes;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use interleaf_jvm::{Program, Settings, Sources};
use interleaf_scheduler::Fault;
use serde::{Deserialize, Serialize};

pub(crate) use self::missing::class_names_in;
use crate::budget::Budget;
use crate::compiler::{self, Compiler, Request};
use crate::config::keys;
use crate::{Config, api, source_text};
use jar::Jar;
use jdk::Toolchain;
use places::{MainFile, Places};
use source_file::Declarations;

/// The machine refuses a larger class file.
pub(crate) const MOST_CLASS_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Located {
    /// The home folder of the JDK whose class library runs.
    pub jdk: PathBuf,
    /// The main class, with dots.
    pub class: String,
    /// The source, class file or jar that it comes from, as a report names it.
    pub file: String,
    pub class_path: Vec<PathBuf>,
    /// Where to look for the lines that a report quotes.
    pub source_path: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// Finds the program that `config` names, compiling it if need be. `note` hears of guesses and waits.
pub(crate) fn locate(
    config: &Config,
    compiler: &mut Compiler,
    budget: &mut Budget,
    note: &dyn Fn(&str),
) -> Result<Located, Fault> {
    let Some(target) = config.get(keys::TARGET) else {
        return Err(Fault::BadInput(match config.application_file() {
            Some(file) => {
                format!("{} names no class to check. Add a line: target = MainClass", file.display())
            }
            None => "nothing to check. Name a .jpf file, a class, a .java file or a jar.".to_owned(),
        }));
    };
    let (jdk, mut places) = (jdk::find(config)?, Places::of(config));
    if target.starts_with("java.") && is_class_name(target) {
        let (class, file, class_path) =
            (target.to_owned(), "the JDK".to_owned(), config.get(keys::CLASSPATH).found);
        return Ok(Located { jdk, class, file, class_path, source_path: Vec::new(), warnings: Vec::new() });
    }
    let (mut classes, main) = if has_extension(Path::new(target), "java") {
        let file = target_file(config, target)?;
        let text = source_text::read(&file, config.get(keys::SOURCE_ENCODING)?)
            .map_err(|error| Fault::BadInput(format!("cannot read {}: {error}", file.display())))?;
        let declarations = Declarations::of(&text);
        (declarations.candidates(&file), places.around_source(&declarations.source_root(&file), file))
    } else if has_extension(Path::new(target), "jar") {
        let file = target_file(config, target)?;
        let mut jar = Jar::around(&file)?.expect("it is a file");
        match boot_jar::unpack(&mut jar)? {
            Some((class, entries)) => (vec![class], places.around_jar(file, &entries)),
            None => (vec![jar.main_class()?], places.around_jar(file.clone(), &[file])),
        }
    } else {
        let class = target.strip_suffix(".class").unwrap_or(target).replace(['/', '\\'], ".");
        let main = places.find(&class, note)?;
        (vec![class], main)
    };
    let MainFile { file, mut class_path, source_path } = main;
    if has_extension(&file, "java") {
        let request = Request {
            toolchain: &Toolchain::find(config, &jdk)?,
            sources: std::slice::from_ref(&file),
            declared: &BTreeMap::new(),
            source_path: &source_path,
            class_path: &class_path,
            encoding: config.get(keys::SOURCE_ENCODING)?,
        };
        let compiled = compiler.cached(&request, budget, note)?;
        let is_compiled = |class: &String| compiled.join(file_name(class, "class")).is_file();
        classes = vec![
            classes
                .iter()
                .find(|class| is_compiled(class))
                .cloned()
                .ok_or_else(|| undeclared(&file, target))?,
        ];
        class_path.insert(0, compiled);
    }
    let folders = class_path.iter().filter(|entry| entry.is_dir()).cloned();
    let source_path = source_path.into_iter().chain(folders).chain(places.nearby_sources()).collect();
    let (class, file) = (classes.swap_remove(0), shown(&file));
    let located = Located { jdk, class, file, class_path, source_path, warnings: places.warnings };
    tracing::debug!(?located);
    Ok(located)
}

fn target_file(config: &Config, name: &str) -> Result<PathBuf, Fault> {
    config
        .existing_file(keys::TARGET, name)
        .ok_or_else(|| config.invalid(keys::TARGET, format!("there is no file {name}")))
}

/// A file of the right name declares another class if its package differs from its folder.
fn undeclared(source: &Path, target: &str) -> Fault {
    let source = shown(source);
    Fault::BadInput(if has_extension(Path::new(target), "java") {
        format!("{source} declares no class")
    } else {
        format!(
            "{source} does not declare {target}. Check its package line, or name the file: interleaf {source}"
        )
    })
}

impl Located {
    pub fn open(&self, settings: Settings) -> Result<Program, Fault> {
        Program::open(&Sources { api: api::CLASSES, jdk: &self.jdk, class_path: &self.class_path }, settings)
    }

    /// A warning if the source of `class`, named with dots, was changed after it was compiled.
    pub fn stale_warning(&self, class: &str) -> Option<String> {
        let source = first_holding(&self.source_path, class, "java")?;
        let class_file = first_holding(&self.class_path, class, "class")?;
        (modified(&source)? > modified(&class_file)? && !compiler::is_cached(&class_file)).then(|| {
            let (class_file, source) = (shown(&class_file), shown(&source));
            format!(
                "{class_file} is older than {source}, so an earlier version was checked. Compile it again."
            )
        })
    }
}

pub(crate) fn file_name(class: &str, extension: &str) -> String {
    format!("{}.{extension}", class.replace('.', "/"))
}

/// The file of `class` under the first of `roots` that has one.
fn first_holding(roots: &[PathBuf], class: &str, extension: &str) -> Option<PathBuf> {
    let name = file_name(class, extension);
    roots.iter().map(|root| root.join(&name)).find(|file| file.is_file())
}

/// The path without detours, and from the working directory if it lies below that.
pub(crate) fn shown(path: &Path) -> String {
    let path = real(path);
    let below = path.strip_prefix(real(Path::new("."))).ok().filter(|rest| *rest != Path::new(""));
    below.unwrap_or(&path).display().to_string()
}

/// One name for a file, however it was reached.
pub(crate) fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
}

pub(crate) fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

/// The entries of a folder, sorted by name.
pub(crate) fn entries_of(folder: &Path) -> Result<Vec<PathBuf>, Fault> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<_> =
        entries.map_err(|error| Fault::BadInput(format!("cannot read {}: {error}", folder.display())))?;
    entries.sort();
    Ok(entries)
}

/// Whether tools keep it for themselves, as they do `.git` and macOS's part of a zip file.
pub(crate) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX")
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(crate) fn is_class_name(name: &str) -> bool {
    let is_identifier = |part: &str| {
        !part.is_empty() && part.chars().all(|c| !c.is_ascii() || c.is_alphanumeric() || "_$".contains(c))
    };
    name.split('.').all(is_identifier)
}
