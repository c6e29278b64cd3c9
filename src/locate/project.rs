//! Where classes and sources are when no key says so.

use std::fs;
use std::path::{Path, PathBuf};

use crate::config::jars_in;

const BUILD_FILES: [&str; 5] =
    ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

const PROJECT_CLASSES: [&str; 6] = [
    "target/classes",
    "target/test-classes",
    "build/classes/java/main",
    "build/classes/java/test",
    "build/classes/kotlin/main",
    "build/classes/kotlin/test",
];
const PROJECT_SOURCES: [&str; 4] = ["src/main/java", "src/test/java", "src/main/kotlin", "src/test/kotlin"];
const PROJECT_LIBRARIES: [&str; 2] = ["target/dependency", "build/dependency"];

/// Folders and jars that exist, and that may hold the program.
#[derive(Default)]
pub(super) struct Layout {
    pub classes: Vec<PathBuf>,
    pub sources: Vec<PathBuf>,
    pub libraries: Vec<PathBuf>,
}

impl Layout {
    /// The folder itself, and the Maven or Gradle project that it lies in, with all its modules.
    pub fn around(folder: &Path) -> Self {
        let mut layout =
            Self { classes: vec![folder.to_owned()], sources: vec![folder.to_owned()], libraries: vec![] };
        layout.sources.extend(existing(folder, &["src"]));
        for module in modules(folder) {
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

/// The nearest module, then its own modules, then those of the project directly above it.
fn modules(folder: &Path) -> Vec<PathBuf> {
    let Ok(folder) = dunce::canonicalize(folder) else { return Vec::new() };
    let Some(nearest) = folder.ancestors().find(|dir| is_module(dir)) else { return Vec::new() };
    let mut modules = vec![nearest.to_owned()];
    for parent in nearest.ancestors().take(2).filter(|dir| is_module(dir)) {
        let children = fs::read_dir(parent).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut children: Vec<_> = children.filter(|dir| dir != nearest && is_module(dir)).collect();
        children.sort();
        modules.extend(children);
    }
    modules
}
