//! An assertion fails, even if its error would be caught.

use interleaf_jvm::{Halted, Machine};
use interleaf_scheduler::{Event, Expansions, Listener, Violation};

use crate::uncaught::violation;

/// Needs `Settings::halts_on_assertions`.
#[derive(Clone, Copy, Default)]
pub struct FailedAssertion;

impl FailedAssertion {
    pub const NAME: &str = "gov.nasa.jpf.listener.AssertionProperty";
}

impl Listener<Machine<'_>> for FailedAssertion {
    fn observe(&self, event: Event, machine: &mut Machine<'_>, violations: &mut Vec<Violation>) {
        let is_due = |failure: &&interleaf_jvm::Failure<'_>| {
            matches!(event, Event::Stepped(_)) && failure.halted == Some(Halted::Assertion)
        };
        violations.extend(machine.failure().filter(is_due).map(|failure| violation(Self::NAME, failure)));
    }

    fn expansions(&self) -> Expansions {
        Expansions::None
    }
}
