//! The entry point: runs rounds until one settles the question, with the watch and the hunts beside them.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Instant;

use crate::best_first::{self, Order};
use crate::hunt::Hunters;
use crate::round::Round;
use crate::run::{Run, lock};
use crate::{
    Choice, Cut, Ending, Fault, Finding, HangJudge, Inspectors, Options, Outcome, Reached, RoundResult,
    Statistics, Strategy, System, depth_first, in_rounds,
};

pub type Rank<'a, S> = &'a (dyn Fn(&mut S, Choice) -> i64 + Sync);

/// Searches with nothing but inspectors and options.
pub fn search<S: System>(system: S, inspectors: &Inspectors<S>, options: &Options) -> Outcome<S> {
    Search::new(inspectors, options.clone()).run(system)
}

pub struct Search<'a, S> {
    pub inspectors: &'a Inspectors<'a, S>,
    pub options: Options,
    /// Without one, a set of states that no choice leaves is not looked for.
    pub hangs: Option<&'a dyn HangJudge<S>>,
    /// Raise it to end the search.
    pub interrupt: Option<&'a AtomicBool>,
    /// For the system to watch. The search raises it to cut long steps short, and lowers it as it returns.
    pub stop: Arc<AtomicBool>,
    /// The time limit counts from here.
    pub started: Instant,
    /// Makes a system for a hunt: one that has rounds of its own, and learns without sibling checks.
    /// Without this the portfolio does not hunt, and a hunt alone tries all siblings, on one worker.
    pub scout: Option<&'a (dyn Fn() -> Result<S, Fault> + Sync)>,
    /// Added to a best-first search's rank of the state that a choice has just led to.
    pub rank: Option<Rank<'a, S>>,
    /// Measures the process, for the memory limit. Without it, the search adds up its own estimates.
    pub resident_bytes: Option<&'a (dyn Fn() -> usize + Sync)>,
    /// Called many times a second, from another thread.
    pub progress: Option<&'a (dyn Fn(&Statistics) + Sync)>,
}

impl<S> Clone for Search<'_, S> {
    fn clone(&self) -> Self {
        Self { options: self.options.clone(), stop: self.stop.clone(), ..*self }
    }
}

impl<'a, S: System> Search<'a, S> {
    pub fn new(inspectors: &'a Inspectors<'a, S>, options: Options) -> Self {
        let (stop, started) = (Arc::default(), Instant::now());
        Self {
            inspectors,
            options,
            hangs: None,
            interrupt: None,
            stop,
            started,
            scout: None,
            rank: None,
            resident_bytes: None,
            progress: None,
        }
    }

    /// `system` must be in its initial state.
    pub fn run(&self, mut system: S) -> Outcome<S> {
        let run = Run::new(self);
        let hunters = Hunters::new(&run);
        let (mut findings, mut ending) = run.watched(|| match self.options.strategy {
            Strategy::Hunt { hunt, executions } => {
                let findings = hunters.hunt_alone(&mut system, hunt, executions);
                run.cut(Cut::Sampled);
                findings
            }
            strategy => thread::scope(|scope| {
                let _guard = run.end_on_panic();
                if strategy == Strategy::Portfolio && self.is_order_free() && !system.needs_order() {
                    hunters.hunt_beside(scope);
                }
                self.exhaust(&run, &mut system)
            }),
        });
        let clean_preemptions = hunters.clean_preemptions();
        if findings.is_empty()
            && let Some(catch) = hunters.take_catch()
        {
            (system, findings) = catch;
        }
        if !findings.is_empty() && !self.options.multiple_errors {
            ending = Ending::FirstViolation;
        }
        let clean_preemptions = clean_preemptions.filter(|_| findings.is_empty());
        let reached =
            lock(&run.reached).take().filter(|_| findings.is_empty() && matches!(ending, Ending::Cut(_)));
        Outcome { clean_preemptions, reached, ..run.outcome(system, findings, ending) }
    }

    /// Whether a hunt's finding may stand in for the exhaustive search's.
    fn is_order_free(&self) -> bool {
        !self.options.multiple_errors && !self.has_bounds()
    }

    /// How many may share an exhaustive search.
    pub fn workers(&self) -> usize {
        if self.has_bounds() { 1 } else { self.options.jobs.max(1) }
    }

    /// What a bounded search covers depends on its order, so only one worker gives a repeatable verdict.
    fn has_bounds(&self) -> bool {
        self.options.limits.depth.is_some() || self.options.limits.has_budget()
    }

    /// Why the round halted is on record in it, in the run or in the system.
    fn search_round<'r>(&self, run: &'r Run<'r, S>, system: &mut S, knows_of_end: bool) -> Round<'r, S> {
        lock(&run.totals).begin_round();
        let round = Round::new(run);
        round.has_end.store(knows_of_end, Relaxed);
        let _ = match if system.needs_order() { Strategy::Ordered } else { self.options.strategy } {
            Strategy::Ordered => depth_first::search_in_order(&round, system),
            Strategy::BestFirst { heuristic, add_depth, queue_limit, beam } => {
                best_first::search(&round, system, Order { heuristic, add_depth, queue_limit, beam })
            }
            _ => depth_first::search(&round, system, self.workers()),
        };
        round
    }

    /// Ends the run, and leaves the system in its initial state.
    fn exhaust(&self, run: &Run<S>, system: &mut S) -> Vec<Finding> {
        let rounds = in_rounds(system, |system| {
            let root = system.mark();
            let mut round = self.search_round(run, system, false);
            if round.has_missed_an_end() && !round.is_over() && !system.is_stale() {
                drop(round);
                system.rewind(&root);
                round = self.search_round(run, system, true);
            }
            if system.is_stale() && !run.has_ended() {
                system.mute(false);
                return RoundResult::Tentative(Vec::new());
            }
            if !round.is_over() && round.gap.get().is_none() {
                *lock(&run.endless) = round.settle_hangs();
            }
            // This also takes the peak while the visited set is still there.
            run.statistics();
            run.end(match round.gap.get() {
                _ if round.is_over() => Ending::FirstViolation,
                Some(gap) => Ending::Cut(gap.clone()),
                None => Ending::Exhausted,
            });
            system.rewind(&root);
            if matches!(self.options.strategy, Strategy::DepthFirst | Strategy::Portfolio)
                && self.options.match_states
            {
                *lock(&run.reached) = Some(Reached(std::mem::take(&mut round.visited)));
            }
            RoundResult::Final(round.take_findings())
        });
        rounds.unwrap_or_else(|fault| run.fail(fault))
    }
}
