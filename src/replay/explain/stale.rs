//! Says which accesses of an execution missed a newer write, and why Java allows that.

use interleaf_jvm::{Moment, What};

use crate::replay::draft::Draft;
use crate::replay::usage::what_of;

/// Further variables that are read stale are only marked in the trace.
const MOST_EXPLAINED: usize = 3;

pub fn explain(draft: &mut Draft) {
    let (moments, mut explained) = (draft.script.moments, Vec::new());
    for (index, moment) in moments.iter().enumerate() {
        let Some(&What::Miss { cell, newer, writer }) = what_of(moment) else { continue };
        if explained.contains(&cell) || explained.len() == MOST_EXPLAINED {
            continue;
        }
        explained.push(cell);
        let is_the_write = |earlier: &Moment| {
            earlier.thread == writer && what_of(earlier) == Some(&What::Write(cell, newer))
        };
        let step =
            moments[..index].iter().rposition(is_the_write).and_then(|write| draft.step_at(writer, write));
        let step = step.map(|step| format!(" in step {}", step + 1)).unwrap_or_default();
        let (reader, writer) = (draft.names.thread(moment.thread), draft.names.thread(writer));
        let (variable, value) = (draft.names.location(cell), draft.names.value_in(cell, newer));
        draft.error.notes.push(format!(
            "{reader} misses that {writer} set {variable} to {value}{step}. Nothing orders that write before its \
             access: no lock, volatile variable, start or join leads from the one to the other."
        ));
    }
    if !explained.is_empty() {
        draft.add_to_summary("This needs a stale read (vm.memory_model=sc leaves that out).");
    }
}
