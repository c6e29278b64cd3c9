//! The locks that each thread holds, as an execution goes on.

use interleaf_jvm::{Moment, Ref, What};
use rustc_hash::FxHashMap;

use super::names::Names;
use super::usage::what_of;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Hold {
    pub lock: Ref,
    pub is_shared: bool,
}

impl Hold {
    pub fn name(self, names: &mut Names) -> String {
        names.object(self.lock) + if self.is_shared { " (read)" } else { "" }
    }
}

pub fn hold_names(holds: &[Hold], names: &mut Names) -> Vec<String> {
    let mut texts: Vec<_> = holds.iter().map(|hold| hold.name(names)).collect();
    texts.dedup();
    texts
}

pub struct Holds(FxHashMap<u32, Vec<Hold>>);

impl Holds {
    pub fn new(mains_locks: &[Ref]) -> Self {
        Self(FxHashMap::from_iter([(
            0,
            mains_locks.iter().map(|&lock| Hold { lock, is_shared: false }).collect(),
        )]))
    }

    pub fn of(&self, thread: u32) -> Vec<Hold> {
        self.0.get(&thread).cloned().unwrap_or_default()
    }

    pub fn holders(&self, lock: Ref) -> impl Iterator<Item = u32> {
        self.0
            .iter()
            .filter(move |(_, holds)| holds.iter().any(|hold| hold.lock == lock))
            .map(|(&thread, _)| thread)
    }

    pub fn follow(&mut self, moment: &Moment) {
        // A pool's worker locks itself while it runs a task, which is no concern of the user's.
        let is_for_user = moment.stack.iter().any(|frame| frame.is_own);
        match what_of(moment) {
            Some(&What::Lock(lock)) if is_for_user => {
                self.set(moment.thread, Hold { lock, is_shared: false }, true)
            }
            Some(&What::Unlock(lock)) => self.set(moment.thread, Hold { lock, is_shared: false }, false),
            _ => {}
        }
    }

    pub fn set(&mut self, thread: u32, hold: Hold, is_held: bool) {
        let holds = self.0.entry(thread).or_default();
        if is_held {
            holds.push(hold);
        } else if let Some(index) = holds.iter().rposition(|&held| held == hold) {
            holds.remove(index);
        }
    }
}
