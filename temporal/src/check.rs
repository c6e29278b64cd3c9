//! Runs rounds of exploration, and looks for counterexamples as the graph grows.

use interleaf_scheduler::{
    Ending, Fault, Finding, Outcome, RoundResult, Search, Statistics, System, in_rounds,
};

use crate::explorer::{Chart, Explorer, Pause, Setting};
use crate::lasso::Lasso;
use crate::product::QuietSteps;
use crate::property::Kind;
use crate::specification::Specification;
use crate::verdict::{Verdict, quiet_steps, unrefuted};

/// An unfinished graph is analysed at this size, and then each time it has grown by the factor. That finds
/// cycles in a graph without end, and keeps the total work linear.
const FIRST_ANALYSIS: usize = 4096;
const ANALYSIS_GROWTH: usize = 4;

impl<S: System> Specification<'_, S> {
    /// Explores `system` from its initial state, with the inspectors and limits of `search`.
    ///
    /// A violated property ends the search only when none is left to decide. An inspector's violation ends it
    /// at once. With `multiple_errors`, neither does.
    pub fn check(&self, search: &Search<S>, system: S) -> (Outcome<S>, Vec<Verdict>) {
        let mut verdicts = Vec::new();
        let outcome = search.supervise(system, |supervisor, system| {
            let setting = Setting { specification: self, search, supervisor };
            let mut statistics = Statistics::default();
            let rounds = in_rounds(system, |system| {
                verdicts = vec![Verdict::Undecided; self.properties.len()];
                statistics.begin_round();
                let explorer = Explorer::new(&setting, system, statistics.clone());
                let mut round =
                    Round { setting: &setting, explorer, verdicts: &mut verdicts, findings: Vec::new() };
                let ending = round.run();
                let Round { mut explorer, mut findings, .. } = round;
                explorer.go_to_root();
                findings.append(&mut explorer.chart.findings);
                statistics = explorer.chart.statistics;
                let must_stop = matches!(ending, Err(Fault::Stopped));
                let result = (findings, ending.unwrap_or_else(Ending::from));
                if must_stop { RoundResult::Final(result) } else { RoundResult::Tentative(result) }
            });
            rounds.unwrap_or_else(|fault| {
                verdicts.fill(Verdict::Undecided);
                (Vec::new(), fault.into())
            })
        });
        (outcome, verdicts)
    }
}

struct Round<'a, S: System> {
    setting: &'a Setting<'a, S>,
    explorer: Explorer<'a, S>,
    verdicts: &'a mut [Verdict],
    findings: Vec<Finding>,
}

impl<S: System> Round<'_, S> {
    /// The result means nothing if the system is stale by then.
    fn run(&mut self) -> Result<Ending, Fault> {
        let properties = self.setting.specification.properties;
        let (mut next_analysis, wants_all) = (FIRST_ANALYSIS, self.setting.search.options.multiple_errors);
        loop {
            let is_open = |&index: &usize| {
                properties[index].kind == Kind::Invariant && self.verdicts[index] != Verdict::Violated
            };
            let invariants = (0..properties.len()).filter(is_open).collect();
            self.explorer.explore(Pause { at: next_analysis, invariants, after_finding: !wants_all })?;
            if self.explorer.system.is_stale() {
                return Ok(Ending::Exhausted);
            }
            let is_due = self.explorer.chart.expanded >= next_analysis;
            for index in 0..properties.len() {
                if is_due || self.explorer.chart.suspects.contains(&index) {
                    self.analyse(index)?;
                }
            }
            next_analysis *= if is_due { ANALYSIS_GROWTH } else { 1 };
            let Chart { findings, is_whole, .. } = &self.explorer.chart;
            if !wants_all && (!findings.is_empty() || self.findings.len() == properties.len()) {
                return Ok(Ending::FirstViolation);
            } else if *is_whole {
                break;
            }
        }
        self.conclude()?;
        // A termination property has said it already.
        if self.findings.is_empty() && self.explorer.chart.gap.is_none() {
            self.setting.supervisor.note_endless(self.explorer.judge_hangs()?);
        }
        Ok(self.explorer.chart.gap.take().map_or(Ending::Exhausted, Ending::Cut))
    }

    fn conclude(&mut self) -> Result<(), Fault> {
        let saw_every_run = self.explorer.chart.gap.is_none() && !self.explorer.chart.dropped_a_run;
        for index in 0..self.verdicts.len() {
            self.analyse(index)?;
            if saw_every_run && self.verdicts[index] == Verdict::Undecided {
                self.verdicts[index] = unrefuted(self.setting, &mut self.explorer, index)?;
            }
        }
        Ok(())
    }

    /// Looks for a counterexample in the graph so far, and confirms it on the system.
    fn analyse(&mut self, property: usize) -> Result<(), Fault> {
        if self.verdicts[property] == Verdict::Violated {
            return Ok(());
        }
        let Setting { specification, supervisor, .. } = self.setting;
        // An invariant is as false in a state whatever went before.
        let quiet = match specification.properties[property].kind {
            Kind::Invariant => QuietSteps::default(),
            _ => quiet_steps(self.setting, &mut self.explorer, property)?,
        };
        let graph = &self.explorer.chart.graph;
        let held = self.explorer.memory();
        let watch = |bytes| supervisor.check(held + bytes, 0);
        let Some(Lasso { path, cycle }) = specification.refute(graph, property, &quiet, &watch)? else {
            return Ok(());
        };
        self.explorer.go_to_root();
        let Some(judgement) = specification.judge(self.explorer.system, property, &path, &cycle)? else {
            let key = &specification.properties[property].source.key;
            return Err(Fault::Unsupported(format!("defect: a counterexample to {key} does not replay")));
        };
        self.findings.push(Finding { violation: judgement.violation, path, cycle });
        self.verdicts[property] = Verdict::Violated;
        Ok(())
    }
}
