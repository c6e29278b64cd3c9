//! The class path of a project's tests, and the classes in which to look for them.

use std::fs;
use std::path::{Path, PathBuf};

use interleaf_scheduler::Fault;
use walkdir::WalkDir;

use super::jar::{Jar, with_manifest_entries};
use super::places::Places;
use super::project::{Layout, is_for_tests};
use super::{Located, has_extension, is_class_name, is_hidden, jdk, junit, locate, shown};
use crate::Config;
use crate::budget::Budget;
use crate::compiler::Compiler;
use crate::config::keys;

pub(crate) struct TestClasses<'a> {
    config: &'a Config,
    /// It names no class.
    located: Located,
    /// The folders in which tests are looked for.
    roots: Vec<PathBuf>,
}

impl<'a> TestClasses<'a> {
    /// A class path that the user gives is taken as whole. Otherwise it is that of the project.
    pub fn new(config: &'a Config) -> Result<Self, Fault> {
        let (given, places) = (config.get(keys::CLASSPATH).found, Places::of(config));
        let Layout { mut classes, libraries, .. } = Layout::around(Path::new("."));
        // The resources of the tests hide those of the program.
        classes.sort_by_key(|folder| !is_for_tests(folder));
        let has_classes = given.iter().any(|entry| entry.is_dir());
        let class_path =
            with_manifest_entries(&if has_classes { given } else { [classes, given, libraries].concat() });
        let mut roots: Vec<_> = class_path.iter().filter(|entry| entry.is_dir()).cloned().collect();
        let source_path =
            [config.get(keys::SOURCEPATH).found, places.nearby_sources(), roots.clone()].concat();
        if roots.iter().any(|root| is_for_tests(root)) {
            let own = Layout::own(Path::new(".")).classes;
            roots.retain(|root| is_for_tests(root) && (has_classes || own.len() == 1 || own.contains(root)));
        }
        let (jdk, warnings) = (jdk::find(config)?, places.warnings);
        let located =
            Located { jdk, class: String::new(), file: String::new(), class_path, source_path, warnings };
        Ok(Self { config, located, roots })
    }

    /// Every class in the folders of tests, but for anonymous and local ones.
    pub fn all(&self) -> Vec<String> {
        let mut classes: Vec<_> = self.roots.iter().flat_map(|root| classes_under(root)).collect();
        classes.sort();
        classes.dedup();
        classes
    }

    pub fn roots(&self) -> String {
        self.roots.iter().map(|root| shown(root)).collect::<Vec<_>>().join(", ")
    }

    /// The classes that a package, a class or a source file stands for. A source file is compiled.
    pub fn named(
        &mut self,
        name: &str,
        all: &[String],
        budget: &mut Budget,
        note: &dyn Fn(&str),
    ) -> Result<Vec<String>, Fault> {
        let is_within = |class: &str, outer: &str| {
            class.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '$']))
        };
        let fits = |class: &&String| {
            is_within(class, name) || is_within(class.rsplit('.').next().unwrap_or_default(), name)
        };
        let found: Vec<_> = all.iter().filter(fits).cloned().collect();
        if !found.is_empty() {
            return Ok(found);
        }
        let (jars, path) = (
            self.located.class_path.iter().filter_map(|entry| Jar::around(entry).ok()?),
            name.replace('.', "/"),
        );
        let packed = jars
            .flat_map(|jar| Vec::from_iter(jar.classes_after(&path)))
            .map(|rest| format!("{name}{}", rest.replace('/', ".")));
        let found: Vec<_> = packed.filter(|class| is_within(class, name) && may_hold_tests(class)).collect();
        if !found.is_empty() {
            return Ok(found);
        }
        let mut config = self.config.clone();
        config.set(keys::TARGET, name);
        let Located { class, class_path, source_path, .. } =
            locate(&config, &mut Compiler::default(), budget, note)?;
        let nested = class_path
            .first()
            .into_iter()
            .flat_map(|root| classes_under(root))
            .filter(|other| *other != class && is_within(other, &class));
        let classes = [class.clone()].into_iter().chain(nested).collect();
        let known = &mut self.located;
        known.class_path = with_manifest_entries(&[&class_path[..], &known.class_path].concat());
        known.source_path.splice(..0, source_path);
        Ok(classes)
    }

    /// With the parts of JUnit that a build tool would add.
    pub fn located(mut self) -> Result<Located, Fault> {
        self.located.class_path.extend(junit::completion(&self.located.class_path)?);
        Ok(self.located)
    }
}

fn classes_under(root: &Path) -> impl Iterator<Item = String> {
    let files =
        WalkDir::new(root).into_iter().filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path()));
    let files = files.flatten().map(walkdir::DirEntry::into_path).filter(|file| has_extension(file, "class"));
    files.filter_map(move |file| {
        let parts: Option<Vec<_>> = file.strip_prefix(root).ok()?.iter().map(|part| part.to_str()).collect();
        let name = parts?.join("/").strip_suffix(".class")?.to_owned();
        let class = name.replace('/', ".");
        (may_hold_tests(&class) && mentions(&fs::read(&file).ok()?, &name)).then_some(class)
    })
}

/// Anonymous and local classes do not, and nor does a `package-info`.
fn may_hold_tests(class: &str) -> bool {
    is_class_name(class)
        && !class.split('$').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()))
}

/// A class file below another root has its own name among its constants, and not this one.
fn mentions(file: &[u8], name: &str) -> bool {
    let constant = [&(name.len() as u16).to_be_bytes(), name.as_bytes()].concat();
    file.windows(constant.len()).any(|bytes| bytes == constant)
}
