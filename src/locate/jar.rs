//! What the front needs to know of a jar: its manifest and its classes.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use interleaf_scheduler::Fault;
use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use super::{MOST_CLASS_BYTES, real};

pub struct Jar {
    pub path: PathBuf,
    /// The folder inside it that serves as the root, with a closing slash unless it is empty.
    root: String,
    pub archive: ZipArchive<BufReader<File>>,
}

impl Jar {
    /// The jar that an entry of a class path names, or in which it names a folder. `None` for a plain folder.
    pub fn around(entry: &Path) -> Result<Option<Self>, Fault> {
        let Some(path) = entry.ancestors().find(|path| path.is_file()) else { return Ok(None) };
        let root =
            entry.iter().skip(path.iter().count()).map(|folder| format!("{}/", folder.display())).collect();
        let file = File::open(path).map_err(|error| unreadable(path, error))?;
        let archive = ZipArchive::new(BufReader::new(file)).map_err(|error| unreadable(path, error))?;
        Ok(Some(Self { path: path.into(), root, archive }))
    }

    pub fn holds(&self, name: &str) -> bool {
        self.archive.index_for_name(&(self.root.clone() + name)).is_some()
    }

    pub fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, Fault> {
        let Some(index) = self.archive.index_for_name(&(self.root.clone() + name)) else { return Ok(None) };
        let mut bytes = Vec::new();
        let entry = self.archive.by_index(index).map_err(|error| unreadable(&self.path, error))?;
        entry
            .take(MOST_CLASS_BYTES)
            .read_to_end(&mut bytes)
            .map_err(|error| unreadable(&self.path, error))?;
        Ok(Some(bytes))
    }

    /// The classes whose names, with slashes, begin with `prefix`. It is left out.
    pub fn classes_after(&self, prefix: &str) -> impl Iterator<Item = String> {
        let prefix = self.root.clone() + prefix;
        let rest = move |name: &str| Some(name.strip_prefix(&prefix)?.strip_suffix(".class")?.to_owned());
        self.archive.file_names().flatten().filter_map(move |name| rest(&name))
    }

    pub fn main_class(&mut self) -> Result<String, Fault> {
        self.attribute("Main-Class")?.map(|class| class.replace('/', ".")).ok_or_else(|| {
            let jar = self.path.display();
            Fault::BadInput(format!(
                "{jar} has no Main-Class in its manifest. Name the class: interleaf -cp {jar} MainClass"
            ))
        })
    }

    pub fn attribute(&mut self, wanted: &str) -> Result<Option<String>, Fault> {
        Ok(main_attribute(&self.read("META-INF/MANIFEST.MF")?.unwrap_or_default(), wanted))
    }

    /// The entries of its `Class-Path` that exist.
    fn class_path(&mut self) -> Result<Vec<PathBuf>, Fault> {
        let urls = self.attribute("Class-Path")?.unwrap_or_default();
        let folder = real(&self.path).with_file_name("");
        let paths = urls.split_ascii_whitespace().filter_map(path_of_url).map(|path| folder.join(path));
        Ok(paths.filter(|path| path.exists()).collect())
    }
}

/// The entries, each jar followed by what its manifest names, as a JVM searches them.
pub fn with_manifest_entries(entries: &[PathBuf]) -> Vec<PathBuf> {
    let (mut whole, mut seen) = (Vec::new(), BTreeSet::new());
    let mut pending: Vec<_> = entries.iter().rev().cloned().collect();
    while let Some(entry) = pending.pop() {
        if seen.insert(real(&entry)) {
            // A jar that cannot be read is reported when a class is looked for in it.
            let named = Jar::around(&entry).ok().flatten().and_then(|mut jar| jar.class_path().ok());
            pending.extend(named.into_iter().flatten().rev());
            whole.push(entry);
        }
    }
    whole
}

/// The main section ends at the first empty line.
fn main_attribute(manifest: &[u8], wanted: &str) -> Option<String> {
    // A long line goes on after a line break and a blank, which may fall inside a character.
    let bytes_as_text = encoding_rs::mem::decode_latin1(manifest).replace("\r\n", "\n").replace('\r', "\n");
    let unfolded = bytes_as_text.replace("\n ", "");
    let text = encoding_rs::UTF_8.decode(&encoding_rs::mem::encode_latin1_lossy(&unfolded)).0.into_owned();
    let mut attributes =
        text.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split_once(':'));
    attributes.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim().to_owned())
}

/// A relative URL or a `file:` one. A JVM ignores any other.
fn path_of_url(url: &str) -> Option<PathBuf> {
    let path = match url.split_once(':').filter(|(scheme, _)| !scheme.contains('/')) {
        None => url,
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("file") => {
            rest.strip_prefix("//").map_or(rest, |rest| rest.strip_prefix("localhost").unwrap_or(rest))
        }
        Some(_) => return None,
    };
    let path = percent_decode_str(path).decode_utf8().ok()?;
    let has_drive = cfg!(windows) && matches!(path.as_bytes(), [b'/', _, b':', ..]);
    Some(path[usize::from(has_drive)..].into())
}

fn unreadable(jar: &Path, error: impl Display) -> Fault {
    Fault::BadInput(format!("cannot read {} as a jar: {error}", jar.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_manifest_folded_anywhere_with_any_line_end_gives_its_value() {
        let line = "Class-Path: zoë.jar lib/b.jar".as_bytes();
        for end in ["\n", "\r\n", "\r"].map(str::as_bytes) {
            for fold in 1..line.len() {
                let manifest =
                    [b"A: b", end, &line[..fold], end, b" ", &line[fold..], end, end, b"Main-Class: X", end];
                assert_eq!(main_attribute(&manifest.concat(), "class-path").unwrap(), "zoë.jar lib/b.jar");
                assert_eq!(main_attribute(&manifest.concat(), "Main-Class"), None);
            }
        }
    }

    #[test]
    fn urls_become_paths() {
        for url in [
            "/a%20b/%C3%A9+.jar",
            "file:/a%20b/é+.jar",
            "FILE:///a%20b/é%2B.jar",
            "file://localhost/a%20b/é+.jar",
        ] {
            assert_eq!(path_of_url(url), Some("/a b/é+.jar".into()), "{url}");
        }
        assert_eq!(path_of_url("https://example.com/a.jar"), None);
    }
}
