//! From findings to what people read. A search records nothing, so its choices are run again.

mod execution;
mod first_output;
mod follow;
mod graph;
mod hints;
mod names;
mod narrator;
mod outcomes;
mod sources;
mod stalls;
mod story;
mod turns;

use std::path::{Path, PathBuf};
use std::time::Duration;

use interleaf_jvm::Machine;
use interleaf_scheduler::{Choice, Ending, Fault, Finding, Listeners, Search, ShrinkBudget, System};

use crate::Config;
use crate::properties::Properties;
use crate::report::{Counterexample, PropertyStatus, Report, Schedule, Verdict};
use execution::Execution;
use follow::{Followed, follow};
pub(crate) use sources::SourceFiles;

/// With more findings than this, the rest are not shrunk.
const MOST_SHRUNK: usize = 20;

pub(crate) struct Replayer<'a, 'p> {
    pub config: &'a Config,
    pub listeners: &'a Listeners<'a, Machine<'p>>,
    pub properties: &'a Properties,
    pub source_path: &'a [PathBuf],
    pub shrink_time: Duration,
}

impl<'p> Replayer<'_, 'p> {
    /// Fills in the report's errors, or else its output. `machine` is in the round that made `findings`.
    pub fn explain(&self, machine: &mut Machine<'p>, mut findings: Vec<Finding>, report: &mut Report) {
        if findings.is_empty() {
            report.output = first_output::first_output(machine);
        }
        let budget = ShrinkBudget { time: self.shrink_time, ..ShrinkBudget::default() };
        for finding in findings.iter_mut().take(MOST_SHRUNK) {
            *finding = self.properties.shrink(machine, self.listeners, finding.clone(), budget);
        }
        self.tell(machine, &findings, report);
        if self.config.is_set("schedule.save")
            && let Some(error) = report.errors.first()
            && !self.replays(machine, error)
        {
            report
                .warnings
                .push("the schedule of error 1 does not lead to that error when it is replayed".into());
        }
    }

    fn tell(&self, machine: &mut Machine<'p>, findings: &[Finding], report: &mut Report) {
        let mut sources = SourceFiles::new(self.source_path.to_vec());
        for (finding, number) in findings.iter().zip(1..) {
            let mut error = match Execution::record(machine, finding) {
                Ok(execution) => story::tell(machine, &execution, &finding.violation, &mut sources),
                Err(fault) => {
                    report.warnings.push(format!("error {number} has no trace: {fault}"));
                    Counterexample::from(&finding.violation)
                }
            };
            if let Ok(Some(judgement)) = self.properties.judge(machine, finding) {
                error.notes.extend(judgement.notes);
            }
            report.errors.push(error);
        }
        machine.rewind_to_start();
        report.sources.extend(sources.into_texts());
    }

    fn replays(&self, machine: &Machine<'p>, error: &Counterexample) -> bool {
        let replay = |schedule| self.follow(&mut machine.fork_for_replay().ok()?, schedule).ok();
        let findings = error.schedule.as_ref().and_then(replay).map(|(_, findings)| findings);
        findings.iter().flatten().any(|finding| finding.violation.property == error.property)
    }

    /// Runs a schedule past the listeners and the user's properties. Gives all its steps, and the findings.
    fn follow(
        &self,
        machine: &mut Machine<'p>,
        schedule: &Schedule,
    ) -> Result<(Vec<Choice>, Vec<Finding>), Fault> {
        loop {
            let outcome =
                follow(machine, self.listeners, schedule).and_then(|Followed { path, cycle, violations }| {
                    let steps = [&path[..], &cycle].concat();
                    let finding = |violation| Finding { violation, path: steps.clone(), cycle: Vec::new() };
                    let mut findings: Vec<_> = violations.into_iter().map(finding).collect();
                    findings.extend(self.properties.judge_all(machine, &path, &cycle)?);
                    Ok((steps, findings))
                });
            if !machine.is_stale() || matches!(outcome, Err(Fault::Stopped)) {
                return outcome;
            }
            machine.restart()?;
        }
    }

    /// Runs the schedule in `file` instead of a search.
    pub fn replay(&self, machine: &Machine<'p>, file: &Path, report: &mut Report) -> Result<(), Fault> {
        let schedule = Schedule::read(file)?;
        let mut machine = machine.fork_for_replay()?;
        let (steps, mut findings) = self.follow(&mut machine, &schedule)?;
        report.statistics.max_depth = steps.len() as u64;
        if findings.is_empty() {
            report.verdict =
                Verdict::Incomplete("only the saved schedule was run, and it has no violation".into());
            report.output = machine.prologue_output().to_owned();
            return steps
                .into_iter()
                .try_for_each(|step| machine.step_printing(step, &mut report.output).map(drop));
        }
        if !self.config.flag("search.multiple_errors")? {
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
        self.tell(&mut machine, &findings, report);
        Ok(())
    }

    /// Adds the state graph and the outcomes, if they are asked for. Each has a search of its own.
    pub fn survey(
        &self,
        search: &Search<Machine<'p>>,
        machine: &Machine<'p>,
        report: &mut Report,
    ) -> Result<(), Fault> {
        if self.config.is_set("report.graph") {
            let graph = graph::chart(self.config, search, machine, self.properties)?;
            report.sections.push(graph.section());
            report.graph = Some(graph);
        }
        if machine.program.settings.output_is_state {
            let (section, ending) =
                outcomes::list(search, machine.fork_with(machine.program.settings.reduction)?);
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
