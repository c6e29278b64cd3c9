//! Searches the scenarios from the smallest up, and makes a failing one as simple as it can be.

use std::sync::Arc;

use interleaf_jvm::{Listeners, Machine, Program, Script};
use interleaf_listeners::{History, Linearizability, Names, Unexplained};
use interleaf_scheduler::{Cut, Ending, Fault, Hunt, Inspector, Strategy};

use super::oracle::Oracle;
use super::repertoire::Repertoire;
use super::scenarios::{MOST_THREADS, Scenario, Size};
use crate::check::selection::Selection;
use crate::check::{Check, conclusion};
use crate::config::keys;
use crate::properties::Properties;
use crate::report::{Counterexample, Report, Verdict};
use crate::search::{Searcher, Varied};

/// Without a bound from the user, scenarios of this many calls are always searched.
const LEAST_CALLS: usize = 4;
/// Larger ones follow, up to this size, as long as the last size took no more than so many states.
const MOST_CALLS: usize = 6;
const EASY_STATES: u64 = 60_000;
/// The largest bound that a user may set.
const LARGEST_BOUND: u32 = 16;
/// Sampled scenarios have this many more calls before the threads, and in them.
const SAMPLED_MORE: usize = 2;

pub struct Campaign<'a> {
    pub check: &'a Check,
    pub program: &'a Program,
    pub searcher: &'a Searcher<'a>,
    pub selection: &'a Selection,
    pub properties: &'a Properties,
    pub repertoire: &'a Repertoire,
    pub names: Arc<Names>,
    pub oracle: Oracle<'a>,
    /// What every search's report begins as.
    pub blank: Report,
    pub states: u64,
    /// The largest size that has been searched whole.
    pub bound: Option<Size>,
    pub sampled: Option<(Size, u64)>,
    pub memory: Memory,
}

/// All sizes are searched under sequential consistency first, so that simple counterexamples come first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    Consistent,
    /// The same, but some search has met a race or a weak access.
    InDoubt,
    AsConfigured,
}

/// One search. Its report has errors without traces.
pub struct Trial {
    pub script: Script,
    pub calls: usize,
    pub report: Report,
    /// If the error is that no order explains it.
    pub history: Option<History>,
    ending: Ending,
}

