//! From a configuration to the files of a program: its JDK, its classes and its sources.

mod compile;
mod jar;
mod jdk;
mod missing;
mod project;
mod source_file;

use std::fs;
use std::path::{Path, PathBuf};

use interleaf_scheduler::Fault;

pub(crate) use self::missing::class_names_in;
use crate::Config;
use compile::{Request, modified};
use project::Layout;
use source_file::Declarations;

#[derive(Clone, Debug)]
pub(crate) struct Located {
    /// The JDK's home folder.
    pub jdk: PathBuf,
    /// The main class, with dots.
    pub class: String,
    pub class_path: Vec<PathBuf>,
    /// Where to look for the lines that a report quotes.
    pub source_path: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// Finds the program that `config` names, compiling it if need be. `note` hears of guesses and waits.
pub(crate) fn locate(config: &Config, note: &dyn Fn(&str)) -> Result<Located, Fault> {
    let Some(target) = config.text("target") else {
        return Err(Fault::BadInput(match config.application_file() {
            Some(file) => {
                format!("{} names no class to check. Add a line: target = MainClass", file.display())
            }
            None => "nothing to check. Name a .jpf file, a class, a .java file or a jar.".to_owned(),
        }));
    };
    let (classes, sources) = (config.paths("classpath"), config.paths("sourcepath"));
    let unknown = |key, entry| config.locate(key, format!("unknown {key} element: {entry} does not exist"));
    let missing_classes = classes.missing.iter().map(|entry| unknown("classpath", entry));
    let mut located = Located {
        jdk: jdk::find(config)?,
        class: target.strip_suffix(".class").unwrap_or(target).replace(['/', '\\'], "."),
        class_path: classes.found,
        source_path: sources.found,
        warnings: missing_classes
            .chain(sources.missing.iter().map(|entry| unknown("sourcepath", entry)))
            .collect(),
    };
    let layouts: Vec<_> = config.home_folders().iter().map(|folder| Layout::around(folder)).collect();
    if has_extension(Path::new(target), "java") {
        located.use_source_file(&target_file(config, target)?, &layouts, note)?;
    } else if has_extension(Path::new(target), "jar") {
        let manifest = jar::manifest(&target_file(config, target)?)?;
        located.class = manifest.main_class;
        located.class_path.splice(..0, manifest.class_path);
    } else if !located.find_class(&layouts, note)? {
        let all = |given: &[PathBuf], guessed: fn(&Layout) -> &Vec<PathBuf>| -> Vec<_> {
            given.iter().chain(layouts.iter().flat_map(guessed)).cloned().collect()
        };
        let class_path = all(&located.class_path, |layout| &layout.classes);
        let source_path = all(&located.source_path, |layout| &layout.sources);
        let absent = [classes.missing, sources.missing].concat();
        return Err(
            config.invalid("target", missing::explain(&located.class, &class_path, &source_path, &absent))
        );
    }
    located.source_path.extend(located.class_path.iter().filter(|entry| entry.is_dir()).cloned());
    located.source_path.extend(layouts.into_iter().flat_map(|layout| layout.sources));
    tracing::debug!(?located);
    Ok(located)
}

fn target_file(config: &Config, name: &str) -> Result<PathBuf, Fault> {
    config
        .existing_file("target", name)
        .ok_or_else(|| config.invalid("target", format!("there is no file {name}")))
}

impl Located {
    /// A warning if the source of `class`, named with dots, was changed after it was compiled.
    pub fn stale_warning(&self, class: &str) -> Option<String> {
        let source = first_holding(&self.source_path, class, "java")?;
        let class_file = first_holding(&self.class_path, class, "class")?;
        (modified(&source)? > modified(&class_file)? && !compile::is_cached(&class_file)).then(|| {
            let (class_file, source) = (shown(&class_file), shown(&source));
            format!(
                "{class_file} is older than {source}, so an earlier version was checked. Compile it again."
            )
        })
    }

