//! How accesses, fences and synchronisation change what the threads know.

use std::collections::BTreeMap;

use interleaf_classfile::arithmetic::Word;

use super::history::{Author, History, Places, Request, Write};
use super::knowledge::{Knowledge, Outlook, WriteId, Writes};
use super::{Fact, Tracked};
use crate::access_mode::Order;
use crate::ids::{ClassId, Ref};
use crate::location::Location;

/// A cell: its object, and its offset in bytes.
pub type Place = (Ref, u64);

/// Set in the offset under which the race detector's record of a cell's reads is kept.
const READS: u64 = 1 << 63;

/// A way in which an object carries knowledge from one thread to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Channel {
    Unlock,
    /// Readers learn nothing from each other.
    Unshare,
    /// To those who find the lock held.
    Lock,
    /// It carries only the order of volatile accesses.
    Probe,
    Interrupt,
    Unpark,
    Initialization,
    /// The freeze of the final field in this slot, made before it was shared, to those who go through that field.
    Freeze(u32),
}

impl Channel {
    pub(super) fn word(self) -> u64 {
        match self {
            Channel::Unlock => 0,
            Channel::Unshare => 1,
            Channel::Lock => 2,
            Channel::Probe => 3,
            Channel::Interrupt => 4,
            Channel::Unpark => 5,
            Channel::Initialization => 6,
            Channel::Freeze(slot) => 7 + u64::from(slot),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fence {
    Acquire,
    Release,
    Full,
}

/// An access that has been made.
pub struct Deed {
    pub place: Place,
    pub location: Location,
    pub holds_refs: bool,
    pub request: Request,
    /// The place in the history of the write that it read or followed. `None` is the last.
    pub source: Option<usize>,
    /// What the heap held before it.
    pub latest: u64,
    pub written: Option<u64>,
    pub author: Author,
    /// Whether any thread could ever miss its write.
    pub can_be_missed: bool,
    pub counts_stale_reads: bool,
}

/// The write that a read has seen.
#[derive(Default)]
pub struct Source {
    /// Whether the thread knew nothing of it.
    pub is_news: bool,
    /// See [`Write::freezes`].
    pub freezes: Writes,
}

#[derive(Clone, Default)]
pub struct Ledger {
    pub(super) cells: BTreeMap<Place, History>,
    pub(super) channels: BTreeMap<(Ref, Channel), Knowledge>,
    /// By thread. That of one which has ended is for those who join it.
    pub(super) outlooks: Vec<Outlook>,
    /// As of the last full fence of any thread.
    pub(super) at_full_fence: Knowledge,
    /// From now on, no plain read sees anything new unless it must. That makes a loop on a stale value a hang.
    pub is_stubborn: bool,
    pub(super) unfinished: Vec<(Ref, ClassId)>,
    pub(super) next_id: WriteId,
}

/// Asking changes nothing.
impl Ledger {
    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    pub fn bytes(&self) -> usize {
        (self.cells.len() * 2 + self.channels.len() + self.outlooks.len()) * size_of::<Write>()
    }

    pub fn history(&self, place: Place) -> Option<&History> {
        self.cells.get(&place)
    }

    pub fn has_histories(&self, object: Ref) -> bool {
        self.cells.range((object, 0)..=(object, u64::MAX)).next().is_some()
    }

    /// The options of an access, as places in its cell's history. If the flag is set, the last option makes the
    /// memory stubborn.
    pub fn options(&self, thread: u32, place: Place, request: Request) -> (Places, bool) {
        let Some(history) = self.history(place) else { return (Places::from_slice(&[0]), false) };
        let outlook = &self.outlooks[thread as usize];
        let mut places = history.sources(outlook, request);
        if !request.is_plain_read() || places.len() == 1 {
            return (places, false);
        }
        let find = |accepts: &dyn Fn(usize) -> bool| places.iter().copied().find(|&place| accepts(place));
        let repeated = find(&|place| outlook.last_read.contains(history.writes[place].id));
        if self.is_stubborn {
            let kept = repeated.or_else(|| find(&|place| history.is_known(place, &outlook.now)));
            return (Places::from_slice(&[kept.unwrap_or(places[0])]), false);
        }
        places.extend(repeated);
        (places, repeated.is_some())
    }

    /// Whether the writes that were dropped, as outdated, are all hidden from this access.
    pub fn is_informed(&self, thread: u32, place: Place, request: Request, tracked: &Tracked) -> bool {
        let Some(history) = self.history(place) else { return true };
        let now = &self.outlooks[thread as usize].now;
        let is_in_order = request.is_volatile()
            && history.writes[history.last()].is_volatile
            && !now.has_raced
            && tracked.racing_threads(history.location).is_empty();
        is_in_order || (0..=history.last()).all(|place| history.is_known(place, now))
    }

    /// Of a cell whose writes have no order but happens-before.
    pub fn has_unknown_plain_write(&self, thread: u32, place: Place) -> bool {
        let now = &self.outlooks[thread as usize].now;
        let history = self.history(place).filter(|history| !history.is_coherent);
        history.is_some_and(|history| (0..=history.last()).any(|place| !history.is_known(place, now)))
    }

    /// An earlier access that races with this one, and whether it is a write.
    pub fn rival(
        &self,
        thread: u32,
        (object, offset): Place,
        is_plain: bool,
        is_write: bool,
    ) -> Option<(Author, bool)> {
        let now = &self.outlooks[thread as usize].now;
        let unknown = |offset| {
            let history = self.history((object, offset))?;
            let races = |&place: &usize| {
                (is_plain || history.writes[place].is_plain) && !history.is_known(place, now)
            };
            (0..=history.last()).rfind(races).map(|place| history.writes[place].author)
        };
        let read = || unknown(offset | READS).filter(|_| is_write).map(|author| (author, false));
        unknown(offset).map(|author| (author, true)).or_else(read)
    }

    pub fn has_news(&self, thread: u32, object: Ref, channel: Channel) -> bool {
        let now = &self.outlooks[thread as usize].now;
        self.channels.get(&(object, channel)).is_some_and(|released| !now.covers(released))
    }

    /// Whether an access of this thread could pass anything on.
    pub fn has_to_tell(&self, thread: u32, order: Order) -> bool {
        let outlook = &self.outlooks[thread as usize];
        let is_release = matches!(order, Order::Release | Order::Volatile);
        !if is_release { &outlook.now } else { &outlook.at_fence }.is_empty()
    }
}

impl Ledger {
    /// Gives the threads up to `count` an outlook, that of `parent`.
    pub fn add_threads(&mut self, count: u32, parent: u32) {
        let now = self.outlooks.get(parent as usize).map(|parent| parent.now.clone()).unwrap_or_default();
        self.outlooks.resize(count as usize, Outlook { now, ..Outlook::default() });
    }

    pub fn release(&mut self, thread: u32, object: Ref, channel: Channel) {
        self.channels.entry((object, channel)).or_default().add(&self.outlooks[thread as usize].now);
    }

    pub fn acquire(&mut self, thread: u32, object: Ref, channel: Channel) {
        if let Some(released) = self.channels.get(&(object, channel)) {
            self.outlooks[thread as usize].now.add(released);
        }
    }

    /// Comes after the earlier uses of `object` in the order of volatile accesses, and before the later ones.
    pub fn order_through(&mut self, thread: u32, object: Ref) {
        let (used, own) = (
            self.channels.entry((object, Channel::Probe)).or_default(),
            &mut self.outlooks[thread as usize].now,
        );
        own.ordered.add(&used.ordered);
        used.ordered.clone_from(&own.ordered);
    }

    /// Comes after all volatile accesses so far.
    pub fn order_after_all(&mut self, thread: u32) {
        let mut all = Writes::default();
        self.outlooks.iter().for_each(|outlook| all.add(&outlook.now.ordered));
        self.outlooks[thread as usize].now.ordered = all;
    }

    pub fn join(&mut self, thread: u32, ended: u32) {
        let last = self.outlooks[ended as usize].now.clone();
        self.outlooks[thread as usize].now.add(&last);
    }

    /// The thread has found something out in a way that orders nothing.
    pub fn note_race(&mut self, thread: u32, tracked: &Tracked) {
        self.outlooks[thread as usize].now.has_raced |= tracked.has(Fact::Volatiles);
    }

    pub fn fence(&mut self, thread: u32, fence: Fence) {
        let Outlook { now, at_fence, pending, .. } = &mut self.outlooks[thread as usize];
        if fence != Fence::Release {
            now.add(&std::mem::take(pending));
        }
        if fence == Fence::Full {
            now.add(&self.at_full_fence);
            for history in self.cells.values().filter(|history| history.is_coherent) {
                for (place, write) in history.writes.iter().enumerate() {
                    if history.is_known(place, now) {
                        now.ordered.insert(write.id);
                        now.ordered.add(&write.before);
                    }
                }
            }
            now.fenced = now.ordered.clone();
            self.at_full_fence = now.clone();
        }
        if fence != Fence::Acquire {
            *at_fence = now.clone();
        }
    }

    /// The thread has made a release fence. Others can reach what is still its own only by references that it
    /// stores later, and so find those objects as they are now.
    pub fn seal(&mut self, thread: u32, is_sealed: impl Fn(Ref, Location) -> bool) {
        for (&(object, _), history) in &mut self.cells {
            if history.writes[history.last()].author.thread == thread && is_sealed(object, history.location) {
                history.keep_only_last();
            }
        }
    }

    pub fn forget(&mut self, place: Place) {
        self.cells.remove(&place);
    }

    /// From now on, no cell of this object is stale.
    pub fn forget_all(&mut self, object: Ref) {
        self.cells.retain(|place, _| place.0 != object);
    }

    /// Notes a read for the race detector, as if it were a plain write to a cell of its own.
    pub fn note_read(&mut self, deed: &Deed, tracked: &Tracked) {
        let (object, offset) = deed.place;
        let mut history =
            self.take_history(&Deed { place: (object, offset | READS), latest: 0, ..*deed }, false);
        let write = Write { is_plain: deed.request.order == Order::Plain, ..self.new_write(deed, 0) };
        self.write_plainly(&mut history, write, tracked);
        history.writes.retain(|write| !write.is_superseded);
        self.cells.insert((object, offset | READS), History { holds_refs: false, ..history });
    }

    pub fn record(&mut self, deed: &Deed, tracked: &Tracked) -> Source {
        let is_coherent =
            !tracked.has(Fact::Watched(deed.location)) || tracked.has(Fact::Coherent(deed.location));
        let mut history = self.take_history(deed, is_coherent);
        let source = deed.source.unwrap_or(history.last());
        let is_news = deed.request.reads && self.read(&mut history, source, deed, tracked);
        let seen = Source { is_news, freezes: history.writes[source].freezes.clone() };
        let missed: Vec<_> = history.ids().skip(source + 1).filter(|_| is_coherent).collect();
        let thread = deed.author.thread as usize;
        if let Some(value) = deed.written {
            history.forget_in(&mut self.outlooks[thread].last_read);
            let write = self.new_write(deed, value);
            if is_coherent {
                self.write_after(&mut history, source, write, deed.request);
            } else {
                self.write_plainly(&mut history, write, tracked);
            }
        }
        // Whatever comes before the access in the order of volatile accesses comes before all that it misses.
        let earlier = self.outlooks[thread].now.binding(deed.request.is_volatile()).clone();
        if is_coherent {
            let own = source + usize::from(deed.written.is_some());
            history.writes[own..].iter_mut().for_each(|write| write.through.add(&earlier));
            history.writes[own + 1..].iter_mut().for_each(|write| write.before.add(&earlier));
        }
        if deed.written.is_some() && !deed.can_be_missed {
            history.keep_only_last();
        }
        self.cells.insert(deed.place, history);
        if !missed.is_empty() && !earlier.is_empty() {
            self.each_order(|order| {
                if missed.iter().any(|&id| order.contains(id)) {
                    order.add(&earlier);
                }
            });
        }
        seen
    }

    /// A cell that has none begins with a write that all threads know of.
    fn take_history(&mut self, deed: &Deed, is_coherent: bool) -> History {
        self.cells.remove(&deed.place).unwrap_or_else(|| {
            self.next_id += 1;
            let first =
                Write { id: self.next_id, value: deed.latest, is_known_to_all: true, ..Write::default() };
            History { location: deed.location, holds_refs: deed.holds_refs, is_coherent, writes: vec![first] }
        })
    }

    fn new_write(&mut self, deed: &Deed, value: u64) -> Write {
        self.next_id += 1;
        let stored = deed.holds_refs.then(|| Ref::from_word(value));
        Write {
            id: self.next_id,
            value,
            author: deed.author,
            is_plain: deed.request.order == Order::Plain,
            is_volatile: deed.request.is_volatile(),
            is_update: deed.request.reads,
            freezes: stored.map(|object| self.freezes_known(deed.author.thread, object)).unwrap_or_default(),
            ..Write::default()
        }
    }

    fn read(&mut self, history: &mut History, source: usize, deed: &Deed, tracked: &Tracked) -> bool {
        let Outlook { now, pending, last_read, .. } = &mut self.outlooks[deed.author.thread as usize];
        let (write, request) = (&history.writes[source], deed.request);
        if request.acquires() {
            now.add(&write.released);
        } else if tracked.has(Fact::Fences) {
            pending.add(&write.released);
        }
        let is_news = !history.is_known(source, now);
        now.has_raced |= is_news && tracked.has(Fact::Volatiles);
        if !request.is_plain_read() {
            now.known.extend(history.ids().take(source + 1));
        } else {
            history.forget_in(last_read);
            last_read.insert(write.id);
            if history.is_coherent && tracked.has(Fact::Fences) {
                pending.known.extend(history.ids().take(source + 1));
            }
        }
        let is_counted = deed.counts_stale_reads && !request.is_plain_read() && source < history.last();
        let write = &mut history.writes[source];
        write.was_read = write.is_volatile;
        write.stale_reads += u8::from(is_counted);
        is_news
    }

    fn write_plainly(&mut self, history: &mut History, mut write: Write, tracked: &Tracked) {
        let Outlook { now, at_fence, .. } = &mut self.outlooks[write.author.thread as usize];
        write.released = at_fence.clone();
        now.known.insert(write.id);
        let mut equal = Writes::default();
        for old in history.writes.iter_mut().filter(|old| old.is_known_to_all || now.known.contains(old.id)) {
            old.is_superseded = true;
            now.hidden.insert(old.id);
            if tracked.has(Fact::Fences) {
                write.released.known.insert(old.id);
                write.released.hidden.insert(old.id);
            } else if old.value == write.value && old.freezes.covers(&write.freezes) {
                equal.insert(old.id);
            }
        }
        if tracked.has(Fact::Fences) {
            write.released.known.insert(write.id);
        }
        // Whoever may see an older write of the same value may see this one, so a loop needs no more and more.
        history.writes.retain(|old| !equal.contains(old.id));
        for id in equal.iter() {
            for Outlook { last_read, .. } in &mut self.outlooks {
                let has_read = last_read.remove(id);
                last_read.extend(has_read.then_some(write.id));
            }
        }
        history.writes.push(write);
    }

    fn write_after(&mut self, history: &mut History, source: usize, mut write: Write, request: Request) {
        let Outlook { now, at_fence, .. } = &mut self.outlooks[write.author.thread as usize];
        now.known.extend(history.ids().take(source + 1).chain([write.id]));
        let previous = &history.writes[source];
        (write.before, write.chain) = (previous.through.clone(), previous.chain.clone());
        if write.is_update {
            write.released = previous.released.clone();
        }
        if write.is_volatile {
            now.ordered.add(&write.before);
            write.before = now.ordered.clone();
            now.ordered.insert(write.id);
            write.chain.add(now);
            write.released.add(&write.chain);
            for later in &mut history.writes[source + 1..] {
                later.chain.add(now);
                if later.is_volatile {
                    later.released.add(now);
                }
            }
        } else {
            write.released.add(if request.order == Order::Release { now } else { at_fence });
        }
        write.through = write.before.clone();
        history.writes.insert(source + 1, write);
    }

    /// Visits all that anything knows.
    pub(super) fn each_knowledge(&mut self, mut visit: impl FnMut(&mut Knowledge)) {
        let Ledger { cells, channels, outlooks, at_full_fence, is_stubborn: _, unfinished: _, next_id: _ } =
            self;
        let writes = cells.values_mut().flat_map(|history| &mut history.writes);
        writes.flat_map(|write| [&mut write.released, &mut write.chain]).for_each(&mut visit);
        for Outlook { now, at_fence, pending, last_read: _, forfeited: _ } in outlooks {
            [now, at_fence, pending].into_iter().for_each(&mut visit);
        }
        channels.values_mut().chain([at_full_fence]).for_each(visit);
    }

    /// Visits each set of the writes that precede something in the order of volatile accesses.
    pub(super) fn each_order(&mut self, mut visit: impl FnMut(&mut Writes)) {
        self.each_knowledge(|one| [&mut one.ordered, &mut one.fenced].into_iter().for_each(&mut visit));
        let writes = self.cells.values_mut().flat_map(|history| &mut history.writes);
        writes.flat_map(|write| [&mut write.before, &mut write.through]).for_each(visit);
    }
}
