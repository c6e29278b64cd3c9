//! What a thread that cannot go on waits for.

use super::Cell;
use super::weak::{Place, Request};
use crate::ids::Ref;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Until {
    #[default]
    Ready,
    /// A data choice with this many options.
    Choice(u32),
    /// The choice of the waiter that `notify` wakes.
    Notifying(Ref),
    /// The choice of the write that an access sees.
    Seeing {
        object: Ref,
        slot: u32,
        byte: u8,
        request: Request,
    },
    Unlocked(Ref),
    /// It has left its wait set or condition, and this lock is free.
    Notified(Ref),
    /// A field of this latch, semaphore or future has the value that it waits for.
    Reached {
        object: Ref,
        slot: u32,
        goal: Goal,
    },
    /// The thread with this index has ended.
    Ended(u32),
    /// It has been unparked. The object is the blocker, or null.
    Unparked(Ref),
    /// No other thread is initialising the class with this mirror.
    Initialized(Ref),
    /// Every other thread that is no daemon has ended.
    Last,
    /// Only time can pass.
    Slept,
}

/// A test of an int.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Zero,
    AtLeast(i32),
}

impl Goal {
    pub(super) fn holds(self, word: u64) -> bool {
        match self {
            Goal::Zero => word == 0,
            Goal::AtLeast(least) => word as i32 >= least,
        }
    }
}

impl Until {
    pub(crate) fn seeing(cell: Cell, request: Request) -> Until {
        Until::Seeing { object: cell.object, slot: cell.slot(), byte: (cell.offset % 8) as u8, request }
    }

    pub(super) fn access(self) -> Option<(Place, Request)> {
        let Until::Seeing { object, slot, byte, request } = self else { return None };
        Some(((object, u64::from(slot) * 8 + u64::from(byte)), request))
    }

    pub(crate) fn object_mut(&mut self) -> Option<&mut Ref> {
        use Until::*;
        match self {
            Notifying(object) | Unlocked(object) | Notified(object) | Unparked(object) => Some(object),
            Reached { object, .. } | Seeing { object, .. } | Initialized(object) => Some(object),
            Ready | Choice(_) | Ended(_) | Last | Slept => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timeout {
    #[default]
    Never,
    /// May fire whenever the thread would block.
    Short,
    /// Fires only as a last resort.
    Long,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Need {
    pub until: Until,
    pub is_interruptible: bool,
    pub timeout: Timeout,
}

impl Need {
    #[inline]
    pub(crate) fn is_known(&self) -> bool {
        self.until != Until::Ready
    }
}

/// The ways in which a wait may be cut short.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Patience {
    pub is_interruptible: bool,
    pub nanos: Option<i64>,
}

/// How a wait ended. The values are those of `interleaf.vm.Vm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wake {
    Done = 0,
    Interrupted = 1,
    TimedOut = 2,
}
