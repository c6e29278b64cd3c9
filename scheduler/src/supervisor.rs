//! Lends a search's limits, clock and progress reports to an exploration that lives in another crate.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::run::{Run, lock};
use crate::visited::Resources;
use crate::{Ending, Fault, Finding, Outcome, Search, Statistics, System};

/// Its methods fail with [`Fault::Stopped`] when the exploration must end, and it keeps the real reason.
pub struct Supervisor<'a, S> {
    run: Run<'a, S>,
    held: AtomicUsize,
}

impl<S> Supervisor<'_, S> {
    /// Replaces the totals, and checks them against the budgets.
    pub fn report(&self, statistics: &Statistics) -> Result<(), Fault> {
        let mut totals = lock(&self.run.totals);
        *totals = Statistics { memory: totals.memory, ..statistics.clone() };
        drop(totals);
        self.run.check_budgets(statistics).map_err(|_| Fault::Stopped)
    }

    /// For [`Outcome::endless`].
    pub fn note_endless(&self, endless: Vec<Finding>) {
        *lock(&self.run.endless) = endless;
    }

    /// Says how many bytes the exploration holds, and how many more it is about to take at once.
    pub fn check(&self, held: usize, wanted: usize) -> Result<(), Fault> {
        self.run.account(self.held.swap(held, Relaxed), held);
        if let Err(cut) = self.run.check_room(wanted) {
            self.run.cut(cut);
        }
        self.check_stop()
    }

    pub fn check_stop(&self) -> Result<(), Fault> {
        if self.run.search.stop.load(Relaxed) { Err(Fault::Stopped) } else { Ok(()) }
    }

    pub fn has_room(&self, more_bytes: usize) -> bool {
        self.run.check_room(more_bytes).is_ok()
    }
}

impl<S: System> Search<'_, S> {
    /// Runs `explore` in place of a strategy. It must leave the system in its initial state.
    pub fn supervise(
        &self,
        mut system: S,
        explore: impl FnOnce(&Supervisor<S>, &mut S) -> (Vec<Finding>, Ending),
    ) -> Outcome<S> {
        let supervisor = Supervisor { run: Run::new(self), held: AtomicUsize::new(0) };
        let run = &supervisor.run;
        let (findings, ending) = run.watched(|| {
            let (findings, ending) = explore(&supervisor, &mut system);
            run.end(ending);
            findings
        });
        run.outcome(system, findings, ending)
    }
}
