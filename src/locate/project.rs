//! Where classes and sources are when no key says so.

use std::fs;
use std::path::{Path, PathBuf};

use super::real;
use crate::config::{is_part_of_project, jars_in};

const BUILD_FILES: [&str; 5] =
    ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

const PROJECT_CLASSES: [&str; 8] = [
    "target/classes",
    "target/test-classes",
    "build/classes/java/main",
    "build/classes/java/test",
    "build/classes/kotlin/main",
    "build/classes/kotlin/test",
    "build/resources/main",
    "build/resources/test",
];
const PROJECT_SOURCES: [&str; 4] = ["src/main/java", "src/test/java", "src/main/kotlin", "src/test/kotlin"];
const PROJECT_LIBRARIES: [&str; 2] = ["target/dependency", "build/dependency"];

/// Folders and jars that exist, and that may hold the program.
#[derive(Clone, Default)]
pub(super) struct Layout {
    pub classes: Vec<PathBuf>,
    pub sources: Vec<PathBuf>,
    pub libraries: Vec<PathBuf>,
}

impl Layout {
    pub fn extend(&mut self, more: Self) {
        self.classes.extend(more.classes);
        self.sources.extend(more.sources);
        self.libraries.extend(more.libraries);
    }

    /// The folder itself, and the Maven or Gradle project that it lies in, with all its modules.
    pub fn around(folder: &Path) -> Self {
        let nearest = nearest_module(folder);
        let above = nearest.as_deref().and_then(Path::parent).filter(|dir| is_module(dir));
        Self::of(
            folder,
            nearest
                .iter()
                .flat_map(|module| with_children(module))
                .chain(above.into_iter().flat_map(children)),
        )
    }

    /// Less than that: a project counts only if the folder is a part of it, and its neighbours never do.
    pub fn own(folder: &Path) -> Self {
        let module = nearest_module(folder).filter(|module| is_part_of_project(folder, module));
        Self::of(folder, module.iter().flat_map(|module| with_children(module)))
    }

    fn of(folder: &Path, modules: impl Iterator<Item = PathBuf>) -> Self {
        let mut layout =
            Self { classes: vec![folder.to_owned()], sources: vec![folder.to_owned()], libraries: vec![] };
        layout.sources.extend(existing(folder, &["src"]));
        for module in modules {
            layout.classes.extend(existing(&module, &PROJECT_CLASSES));
            layout.sources.extend(existing(&module, &PROJECT_SOURCES));
            layout
                .libraries
                .extend(existing(&module, &PROJECT_LIBRARIES).iter().flat_map(|dir| jars_in(dir)));
        }
        layout
    }
}

fn existing(base: &Path, names: &[&str]) -> Vec<PathBuf> {
    names.iter().map(|name| base.join(name)).filter(|dir| dir.is_dir()).collect()
}

fn is_module(dir: &Path) -> bool {
    BUILD_FILES.iter().any(|name| dir.join(name).is_file())
}

/// Whether it is one of a project's folders for the classes or the resources of tests.
pub(super) fn is_for_tests(folder: &Path) -> bool {
    PROJECT_CLASSES.iter().any(|name| name.contains("test") && folder.ends_with(name))
}

pub(super) fn nearest_module(folder: &Path) -> Option<PathBuf> {
    real(folder).ancestors().find(|dir| is_module(dir)).map(Path::to_owned)
}

fn with_children(module: &Path) -> Vec<PathBuf> {
    [vec![module.to_owned()], children(module)].concat()
}

fn children(module: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(module).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut modules: Vec<_> = entries.filter(|dir| is_module(dir)).collect();
    modules.sort();
    modules
}
