//! The verdict on a property that no run of a whole graph is known to violate.
//!
//! Where conditions are unknown, it holds only if it would whatever their values. The one exception is the
//! states at the start of a run that look like the next one, as far as the property can tell.

use std::collections::BTreeMap;

use interleaf_scheduler::{Choice, Fault, System};
use rustc_hash::FxHashSet;

use crate::explorer::{Explorer, Setting};
use crate::graph::{INITIAL, StateId};
use crate::product::{QuietSteps, Reading};
use crate::property::{APPLIES, Formula};

/// What is known about one property.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Holds,
    /// It holds, but a part of it never matters. The sentence says which.
    Vacuous(String),
    /// One of the findings has the property's key as its identity.
    Violated,
    /// It depends on conditions that are unknown. With the number of states for each
    /// [obstacle](crate::Observer::obstacle).
    Unjudged(BTreeMap<String, usize>),
    Undecided,
}

pub(crate) fn unrefuted<S: System>(
    setting: &Setting<'_, S>,
    explorer: &mut Explorer<'_, S>,
    index: usize,
) -> Result<Verdict, Fault> {
    let Setting { specification, supervisor, .. } = setting;
    let property = &specification.properties[index];
    let is_unknown = |&state: &StateId| explorer.chart.graph.label(state, index) & APPLIES == 0;
    let unknown: Vec<_> = (0..explorer.chart.graph.len() as StateId).filter(is_unknown).collect();
    let quiet = quiet_steps(setting, explorer, index)?;

    let (graph, held) = (&explorer.chart.graph, explorer.memory());
    let may_fail = |formula: &Formula, reading| {
        let watch = |bytes| supervisor.check(held + bytes, 0);
        specification.refute_formula(graph, index, formula, reading, &watch).map(|lasso| lasso.is_some())
    };
    // An invariant asks nothing of a run on which it is never judged. A formula may wait for something.
    let must_begin = !property.formula.is_invariant() || unknown.len() == graph.len();
    if !unknown.is_empty()
        && may_fail(&property.formula, Reading::Possible)?
        && may_fail(&property.formula, Reading::PossibleAfter { quiet: &quiet, must_begin })?
    {
        return count_obstacles(setting, explorer, index, &unknown).map(Verdict::Unjudged);
    }
    for trigger in &property.triggers {
        let never = Formula::Not(trigger.witness.clone().into());
        if !may_fail(&never, Reading::PossibleAfter { quiet: &quiet, must_begin: false })? {
            return Ok(Verdict::Vacuous(format!("{} holds vacuously: {trigger}", property.source.key)));
        }
    }
    Ok(Verdict::Holds)
}

/// Those of the graph so far.
pub(crate) fn quiet_steps<S: System>(
    setting: &Setting<'_, S>,
    explorer: &mut Explorer<'_, S>,
    property: usize,
) -> Result<QuietSteps, Fault> {
    let held = explorer.memory();
    let (mut quiet, mut seen, mut pending) =
        (QuietSteps::default(), FxHashSet::from_iter([INITIAL]), vec![INITIAL]);
    while let Some(state) = pending.pop() {
        if explorer.chart.graph.label(state, property) & APPLIES != 0 {
            continue;
        }
        setting.supervisor.check(held + quiet.capacity() * size_of::<(StateId, Choice)>(), 0)?;
        explorer.go_to(state)?;
        let graph = &explorer.chart.graph;
        for edge in graph.edges(state) {
            if setting.specification.is_quiet(explorer.system, graph, property, (state, edge))? {
                quiet.insert((state, edge.choice));
                pending.extend(seen.insert(edge.target).then_some(edge.target));
            }
        }
    }
    Ok(quiet)
}

fn count_obstacles<S: System>(
    setting: &Setting<'_, S>,
    explorer: &mut Explorer<'_, S>,
    property: usize,
    states: &[StateId],
) -> Result<BTreeMap<String, usize>, Fault> {
    let mut counts = BTreeMap::new();
    for &state in states {
        setting.supervisor.check(explorer.memory(), 0)?;
        explorer.go_to(state)?;
        *counts.entry(setting.specification.observer.obstacle(explorer.system, property)?).or_default() += 1;
    }
    Ok(counts)
}
