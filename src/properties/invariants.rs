//! Checks invariants by the ordinary search, which has all the reductions and all the cores.
//!
//! Conditions that have no value, and the states before the first thread, are left to the search of the whole graph.

use interleaf_jvm::{Machine, Span};
use interleaf_scheduler::{
    Cut, Details, Ending, Event, Fault, Inspector, Limits, Options, Outcome, Search, Strategy, System,
    Violation,
};
use interleaf_temporal::{Kind, Verdict};

use super::{Properties, Verdicts};

/// The graph is searched first, up to this size.
const SMALL_GRAPH: u64 = 4096;

/// A longer path may never end, and would keep a depth-first search from the states near the start.
const LONGEST_PATH: u64 = 50_000;

impl Properties {
    /// Whether [`Self::search_invariants`] can do what is asked.
    pub(super) fn suits_ordinary_search(&self, options: &Options) -> bool {
        let Options { limits, multiple_errors, match_states, .. } = options;
        self.formulas.properties.iter().all(|property| property.kind == Kind::Invariant)
            && *match_states
            && !multiple_errors
            && limits.depth.is_none()
            && limits.max_new_states.is_none()
    }

    pub(super) fn search_invariants<'p>(
        &self,
        search: &Search<Machine<'p>>,
        machine: Machine<'p>,
    ) -> Verdicts<'p> {
        let mut brief = search.clone();
        brief.options.limits.max_new_states = Some(SMALL_GRAPH);
        let (outcome, verdicts) = self.specification().check(&brief, machine);
        if outcome.ending != Ending::Cut(Cut::MaxNewStates(SMALL_GRAPH)) {
            return (outcome, verdicts);
        }
        // The whole search meets any fault again.
        let quick = outcome.findings.is_empty().then(|| self.decide(search, &outcome.system).ok()?);
        let whole = || self.specification().check(search, outcome.system);
        match quick.flatten() {
            None => whole(),
            // The other invariants get their verdicts too, if the graph is not too large.
            Some(some) if some.1.contains(&Verdict::Violated) && some.1.contains(&Verdict::Undecided) => {
                Some(whole()).filter(|(all, _)| !all.findings.is_empty()).unwrap_or(some)
            }
            Some(all) => all,
        }
    }

    /// `None` unless the invariants hold, there is a violation, or a limit of the whole check is reached.
    fn decide<'p>(
        &self,
        search: &Search<Machine<'p>>,
        machine: &Machine<'p>,
    ) -> Result<Option<Verdicts<'p>>, Fault> {
        let sentry = Sentry(self);
        let before_threads = Search { inspectors: &[&sentry], hangs: None, ..search.clone() };
        let (start, verdicts) =
            self.specification().check(&before_threads, machine.fork_over(Span::MainAlone)?);
        if !start.is_proof() || verdicts.iter().any(|verdict| *verdict != Verdict::Holds) {
            return Ok(None);
        }
        let inspectors = [search.inspectors, &[&sentry]].concat();
        let limits = Limits { endless_depth: Some(LONGEST_PATH), ..search.options.limits.clone() };
        let options = Options { strategy: Strategy::DepthFirst, limits, ..search.options.clone() };
        let machine = machine.fork_over(Span::Threads { is_named: !self.named_threads.is_empty() })?;
        let outcome = Search { inspectors: &inspectors, options, ..search.clone() }.run(machine);
        let Outcome { system, findings, endless, ending, .. } = &outcome;
        let verdict = match ending {
            _ if system.needs_order() => return Ok(None),
            _ if !findings.is_empty() => return self.confirm(outcome),
            _ if !endless.is_empty() => return Ok(None),
            Ending::Exhausted => Verdict::Holds,
            Ending::Cut(cut) if *cut != Cut::MaxDepth(LONGEST_PATH) => Verdict::Undecided,
            _ => return Ok(None),
        };
        Ok(Some((outcome, vec![verdict; verdicts.len()])))
    }

    /// Puts the violated invariants in the place of the sentry's objection. `None` if there are none.
    fn confirm<'p>(&self, mut outcome: Outcome<Machine<'p>>) -> Result<Option<Verdicts<'p>>, Fault> {
        let first = &outcome.findings[0];
        if first.violation.property == Kind::Invariant.class_name() {
            outcome.findings = self.judge_all(&mut outcome.system, &first.path, &[])?;
        }
        let mut verdicts = vec![Verdict::Undecided; self.conditions.len()];
        for property in outcome.findings.iter().filter_map(|finding| self.property_of(finding)) {
            verdicts[property] = Verdict::Violated;
        }
        Ok((!outcome.findings.is_empty()).then_some((outcome, verdicts)))
    }

    fn surely_hold(&self, machine: &mut Machine<'_>) -> Result<bool, Fault> {
        self.note_thread_names(machine);
        for bound in &self.conditions {
            let mut evaluator = self.evaluator(machine, bound);
            for term in &bound.terms {
                if !matches!(evaluator.truth(term)?, Ok(true)) {
                    return Ok(false);
                }
            }
            bound.implications.iter().try_for_each(|implication| implication.watch(&mut evaluator))?;
        }
        Ok(true)
    }
}

/// Objects to each state that has had a second thread, unless all the invariants are true in it.
struct Sentry<'a>(&'a Properties);

impl<'p> Inspector<Machine<'p>> for Sentry<'_> {
    fn inspect(&self, event: Event, machine: &mut Machine<'p>, violations: &mut Vec<Violation>) {
        let is_due = !matches!(event, Event::Stepped(_)) && machine.view().thread_count() > 1;
        if is_due && self.0.surely_hold(machine) != Ok(true) {
            violations.push(Violation {
                property: Kind::Invariant.class_name().into(),
                details: Details::of("an invariant may not hold"),
                identity: String::new(),
                witnesses: Vec::new(),
            });
        }
    }
}
