//! Shrinking by search: all paths with no switch, then with one, and so on up to the best known.

use rustc_hash::FxHashMap;

use super::{Cost, Shrinker};
use crate::{Choice, Finding, System};

struct Branching<M> {
    state: M,
    cost: Cost,
    /// The next to try is last.
    untried: Vec<Choice>,
}

impl<S: System> Shrinker<'_, S> {
    /// A path as good as the best replaces it too, so that the result does not depend on the search
    /// that made the finding.
    pub(super) fn search_for_minimum(&mut self) {
        let best = Cost::of(&self.best.path);
        for switches in 0..=best.switches {
            let steps = if switches == best.switches { best.steps } else { self.most_steps() };
            if self.search_within(Cost { switches, steps }) || !self.has_budget() {
                return;
            }
        }
    }

    fn search_within(&mut self, mut limit: Cost) -> bool {
        self.system.rewind(&self.initial);
        let mut cheapest = FxHashMap::default();
        let mut path: Vec<Choice> = Vec::new();
        let mut stack = vec![self.branching(Cost::default(), None)];
        let mut found = false;
        while self.has_budget() {
            path.truncate(stack.len().saturating_sub(1));
            let Some(top) = stack.last_mut() else { break };
            let Some(choice) = top.untried.pop() else {
                stack.pop();
                continue;
            };
            let cost = top.cost.after(path.last().copied(), choice);
            if cost.switches > limit.switches || cost.steps > limit.steps {
                continue;
            }
            self.system.rewind(&top.state);
            if !self.step(choice) {
                continue;
            }
            path.push(choice);
            if let Some(violation) = self.violation(Some(choice)) {
                self.best = Finding { violation, path: path.clone(), cycle: Vec::new() };
                limit.steps = cost.steps - 1;
                found = true;
                continue;
            }
            let arrival = (self.system.fingerprint(), choice.thread);
            if cheapest.get(&arrival).is_none_or(|&known| cost < known) {
                cheapest.insert(arrival, cost);
                stack.push(self.branching(cost, Some(choice)));
            }
        }
        found
    }

    /// Among equally good paths, this order favours the one that switches soonest.
    fn branching(&mut self, cost: Cost, last: Option<Choice>) -> Branching<S::Mark> {
        let mut untried = self.choices();
        untried.sort_by_key(|choice| last.is_some_and(|last| last.thread == choice.thread));
        untried.reverse();
        Branching { state: self.system.mark(), cost, untried }
    }
}
