//! Tells the user's own classes from the libraries on the class path.

use std::path::PathBuf;
use std::sync::Arc;

use interleaf_jvm::{Activation, Class, ClassId, Origin, Position, Program, Tracer};
use rustc_hash::FxHashSet;

use super::sources::file_of;
use crate::locate::jar::Jar;
use crate::locate::{Located, file_name};

/// The classes in folders and in the main class's jar, and those whose sources are in a folder on the source path.
#[derive(Clone)]
pub struct Own(Arc<FxHashSet<ClassId>>);

impl Own {
    /// Of the classes that are loaded by now.
    pub fn of(program: &Program, located: &Located) -> Self {
        let (folders, jars): (Vec<&PathBuf>, Vec<_>) =
            located.class_path.iter().partition(|entry| entry.is_dir());
        let is_in_folder = |file: &str| folders.iter().any(|folder| folder.join(file).is_file());
        let main = file_name(&located.class, "class");
        let mut jars =
            jars.into_iter().filter(|_| !is_in_folder(&main)).filter_map(|jar| Jar::around(jar).ok()?);
        let main_jar = jars.find(|jar| jar.holds(&main));
        let is_own = |class: &&Class| {
            let file = format!("{}.class", class.name);
            let has_source =
                |source: String| located.source_path.iter().any(|root| root.join(&source).is_file());
            is_in_folder(&file)
                || main_jar.as_ref().is_some_and(|jar| jar.holds(&file))
                || file_of(class).is_some_and(has_source)
        };
        let on_class_path = || program.classes().filter(|class| class.origin == Origin::User);
        let mut own: FxHashSet<_> = on_class_path().filter(is_own).map(|class| class.id).collect();
        // The subject of `linearize` can be the JDK's.
        let subject = located.class.replace('.', "/");
        own.extend(
            program
                .classes()
                .filter(|class| {
                    class.origin == Origin::Library && class.name.split('$').next() == Some(&subject)
                })
                .map(|class| class.id),
        );
        if own.is_empty() {
            own.extend(on_class_path().map(|class| class.id));
        }
        Self(Arc::new(own))
    }

    pub fn has(&self, class: ClassId) -> bool {
        self.0.contains(&class)
    }

    /// For a class that the machine has made for a lambda.
    pub fn has_host_of(&self, program: &Program, class: &Class) -> bool {
        program.users_host(class).is_some_and(|host| self.has(host.id))
    }

    pub fn tracer<'p>(&self, program: &'p Program) -> Tracer<'p> {
        Tracer::new(program, self.0.clone())
    }

    /// A stack that no tracer has seen, and which therefore has no calls or locals.
    pub fn stack<'p>(&self, positions: impl IntoIterator<Item = Position<'p>>) -> Vec<Activation<'p>> {
        let frame = |position: Position<'p>| Activation {
            position,
            is_own: self.has(position.class.id),
            call: None,
            locals: Vec::new(),
        };
        positions.into_iter().map(frame).collect()
    }
}

/// The library method that the user's innermost frame has called.
pub fn entry_of<'a, 'p>(stack: &'a [Activation<'p>]) -> Option<&'a Activation<'p>> {
    stack[..stack.iter().position(|frame| frame.is_own)?].last()
}

pub fn is_in_own_code(stack: &[Activation]) -> bool {
    stack.first().is_some_and(|top| top.is_own)
}
