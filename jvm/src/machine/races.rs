//! Draws the consequences of the conflicts between a state's steps: for the reduction, and for reports.

use interleaf_scheduler::Choice;
use rustc_hash::{FxHashMap, FxHashSet};

use super::footprint::{Conflict, Touch};
use super::{Cell, Machine, Position, deliberate};
use crate::code::Pc;
use crate::program::Location;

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

#[derive(Default)]
pub struct Races<'p> {
    /// Of the state last expanded.
    pub current: Vec<Race<'p>>,
    conflicts: Vec<Conflict>,
    is_deliberate: FxHashMap<(Pc, Location), bool>,
    noted: FxHashSet<Location>,
}

impl<'p> Machine<'p> {
    #[inline]
    pub(super) fn compare_footprints(&mut self) {
        if self.footprints.has_lock_cycle() {
            self.sharing.expose(Location::NESTING);
        }
        self.footprints.finish(&mut self.races.conflicts);
        if !self.races.conflicts.is_empty() {
            let mut conflicts = std::mem::take(&mut self.races.conflicts);
            self.weigh(&conflicts);
            conflicts.clear();
            self.races.conflicts = conflicts;
        }
    }

    fn is_plain(&self, touch: &Touch) -> bool {
        touch.is_plain && !self.program.location(touch.cell.location).is_volatile
    }

    fn weigh(&mut self, conflicts: &[Conflict]) {
        // Synchronisation that went unseen may be what orders the plain accesses. The next round tells.
        let mut is_reliable = !self.sharing.has_refuted;
        for [(_, write), (_, other)] in conflicts {
            if !self.sharing.is_exposed(write.cell.location) && !self.is_plain(write) && !self.is_plain(other)
            {
                self.sharing.expose(write.cell.location);
                is_reliable = false;
            }
        }
        for &(mut conflict) in conflicts.iter().filter(|_| is_reliable) {
            let cell = conflict[0].1.cell;
            self.sharing.expose(cell.location);
            if !conflict.iter().any(|(_, touch)| self.is_accident(touch)) {
                continue;
            }
            if self.races.noted.insert(cell.location) {
                self.sharing.note_race(cell.location);
            }
            if self.program.settings.find_races && self.sharing.is_exposed(cell.location) {
                conflict.sort_by_key(|(choice, _)| *choice);
                let access = |(choice, touch): (Choice, Touch)| RacingAccess {
                    choice,
                    is_write: touch.is_write,
                    position: self.position(touch.pc),
                };
                let accesses = conflict.map(access);
                self.races.current.push(Race { cell, accesses });
            }
        }
    }

    /// Whether an access would make a conflict a race to report.
    fn is_accident(&mut self, touch: &Touch) -> bool {
        if !self.is_plain(touch) {
            return false;
        }
        let (program, code) = (self.program, self.code_at(touch.pc));
        let decide =
            || deliberate::is_deliberate(program, Position::new(program, code, touch.pc), touch.cell);
        !*self.races.is_deliberate.entry((touch.pc, touch.cell.location)).or_insert_with(decide)
    }

    /// The races of the state whose choices have just been tried. Needs `Settings::find_races`.
    pub fn races(&self) -> &[Race<'p>] {
        &self.races.current
    }
}
