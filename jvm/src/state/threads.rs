//! The threads' records, with an undo log.

use std::ops::Index;

use super::frames::{NO_FRAME, SavedId};
use super::{Need, Rewind};
use crate::ids::Ref;

pub const MAIN: u32 = 0;

/// The most threads that one execution may start.
pub const MAX_THREADS: u32 = 10_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Thread {
    pub object: Ref,
    pub top: SavedId,
    /// What its next op waits for.
    pub need: Need,
    /// The monitor or condition on which it waits for a notice, or null.
    pub queue: Ref,
    /// Its place in a condition's queue, from 1. It is 0 in a monitor's wait set, which has no order.
    pub rank: u16,
    pub hashes_drawn: u16,
    /// Monitors, explicit locks and class initialisers: all that name it as their owner.
    pub locks_held: u32,
    /// Its own clock, for the library's deadlines.
    pub elapsed: i64,
    /// The nanoseconds until its wait times out, if the search keeps track of that.
    pub remaining: Option<i64>,
    /// Nesting of atomic sections.
    pub atomic_depth: u8,
    /// Nesting of the library's class initialisers, which no other thread sees into.
    pub quiet_depth: u8,
    /// Its atomic section has begun to act, so no other thread may run.
    pub is_exclusive: bool,
    pub is_daemon: bool,
    /// For `park`.
    pub has_permit: bool,
    /// `getState` shows it as blocked or waiting.
    pub is_suspended: bool,
    /// It has ended, and some thread has waited for that.
    pub is_joined: bool,
    /// Its last step made accesses that would have begun the next.
    pub is_ahead: bool,
}

impl Thread {
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.top != NO_FRAME
    }

    #[inline]
    pub fn awaits_notice(&self) -> bool {
        !self.queue.is_null()
    }

    /// Ends the thread. The locks that it never released still name it.
    pub fn end(&mut self) {
        let object = if self.locks_held > 0 { self.object } else { Ref::NULL };
        *self = Thread { object, top: NO_FRAME, locks_held: self.locks_held, ..Thread::default() };
    }

    /// The objects that it keeps alive, besides those on its stack.
    pub fn refs_mut(&mut self) -> impl Iterator<Item = &mut Ref> {
        [&mut self.object, &mut self.queue].into_iter().chain(self.need.until.object_mut())
    }

    /// For the fingerprint: a word for its flags and counts, and its times.
    #[inline]
    pub fn status_words(&self) -> (u64, [i64; 2]) {
        let Thread {
            // The walk names these.
            object: _,
            queue: _,
            top: _,
            // The locks name their owners.
            locks_held: _,
            need,
            rank,
            hashes_drawn,
            elapsed,
            remaining,
            atomic_depth,
            quiet_depth,
            is_exclusive,
            is_daemon,
            has_permit,
            is_suspended,
            is_joined,
            is_ahead,
        } = *self;
        let times = [elapsed, remaining.map_or(0, |nanos| nanos + 1)];
        // The rest of `need` follows from the stack.
        let flags = [is_exclusive, is_daemon, has_permit, is_suspended, is_joined, is_ahead, need.is_known()];
        let flags =
            flags.into_iter().fold(u64::from(times != [0, 0]), |word, flag| word << 1 | u64::from(flag));
        let depths = u64::from(atomic_depth) << 8 | u64::from(quiet_depth);
        (flags << 48 | depths << 32 | u64::from(rank) << 16 | u64::from(hashes_drawn), times)
    }
}

#[derive(Clone, Default)]
pub struct Threads {
    records: Vec<Thread>,
    log: Vec<(u32, Thread)>,
    /// Where the current step's part of the log begins.
    step_log: usize,
    /// How many there were when it began.
    step_count: usize,
}

#[derive(Clone, Copy, Default)]
pub struct ThreadsMark {
    count: u32,
    log: u32,
}

impl Index<u32> for Threads {
    type Output = Thread;

    #[inline]
    fn index(&self, index: u32) -> &Thread {
        &self.records[index as usize]
    }
}

impl Threads {
    /// Ended ones too.
    #[inline]
    pub fn count(&self) -> u32 {
        self.records.len() as u32
    }

