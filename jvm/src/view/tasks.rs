//! The failures of tasks that nobody has read.

use super::View;
use crate::exec::Thrown;
use crate::ids::Ref;
use crate::jdk::{self, TaskKind};
use crate::state::{Objects, Reach, Unread, Value, causes, fork_status};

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
            // A task that is not done may yet fail, and so stand for its parts.
            failures.retain(|&[task, _]| wholes(&self, task).all(|status| status < 0));
        }
        let thrown = |exception| Thrown::new(&self, &self.vm.linker.map, exception, None);
        let failure = |[_, exception]: [Ref; 2]| TaskFailure {
            exception,
            chain: causes(&self, exception).map(thrown).collect(),
        };
        failures.into_iter().map(failure).collect()
    }

    fn unread(self) -> Vec<[Ref; 2]> {
        let of_kind = |kind| {
            Unread::of(kind, &self).0.into_iter().filter(move |&failure| has_failed(&self, kind, failure))
        };
        // A failure unwinds a whole tree of tasks, and nobody joins the other parts that failed.
        let abnormal = jdk::abnormal_status(self.program.release());
        let stands_alone = |&[task, _]: &[Ref; 2]| !wholes(&self, task).any(|status| status & abnormal != 0);
        TaskKind::ALL.into_iter().flat_map(of_kind).filter(stands_alone).collect()
    }
}

/// The status of each `ForkJoinTask` that this one is a part of.
fn wholes<'a>(objects: &'a Objects<'_>, task: Ref) -> impl Iterator<Item = i32> + 'a {
    const MOST_LEVELS: usize = 10_000;
    let whole = |&part: &Ref| {
        let is_completer = objects.program.extends(objects.class_of(part), jdk::COUNTED_COMPLETER);
        let completer = objects.field_object(part, "completer").filter(|_| is_completer);
        completer.or_else(|| objects.field_object(part, "forker$"))
    };
    std::iter::successors(Some(task), whole)
        .skip(1)
        .take(MOST_LEVELS)
        .filter_map(|task| fork_status(objects, task))
}

/// A task that had been cancelled or completed by then does not keep its exception. A failed assertion counts all the same.
fn has_failed(objects: &Objects<'_>, kind: TaskKind, [task, exception]: [Ref; 2]) -> bool {
    match kind {
        _ if objects.class_of(exception).name == jdk::ASSERTION => true,
        TaskKind::Future => objects.field_value(task, "state") == Some(Value::Int(EXCEPTIONAL)),
        TaskKind::Fork => fork_status(objects, task).is_some_and(|status| status & THROWN != 0),
        TaskKind::Stage => {
            let kept =
                objects.field_object(task, "result").and_then(|result| objects.field_object(result, "ex"));
            task == exception
                || kept.is_some_and(|kept| causes(objects, kept).any(|cause| cause == exception))
        }
    }
}
