//! What the next instruction means to other threads.

use interleaf_classfile::{FieldAccess, Insn, Invoke, Member};

use super::Executor;
use crate::Error;
use crate::path::{Cell, Object, Path, Value};
use crate::subject::is_static;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lock {
    Monitor(Value),
    /// The index of a `ReentrantLock`, whose monitor is another lock.
    Explicit(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// With the index of the element, if that is a constant.
    Touch {
        cell: Cell,
        element: Option<i64>,
        writes: bool,
    },
    Lock(Lock),
    Unlock(Lock),
    Wait(Lock),
    Signal(Lock),
    /// The index of a `Thread` among the objects.
    Start(usize),
    Join(usize),
}

impl Executor<'_> {
    pub fn action(self, path: &Path) -> Result<Option<Action>, Error> {
        let insn = path.frames.last().and_then(|frame| frame.insn()).filter(|_| path.throwing.is_none());
        let Some(insn) = insn else { return Ok(None) };
        let taken = usize::from(insn.stack_effect().ok_or_else(|| path.corrupt())?.0);
        let operand = |index: usize| path.peek(taken - 1 - index);
        Ok(match insn {
            Insn::Field(access, member) => {
                let is_proved =
                    |&index: &usize| is_static(&self.subject.class.fields[index]) != self.has_instances;
                let writes = matches!(access, FieldAccess::Put | FieldAccess::PutStatic);
                let field = self.subject.field(member).filter(is_proved);
                field.map(|index| Action::Touch { cell: Cell::Field(index), element: None, writes })
            }
            Insn::ArrayLoad(_) | Insn::ArrayStore(_) => match *operand(0)? {
                Value::Object(array) if self.shared_objects.is_some_and(|shared| array < shared) => {
                    let element = operand(1)?.term().and_then(|index| self.terms.value(index));
                    let writes = matches!(insn, Insn::ArrayStore(_));
                    Some(Action::Touch { cell: Cell::Elements(array), element, writes })
                }
                _ => None,
            },
            Insn::MonitorEnter => Some(Action::Lock(Lock::Monitor(operand(0)?.clone()))),
            Insn::MonitorExit => Some(Action::Unlock(Lock::Monitor(operand(0)?.clone()))),
            Insn::Invoke(Invoke::Virtual | Invoke::Special, callee) => of_call(path, callee, operand(0)?),
            _ => None,
        })
    }
}

fn of_call(path: &Path, callee: &Member, receiver: &Value) -> Option<Action> {
    let monitor = Lock::Monitor(receiver.clone());
    match (&callee.name[..], &callee.descriptor[..]) {
        // These are final in `Object`.
        ("wait", "()V" | "(J)V" | "(JI)V") => return Some(Action::Wait(monitor)),
        ("notify" | "notifyAll", "()V") => return Some(Action::Signal(monitor)),
        _ => {}
    }
    let Value::Object(index) = *receiver else { return None };
    Some(match (path.state.object(receiver)?, &callee.name[..]) {
        (Object::Lock, "lock" | "lockInterruptibly" | "tryLock") => Action::Lock(Lock::Explicit(index)),
        (Object::Lock, "unlock") => Action::Unlock(Lock::Explicit(index)),
        (&Object::Condition { lock }, "await" | "awaitUninterruptibly" | "awaitNanos") => {
            Action::Wait(Lock::Explicit(lock))
        }
        (&Object::Condition { lock }, "signal" | "signalAll") => Action::Signal(Lock::Explicit(lock)),
        (Object::Thread(_), "start") => Action::Start(index),
        (Object::Thread(_), "join") if callee.descriptor == "()V" => Action::Join(index),
        _ => return None,
    })
}
