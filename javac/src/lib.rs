//! Compiles Java sources in a build script, so that no class file is committed.

use std::env;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use walkdir::WalkDir;

/// Compiles every `.java` file under `source_dir` and writes `OUT_DIR/<output_name>`.
///
/// That file is for `include!`. It holds a `&[(&str, &[u8])]` of internal class names, such as
/// `java/lang/Object`, and their bytes, sorted by name.
///
/// # Panics
///
/// When javac is missing or fails, which is how a build script stops the build.
pub fn embed(source_dir: &Path, javac_flags: &[&str], output_name: &str) {
    println!("cargo::rerun-if-changed={}", source_dir.display());
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR for build scripts"));
    let class_dir = out_dir.join(format!("{output_name}.classes"));
    // Classes of sources that have since been deleted must not be embedded.
    if class_dir.exists() {
        fs::remove_dir_all(&class_dir).expect("OUT_DIR is writable");
    }
    fs::create_dir_all(&class_dir).expect("OUT_DIR is writable");

    let javac = env::var_os("JAVA_HOME")
        .filter(|home| !home.is_empty())
        .map_or_else(|| PathBuf::from("javac"), |home| Path::new(&home).join("bin").join("javac"));
    let status = Command::new(&javac)
        .args(["-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d"])
        .arg(&class_dir)
        .args(javac_flags)
        .args(files_ending_in("java", source_dir))
        .status()
        .unwrap_or_else(|error| {
            panic!("cannot run {}: {error}. Install JDK 11 or later, or set JAVA_HOME.", javac.display())
        });
    assert!(status.success(), "javac failed on {}", source_dir.display());

    let mut classes: Vec<_> =
        files_ending_in("class", &class_dir).map(|file| (internal_name(&file, &class_dir), file)).collect();
    classes.sort();
    let mut table = String::from("&[\n");
    for (name, file) in classes {
        writeln!(table, "    ({name:?}, include_bytes!({file:?}) as &[u8]),").expect("a String grows");
    }
    table.push_str("]\n");
    fs::write(out_dir.join(output_name), table).expect("OUT_DIR is writable");
}

fn files_ending_in(extension: &str, dir: &Path) -> impl Iterator<Item = PathBuf> {
    WalkDir::new(dir)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.expect("the package's own folders are readable").into_path())
        .filter(move |path| path.extension().is_some_and(|found| found == extension))
}

fn internal_name(class_file: &Path, class_dir: &Path) -> String {
    let relative = class_file.strip_prefix(class_dir).expect("found under this folder").with_extension("");
    relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
