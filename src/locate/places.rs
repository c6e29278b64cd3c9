//! Where the main class is looked for, and in which order.
//!
//! What lies beside the `.jpf` file is searched first, and in the same way alone and in a batch. Only a check
//! on its own then falls back on the working directory.

use std::path::{Path, PathBuf};

use interleaf_scheduler::Fault;

use super::jar::{Jar, with_manifest_entries};
use super::project::Layout;
use super::{file_name, first_holding, is_class_name, missing, real, shown};
use crate::Config;
use crate::config::{PathList, keys};

/// The file of the main class, and the paths that go with it.
pub struct MainFile {
    pub file: PathBuf,
    pub class_path: Vec<PathBuf>,
    pub source_path: Vec<PathBuf>,
}

pub struct Places<'a> {
    config: &'a Config,
    classes: PathList,
    sources: PathList,
    /// Where the program's other classes and its sources may be, beyond the paths.
    nearby: Layout,
    pub warnings: Vec<String>,
}

impl<'a> Places<'a> {
    pub fn of(config: &'a Config) -> Self {
        let (classes, sources) = (config.get(keys::CLASSPATH), config.get(keys::SOURCEPATH));
        let mut warnings = Vec::new();
        for (key, list) in [(keys::CLASSPATH.name, &classes), (keys::SOURCEPATH.name, &sources)] {
            let unknown =
                |entry| config.locate(key, format!("unknown {key} element: {entry} does not exist"));
            warnings.extend(list.missing.iter().map(unknown));
        }
        let layout = if config.is_confined() { Layout::own } else { Layout::around };
        Self { config, classes, sources, nearby: layout(config.own_folder()), warnings }
    }

    /// Further places for the lines that a report quotes. Classes from elsewhere than beside the `.jpf` file
    /// may have their sources around the working directory.
    pub fn nearby_sources(&self) -> Vec<PathBuf> {
        let own_folder = real(self.config.own_folder());
        let has_others = || self.classes.found.iter().any(|entry| !real(entry).starts_with(&own_folder));
        let here =
            (!self.config.is_confined() && has_others()).then(|| Layout::around(Path::new(".")).sources);
        [self.nearby.sources.clone(), here.unwrap_or_default()].concat()
    }

    /// `entries` hold the jar's classes.
    pub fn around_jar(&self, jar: PathBuf, entries: &[PathBuf]) -> MainFile {
        self.main_file(jar, entries, &[])
    }

    /// For a source file whose packages start at `root`.
    pub fn around_source(&self, root: &Path, file: PathBuf) -> MainFile {
        let is_in_project = self.nearby.sources.iter().any(|dir| real(dir) == root);
        let mut main = if is_in_project { self.nearby_source(file) } else { self.main_file(file, &[], &[]) };
        main.source_path.insert(0, root.to_owned());
        main
    }

    pub fn find(&mut self, class: &str, note: &dyn Fn(&str)) -> Result<MainFile, Fault> {
        let own = match self.config.application_file() {
            Some(_) => Layout::own(self.config.own_folder()),
            None => self.nearby.clone(),
        };
        if let Some(main) = self.search(class, &own, note)? {
            return Ok(main);
        }
        if let Some(application) = self.config.application_file().filter(|_| !self.config.is_confined()) {
            self.nearby.extend(Layout::around(Path::new(".")));
            self.classes.fall_back();
            self.sources.fall_back();
            if let Some(main) = self.search(class, &self.nearby, note)? {
                let (application, file) = (application.display(), shown(&main.file));
                self.warnings
                    .push(format!("{class} was not found beside {application}, so {file} was checked."));
                return Ok(main);
            }
        }
        let class_path = [&self.classes.own[..], &self.nearby.classes].concat();
        let source_path = [&self.sources.own[..], &self.nearby.sources].concat();
        let absent = [&self.classes.missing[..], &self.sources.missing].concat();
        Err(self.config.invalid(keys::TARGET, missing::explain(class, &class_path, &source_path, &absent)))
    }

    /// Tries the paths that the user gave, then the usual places. Classes win over sources.
    fn search(&self, class: &str, usual: &Layout, note: &dyn Fn(&str)) -> Result<Option<MainFile>, Fault> {
        if !is_class_name(class) {
            return Ok(None);
        }
        let name = file_name(class, "class");
        for entry in with_manifest_entries(&self.classes.own) {
            let file = match Jar::around(&entry)? {
                Some(jar) => jar.holds(&name).then_some(jar.path),
                None => Some(entry.join(&name)).filter(|file| file.is_file()),
            };
            if let Some(file) = file {
                return Ok(Some(self.main_file(file, &[], &[])));
            }
        }
        if let Some(source) = first_holding(&self.sources.own, class, "java") {
            return Ok(Some(self.main_file(source, &[], &[])));
        }
        if let Some(file) = first_holding(&usual.classes, class, "class") {
            note(&format!("found {}", shown(&file)));
            let Layout { classes, libraries, .. } = &self.nearby;
            return Ok(Some(self.main_file(file, &[], &[&usual.classes[..], classes, libraries].concat())));
        }
        Ok(first_holding(&usual.sources, class, "java").map(|source| self.nearby_source(source)))
    }

    fn nearby_source(&self, file: PathBuf) -> MainFile {
        let source_path = [&self.sources.own[..], &self.nearby.sources, &self.sources.borrowed()].concat();
        MainFile { source_path, ..self.main_file(file, &[], &self.nearby.libraries) }
    }

    /// What is borrowed from the working directory comes last, so that it hides nothing of the program's.
    fn main_file(&self, file: PathBuf, first: &[PathBuf], usual: &[PathBuf]) -> MainFile {
        MainFile {
            file,
            class_path: with_manifest_entries(
                &[first, &self.classes.own, usual, &self.classes.borrowed()].concat(),
            ),
            source_path: [self.sources.own.clone(), self.sources.borrowed()].concat(),
        }
    }
}