    /// Tries the paths that the user gave, then the usual places. Classes win over sources.
    fn find_class(&mut self, layouts: &[Layout], note: &dyn Fn(&str)) -> Result<bool, Fault> {
        if !is_class_name(&self.class) {
            return Ok(false);
        }
        let name = file_name(&self.class, "class");
        for entry in &self.class_path {
            if if entry.is_dir() { entry.join(&name).is_file() } else { jar::holds(entry, &name)? } {
                return Ok(true);
            }
        }
        if let Some(source) = first_holding(&self.source_path, &self.class, "java") {
            return self.compile_class(&source, note).map(|()| true);
        }
        for layout in layouts {
            if let Some(class_file) = first_holding(&layout.classes, &self.class, "class") {
                note(&format!("found {}", shown(&class_file)));
                self.class_path.extend(layout.classes.iter().chain(&layout.libraries).cloned());
                return Ok(true);
            }
            if let Some(source) = first_holding(&layout.sources, &self.class, "java") {
                self.add_sources_of(layout);
                return self.compile_class(&source, note).map(|()| true);
            }
        }
        Ok(false)
    }

    /// A file of the right name declares another class if its package differs from its folder.
    fn compile_class(&mut self, source: &Path, note: &dyn Fn(&str)) -> Result<(), Fault> {
        if self.compile(source, note)?.join(file_name(&self.class, "class")).is_file() {
            return Ok(());
        }
        let source = shown(source);
        Err(Fault::BadInput(format!(
            "{source} does not declare {}. Check its package line, or name the file: interleaf {source}",
            self.class
        )))
    }

    fn use_source_file(&mut self, file: &Path, layouts: &[Layout], note: &dyn Fn(&str)) -> Result<(), Fault> {
        let text = fs::read(file)
            .map_err(|error| Fault::BadInput(format!("cannot read {}: {error}", file.display())))?;
        let declarations = Declarations::of(&String::from_utf8_lossy(&text));
        let root = declarations.source_root(file);
        let is_root = |dir: &PathBuf| dunce::canonicalize(dir).is_ok_and(|dir| dir == root);
        if let Some(layout) = layouts.iter().find(|layout| layout.sources.iter().any(is_root)) {
            self.add_sources_of(layout);
        }
        self.source_path.insert(0, root);
        let classes = self.compile(file, note)?;
        let is_compiled = |class: &String| classes.join(file_name(class, "class")).is_file();
        self.class = (declarations.candidates(file).into_iter().find(is_compiled))
            .ok_or_else(|| Fault::BadInput(format!("{} declares no class", file.display())))?;
        Ok(())
    }

    fn add_sources_of(&mut self, layout: &Layout) {
        self.source_path.extend_from_slice(&layout.sources);
        self.class_path.extend_from_slice(&layout.libraries);
    }

    fn compile(&mut self, source: &Path, note: &dyn Fn(&str)) -> Result<PathBuf, Fault> {
        let request =
            Request { jdk: &self.jdk, source, source_path: &self.source_path, class_path: &self.class_path };
        let classes = request.compile(note)?;
        self.class_path.insert(0, classes.clone());
        Ok(classes)
    }
}

fn file_name(class: &str, extension: &str) -> String {
    format!("{}.{extension}", class.replace('.', "/"))
}

/// The file of `class` under the first of `roots` that has one.
fn first_holding(roots: &[PathBuf], class: &str, extension: &str) -> Option<PathBuf> {
    let name = file_name(class, extension);
    roots.iter().map(|root| root.join(&name)).find(|file| file.is_file())
}

/// The path without detours, and from the working directory if it lies below that.
fn shown(path: &Path) -> String {
    let real = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let path = real(path);
    let below = path.strip_prefix(real(Path::new("."))).ok().filter(|rest| *rest != Path::new(""));
    below.unwrap_or(&path).display().to_string()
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
