//! Whose accesses the memory model is explored for.

use std::sync::{Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::{Class, Program, locked};
use crate::ids::ClassId;
use crate::jdk::{self, Owner, Signal};
use crate::location::Location;

#[derive(Default)]
pub(super) struct Owners {
    /// The jar with the main class, which is the user's own.
    main_jar: OnceLock<Option<usize>>,
    known: Mutex<FxHashMap<ClassId, Owner>>,
}

impl Program {
    /// The first that is named counts.
    pub fn note_main_class(&self, name: &str) {
        self.owners.main_jar.get_or_init(|| self.jar_of(&name.replace('.', "/")));
    }

    /// Whether the classes that are the user's own stay the same with this main class.
    pub fn suits_main_class(&self, name: &str) -> bool {
        self.owners.main_jar.get().is_none_or(|&jar| jar == self.jar_of(&name.replace('.', "/")))
    }

    /// Whether a class, named with dots, is in a folder or in the main class's jar.
    pub fn is_own(&self, class: &str) -> bool {
        let found = self.on_class_path(&class.replace('.', "/"));
        found.is_some_and(|(_, jar)| jar.is_none() || self.owners.main_jar.get() == Some(&jar))
    }

    fn jar_of(&self, class: &str) -> Option<usize> {
        self.on_class_path(class).and_then(|(_, jar)| jar)
    }

    /// For a field of the JDK's on which the program can race through public methods.
    pub(crate) fn signal(&self, location: Location) -> Option<Signal> {
        self.field_of(location).and_then(|field| jdk::signal(&self.class(field.class).name, &field.name))
    }

    pub(crate) fn owner(&self, class: &Class) -> Owner {
        let Some(host) = self.users_host(class) else { return jdk::owner_of(&class.name) };
        if let Some(&owner) = locked(&self.owners.known).get(&host.id) {
            return owner;
        }
        let is_own = |jar| self.settings.checks_jars || self.owners.main_jar.get() == Some(&Some(jar));
        let owner = if self.jar_of(&host.name).is_none_or(is_own) { Owner::Program } else { Owner::Foreign };
        locked(&self.owners.known).insert(host.id, owner);
        owner
    }
}
