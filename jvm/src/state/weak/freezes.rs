//! The freezes of final fields (JLS 17.5.1), and which references come after them.
//!
//! If only its own thread can reach an object, every reference that another will get comes after the freeze, and a
//! channel is enough. Otherwise the freeze counts as a write, to a cell of its own. A thread knows of that through
//! happens-before, or from a reference that was stored by a thread which knew of it.

use std::ops::RangeInclusive;

use super::history::{Author, History, Write};
use super::knowledge::{Knowledge, Writes};
use super::{Channel, Ledger, Place};
use crate::ids::{ClassId, Ref};
use crate::program::Field;

/// Set in the offset under which a field's freezes are kept.
const FREEZES: u64 = 1 << 62;

/// Reflection can freeze a field again and again. To leave one out only takes a guarantee away.
const MOST_FREEZES: usize = 4;

fn place_of(object: Ref, slot: u32) -> Place {
    (object, FREEZES | u64::from(slot))
}

impl Ledger {
    /// A constructor of `class` has set a final field of an object that no other thread can reach.
    pub fn begin_building(&mut self, object: Ref, class: ClassId) {
        if !self.is_building(object, class) {
            self.unfinished.push((object, class));
        }
    }

    pub fn is_building(&self, object: Ref, class: ClassId) -> bool {
        self.unfinished.contains(&(object, class))
    }

    pub fn end_building(&mut self, object: Ref, class: ClassId) {
        self.unfinished.retain(|&other| other != (object, class));
    }

    /// The objects whose constructors are still running or have thrown, each with the class of that constructor.
    pub fn unfinished(&self) -> &[(Ref, ClassId)] {
        &self.unfinished
    }

    /// Freezes a field of an object that others can reach. The `holders` have a reference to it already.
    pub fn freeze_shared(&mut self, author: Author, object: Ref, field: &Field, holders: &[u32]) {
        let none = || History {
            location: field.location,
            holds_refs: false,
            is_coherent: false,
            writes: Vec::new(),
        };
        let freezes = &mut self.cells.entry(place_of(object, field.slot)).or_insert_with(none).writes;
        freezes.retain(|freeze| !freeze.is_known_to_all);
        if freezes.len() == MOST_FREEZES {
            return;
        }
        self.next_id += 1;
        let (id, now) = (self.next_id, &mut self.outlooks[author.thread as usize].now);
        let released =
            Knowledge { known: now.known.clone(), hidden: now.hidden.clone(), ..Knowledge::default() };
        freezes.push(Write { id, author, released, ..Write::default() });
        now.known.insert(id);
        holders.iter().for_each(|&holder| self.outlooks[holder as usize].forfeited.insert(id));
    }

    /// Those of an object's freezes that not all threads know of.
    fn recent_freezes(&self, object: Ref) -> impl Iterator<Item = &Write> {
        let histories = self.cells.range(place_of(object, 0)..=place_of(object, u32::MAX));
        histories.flat_map(|(_, history)| &history.writes).filter(|freeze| !freeze.is_known_to_all)
    }

    /// The freezes that a reference comes after, if this thread stores it now.
    pub(super) fn freezes_known(&self, thread: u32, object: Ref) -> Writes {
        let (known, mut ids) = (&self.outlooks[thread as usize].now.known, Writes::default());
        ids.extend(self.recent_freezes(object).map(|freeze| freeze.id).filter(|&id| known.contains(id)));
        ids
    }

    /// Whether the object has a freeze that the thread has neither learnt of nor forfeited.
    pub fn has_open_freeze(&self, thread: u32, object: Ref) -> bool {
        let outlook = &self.outlooks[thread as usize];
        self.recent_freezes(object)
            .any(|freeze| !outlook.now.known.contains(freeze.id) && !outlook.forfeited.contains(freeze.id))
    }

    /// The thread has read a reference that comes after the `passed` freezes of its object, and forfeits the
    /// others. Gives what it may learn through the final field in `slot`.
    pub fn pass_freezes(&mut self, thread: u32, object: Ref, slot: u32, passed: &Writes) -> Knowledge {
        let (outlook, mut told) = (&mut self.outlooks[thread as usize], Knowledge::default());
        for freeze in self.cells.get(&place_of(object, slot)).into_iter().flat_map(|history| &history.writes)
        {
            if freeze.is_known_to_all || outlook.now.known.contains(freeze.id) {
                continue;
            } else if passed.contains(freeze.id) && !outlook.forfeited.contains(freeze.id) {
                outlook.now.known.insert(freeze.id);
                told.add(&freeze.released);
            } else {
                outlook.forfeited.insert(freeze.id);
            }
        }
        told
    }

    /// What was known when a field was frozen before its object was shared, if the thread lacks any of it.
    pub fn frozen_news(&self, thread: u32, object: Ref, slot: u32) -> Option<&Knowledge> {
        let channel = Channel::Freeze(slot);
        self.channels.get(&(object, channel)).filter(|_| self.has_news(thread, object, channel))
    }

    /// What `told` says of these cells, as far as the thread does not know it.
    pub fn news_of(
        &self,
        thread: u32,
        told: &Knowledge,
        cells: impl Iterator<Item = RangeInclusive<Place>>,
    ) -> Knowledge {
        let (now, mut news) = (&self.outlooks[thread as usize].now, Knowledge::default());
        let histories = cells.flat_map(|cells| self.cells.range(cells));
        for id in histories.flat_map(|(_, history)| history.ids()) {
            news.known.extend((told.known.contains(id) && !now.known.contains(id)).then_some(id));
            news.hidden.extend((told.hidden.contains(id) && !now.hidden.contains(id)).then_some(id));
        }
        news
    }

    pub fn learn(&mut self, thread: u32, news: &Knowledge) {
        self.outlooks[thread as usize].now.add(news);
    }
}
