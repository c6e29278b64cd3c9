//! The one interface through which properties watch a search.

use crate::Choice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The system has just taken this step, and is in the state after it, which may be a known one.
    Stepped(Choice),
    /// Every choice of the current state has been tried, and the system is back in that state.
    Expanded,
    /// The current state has no choices.
    Ended,
}

/// What a listener objects to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The property's class name, as reports print it.
    pub property: String,
    pub details: String,
    /// Equal for violations of one property that are the same error, reached in different ways.
    pub identity: String,
    /// Steps from the current state that make the violation plain, such as a race's two accesses.
    pub witnesses: Vec<Choice>,
}

/// A violation and the way to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub violation: Violation,
    /// From the initial state to the state in which the violation was raised.
    pub path: Vec<Choice>,
    /// For a liveness violation, the steps that lead from the end of `path` back to it.
    pub cycle: Vec<Choice>,
}

/// Judges states and steps. Searches visit them in any order, on any worker, so a listener must not
/// depend on the events that came before.
pub trait Listener<S>: Send + Sync {
    /// Adds to `violations` whatever is wrong. The system must be left in the state that it is in.
    fn observe(&self, event: Event, system: &mut S, violations: &mut Vec<Violation>);

    /// Where this listener needs [`Event::Expanded`]. It may get the event elsewhere too.
    fn expansions(&self) -> Expansions {
        Expansions::All
    }
}

/// A set of states. The fewer of them need [`Event::Expanded`], the fewer steps are run twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expansions {
    None,
    /// Those with more than one choice.
    Branching,
    All,
}

/// The listeners that are switched on.
pub type Listeners<'a, S> = [&'a dyn Listener<S>];
