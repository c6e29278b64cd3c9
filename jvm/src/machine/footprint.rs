//! Finds races by comparing the steps that leave one state.
//!
//! A step's plain accesses come before anything that another thread could notice. So two steps of
//! different threads can be under way at once, unless they take the same lock. If they then touch one
//! cell, one of them writing, nothing orders the two accesses.

use std::ops::Range;

use interleaf_scheduler::Choice;

use super::access::Cell;
use super::{Machine, Position, Ref, deliberate, lock_order};
use crate::code::Pc;
use crate::program::Location;

/// A longer list of touches is sorted, and searched by bisection.
const SCANNED_TOUCHES: usize = 48;

#[derive(Clone, Copy, PartialEq, Eq)]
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

pub struct Footprints {
    is_active: bool,
    choice: Choice,
    /// The locks that the steps have taken, and where the current step's begin.
    locks: Vec<Ref>,
    first_lock: usize,
    nestings: Vec<(Ref, Ref)>,
    /// Whether the last part is the one being added to.
    is_open: bool,
    parts: Vec<Part>,
    touches: Vec<Touch>,
    /// By hash, where an equal touch may already be.
    recent: Box<[u32; 256]>,
}

/// One of a race's two accesses.
#[derive(Clone, Copy)]
pub struct RacingAccess<'p> {
    /// The step that makes it.
    pub choice: Choice,
    pub is_write: bool,
    pub position: Position<'p>,
}

/// Two conflicting accesses, either of which can come next in the current state.
#[derive(Clone, Copy)]
pub struct Race<'p> {
    pub cell: Cell,
    pub accesses: [RacingAccess<'p>; 2],
}

#[inline]
fn hash(cell: Cell) -> usize {
    (cell.key().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as usize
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
    pub fn acquire(&mut self, lock: Ref) {
        if self.is_active {
            self.nestings.extend(self.locks[self.first_lock..].last().map(|&outer| (outer, lock)));
            self.locks.push(lock);
            self.is_open = false;
        }
    }

    #[inline]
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

    /// Calls `conflict` with each write and each access to the same cell by a step that can overlap it.
    #[inline]
    fn finish(&mut self, mut conflict: impl FnMut([(Choice, &Touch); 2])) {
        self.is_active = false;
        for part in self.parts.iter().filter(|part| part.touches.len() > SCANNED_TOUCHES) {
            self.touches[part.touches.clone()].sort_unstable_by_key(|touch| touch.cell.key());
        }
        for writer in self.parts.iter().filter(|part| part.written != 0) {
            let can_overlap = |other: &&Part| {
                writer.written & other.touched != 0
                    && other.choice.thread != writer.choice.thread
                    && !self.locks[other.locks.clone()]
                        .iter()
                        .any(|lock| self.locks[writer.locks.clone()].contains(lock))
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
                        conflict([(writer.choice, write), (other.choice, access)]);
                    }
                }
            }
        }
    }
}

impl<'p> Machine<'p> {
    #[inline]
    pub(super) fn compare_footprints(&mut self) {
        if !self.footprints.nestings.is_empty() && lock_order::has_cycle(&mut self.footprints.nestings) {
            self.sharing.expose(Location::NESTING);
        }
        let (program, owners, sharing, races) = (self.program, &self.owners, &self.sharing, &mut self.races);
        self.footprints.finish(|mut pair| {
            let [(first_choice, first), (second_choice, second)] = pair;
            let is_mirror_image = second.is_write && second_choice < first_choice;
            if is_mirror_image || first.in_section && second.in_section {
                return;
            }
            let cell = first.cell;
            let position =
                |touch: &Touch| owners[touch.pc as usize].map(|code| Position::new(program, code, touch.pc));
            let is_accident = |touch: &Touch| {
                touch.is_plain
                    && position(touch).is_some_and(|at| !deliberate::is_deliberate(program, at, cell))
            };
            let is_reportable = is_accident(first) || is_accident(second);
            if !sharing.is_exposed(cell.location) {
                sharing.expose(cell.location);
                if is_reportable {
                    sharing.note_race(cell.location);
                }
            } else if is_reportable {
                if program.settings.watch_from_start {
                    sharing.note_race(cell.location);
                }
                pair.sort_by_key(|(choice, _)| *choice);
                let access = |(choice, touch): (Choice, &Touch)| {
                    Some(RacingAccess { choice, is_write: touch.is_write, position: position(touch)? })
                };
                if let [Some(first), Some(second)] = pair.map(access) {
                    races.push(Race { cell, accesses: [first, second] });
                }
            }
        });
    }

    /// The races of the state whose choices have just been tried. Needs `Settings::find_races`.
    pub fn races(&self) -> &[Race<'p>] {
        &self.races
    }
}
