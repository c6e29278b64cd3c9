//! The parts of JUnit that a project does not name, because its build tool brings them: the launcher and the engine.

use std::env;
use std::path::{Path, PathBuf};

use interleaf_scheduler::Fault;

use super::jar::Jar;

const COMMONS: &str = "org/junit/platform/commons/JUnitException.class";
const JUPITER: &str = "org/junit/jupiter/api/Test.class";
const FOUR: &str = "org/junit/runner/Request.class";

/// A class of the part, its group and name in Maven, and a class of the jar that needs it and has its version.
const PARTS: [(&str, &str, &str, &str); 3] = [
    ("org/junit/platform/engine/TestEngine.class", "org.junit.platform", "junit-platform-engine", COMMONS),
    ("org/junit/platform/launcher/Launcher.class", "org.junit.platform", "junit-platform-launcher", COMMONS),
    (
        "org/junit/jupiter/engine/JupiterTestEngine.class",
        "org.junit.jupiter",
        "junit-jupiter-engine",
        JUPITER,
    ),
];

pub(crate) struct Part {
    group: &'static str,
    name: &'static str,
    version: String,
    /// The jar that needs it.
    beside: PathBuf,
}

impl Part {
    pub fn coordinates(&self) -> String {
        format!("{}:{}:{}", self.group, self.name, self.version)
    }

    /// In the Maven repository that the other jar lies in, or else in the user's.
    pub fn in_repository(&self) -> Option<PathBuf> {
        let Self { group, name, version, beside } = self;
        let file = format!("{}/{name}/{version}/{name}-{version}.jar", group.replace('.', "/"));
        let users = env::home_dir().map(|home| home.join(".m2/repository"));
        let repositories = beside.ancestors().nth(6).map(Path::to_owned).into_iter().chain(users);
        repositories.map(|repository| repository.join(&file)).find(|jar| jar.is_file())
    }
}

/// For each of these files, the entry that holds it.
fn holders<const N: usize>(class_path: &[PathBuf], files: [&str; N]) -> [Option<PathBuf>; N] {
    let mut found = [const { None }; N];
    for entry in class_path {
        let jar = Jar::around(entry).ok().flatten();
        for (file, holder) in files.iter().zip(&mut found).filter(|(_, holder)| holder.is_none()) {
            *holder = jar
                .as_ref()
                .map_or_else(|| entry.join(file).is_file(), |jar| jar.holds(file))
                .then(|| entry.clone());
        }
    }
    found
}

/// Those that are not on the class path. `None` if there is no JUnit on it at all.
pub(crate) fn missing_parts(class_path: &[PathBuf]) -> Option<Vec<Part>> {
    let [four, commons, jupiter, present @ ..] =
        holders(class_path, [FOUR, COMMONS, JUPITER, PARTS[0].0, PARTS[1].0, PARTS[2].0]);
    four.as_ref().or(commons.as_ref())?;
    let part = |(&(_, group, name, needer), _): (&(_, _, _, &str), _)| {
        let beside = if needer == COMMONS { commons.clone() } else { jupiter.clone() }?;
        let version = Jar::around(&beside).ok()??.attribute("Implementation-Version").ok()??;
        Some(Part { group, name, version, beside })
    };
    Some(PARTS.iter().zip(present).filter(|(_, holder)| holder.is_none()).filter_map(part).collect())
}

/// The jars to add to a class path, so that JUnit can run on it.
pub(super) fn completion(class_path: &[PathBuf]) -> Result<Vec<PathBuf>, Fault> {
    let parts = missing_parts(class_path).ok_or_else(|| {
        Fault::BadInput("JUnit is not on the class path. Add --build to ask Maven or Gradle for it, or name its jars with -cp.".into())
    })?;
    let jar = |part: &Part| {
        part.in_repository().ok_or_else(|| {
            Fault::BadInput(format!(
                "JUnit needs {}, which is not on the class path. Add it to the dependencies of the tests, or add --build.",
                part.coordinates()
            ))
        })
    };
    parts.iter().map(jar).collect()
}
