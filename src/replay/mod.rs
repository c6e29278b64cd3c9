//! From findings to what people read. A search records nothing, so its choices are run again.

mod brevity;
mod call_tree;
mod calls;
mod draft;
mod execution;
mod explain;
mod first_output;
mod follow;
mod gathering;
mod graph;
mod hangs;
mod holds;
mod loose;
mod names;
mod narrator;
mod outcomes;
mod overlaps;
mod ownership;
mod script;
mod sources;
mod staging;
mod standings;
mod story;
mod turns;
mod usage;
mod wording;

use std::cell::OnceCell;
use std::path::Path;
use std::time::{Duration, Instant};

use encoding_rs::Encoding;
use interleaf_jvm::Machine;
use interleaf_listeners::Hang;
use interleaf_scheduler::{
    Choice, Ending, Fault, Finding, Inspectors, RoundResult, Search, ShrinkBudget, System, in_rounds,
};

use crate::Config;
use crate::budget::{Allowance, Budget};
use crate::config::keys;
use crate::locate::Located;
use crate::properties::Properties;
use crate::report::{Counterexample, PropertyStatus, Report, Schedule, Verdict};
use first_output::first_output;
use follow::{Followed, follow};
pub(crate) use graph::Charter;
use loose::{Found, ends_in_library, follow_loosely};
use ownership::Own;
pub(crate) use sources::SourceFiles;

/// With more findings than this, the rest are not shrunk.
const MOST_SHRUNK: usize = 20;

/// Moving switches out of libraries gets this many times as long as shrinking, since it runs whole libraries.
const GATHERING_FACTOR: u32 = 8;

/// All the steps of a schedule, and its findings.
type Replayed = (Vec<Choice>, Vec<Finding>);

pub(crate) struct Replayer<'a, 'p> {
    pub config: &'a Config,
    pub inspectors: &'a Inspectors<'a, Machine<'p>>,
    pub properties: &'a Properties,
    pub finds_hangs: bool,
    pub budget: &'a Budget,
    pub located: &'a Located,
    pub encoding: &'static Encoding,
    /// Whether a teacher's harness runs a student's code.
    pub has_harness: bool,
    pub shrink_time: Duration,
}

