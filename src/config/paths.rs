//! Turns the paths in a configuration into the places that exist.

use std::fs;
use std::path::{Path, PathBuf};

use super::assign::JPF_CORE;
use super::{Config, Origin};
use crate::locate::{has_extension, real};

/// No system allows a longer name for a file.
const LONGEST_NAME: usize = 255;

/// For names with a separator in them. No real list needs this many, but one of nothing but commas would.
const MOST_LOOKS: usize = 20_000;

/// The entries of a path list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PathList {
    pub found: Vec<PathBuf>,
    /// The user's own entries that exist nowhere, as written.
    pub missing: Vec<String>,
    /// The part of `found` in which the main class may be. The rest is borrowed from the working directory.
    pub(crate) own: Vec<PathBuf>,
    /// What the entries mean when they start at the working directory.
    from_here: Vec<PathBuf>,
}

impl PathList {
    pub(crate) fn borrowed(&self) -> Vec<PathBuf> {
        self.found.iter().filter(|entry| !self.own.contains(entry)).cloned().collect()
    }

    /// Lets the main class be in any entry, and at the working directory too.
    pub(crate) fn fall_back(&mut self) {
        self.own = [&self.from_here[..], &self.found].concat();
    }

    fn add(&mut self, found: Vec<PathBuf>, is_own: bool) {
        self.own.extend(found.iter().filter(|_| is_own).cloned());
        self.found.extend(found);
    }
}

impl Config {
    /// A relative entry starts beside the file that names it, else at the working directory.
    pub(super) fn paths(&self, key: &str) -> PathList {
        let (mut list, here) = (PathList::default(), Path::new(""));
        let (beside, is_typed) = (self.folders_beside(key), self.is_typed(key));
        let speaks_for_application = self.speaks_for_application(key);
        for entry in self.path_entries(key, &[&beside[..], &[here]].concat()) {
            let from_here = existing(Path::new(&entry));
            match beside.iter().map(|base| existing(&base.join(&entry))).find(|found| !found.is_empty()) {
                Some(found) => list.add(found, speaks_for_application),
                None if from_here.is_empty() || self.is_confined && !is_typed => list.missing.push(entry),
                None => list.add(from_here.clone(), is_typed && !self.is_confined),
            }
            list.from_here.extend(from_here);
        }
        for project in self.projects.iter().rev() {
            let (base, key) = (Path::new(self.text(project).unwrap_or_default()), format!("{project}.{key}"));
            for entry in self.path_entries(&key, &[base]) {
                list.add(existing(&base.join(entry)), self.speaks_for_application(&key));
            }
        }
        list
    }

    /// The file `name`, which `key` gave.
    pub fn existing_file(&self, key: impl AsRef<str>, name: &str) -> Option<PathBuf> {
        self.meanings(key.as_ref(), name).into_iter().find(|file| file.is_file())
    }

    pub(super) fn input_path(&self, key: &str) -> Option<PathBuf> {
        let name = self.text(key)?;
        let meanings = if self.is_typed(key) { vec![name.into()] } else { self.meanings(key, name) };
        meanings.iter().find(|path| path.exists()).or(meanings.first()).cloned()
    }

    /// The folder of the `.jpf` file, or else the working directory.
    pub(crate) fn own_folder(&self) -> &Path {
        self.application_file()
            .and_then(Path::parent)
            .filter(|own| *own != Path::new(""))
            .unwrap_or(Path::new("."))
    }

    /// What a single name may mean, in order.
    fn meanings(&self, key: &str, name: &str) -> Vec<PathBuf> {
        let mut bases = self.folders_beside(key);
        if !self.speaks_for_application(key) {
            bases = vec![self.own_folder()];
        }
        if !self.is_confined || self.is_typed(key) && Path::new(name).is_absolute() {
            bases.insert(if self.is_typed(key) { 0 } else { bases.len() }, Path::new(""));
        }
        bases.iter().map(|base| base.join(name)).collect()
    }

    /// Whether `key` was set on the command line.
    pub(crate) fn is_typed(&self, key: impl AsRef<str>) -> bool {
        self.origin(key.as_ref()) == &Origin::CommandLine
    }