    #[inline]
    pub fn iter(&self) -> std::slice::Iter<'_, Thread> {
        self.records.iter()
    }

    #[inline]
    pub fn alive(&self) -> impl Iterator<Item = (u32, &Thread)> {
        (0..).zip(&self.records).filter(|(_, thread)| thread.is_alive())
    }

    pub fn add(&mut self, thread: Thread) -> u32 {
        self.records.push(thread);
        self.count() - 1
    }

    #[inline]
    pub fn begin_step(&mut self) {
        (self.step_log, self.step_count) = (self.log.len(), self.records.len());
    }

    pub fn is_older_than_step(&self, index: u32) -> bool {
        (index as usize) < self.step_count
    }

    #[inline]
    pub fn edit(&mut self, index: u32) -> &mut Thread {
        let record = &mut self.records[index as usize];
        if !self.log[self.step_log..].iter().any(|entry| entry.0 == index) {
            self.log.push((index, *record));
        }
        record
    }

    /// The thread whose atomic section keeps all others from running.
    #[inline]
    pub fn exclusive(&self) -> Option<u32> {
        self.iter().position(|thread| thread.is_exclusive).map(|index| index as u32)
    }

    /// Whether a thread that is no daemon has yet to end.
    #[inline]
    pub fn is_running(&self) -> bool {
        self.alive().any(|(_, thread)| !thread.is_daemon)
    }

    /// Whether all that the other threads have done comes before what this one does, in every schedule.
    pub fn has_outlived_all(&self, survivor: u32) -> bool {
        (0..).zip(&self.records).all(|(index, thread)| index == survivor || thread.is_joined)
    }

    /// Those in a monitor's wait set.
    #[inline]
    pub fn waiters(&self, monitor: Ref) -> impl Iterator<Item = u32> {
        self.alive()
            .filter(move |(_, thread)| (thread.queue, thread.rank) == (monitor, 0))
            .map(|found| found.0)
    }

    /// Those in a condition's queue, in no order.
    #[inline]
    pub fn queued(&self, condition: Ref) -> impl Iterator<Item = u32> {
        self.alive()
            .filter(move |(_, thread)| thread.queue == condition && thread.rank > 0)
            .map(|found| found.0)
    }

    pub fn first_queued(&self, condition: Ref) -> Option<u32> {
        self.queued(condition).find(|&index| self[index].rank == 1)
    }

    /// Puts a thread last in a condition's queue.
    pub fn enqueue(&mut self, index: u32, condition: Ref) {
        let rank = self.queued(condition).count() as u16 + 1;
        let thread = self.edit(index);
        (thread.queue, thread.rank) = (condition, rank);
    }

    /// Takes a thread out of its wait set or queue.
    pub fn dequeue(&mut self, index: u32) {
        let thread = self.edit(index);
        let (queue, rank) = (std::mem::take(&mut thread.queue), std::mem::take(&mut thread.rank));
        for behind in 0..if rank > 0 { self.count() } else { 0 } {
            if self[behind].queue == queue && self[behind].rank > rank {
                self.edit(behind).rank -= 1;
            }
        }
    }

    /// For renumbering frames, which is no change of state.
    pub fn tops_mut(&mut self) -> impl Iterator<Item = &mut SavedId> {
        self.records.iter_mut().map(|thread| &mut thread.top)
    }
}

impl Rewind for Threads {
    type Mark = ThreadsMark;

    #[inline]
    fn mark(&self) -> ThreadsMark {
        let Threads { records, log, step_log: _, step_count: _ } = self;
        ThreadsMark { count: records.len() as u32, log: log.len() as u32 }
    }

    #[inline]
    fn rewind(&mut self, &ThreadsMark { count, log }: &ThreadsMark) {
        for (index, record) in self.log.drain(log as usize..).rev() {
            self.records[index as usize] = record;
        }
        self.records.truncate(count as usize);
    }

    fn condense(&mut self, mark: &ThreadsMark) {
        let later = self.log.split_off(mark.log as usize);
        self.log.extend((0..mark.count).filter_map(|index| later.iter().find(|entry| entry.0 == index)));
    }

    #[inline]
    fn bytes(&self) -> usize {
        self.log.len() * size_of::<(u32, Thread)>()
    }
}
