//! Compiles a source file, and whatever it needs, into a cache.
//!
//! A request has a folder in the cache. There, `inputs` lists what javac last looked at, and the classes
//! are in a folder named by a hash of those inputs as they then were.

use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use interleaf_scheduler::Fault;

use super::inputs::{Input, Inputs, code_files_in, hash};
use super::{Compilation, Compiler, Request, process};
use crate::budget::Budget;
use crate::locate::source_file::Declarations;
use crate::locate::{modified, shown};
use crate::{api, source_text};

/// Superseded classes stay this long, as a check that is still running may yet load them.
const RETENTION: Duration = Duration::from_secs(7 * 24 * 3600);

impl Compiler {
    /// The folder that holds the classes of the request's one source.
    pub fn cached(
        &mut self,
        request: &Request,
        budget: &mut Budget,
        note: &dyn Fn(&str),
    ) -> Result<PathBuf, Fault> {
        let (cache, source) = (cache_dir()?, shown(&request.sources[0]));
        let jdk_date = modified(&request.toolchain.home.join("lib/modules"));
        let Request { toolchain, sources, declared, source_path, class_path, encoding } = request;
        let asked = (toolchain, sources, declared, source_path, class_path, encoding.name());
        let folder =
            cache.join(hash(&(asked, env::current_dir().ok(), jdk_date, api::CLASSES, process::CLASSES)));
        if let Ok(listing) = fs::read(folder.join("inputs"))
            && let Ok(inputs) = serde_json::from_slice(&listing)
            && let classes = folder.join(hash(&Inputs::as_they_are(inputs)))
            && classes.is_dir()
        {
            note(&format!("using the classes compiled earlier from {source}"));
            return Ok(classes);
        }
        note(&format!("compiling {source} into {}", cache.display()));
        let unwritable = |error| {
            let cache = cache.display();
            Fault::BadInput(format!(
                "cannot write in {cache}: {error}. Set INTERLEAF_CACHE to a folder that can be written."
            ))
        };
        remove_superseded(&folder);
        let scratch =
            fs::create_dir_all(&folder).and_then(|()| tempfile::tempdir_in(&folder)).map_err(unwritable)?;
        let compilation = self.compile_with_neighbours(request, &scratch.path().join("classes"), budget)?;
        if !compilation.errors.is_empty() {
            let errors = compilation.explain(|file| (shown(file), true));
            return Err(Fault::BadInput(format!("{source} does not compile\n{errors}")));
        }
        store(&compilation.inputs, scratch.path(), &folder).map_err(unwritable)
    }

    /// javac finds a class only in the file of its name, unless it is told where else it is.
    fn compile_with_neighbours(
        &mut self,
        request: &Request,
        output: &Path,
        budget: &mut Budget,
    ) -> Result<Compilation, Fault> {
        let first = self.compile(request, output, budget)?;
        if !first.errors.iter().any(|error| error.is_missing_name()) {
            return Ok(first);
        }
        let (folder, mut declared, mut inputs) =
            (request.sources[0].with_file_name(""), BTreeMap::new(), Inputs::default());
        let names = code_files_in(&folder, "java");
        inputs.add(Input::Folder(folder.clone(), "java".into()), &names);
        for file in names.iter().map(|name| folder.join(format!("{name}.java"))) {
            budget.check()?;
            let bytes = source_text::read_bytes(&file).unwrap_or_default();
            for class in Declarations::of(&source_text::decode(&bytes, request.encoding).0).classes() {
                let is_its_own = Declarations::is_named_for(&file, &class);
                if is_its_own || !declared.contains_key(&class) {
                    declared.insert(class, file.clone());
                }
            }
            inputs.add(Input::File(file), &bytes);
        }
        let mut second = self.compile(&Request { declared: &declared, ..*request }, output, budget)?;
        second.inputs.extend(inputs);
        Ok(second)
    }
}

/// Moves the classes from `scratch` to where they are found again.
fn store(inputs: &Inputs, scratch: &Path, folder: &Path) -> io::Result<PathBuf> {
    let classes = folder.join(hash(inputs));
    fs::create_dir_all(scratch.join("classes"))?;
    // Another run may have finished the same work first.
    fs::rename(scratch.join("classes"), &classes)
        .or_else(|error| if classes.is_dir() { Ok(()) } else { Err(error) })?;
    // A name that is not Unicode cannot be listed, and is compiled each time.
    fs::write(scratch.join("inputs"), serde_json::to_vec(&inputs.names()).unwrap_or_default())?;
    fs::rename(scratch.join("inputs"), folder.join("inputs"))?;
    Ok(classes)
}

pub fn cache_dir() -> Result<PathBuf, Fault> {
    let chosen = env::var_os("INTERLEAF_CACHE").filter(|dir| !dir.is_empty()).map(PathBuf::from);
    let dir = chosen.or_else(|| Some(dirs::cache_dir()?.join("interleaf")));
    dir.and_then(|dir| path::absolute(dir).ok()).ok_or_else(|| {
        Fault::BadInput("there is no folder for compiled classes. Set INTERLEAF_CACHE.".to_owned())
    })
}

fn remove_superseded(folder: &Path) {
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if modified(&path).and_then(|time| time.elapsed().ok()).is_some_and(|age| age > RETENTION) {
            // What cannot be removed only takes room.
            let _ = fs::remove_dir_all(path);
        }
    }
}

/// Cached classes are matched to their sources by content, so their dates say nothing.
pub fn is_cached(class_file: &Path) -> bool {
    cache_dir().is_ok_and(|cache| class_file.starts_with(cache))
}