impl<'p> Replayer<'_, 'p> {
    /// Fills in the report's errors, or else its output. `machine` is in the round that made `findings`.
    pub fn explain(&self, machine: &mut Machine<'p>, findings: &[Finding], report: &mut Report) {
        let program = machine.program;
        if findings.is_empty() {
            self.add_output(machine, report);
        }
        let (mut sources, own) = (self.sources(), OnceCell::new());
        let own = || own.get_or_init(|| Own::of(program, self.located));
        for (index, finding) in findings.iter().enumerate() {
            let shrunk = (index < MOST_SHRUNK)
                .then(|| self.shrink(machine, own(), finding, report.statistics.end_states > 0).ok())
                .flatten();
            let finding = shrunk.as_ref().unwrap_or(finding);
            let told =
                self.budget.watch(Allowance::TRACE, || self.tell(machine, own(), finding, &mut sources));
            add_error(told, finding, report);
        }
        sources.add_to(report);
        if self.config.is_set(keys::SCHEDULE_SAVE)
            && let Some(error) = report.errors.first()
            && let Err(fault) = self.budget.watch(Allowance::TRACE, || self.check_schedule(machine, error))
        {
            report.warnings.push(format!(
                "the schedule of error 1 did not lead to that error when it was replayed: {fault}"
            ));
        }
        let most = machine.program.settings.max_output_bytes;
        if report
            .errors
            .iter()
            .map(|error| &error.output)
            .chain([&report.output])
            .any(|text| text.len() >= most)
        {
            report
                .warnings
                .push(format!("Only the first {} KiB of the program's output were kept.", most >> 10));
        }
    }

    /// Leaves half of the time that remains to the trace.
    fn shrink(
        &self,
        machine: &mut Machine<'p>,
        own: &Own,
        finding: &Finding,
        another_ends: bool,
    ) -> Result<Finding, Fault> {
        let remaining =
            self.budget.time.map_or(Duration::MAX, |time| time.saturating_sub(self.budget.started.elapsed()));
        let effort = ShrinkBudget { time: self.shrink_time, ..ShrinkBudget::default() };
        let shrink = || match finding.violation.details.get::<Hang>() {
            Some(_) => hangs::illustrate(machine, finding.clone(), another_ends, effort),
            None => Ok(self.simplify(machine, own, finding.clone(), effort)),
        };
        self.budget.watch(Allowance { most: remaining / 2, ..Allowance::STRICT }, shrink)
    }

    /// The fewest switches, and as few of them as can be inside libraries.
    fn simplify(
        &self,
        machine: &mut Machine<'p>,
        own: &Own,
        finding: Finding,
        effort: ShrinkBudget,
    ) -> Finding {
        let finding = self.properties.shrink(machine, self.inspectors, finding, effort);
        if self.properties.watch(&finding).is_some()
            || !finding.violation.witnesses.is_empty()
            || !finding.cycle.is_empty()
        {
            return finding;
        }
        let deadline =
            Instant::now() + effort.time.saturating_mul(GATHERING_FACTOR).min(Duration::from_secs(3600));
        gathering::gather(machine, self.inspectors, own, finding, deadline)
    }

    fn sources(&self) -> SourceFiles<'_> {
        let sources = SourceFiles::new(self.located, self.encoding);
        if self.has_harness { sources.for_student() } else { sources }
    }

    fn add_output(&self, machine: &mut Machine<'p>, report: &mut Report) {
        report.output = machine.view().setup_output().to_owned();
        let is_whole = report.verdict == Verdict::Verified;
        let allowance = if is_whole { Allowance::TRACE } else { Allowance::OUTPUT };
        if machine.program.activity.has_printed()
            && let Err(Fault::Limit(limit)) =
                self.budget.watch(allowance, || first_output(machine, &mut report.output))
            && is_whole
        {
            report.warnings.push(format!("The program's output is not shown to its end: {limit}."));
        }
    }

    /// Leaves `machine` in its initial state.
    fn tell(
        &self,
        machine: &mut Machine<'p>,
        own: &Own,
        finding: &Finding,
        sources: &mut SourceFiles,
    ) -> Result<Counterexample, Fault> {
        let error =
            story::tell(machine, finding, own, self.properties.watch(finding), sources, &self.budget.stop);
        let judgement = self.properties.judge(machine, finding);
        machine.rewind_to_start();
        let mut error = error?;
        error.notes.extend(judgement.into_iter().flatten().flat_map(|judgement| judgement.notes));
        Ok(error)
    }

    fn check_schedule(&self, machine: &Machine<'p>, error: &Counterexample) -> Result<(), Fault> {
        let Some(schedule) = &error.schedule else { return Err(Fault::Limit("it has none".into())) };
        self.budget.check_room(machine.memory())?;
        let (_, findings) = self.follow(&mut machine.fork_for_replay()?, schedule)?;
        let replays = findings.iter().any(|finding| finding.violation.property == error.property);
        if replays { Ok(()) } else { Err(Fault::Unsupported("it takes another way".into())) }
    }

    fn findings_of(
        &self,
        machine: &mut Machine<'p>,
        followed: Followed,
        schedule: &Schedule,
    ) -> Result<Replayed, Fault> {
        let Followed { path, cycle, violations } = followed;
        let steps = [&path[..], &cycle].concat();
        let finding = |violation| Finding { violation, path: steps.clone(), cycle: Vec::new() };
        let mut findings: Vec<_> = violations.into_iter().map(finding).collect();
        findings.extend(self.properties.judge_all(machine, &path, &cycle)?);
        if let Some(cause) = schedule.hang.filter(|_| findings.is_empty() && self.finds_hangs) {
            findings.extend(hangs::find_again(machine, path, cycle, cause)?);
        }
        Ok((steps, findings))
    }

    /// Runs a schedule past the listeners and the user's properties. If it meets no violation, the library may
    /// have changed.
    fn follow(&self, machine: &mut Machine<'p>, schedule: &Schedule) -> Result<Replayed, Fault> {
        let program = machine.program;
        let names_library =
            schedule.turns.iter().chain(&schedule.cycle).any(|turn| ends_in_library(turn, program));
        until_settled(machine, |machine| {
            machine.split_actions(true);
            let exact = follow(machine, self.inspectors, schedule)
                .and_then(|run| self.findings_of(machine, run, schedule));
            match &exact {
                Ok((_, findings)) if findings.is_empty() && names_library => {}
                Err(Fault::BadInput(_)) => {}
                _ => return exact,
            }
            machine.split_actions(false);
            let mut judge = machine.fork();
            let mut objects = |path: &[Choice], cycle: &[Choice]| {
                Ok(!self.properties.judge_all(&mut judge, path, cycle)?.is_empty())
            };
            match follow_loosely(machine, self.inspectors, schedule, &mut objects)? {
                Found::Violation(run) => self.findings_of(machine, run, schedule),
                Found::Harmless(run) if exact.is_err() && names_library => {
                    self.findings_of(machine, run, schedule)
                }
                _ => {
                    machine.split_actions(true);
                    exact
                }
            }
        })
    }

    /// Runs the schedule in `file` instead of a search.
    pub fn replay(&self, machine: &Machine<'p>, file: &Path, report: &mut Report) -> Result<(), Fault> {
        let schedule = Schedule::read(file)?;
        self.budget.check_room(machine.memory())?;
        let variation = schedule.variation().ok_or_else(|| {
            Fault::BadInput(format!(
                "cannot replay {}: this interleaf does not know its variation",
                file.display()
            ))
        })?;
        let mut machine = machine.fork_varied(variation)?.fork_for_replay()?;
        let (steps, mut findings) = self.follow(&mut machine, &schedule)?;
        report.statistics.max_depth = steps.len() as u64;
        if findings.is_empty() {
            report.verdict =
                Verdict::Incomplete("only the saved schedule was run, and it has no violation".into());
            report.output = machine.view().setup_output().to_owned();
            return steps
                .into_iter()
                .try_for_each(|step| machine.step_printing(step, &mut report.output).map(drop));
        }
        if !self.config.get(keys::SEARCH_MULTIPLE_ERRORS)? {
            findings.truncate(1);
        }
        report.verdict = Verdict::Violated;
        for result in &mut report.properties {
            let is_its = |Finding { violation, .. }: &Finding| {
                violation.property == result.class
                    && result.key.as_ref().is_none_or(|key| *key == violation.identity)
            };
            if findings.iter().any(is_its) {
                result.status = PropertyStatus::Violated;
            }
        }
        let (mut sources, own) = (self.sources(), Own::of(machine.program, self.located));
        for finding in &findings {
            add_error(self.tell(&mut machine, &own, finding, &mut sources), finding, report);
        }
        sources.add_to(report);
        Ok(())
    }

    /// Adds the outcomes, if they are asked for. They have a search of their own.
    pub fn list_outcomes(
        &self,
        search: &Search<Machine<'p>>,
        machine: &Machine<'p>,
        report: &mut Report,
    ) -> Result<(), Fault> {
        if machine.program.settings.output_is_state {
            let copy = self.budget.watch(Allowance::STRICT, || self.budget.copy(machine))?;
            let (section, ending) = outcomes::list(
                search,
                copy,
                self.budget,
                (self.located, &mut self.sources()),
                self.config.explores_memory()?,
            )?;
            report.sections.push(section);
            match ending {
                Ending::Cut(cut) => return Err(Fault::Limit(cut.to_string())),
                Ending::Failed(fault) => return Err(fault),
                Ending::Exhausted | Ending::FirstViolation => {}
            }
        }
        Ok(())
    }
}

/// Runs `round` again until the machine has learnt nothing new from it.
fn until_settled<'p, T>(
    machine: &mut Machine<'p>,
    mut round: impl FnMut(&mut Machine<'p>) -> Result<T, Fault>,
) -> Result<T, Fault> {
    in_rounds(machine, |machine| match round(machine) {
        Err(Fault::Stopped) => RoundResult::Final(Err(Fault::Stopped)),
        outcome => RoundResult::Tentative(outcome),
    })?
}

/// A violation is reported even if it could not be told.
fn add_error(told: Result<Counterexample, Fault>, finding: &Finding, report: &mut Report) {
    let error = told.unwrap_or_else(|fault| {
        report.warnings.push(format!("error {} has no trace: {fault}", report.errors.len() + 1));
        Counterexample::from(&finding.violation)
    });
    report.errors.push(error);
}
