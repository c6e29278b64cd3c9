//! Finds the bytes of classes and resources: in the binary, the JDK's image, folders and jars.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use interleaf_classfile::{ClassFile, Origin};
use interleaf_scheduler::Fault;
use jimage_rs::JImage;
use zip::ZipArchive;

use super::{EmbeddedClasses, Sources};

/// A class file or resource may be this large, unpacked.
const MAX_FILE_BYTES: u64 = 64 << 20;

static RUNTIME: EmbeddedClasses = include!(concat!(env!("OUT_DIR"), "/runtime.rs"));

/// The JDK's modules that come before the class path, the likeliest first.
const MODULES: &str = "java.base java.logging jdk.unsupported java.management java.desktop java.sql java.xml \
    java.naming java.prefs java.rmi java.net.http java.compiler java.instrument jdk.random jdk.management \
    jdk.charsets jdk.localedata";

/// The others that a program may name. They come after it.
const RARE_MODULES: &str = "java.datatransfer java.management.rmi java.scripting java.security.jgss \
    java.security.sasl java.smartcardio java.sql.rowset java.transaction.xa java.xml.crypto jdk.attach \
    jdk.compiler jdk.crypto.ec jdk.dynalink jdk.httpserver jdk.jartool jdk.jdi jdk.jfr jdk.jshell jdk.net \
    jdk.sctp jdk.security.auth jdk.xml.dom";

pub fn is_jdk_module(name: &str) -> bool {
    MODULES.split(' ').chain(RARE_MODULES.split(' ')).any(|module| module == name)
}

pub struct Found {
    pub bytes: Vec<u8>,
    pub origin: Origin,
    /// For messages.
    pub place: String,
    /// The file or jar on the class path that holds it.
    pub file: Option<PathBuf>,
}

enum Root {
    Folder,
    /// Opened on first use, with the folder inside it that serves as the root.
    Jar(PathBuf, String, Option<Box<Jar>>),
}

struct Jar {
    archive: ZipArchive<BufReader<File>>,
    /// Where a file is looked for: a multi-release jar's folders, the newest first, and then the root.
    prefixes: Vec<String>,
}

pub struct Finder {
    api: EmbeddedClasses,
    pub jdk: PathBuf,
    /// The JDK's.
    pub release: u16,
    image: JImage,
    class_path: Vec<(PathBuf, Root)>,
}

fn embedded(classes: EmbeddedClasses, name: &str) -> Option<Vec<u8>> {
    classes.binary_search_by_key(&name, |entry| entry.0).ok().map(|index| classes[index].1.to_vec())
}

pub fn runtime_class(name: &str) -> Option<Vec<u8>> {
    embedded(RUNTIME, name)
}

impl Finder {
    pub fn open(sources: &Sources<'_>) -> Result<Self, Fault> {
        let modules = sources.jdk.join("lib").join("modules");
        let image = JImage::open(&modules).map_err(|error| {
            Fault::BadInput(format!(
                "{} is not a JDK of release 11 or later ({error}). Install one, and name it with --jdk or JAVA_HOME.",
                sources.jdk.display()
            ))
        })?;
        let class_path = sources.class_path.iter().map(|path| (path.clone(), Root::of(path))).collect();
        let object = image.find_resource("/java.base/java/lang/Object.class").ok().flatten();
        let object = object.and_then(|bytes| ClassFile::parse(bytes.into(), Origin::Library).ok());
        let release = object.map_or(0, |file| file.release());
        if release < 11 {
            return Err(Fault::BadInput(format!(
                "the JDK is release {release}. Install JDK 11 or later, and name it with --jdk or JAVA_HOME."
            )));
        }
        Ok(Finder { api: sources.api, jdk: sources.jdk.into(), release, image, class_path })
    }

    pub fn class_path(&self) -> impl Iterator<Item = &Path> {
        self.class_path.iter().map(|(path, _)| path.as_path())
    }

    pub fn class(&mut self, name: &str) -> Result<Option<Found>, Fault> {
        let built_in = |bytes, origin| Found { bytes, origin, place: "interleaf".into(), file: None };
        if let Some(bytes) = runtime_class(name) {
            return Ok(Some(built_in(bytes, Origin::Runtime)));
        }
        if let Some(bytes) = embedded(self.api, name) {
            return Ok(Some(built_in(bytes, Origin::Library)));
        }
        self.resource(&format!("{name}.class"))
    }

