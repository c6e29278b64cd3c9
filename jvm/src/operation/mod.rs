//! Operations: all that a primitive can do to state that threads share.
//!
//! An operation names its target and its kind, and an access its memory order too. This folder says what
//! each one waits for and what it changes. `reduce::rules` says how it commutes with the others.

mod access;
mod effect;
mod event;
mod stop;
mod tasks;
mod time;

pub use access::{Access, Copying};
pub use effect::Effect;
pub use event::What;
pub use stop::{Flow, Stop};

use crate::ids::{MethodId, Ref};
use crate::jdk::{Family, TaskKind};
use crate::location::Location;
use crate::state::weak::Fence;
use crate::state::{Cell, Goal, Patience, State, Timeout, Until, Wake};

#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Access(Access),
    /// Gives false, and does nothing, if the elements must be copied one by one.
    Copy(Copying),
    /// Waits for a field of a latch, semaphore or future to meet a goal.
    AwaitValue {
        cell: Cell,
        goal: Goal,
        lasting: Lasting,
        patience: Patience,
    },
    IdentityHash(Ref),
    Fence(Fence),
    /// On a monitor, or the synchroniser of a plain lock.
    Lock(Ref, OnLock),
    /// On the wait set of a monitor, or on a condition.
    WaitSet(Ref, OnWaitSet),
    /// On a `Thread` object.
    Thread(Ref, OnThread),
    /// On the running thread.
    Own(OnSelf),
    /// On the class with this mirror.
    Class(Ref, OnClass),
    Clock(OnClock),
    /// On the failures of tasks that nobody has read.
    Failures(OnFailures),
    /// On the execution as a whole.
    Run(OnRun),
    /// Gives whether this round keeps track of a detail.
    IsTracked(Detail),
    /// Goes on only in a round that does.
    Track(Detail),
}

/// Whether a goal stays met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lasting {
    No,
    Yes,
    /// The thread that has met it rests with those that wait, so that no state tells which it was.
    AfterRest,
}

#[derive(Clone, Copy, Debug)]
pub enum OnLock {
    Acquire {
        holds: u16,
        patience: Patience,
    },
    Try,
    /// Gives whether the last hold is gone.
    Release {
        holds: u16,
    },
    /// Takes the read side of a read-write lock. No state keeps that, so it must be given up in the same step.
    Share {
        is_interruptible: bool,
    },
    Unshare,
    IsHeld,
    /// The library locks threads and print streams as it works on them. That can be left out for as long
    /// as the program itself does not.
    IsUsedByProgram,
}

