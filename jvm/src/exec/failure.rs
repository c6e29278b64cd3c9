//! Exceptions, as reports tell them.

use crate::ids::Ref;
use crate::program::{CodeMap, Position};
use crate::state::Objects;

/// An exception, or one of its causes.
#[derive(Clone)]
pub struct Thrown<'p> {
    /// With dots.
    pub class: String,
    /// What its `toString` gives.
    pub text: String,
    pub stack: Vec<Position<'p>>,
}

/// An exception that ends its thread.
#[derive(Clone)]
pub struct Failure<'p> {
    pub thread: u32,
    /// The exception, then its causes.
    pub chain: Vec<Thrown<'p>>,
    /// It is only about to be thrown, and may yet be caught.
    pub halted: Option<Halted>,
}

/// The setting that made a throw, or an exit, a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halted {
    Named,
    Assertion,
    /// With its status. There is no exception.
    Exit(i32),
}

impl<'p> Thrown<'p> {
    /// Without a `text`, it gets its class and message, for which no Java need be called.
    pub(crate) fn new(
        objects: &Objects<'p>,
        code: &CodeMap<'p>,
        exception: Ref,
        text: Option<String>,
    ) -> Self {
        let class = objects.class_of(exception).dotted_name();
        let text = text.unwrap_or_else(|| match objects.field_object(exception, "detailMessage") {
            Some(message) => format!("{class}: {}", objects.string(message)),
            None => class.clone(),
        });
        let pcs = objects.field_object(exception, "backtrace").into_iter().flat_map(|pcs| objects.ints(pcs));
        let mut stack: Vec<_> = pcs.map(|pc| code.position(pc)).collect();
        // Dozens of JUnit's frames lie below a test.
        if let Some(test) =
            stack.iter().rposition(Position::is_users).filter(|_| objects.program.settings.is_test)
        {
            stack.truncate(test + 1);
        }
        Thrown { class, text, stack }
    }
}

/// As in a Java stack trace.
impl std::fmt::Display for Thrown<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)?;
        self.stack.iter().try_for_each(|at| write!(f, "\n\tat {at}"))
    }
}
