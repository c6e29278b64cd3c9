//! The one interface through which a property watches a search. The built-in ones use it too.

mod set;

use std::fmt::Display;
use std::hash::Hash;

use interleaf_scheduler::{Choice, Event};

pub use set::Listeners;

use crate::exec::Happening;
use crate::ids::Ref;
use crate::program::Observed;
use crate::view::View;

/// A search visits states in any order and on any worker, so a listener keeps nothing in itself. What it
/// remembers of a path goes into its [`Listener::Memory`].
pub trait Listener: Send + Sync + 'static {
    /// It is part of the state: it is rewound with it, and states whose memories differ are different. So
    /// one that counts for ever makes a loop endless. `()` is no memory, and costs nothing.
    type Memory: Clone + Default + Hash + Send + Sync + 'static;

    type Finding: Finding;

    /// The class name by which reports know the property.
    fn property(&self) -> &str;

    /// The search skips the states in between those that this names, and a listener that looks at more
    /// than it has named here can miss a violation.
    fn observes(&self) -> Observed;

    /// Called after a step, for each of its actions that this listener or another observes.
    fn hear(&self, _memory: &mut Self::Memory, _action: &Happening<'_>, _: &mut Identities, _: View<'_, '_>) {
    }

    /// Says what is wrong with the current state.
    fn judge(&self, event: Event, memory: &Self::Memory, view: View<'_, '_>) -> Vec<Self::Finding>;

    /// Whether the threads may get no further than they are. A loop in which they stay is then no hang.
    fn lets_threads_wait(&self, _memory: &Self::Memory) -> bool {
        false
    }
}

/// What a listener objects to. It is displayed as the error's details.
pub trait Finding: Display + Send + Sync + 'static {
    /// Equal for findings that are the same error, reached in different ways.
    fn identity(&self) -> String {
        String::new()
    }

    /// Steps from the current state that make it plain, such as a race's two accesses.
    fn witnesses(&self) -> Vec<Choice> {
        Vec::new()
    }
}

impl Finding for String {}

/// Stands for an object in a listener's memory. A [`Ref`] would not do: equal states can have their objects
/// at different addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(usize);

/// The objects that the listeners have asked to remember. They are never garbage.
pub struct Identities(Vec<Ref>);

impl Identities {
    pub fn of(&mut self, object: Ref) -> ObjectId {
        ObjectId(self.0.iter().position(|&known| known == object).unwrap_or_else(|| {
            self.0.push(object);
            self.0.len() - 1
        }))
    }
}

impl ObjectId {
    /// The object in the current state.
    pub fn object(self, view: View<'_, '_>) -> Ref {
        view.remembered().expect("an identity comes with a memory").objects[self.0]
    }
}
