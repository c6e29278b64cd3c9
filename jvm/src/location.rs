//! Locations: the classes of memory cells and locks about which a search learns.
//!
//! All cells of one field are one location. So are the elements of all arrays, and the monitors of all
//! objects, that one instruction allocates. A few more stand for things that the machine keeps itself.

use strum::EnumCount;

use crate::jdk::Family;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location(pub(crate) u32);

/// The place where an object was allocated. It stands for one location of each [`Part`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Monitor,
    /// An array's elements, or a field.
    Contents,
    /// The order of the threads that wait for a synchroniser, or a collection's `modCount`.
    Queue,
}

const PARTS: [Part; 3] = [Part::Monitor, Part::Contents, Part::Queue];
const PER_SITE: u32 = PARTS.len() as u32;

/// Threads beyond this many share the last one's locations.
const DISTINCT_THREADS: u32 = 32;

impl Site {
    /// Objects that the machine makes itself.
    pub const MACHINE: Site = Site::numbered(0);
    /// String literals.
    pub const LITERAL: Site = Site::numbered(1);
    /// The number of the first site that a program may take.
    pub const FIRST_FREE: usize = ((Location::PERMITS + DISTINCT_THREADS) / PER_SITE + 1) as usize;

    pub const fn numbered(number: usize) -> Site {
        Site(number as u32 * PER_SITE)
    }

    pub fn monitor(self) -> Location {
        Location(self.0 + Part::Monitor as u32)
    }

    pub fn contents(self) -> Location {
        Location(self.0 + Part::Contents as u32)
    }

    pub fn queue(self) -> Location {
        Location(self.0 + Part::Queue as u32)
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
    /// How threads wait in locks, latches, semaphores and futures.
    pub(crate) const WAITS: Location = Location(15);
    /// Whether the program has a daemon, which can tell that the last other thread is about to end.
    pub(crate) const DAEMONS: Location = Location(16);
    /// When the library's classes are initialised.
    pub(crate) const LOADING: Location = Location(17);
    /// The time that remains of the waits of a second or more. A long one counts as a write, and another as a read.
    pub(crate) const TIMEOUTS: Location = Location(18);
    /// Whether JUnit gives a test less than a second, so that shorter waits than that keep their deadlines too.
    pub(crate) const BRIEF_LIMITS: Location = Location(19);
    /// That an open latch is counted down, so that not every count is needed.
    pub(crate) const SPARE_COUNTS: Location = Location(22);
    /// Once this is visible, a search leaves out the choices that can be put off.
    pub(crate) const NARROWING: Location = Location(20);
    /// That it could put one off for ever, which ends that.
    pub(crate) const NEGLECT: Location = Location(21);
    /// By how much a scheduled task is overdue.
    pub(crate) const DELAYS: Location = Location(23);
    const ENDS: u32 = 24;
    const FAMILIES: u32 = Self::ENDS + 3;
    const INTERRUPTS: u32 = Self::FAMILIES + Family::COUNT as u32;
    const PERMITS: u32 = Self::INTERRUPTS + DISTINCT_THREADS + 1;

    /// One of the three signs of a thread's end.
    pub(crate) fn end(sign: u32) -> Location {
        Location(Self::ENDS + sign)
    }

    /// The steps within the actions of a family of library classes.
    pub(crate) fn insides(family: Family) -> Location {
        Location(Self::FAMILIES + family as u32)
    }

    /// A thread's permit, if the program's own code parks it.
    pub(crate) fn permit(thread: u32) -> Location {
        Location(Self::PERMITS + thread.min(DISTINCT_THREADS))
    }

    /// The interrupt flag of a thread, or of those not yet started.
    pub(crate) fn interrupt(thread: Option<u32>) -> Location {
        Location(Self::INTERRUPTS + thread.map_or(0, |index| (index + 1).min(DISTINCT_THREADS)))
    }

    pub(crate) fn site_number(self) -> usize {
        (self.0 / PER_SITE) as usize
    }

    /// `None` for a location of the machine's own.
    pub(crate) fn part(self) -> Option<Part> {
        (self.site_number() >= Site::FIRST_FREE).then(|| PARTS[(self.0 % PER_SITE) as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_has_one_location_of_each_part() {
        let site = Site::numbered(Site::FIRST_FREE);
        let locations = [site.monitor(), site.contents(), site.queue()];
        assert_eq!(locations.map(Location::part), PARTS.map(Some));
        assert_eq!(locations.map(Location::site_number), [Site::FIRST_FREE; 3]);
    }

    #[test]
    fn the_locations_of_the_machine_lie_between_the_fixed_sites_and_the_free_ones() {
        assert!(Site::LITERAL.queue() < Location::CLOCK);
        assert_ne!(Location::interrupt(None), Location::interrupt(Some(0)));
        assert_eq!(Location::permit(u32::MAX).part(), None);
        assert!(Location::interrupt(Some(u32::MAX - 1)) < Location::permit(0));
    }
}
