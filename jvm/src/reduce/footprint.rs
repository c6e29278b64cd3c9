//! Finds conflicts by comparing the steps that leave one state.
//!
//! A step's plain accesses come before anything that another thread could notice. So two steps of
//! different threads can be under way at once, unless they take the same lock. If they then touch one
//! cell, one of them writing, nothing orders the two accesses.
//!
//! A conflict that is missed here leaves a location guarded, and so can hide a bug. One too many only costs states.

use std::ops::Range;

use interleaf_scheduler::Choice;

use super::lock_order;
use crate::code::Pc;
use crate::ids::Ref;
use crate::state::Cell;

/// A longer list of touches is sorted, and searched by bisection.
const SCANNED_TOUCHES: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    pub cell: Cell,
    pub pc: Pc,
    pub is_write: bool,
    pub is_plain: bool,
    pub in_section: bool,
}

/// The touches of one step, between two of its acquisitions.
struct Part {
    choice: Choice,
    /// Those that the step has taken so far.
    locks: Range<usize>,
    touches: Range<usize>,
    /// A bit for each cell touched, and for each written.
    touched: u64,
    written: u64,
}

/// A write and another access to its cell, by steps that can overlap.
pub type Conflict = [(Choice, Touch); 2];

pub struct Footprints {
    is_active: bool,
    choice: Choice,
    /// The locks that the steps have taken, each with whether it is shared, and where the current step's begin.
    locks: Vec<(Ref, bool)>,
    first_lock: usize,
    nestings: Vec<(Ref, Ref)>,
    /// Whether the last part is the one being added to.
    is_open: bool,
    parts: Vec<Part>,
    touches: Vec<Touch>,
    /// By hash, where an equal touch may already be.
    recent: Box<[u32; 256]>,
}

#[inline]
fn hash(cell: Cell) -> usize {
    (cell.key().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as usize
}

/// Whether a step that holds some locks keeps out one that needs others.
#[inline]
fn exclude(some: &[(Ref, bool)], others: &[(Ref, bool)]) -> bool {
    some.iter()
        .any(|&(lock, is_shared)| others.iter().any(|other| other.0 == lock && !(other.1 && is_shared)))
}

impl Default for Footprints {
    fn default() -> Self {
        Footprints {
            is_active: false,
            choice: Choice { thread: 0, option: 0 },
            locks: Vec::new(),
            first_lock: 0,
            nestings: Vec::new(),
            is_open: false,
            parts: Vec::new(),
            touches: Vec::new(),
            recent: Box::new([0; 256]),
        }
    }
}

impl Footprints {
    #[inline]
    pub fn begin(&mut self) {
        self.is_active = true;
        self.locks.clear();
        self.nestings.clear();
        self.parts.clear();
        self.touches.clear();
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.is_active
    }

    #[inline]
    pub fn begin_step(&mut self, choice: Choice) {
        (self.choice, self.first_lock, self.is_open) = (choice, self.locks.len(), false);
    }

    #[inline]
    pub fn acquire(&mut self, lock: Ref, is_shared: bool) {
        if self.is_active {
            self.nestings.extend(self.locks[self.first_lock..].last().map(|&(outer, _)| (outer, lock)));
            self.locks.push((lock, is_shared));
            self.is_open = false;
        }
    }

    /// An action of the library's takes its locks one after another, and never waits for one.
    pub fn acquire_in_action(&mut self, lock: Ref) {
        if self.is_active {
            self.locks.push((lock, false));
            self.is_open = false;
        }
    }

    #[inline(always)]
    pub fn add(&mut self, touch: Touch) {
        let end = self.touches.len();
        if !std::mem::replace(&mut self.is_open, true) {
            self.parts.push(Part {
                choice: self.choice,
                locks: self.first_lock..self.locks.len(),
                touches: end..end,
                touched: 0,
                written: 0,
            });
        }
        let Some(part) = self.parts.last_mut() else { return };
        let hash = hash(touch.cell);
        let recent = &mut self.recent[(hash ^ touch.pc as usize) % 256];
        if part.touches.contains(&(*recent as usize)) && self.touches[*recent as usize] == touch {
            return;
        }
        *recent = end as u32;
        self.touches.push(touch);
        part.touches.end += 1;
        part.touched |= 1 << (hash % 64);
        part.written |= u64::from(touch.is_write) << (hash % 64);
    }

    /// Whether the steps take their locks in orders that could deadlock.
    #[inline]
    pub fn has_lock_cycle(&mut self) -> bool {
        !self.nestings.is_empty() && lock_order::has_cycle(&mut self.nestings)
    }

    /// Lists each conflict once. Two atomic sections have none, being visible actions themselves.
    #[inline]
    pub fn finish(&mut self, conflicts: &mut Vec<Conflict>) {
        self.is_active = false;
        for part in self.parts.iter_mut().filter(|part| part.touches.len() > SCANNED_TOUCHES) {
            // A loop whose touches share a place in `recent` repeats them, and each pair would be a conflict.
            let mut distinct = self.touches[part.touches.clone()].to_vec();
            distinct.sort_unstable_by_key(|touch| (touch.cell.key(), touch.pc, touch.is_write));
            distinct.dedup();
            part.touches.end = part.touches.start + distinct.len();
            self.touches[part.touches.clone()].copy_from_slice(&distinct);
        }
        for writer in self.parts.iter().filter(|part| part.written != 0) {
            let can_overlap = |other: &&Part| {
                writer.written & other.touched != 0
                    && other.choice.thread != writer.choice.thread
                    && !exclude(&self.locks[other.locks.clone()], &self.locks[writer.locks.clone()])
            };
            for other in self.parts.iter().filter(can_overlap) {
                for write in self.touches[writer.touches.clone()].iter().filter(|touch| touch.is_write) {
                    let key = write.cell.key();
                    let mut candidates = &self.touches[other.touches.clone()];
                    if candidates.len() > SCANNED_TOUCHES {
                        candidates =
                            &candidates[candidates.partition_point(|touch| touch.cell.key() < key)..];
                        candidates =
                            &candidates[..candidates.partition_point(|touch| touch.cell.key() == key)];
                    }
                    for access in candidates.iter().filter(|touch| touch.cell.key() == key) {
                        let is_mirror_image = access.is_write && other.choice < writer.choice;
                        if !(is_mirror_image || write.in_section && access.in_section) {
                            conflicts.push([(writer.choice, *write), (other.choice, *access)]);
                        }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
