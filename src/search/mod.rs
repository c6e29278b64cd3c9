//! Chooses, runs and explains the search that a configuration asks for.

mod endless;
mod growth;
mod ignored;
mod mend;
mod plan;
mod progress;
mod surroundings;
mod whole;

use std::sync::{Arc, Mutex, PoisonError};

use interleaf_jvm::{Entry, Listeners, Machine, Program, Reduction};
use interleaf_listeners::Hangs;
use interleaf_scheduler::{
    Bounds, Choice, Cut, Ending, Fault, Inspectors, Outcome, Search, Statistics, Strategy, System,
};

use self::growth::Survey;
pub(crate) use self::plan::Plan;
use self::plan::Ranking;
pub(crate) use self::progress::ProgressLine;
pub(crate) use self::surroundings::{Varied, changes_for, needs};
pub(crate) use self::whole::{Verdicts, Whole};
use crate::budget::{self, Allowance, Budget};
use crate::report::{Block, Section};

/// The search of one check.
#[derive(Clone)]
pub(crate) struct Searcher<'b> {
    pub plan: Plan,
    pub budget: &'b Budget,
    pub shows_progress: bool,
    pub finds_hangs: bool,
    /// A hunt runs on the search's own machine and compares all siblings, so that it notices races.
    pub hunts_for_races: bool,
}

impl Searcher<'_> {
    /// Runs the program up to its initial state, within the limits.
    pub fn launch<'p>(
        &self,
        program: &'p Program,
        entry: &Entry,
        listeners: Listeners,
    ) -> Result<Machine<'p>, Fault> {
        self.budget.watch(Allowance::STRICT, || {
            Machine::launch(program, entry, listeners, Arc::clone(&self.budget.stop))
        })
    }

    /// Hands `explore`, which is [`Search::run`] unless properties need more, the search with all its aids.
    pub fn run<'p, T>(
        &self,
        machine: Machine<'p>,
        inspectors: &Inspectors<Machine<'p>>,
        explore: impl FnOnce(&Search<Machine<'p>>, Machine<'p>) -> T,
    ) -> T {
        let hunts = matches!(self.plan.options.strategy, Strategy::Portfolio | Strategy::Hunt { .. });
        // The exhaustive search can do without hunts, and their copies of a large heap.
        let has_room = self.budget.check_room(2 * machine.memory()).is_ok();
        let template = (hunts && has_room && !self.hunts_for_races).then(|| Mutex::new(machine.fork()));
        let reduction = machine.program.settings.reduction.min(Reduction::Contended);
        let scout = template.as_ref().map(|template| {
            move || {
                let template = template.lock().unwrap_or_else(PoisonError::into_inner);
                self.budget.check_room(template.memory())?;
                template.fork_with(reduction)
            }
        });
        let rank = self
            .plan
            .ranking
            .as_ref()
            .map(|ranking| move |machine: &mut Machine<'p>, choice| rank(ranking, machine, choice));
        let line = self.shows_progress.then(ProgressLine::on_terminal).flatten();
        let progress = line.as_ref().map(|line| |statistics: &Statistics| line.show(statistics));
        let search = Search {
            scout: scout.as_ref().map(|scout| scout as _),
            rank: rank.as_ref().map(|rank| rank as _),
            progress: progress.as_ref().map(|progress| progress as _),
            ..self.search(inspectors)
        };
        explore(&search, machine)
    }

    pub fn search<'a, 'p>(&'a self, inspectors: &'a Inspectors<'a, Machine<'p>>) -> Search<'a, Machine<'p>> {
        Search {
            stop: Arc::clone(&self.budget.stop),
            hangs: self.finds_hangs.then_some(&Hangs),
            interrupt: Some(&self.budget.interrupt),
            started: self.budget.started,
            resident_bytes: Some(&budget::resident_bytes),
            ..Search::new(inspectors, self.plan.options.clone())
        }
    }

    /// For a search that was cut short and found nothing: what it established, and why the space is large.
    pub fn explain(&self, outcome: &mut Outcome<Machine<'_>>) -> Vec<Section> {
        let Ending::Cut(cut) = &outcome.ending else { return Vec::new() };
        if !outcome.findings.is_empty() {
            return Vec::new();
        }
        let is_hunt = matches!(self.plan.options.strategy, Strategy::Hunt { .. });
        let is_second = outcome.system.view().variation().is_weak && !is_hunt;
        let share = outcome.reached.take().and_then(|reached| {
            self.budget.watch(Allowance::ESTIMATE, || reached.share(&mut outcome.system)).ok()?
        });
        let mut sections =
            Vec::from_iter(established(&outcome.statistics, outcome.clean_preemptions, is_second, share));
        if !is_hunt && !matches!(cut, Cut::Beam | Cut::Queue(_) | Cut::System(_)) {
            sections.extend(self.diagnose(&mut outcome.system));
        }
        sections
    }

    fn diagnose(&self, machine: &mut Machine<'_>) -> Option<Section> {
        let mut survey = Survey::default();
        // A sample that is cut short is still a sample.
        let _ = self.budget.watch(Allowance::DIAGNOSIS, || survey.sample(machine));
        survey.section()
    }
}

fn rank(ranking: &Ranking, machine: &mut Machine<'_>, choice: Choice) -> i64 {
    match ranking {
        Ranking::MostBlocked => {
            -(machine.view().live_threads().filter(|thread| !thread.can_run).count() as i64)
        }
        Ranking::PreferThreads(names) => i64::from(
            machine.view().thread(choice.thread).is_some_and(|thread| !names.contains(&thread.name)),
        ),
        Ranking::User => machine.take_user_rank(),
    }
}

/// A search that `is_second` goes beyond a whole one under sequential consistency. `share` estimates how much of
/// the space it has seen.
fn established(
    statistics: &Statistics,
    clean: Option<Bounds>,
    is_second: bool,
    share: Option<f64>,
) -> Option<Section> {
    let bounded = clean.map(|Bounds { preemptions, steps }| {
        let horizon = steps.map(|steps| format!(", in the first {steps} steps")).unwrap_or_default();
        match preemptions {
            0 => format!("no violation without a preemption{horizon}"),
            1 => format!("no violation with up to 1 preemption{horizon}"),
            _ => format!("no violation with up to {preemptions} preemptions{horizon}"),
        }
    });
    let counted = [(statistics.new_states, "states searched"), (statistics.executions, "executions sampled")];
    let counted = counted
        .iter()
        .filter(|(count, _)| *count > 1)
        .map(|(count, what)| format!("no violation in the {count} {what}"));
    let first = is_second.then(|| "no violation in any execution without a stale read".to_owned());
    let facts: Vec<_> = first.into_iter().chain(bounded).chain(counted).collect();
    let data = serde_json::json!({
        "preemptions": clean.map(|bounds| bounds.preemptions),
        "steps": clean.and_then(|bounds| bounds.steps),
        "executions": statistics.executions,
        "sequentially_consistent": is_second,
        "share_reached": share,
    });
    let estimate = share.map(|share| {
        let percent = (share * 100.0) as u32;
        Block::Paragraph(format!(
            "The search had reached about {percent}% of the states in a sample of random executions."
        ))
    });
    let blocks = (!facts.is_empty()).then(|| [Block::List(facts)].into_iter().chain(estimate).collect())?;
    Some(Section { data, ..Section::new("established", blocks) })
}
