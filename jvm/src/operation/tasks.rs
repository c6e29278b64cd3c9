//! How the list of unread failures changes.

use interleaf_scheduler::Fault;

use super::OnFailures;
use crate::ids::Ref;
use crate::jdk::{self, TaskKind};
use crate::state::{Objects, Unread, causes};

pub fn apply(objects: &mut Objects<'_>, change: OnFailures) -> Result<(), Fault> {
    match change {
        OnFailures::Note { kind, task, exception } => {
            let Unread::Some(mut failures) = Unread::of(kind, objects) else { return Ok(()) };
            let is_known = kind == TaskKind::Stage && failures.iter().any(|failure| failure[1] == exception);
            if is_known
                || causes(objects, exception).any(|cause| jdk::is_no_failure(&objects.class_of(cause).name))
            {
                return Ok(());
            }
            failures.push([task, exception]);
            Unread::Some(failures).store(kind, objects)
        }
        OnFailures::Read(object) => {
            TaskKind::ALL.into_iter().try_for_each(|kind| read(objects, kind, object))
        }
        OnFailures::Excuse(stage) => {
            let program = objects.program;
            if stage.is_null() || !program.extends(objects.class_of(stage), jdk::STAGE) {
                return Ok(());
            }
            objects.heap.set(stage, program.named_field(jdk::STAGE, jdk::IS_EXCUSED)?.slot, 1, false);
            read(objects, TaskKind::Stage, stage)
        }
        OnFailures::CombineStages => Unread::Excused.store(TaskKind::Stage, objects),
    }
}

/// `object` is a task, or the exception of a stage.
fn read(objects: &mut Objects<'_>, kind: TaskKind, object: Ref) -> Result<(), Fault> {
    let Unread::Some(failures) = Unread::of(kind, objects) else { return Ok(()) };
    let outcome =
        objects.field_object(object, "result").and_then(|result| objects.field_object(result, "ex"));
    let exceptions: Vec<_> = causes(objects, outcome.unwrap_or(object)).collect();
    let is_read = |&[task, exception]: &[Ref; 2]| match kind {
        TaskKind::Stage => exceptions.contains(&exception),
        TaskKind::Future | TaskKind::Fork => task == object,
    };
    let (read, unread): (Vec<_>, Vec<_>) = failures.into_iter().partition(is_read);
    // A failure unwinds a whole tree of the program's own tasks, and nobody joins the others that failed.
    let is_adapted = |task| objects.class_of(task).name.contains("ForkJoinTask$Adapted");
    match read.first() {
        None => Ok(()),
        Some(&[task, _]) if kind == TaskKind::Fork && !is_adapted(task) => {
            Unread::Excused.store(kind, objects)
        }
        Some(_) => Unread::Some(unread).store(kind, objects),
    }
}
