//! Spring Boot's jars, which hold the program's classes in a folder and its libraries as jars.
//!
//! Their launcher only puts those on a class path. Doing that here keeps them ordinary classes, which reports,
//! properties and coverage can name.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use interleaf_scheduler::Fault;

use super::jar::Jar;
use super::{modified, real};
use crate::compiler::{cache_dir, hash};

/// What the files of one jar may take, unpacked.
const MOST_BYTES: u64 = 2 << 30;

/// The main class and the class path, if it is such a jar. Its files go into the cache.
pub(super) fn unpack(jar: &mut Jar) -> Result<Option<(String, Vec<PathBuf>)>, Fault> {
    let (Some(class), Some(classes), Some(libraries)) = (
        jar.attribute("Start-Class")?,
        jar.attribute("Spring-Boot-Classes")?,
        jar.attribute("Spring-Boot-Lib")?,
    ) else {
        return Ok(None);
    };
    let names: Vec<_> = jar.archive.file_names().flatten().map(|name| name.to_string()).collect();
    let is_plain =
        |name: &&String| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    let is_wanted =
        |name: &&String| !name.ends_with('/') && (name.starts_with(&classes) || name.starts_with(&libraries));
    let names: Vec<_> = names.iter().filter(is_plain).filter(is_wanted).collect();
    let size = fs::metadata(&jar.path).map(|file| file.len()).ok();
    let folder = cache_dir()?.join(hash(&(real(&jar.path), modified(&jar.path), size)));
    if !folder.is_dir() {
        write_all(jar, &names, &folder).map_err(|error| {
            Fault::BadInput(format!(
                "cannot unpack {} into {}: {error}",
                jar.path.display(),
                folder.display()
            ))
        })?;
    }
    let own = names.iter().find(|name| name.starts_with(&classes)).map(|_| folder.join(&classes));
    let jars = names.iter().filter(|name| name.starts_with(&libraries) && name.ends_with(".jar"));
    // The jar itself has the program's `META-INF`.
    Ok(Some((
        class,
        own.into_iter().chain(jars.map(|name| folder.join(name))).chain([jar.path.clone()]).collect(),
    )))
}

fn write_all(jar: &mut Jar, names: &[&String], folder: &Path) -> io::Result<()> {
    let cache = folder.with_file_name("");
    let (scratch, mut room) =
        (fs::create_dir_all(&cache).and_then(|()| tempfile::tempdir_in(&cache))?, MOST_BYTES);
    for name in names {
        let file = scratch.path().join("files").join(name);
        fs::create_dir_all(file.with_file_name(""))?;
        room -= io::copy(&mut jar.archive.by_name(name)?.take(room), &mut File::create(file)?)?;
        if room == 0 {
            return Err(io::Error::other(format!("it holds more than {} GiB", MOST_BYTES >> 30)));
        }
    }
    // Another check may have been first.
    fs::rename(scratch.path().join("files"), folder)
        .or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })
}
