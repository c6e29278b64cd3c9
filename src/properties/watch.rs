//! Follows the conditions of one property along a run, for the trace that shows it failing.

use interleaf_jvm::{Cell, Machine};
use interleaf_scheduler::Fault;
use rustc_hash::FxHashSet;

use super::term::{Operation, Term};
use super::{Bound, Properties};
use crate::report::Label;

const MOST_PARTS: usize = 12;

/// A condition takes its first value, or a new one.
pub struct Turn {
    /// How many steps lead there.
    pub steps: usize,
    pub condition: usize,
    pub truth: Option<bool>,
    /// What it was read from.
    pub reads: FxHashSet<Cell>,
}

pub struct Watch<'a> {
    properties: &'a Properties,
    bound: &'a Bound,
    is_invariant: bool,
    truths: Vec<Option<Option<bool>>>,
    pub turns: Vec<Turn>,
    /// The variables, calls and questions of the conditions, with their values at the end.
    pub parts: Vec<Label>,
}

impl<'a> Watch<'a> {
    pub(super) fn new(properties: &'a Properties, bound: &'a Bound, is_invariant: bool) -> Self {
        Self {
            properties,
            bound,
            is_invariant,
            truths: vec![None; bound.terms.len()],
            turns: Vec::new(),
            parts: Vec::new(),
        }
    }

    /// As the user wrote them.
    pub fn conditions(&self) -> impl Iterator<Item = &str> {
        self.bound.terms.iter().map(|term| term.place.text())
    }

    /// Looks at the state after so many steps.
    pub fn look(&mut self, machine: &mut Machine<'_>, steps: usize) -> Result<(), Fault> {
        let mut evaluator = self.properties.evaluator(machine, self.bound);
        for (condition, term) in self.bound.terms.iter().enumerate() {
            let (truth, reads) = (evaluator.truth(term)?.ok(), std::mem::take(&mut evaluator.reads));
            if self.truths[condition].replace(truth) != Some(truth) {
                self.turns.push(Turn { steps, condition, truth, reads });
            }
        }
        Ok(())
    }

    /// Whether the property is an invariant that is false now. A search may notice that only a step later.
    pub fn is_broken(&self) -> bool {
        self.is_invariant && self.truths == [Some(Some(false))]
    }

    /// Notes the parts, in the run's last state.
    pub fn conclude(&mut self, machine: &mut Machine<'_>) {
        let mut evaluator = self.properties.evaluator(machine, self.bound);
        let mut pending: Vec<&Term> = self.bound.terms.iter().rev().collect();
        while let Some(term) = pending.pop().filter(|_| self.parts.len() < MOST_PARTS) {
            use Operation::*;
            let name = term.place.text();
            match &term.operation {
                Not(..) | Logic(..) | Compare(..) | Compute(..) | Conditional(..) => {
                    pending.extend(term.operands().into_iter().rev())
                }
                Constant(_) | Text(_) => {}
                _ if self.parts.iter().any(|part| part.name == name) => {}
                // An enum's constant would only say its name again.
                _ => self.parts.extend(
                    evaluator
                        .show_if_defined(term)
                        .filter(|value| name.rsplit('.').next() != Some(value))
                        .map(|value| Label { name: name.into(), value }),
                ),
            }
        }
    }
}
