//! What the front needs to know of a jar: its manifest, and whether it holds a class.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use interleaf_scheduler::Fault;
use zip::ZipArchive;

const MANIFEST_LIMIT: u64 = 1 << 20;

pub(super) struct Manifest {
    pub main_class: String,
    pub class_path: Vec<PathBuf>,
}

pub(super) fn manifest(jar: &Path) -> Result<Manifest, Fault> {
    let mut bytes = Vec::new();
    if let Ok(entry) = open(jar)?.by_name("META-INF/MANIFEST.MF") {
        entry.take(MANIFEST_LIMIT).read_to_end(&mut bytes).map_err(|error| unreadable(jar, error))?;
    }
    // Long lines go on after a line break and a blank, which may fall inside a character.
    let lines = bytes.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    let unfolded =
        lines.flat_map(|line| line.strip_prefix(b" ").map_or_else(|| [b"\n", line].concat(), Vec::from));
    let text = String::from_utf8_lossy(&unfolded.collect::<Vec<_>>()).into_owned();
    let attribute = |wanted: &str| {
        let mut attributes = text.lines().filter_map(|line| line.split_once(':'));
        attributes.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim())
    };
    let main_class = attribute("Main-Class").ok_or_else(|| {
        let jar = jar.display();
        Fault::BadInput(format!(
            "{jar} has no Main-Class in its manifest. Name the class: interleaf -cp {jar} MainClass"
        ))
    })?;
    let listed = attribute("Class-Path").unwrap_or_default().split_whitespace();
    let beside = listed.map(|url| jar.with_file_name("").join(url.replace("%20", " ")));
    let class_path = [jar.to_owned()].into_iter().chain(beside.filter(|path| path.exists())).collect();
    Ok(Manifest { main_class: main_class.replace('/', "."), class_path })
}

/// Whether `entry`, which is a jar or a folder inside one, holds the file `name`.
pub(super) fn holds(entry: &Path, name: &str) -> Result<bool, Fault> {
    let Some(jar) = entry.ancestors().find(|path| path.is_file()) else { return Ok(false) };
    let folders = entry.iter().skip(jar.iter().count()).map(|folder| format!("{}/", folder.display()));
    Ok(open(jar)?.index_for_name(&(folders.collect::<String>() + name)).is_some())
}

fn open(jar: &Path) -> Result<ZipArchive<BufReader<File>>, Fault> {
    let file = File::open(jar).map_err(|error| unreadable(jar, error))?;
    ZipArchive::new(BufReader::new(file)).map_err(|error| unreadable(jar, error))
}

fn unreadable(jar: &Path, error: impl Display) -> Fault {
    Fault::BadInput(format!("cannot read {} as a jar: {error}", jar.display()))
}
