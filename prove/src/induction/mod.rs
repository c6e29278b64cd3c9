//! The proof itself: which questions the solver is asked, and what its answers mean.

mod candidates;
mod strengthen;
mod witness;

use std::collections::BTreeSet;

use interleaf_scheduler::Fault;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::execute::Executor;
use crate::formula::{Formula, Scope};
use crate::path::{Fact, Object, State, Value};
use crate::solver::Solver;
use crate::steps::{Ending, Step, Steps};
use crate::term::Term;
use crate::{Claims, Error, Outcome};
pub use witness::{Change, Witness};

/// Conditions go by their index in [`Induction::conditions`].
type Conditions<'a> = &'a [usize];

struct Induction<'a, 's> {
    executor: Executor<'a>,
    steps: &'a Steps,
    claims: &'a Claims,
    solver: &'a mut Solver<'s>,
    /// The parts of the user's claims, and then the candidates for strengthening them.
    conditions: Vec<Formula>,
    /// By condition and state.
    truths: FxHashMap<(usize, usize), Term>,
}

pub fn decide(
    executor: Executor,
    steps: &Steps,
    claims: &Claims,
    solver: &mut Solver,
) -> Result<Outcome, Error> {
    let conditions: Vec<_> =
        claims.invariants.iter().chain(&claims.goals).flat_map(Formula::conjuncts).collect();
    let claimed = Vec::from_iter(0..conditions.len());
    let mut induction =
        Induction { executor, steps, claims, solver, conditions, truths: FxHashMap::default() };
    // A mistake in a formula comes before any verdict.
    steps.all.iter().take(1).try_for_each(|step| induction.all(&claimed, step.after).map(drop))?;

    let (starts, moves): (Vec<_>, Vec<_>) = steps.all.iter().partition(|step| step.before.is_none());
    if let Some((step, witness)) = induction.counterexample(&starts, &claimed, &claimed)? {
        return Ok(match step.is_guessed {
            true => Outcome::NotInductive { witness, advice: Vec::new() },
            false => Outcome::Broken { witness, is_satisfiable: induction.is_satisfiable(&claimed, step)? },
        });
    } else if let Some(reason) = induction.emptiness(&starts, &claimed)? {
        return Ok(Outcome::Empty(reason));
    }
    let Some((_, witness)) = induction.counterexample(&moves, &claimed, &claimed)? else {
        return Ok(Outcome::Inductive);
    };
    if claims.goals.is_empty() {
        let advice = induction.briefly(|induction| induction.strengthen(&claimed))?;
        return Ok(Outcome::NotInductive {
            witness,
            advice: advice.and_then(Result::ok).unwrap_or_default(),
        });
    }
    Ok(match induction.strengthen(&claimed)? {
        Ok(conditions) => Outcome::Strengthened { conditions, witness },
        // A state that also satisfies all that was found to hold is likelier to be reachable.
        Err(holding) => {
            let likelier =
                induction.briefly(|induction| induction.counterexample(&moves, &holding, &claimed))?;
            Outcome::NotInductive {
                witness: likelier.flatten().map_or(witness, |found| found.1),
                advice: Vec::new(),
            }
        }
    })
}

