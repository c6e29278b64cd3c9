//! The threads' records, with an undo log.

use std::ops::Index;

use super::Ref;
use super::stack::{NO_FRAME, SavedId};
use super::waiting::Need;

/// The most threads that one execution may start.
pub const MAX_THREADS: u32 = 10_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Thread {
    pub object: Ref,
    pub top: SavedId,
    /// What its next op waits for.
    pub need: Need,
    /// The monitor, condition or synchroniser in whose queue it is.
    pub queue: Ref,
    /// How many are ahead of it there. Always 0 in a monitor's wait set, which has no order.
    pub rank: u16,
    pub hashes_drawn: u16,
    /// Monitors, explicit locks and class initialisers: all that name it as their owner.
    pub locks_held: u32,
    /// Its own clock, for the library's deadlines.
    pub elapsed: i64,
    /// Nesting of atomic sections.
    pub atomic_depth: u8,
    /// Nesting of the library's class initialisers, which no other thread sees into.
    pub quiet_depth: u8,
    /// Its atomic section has begun to act, so no other thread may run.
    pub is_exclusive: bool,
    pub is_daemon: bool,
    /// For `park`.
    pub has_permit: bool,
    /// `queue` is a wait set or a condition.
    pub awaits_notice: bool,
    /// It is first in a synchroniser's queue, and should try again.
    pub is_signalled: bool,
    pub wants_shared: bool,
    /// `getState` shows it as blocked or waiting.
    pub is_suspended: bool,
}

impl Thread {
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.top != NO_FRAME
    }

    /// Ends the thread. The locks that it never released still name it.
    pub fn end(&mut self) {
        *self = Thread { top: NO_FRAME, locks_held: self.locks_held, ..Thread::default() };
    }

    pub fn refs_mut(&mut self) -> impl Iterator<Item = &mut Ref> {
        [&mut self.object, &mut self.queue].into_iter().chain(self.need.until.object_mut())
    }

    /// All that neither its stack nor its references tell. The rest of `need` follows from the stack.
    #[inline]
    pub fn status_word(&self) -> u64 {
        let flags = [
            self.is_exclusive,
            self.is_daemon,
            self.has_permit,
            self.awaits_notice,
            self.is_signalled,
            self.wants_shared,
            self.is_suspended,
            self.need.is_known(),
        ];
        let flags =
            flags.into_iter().fold(u64::from(self.elapsed != 0), |word, flag| word << 1 | u64::from(flag));
        let depths = u64::from(self.atomic_depth) << 8 | u64::from(self.quiet_depth);
        flags << 48 | depths << 32 | u64::from(self.rank) << 16 | u64::from(self.hashes_drawn)
    }
}

#[derive(Clone, Default)]
pub struct Threads {
    records: Vec<Thread>,
    log: Vec<(u32, Thread)>,
    /// Where the current step's part of the log begins.
    step_log: usize,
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
        self.step_log = self.log.len();
    }

    #[inline]
    pub fn edit(&mut self, index: u32) -> &mut Thread {
        let record = &mut self.records[index as usize];
        if !self.log[self.step_log..].iter().any(|entry| entry.0 == index) {
            self.log.push((index, *record));
        }
        record
    }

    #[inline]
    pub fn mark(&self) -> ThreadsMark {
        ThreadsMark { count: self.count(), log: self.log.len() as u32 }
    }

    /// Keeps only what a rewind to `mark` or earlier needs.
    pub fn condense(&mut self, mark: ThreadsMark) {
        let later = self.log.split_off(mark.log as usize);
        self.log.extend((0..mark.count).filter_map(|index| later.iter().find(|entry| entry.0 == index)));
    }

    /// For renumbering frames, which is no change of state.
    pub fn tops_mut(&mut self) -> impl Iterator<Item = &mut SavedId> {
        self.records.iter_mut().map(|thread| &mut thread.top)
    }

    #[inline]
    pub fn rewind(&mut self, mark: ThreadsMark) {
        for (index, record) in self.log.drain(mark.log as usize..).rev() {
            self.records[index as usize] = record;
        }
        self.records.truncate(mark.count as usize);
    }

    pub fn bytes(&self) -> usize {
        self.log.len() * size_of::<(u32, Thread)>()
    }
}
