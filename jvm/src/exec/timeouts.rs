//! How long a wait counts as.

use std::time::Duration;

use interleaf_classfile::Origin;

use super::Vm;
use crate::jdk::COMPLETION_WAITS;
use crate::location::Location;
use crate::reduce::{Assumption, Audience};
use crate::state::{SECOND, Timeout};

/// A timeout this long never fires.
const YEAR: i64 = 365 * 24 * 3600 * SECOND;

impl Vm<'_> {
    /// For the running thread's wait of so many nanoseconds.
    pub(super) fn timeout_of(&self, nanos: i64) -> Timeout {
        let settings = &self.program.settings;
        // The last wait of a long call is long too, however little is left for it.
        let whole = if nanos > 0 { nanos.saturating_add(self.spent_in_call()) } else { 0 };
        let reaches = |long: Duration| whole.max(0) as u128 >= long.as_nanos();
        if nanos >= YEAR {
            Timeout::Never
        } else if reaches(settings.long_timeout)
            || reaches(settings.long_completion) && (settings.is_test || self.awaits_completion())
            || settings.is_test
                && nanos > 0
                && settings.long_completion != Duration::MAX
                && self.limits_a_test()
        {
            Timeout::Long
        } else {
            Timeout::Short
        }
    }

    /// How long the program's running call of a wait for work to complete has waited so far, where that is known.
    fn spent_in_call(&self) -> i64 {
        let (stack, elapsed) = (self.stack(), self.state.threads[self.actor.thread].elapsed);
        // The thread's own clock started with the outermost method that reads it.
        let is_calls_own = || {
            let mut outer =
                stack.pcs().skip_while(|&pc| stack.code.position(pc).class.origin != Origin::User);
            stack.measures_time() && !outer.any(|pc| stack.code.code_at(pc).reads_clock)
        };
        if elapsed != 0 && is_calls_own() && self.awaits_completion() { elapsed } else { 0 }
    }

    fn awaits_completion(&self) -> bool {
        self.stack().shown().take_while(|frame| !frame.is_users()).any(|frame| {
            COMPLETION_WAITS
                .iter()
                .any(|&(class, method)| frame.method.name == method && frame.class.name.ends_with(class))
        })
    }

    /// Whether JUnit itself waits: for a test's thread, or in the thread that interrupts a test when its time is up.
    fn limits_a_test(&self) -> bool {
        let (objects, thread) = (&self.state.objects, self.state.threads[self.actor.thread].object);
        match self.stack().shown().find(|frame| frame.class.origin == Origin::User) {
            Some(caller) => caller.class.name.starts_with("org/junit/"),
            None => objects
                .field_object(thread, "name")
                .is_some_and(|name| objects.string(name).starts_with("junit-")),
        }
    }

    /// Notes that the running thread's wait has timed out. A deadline keeps accesses apart, but does not order them.
    pub(super) fn note_order_by_time(&self) {
        let levels = &self.reducer.levels;
        // Unless it has a task's time to keep, the timeout of a library's idle thread only ends it.
        let goes_on = || {
            levels.is_exposed(Location::CLOCK)
                || levels.is_exposed(Location::DEADLINES)
                || self.stack().shown().any(|frame| frame.class.origin == Origin::User)
        };
        if (self.actor.has_deadline || self.actor.timeout == Timeout::Long) && goes_on() {
            levels.assumptions().rely_on(Assumption::RelaxedAccesses);
        }
    }

    /// Tells the rules about a timed wait.
    #[cold]
    pub(super) fn note_timeout(&mut self, nanos: i64) {
        let timeout = self.timeout_of(nanos);
        let matters = timeout != Timeout::Never && self.actor.audience == Audience::Others;
        // Even a wait that never blocks counts: the sleeps that it could wait for may have been merged into a step.
        if matters && nanos > 0 {
            let is_long = timeout == Timeout::Long;
            self.reducer.levels.assumptions().rely_on(if is_long {
                Assumption::LongTimeouts
            } else {
                Assumption::UncountedSleeps
            });
        }
        if matters && self.program.settings.is_test && timeout == Timeout::Long && nanos < SECOND {
            self.reducer.levels.expose(Location::BRIEF_LIMITS);
        }
        let is_ordered = matters
            && (nanos >= SECOND
                || timeout == Timeout::Long
                || self.reducer.levels.is_exposed(Location::BRIEF_LIMITS))
            && self.reducer.orders_timeouts(self.program, timeout);
        self.actor.timeout = timeout;
        self.actor.has_deadline = is_ordered || matters && self.state.variation.paces_time;
    }
}
