//! What a thread knows of the writes that others have made, and passes on when it synchronises.

use smallvec::SmallVec;

/// No two writes of one execution have the same.
pub type WriteId = u32;

/// Ascending.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Writes(SmallVec<[WriteId; 4]>);

impl Clone for Writes {
    /// The derived one would copy the numbers one by one.
    fn clone(&self) -> Self {
        Writes(SmallVec::from_slice(&self.0))
    }
}

impl Writes {
    pub fn iter(&self) -> impl Iterator<Item = WriteId> {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, id: WriteId) -> bool {
        self.0.binary_search(&id).is_ok()
    }

    pub fn insert(&mut self, id: WriteId) {
        if let Err(place) = self.0.binary_search(&id) {
            self.0.insert(place, id);
        }
    }

    pub fn remove(&mut self, id: WriteId) -> bool {
        self.0.binary_search(&id).map(|place| self.0.remove(place)).is_ok()
    }

    pub fn add(&mut self, others: &Writes) {
        if !self.covers(others) {
            self.0.extend_from_slice(&others.0);
            self.0.sort();
            self.0.dedup();
        }
    }

    pub fn retain(&mut self, keeps: impl Fn(WriteId) -> bool) {
        self.0.retain(|id| keeps(*id));
    }

    pub fn covers(&self, others: &Writes) -> bool {
        others.iter().all(|id| self.contains(id))
    }
}

impl Extend<WriteId> for Writes {
    fn extend<I: IntoIterator<Item = WriteId>>(&mut self, ids: I) {
        ids.into_iter().for_each(|id| self.insert(id));
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Knowledge {
    /// The writes that happen before this point, or that an atomic read before it has seen.
    pub known: Writes,
    /// The plain ones among them that happen before another.
    pub hidden: Writes,
    /// Those that precede it in the one order of all volatile accesses and full fences. No volatile access
    /// may miss them.
    pub ordered: Writes,
    /// The same as of the last full fence. No access at all may miss those.
    pub fenced: Writes,
    /// Whether it follows from something that it does not synchronise with. Until then, an execution in
    /// which a volatile access misses a volatile write equals one in which it is made earlier.
    pub has_raced: bool,
}

impl Knowledge {
    pub fn add(&mut self, Knowledge { known, hidden, ordered, fenced, has_raced }: &Knowledge) {
        self.known.add(known);
        self.hidden.add(hidden);
        self.ordered.add(ordered);
        self.fenced.add(fenced);
        self.has_raced |= has_raced;
    }

    pub fn covers(&self, Knowledge { known, hidden, ordered, fenced, has_raced }: &Knowledge) -> bool {
        self.known.covers(known)
            && self.hidden.covers(hidden)
            && self.ordered.covers(ordered)
            && self.fenced.covers(fenced)
            && self.has_raced >= *has_raced
    }

    pub fn is_empty(&self) -> bool {
        *self == Knowledge::default()
    }

    /// What an access at this point must not miss.
    pub fn binding(&self, is_volatile: bool) -> &Writes {
        if is_volatile { &self.ordered } else { &self.fenced }
    }
}

/// All that one thread has come to know.
#[derive(Clone, Default)]
pub struct Outlook {
    pub now: Knowledge,
    /// As of its last release fence. Each of its writes passes this on.
    pub at_fence: Knowledge,
    /// What its next acquire fence will teach it.
    pub pending: Knowledge,
    /// For each cell, the write that its last plain read saw, unless it has written the cell since.
    pub last_read: Writes,
    /// The freezes whose object it has had by a reference from before them. A later reference may be taken for that.
    pub forfeited: Writes,
}
