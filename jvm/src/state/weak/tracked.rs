//! What a round keeps track of. A path that needs more is given up, and the next round has it.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::ids::ClassId;
use crate::location::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// The program reads it where another thread may have written it, so it matters who knows of its writes.
    Watched(Location),
    /// Some access to it is not plain, so its writes have one order.
    Coherent(Location),
    /// This thread uses it without knowing of all its writes, so the older ones are kept for it.
    Racing(Location, u32),
    /// A read that always sees the latest write races on it, and so can tell when a write is made.
    ReadFresh(Location),
    /// Objects of this class are reached through a race, so it matters what their constructors knew.
    Freezes(ClassId),
    /// A final field of this class is set or left unfrozen in a shared object, so those fields can be stale.
    Escapes(ClassId),
    /// The program makes a volatile access.
    Volatiles,
    /// Some thread makes an acquire or a full fence.
    Fences,
    /// The search tries what would happen if it were volatile.
    Mended(Location),
}

#[derive(Clone, Default)]
pub struct Tracked {
    facts: FxHashSet<Fact>,
    racing: FxHashMap<Location, SmallVec<[u32; 4]>>,
}

impl Tracked {
    pub fn has(&self, fact: Fact) -> bool {
        self.facts.contains(&fact)
    }

    pub fn add(&mut self, fact: Fact) {
        if let (true, Fact::Racing(location, thread)) = (self.facts.insert(fact), fact) {
            self.racing.entry(location).or_default().push(thread);
        }
    }

    pub fn racing_threads(&self, location: Location) -> &[u32] {
        self.racing.get(&location).map_or(&[], |threads| threads)
    }
}
