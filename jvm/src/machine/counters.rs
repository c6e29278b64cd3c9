//! `Verify`'s counters, which are outside the state and outlive a rewind.
//!
//! What they hold depends on the order of the search, so their first use asks for an ordered one. A step
//! that is run again, for a replay, must read what it read the first time: each read is remembered under
//! a hash of the path that led to it.

use std::collections::BTreeMap;

use interleaf_scheduler::Choice;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Flow, Machine};
use crate::program::Location;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counter {
    Numbered(i32),
    Named(String),
}

/// The way from the initial state to the current one.
#[derive(Clone, Copy, Default)]
pub struct Path {
    /// Of its choices and reads.
    hash: u64,
    steps: u32,
}

#[derive(Clone, Default)]
pub struct Counters {
    values: BTreeMap<Counter, i32>,
    /// As the prologue left them.
    initial: BTreeMap<Counter, i32>,
    /// The current step's writes, if it is muted.
    unsaved: BTreeMap<Counter, i32>,
    reads: FxHashMap<u64, Option<i32>>,
    pub path: Path,
    pub is_muted: bool,
    /// For `UserHeuristic`: the value last set, and what `interesting` or `boring` said since it was asked.
    pub heuristic_value: i32,
    pub urgency: Option<i64>,
}

impl Counters {
    fn extend_path(&mut self, word: u64) {
        self.path.hash = xxh3_64_with_seed(&word.to_le_bytes(), self.path.hash);
    }

    pub fn restart(&mut self) {
        self.values.clone_from(&self.initial);
        self.reads.clear();
    }

    pub fn bytes(&self) -> usize {
        self.reads.capacity() * size_of::<(u64, Option<i32>)>()
    }
}

impl Machine<'_> {
    /// What the steps searched so far have left in the counters.
    pub fn counters(&self) -> &BTreeMap<Counter, i32> {
        &self.counters.values
    }

    #[inline]
    pub(super) fn uses_counters(&self) -> bool {
        self.sharing.is_exposed(Location::COUNTERS)
    }

    #[cold]
    pub(super) fn begin_ordered_step(&mut self, choice: Choice) {
        self.counters.unsaved.clear();
        self.counters.extend_path(u64::from(choice.thread) << 32 | u64::from(choice.option));
        self.counters.path.steps += u32::from(!self.in_prologue);
        self.log_step(choice, self.counters.path.steps);
    }

    /// How the program ranks the state after the last step. Lower is better.
    pub fn take_user_rank(&mut self) -> i64 {
        self.counters.urgency.take().unwrap_or(self.counters.heuristic_value.into())
    }

    /// Whether this step is only a trial or a replay.
    pub(crate) fn is_muted(&self) -> bool {
        self.counters.is_muted || self.recording.is_some()
    }

    pub(crate) fn read_counter(&mut self, counter: &Counter) -> Flow<Option<i32>> {
        let mut value = self.counters.values.get(counter).copied();
        if self.in_prologue {
            return Ok(value);
        }
        self.require_exposed(Location::COUNTERS)?;
        let is_muted = self.is_muted();
        let counters = &mut self.counters;
        counters.extend_path(u64::MAX);
        if is_muted {
            let first_read = counters.reads.get(&counters.path.hash).copied();
            value = first_read.unwrap_or(counters.unsaved.get(counter).copied().or(value));
        } else {
            counters.reads.insert(counters.path.hash, value);
        }
        Ok(value)
    }

    pub(crate) fn write_counter(&mut self, counter: Counter, value: i32) -> Flow<()> {
        if self.in_prologue {
            self.counters.initial.insert(counter.clone(), value);
        } else {
            self.require_exposed(Location::COUNTERS)?;
        }
        let is_saved = self.in_prologue || !self.is_muted();
        if is_saved { &mut self.counters.values } else { &mut self.counters.unsaved }.insert(counter, value);
        Ok(())
    }
}
