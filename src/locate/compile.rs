//! Compiles a source file, and whatever it needs, into a cache.
//!
//! A request has a folder in the cache. There, `inputs` lists the files that javac last read, and
//! the classes are in a folder named by a hash of those files as they then were.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};
use std::{env, fs, io};

use interleaf_scheduler::Fault;

use super::{has_extension, shown};
use crate::api;

/// Superseded classes stay this long, as a check that is still running may yet load them.
const RETENTION: Duration = Duration::from_secs(7 * 24 * 3600);

#[derive(Hash)]
pub(super) struct Request<'a> {
    pub jdk: &'a Path,
    pub source: &'a Path,
    pub source_path: &'a [PathBuf],
    pub class_path: &'a [PathBuf],
}

impl Request<'_> {
    /// The folder that holds the classes.
    pub fn compile(&self, note: &dyn Fn(&str)) -> Result<PathBuf, Fault> {
        let cache = cache_dir()?;
        let jdk_date = modified(&self.jdk.join("lib/modules"));
        let folder = cache.join(hash(&(self, env::current_dir().ok(), jdk_date, api::CLASSES)));
        if let Ok(inputs) = fs::read_to_string(folder.join("inputs"))
            && let classes = folder.join(fingerprint(&inputs))
            && classes.is_dir()
        {
            note(&format!("using the classes compiled earlier from {}", shown(self.source)));
            return Ok(classes);
        }
        note(&format!("compiling {} into {}", shown(self.source), cache.display()));
        self.compile_into(&folder).unwrap_or_else(|error| {
            Err(Fault::BadInput(format!(
                "cannot write in {}: {error}. Set INTERLEAF_CACHE to a folder that can be written.",
                cache.display()
            )))
        })
    }

    fn compile_into(&self, folder: &Path) -> io::Result<Result<PathBuf, Fault>> {
        fs::create_dir_all(folder)?;
        remove_superseded(folder);
        let scratch = tempfile::tempdir_in(folder)?;
        let (api_jar, output) = (scratch.path().join("api.jar"), scratch.path().join("classes"));
        fs::write(&api_jar, api::jar())?;
        fs::create_dir(&output)?;

        let started = SystemTime::now();
        let mut inputs = match self.run_javac_with_neighbours(&api_jar, &output) {
            Ok(inputs) => inputs,
            Err(fault) => return Ok(Err(fault)),
        };
        inputs.remove(&api_jar);
        let listing: String = inputs.iter().map(|path| format!("{}\n", path.display())).collect();
        let name = fingerprint(&listing);
        let meanwhile = started..=SystemTime::now();
        if inputs.iter().filter_map(|path| modified(path)).any(|time| meanwhile.contains(&time)) {
            // javac may have read the older text, so these classes must not be found again.
            return Ok(Ok(scratch.keep().join("classes")));
        }

        let classes = folder.join(name);
        // Another run may have finished the same work first.
        fs::rename(&output, &classes).or_else(|error| if classes.is_dir() { Ok(()) } else { Err(error) })?;
        fs::write(scratch.path().join("inputs"), listing)?;
        fs::rename(scratch.path().join("inputs"), folder.join("inputs"))?;
        Ok(Ok(classes))
    }

    /// javac finds a class only in the file of its name, unless it is given the other files too.
    fn run_javac_with_neighbours(&self, api_jar: &Path, output: &Path) -> Result<BTreeSet<PathBuf>, Fault> {
        self.run_javac(&[self.source.to_owned()], api_jar, output).or_else(|fault| {
            let neighbours = sources_beside(self.source);
            if neighbours.len() < 2 || !fault.to_string().contains("cannot find symbol") {
                return Err(fault);
            }
            self.run_javac(&Vec::from_iter(neighbours), api_jar, output).map_err(|_| fault)
        })
    }

    /// Returns the files that javac read.
    fn run_javac(
        &self,
        sources: &[PathBuf],
        api_jar: &Path,
        output: &Path,
    ) -> Result<BTreeSet<PathBuf>, Fault> {
        let javac = self.jdk.join("bin").join("javac");
        let class_path = [&[api_jar.to_owned()], self.class_path].concat();
        let finished = Command::new(&javac)
            .args([
                "-J-XX:TieredStopAtLevel=1",
                "-J-XX:+UseSerialGC",
                "-J-Xshare:auto",
                "-J-Duser.language=en",
            ])
            .args(["-J-Dfile.encoding=UTF-8", "-J-Dstderr.encoding=UTF-8"])
            .args(["-g", "-nowarn", "-verbose", "-proc:none", "-Xprefer:source", "-Xmaxerrs", "10"])
            .args(["-encoding", "UTF-8", "-d"])
            .arg(output)
            .args([
                "-classpath".into(),
                joined(&class_path)?,
                "-sourcepath".into(),
                joined(self.source_path)?,
            ])
            // A relative name could read as an option.
            .args(sources.iter().map(|source| absolute(source)))
            .output()
            .map_err(|error| {
                Fault::BadInput(format!(
                    "cannot run {}: {error}. Compiling {} needs a full JDK; name one with --jdk.",
                    javac.display(),
                    shown(self.source)
                ))
            })?;
        let log = String::from_utf8_lossy(&finished.stderr);
        if !finished.status.success() {
            let errors: Vec<_> = log.lines().filter(|line| !line.starts_with('[')).collect();
            return Err(Fault::BadInput(format!(
                "{} does not compile\n{}",
                shown(self.source),
                errors.join("\n")
            )));
        }
        let loaded = log.lines().filter_map(|line| line.strip_prefix("[loading ")?.strip_suffix(']'));
        let loaded = loaded.filter(|name| !name.starts_with("/modules/")).map(file_named_by_javac);
        Ok(loaded.chain(sources.iter().map(|source| absolute(source))).collect())
    }
}

