//! Turns code positions into frames, with the lines of their source files.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use interleaf_jvm::{Activation, Class, Origin, Position};

use crate::locate::jar::Jar;
use crate::locate::{Located, entries_of};
use crate::report::{Frame, Report, abridged};
use crate::source_text;

/// Each frame has a copy of its line.
const LONGEST_QUOTATION: usize = 300;

struct SourceFile {
    lines: Vec<String>,
    /// `None` if it is in a jar.
    path: Option<PathBuf>,
}

pub struct SourceFiles<'a> {
    located: &'a Located,
    encoding: &'static Encoding,
    jars: OnceCell<Vec<PathBuf>>,
    is_for_student: bool,
    /// Each file that was looked for.
    files: BTreeMap<String, Option<SourceFile>>,
}

impl<'a> SourceFiles<'a> {
    pub fn new(located: &'a Located, encoding: &'static Encoding) -> Self {
        Self { located, encoding, jars: OnceCell::new(), is_for_student: false, files: BTreeMap::new() }
    }

    /// A student sees no source of the teacher's, and so none of its variables either.
    pub fn for_student(self) -> Self {
        Self { jars: Vec::new().into(), is_for_student: true, ..self }
    }

    /// Whether the values in a method of the user's may be shown.
    pub fn reveals(&mut self, at: &Position) -> bool {
        !self.is_for_student || at.line.and_then(|line| self.line(at.class, line, true)).is_some()
    }

    /// With the text of its line, if it is the user's or if `quotes_library`.
    pub fn frame(&mut self, frame: &Activation, quotes_library: bool) -> Frame {
        let at = &frame.position;
        let is_quoted = frame.is_own || quotes_library && at.class.origin == Origin::User;
        Frame {
            class: at.class.dotted_name(),
            method: at.method.name.clone(),
            source: at.line.filter(|_| is_quoted).and_then(|line| self.line(at.class, line, frame.is_own)),
            file: file_of(at.class),
            line: at.line.map(u32::from),
            library: !frame.is_own,
            locals: Vec::new(),
        }
    }

    pub fn lines_of(&self, class: &Class) -> Option<Vec<String>> {
        Some(self.read(&file_of(class)?, true)?.lines)
    }

    /// Adds each file that was quoted.
    pub fn add_to(self, report: &mut Report) {
        for (name, file) in self.files.into_iter().filter_map(|(name, file)| Some((name, file?))) {
            report.source_paths.extend(file.path.map(|path| (name.clone(), path)));
            report.sources.insert(name, file.lines.join("\n"));
        }
    }

    fn line(&mut self, class: &Class, line: u16, is_own: bool) -> Option<String> {
        let file = file_of(class)?;
        if !self.files.contains_key(&file) {
            self.files.insert(file.clone(), self.read(&file, is_own));
        }
        let text = self.files[&file].as_ref()?.lines.get(usize::from(line).checked_sub(1)?)?;
        Some(abridged(text.trim(), LONGEST_QUOTATION).replace('\t', " "))
    }

    /// Looks in the package's folder, then in the root itself, where a lone file of the user's often lies, and then
    /// in the jars of sources.
    fn read(&self, file: &str, is_own: bool) -> Option<SourceFile> {
        let roots = &self.located.source_path;
        let names = [file].into_iter().chain(file.rsplit('/').next().filter(|_| is_own));
        let path =
            names.flat_map(|name| roots.iter().map(move |root| root.join(name))).find(|path| path.is_file());
        let bytes = match &path {
            Some(path) => source_text::read_bytes(path).ok()?,
            None => self.jars().iter().find_map(|jar| Jar::around(jar).ok()??.read(file).ok()?)?,
        };
        let text = source_text::decode(&bytes, self.encoding).0;
        Some(SourceFile { lines: source_text::lines(&text).map(str::to_owned).collect(), path })
    }

    fn jars(&self) -> &[PathBuf] {
        self.jars.get_or_init(|| {
            let named = self.located.source_path.iter().filter(|entry| entry.is_file()).cloned();
            named.chain(self.located.class_path.iter().filter_map(|jar| sources_of(jar))).collect()
        })
    }
}

/// Maven keeps `x-sources.jar` beside `x.jar`. Gradle keeps each in a folder of its own, side by side.
fn sources_of(jar: &Path) -> Option<PathBuf> {
    let mut name = jar.file_stem().filter(|_| jar.is_file())?.to_owned();
    name.push("-sources.jar");
    let is_gradles = jar.iter().any(|folder| folder == "files-2.1");
    let version = jar.ancestors().nth(2).filter(|_| is_gradles);
    let folders = version.and_then(|version| entries_of(version).ok()).unwrap_or_default();
    let elsewhere = folders.iter().map(|folder| folder.join(&name));
    [jar.with_file_name(&name)].into_iter().chain(elsewhere).find(|path| path.is_file())
}

/// A class file may claim any name for its source, so only a plain one is followed.
pub fn file_of(class: &Class) -> Option<String> {
    let name = class.source_file().filter(|name| Path::new(name).file_name() == Some(name.as_ref()))?;
    Some(match class.package() {
        "" => name,
        package => format!("{package}/{name}"),
    })
}
