//! Expands states on one copy of the system. It holds the lock once for each, to record it and take the next.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use interleaf_scheduler::{Choice, Cut, Event, Fault, Finding, Fingerprint, Step, System, side_by_side};

use super::tree::Trail;
use super::{Chart, Setting};
use crate::graph::{Knowledge, Shape, StateId};

/// How long a worker without a state waits before it asks again.
const NAP: Duration = Duration::from_micros(100);

type Shared<'a> = Mutex<&'a mut Chart>;

/// What a worker has found out about one state.
#[derive(Default)]
pub(super) struct Expansion {
    pub state: StateId,
    pub depth: usize,
    pub knowledge: Knowledge,
    pub shape: Shape,
    /// For each choice, unless it leads to no state.
    pub successors: Vec<Option<Fingerprint>>,
    pub is_stale: bool,
    findings: Vec<Finding>,
    dropped_a_run: bool,
    gap: Option<Cut>,
    steps: u64,
}

pub(super) struct Worker<'a, S: System> {
    setting: &'a Setting<'a, S>,
    number: usize,
    system: &'a mut S,
    trail: &'a mut Trail<S>,
    expansion: Expansion,
    /// The system's count when it last reported.
    instructions: u64,
}

/// Sends the other workers home, also if this one panics.
struct Leaving<'a, 'c>(&'a Shared<'c>);

impl Drop for Leaving<'_, '_> {
    fn drop(&mut self) {
        lock(self.0).is_paused = true;
    }
}

fn lock<'a, 'c>(shared: &'a Shared<'c>) -> MutexGuard<'a, &'c mut Chart> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a, S: System> Worker<'a, S> {
    pub fn new(
        setting: &'a Setting<'a, S>,
        number: usize,
        system: &'a mut S,
        trail: &'a mut Trail<S>,
    ) -> Self {
        Worker {
            setting,
            number,
            instructions: system.instructions(),
            system,
            trail,
            expansion: Expansion::default(),
        }
    }

    /// Works until a pause, which a fault of its own brings about too.
    pub fn work_beside_others(&mut self, shared: &Shared<'_>) -> Result<(), Fault> {
        let _leaving = Leaving(shared);
        self.work(shared, u64::MAX).map(drop)
    }

    /// Returns whether a pause has come, before it has taken about so many steps.
    pub fn work(&mut self, shared: &Shared<'_>, most_steps: u64) -> Result<bool, Fault> {
        let (mut chart, mut steps) = (lock(shared), 0);
        while !chart.is_paused {
            if steps >= most_steps && !self.system.is_stale() {
                return Ok(false);
            }
            let Some(state) = chart.take(self.number) else {
                if !chart.is_paused {
                    drop(chart);
                    thread::sleep(NAP);
                    chart = lock(shared);
                }
                continue;
            };
            self.trail.plan(&chart.tree, state);
            let is_first = chart.graph.knowledge(state) == Knowledge::Unexpanded;
            drop(chart);
            self.expand(state, is_first)?;
            steps += self.expansion.steps;
            chart = lock(shared);
            self.report(&mut chart)?;
        }
        Ok(true)
    }

    fn expand(&mut self, state: StateId, is_first: bool) -> Result<(), Fault> {
        self.expansion.steps = self.trail.travel(self.system)?;
        (self.expansion.state, self.expansion.depth) = (state, self.trail.depth());
        self.expansion.knowledge = self.list_choices(is_first);
        let Expansion { shape, successors, depth, .. } = &mut self.expansion;
        self.setting.specification.label(self.system, shape)?;
        successors.clear();
        if shape.choices.is_empty() {
            self.announce(Event::Ended);
        } else if let Some(limit) = self.setting.search.options.limits.depth.filter(|limit| *depth >= *limit)
        {
            successors.resize(shape.choices.len(), None);
            self.expansion.gap = Some(Cut::Depth(limit));
        } else {
            let (mark, choices) = (self.system.mark(), std::mem::take(&mut shape.choices));
            side_by_side(self, |worker| worker.system, &mark, &choices, Self::try_choice)?;
            self.expansion.shape.choices = choices;
            self.announce(Event::Expanded);
        }
        if self.system.needs_order() {
            let why = "property.* cannot be checked on a program whose counters outlive backtracking";
            return Err(Fault::BadInput(why.into()));
        }
        self.expansion.is_stale = self.system.is_stale();
        Ok(())
    }

    /// A state is expanded a second time if its last resorts turn out to be due.
    fn list_choices(&mut self, is_first: bool) -> Knowledge {
        let choices = &mut self.expansion.shape.choices;
        choices.clear();
        self.system.choices(choices);
        let ordinary = choices.len();
        self.system.last_resorts(choices);
        if choices.len() > ordinary && is_first {
            choices.truncate(ordinary);
            return Knowledge::Provisional;
        }
        choices.sort_unstable();
        Knowledge::Complete
    }

    fn try_choice(&mut self, choice: Choice) -> Result<(), Fault> {
        self.setting.supervisor.check_stop()?;
        self.expansion.steps += 1;
        let is_taken = self.system.step(choice)? == Step::Taken;
        let is_dropped = is_taken && self.announce(Event::Stepped(choice));
        self.expansion.dropped_a_run |= is_dropped;
        self.expansion.successors.push((is_taken && !is_dropped).then(|| self.system.fingerprint()));
        Ok(())
    }

    /// Returns whether an inspector objects.
    fn announce(&mut self, event: Event) -> bool {
        let mut violations = Vec::new();
        for inspector in self.setting.search.inspectors {
            inspector.inspect(event, self.system, &mut violations);
        }
        let objects = !violations.is_empty();
        for violation in violations {
            let mut path = self.trail.path();
            if let Event::Stepped(choice) = event {
                path.push(choice);
            }
            self.expansion.findings.push(Finding { violation, path, cycle: Vec::new() });
        }
        objects
    }

    fn report(&mut self, chart: &mut Chart) -> Result<(), Fault> {
        let (Setting { search, supervisor, .. }, expansion) = (self.setting, &mut self.expansion);
        for finding in expansion.findings.drain(..) {
            let is_known = |known: &Finding| {
                !search.options.multiple_errors || known.violation.is_same_as(&finding.violation)
            };
            if !chart.findings.iter().any(is_known) {
                chart.findings.push(finding);
            }
        }
        chart.dropped_a_run |= expansion.dropped_a_run;
        chart.gap = expansion.gap.take().or(chart.gap.take());
        let before = std::mem::replace(&mut self.instructions, self.system.instructions());
        chart.statistics.instructions += self.instructions - before;
        chart.statistics.steps += expansion.steps;
        chart.statistics.backtracks += expansion.successors.len() as u64;
        let held = chart.memory() + chart.system_bytes.max(self.system.memory());
        supervisor.check(held, chart.growth(expansion.successors.len()))?;
        chart.record(self.number, expansion)?;
        supervisor.report(&chart.statistics)
    }
}
