//! Each call on an object must seem to take effect at one moment between its call and its return, with the result
//! that the calls have one at a time (Herlihy and Wing). It may wait for ever only where it would wait there too.
//!
//! The listener remembers only what the rest of the execution is judged by, so executions of different calls
//! meet in one state.

mod history;
mod judge;
mod specification;
#[cfg(test)]
mod tests;
mod wording;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use interleaf_jvm::{Happening, Identities, Listener, Note, Observed, View};
use interleaf_scheduler::Event;

pub use history::{History, Operation};
use judge::Judge;
pub use specification::{Move, Specification};
pub use wording::{Names, Unexplained};

/// It hears the notes of a [`Script`](interleaf_jvm::Script).
pub struct Linearizability {
    /// It must reach one call further than the script, if it has threads, and as far otherwise.
    pub specification: Arc<Specification>,
    pub names: Arc<Names>,
}

impl Linearizability {
    pub const NAME: &str = "interleaf.LinearizabilityProperty";
}

#[derive(Clone, Default)]
pub struct Memory {
    judge: Judge,
    /// Only for the report, so it tells no states apart.
    construction: usize,
    last: Option<Arc<Entry>>,
}

/// A call or a return, with those before it.
struct Entry {
    slot: usize,
    deed: Deed,
    earlier: Option<Arc<Entry>>,
}

enum Deed {
    Call(usize),
    Return(Box<str>),
}

impl Hash for Memory {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.judge.hash(hasher);
    }
}

impl Memory {
    fn add(&mut self, slot: usize, deed: Deed) {
        self.last = Some(Arc::new(Entry { slot, deed, earlier: self.last.take() }));
    }

    fn history(&self, is_stuck: bool) -> History {
        let entries: Vec<_> =
            std::iter::successors(self.last.as_deref(), |entry| entry.earlier.as_deref()).collect();
        let mut operations = Vec::<Operation>::new();
        for (time, &Entry { slot, ref deed, .. }) in entries.into_iter().rev().enumerate() {
            match deed {
                Deed::Call(call) => operations.push(Operation { slot, call: *call, began: time, end: None }),
                Deed::Return(result) => {
                    let open = operations.iter_mut().rfind(|operation| operation.slot == slot);
                    open.expect("a call comes before its return").end = Some((time, result.to_string()));
                }
            }
        }
        History { construction: self.construction, operations, is_stuck }
    }
}

impl Listener for Linearizability {
    type Memory = Memory;
    type Finding = Unexplained;

    fn property(&self) -> &str {
        Self::NAME
    }

    fn observes(&self) -> Observed {
        Observed { notes: true, ..Observed::default() }
    }

    fn hear(&self, memory: &mut Memory, action: &Happening<'_>, _: &mut Identities, _: View<'_, '_>) {
        match action.what.note().filter(|_| !memory.judge.is_refuted()) {
            Some(Note::Built { construction, .. }) => {
                (memory.judge, memory.construction) =
                    (Judge::new(&self.specification, construction), construction);
            }
            Some(Note::Call { slot, call }) => {
                memory.judge.call(slot, call);
                memory.add(slot, Deed::Call(call));
            }
            Some(Note::Return { slot, result }) => {
                memory.judge.answer(&self.specification, slot, result);
                memory.add(slot, Deed::Return(result.into()));
            }
            Some(Note::Ready { .. }) | None => {}
        }
    }

    fn judge(&self, event: Event, memory: &Memory, _: View<'_, '_>) -> Vec<Unexplained> {
        let is_stuck = match event {
            _ if memory.judge.is_refuted() => false,
            Event::Ended if !self.lets_threads_wait(memory) => true,
            _ => return Vec::new(),
        };
        vec![Unexplained {
            history: memory.history(is_stuck),
            specification: self.specification.clone(),
            names: self.names.clone(),
        }]
    }

    fn lets_threads_wait(&self, memory: &Memory) -> bool {
        memory.judge.may_stop(&self.specification)
    }
}
