//! The failures of tasks that nobody has read. They are kept in static fields, and so are rewound and hashed.

use interleaf_scheduler::Fault;

use super::Objects;
use crate::ids::Ref;
use crate::jdk::{self, TaskKind};
use crate::program::VM;

impl TaskKind {
    pub const ALL: [TaskKind; 3] = [TaskKind::Future, TaskKind::Stage, TaskKind::Fork];
}

/// The failures of one kind of task, each as a task and its exception.
pub struct Unread(pub Vec<[Ref; 2]>);

impl Unread {
    pub fn of(kind: TaskKind, objects: &Objects<'_>) -> Unread {
        let known = &objects.program.known;
        match objects.heap.get_ref(known.vm, known.failures[kind as usize]) {
            Ref::NULL => Unread(Vec::new()),
            list => {
                Unread(Vec::from_iter(objects.refs(list)).chunks(2).map(|pair| [pair[0], pair[1]]).collect())
            }
        }
    }

    /// Whether no task has failed, or all have been read.
    #[inline]
    pub fn is_all_clear(objects: &Objects<'_>) -> bool {
        let known = &objects.program.known;
        known.failures.iter().all(|&slot| objects.heap.get(known.vm, slot) == 0)
    }

    pub fn store(self, kind: TaskKind, objects: &mut Objects<'_>) -> Result<(), Fault> {
        let program = objects.program;
        let list = match self {
            Unread(failures) if failures.is_empty() => Ref::NULL,
            Unread(failures) => {
                objects.new_ref_array(program.array_of("java/lang/Object")?, &failures.concat())
            }
        };
        let vm = objects.eternal().mirror(program.load(VM)?)?;
        objects.set_ref(vm, program.known.failures[kind as usize], list);
        Ok(())
    }
}

/// Of a `ForkJoinTask`. It is negative once the task is done.
pub fn fork_status(objects: &Objects<'_>, task: Ref) -> Option<i32> {
    let slot = objects.program.named_field(jdk::FORK, "status").ok()?.slot;
    Some(objects.heap.get(task, slot) as i32)
}

/// An exception, and then its causes.
pub fn causes<'a>(objects: &'a Objects<'_>, exception: Ref) -> impl Iterator<Item = Ref> + 'a {
    const MOST_CAUSES: usize = 16;
    let cause = |&effect: &Ref| objects.field_object(effect, "cause").filter(|&cause| cause != effect);
    std::iter::successors(Some(exception), cause).take(MOST_CAUSES)
}
