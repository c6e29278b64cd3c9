//! An assertion fails, even if its error would be caught.

use interleaf_jvm::{Halted, Listener, Observed, View};
use interleaf_scheduler::Event;

use crate::Uncaught;

#[derive(Clone, Copy, Default)]
pub struct FailedAssertion;

impl FailedAssertion {
    pub const NAME: &str = "gov.nasa.jpf.listener.AssertionProperty";
}

impl Listener for FailedAssertion {
    type Memory = ();
    type Finding = Uncaught;

    fn property(&self) -> &str {
        Self::NAME
    }

    fn observes(&self) -> Observed {
        Observed { assertions: true, ..Observed::default() }
    }

    fn judge(&self, event: Event, (): &(), view: View<'_, '_>) -> Vec<Uncaught> {
        match (event, view.failure()) {
            (Event::Stepped(_), Some(failure)) if failure.halted == Some(Halted::Assertion) => {
                vec![Uncaught::of(&failure.chain)]
            }
            _ => Vec::new(),
        }
    }
}
