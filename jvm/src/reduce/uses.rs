//! What each thread may ever touch, object by object. A round assumes that it knows, and goes stale when a thread
//! touches more.
//!
//! A use that is missing here lets a step pass for independent that is not, which hides bugs. One too many only
//! costs states.

use rustc_hash::FxHashMap;

use crate::ids::Ref;
use crate::location::Location;
use crate::operation::{Access, OnLock, OnThread, Operation};
use crate::reduce::{Levels, Mover};
use crate::state::{Cell, State};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resource {
    /// Of an object that every state has.
    Cell(Ref, u64),
    Lock(Ref),
    /// The cells or locks of all later objects.
    Many(Location),
    /// The number of the next thread.
    Starts,
    /// All that an invariant reads, whose changes must keep their order.
    Observed,
    /// Whatever is not told apart, such as the clock, a permit or an interrupt. It conflicts with every step.
    Everything,
}

impl Resource {
    pub fn of_cell(state: &State<'_>, cell: Cell) -> Resource {
        if cell.object.0 < state.globals.first_top {
            Resource::Cell(cell.object, cell.offset)
        } else {
            Resource::Many(cell.location)
        }
    }

    pub fn of_lock(state: &State<'_>, lock: Ref) -> Resource {
        if lock.0 < state.globals.first_top {
            Resource::Lock(lock)
        } else {
            Resource::Many(state.objects.site(lock).monitor())
        }
    }
}

/// Two uses in the same manner commute, unless they are changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    Read,
    Change,
    /// Adds to a number, and drops the result.
    Add,
    /// Counts a latch down, or completes a future.
    Signal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use(pub Resource, pub Manner);

impl Use {
    pub const EVERYTHING: Use = Use(Resource::Everything, Manner::Change);

    /// The one that an operation has besides, if it may change what an invariant reads.
    pub fn of_observed(levels: &Levels, operation: &Operation, mover: Mover) -> Option<Use> {
        let changes = match operation {
            Operation::Access(access) => {
                Manner::of(access, mover, || false) != Manner::Read
                    && levels.is_observed(access.cell.location)
            }
            Operation::Lock(..) => mover == Mover::Visible,
            Operation::Class(..) => true,
            _ => false,
        };
        changes.then_some(Use(Resource::Observed, Manner::Change))
    }

    /// Lists those of an operation that is not free. A release commutes with all that others can do before it.
    /// `drops_result` is only asked of an addition.
    pub fn list(
        state: &State<'_>,
        operation: &Operation,
        mover: Mover,
        drops_result: impl Fn() -> bool,
        mut add: impl FnMut(Use),
    ) {
        let cell = |cell, manner| Use(Resource::of_cell(state, cell), manner);
        match *operation {
            Operation::Access(ref access) => {
                let manner = Manner::of(access, mover, drops_result);
                access.further_cells().chain([access.cell]).for_each(|one| add(cell(one, manner)));
            }
            Operation::Copy(copying) => copying.cells(&state.objects).for_each(|(from, to)| {
                add(cell(from, Manner::Read));
                add(cell(to, Manner::Change));
            }),
            Operation::AwaitValue { cell: awaited, .. } => add(cell(awaited, Manner::Read)),
            Operation::Thread(_, OnThread::Start { .. }) if mover == Mover::Release => {
                add(Use(Resource::Starts, Manner::Change));
            }
            _ if mover == Mover::Release => {}
            Operation::Lock(lock, OnLock::Share { .. }) => {
                add(Use(Resource::of_lock(state, lock), Manner::Read))
            }
            Operation::Lock(lock, _) => add(Use(Resource::of_lock(state, lock), Manner::Change)),
            // The lock guards it.
            Operation::WaitSet(..) if mover == Mover::Plain => {}
            _ => add(Use::EVERYTHING),
        }
    }
}

impl Manner {
    pub(super) fn of(access: &Access, mover: Mover, drops_result: impl Fn() -> bool) -> Manner {
        use crate::access_mode::Change;
        match access.mode.change {
            _ if mover == Mover::Release => Manner::Signal,
            Change::Get => Manner::Read,
            Change::GetAndAdd if matches!(access.descriptor, b'I' | b'J') && drops_result() => Manner::Add,
            _ => Manner::Change,
        }
    }
}

/// For each resource, the threads that use it and how.
#[derive(Clone, Default)]
pub struct Uses {
    users: FxHashMap<Resource, Vec<(u32, u8)>>,
    /// The addresses are those of a round whose first step ended here.
    pub first_top: u32,
}

impl Uses {
    pub fn has(&self, thread: u32, Use(resource, manner): Use) -> bool {
        self.users.get(&resource).is_some_and(|users| users.binary_search(&(thread, manner as u8)).is_ok())
    }

    pub fn add(&mut self, thread: u32, Use(resource, manner): Use) {
        let (users, user) = (self.users.entry(resource).or_default(), (thread, manner as u8));
        if let Err(place) = users.binary_search(&user) {
            users.insert(place, user);
        }
    }

    /// The threads with a use that does not commute with this one.
    pub fn rivals(&self, Use(resource, manner): Use) -> impl Iterator<Item = u32> {
        let users = self.users.get(&resource).into_iter().flatten();
        users.filter(move |user| manner == Manner::Change || user.1 != manner as u8).map(|user| user.0)
    }
}
