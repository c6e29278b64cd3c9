//! What a verdict rests on, besides the program.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use strum::{EnumIter, IntoEnumIterator};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
pub enum Assumption {
    NoSpuriousWakeups,
    /// Some `wait` or `await` of the user's is in no loop, and so would not notice.
    UncheckedWait,
    /// The user's own `park` or weak compare-and-set.
    NothingSpurious,
    LongTimeouts,
    /// There is a short sleep or timeout, which is not counted against a long one.
    UncountedSleeps,
    VirtualClock,
    /// The program reads the clock itself.
    SteadyClock,
    /// No time passes while a thread schedules a task.
    PromptScheduling,
    FixedRandomSeed,
    /// A draw that reaches nothing but a sleep or the console is a constant.
    IdleDraws,
    FixedProcessorCount,
    CommonPoolSize,
    /// A virtual thread always finds a carrier.
    EnoughCarriers,
    FixedHashes,
    EmptyInput,
    NothingCollected,
    AtomicSections,
    /// `Verify.ignoreIf` cut at least one path. If the search saw no end state, it may have cut them all.
    IgnoredPaths,
    FilteredFields,
    SampledRandom,
    /// The sandbox hid a file or the environment.
    HiddenHost,
    /// The reference search cut short a loop in which the library spins before it parks.
    BoundedSpins,
    /// The program communicates in a way that orders less than a volatile access does.
    RelaxedAccesses,
    /// The oldest of many writes that a thread might still have seen was dropped.
    ShortHistories,
}

/// Those that any path of any worker has relied on.
#[derive(Default)]
pub struct Assumptions(AtomicU32);

impl Clone for Assumptions {
    fn clone(&self) -> Self {
        Assumptions(self.0.load(Relaxed).into())
    }
}

impl Assumptions {
    pub fn has(&self, assumption: Assumption) -> bool {
        self.0.load(Relaxed) & 1 << assumption as u32 != 0
    }

    #[inline]
    pub fn rely_on(&self, assumption: Assumption) {
        // Reading first keeps the cache line shared between workers.
        if !self.has(assumption) {
            self.0.fetch_or(1 << assumption as u32, Relaxed);
        }
    }

    pub fn list(&self) -> Vec<Assumption> {
        Assumption::iter().filter(|&assumption| self.has(assumption)).collect()
    }
}
