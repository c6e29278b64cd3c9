//! Whose an access is, and whether it calls for a search under the memory model.

use crate::code::Pc;
use crate::exec::Vm;
use crate::jdk::{self, Owner, Signal};
use crate::program::{Class, Fate};
use crate::reduce::{Assumption, Audience};
use crate::state::Cell;
use interleaf_classfile::Origin;

impl<'p> Vm<'p> {
    /// On whose behalf the running code makes an access, and where that one's own code is.
    pub(in crate::exec) fn owner_of_access(&mut self, cell: Cell) -> (Owner, Pc) {
        let (program, location) = (self.program, cell.location);
        let is_trusted = *self.linker.trusted.entry(location).or_insert_with(|| {
            program.field_of(location).is_some_and(|field| {
                let class = program.class(field.class);
                program.users_host(class).is_none()
                    && jdk::is_trusted(&class.name, &field.name, field.is_static())
            })
        });
        if is_trusted {
            // The JDK's own calls of a getter are trusted.
            let can_be_stale = self.owners().nth(1).is_some_and(|caller| caller.0 != Owner::Jdk)
                && program.signal(location) == Some(Signal::Plain);
            return if can_be_stale { self.owner_of_code(true) } else { (Owner::Jdk, self.calls.pc) };
        }
        let info = program.location(location);
        // A class that is safe to share does not answer for the list or array that it is handed.
        let is_handed = if info.field.is_some() || self.state.objects.holds_ref(cell) {
            let works_for_caller =
                |(owner, pc)| owner == Owner::Caller || jdk::is_text(&self.class_at(pc).name);
            info.is_users_variable || self.owners().next().is_some_and(works_for_caller)
        } else {
            // No other thread has written an array that this step made.
            let is_older = cell.object.0 < self.state.objects.heap.floor;
            !self.state.weak.is_text(cell.object) && (info.is_users_variable || is_older)
        };
        self.owner_of_code(is_handed)
    }

    pub(super) fn class_at(&self, pc: Pc) -> &'p Class {
        self.program.class(self.program.method(self.linker.map.code_at(pc).method).class)
    }

    pub(super) fn owners(&self) -> impl Iterator<Item = (Owner, Pc)> {
        let stack = self.stack();
        stack
            .pcs()
            .map(move |pc| (stack.code.code_at(pc).owner, pc))
            .filter(|found| found.0 != Owner::Conduit)
    }

    pub(super) fn owner_of_code(&self, passes_jdk: bool) -> (Owner, Pc) {
        let decides =
            |&(owner, _): &(Owner, Pc)| owner != Owner::Caller && !(passes_jdk && owner == Owner::Jdk);
        self.owners().find(decides).unwrap_or((Owner::Jdk, self.calls.pc))
    }

    /// Notes if the value that the running instruction reads could decide anything. A count that is only raised
    /// and printed needs no search under the memory model.
    #[inline(never)]
    pub(in crate::exec) fn note_racy_read(&mut self, cell: Cell) {
        let location = cell.location;
        if self.linker.decisive.contains(&location) || self.linker.idle_reads.contains(&self.calls.pc) {
            return;
        }
        let (settings, stack) = (&self.program.settings, self.stack());
        let is_watched = settings.watches_from_start() || settings.output_is_state || settings.observed.races;
        let is_users = |&pc: &Pc| stack.code.position(pc).class.origin == Origin::User;
        let fates = stack
            .pcs()
            .take_while(is_users)
            .map(|pc| self.program.fate_of_result(stack.code.code_at(pc), pc));
        let is_idle = |fate: &Fate| {
            !is_watched
                && !fate.may_throw
                && !self.state.objects.holds_ref(cell)
                && (!fate.is_printed || self.state.objects.has_own_console())
        };
        let fates = fates.map(|fate| fate.filter(is_idle));
        let last = fates.enumerate().find(|(_, fate)| fate.is_none_or(|fate| !fate.is_returned));
        match last {
            Some((0, Some(fate))) if !fate.is_printed => {
                self.linker.idle_reads.insert(self.calls.pc);
            }
            Some((_, Some(_))) => {}
            _ => {
                self.linker.decisive.insert(location);
                self.reducer.levels.note_decisive(location);
            }
        }
    }

    /// Notes a mode weaker than volatile, which calls for a search under the memory model.
    #[inline]
    pub(in crate::exec) fn note_relaxed(&mut self, cell: Cell) {
        if self.actor.audience == Audience::Others
            && self.reducer.levels.is_contended(cell.location)
            && self.owner_of_access(cell).0 == Owner::Program
        {
            self.reducer.levels.assumptions().rely_on(Assumption::RelaxedAccesses);
        }
    }
}
