//! Builds the state graph of one round, and shows it to the safety inspectors.

mod agenda;
mod chart;
mod index;
mod tree;
mod worker;

use std::sync::{Mutex, PoisonError};
use std::thread;

use interleaf_scheduler::{Evidence, Fault, Finding, Search, Statistics, Supervisor, Suspicion, System};

use crate::components::Components;
use crate::graph::{NOWHERE, StateId};
use crate::specification::Specification;
pub(crate) use chart::{Chart, Pause};
use tree::Trail;
use worker::Worker;

/// What stays the same from round to round.
pub(crate) struct Setting<'a, S> {
    pub specification: &'a Specification<'a, S>,
    pub search: &'a Search<'a, S>,
    pub supervisor: &'a Supervisor<'a, S>,
}

pub(crate) struct Explorer<'a, S: System> {
    setting: &'a Setting<'a, S>,
    pub system: &'a mut S,
    pub chart: Chart,
    trail: Trail<S>,
}

impl<'a, S: System> Explorer<'a, S> {
    /// `system` must be in its initial state.
    pub fn new(setting: &'a Setting<'a, S>, system: &'a mut S, statistics: Statistics) -> Self {
        let instructions = statistics.instructions.max(system.instructions());
        let chart = Chart::new(system.fingerprint(), Statistics { instructions, ..statistics });
        Explorer { setting, chart, trail: Trail::new(system), system }
    }

    /// Expands states until the graph is whole, the round is stale, or it is time for a pause.
    pub fn explore(&mut self, pause: Pause) -> Result<(), Fault> {
        let Explorer { setting, system, chart, trail } = self;
        let (jobs, options) = (setting.search.workers(), &setting.search.options);
        chart.resume(pause);
        let (shared, setting) = (&Mutex::new(chart), *setting);
        let solo_steps = if jobs == 1 { u64::MAX } else { options.solo_steps };
        if Worker::new(setting, 0, system, trail).work(shared, solo_steps)? {
            return Ok(());
        }
        trail.go_to_root(system);
        let has_room = |count: &usize| setting.supervisor.has_room(count * system.memory());
        let helpers = (0..jobs).rfind(has_room).unwrap_or(0);
        shared.lock().unwrap_or_else(PoisonError::into_inner).system_bytes = (helpers + 1) * system.memory();
        thread::scope(|scope| {
            let hire = |number| {
                let mut fork = system.fork();
                let help = move || {
                    let mut trail = Trail::new(&mut fork);
                    Worker::new(setting, number, &mut fork, &mut trail).work_beside_others(shared)
                };
                // The graph is as complete without a thread that the host refuses.
                thread::Builder::new().spawn_scoped(scope, help).ok()
            };
            let helpers = Vec::from_iter((1..=helpers).filter_map(hire));
            let own = Worker::new(setting, 0, system, trail).work_beside_others(shared);
            let theirs = helpers.into_iter().map(|helper| helper.join().expect("a worker has panicked"));
            theirs.fold(own, Result::and)
        })
    }

    pub fn go_to(&mut self, state: StateId) -> Result<(), Fault> {
        self.trail.plan(&self.chart.tree, state);
        self.trail.travel(self.system).map(drop)
    }

    pub fn go_to_root(&mut self) {
        self.trail.go_to_root(self.system);
    }

    /// Has each set of states judged that no choice leaves. Gives the suspicions that are left. The graph must
    /// be whole.
    pub fn judge_hangs(&mut self) -> Result<Vec<Finding>, Fault> {
        let Some(judge) = self.setting.search.hangs else { return Ok(Vec::new()) };
        let (graph, mut entrances) = (&self.chart.graph, Vec::new());
        let targets = |state| graph.targets(state).iter().copied();
        let mut component_of = vec![NOWHERE; graph.len()];
        Components::default().split(0..graph.len() as StateId, targets, |members| {
            members.iter().for_each(|&state| component_of[state as usize] = members[0]);
            let stays = |target: StateId| component_of.get(target as usize) == Some(&members[0]);
            let is_closed =
                members.iter().all(|&state| targets(state).len() > 0 && targets(state).all(stays));
            entrances.extend(members.iter().min().filter(|_| is_closed));
        });
        let evidence = Evidence { another_ends: self.chart.statistics.end_states > 0, most_steps: None };
        let mut suspicions = Vec::new();
        for entrance in entrances {
            self.go_to(entrance)?;
            let Some(Suspicion { violation, is_certain }) = judge.judge(self.system, evidence)? else {
                continue;
            };
            let list: &mut Vec<Finding> = if is_certain { &mut self.chart.findings } else { &mut suspicions };
            let wants_more = !is_certain || self.setting.search.options.multiple_errors;
            if !list.iter().any(|known| !wants_more || known.violation.is_same_as(&violation)) {
                list.push(Finding { violation, path: self.trail.path(), cycle: Vec::new() });
            }
        }
        Ok(suspicions)
    }

    pub fn memory(&self) -> usize {
        self.chart.memory() + self.system.memory()
    }
}
