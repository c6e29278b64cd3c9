//! The settings of one check: JPF's keys and ours, from files and the command line.

mod assign;
mod file;
pub mod keys;
pub mod kinds;
mod layers;
mod outputs;
mod paths;
mod values;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use interleaf_scheduler::Fault;
use serde::{Deserialize, Serialize};

pub use keys::Key;
pub(crate) use layers::Scope;
pub(crate) use outputs::destination;
pub use paths::PathList;
pub(crate) use paths::{is_part_of_project, jars_in};
pub use values::{Patterns, expand_class_name, parse_duration, parse_size};

/// Keys and their values. [`Config::get`] falls back on a key's default, and its errors say where the
/// value was written. The methods that look only at the text take a [`Key`] or any name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Config {
    entries: BTreeMap<String, Entry>,
    /// Names in the order of their definition, for `<project>.classpath` and the like.
    projects: Vec<String>,
    application: Option<PathBuf>,
    files: Vec<PathBuf>,
    warnings: Vec<String>,
    /// The program's arguments, when they came as words of the command line.
    arguments: Option<Vec<String>>,
    /// It is one of a batch, and so keeps to the folder of its `.jpf` file.
    is_confined: bool,
    /// The last value of `jdk` that the user gave: on the command line, or in a site file of their own.
    users_jdk: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    /// Empty when the user cleared the key, which also hides its default.
    value: String,
    origin: Origin,
    /// It comes from the site file or a project's, which were read before the `.jpf` file.
    is_installed: bool,
}

/// Where a value was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Origin {
    File { path: PathBuf, line: usize },
    CommandLine,
    BuiltIn,
}

impl Origin {
    fn folder(&self) -> Option<&Path> {
        if let Self::File { path, .. } = self { path.parent() } else { None }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File { path, line } => write!(f, "{}:{line}", path.display()),
            Self::CommandLine => f.write_str("command line"),
            Self::BuiltIn => f.write_str("default"),
        }
    }
}

impl Config {
    /// Sets `key` to exactly `value`, as an option on the command line does.
    pub fn set(&mut self, key: impl AsRef<str>, value: impl Into<String>) {
        self.store(key.as_ref(), value.into(), Origin::CommandLine);
    }

    /// Sets `key` as if it were written where `author` is, so that it may do no more than that.
    pub(crate) fn set_for(&mut self, author: &str, key: &str, value: String) {
        self.store(key, value, self.origin(author).clone());
    }

    /// Takes the free words of a command line: the target, unless a key names it, and its arguments.
    pub fn set_free_arguments(&mut self, words: &[String]) {
        let arguments = match words {
            [] => return,
            [target, arguments @ ..] if !self.is_set(keys::TARGET) => {
                self.set(keys::TARGET, target);
                arguments
            }
            _ if self.is_set(keys::TARGET_ARGS) => {
                let words = words.join(" ");
                let message =
                    format!("this key wins over the arguments {words:?}. Write +target.args=a,b instead.");
                return self.warn(self.locate(keys::TARGET_ARGS, message));
            }
            _ => words,
        };
        self.arguments = (!arguments.is_empty()).then(|| arguments.to_vec());
    }

    /// The program's arguments. In `target.args`, blanks are kept, as in JPF.
    pub fn arguments(&self) -> Vec<String> {
        self.arguments.clone().unwrap_or_else(|| {
            let mut arguments = values::split_list(self.get(keys::TARGET_ARGS).unwrap_or_default());
            arguments.retain(|argument| !argument.is_empty());
            arguments
        })
    }

    /// The program's system properties, as `-D` gives them.
    pub(crate) fn system_properties(&self) -> BTreeMap<String, String> {
        let prefix = keys::VM_PROPERTY_NAMED.name.trim_end_matches('*');
        self.written()
            .filter_map(|(key, value)| Some((key.strip_prefix(prefix)?.into(), value.into())))
            .collect()
    }

    pub(crate) fn set_system_property(&mut self, name: &str, value: &str) {
        self.set(keys::VM_PROPERTY_NAMED.name.replace('*', name), value);
    }

    /// Makes `classpath` go on with these entries.
    pub(crate) fn extend_class_path(&mut self, entries: &[PathBuf]) {
        let quoted = |entry: &PathBuf| {
            entry.display().to_string().replace('`', "``").replace(',', "`,").replace(';', "`;")
        };
        let given = self.text(keys::CLASSPATH).map(str::to_owned);
        let all: Vec<_> = given.into_iter().chain(entries.iter().map(quoted)).collect();
        let origin = if self.is_set(keys::CLASSPATH) {
            self.origin(keys::CLASSPATH.name).clone()
        } else {
            Origin::CommandLine
        };
        self.store(keys::CLASSPATH.name, all.join(";"), origin);
    }

    pub(crate) fn retain(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.entries.retain(|key, _| is_kept(key));
    }

    pub(crate) fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// The value of `key`, else its default. `None` if it has neither, or was cleared.
    pub fn text(&self, key: impl AsRef<str>) -> Option<&str> {
        match self.entries.get(key.as_ref()) {
            Some(entry) => Some(entry.value.as_str()).filter(|value| !value.is_empty()),
            None => keys::default_of(key.as_ref()),
        }
    }

    /// Whether the user gave `key` a value.
    pub fn is_set(&self, key: impl AsRef<str>) -> bool {
        self.entries.get(key.as_ref()).is_some_and(|entry| !entry.value.is_empty())
    }

    /// Whether the user wrote `key=` or `key=null`.
    pub fn is_cleared(&self, key: impl AsRef<str>) -> bool {
        self.entries.get(key.as_ref()).is_some_and(|entry| entry.value.is_empty())
    }

    /// Every key that was given a value, in alphabetical order. Defaults are left out.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.written().filter(|(_, value)| !value.is_empty())
    }

    /// The same, and the keys that were cleared.
    pub(crate) fn written(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries.iter().map(|(key, entry)| (key.as_str(), entry.value.as_str()))
    }

    /// The `.jpf` file of this check, if it has one.
    pub fn application_file(&self) -> Option<&Path> {
        self.application.as_deref()
    }

    /// The files that were read, in order.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What looked like a mistake but did not stop the loading.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Prefixes `message` with the place where `key` was set, and the key.
    pub fn locate(&self, key: impl AsRef<str>, message: impl fmt::Display) -> String {
        let key = key.as_ref();
        format!("{}: {key}: {message}", self.origin(key))
    }

    /// The error for a value of `key` that cannot be used.
    pub fn invalid(&self, key: impl AsRef<str>, cause_and_mend: impl fmt::Display) -> Fault {
        Fault::BadInput(self.locate(key, cause_and_mend))
    }

    pub(crate) fn is_confined(&self) -> bool {
        self.is_confined
    }

    pub(crate) fn users_jdk(&self) -> Option<&str> {
        self.users_jdk.as_deref()
    }

    fn origin(&self, key: &str) -> &Origin {
        self.entries.get(key).map_or(&Origin::BuiltIn, |entry| &entry.origin)
    }

    fn store(&mut self, key: &str, value: String, origin: Origin) {
        if key == keys::JDK.name && origin == Origin::CommandLine {
            self.users_jdk = Some(value.clone()).filter(|dir| !dir.is_empty());
        }
        if let Some(project) = keys::project_of(key) {
            self.projects.retain(|known| known != project);
            self.projects.push(project.to_owned());
        }
        self.entries.insert(key.to_owned(), Entry { value, origin, is_installed: false });
    }
}
