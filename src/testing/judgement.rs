//! Whether a test passes: what it asked for, against what its check found.

use std::time::Duration;

use interleaf_listeners::{Deadlock, RaceDetector, UncaughtException};
use interleaf_scheduler::{Cut, Fault};

use super::notes::Notes;
use crate::Config;
use crate::config::keys;
use crate::report::{CaseResult, Report, Verdict, counted};

/// The outcome that makes a test pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    Verified,
    Violation,
    ViolationOf(&'static str),
}

impl Expect {
    pub(crate) const NAMED: [(&str, Expect); 5] = [
        ("verified", Expect::Verified),
        ("violation", Expect::Violation),
        ("deadlock", Expect::ViolationOf(Deadlock::NAME)),
        ("exception", Expect::ViolationOf(UncaughtException::NAME)),
        ("race", Expect::ViolationOf(RaceDetector::NAME)),
    ];

    fn name(self) -> &'static str {
        match self {
            Expect::ViolationOf(Deadlock::NAME) => "a deadlock",
            Expect::ViolationOf(UncaughtException::NAME) => "an exception",
            Expect::ViolationOf(RaceDetector::NAME) => "a data race",
            _ => "a violation",
        }
    }

    fn is_met_by(self, report: &Report) -> bool {
        report.errors.iter().any(|error| match self {
            Expect::Verified => false,
            Expect::Violation => true,
            Expect::ViolationOf(property) => error.property == property,
        })
    }
}

/// How much of a search is enough for a test that asks for no proof.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    executions: Option<u32>,
    preemptions: Option<u32>,
    seconds: Option<u32>,
}

impl Bound {
    /// Sets the keys of the search that the bounds in `config` call for, if it has any.
    pub fn impose(config: &mut Config) -> Result<Option<Self>, Fault> {
        let (executions, preemptions) =
            (config.get(keys::JUNIT_EXECUTIONS)?, config.get(keys::JUNIT_PREEMPTIONS)?);
        let seconds = config.get(keys::JUNIT_SECONDS)?;
        if executions.is_some() && preemptions.is_some() {
            return Err(config
                .invalid(keys::JUNIT_PREEMPTIONS, "a check counts executions or preemptions, but not both"));
        }
        if let Some(most) = executions {
            config.set(keys::SEARCH_CLASS, "hunt");
            config.set(keys::SEARCH_EXECUTIONS, most.to_string());
        }
        if let Some(most) = preemptions {
            config.set(keys::SEARCH_CLASS, "preemptions");
            config.set(keys::SEARCH_BOUND, most.to_string());
        }
        if let Some(most) = seconds {
            config.set(keys::SEARCH_TIME_LIMIT, format!("{most}s"));
        }
        Ok(executions.or(preemptions).or(seconds).map(|_| Self { executions, preemptions, seconds }))
    }

    /// Completes "no violation ...", if it was this bound that ended the search.
    fn reached_by(self, reason: &str) -> Option<String> {
        let time = |seconds: &u32| Cut::Time(Duration::from_secs((*seconds).into())).to_string() == reason;
        let count = match (self.executions, self.preemptions) {
            (Some(most), _) => Some(format!("in {}", counted(most as usize, "execution"))),
            (_, most) => most.map(|most| format!("with up to {}", counted(most as usize, "preemption"))),
        };
        let seconds =
            self.seconds.filter(time).map(|most| format!("in {}", counted(most as usize, "second")));
        seconds.or(count.filter(|_| reason == Cut::Sampled.to_string()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    Verified,
    /// It has the violation that it expects.
    Expected,
    Bounded,
    Skipped,
    Failed,
    BadInput,
    Incomplete,
    Unsupported,
}

impl Outcome {
    pub fn label(self) -> &'static str {
        match self {
            Outcome::Expected => "as expected",
            Outcome::Bounded => "bounded",
            Outcome::Skipped => "skipped",
            Outcome::Failed => "failed",
            _ => Verdict::label(self.status()),
        }
    }

    pub fn status(self) -> u8 {
        match self {
            Outcome::Verified | Outcome::Expected | Outcome::Bounded | Outcome::Skipped => 0,
            Outcome::Failed => 1,
            Outcome::BadInput => 2,
            Outcome::Incomplete => 3,
            Outcome::Unsupported => 4,
        }
    }
}

pub(crate) struct Judgement {
    pub outcome: Outcome,
    /// One line, which may be empty for a test that is verified.
    pub remark: String,
    /// JUnit's name for an invocation, or nothing.
    pub title: String,
    pub has_threads: bool,
    /// JUnit ended without having run, skipped or failed a test.
    pub is_empty: bool,
}

const NO_THREAD: &str = "it starts no thread";

impl Judgement {
    pub(super) fn of(report: &Report, notes: &Notes, expect: Expect, bound: Option<Bound>) -> Self {
        let found = report
            .errors
            .first()
            .map(|error| if error.summary.is_empty() { &error.details } else { &error.summary });
        let found = found.cloned().unwrap_or_default();
        let reached = match &report.verdict {
            Verdict::Incomplete(reason) => bound.and_then(|bound| bound.reached_by(reason)),
            _ => None,
        };
        let has_ended = report.verdict == Verdict::Verified || reached.is_some();
        let (mut is_empty, wanted) = (false, expect.name());
        let (outcome, remark) = match &report.verdict {
            Verdict::Violated if expect.is_met_by(report) => (Outcome::Expected, found),
            Verdict::Violated if expect == Expect::Verified => (Outcome::Failed, found),
            Verdict::Violated => (Outcome::Failed, format!("the test expects {wanted}, but: {found}")),
            Verdict::BadInput(cause) => (Outcome::BadInput, cause.clone()),
            Verdict::Unsupported(lack) => (Outcome::Unsupported, lack.clone()),
            Verdict::Incomplete(reason) if !has_ended => {
                (Outcome::Incomplete, format!("the search was incomplete: {reason}"))
            }
            _ if !notes.has_passed && notes.skipped.is_some() => {
                (Outcome::Skipped, notes.skipped.clone().unwrap_or_default())
            }
            _ if !notes.has_passed => {
                // A search that its time cut short may not have come so far.
                is_empty =
                    report.statistics.end_states > 0 || report.constraints == [Cut::Sampled.to_string()];
                (Outcome::Incomplete, "no execution came to the end of the test".into())
            }
            _ if expect != Expect::Verified => {
                (Outcome::Failed, format!("the test expects {wanted}, but none was found"))
            }
            _ => match reached {
                Some(extent) => (Outcome::Bounded, format!("no violation {extent}, which is no proof")),
                None => (Outcome::Verified, if notes.has_threads { "" } else { NO_THREAD }.into()),
            },
        };
        let remark = remark.lines().next().unwrap_or_default().to_owned();
        Self { outcome, remark, title: String::new(), has_threads: notes.has_threads, is_empty }
    }

    pub fn case_result(&self) -> CaseResult<'_> {
        match self.outcome {
            Outcome::Skipped => CaseResult::Skipped(&self.remark),
            Outcome::Failed => CaseResult::Problem("failure", "violation", &self.remark),
            other if other.status() == 0 => CaseResult::Passed(&self.remark),
            other => CaseResult::Problem("error", other.label(), &self.remark),
        }
    }
}