    /// The folder of the file that sets `key`, and that of the `.jpf` file.
    fn folders_beside(&self, key: &str) -> Vec<&Path> {
        let mut folders = Vec::from_iter(self.origin(key).folder());
        folders.extend(self.application_file().and_then(Path::parent));
        folders
    }

    /// False if `key` comes from a site or project file, and the `.jpf` file is no part of that project.
    fn speaks_for_application(&self, key: &str) -> bool {
        let project =
            self.entries.get(key).filter(|entry| entry.is_installed).and_then(|entry| entry.origin.folder());
        self.application_file().is_none()
            || project.is_none_or(|project| is_part_of_project(self.own_folder(), project))
    }

    /// `bases` are the folders at which a relative entry may start.
    fn path_entries(&self, key: &str, bases: &[&Path]) -> Vec<String> {
        let text = self.text(key).unwrap_or_default().replace('\\', "/");
        let mut looks = 0..MOST_LOOKS;
        let entries =
            split(&text, |name| looks.next().is_some() && bases.iter().any(|base| base.join(name).exists()));
        let tidy = entries.iter().map(|entry| unquoted(entry).to_owned());
        tidy.filter(|entry| !entry.is_empty() && !entry.contains(JPF_CORE)).collect()
    }
}

/// Whether a folder is a project's root or lies in its `src`. One that merely lies below it, as a folder of
/// submissions may, is not.
pub(crate) fn is_part_of_project(folder: &Path, project: &Path) -> bool {
    let (folder, project) = (real(folder), real(project));
    folder == project || folder.starts_with(project.join("src"))
}

fn unquoted(entry: &str) -> &str {
    entry.trim().trim_matches('"').trim()
}

/// Splits at `,`, `;` and `:`, but not after a backquote or a Windows drive letter, nor inside the name of a file
/// or folder that exists, such as `Doe, Jane`.
fn split(text: &str, mut exists: impl FnMut(&str) -> bool) -> Vec<String> {
    let is_letter = |name: &str| matches!(name.as_bytes(), [letter] if letter.is_ascii_alphabetic());
    let (mut entries, mut entry, mut rest) = (Vec::new(), String::new(), text);
    while let Some(start) = rest.find([',', ';', ':', '`']) {
        entry += &rest[..start];
        rest = &rest[start..];
        let (mark, after) = rest.split_at(1);
        let mut ends = name_ends(rest).into_iter().rev();
        let kept = match ends.find(|&end| exists(unquoted(&(entry.clone() + &rest[..end])))) {
            Some(end) => 0..end,
            None if mark == "`" => 1..1 + after.chars().next().map_or(0, char::len_utf8),
            None if mark == ":"
                && after.starts_with('/')
                && is_letter(unquoted(&entry))
                && !exists(unquoted(&entry)) =>
            {
                0..1
            }
            None => {
                entries.push(std::mem::take(&mut entry));
                1..1
            }
        };
        entry += &rest[kept.clone()];
        rest = &rest[kept.end..];
    }
    entries.push(entry + rest);
    entries
}

/// Where a name that goes on with `text` may end: at a later separator, or at the next slash.
fn name_ends(text: &str) -> Vec<usize> {
    let name = &text[..text.floor_char_boundary(LONGEST_NAME)];
    let name = name.split('/').next().unwrap_or(name);
    name.match_indices([',', ';', ':'])
        .map(|(index, _)| index)
        .filter(|&index| index > 0)
        .chain([name.len()])
        .collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_existing_paths_splits_into_them_whatever_their_folder_is_called() {
        let mut random = fastrand::Rng::with_seed(11);
        for _ in 0..2000 {
            let inner: String =
                (0..6).map(|_| random.choice(",;:` é".chars().collect::<Vec<_>>()).unwrap()).collect();
            let folder = format!("/subs/Doe{inner}Jane");
            let paths = [folder.clone(), format!("{folder}/absent"), "lib".into(), format!("{folder}/bin")];
            let text = paths.join(random.choice([",", ";", ":"]).unwrap());
            assert_eq!(split(&text, |name| name == folder || name == "/subs/Doe"), paths, "{text}");
        }
    }
}
