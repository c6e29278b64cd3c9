//! Turns `classpath` and `sourcepath` into the places that exist.

use std::fs;
use std::path::{Path, PathBuf};

use super::assign::JPF_CORE;
use super::values::split_list;
use super::{Config, Origin};

/// The entries of a path list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PathList {
    pub found: Vec<PathBuf>,
    /// The user's own entries that exist nowhere, as written.
    pub missing: Vec<String>,
}

impl Config {
    /// The entries of `key`, then those of each `<project>.<key>`, the latest project first.
    ///
    /// A relative entry starts at the working directory, else beside the file that names it.
    pub fn paths(&self, key: &str) -> PathList {
        let mut list = PathList::default();
        let beside = match self.entries.get(key).map(|entry| &entry.origin) {
            Some(Origin::File { path, .. }) => path.parent(),
            _ => None,
        };
        let bases = [Some(Path::new("")), beside, self.application_file().and_then(Path::parent)];
        for entry in self.path_entries(key) {
            let mut places = bases.iter().flatten().map(|base| existing(&base.join(&entry)));
            match places.find(|found| !found.is_empty()) {
                Some(found) => list.found.extend(found),
                None => list.missing.push(entry),
            }
        }
        for project in self.projects.iter().rev() {
            let base = Path::new(self.text(project).unwrap_or_default());
            for entry in self.path_entries(&format!("{project}.{key}")) {
                list.found.extend(existing(&base.join(entry)));
            }
        }
        list
    }

    fn path_entries(&self, key: &str) -> Vec<String> {
        let text = self.text(key).unwrap_or_default().replace('\\', "/");
        let elements = split_list(&text);
        let entries = elements.iter().flat_map(|element| split_at_colons(element.trim().trim_matches('"')));
        entries.filter(|entry| !entry.is_empty() && !entry.contains(JPF_CORE)).collect()
    }
}

/// Splits at `:`, but not after a Windows drive letter.
fn split_at_colons(element: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    let is_drive =
        |text: &str| matches!(text.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z']) && !Path::new(text).exists();
    for part in element.split(':').map(str::trim) {
        match entries.last_mut() {
            Some(last) if part.starts_with('/') && is_drive(last) => *last = format!("{last}:{part}"),
            _ => entries.push(part.to_owned()),
        }
    }
    entries
}

/// What an entry stands for: itself, a folder inside a jar, or for `lib/*` the jars in `lib`.
fn existing(entry: &Path) -> Vec<PathBuf> {
    let is_jar = |path: &Path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jar"));
    if entry.ends_with("*") || entry.ends_with("*.jar") {
        let files = fs::read_dir(entry.with_file_name(".")).into_iter().flatten().flatten();
        let mut jars: Vec<_> = files.map(|file| file.path()).filter(|path| is_jar(path)).collect();
        jars.sort();
        jars
    } else if entry.exists() || entry.ancestors().any(|outer| is_jar(outer) && outer.is_file()) {
        vec![entry.to_owned()]
    } else {
        Vec::new()
    }
}
