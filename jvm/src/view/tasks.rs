//! The failures of tasks that nobody has read.

use super::View;
use crate::exec::Thrown;
use crate::ids::Ref;
use crate::jdk::TaskKind;
use crate::state::{Objects, Reach, Unread, Value, causes};

pub struct TaskFailure<'p> {
    pub exception: Ref,
    /// The exception, then its causes.
    pub chain: Vec<Thrown<'p>>,
}

/// The value of `FutureTask.state`, and the bit of `ForkJoinTask.status`, that say that it has failed.
const EXCEPTIONAL: i32 = 3;
const THROWN: i32 = 1 << 17;

impl<'p> View<'_, 'p> {
    /// Needs `Observed::task_failures`.
    #[inline]
    pub fn unread_failure_count(self) -> usize {
        if Unread::is_all_clear(&self) { 0 } else { self.unread().len() }
    }

    /// If `are_lost`, only those whose futures nothing leads to any more. That costs the size of the heap.
    pub fn unread_failures(self, are_lost: bool) -> Vec<TaskFailure<'p>> {
        let mut failures = self.unread();
        if are_lost && !failures.is_empty() {
            let known = &self.program.known;
            let lists = known.failures.map(|slot| self.heap.get_ref(known.vm, slot));
            let mut roots = Reach::roots(&self.vm.state);
            roots.retain(|root| !lists.contains(root));
            let mut held = Reach::new(&self);
            held.add(roots, |_, _| true);
            failures.retain(|failure| !failure.iter().any(|&object| held.has(object)));
        }
        let thrown = |exception| Thrown::new(&self, &self.vm.linker.map, exception, None);
        let failure = |[_, exception]: [Ref; 2]| TaskFailure {
            exception,
            chain: causes(&self, exception).map(thrown).collect(),
        };
        failures.into_iter().map(failure).collect()
    }

    fn unread(self) -> Vec<[Ref; 2]> {
        let of_kind = |kind| match Unread::of(kind, &self) {
            Unread::Some(failures) => {
                failures.into_iter().filter(|&failure| has_failed(&self, kind, failure)).collect()
            }
            Unread::Excused => Vec::new(),
        };
        TaskKind::ALL.into_iter().flat_map(of_kind).collect()
    }
}

/// A task that had been cancelled or completed by then does not keep its exception.
fn has_failed(objects: &Objects<'_>, kind: TaskKind, [task, exception]: [Ref; 2]) -> bool {
    match kind {
        TaskKind::Future => objects.field_value(task, "state") == Some(Value::Int(EXCEPTIONAL)),
        TaskKind::Fork => {
            matches!(objects.field_value(task, "status"), Some(Value::Int(status)) if status & THROWN != 0)
        }
        TaskKind::Stage => {
            let kept =
                objects.field_object(task, "result").and_then(|result| objects.field_object(result, "ex"));
            task == exception
                || kept.is_some_and(|kept| causes(objects, kept).any(|cause| cause == exception))
        }
    }
}
