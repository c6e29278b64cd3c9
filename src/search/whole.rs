//! The searches of one check: the first, and then one for each thing that its result may depend on.

use interleaf_jvm::{Change, Machine, Variation};
use interleaf_scheduler::{
    Ending, Fault, Finding, Hunt, Inspectors, Limits, Outcome, Statistics, Strategy, System,
};
use interleaf_temporal::Verdict;

use super::surroundings::{Extent, Varied, changes_for};
use super::{Searcher, endless, mend};
use crate::budget::Allowance;
use crate::properties::Properties;

/// However small the first search is, each further one may take this many steps and instructions.
const LEAST_ALLOWED: (u64, u64) = (40_000, 4_000_000);

/// Beyond that, the variations share this part of what the first search took.
const VARIATIONS_SHARE: u64 = 8;

/// The search with paced time may take this many times as much as the first.
const PACED_FACTOR: u64 = 16;

/// A hunt samples this many executions before it looks whether the program needs the memory model.
const FIRST_EXECUTIONS: u64 = 100;

pub(crate) struct Whole<'a, 'p> {
    pub searcher: &'a Searcher<'a>,
    pub inspectors: &'a Inspectors<'a, Machine<'p>>,
    pub properties: &'a Properties,
    pub varies_surroundings: bool,
    pub is_patient: bool,
    pub explores_memory: bool,
}

/// A search's outcome, and its verdict on each of the user's properties.
pub(crate) struct Verdicts<'p> {
    pub outcome: Outcome<Machine<'p>>,
    pub properties: Vec<Verdict>,
}

