//! Locations: the classes of memory cells and locks about which a search learns.
//!
//! All cells of one field are one location. So are the elements of all arrays, and the monitors of all
//! objects, that one instruction allocates.

use super::{ClassId, Program, locked};
use crate::code::Pc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location(pub(crate) u32);

/// The place where an object was allocated. It stands for three consecutive locations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Site(pub(crate) u32);

const LOCATIONS_PER_SITE: u32 = 3;

/// Threads beyond this many share the last one's locations.
const DISTINCT_THREADS: u32 = 32;

impl Site {
    /// Objects that the machine makes itself.
    pub const MACHINE: Site = Site(0);
    /// String literals.
    pub const LITERAL: Site = Site(LOCATIONS_PER_SITE);

    pub fn monitor(self) -> Location {
        Location(self.0)
    }

    /// An array's elements, or a synchroniser's state.
    pub fn contents(self) -> Location {
        Location(self.0 + 1)
    }

    /// The order of the threads that wait for a synchroniser, or a collection's `modCount`.
    pub fn queue(self) -> Location {
        Location(self.0 + 2)
    }
}

impl Location {
    pub(crate) const CLOCK: Location = Location(6);
    /// Whether a thread has ended.
    pub(crate) const LIVENESS: Location = Location(7);
    /// Whether a thread is blocked or waiting.
    pub(crate) const THREAD_STATES: Location = Location(8);
    /// Whether a thread has been started.
    pub(crate) const STARTS: Location = Location(9);
    /// `Verify`'s counters.
    pub(crate) const COUNTERS: Location = Location(10);
    /// Which of several interchangeable threads is which.
    pub(crate) const IDENTITY: Location = Location(11);
    /// That a thread holds one lock and is about to take another.
    pub(crate) const NESTING: Location = Location(12);
    /// The deadlines of scheduled tasks.
    pub(crate) const DEADLINES: Location = Location(13);
    /// How many tasks a pool has completed.
    pub(crate) const TASK_COUNTS: Location = Location(14);
    const INTERRUPTS: u32 = 15;
    pub(super) const RESERVED_SITES: u32 = (Self::INTERRUPTS + DISTINCT_THREADS) / LOCATIONS_PER_SITE + 1;

    /// Whether it stands for cells, and not for monitors or queues.
    pub(crate) fn is_contents(self) -> bool {
        self.0 % LOCATIONS_PER_SITE == 1
    }

    pub(crate) fn is_queue(self) -> bool {
        let site = self.0 / LOCATIONS_PER_SITE;
        site >= Self::RESERVED_SITES && self == Site(site * LOCATIONS_PER_SITE).queue()
    }

    /// The interrupt flag of a thread, or of those not yet started.
    pub(crate) fn interrupt(thread: Option<u32>) -> Location {
        Location(Self::INTERRUPTS + thread.map_or(0, |index| (index + 1).min(DISTINCT_THREADS)))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct LocationInfo {
    /// The declaring class and the index among its fields.
    pub field: Option<(ClassId, u32)>,
    pub is_volatile: bool,
    /// A non-final field, or an allocation, in the user's code.
    pub is_users_variable: bool,
}

impl Program {
    pub(crate) fn new_site(&self, info: LocationInfo) -> Site {
        Site(self.locations.push(info) as u32 * LOCATIONS_PER_SITE)
    }

    /// One site for all the objects that are made under the same calls.
    pub(crate) fn site_in_context(&self, calls: Vec<Pc>, is_users_variable: bool) -> Site {
        let new_site = || self.new_site(LocationInfo { is_users_variable, ..LocationInfo::default() });
        *locked(&self.context_sites).entry(calls).or_insert_with(new_site)
    }

    pub(crate) fn location(&self, location: Location) -> &LocationInfo {
        &self.locations[(location.0 / LOCATIONS_PER_SITE) as usize]
    }
}