fn cache_dir() -> Result<PathBuf, Fault> {
    let chosen = env::var_os("INTERLEAF_CACHE").filter(|dir| !dir.is_empty()).map(PathBuf::from);
    let dir = chosen.or_else(|| Some(dirs::cache_dir()?.join("interleaf")));
    dir.map(|dir| absolute(&dir)).ok_or_else(|| {
        Fault::BadInput("there is no folder for compiled classes. Set INTERLEAF_CACHE.".to_owned())
    })
}

/// A class in a jar is written `lib.jar(/a/B.class)`.
fn file_named_by_javac(name: &str) -> PathBuf {
    let in_jar = name.strip_suffix(')').and_then(|name| name.rsplit_once('('));
    in_jar.map_or(name, |(jar, _)| jar).into()
}

/// Changes with any listed file, and when a source that could shadow a class appears beside one.
fn fingerprint(listing: &str) -> String {
    let (sources, libraries): (Vec<_>, Vec<_>) =
        listing.lines().map(Path::new).partition(|path| has_extension(path, "java"));
    let texts: Vec<_> = sources.iter().map(|path| fs::read(path).ok()).collect();
    let dates: Vec<_> = libraries.iter().map(|path| modified(path)).collect();
    let folders: BTreeSet<_> = sources.iter().map(|path| path.with_file_name("any")).collect();
    let neighbours: Vec<_> = folders.iter().map(|path| sources_beside(path)).collect();
    hash(&(listing, texts, dates, neighbours))
}

fn sources_beside(file: &Path) -> BTreeSet<PathBuf> {
    let entries = fs::read_dir(absolute(file).with_file_name("")).into_iter().flatten().flatten();
    let is_source = |path: &PathBuf| has_extension(path, "java") && !path.ends_with("module-info.java");
    entries.map(|entry| entry.path()).filter(is_source).collect()
}

fn remove_superseded(folder: &Path) {
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if modified(&path).and_then(|time| time.elapsed().ok()).is_some_and(|age| age > RETENTION) {
            // What cannot be removed only takes room.
            let _ = fs::remove_dir_all(path);
        }
    }
}

fn joined(paths: &[PathBuf]) -> Result<OsString, Fault> {
    env::join_paths(paths.iter().map(|path| absolute(path)))
        .map_err(|error| Fault::BadInput(format!("javac cannot be given one of {paths:?}: {error}")))
}

fn absolute(path: &Path) -> PathBuf {
    path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
}

pub(super) fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

fn hash(value: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// Cached classes are matched to their sources by content, so their dates say nothing.
pub(super) fn is_cached(class_file: &Path) -> bool {
    cache_dir().is_ok_and(|cache| class_file.starts_with(cache))
}
