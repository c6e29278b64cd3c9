//! Proves invariants by the ordinary search, which has all the reductions and all the cores.
//!
//! It only ever shows that they hold. Whatever else it meets is left to the search of the whole graph, which can judge
//! conditions that have no value, and whose traces begin before `main`.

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
        let proof = outcome.findings.is_empty().then(|| self.prove(search, &outcome.system).ok()?);
        proof.flatten().unwrap_or_else(|| self.specification().check(search, outcome.system))
    }

    /// `None` unless the invariants hold, or a limit of the whole check is reached.
    fn prove<'p>(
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
            _ if !findings.is_empty() || !endless.is_empty() || system.needs_order() => return Ok(None),
            Ending::Exhausted => Verdict::Holds,
            Ending::Cut(cut) if *cut != Cut::MaxDepth(LONGEST_PATH) => Verdict::Undecided,
            _ => return Ok(None),
        };
        Ok(Some((outcome, vec![verdict; verdicts.len()])))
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