impl<'a> Induction<'a, '_> {
    fn scope<'b>(&'b self, state: &'b State) -> Scope<'b> {
        let (definitions, places) = (&self.claims.definitions, Some(&self.steps.places));
        Scope { executor: self.executor, definitions, places, state: Some(state), parameters: &[] }
    }

    fn evaluate(&self, formula: &Formula, state: &State) -> Result<Term, Error> {
        self.scope(state).truth(formula)
    }

    fn truth(&mut self, condition: usize, state: usize) -> Result<Term, Error> {
        if let Some(&truth) = self.truths.get(&(condition, state)) {
            return Ok(truth);
        }
        let truth = self.evaluate(&self.conditions[condition], &self.steps.states[state])?;
        self.truths.insert((condition, state), truth);
        Ok(truth)
    }

    fn all(&mut self, conditions: Conditions, state: usize) -> Result<Vec<Term>, Error> {
        conditions.iter().map(|&condition| self.truth(condition, state)).collect()
    }

    /// That the state is one that the proof is about.
    fn is_admitted(&self, state: &State) -> Result<Term, Error> {
        let terms = self.executor.terms;
        let are_places = (0..self.steps.places.names().count())
            .map(|thread| Ok(self.steps.places.admit(terms, state, thread)));
        let assumptions = self.claims.assumptions.iter().map(|assumption| self.evaluate(assumption, state));
        Ok(terms.and(are_places.chain(assumptions).collect::<Result<Vec<_>, _>>()?))
    }

    /// The facts as terms, if `invariant` is the invariant.
    fn known(&mut self, facts: &[Fact], invariant: Conditions) -> Result<Vec<Term>, Error> {
        let mut known = Vec::new();
        for &fact in facts {
            match fact {
                Fact::Holds(condition) => known.push(condition),
                Fact::Invariant(state) => {
                    known.extend(self.all(invariant, state)?);
                    known.push(self.is_admitted(&self.steps.states[state])?);
                }
            }
        }
        Ok(known)
    }

    /// That `step` starts within `invariant`, and fails an assertion or breaks one of `kept`.
    fn failure(&mut self, step: &Step, invariant: Conditions, kept: Conditions) -> Result<Term, Error> {
        let (terms, mut known) = (self.executor.terms, self.known(&step.facts, invariant)?);
        if step.ending != Ending::FailsAssertion {
            let unchanged = FxHashSet::from_iter(known.iter().copied());
            let changed = self.all(kept, step.after)?.into_iter().filter(|truth| !unchanged.contains(truth));
            known.extend([terms.not(terms.and(changed)), self.is_admitted(&self.steps.states[step.after])?]);
        }
        Ok(terms.and(known))
    }

    fn is_possible(&mut self, all: Vec<Term>) -> Result<bool, Error> {
        Ok(self.solver.find(self.executor.terms.and(all), &[])?.is_some())
    }

    /// A step that fails, if there is one. One that needs no large numbers is preferred.
    fn counterexample(
        &mut self,
        steps: &[&'a Step],
        invariant: Conditions,
        kept: Conditions,
    ) -> Result<Option<(&'a Step, Witness)>, Error> {
        /// How many failing steps are looked at for small numbers.
        const TRIES: usize = 8;
        let (mut found, mut undecided) = (Vec::new(), None);
        for &step in steps {
            let failure = self.failure(step, invariant, kept)?;
            match self.witness(step, failure, kept) {
                Ok(Some(witness)) if !witness.has_large_numbers => return Ok(Some((step, witness))),
                Ok(witness) => found.extend(witness.map(|witness| (step, witness))),
                Err(Error::Fault(limit @ Fault::Limit(_))) if undecided.is_none() => undecided = Some(limit),
                Err(error) if found.is_empty() => return Err(error),
                Err(_) => break,
            }
            if found.len() == TRIES {
                break;
            }
        }
        match (found.into_iter().next(), undecided) {
            (None, Some(limit)) => Err(limit.into()),
            (first, _) => Ok(first),
        }
    }

    /// Does something that only makes the report better, and gives up if the solver finds it hard.
    fn briefly<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<Option<T>, Error> {
        let patience = std::mem::replace(&mut self.solver.patience, std::time::Duration::from_millis(500));
        let result = work(self);
        self.solver.patience = patience;
        match result {
            Err(Error::Fault(Fault::Limit(_))) => Ok(None),
            result => result.map(Some),
        }
    }

    /// Why a proof would say nothing, if it would.
    fn emptiness(&mut self, starts: &[&Step], claimed: Conditions) -> Result<Option<String>, Error> {
        let (terms, steps) = (self.executor.terms, self.steps);
        let (mut returns, mut admitted) = (Vec::new(), Vec::new());
        for start in starts.iter().filter(|start| start.ending != Ending::FailsAssertion) {
            returns.push(terms.and(self.known(&start.facts, &[])?));
            admitted
                .push(terms.and([returns[returns.len() - 1], self.is_admitted(&steps.states[start.after])?]));
        }
        let initialiser = if self.executor.has_instances { "constructor" } else { "static initialiser" };
        if !self.is_possible(vec![terms.or(returns)])? {
            return Ok(Some(format!("no {initialiser} can return")));
        } else if !self.is_possible(vec![terms.or(admitted)])? {
            return Ok(Some(format!("no state that a {initialiser} leaves satisfies property.assume")));
        }
        for key in BTreeSet::from_iter(steps.guarded_calls.iter().map(|call| &call.0)) {
            let mut calls = Vec::new();
            for (_, facts) in steps.guarded_calls.iter().filter(|call| call.0 == *key) {
                calls.push(terms.and(self.known(facts, claimed)?));
            }
            if !self.is_possible(vec![terms.or(calls)])? {
                return Ok(Some(format!("no call can satisfy {key}")));
            }
        }
        if let Some(start) = starts.first().filter(|_| !self.claims.assumptions.is_empty()) {
            let state = self.any_state(start);
            let is_broken = terms.not(self.in_state(claimed, &state)?);
            if self.is_possible(vec![is_broken])?
                && !self.is_possible(vec![is_broken, self.is_admitted(&state)?])?
            {
                return Ok(Some("property.assume takes for granted what is to be proved".into()));
            }
        }
        Ok(None)
    }

    fn in_state(&self, conditions: Conditions, state: &State) -> Result<Term, Error> {
        let truths = conditions.iter().map(|&condition| self.evaluate(&self.conditions[condition], state));
        Ok(self.executor.terms.and(truths.collect::<Result<Vec<_>, _>>()?))
    }

    /// A state with the objects that `start` leaves, and any values.
    fn any_state(&self, start: &Step) -> State {
        let (executor, mut state) = (self.executor, self.steps.states[start.after].clone());
        for (index, field) in executor.fields().filter(|(_, field)| field.constant.is_none()) {
            if state.fields[index].term().is_some() {
                state.fields[index] = executor.any(&field.descriptor);
            }
        }
        state.places.iter_mut().chain(&mut state.trails).for_each(|place| *place = executor.any("I"));
        for object in &mut state.objects {
            if let (Object::Array { length, .. }, Value::Elements(elements)) = object {
                [*length, *elements] =
                    [*length, *elements].map(|old| executor.terms.unknown(executor.terms.sort(old)));
            }
        }
        state
    }

    fn is_satisfiable(&mut self, claimed: Conditions, start: &Step) -> Result<bool, Error> {
        let holds = self.in_state(claimed, &self.any_state(start))?;
        Ok(self.briefly(|induction| induction.is_possible(vec![holds]))?.unwrap_or(true))
    }
}
