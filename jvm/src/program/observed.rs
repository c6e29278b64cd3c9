//! What a listener asks to see.

use std::sync::Arc;

use super::ClassFilter;

/// The reduction never merges two actions that are observed into one step, and tries them in every order.
/// Failures and the final states are always kept, and need no asking.
#[derive(Clone, Default)]
pub struct Observed {
    /// Reads and writes of the fields whose `package.Class.field` this accepts.
    pub fields: Option<ClassFilter>,
    /// Reads and writes of the arrays that the user's code makes.
    pub elements: bool,
    /// Taking and releasing monitors and `ReentrantLock`s, waiting on them and notifying.
    pub locks: bool,
    /// Entering and leaving the methods whose `package.Class.method` this accepts.
    pub calls: Option<ClassFilter>,
    /// Starting, ending, joining, interrupting, parking and unparking threads.
    pub threads: bool,
    /// The data races of each state.
    pub races: bool,
    /// An `AssertionError` that is about to be thrown, as a failure.
    pub assertions: bool,
    /// An exit with a status other than 0, as a failure.
    pub exits: bool,
    /// The failures of tasks that nobody has read.
    pub task_failures: bool,
    /// The [notes](crate::Note) of a scenario. They end no step: a call is heard as late, and a return as early, as
    /// the step allows. So steps with notes must be tried in every order, even if they share nothing.
    pub notes: bool,
}

impl Observed {
    /// All that either observes.
    pub fn and(self, other: Observed) -> Observed {
        let either = |one: Option<ClassFilter>, other: Option<ClassFilter>| match (one, other) {
            (Some(one), Some(other)) => {
                Some(Arc::new(move |name: &str| one(name) || other(name)) as ClassFilter)
            }
            (one, other) => one.or(other),
        };
        let Observed {
            fields,
            elements,
            locks,
            calls,
            threads,
            races,
            assertions,
            exits,
            task_failures,
            notes,
        } = self;
        Observed {
            fields: either(fields, other.fields),
            elements: elements || other.elements,
            locks: locks || other.locks,
            calls: either(calls, other.calls),
            threads: threads || other.threads,
            races: races || other.races,
            assertions: assertions || other.assertions,
            exits: exits || other.exits,
            task_failures: task_failures || other.task_failures,
            notes: notes || other.notes,
        }
    }

    pub(crate) fn has_accesses(&self) -> bool {
        self.fields.is_some() || self.elements
    }

    /// Whether an object matters even while only one thread can reach it.
    pub(crate) fn sees_local_objects(&self) -> bool {
        self.has_accesses() || self.locks
    }

    pub(crate) fn sees_main_alone(&self) -> bool {
        self.sees_local_objects() || self.calls.is_some()
    }

    pub(crate) fn has_actions(&self) -> bool {
        self.sees_main_alone() || self.threads
    }
}
