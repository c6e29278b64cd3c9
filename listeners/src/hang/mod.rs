//! Some threads still run, but no schedule leads out of the states that they run through.
//!
//! That is a hang if another execution ends. If none does, the program may work for ever by design, and it
//! hangs only if a thread is stuck. `docs/reference/concurrency.md` has the rules.

mod awaiting;
mod changes;
mod conduct;
mod survey;

use std::fmt;

use interleaf_jvm::{Finding, Machine, View};
use interleaf_scheduler::{Details, Evidence, Fault, HangJudge, Suspicion, Violation};
use serde::{Deserialize, Serialize};

pub use conduct::Whereabouts;
use survey::Survey;

use crate::{Deadlock, Standstill, UncaughtException, UnreadFailures};

/// It reports under the name of [`Deadlock`].
#[derive(Clone, Copy, Default)]
pub struct Hangs;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hang {
    /// The threads that are stuck or, if none is, all that keep the program from ending.
    pub standstill: Standstill,
    /// Those among them that go round a loop.
    pub pollers: Vec<u32>,
    /// The other threads that run.
    pub runners: Vec<u32>,
    /// Whether no thread's own code changes a value that the program reads.
    pub only_ticks: bool,
    pub cause: Cause,
    /// Where the stuck threads stay.
    pub whereabouts: Vec<Whereabouts>,
}

/// Saved schedules hold these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    AnotherExecutionEnds,
    NothingChanges,
    /// This holds only if some fair execution does not stay at the [`Hang::whereabouts`].
    AnotherExecutionGoesOn,
}

impl HangJudge<Machine<'_>> for Hangs {
    fn judge(&self, machine: &mut Machine<'_>, evidence: Evidence) -> Result<Option<Suspicion>, Fault> {
        // A run that never ends has no end at which to look for these.
        if let Some(unread) = UnreadFailures::of(machine.view(), true).pop() {
            return Ok(Some(Suspicion {
                violation: violation(UncaughtException::NAME, unread),
                is_certain: true,
            }));
        }
        if machine.lets_threads_wait() {
            return Ok(None);
        }
        let Some(survey) = Survey::take(machine, evidence)? else { return Ok(None) };
        let hang = Hang::of(&survey, machine.view(), evidence.another_ends);
        let is_certain = hang.cause != Cause::AnotherExecutionGoesOn;
        Ok(Some(Suspicion { violation: violation(Deadlock::NAME, hang), is_certain }))
    }

    fn sees_work(&self, machine: &mut Machine<'_>, most_steps: u64) -> Result<bool, Fault> {
        Ok(UnreadFailures::of(machine.view(), true).is_empty() && Survey::sees_work(machine, most_steps)?)
    }
}

fn violation(property: &str, finding: impl Finding) -> Violation {
    let identity = finding.identity();
    Violation { property: property.into(), details: Details::of(finding), identity, witnesses: Vec::new() }
}

impl Finding for Hang {
    /// Sets of states with no stuck thread are all one.
    fn identity(&self) -> String {
        if self.whereabouts.is_empty() { String::new() } else { self.standstill.identity() }
    }
}

impl Hang {
    fn of(survey: &Survey, view: View<'_, '_>, another_ends: bool) -> Hang {
        let stuck = survey.deadlocked(view);
        let only_ticks = !survey.changes_anything();
        let cause = if another_ends {
            Cause::AnotherExecutionEnds
        } else if only_ticks && stuck.iter().any(|&thread| !survey.of(thread).prints) {
            Cause::NothingChanges
        } else {
            Cause::AnotherExecutionGoesOn
        };
        let is_named =
            |thread: u32, is_daemon: bool| stuck.contains(&thread) || stuck.is_empty() && !is_daemon;
        let (named, others): (Vec<_>, Vec<_>) =
            view.live_threads().partition(|thread| is_named(thread.index, thread.is_daemon));
        let running = |threads: &[interleaf_jvm::ThreadView]| {
            threads
                .iter()
                .map(|thread| thread.index)
                .filter(|&thread| survey.of(thread).runs_users_code)
                .collect()
        };
        Hang {
            pollers: running(&named),
            runners: running(&others),
            standstill: Standstill::of(named.into_iter()),
            only_ticks,
            cause,
            whereabouts: stuck
                .iter()
                .map(|&thread| survey.of(thread).whereabouts(thread, view.program))
                .collect(),
        }
    }
}

impl fmt::Display for Hang {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.standstill.fmt(f)
    }
}
