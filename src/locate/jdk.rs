//! Finds the JDK whose class library the program runs on.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use interleaf_scheduler::Fault;

use crate::Config;

const MEND: &str = "Install JDK 11 or later, and name its folder with --jdk or JAVA_HOME.";

/// The home folder of the JDK: the `jdk` key, else `JAVA_HOME`, else that of `java` on the path.
pub(super) fn find(config: &Config) -> Result<PathBuf, Fault> {
    if let Some(dir) = config.text("jdk") {
        return home_in(Path::new(dir)).map_err(|cause| config.invalid("jdk", cause));
    }
    if let Some(dir) = env::var_os("JAVA_HOME").filter(|dir| !dir.is_empty()) {
        return home_in(Path::new(&dir)).map_err(|cause| Fault::BadInput(format!("JAVA_HOME: {cause}")));
    }
    let java = which::which("java")
        .and_then(|java| dunce::canonicalize(java).map_err(|_| which::Error::CannotCanonicalize))
        .map_err(|_| {
            Fault::BadInput(format!("no JDK: JAVA_HOME is not set, and java is not on the path. {MEND}"))
        })?;
    home_in(java.ancestors().nth(2).unwrap_or(&java))
        .or_else(|cause| home_in(&ask_for_home(&java).ok_or(cause)?))
        .map_err(|cause| Fault::BadInput(format!("{}: {cause}", java.display())))
}

fn home_in(dir: &Path) -> Result<PathBuf, String> {
    // A macOS bundle and a conda environment keep the JDK further down.
    let homes = [dir.to_owned(), dir.join("Contents/Home"), dir.join("lib/jvm")];
    if let Some(home) = homes.into_iter().find(|home| home.join("lib/modules").is_file()) {
        return Ok(home);
    }
    let cause = if ["lib/rt.jar", "jre/lib/rt.jar"].iter().any(|library| dir.join(library).is_file()) {
        "holds Java 8 or older"
    } else if dir.exists() {
        "is not a JDK, as it has no lib/modules"
    } else {
        "does not exist"
    };
    Err(format!("{} {cause}. {MEND}", dir.display()))
}

/// On macOS and Windows, and under version managers, `java` is a shim outside any JDK.
fn ask_for_home(java: &Path) -> Option<PathBuf> {
    let output = Command::new(java).args(["-XshowSettings:properties", "-version"]).output().ok()?;
    let settings = String::from_utf8_lossy(&output.stderr);
    settings.lines().find_map(|line| line.trim().strip_prefix("java.home = ")).map(PathBuf::from)
}
