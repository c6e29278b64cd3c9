//! What an operation did, for traces and listeners.

use crate::ids::{MethodId, Ref};
use crate::linkage::Note;
use crate::program::Program;
use crate::state::{Cell, Value};

/// A lock is the object with the monitor, or the synchroniser behind an explicit lock.
#[derive(Clone, Debug, PartialEq)]
pub enum What {
    /// Of an object that other threads can reach. An atomic update is a read and then a write.
    Read(Cell, Value),
    Write(Cell, Value),
    /// The access before this acted on an older write, and missed this value that another thread had written.
    Miss {
        cell: Cell,
        newer: Value,
        writer: u32,
    },
    /// The first hold is taken.
    Lock(Ref),
    /// The last hold is given up, also for a wait.
    Unlock(Ref),
    FailToLock(Ref),
    /// Takes or gives up the read side of a lock that has no queue.
    Share(Ref),
    Unshare(Ref),
    /// Begins to wait on a monitor or condition.
    Wait(Ref),
    /// With the threads that it wakes.
    Notify(Ref, Vec<u32>),
    /// Asks the machine about this thread or synchroniser: whether it is alive, held, and the like.
    Inquire(Ref),
    /// Begins to initialise the user's class with this mirror.
    Initialize(Ref),
    Start(u32),
    Join(u32),
    End,
    Interrupt(Ref),
    /// Returns from `park`.
    Park(Ref),
    Unpark(u32),
    Sleep,
    TimeOut,
    /// Takes this value of a data choice.
    Choose(String),
    Throw(Ref),
    Print(String),
    /// Enters or leaves a method that a listener observes.
    Call(MethodId),
    Return(MethodId),
    /// What a scenario tells the listeners: see [`Note`](crate::Note). No recording has these.
    Note(i32, Option<String>),
    /// Jumps or calls. Only a recording of loops has these.
    Jump,
}

impl What {
    pub fn note(&self) -> Option<Note<'_>> {
        if let What::Note(number, text) = self { Note::read(*number, text) } else { None }
    }

    pub(crate) fn refs_mut(&mut self) -> impl Iterator<Item = &mut Ref> {
        use What::*;
        let refs = match self {
            Read(cell, Value::Ref(value))
            | Write(cell, Value::Ref(value))
            | Miss { cell, newer: Value::Ref(value), .. } => [Some(&mut cell.object), Some(value)],
            Read(cell, _) | Write(cell, _) | Miss { cell, .. } => [Some(&mut cell.object), None],
            Lock(object) | Unlock(object) | FailToLock(object) | Wait(object) | Notify(object, _) => {
                [Some(object), None]
            }
            Share(object) | Unshare(object) | Inquire(object) | Initialize(object) => [Some(object), None],
            Interrupt(object) | Park(object) | Throw(object) => [Some(object), None],
            Start(_) | Join(_) | End | Unpark(_) | Sleep | TimeOut | Choose(_) | Print(_) | Call(_)
            | Return(_) | Note(..) | Jump => [None, None],
        };
        refs.into_iter().flatten()
    }

    /// Whether some listener has asked to see this.
    pub(crate) fn is_observed(&self, program: &Program) -> bool {
        use What::*;
        let observed = &program.settings.observed;
        match self {
            Read(cell, _) | Write(cell, _) => match program.field_of(cell.location) {
                Some(field) => {
                    observed.fields.as_ref().is_some_and(|accepts| accepts(&program.field_name(field)))
                }
                None => observed.elements && program.location(cell.location).is_users_variable,
            },
            Lock(_) | Unlock(_) | Share(_) | Unshare(_) | FailToLock(_) | Wait(_) | Notify(..) => {
                observed.locks
            }
            Start(_) | Join(_) | End | Interrupt(_) | Park(_) | Unpark(_) => observed.threads,
            Call(_) | Return(_) | Note(..) => true,
            Miss { .. }
            | Inquire(_)
            | Initialize(_)
            | Jump
            | Sleep
            | TimeOut
            | Choose(_)
            | Throw(_)
            | Print(_) => false,
        }
    }
}
