//! The program exits with a status other than 0.

use std::fmt;

use interleaf_jvm::{Failure, Finding, Halted, Listener, Observed, View};
use interleaf_scheduler::Event;

use crate::{Place, place};

#[derive(Clone, Copy, Default)]
pub struct ExitStatus;

impl ExitStatus {
    pub const NAME: &str = "interleaf.ExitStatusProperty";
}

impl Listener for ExitStatus {
    type Memory = ();
    type Finding = Exit;

    fn property(&self) -> &str {
        Self::NAME
    }

    fn observes(&self) -> Observed {
        Observed { exits: true, ..Observed::default() }
    }

    #[inline]
    fn judge(&self, event: Event, (): &(), view: View<'_, '_>) -> Vec<Exit> {
        match (event, view.failure()) {
            (Event::Stepped(_), Some(&Failure { thread, halted: Some(Halted::Exit(status)), .. })) => {
                let place =
                    view.whole_stack(thread).find(|frame| frame.is_users()).map(|frame| Place::from(&frame));
                vec![Exit { thread, status, place }]
            }
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exit {
    pub thread: u32,
    pub status: i32,
    pub place: Option<Place>,
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "exit status {}", self.status)?;
        self.place.iter().try_for_each(|place| write!(f, "\n\tat {place}"))
    }
}

impl Finding for Exit {
    fn identity(&self) -> String {
        place::identity(self.place.iter())
    }
}
