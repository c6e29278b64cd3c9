//! How long a wait counts as.

use super::Vm;
use crate::jdk::COMPLETION_WAITS;
use crate::reduce::Audience;
use crate::state::{SECOND, Timeout};

/// A timeout this long never fires.
const YEAR: i64 = 365 * 24 * 3600 * SECOND;

impl Vm<'_> {
    /// For the running thread's wait of so many nanoseconds.
    pub(super) fn timeout_of(&self, nanos: i64) -> Timeout {
        let settings = &self.program.settings;
        let reaches = |long: std::time::Duration| nanos.max(0) as u128 >= long.as_nanos();
        if nanos >= YEAR {
            Timeout::Never
        } else if reaches(settings.long_timeout)
            || reaches(settings.long_completion) && self.awaits_completion()
        {
            Timeout::Long
        } else {
            Timeout::Short
        }
    }

    fn awaits_completion(&self) -> bool {
        self.stack().shown().take_while(|frame| !frame.is_users()).any(|frame| {
            COMPLETION_WAITS
                .iter()
                .any(|&(class, method)| frame.method.name == method && frame.class.name.ends_with(class))
        })
    }

    /// Tells the rules about a timed wait.
    #[cold]
    pub(super) fn note_timeout(&mut self, nanos: i64) {
        let timeout = self.timeout_of(nanos);
        let matters = timeout != Timeout::Never && self.actor.audience == Audience::Others;
        let is_ordered = matters
            && (nanos >= SECOND || timeout == Timeout::Long)
            && self.reducer.orders_timeouts(self.program, timeout);
        self.actor.timeout = timeout;
        self.actor.has_deadline = is_ordered || matters && self.state.variation.paces_time;
    }
}
