//! Finds conditions that make the claims inductive. All candidates are assumed at once, and each that a
//! step breaks is dropped, until none is (Flanagan and Leino's Houdini). Of those that are left, only the
//! ones that the claims need are kept.

use rustc_hash::FxHashSet;

use super::candidates::candidates;
use super::{Conditions, Induction};
use crate::Error;
use crate::formula::Formula;
use crate::path::Fact;
use crate::steps::{Ending, Step};

/// Nobody reads a longer list of conditions, so no time goes into shortening it.
const MOST_TO_SHORTEN: usize = 50;

impl Induction<'_, '_> {
    /// The texts of the conditions that are needed. If none suffice, the claims and all that holds with them.
    pub(super) fn strengthen(
        &mut self,
        claimed: Conditions,
    ) -> Result<Result<Vec<String>, Vec<usize>>, Error> {
        let (mut tried, mut holding) = (Vec::new(), Vec::new());
        let lots = candidates(self.executor, self.steps, &self.conditions[..claimed.len()]);
        for mut lot in lots.into_iter().filter(|lot| !lot.is_empty()) {
            let known = FxHashSet::from_iter(self.texts(&holding));
            lot.retain(|candidate| !candidate.causes.iter().any(|cause| known.contains(cause)));
            tried.extend(lot.iter().filter_map(|candidate| self.add(&candidate.text)));
            holding.clone_from(&tried);
            self.prune(claimed, &mut holding)?;
            if let Some(needed) = self.needed(claimed, &holding)? {
                let fewest = self.fewest(claimed, needed)?;
                return Ok(Ok(self.texts(&fewest)));
            }
        }
        Ok(Err([claimed, &holding].concat()))
    }

    fn texts(&self, conditions: Conditions) -> Vec<String> {
        conditions.iter().map(|&condition| self.conditions[condition].text().to_owned()).collect()
    }

    /// A candidate can fail to be a formula: a definition may hide a field, or a field be named like an operator.
    fn add(&mut self, text: &str) -> Option<usize> {
        self.conditions.push(Formula::parse("", text).ok()?);
        let (index, steps) = (self.conditions.len() - 1, self.steps);
        let mut starts = steps.all.iter().filter(|step| step.before.is_none());
        starts.all(|start| self.truth(index, start.after).is_ok()).then_some(index)
    }

    /// Leaves out each of `needed` that the others make up for, the most complex first.
    fn fewest(&mut self, claimed: Conditions, mut needed: Vec<usize>) -> Result<Vec<usize>, Error> {
        needed.sort_unstable();
        for index in (0..needed.len()).rev() {
            let fewer = [claimed, &needed[..index], &needed[index + 1..]].concat();
            if needed.len() <= MOST_TO_SHORTEN
                && self.briefly(|induction| induction.is_inductive(&fewer))? == Some(true)
            {
                needed.remove(index);
            }
        }
        Ok(needed)
    }

    fn prune(&mut self, claimed: Conditions, holding: &mut Vec<usize>) -> Result<(), Error> {
        let steps = self.steps.all.iter().filter(|step| step.ending != Ending::FailsAssertion);
        loop {
            let count = holding.len();
            for step in steps.clone() {
                while self.drop_broken(step, claimed, holding)? {}
            }
            if holding.len() == count {
                return Ok(());
            }
        }
    }

    /// Drops the conditions that one run of `step` breaks, and tells whether there was such a run.
    fn drop_broken(
        &mut self,
        step: &Step,
        claimed: Conditions,
        holding: &mut Vec<usize>,
    ) -> Result<bool, Error> {
        let failure = self.failure(step, &[claimed, holding].concat(), holding)?;
        let truths = self.all(holding, step.after)?;
        let Some(values) = self.solver.find_roughly(failure, &truths)? else { return Ok(false) };
        let mut truths = truths.into_iter();
        holding.retain(|_| truths.next().is_some_and(|truth| values.holds(truth)));
        Ok(true)
    }

    /// Adds one of `holding` for each state from which a step fails, until none does. This is the proof.
    fn needed(&mut self, claimed: Conditions, holding: Conditions) -> Result<Option<Vec<usize>>, Error> {
        let mut invariant = claimed.to_vec();
        loop {
            let count = invariant.len();
            for step in &self.steps.all {
                loop {
                    let failure = self.failure(step, &invariant, &invariant)?;
                    if self.solver.find(failure, &[])?.is_none() {
                        break;
                    }
                    let mut excuses = Vec::new();
                    for &condition in holding {
                        for &fact in &step.facts {
                            if let Fact::Invariant(state) = fact {
                                excuses.push((condition, self.truth(condition, state)?));
                            }
                        }
                    }
                    let truths: Vec<_> = excuses.iter().map(|excuse| excuse.1).collect();
                    let Some(values) = self.solver.find(failure, &truths)? else { break };
                    match excuses.into_iter().find(|&(_, truth)| !values.holds(truth)) {
                        Some((condition, _)) => invariant.push(condition),
                        None => return Ok(None),
                    }
                }
            }
            if invariant.len() == count {
                return Ok(Some(invariant.split_off(claimed.len())));
            }
        }
    }

    fn is_inductive(&mut self, invariant: Conditions) -> Result<bool, Error> {
        for step in &self.steps.all {
            let failure = self.failure(step, invariant, invariant)?;
            if self.solver.find_roughly(failure, &[])?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
