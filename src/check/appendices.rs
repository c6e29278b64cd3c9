//! The sections that JPF's listeners add to a report.

use interleaf_jvm::{Counter, Machine};
use serde_json::{Map, Value};

use crate::report::{Action, Block, Counterexample, Frame, Section, TraceStep};

pub const COUNTERS_TITLE: &str = "counters";

/// A table of some of the actions on the way to each error.
#[derive(Clone, Copy)]
pub(super) enum History {
    /// `DeadlockAnalyzer`.
    ThreadOps { hides_finished_locking: bool, most: usize },
    /// `ChoiceTracker`.
    Choices,
}

type Event<'a> = (&'a TraceStep, &'a Action);

impl History {
    pub fn section(self, number: usize, error: &Counterexample) -> Section {
        let steps = error.trace.steps.iter();
        let mut events: Vec<Event<'_>> =
            steps.flat_map(|step| step.actions.iter().map(move |action| (step, action))).collect();
        let title = match self {
            Self::Choices => {
                events.retain(|(_, action)| matches!(action, Action::Choose { .. }));
                "choice trace"
            }
            Self::ThreadOps { hides_finished_locking, most } => {
                events.retain(|(_, action)| synchronises(action));
                if hides_finished_locking {
                    events = without_finished_locking(events);
                }
                events.drain(..events.len().saturating_sub(most));
                "thread ops"
            }
        };
        let row = |(step, action): Event<'_>| {
            let place = step.place().map(Frame::position).unwrap_or_default();
            vec![error.trace.threads[step.thread].clone(), action.to_string(), place]
        };
        let table = Block::Table {
            columns: ["thread", "action", "place"].map(String::from).into(),
            rows: events.into_iter().map(row).collect(),
        };
        Section::new(format!("{title} #{number}"), vec![table])
    }
}

fn synchronises(action: &Action) -> bool {
    use Action::{Blocked, Join, Lock, Notify, Start, Unlock, Wait};
    matches!(
        action,
        Lock { .. }
            | Unlock { .. }
            | Wait { .. }
            | Notify { .. }
            | Start { .. }
            | Join { .. }
            | Blocked { .. }
    )
}

fn without_finished_locking(events: Vec<Event<'_>>) -> Vec<Event<'_>> {
    let mut kept: Vec<Event<'_>> = Vec::new();
    for (step, action) in events {
        let Action::Unlock { lock } = action else {
            kept.push((step, action));
            continue;
        };
        kept.retain(|(earlier, taken)| {
            earlier.thread != step.thread || !matches!(taken, Action::Lock { lock: held } if held == lock)
        });
    }
    kept
}

/// What outlived backtracking: the trackers' log and `Verify`'s counters.
pub(super) fn lasting_effects(machine: &Machine<'_>) -> impl Iterator<Item = Section> + use<> {
    let journal = Some(machine.journal()).filter(|journal| !journal.is_empty());
    let log = journal.map(|journal| Section::new("search log", vec![Block::Verbatim(journal.to_owned())]));
    log.into_iter().chain(counters(machine))
}

fn counters(machine: &Machine<'_>) -> Option<Section> {
    let (mut rows, mut data) = (Vec::new(), Map::new());
    for (counter, &value) in machine.counters() {
        let (kind, name) = match counter {
            Counter::Numbered(number) => ("counter", number.to_string()),
            Counter::Named(name) => ("value", name.clone()),
        };
        data.insert(format!("{kind}.{name}"), value.into());
        rows.push(vec![name, value.to_string()]);
    }
    let table = Block::Table { columns: vec!["counter".into(), "value".into()], rows };
    (!data.is_empty())
        .then(|| Section { data: Value::Object(data), ..Section::new(COUNTERS_TITLE, vec![table]) })
}
