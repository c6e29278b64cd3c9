//! Turns `classpath` and `sourcepath` into the places that exist.

use std::fs;
use std::path::{Path, PathBuf};

use super::assign::JPF_CORE;
use super::values::split_list;
use super::{Config, Origin};
use crate::locate::has_extension;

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
        let bases = self.bases(key);
        for entry in self.path_entries(key) {
            let mut places = bases.iter().map(|base| existing(&base.join(&entry)));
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

    /// The file `name`, which `key` gave, found as an entry of a path list would be.
    pub fn existing_file(&self, key: &str, name: &str) -> Option<PathBuf> {
        self.bases(key).iter().map(|base| base.join(name)).find(|file| file.is_file())
    }

    /// Makes the application file's folder come first, so that the checks of a batch do not all
    /// find the same classes in the working directory.
    pub(crate) fn keep_to_own_folder(&mut self) {
        self.keeps_to_own_folder = true;
    }

    /// The folders around which to look for a program that no path leads to.
    pub(crate) fn home_folders(&self) -> Vec<&Path> {
        let here = Path::new(".");
        match self.application_file().and_then(Path::parent).filter(|own| *own != Path::new("")) {
            Some(own) if self.keeps_to_own_folder => vec![own],
            Some(own) => vec![own, here],
            None => vec![here],
        }
    }

    /// Where a relative path in the value of `key` may start, in order.
    fn bases(&self, key: &str) -> Vec<&Path> {
        let beside = match self.entries.get(key).map(|entry| &entry.origin) {
            Some(Origin::File { path, .. }) => path.parent(),
            _ => None,
        };
        let mut bases = vec![Path::new("")];
        bases.extend(beside.into_iter().chain(self.application_file().and_then(Path::parent)));
        if self.keeps_to_own_folder {
            bases.rotate_left(1);
        }
        bases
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
    if entry.ends_with("*") || entry.ends_with("*.jar") {
        jars_in(&entry.with_file_name("."))
    } else if entry.exists() || entry.ancestors().any(|outer| has_extension(outer, "jar") && outer.is_file())
    {
        vec![entry.to_owned()]
    } else {
        Vec::new()
    }
}

pub(crate) fn jars_in(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
    let mut jars: Vec<_> = files.filter(|path| has_extension(path, "jar")).collect();
    jars.sort();
    jars
}
