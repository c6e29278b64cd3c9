//! An exception ends a thread.

use std::fmt::Write;

use interleaf_jvm::{Failure, Halted, Machine};
use interleaf_scheduler::{Event, Expansions, Listener, Violation};

#[derive(Clone, Copy, Default)]
pub struct UncaughtException;

impl UncaughtException {
    pub const NAME: &str = "gov.nasa.jpf.vm.NoUncaughtExceptionsProperty";
}

impl Listener<Machine<'_>> for UncaughtException {
    fn observe(&self, event: Event, machine: &mut Machine<'_>, violations: &mut Vec<Violation>) {
        if let (Event::Stepped(_), Some(failure)) = (event, machine.failure())
            && failure.halted != Some(Halted::Assertion)
        {
            violations.push(violation(Self::NAME, failure));
        }
    }

    fn expansions(&self) -> Expansions {
        Expansions::None
    }
}

#[cold]
pub(crate) fn violation(property: &str, failure: &Failure<'_>) -> Violation {
    let (mut details, mut identity) = (String::new(), String::new());
    for thrown in &failure.chain {
        let _ = write!(details, "{}{}", if details.is_empty() { "" } else { "\nCaused by: " }, thrown.text);
        for position in &thrown.stack {
            let _ = write!(details, "\n\tat {position}");
        }
        let place = thrown.stack.iter().find(|at| at.is_users()).map(ToString::to_string);
        let _ = writeln!(identity, "{} {}", thrown.class, place.unwrap_or_default());
    }
    Violation { property: property.into(), details, identity, witnesses: Vec::new() }
}