    /// A readable file, and the index of the jar that it is in, if any.
    pub fn on_class_path(&mut self, name: &str) -> Option<(Vec<u8>, Option<usize>)> {
        self.class_path.iter_mut().enumerate().find_map(|(index, (path, root))| {
            Some((root.read(path, name, self.release).ok()??, matches!(root, Root::Jar(..)).then_some(index)))
        })
    }

    /// `name` has slashes, and none at its start.
    pub fn resource(&mut self, name: &str) -> Result<Option<Found>, Fault> {
        self.resources(name).next().transpose()
    }

    /// Every file with this name, in the order of search.
    pub fn resources(&mut self, name: &str) -> impl Iterator<Item = Result<Found, Fault>> {
        let (image, release) = (&self.image, self.release);
        let in_image = move |module| {
            let bytes = image.find_resource(&format!("/{module}/{name}")).transpose()?;
            Some(match bytes {
                Ok(bytes) => Ok(Found {
                    bytes: bytes.into(),
                    origin: Origin::Library,
                    place: "the JDK".into(),
                    file: None,
                }),
                Err(error) => Err(Fault::BadInput(format!("cannot read the JDK: {error}"))),
            })
        };
        let on_class_path = self.class_path.iter_mut().filter_map(move |(path, root)| {
            let place = path.display();
            Some(match root.read(path, name, release).transpose()? {
                Ok(bytes) => {
                    let file = if let Root::Jar(jar, ..) = root { jar.clone() } else { path.join(name) };
                    Ok(Found { bytes, origin: Origin::User, place: place.to_string(), file: Some(file) })
                }
                Err(error) => Err(Fault::BadInput(format!("cannot read {name} in {place}: {error}"))),
            })
        });
        let (first, last) = (MODULES.split(' '), RARE_MODULES.split(' '));
        first.filter_map(in_image).chain(on_class_path).chain(last.filter_map(in_image))
    }
}

impl Root {
    /// `x.jar/inner/dir` names a folder inside a jar.
    fn of(path: &Path) -> Root {
        let Some(jar) = path.ancestors().find(|ancestor| ancestor.is_file()) else { return Root::Folder };
        let inner = path.components().skip(jar.components().count());
        Root::Jar(jar.into(), inner.map(|part| format!("{}/", part.as_os_str().display())).collect(), None)
    }

    fn read(&mut self, path: &Path, name: &str, release: u16) -> io::Result<Option<Vec<u8>>> {
        match self {
            Root::Folder => {
                let file = path.join(name);
                if file.is_file() {
                    return read_limited(File::open(file)?).map(Some);
                }
                // Frameworks ask for a package, to list its classes.
                Ok((file.is_dir() && !name.ends_with(".class")).then(Vec::new))
            }
            Root::Jar(jar, inner, opened) => match opened {
                Some(opened) => opened.read(name),
                None => opened.insert(Box::new(Jar::open(jar, inner, release)?)).read(name),
            },
        }
    }
}

impl Jar {
    fn open(path: &Path, root: &str, release: u16) -> io::Result<Jar> {
        let archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
        let mut jar = Jar { archive, prefixes: vec![root.into()] };
        let manifest = jar.read("META-INF/MANIFEST.MF")?.unwrap_or_default();
        let says_so = |line: &str| line.trim_end().eq_ignore_ascii_case("Multi-Release: true");
        if String::from_utf8_lossy(&manifest).split(['\r', '\n']).any(says_so) {
            jar.prefixes
                .splice(..0, (9..=release).rev().map(|one| format!("{root}META-INF/versions/{one}/")));
        }
        Ok(jar)
    }

    fn read(&mut self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let find = |path: String| self.archive.index_for_name(&path);
        let index = self.prefixes.iter().find_map(|prefix| find(format!("{prefix}{name}")));
        let folder =
            || find(format!("{}{name}/", self.prefixes.last()?)).filter(|_| !name.ends_with(".class"));
        let index = index.or_else(folder);
        index.map(|index| read_limited(self.archive.by_index(index)?)).transpose()
    }
}

pub fn read_limited(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(bytes)
}