impl<'p> Whole<'_, 'p> {
    /// Gives the search that decides the check, and what became of each variation.
    pub fn search(&self, machine: Machine<'p>) -> Result<(Verdicts<'p>, Vec<Varied>), Fault> {
        let first = self.first(machine)?;
        let Statistics { steps, instructions, .. } = first.outcome.statistics;
        let mut first = self.paced(first, None)?;
        if let Some(weak) = self.weakened(&first)? {
            first = self.paced(self.once(self.searcher, weak), None)?;
        }
        let machine = &first.outcome.system;
        if !(self.varies_surroundings && first.outcome.is_proof()) || machine.needs_order() {
            return Ok((first, Vec::new()));
        }
        let changes = changes_for(&machine.view().assumptions(), &machine.program.settings);
        let share =
            |spent: u64, least: u64| (spent / VARIATIONS_SHARE / changes.len().max(1) as u64).max(least);
        let allowed = (share(steps, LEAST_ALLOWED.0), share(instructions, LEAST_ALLOWED.1));
        let mut varied = Vec::new();
        for change in changes {
            if machine.setup_instructions() > allowed.1 && change != Change::SpuriousWaits {
                varied.push(Varied { change, extent: Extent::Skipped });
                continue;
            }
            let mut variation = Variation { change, ..machine.view().variation() };
            variation.paces_time |= change == Change::SleepsAddUp;
            let (mut result, mut extent) = self.within(allowed, self.vary(machine, variation)?);
            result = self.paced(result, Some(allowed))?;
            if let Some(weak) = self.weakened(&result)? {
                (result, extent) = self.within(allowed, weak);
                result = self.paced(result, Some(allowed))?;
            }
            match result.outcome.findings.first() {
                // HotSpot does not do that.
                Some(finding) if change == Change::SpuriousWaits => {
                    extent = Extent::Fails(finding.violation.details.to_string())
                }
                Some(_) => return Ok((result, Vec::new())),
                // The limits of the whole check hold for these too.
                None => self.searcher.budget.check()?,
            }
            varied.push(Varied { change, extent });
        }
        Ok((first, varied))
    }

    /// A hunt has no end after which the memory model could follow, so it turns to that early.
    fn first(&self, mut machine: Machine<'p>) -> Result<Verdicts<'p>, Fault> {
        if let Strategy::Hunt { hunt, executions } = self.searcher.plan.options.strategy
            && self.explores_memory
        {
            let mut early = Searcher { hunts_for_races: true, ..self.searcher.clone() };
            let executions = Some(executions.unwrap_or(u64::MAX).min(FIRST_EXECUTIONS));
            early.plan.options.strategy = Strategy::Hunt { hunt, executions };
            let result = self.once(&early, machine);
            let Outcome { system, findings, ending, .. } = &result.outcome;
            let is_all = early.plan.options.strategy == self.searcher.plan.options.strategy;
            let is_weak = system.view().may_be_weak() && !system.needs_order();
            if !findings.is_empty()
                || !matches!(ending, Ending::Cut(_))
                || is_all && !is_weak
                || early.budget.check().is_err()
            {
                return Ok(result);
            }
            machine = self.vary(system, Variation { is_weak, ..system.view().variation() })?;
        }
        Ok(self.once(self.searcher, machine))
    }

    /// The machine for a search under Java's memory model, if a search has passed and that could find more.
    fn weakened(&self, passed: &Verdicts<'p>) -> Result<Option<Machine<'p>>, Fault> {
        let machine = &passed.outcome.system;
        // A second search would count again in `Verify`'s counters.
        let is_due = self.explores_memory && passed.outcome.is_proof() && !machine.needs_order();
        let variation = Variation { is_weak: true, ..machine.view().variation() };
        (is_due && machine.view().may_be_weak()).then(|| self.vary(machine, variation)).transpose()
    }

    /// The smallest change that removes a violation which needs the memory model, if one is found soon.
    pub fn mend(&self, machine: &mut Machine<'p>, finding: &Finding) -> Option<String> {
        machine.view().variation().is_weak.then_some(())?;
        let passes = |mended| self.once(&self.bounded(LEAST_ALLOWED), mended).outcome.is_proof();
        mend::find(machine, finding, passes).ok()?
    }

    pub fn vary(&self, machine: &Machine<'p>, variation: Variation) -> Result<Machine<'p>, Fault> {
        self.searcher.budget.watch(Allowance::STRICT, || machine.fork_varied(variation))
    }

    fn once(&self, searcher: &Searcher, machine: Machine<'p>) -> Verdicts<'p> {
        searcher.run(machine, self.inspectors, |search, machine| {
            let (mut outcome, properties) = self.properties.search(search, machine);
            endless::settle(search, &mut outcome);
            Verdicts { outcome, properties }
        })
    }

    /// Searches depth first, for so many steps and instructions at most.
    fn bounded(&self, (steps, instructions): (u64, u64)) -> Searcher<'_> {
        let mut searcher = Searcher { shows_progress: false, ..self.searcher.clone() };
        let options = &mut searcher.plan.options;
        options.limits = Limits {
            max_states: Some(steps),
            max_instructions: Some(instructions),
            ..options.limits.clone()
        };
        (options.strategy, options.jobs) = (Strategy::DepthFirst, 1);
        searcher
    }

    /// Searches whole if that much is enough, and otherwise samples with as much again.
    fn within(&self, allowed @ (steps, _): (u64, u64), machine: Machine<'p>) -> (Verdicts<'p>, Extent) {
        let mut searcher = self.bounded(allowed);
        let result = self.once(&searcher, machine);
        match result.outcome.ending {
            Ending::Cut(_) if result.outcome.findings.is_empty() && !self.properties.has_any() => {
                let executions = (steps / result.outcome.statistics.max_depth.max(1)).max(1);
                searcher.plan.options.strategy =
                    Strategy::Hunt { hunt: Hunt::Mixed, executions: Some(executions) };
                (self.once(&searcher, result.outcome.system), Extent::Sampled)
            }
            Ending::Exhausted => (result, Extent::Whole),
            _ => (result, Extent::Sampled),
        }
    }

    /// If the violation needs sleeps to outrun a thread, searches again with paced time. Where that is too much,
    /// the violation stands, since a real JVM may delay a thread for so long. In a test it never does: most tests
    /// that poll would fail so.
    fn paced(&self, mut result: Verdicts<'p>, allowed: Option<(u64, u64)>) -> Result<Verdicts<'p>, Fault> {
        let Outcome { system: machine, findings, statistics, .. } = &mut result.outcome;
        let scaled = |spent: u64, least: u64| spent.max(least).saturating_mul(PACED_FACTOR);
        let (is_test, is_first) = (machine.program.settings.is_test, allowed.is_none());
        let allowed = allowed.unwrap_or((
            scaled(statistics.steps, LEAST_ALLOWED.0),
            scaled(statistics.instructions, LEAST_ALLOWED.1),
        ));
        let variation = machine.view().variation();
        let is_exhaustive = !matches!(self.searcher.plan.options.strategy, Strategy::Hunt { .. });
        let may_pace =
            self.is_patient && (is_exhaustive || is_test) && !variation.paces_time && !machine.needs_order();
        if !(may_pace && findings.iter().any(|finding| outruns_a_thread(machine, finding))) {
            return Ok(result);
        }
        let machine = self.vary(machine, Variation { paces_time: true, ..variation })?;
        if is_test && is_first {
            return Ok(self.once(self.searcher, machine));
        }
        let (paced, extent) = self.within(allowed, machine);
        Ok(if is_test || extent == Extent::Whole || !paced.outcome.findings.is_empty() {
            paced
        } else {
            result
        })
    }
}

fn outruns_a_thread(machine: &mut Machine<'_>, finding: &Finding) -> bool {
    let is_run = finding.path.iter().all(|&choice| machine.step(choice).is_ok());
    let outruns = is_run && machine.view().has_outrun_a_thread();
    machine.rewind_to_start();
    outruns
}
