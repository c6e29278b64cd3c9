//! How the list of unread failures changes.

use interleaf_scheduler::Fault;

use super::OnFailures;
use crate::ids::Ref;
use crate::jdk::{self, TaskKind};
use crate::state::{Objects, Unread, causes};

pub fn apply(objects: &mut Objects<'_>, thread: Ref, change: OnFailures) -> Result<(), Fault> {
    let program = objects.program;
    let running = || program.named_field("java/lang/Thread", "task$").map(|field| field.slot);
    let link = |name| program.named_field(jdk::FORK, name).map(|field| field.slot);
    match change {
        OnFailures::Note { kind, task, exception } => {
            let mut unread = Unread::of(kind, objects);
            let is_known = kind == TaskKind::Stage && unread.0.iter().any(|failure| failure[1] == exception);
            let names = causes(objects, exception).map(|cause| &*objects.class_of(cause).name);
            if is_known || jdk::is_no_failure(names) {
                return Ok(());
            }
            unread.0.push([task, exception]);
            unread.store(kind, objects)
        }
        OnFailures::Read(object) => {
            TaskKind::ALL.into_iter().try_for_each(|kind| read(objects, kind, object))
        }
        OnFailures::Excuse(stage) => {
            if stage.is_null() || !program.extends(objects.class_of(stage), jdk::STAGE) {
                return Ok(());
            }
            objects.heap.set(stage, program.named_field(jdk::STAGE, jdk::IS_EXCUSED)?.slot, 1, false);
            read(objects, TaskKind::Stage, stage)
        }
        OnFailures::Enter(task) => {
            objects.set_ref(task, link("outer$")?, objects.heap.get_ref(thread, running()?));
            objects.set_ref(thread, running()?, task);
            Ok(())
        }
        OnFailures::Leave(task) => {
            objects.set_ref(thread, running()?, objects.heap.get_ref(task, link("outer$")?));
            objects.set_ref(task, link("outer$")?, Ref::NULL);
            Ok(())
        }
        OnFailures::Fork(task) => {
            objects.set_ref(task, link("forker$")?, objects.heap.get_ref(thread, running()?));
            Ok(())
        }
    }
}

/// `object` is a task, or the exception of a stage.
fn read(objects: &mut Objects<'_>, kind: TaskKind, object: Ref) -> Result<(), Fault> {
    let Unread(failures) = Unread::of(kind, objects);
    let outcome =
        objects.field_object(object, "result").and_then(|result| objects.field_object(result, "ex"));
    let exceptions: Vec<_> = causes(objects, outcome.unwrap_or(object)).collect();
    let is_read = |&[task, exception]: &[Ref; 2]| match kind {
        TaskKind::Stage => exceptions.contains(&exception),
        TaskKind::Future | TaskKind::Fork => task == object,
    };
    let (read, unread): (Vec<_>, Vec<_>) = failures.into_iter().partition(is_read);
    if read.is_empty() { Ok(()) } else { Unread(unread).store(kind, objects) }
}