impl Campaign<'_> {
    /// The other listeners, and the one for scenarios of so many calls.
    pub fn listeners(&mut self, calls: usize) -> Result<Listeners, Fault> {
        let mut listeners = self.selection.listeners.clone();
        listeners.add(Linearizability {
            specification: self.oracle.specification(calls)?,
            names: self.names.clone(),
        });
        Ok(listeners)
    }

    fn search(&mut self, searcher: &Searcher, script: Script, calls: usize) -> Result<Trial, Fault> {
        let listeners = self.listeners(calls)?;
        let inspectors = [&listeners as &dyn Inspector<Machine<'_>>];
        let machine = searcher.launch(self.program, &script.entry(), listeners.clone())?;
        let mut whole = self.check.whole(searcher, &inspectors, self.properties)?;
        whole.explores_memory &= self.memory == Memory::AsConfigured;
        let (verdicts, varied) = whole.search(machine)?;
        if self.memory == Memory::Consistent && verdicts.outcome.system.view().may_be_weak() {
            self.memory = Memory::InDoubt;
        }
        let (mut outcome, mut report) = (verdicts.outcome, self.blank.clone());
        crate::check::linkage::refuse_uncaught_error(self.program, &outcome.findings)?;
        if outcome.is_proof() && searcher.budget.has_refused_memory() {
            outcome.ending = searcher.budget.out_of_memory().into();
        }
        conclusion::conclude(&outcome, &mut report);
        report.warnings.extend(varied.iter().filter_map(Varied::warning));
        report.sections.extend(Varied::section(&varied));
        report.errors.extend(outcome.findings.iter().map(|finding| Counterexample::from(&finding.violation)));
        self.states += report.statistics.new_states;
        tracing::debug!(calls, states = report.statistics.new_states, ending = ?outcome.ending);
        let unexplained =
            outcome.findings.first().and_then(|finding| finding.violation.details.get::<Unexplained>());
        Ok(Trial {
            script,
            calls,
            report,
            history: unexplained.map(|found| found.history.clone()),
            ending: outcome.ending,
        })
    }

    /// Searches again if the specification turns out to be unfair.
    pub fn judge(&mut self, searcher: &Searcher, script: Script, calls: usize) -> Result<Trial, Fault> {
        let trial = self.search(searcher, script, calls)?;
        match &trial.history {
            Some(history) if self.oracle.reconsider(history)? => self.search(searcher, trial.script, calls),
            _ => Ok(trial),
        }
    }

    fn script(&mut self, size: Size) -> Result<Script, Fault> {
        let starts = &self.oracle.specification(size.calls)?.starts;
        Ok(size
            .script(self.repertoire, (0..starts.len()).filter(|&index| !starts[index].is_empty()).collect()))
    }

    /// Gives the search that decides the check.
    pub fn run(&mut self) -> Result<Trial, Fault> {
        self.memory = Memory::Consistent;
        let mut trial = self.all_sizes()?;
        if trial.report.verdict == Verdict::Verified
            && self.memory == Memory::InDoubt
            && self.check.config.explores_memory()?
        {
            (self.memory, self.bound) = (Memory::AsConfigured, None);
            trial = self.all_sizes()?;
        }
        let sampled = if trial.report.verdict == Verdict::Verified { self.sample()? } else { None };
        Ok(sampled.unwrap_or(trial))
    }

    fn all_sizes(&mut self) -> Result<Trial, Fault> {
        let config = &self.check.config;
        let number = |key, most: u32| match config.get(key)? {
            Some(number) if number < 2 || number > most => {
                Err(config.invalid(key, format!("expected a number from 2 to {most}")))
            }
            number => Ok(number.map(|number| number as usize)),
        };
        let asked = number(keys::LINEARIZE_CALLS, LARGEST_BOUND)?;
        let most_parallel = number(keys::LINEARIZE_PARALLEL, LARGEST_BOUND)?.unwrap_or(LEAST_CALLS);
        let most_threads = number(keys::LINEARIZE_THREADS, MOST_THREADS as u32)?.unwrap_or(MOST_THREADS);
        let least = asked.unwrap_or(LEAST_CALLS.max(most_parallel));

        let mut passed = None;
        for calls in 2..=asked.unwrap_or(MOST_CALLS.max(least)) {
            let (parallel, before) = (calls.min(most_parallel), self.states);
            let size = Size { calls, parallel, threads: most_threads.min(parallel) };
            match self.all_of(size) {
                Ok(None) => break,
                Ok(Some(trial)) if trial.report.verdict == Verdict::Verified => {
                    (passed, self.bound) = (Some(trial), Some(size))
                }
                // A size that nobody asked for may run out of time.
                Ok(Some(Trial { ending: Ending::Cut(Cut::Time(_)), .. })) | Err(Fault::Limit(_))
                    if calls > least
                        && !self.searcher.budget.interrupt.load(std::sync::atomic::Ordering::Relaxed) =>
                {
                    break;
                }
                other => return other.map(|trial| trial.expect("it has a search")),
            }
            if calls >= least && self.states - before > EASY_STATES {
                break;
            }
        }
        passed.ok_or_else(|| {
            config.invalid(keys::LINEARIZE_SINGLE_THREAD, "this leaves a second thread nothing to call")
        })
    }

    /// The first search that does not pass, or else the last. `None` if there is no scenario of this size.
    fn all_of(&mut self, size: Size) -> Result<Option<Trial>, Fault> {
        let mut last = None;
        for threads in 2..=size.threads {
            let script = self.script(Size { threads, ..size })?;
            if !script.shapes.is_empty()
                && last.as_ref().is_none_or(|last: &Trial| last.report.verdict == Verdict::Verified)
            {
                last = Some(self.judge(self.searcher, script, size.calls)?);
            }
        }
        Ok(last)
    }

    /// A hunt among larger scenarios, if one is asked for and finds something.
    fn sample(&mut self) -> Result<Option<Trial>, Fault> {
        let Some((executions, bound)) = self.check.config.get(keys::LINEARIZE_SAMPLE)?.zip(self.bound) else {
            return Ok(None);
        };
        let size =
            Size { calls: bound.calls + 2 * SAMPLED_MORE, parallel: bound.parallel + SAMPLED_MORE, ..bound };
        let mut script = self.script(size)?;
        if script.shapes.is_empty() {
            script = self.script(Size { threads: 2, ..size })?;
        }
        let mut hunter = self.searcher.clone();
        hunter.plan.options.strategy =
            Strategy::Hunt { hunt: Hunt::Random, executions: Some(executions.into()) };
        let trial = self.judge(&hunter, script, size.calls)?;
        let is_clean = trial.ending == Ending::Cut(Cut::Sampled) && trial.report.errors.is_empty();
        self.sampled = Some((size, executions.into()));
        Ok(Some(trial).filter(|_| !is_clean))
    }

    /// The simplest scenario that is found to fail as `history` does.
    pub fn simplify(&mut self, history: &History) -> Scenario {
        let (mut scenario, is_shortest) =
            (Scenario::of(history), self.sampled.is_none() && history.operations.len() > 2);
        let mut quiet = Searcher { shows_progress: false, ..self.searcher.clone() };
        quiet.plan.options.strategy = Strategy::DepthFirst;
        let mut fails = |simpler: &Scenario| {
            let trial = self.search(&quiet, simpler.script(), simpler.calls().len()).ok();
            trial.is_some_and(|trial| trial.history.is_some_and(|found| found.is_stuck == history.is_stuck))
        };
        while let Some(simpler) = scenario.simpler(is_shortest).into_iter().find(&mut fails) {
            scenario = simpler;
        }
        scenario
    }
}
