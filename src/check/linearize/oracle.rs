//! Gives the specification that the calls are held to, and makes sure that it is fair to them.

use std::sync::Arc;

use interleaf_jvm::{Program, Variation};
use interleaf_listeners::{History, Names, Specification};
use interleaf_scheduler::Fault;

use super::learning::Learner;
use crate::budget::Allowance;
use crate::search::{Searcher, changes_for, needs};

pub struct Oracle<'a> {
    searcher: &'a Searcher<'a>,
    names: Arc<Names>,
    learner: Learner<'a>,
    /// The last one, and how many calls it reaches.
    known: Option<(usize, Arc<Specification>)>,
    /// The call that made it need threads.
    pub threaded_by: Option<usize>,
}

impl<'a> Oracle<'a> {
    /// `program` has the scenario's class for the specification.
    pub fn new(searcher: &'a Searcher<'a>, program: &'a Program, names: Arc<Names>) -> Result<Self, Fault> {
        let learner = learner(searcher, program, &names, (0..names.calls.len()).collect(), false)?;
        Ok(Oracle { searcher, names, learner, known: None, threaded_by: None })
    }

    /// One for scenarios of so many calls.
    pub fn specification(&mut self, calls: usize) -> Result<Arc<Specification>, Fault> {
        let depth = calls + usize::from(self.threaded_by.is_some());
        if let Some((_, known)) = self.known.as_ref().filter(|known| known.0 >= depth) {
            return Ok(known.clone());
        }
        let specification = self.learner.learn(depth, self.searcher.budget)?;
        if specification.starts.iter().all(Vec::is_empty) {
            let cause = self
                .learner
                .failure
                .as_ref()
                .map_or("does not return".into(), |thrown| format!("throws {thrown}"));
            let construction = self.names.constructions.last().expect("there is one");
            return Err(Fault::BadInput(format!(
                "{construction} {cause}. Give other arguments with --constructor."
            )));
        }
        let rows = specification
            .table
            .iter()
            .filter(|_| !specification.has_threads)
            .flat_map(|row| row.iter().enumerate());
        if let Some((call, _)) =
            rows.into_iter().find(|(_, moves)| moves.iter().any(|other| other.answers != moves[0].answers))
        {
            return Err(self.not_deterministic(call, "after the same calls"));
        }
        Ok(self.known.insert((depth, Arc::new(specification))).1.clone())
    }

    fn not_deterministic(&self, call: usize, when: &str) -> Fault {
        Fault::Unsupported(format!(
            "the class is not deterministic in one thread: {} can give another result {when}. Leave that method out of --operations.",
            self.names.calls[call]
        ))
    }

    /// Looks whether the specification, and not the class, is to blame for `history`. If a better one is
    /// found, that takes its place, and the result is true.
    pub fn reconsider(&mut self, history: &History) -> Result<bool, Fault> {
        let (program, budget) = (self.learner.machine.program, self.searcher.budget);
        let (depth, mut menu) = (
            history.operations.len(),
            Vec::from_iter(history.operations.iter().map(|operation| operation.call)),
        );
        menu.sort_unstable();
        menu.dedup();
        if self.threaded_by.is_some() {
            return Ok(false);
        }
        let plain = self.specification(depth)?;
        for change in changes_for(&self.learner.machine.view().assumptions(), &program.settings) {
            let mut varied = learner(self.searcher, program, &self.names, menu.clone(), false)?;
            let variation = Variation { change, ..Variation::default() };
            varied.machine = budget.watch(Allowance::STRICT, || varied.machine.fork_varied(variation))?;
            let learnt = match change {
                // A wait that ends for no reason gives a warning in the search, and no violation.
                interleaf_jvm::Change::SpuriousWaits => continue,
                _ => varied.learn(depth, budget),
            };
            // Some changes give a call endless choices. The search then decides.
            if let Some(call) = learnt.ok().and_then(|varied| plain.difference(&varied, &menu)) {
                return Err(self.not_deterministic(call, &format!("with {}", needs(change))));
            }
        }
        let threaded =
            learner(self.searcher, program, &self.names, menu.clone(), true)?.learn(depth + 1, budget)?;
        self.threaded_by = plain.difference(&threaded, &menu).filter(|_| history.is_explained(&threaded));
        if self.threaded_by.is_some() {
            self.learner =
                learner(self.searcher, program, &self.names, (0..self.names.calls.len()).collect(), true)?;
            self.known = None;
        }
        Ok(self.threaded_by.is_some())
    }

    /// Calls that check little, as far as the specification is known.
    pub fn warnings(&self) -> Vec<String> {
        let Some((_, specification)) = &self.known else { return Vec::new() };
        let warning = |(call, name): (usize, &String)| {
            let moves =
                (0..specification.table.len() as u32).flat_map(|state| specification.moves(state, 0, call));
            let results: Vec<_> =
                moves.filter_map(|found| Some(specification.result(found.answers[0]?))).collect();
            match results.first() {
                None if !specification.has_threads => {
                    Some(format!("{name} always waits, so little of it was checked."))
                }
                Some(first) if results.iter().all(|result| result.starts_with("throws ")) => {
                    Some(format!("{name} always {first}, so little of it was checked."))
                }
                _ => None,
            }
        };
        self.names.calls.iter().enumerate().filter_map(warning).collect()
    }
}

fn learner<'p>(
    searcher: &Searcher,
    program: &'p Program,
    names: &Names,
    menu: Vec<usize>,
    has_threads: bool,
) -> Result<Learner<'p>, Fault> {
    Learner::start(searcher, program, (names.constructions.len(), names.calls.len()), menu, has_threads)
}