#[derive(Clone, Copy, Debug)]
pub enum OnWaitSet {
    /// Gives up the monitor too.
    Enter,
    JoinCondition,
    /// Wakes the waiter in this place, if there is one.
    Notify(u32),
    NotifyAll,
    /// Wakes a condition's longest waiter, or all.
    Signal {
        all: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum OnThread {
    Start {
        is_daemon: bool,
    },
    Join(Patience),
    /// Gives the status `New`, `Runnable` or `Terminated`.
    Liveness,
    Status,
    Interrupt,
    IsInterrupted,
    Unpark,
    /// The program runs the thread's task itself.
    UseTask,
}

#[derive(Clone, Copy, Debug)]
pub enum OnSelf {
    /// Makes this object main's `Thread`.
    Attach(Ref),
    /// Gives the thread's object to the program.
    Identify,
    /// Gives its interrupt flag, and clears it.
    TakeInterrupt,
    /// Waits to be taken out of its wait set, and then for `lock` to be free. It leaves the
    /// wait set if that does not happen.
    AwaitNotice {
        lock: Ref,
        patience: Patience,
    },
    Park {
        blocker: Ref,
        patience: Patience,
    },
    Sleep(Patience),
    /// Waits until every other thread that is no daemon has ended.
    AwaitOthers,
    /// Lets others see that it waits.
    Suspend(Until),
    /// Ends a wait whose condition does not hold in this way or, with `None`, blocks. If the thread
    /// `measures_time`, a method on its stack will ask how long it waited.
    GiveUp {
        until: Until,
        patience: Patience,
        wake: Option<Wake>,
        measures_time: bool,
        /// It is a last resort.
        is_forced: bool,
    },
    /// From its first action that is not free, a section is one visible action.
    BeginAtomic,
    /// A section that excludes other threads at once, so that it is stuck if its first action blocks.
    BeginExclusive,
    EndAtomic,
    /// Sets the clock by which the library measures its waits to zero.
    ResetTimer,
    /// Gives the next of its random numbers.
    Draw,
    End {
        needs_monitor: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum OnClass {
    /// Waits for any other thread that is initialising it.
    AwaitInitializer,
    /// Gives whether initialising it falls to this thread.
    BeginInitializing,
    EndInitializing {
        has_failed: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum OnClock {
    /// Moves it on by this many nanoseconds, and gives it.
    Read(i64),
    /// Makes a scheduled task's deadline fall as time passes. If it `keeps_delay`, it falls for ever.
    AddDeadline { task: Ref, keeps_delay: bool },
}

#[derive(Clone, Copy, Debug)]
pub enum OnFailures {
    /// Comes before the task's future shows the failure.
    Note {
        kind: TaskKind,
        task: Ref,
        exception: Ref,
    },
    /// Of a task, or of a stage's exception.
    Read(Ref),
    /// Of a stage, now or later.
    Excuse(Ref),
    /// The running thread begins to run a `ForkJoinTask`, is done with it, or forks it.
    Enter(Ref),
    Leave(Ref),
    Fork(Ref),
}

#[derive(Clone, Copy, Debug)]
pub enum OnRun {
    ListThreads,
    Print {
        text: Ref,
        ends_line: bool,
    },
    /// Enters or leaves a place that a property watches.
    CrossThreshold,
    /// Enters or leaves a method that a listener observes.
    Call(MethodId),
    Return(MethodId),
    /// Comes before a change to a system property, or to another setting that the library's initialisers read.
    ChangeSetting,
    /// Ends every thread.
    Halt,
    /// Gives up the path.
    Abandon,
}

/// Something that is left out of the state until the program first depends on it.
#[derive(Clone, Copy, Debug)]
pub enum Detail {
    Clock,
    /// `Verify`'s counters.
    Counters,
    /// How many tasks a pool has completed.
    TaskCounts,
    /// The JDK's queue of a lock, latch, semaphore or future that could do without one.
    Queue(Ref),
    /// The steps within the actions of a family of library classes.
    Insides(Family),
    /// Which of several equal threads is which.
    Identities,
    /// The same, if the running thread could give up a wait with this timeout.
    Impatience(Family, Timeout),
    /// That an open latch is counted down.
    SpareCounts,
    /// When this thread parks, which the program can tell by its permit or its interrupt flag.
    Parking(u32),
    /// A collection's `modCount`, with its location if that is to be changed.
    Changes(Ref, Option<Location>),
    End(Sign),
    /// By how much a scheduled task is overdue.
    Delays,
    /// That a setting changes after the setup.
    Settings,
}

/// A way in which the program sees a thread end.
#[derive(Clone, Copy, Debug)]
pub enum Sign {
    /// By `isAlive`.
    Alive,
    /// By its state or its group, which change a moment earlier.
    Left,
    /// From a daemon, although the thread may be the last that is none.
    Outlived,
}

impl Operation {
    /// What must hold before `thread` can do this, and how it may give up.
    #[inline(always)]
    pub fn wait(&self, state: &State<'_>, thread: u32) -> Option<(Until, Patience)> {
        let (objects, endless) = (&state.objects, Patience::default());
        match *self {
            Operation::AwaitValue { cell, goal, patience, .. } => {
                Some((Until::Reached { object: cell.object, slot: cell.slot(), goal }, patience))
            }
            Operation::Lock(lock, OnLock::Acquire { patience, .. }) => {
                (objects.lock_owner(lock) != Some(thread)).then_some((Until::Unlocked(lock), patience))
            }
            Operation::Lock(lock, OnLock::Share { is_interruptible }) => (objects.lock_owner(lock)
                != Some(thread))
            .then_some((Until::Unlocked(lock), Patience { is_interruptible, nanos: None })),
            Operation::Thread(joined, OnThread::Join(patience)) => {
                objects.thread_index(joined).map(|index| (Until::Ended(index), patience))
            }
            Operation::Own(OnSelf::AwaitNotice { lock, patience }) => Some((Until::Notified(lock), patience)),
            Operation::Own(OnSelf::Park { blocker, patience }) => Some((Until::Unparked(blocker), patience)),
            Operation::Own(OnSelf::Sleep(patience)) => Some((Until::Slept, patience)),
            Operation::Own(OnSelf::AwaitOthers) => Some((Until::Last, endless)),
            Operation::Own(OnSelf::End { needs_monitor: true }) => {
                Some((Until::Unlocked(state.threads[thread].object), endless))
            }
            Operation::Class(mirror, OnClass::AwaitInitializer) => (objects.initialization(mirror).thread()
                != Some(thread))
            .then_some((Until::Initialized(mirror), endless)),
            _ => None,
        }
    }
}
