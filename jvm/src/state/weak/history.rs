//! The writes to one cell that still matter, and which of them an access may see.

use smallvec::SmallVec;

use super::knowledge::{Knowledge, Outlook, WriteId, Writes};
use crate::access_mode::Order;
use crate::code::Pc;
use crate::ids::Ref;
use crate::location::Location;

/// Where fairness is checked, atomic reads see an outdated write this often at most, and then the newer one.
const MOST_STALE_READS: u8 = 3;

/// Who made an access. It is only for reports, and no part of the state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Author {
    pub thread: u32,
    /// Its `Thread`.
    pub object: Ref,
    /// Of the program's own code.
    pub pc: Pc,
}

/// What an access asks of its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    pub order: Order,
    pub reads: bool,
}

impl Request {
    pub fn acquires(self) -> bool {
        self.reads && matches!(self.order, Order::Acquire | Order::Volatile)
    }

    pub fn is_plain_read(self) -> bool {
        self.reads && self.order == Order::Plain
    }

    pub fn is_volatile(self) -> bool {
        self.order == Order::Volatile
    }
}

#[derive(Clone, Default)]
pub struct Write {
    pub id: WriteId,
    pub value: u64,
    pub author: Author,
    pub is_plain: bool,
    pub is_volatile: bool,
    /// It is half of an atomic update, so nothing may come between it and the write before it.
    pub is_update: bool,
    /// A plain write that happens before another.
    pub is_superseded: bool,
    /// No thread then lists it as known.
    pub is_known_to_all: bool,
    /// A volatile write that has been read. What it releases can no longer grow.
    pub was_read: bool,
    pub stale_reads: u8,
    /// What a thread learns that acquires it.
    pub released: Knowledge,
    /// What the volatile writes up to this one release. A later one releases that too (JLS 17.4.4).
    pub chain: Knowledge,
    /// What precedes it in the order of volatile accesses, and what precedes the next write.
    pub before: Writes,
    pub through: Writes,
    /// If it stores a reference, the freezes of that object which it comes after.
    pub freezes: Writes,
}

#[derive(Clone)]
pub struct History {
    pub location: Location,
    pub holds_refs: bool,
    /// All threads agree on the order of its writes. Plain writes are ordered by happens-before alone.
    pub is_coherent: bool,
    /// In that order, if there is one. The heap has the value of the last.
    pub writes: Vec<Write>,
}

/// Places in a history.
pub type Places = SmallVec<[usize; 4]>;

impl History {
    pub fn last(&self) -> usize {
        self.writes.len() - 1
    }

    pub fn is_known(&self, place: usize, knowledge: &Knowledge) -> bool {
        let proofs = if self.is_coherent { &self.writes[place..] } else { &self.writes[place..=place] };
        proofs.iter().any(|write| write.is_known_to_all || knowledge.known.contains(write.id))
    }

    pub fn is_hidden(&self, place: usize, knowledge: &Knowledge) -> bool {
        if self.is_coherent {
            self.is_known(place + 1, knowledge)
        } else {
            knowledge.hidden.contains(self.writes[place].id)
        }
    }

    pub fn is_outdated(&self, place: usize) -> bool {
        if self.is_coherent { place < self.last() } else { self.writes[place].is_superseded }
    }

    pub fn ids(&self) -> impl Iterator<Item = WriteId> {
        self.writes.iter().map(|write| write.id)
    }

    /// No thread can miss the last write.
    pub fn keep_only_last(&mut self) {
        self.writes.drain(..self.last());
        self.writes[0].is_known_to_all = true;
    }

    pub fn forget_in(&self, writes: &mut Writes) {
        for id in self.ids() {
            writes.remove(id);
        }
    }

    /// The writes that an access may read or, if it is a write, follow. The last one comes first.
    pub fn sources(&self, outlook: &Outlook, request: Request) -> Places {
        let is_open = |&place: &usize| {
            !self.is_hidden(place, &outlook.now) && self.may_miss_after(place, &outlook.now, request)
        };
        let earlier = (0..self.last()).rev().filter(is_open);
        [self.last()].into_iter().chain(earlier).collect()
    }

    fn may_miss_after(&self, place: usize, now: &Knowledge, request: Request) -> bool {
        if !self.is_coherent {
            return true;
        }
        let (source, is_volatile) = (&self.writes[place], request.is_volatile());
        let gained = request.acquires().then_some(&source.released);
        let has_raced = now.has_raced
            || gained.is_some_and(|gained| {
                gained.has_raced || !self.is_known(place, now) && !self.is_known(place, gained)
            });
        let may_miss = |missed: &Write| {
            (has_raced || !(is_volatile && missed.is_volatile))
                && !gained.into_iter().chain([now]).any(|one| one.binding(is_volatile).contains(missed.id))
        };
        (request.is_plain_read() || source.stale_reads < MOST_STALE_READS)
            && self.writes[place + 1..].iter().all(may_miss)
    }

    /// Whether a new write may come right after the one in this place.
    pub fn has_room_after(&self, place: usize, is_volatile: bool) -> bool {
        let later = &self.writes[place + 1..];
        later.first().is_none_or(|next| !next.is_update)
            && !(is_volatile && later.iter().any(|one| one.was_read))
    }
}
