//! The calls in which the steps of a trace happen, and the library calls that it leaves out.

use std::collections::BTreeSet;

use interleaf_jvm::CallId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{Kind, Outcome};
use super::draft::Draft;
use super::names::simple_name;
use super::staging::Staging;
use super::wording;
use crate::report::CallNode;

/// Beyond this many, only the calls that have steps are kept.
const MOST_CALLS: usize = 2000;
/// Deeper calls count as part of their callers.
const DEEPEST: usize = 48;

pub fn add(draft: &mut Draft, staging: &Staging) {
    let (script, trace) = (draft.script, &mut draft.error.trace);
    let invocations = &script.calls.invocations;
    let lanes: FxHashSet<_> = trace.steps.iter().map(|step| step.thread as u32).collect();
    let staged = BTreeSet::from_iter(staging.appearances.values().map(|appearance| appearance.call));
    let mut wanted = BTreeSet::new();
    for id in draft.origins.iter().filter_map(|origin| origin.call).chain(staged.into_iter().take(MOST_CALLS))
    {
        let chain = std::iter::successors(Some(id), |id| invocations.get(id)?.caller);
        chain.take_while(|&id| wanted.insert(id)).for_each(drop);
    }

    // The node that each call is, or is a part of, with its depth.
    let mut nodes = FxHashMap::<CallId, (usize, usize)>::default();
    for (id, call) in wanted.iter().filter_map(|id| invocations.get_key_value(id)) {
        let caller = call.caller.and_then(|caller| nodes.get(&caller)).copied();
        let depth = caller.map_or(0, |caller| caller.1 + 1);
        let is_shown =
            call.kind == Kind::Library || call.kind == Kind::Own && draft.sources.reveals(&call.callee);
        if !is_shown || depth > DEEPEST || !lanes.contains(&call.thread) {
            nodes.extend(caller.map(|caller| (*id, caller)));
            continue;
        }
        let outcome = call.outcome.map(|outcome| match outcome {
            Outcome::Returns(None) => "returns".to_owned(),
            Outcome::Returns(Some(value)) => format!("returns {}", draft.names.value(value)),
            Outcome::Throws(exception) if exception.is_null() || !script.view.has_object(exception) => {
                "throws".to_owned()
            }
            Outcome::Throws(exception) => {
                format!("throws {}", simple_name(script.view, script.view.class_of(exception)))
            }
        });
        let site = script.moments[call.span.start].stack.get(1).filter(|site| site.is_own);
        nodes.insert(*id, (trace.calls.len(), depth));
        trace.calls.push(CallNode {
            thread: call.thread as usize,
            caller: caller.map(|caller| caller.0),
            call: wording::call(script, &mut draft.names, call).expression(),
            outcome,
            place: site.map(|site| draft.sources.frame(site, false).position()),
            library: call.kind != Kind::Own,
            after_steps: draft.origins.partition_point(|origin| origin.moments.0 < call.span.start),
        });
    }
    for (step, origin) in trace.steps.iter_mut().zip(&draft.origins) {
        step.call = origin.call.and_then(|id| Some(nodes.get(&id)?.0));
    }
}
