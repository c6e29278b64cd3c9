//! Draws the consequences of the conflicts between a state's steps: for the reduction, and for reports.

use interleaf_scheduler::Choice;
use rustc_hash::{FxHashMap, FxHashSet};

use super::footprint::{Conflict, Footprints, Touch};
use super::{Assumption, Levels, deliberate};
use crate::code::Pc;
use crate::ids::Ref;
use crate::jdk::Owner;
use crate::location::Location;
use crate::program::{CodeMap, Position};
use crate::state::{Cell, State};

/// One of a race's two accesses.
#[derive(Clone, Copy)]
pub struct RacingAccess<'p> {
    /// The step that makes it.
    pub choice: Choice,
    /// Its `Thread`.
    pub thread: Ref,
    pub is_write: bool,
    /// The user's line that makes it, or that calls the library which does. Failing those, the library's.
    pub position: Position<'p>,
}

/// Two conflicting accesses that nothing orders.
#[derive(Clone, Copy)]
pub struct Race<'p> {
    pub cell: Cell,
    pub accesses: [RacingAccess<'p>; 2],
}

#[derive(Default)]
pub struct Races<'p> {
    /// Of the state last expanded. Either access can come next there.
    pub current: Vec<Race<'p>>,
    conflicts: Vec<Conflict>,
    is_deliberate: FxHashMap<(Pc, Location), bool>,
    noted: FxHashSet<(Location, bool)>,
}

impl<'p> Races<'p> {
    #[inline]
    pub fn compare(
        &mut self,
        footprints: &mut Footprints,
        levels: &Levels,
        state: &State<'p>,
        code: &CodeMap<'p>,
    ) {
        footprints.finish(&mut self.conflicts);
        if !self.conflicts.is_empty() {
            self.weigh(levels, state, code);
        }
    }

    fn weigh(&mut self, levels: &Levels, state: &State<'p>, code: &CodeMap<'p>) {
        let program = state.objects.program;
        let is_plain = |touch: &Touch| touch.is_plain && !program.location(touch.cell.location).is_volatile;
        // Synchronisation that went unseen may be what orders the plain accesses. The next round tells.
        let mut is_reliable = !levels.has_refuted();
        for [(_, write), (_, other)] in &self.conflicts {
            if !levels.is_exposed(write.cell.location) && !is_plain(write) && !is_plain(other) {
                levels.expose(write.cell.location);
                is_reliable = false;
            }
        }
        for mut conflict in self.conflicts.drain(..).filter(|_| is_reliable) {
            let cell = conflict[0].1.cell;
            levels.expose(cell.location);
            let is_accident = |(_, touch): &(Choice, Touch)| {
                let decide = || deliberate::is_deliberate(program, code.position(touch.pc), touch.cell);
                is_plain(touch)
                    && !*self.is_deliberate.entry((touch.pc, cell.location)).or_insert_with(decide)
            };
            if !conflict.iter().any(is_accident) {
                // It is no fault, but it can keep two other accesses apart without ordering them.
                // A write in the method that reads it stands for the collector's.
                let [(_, write), (_, read)] = &conflict;
                let is_told = !read.is_write && is_plain(read) && program.signal(cell.location).is_some();
                if is_told && code.code_at(write.pc).method != code.code_at(read.pc).method {
                    levels.assumptions().rely_on(Assumption::RelaxedAccesses);
                }
                continue;
            }
            let is_foreign = conflict.iter().all(|(_, touch)| code.code_at(touch.pc).owner == Owner::Foreign);
            match self.noted.insert((cell.location, is_foreign)) {
                true if is_foreign => levels.note_foreign_race(cell.location),
                true => levels.note_race(cell.location),
                false => {}
            }
            if !is_foreign && program.settings.observed.races && levels.is_exposed(cell.location) {
                conflict.sort_by_key(|(choice, _)| *choice);
                let access = |(choice, touch): (Choice, Touch)| RacingAccess {
                    choice,
                    thread: state.threads[choice.thread].object,
                    is_write: touch.is_write,
                    position: code.position(touch.pc),
                };
                self.current.push(Race { cell, accesses: conflict.map(access) });
            }
        }
    }
}
