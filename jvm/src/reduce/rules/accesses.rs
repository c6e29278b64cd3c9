//! The rules for reads, writes and copies.

use super::Rules;
use super::Ruling;
use crate::access_mode::{Change, Order};
use crate::operation::{Access, Copying, What};
use crate::program::Reduction;
use crate::reduce::Mover;
use crate::reduce::footprint::Touch;
use crate::reduce::levels::{Level, Usage};
use crate::state::{Cell, Objects};
use interleaf_classfile::arithmetic::Word;

impl<'a, 'p> Rules<'a, 'p> {
    #[inline(always)]
    pub(super) fn access(&mut self, access: &Access) -> Mover {
        let (cell, objects) = (access.cell, &self.state.objects);
        if !self.watches(cell.object) {
            return Mover::Free;
        }
        let (seen, written) = access.outcome(objects);
        let seen = access.stale.and(Some(seen));
        let level = self.level_in(cell.object, cell.location, written.is_some(), Usage::Access);
        if written.is_some() && access.mode.change != Change::Set {
            self.show(|| Self::read_event(objects, cell, seen));
        }
        self.touch(cell, seen, written, level, access.mode.order);
        // A wide access to an array of narrow elements is one action, but it can race on each.
        if level != Level::Free && access.element_bytes.is_some() {
            access.further_cells().for_each(|cell| self.touch(cell, None, written, level, access.mode.order));
        }
        match level {
            Level::Free => Mover::Free,
            Level::Guarded => Mover::Plain,
            Level::Visible if self.actor.writes_early && self.levels.reduction() == Reduction::Full => {
                Mover::Release
            }
            Level::Visible => Mover::Visible,
        }
    }

    #[inline(always)]
    pub(super) fn touch(
        &mut self,
        cell: Cell,
        stale: Option<u64>,
        written: Option<u64>,
        level: Level,
        order: Order,
    ) {
        let objects = &self.state.objects;
        if level == Level::Visible {
            self.pending.contended = Some(cell.location);
        }
        // Once a volatile field is visible, there is nothing more to learn about it.
        let is_volatile = || objects.program.location(cell.location).is_volatile;
        if level == Level::Guarded || level == Level::Visible && !is_volatile() {
            let (is_write, is_plain) = (written.is_some(), order == Order::Plain);
            self.pending.touches.push(Touch {
                cell,
                pc: self.actor.pc,
                is_write,
                is_plain,
                in_section: false,
            });
        }
        self.show(|| match written {
            Some(owner) if objects.program.is_lock_owner(cell.location) => {
                if owner == 0 {
                    What::Unlock(cell.object)
                } else {
                    What::Lock(cell.object)
                }
            }
            Some(value) => What::Write(cell, objects.typed_value(cell, value)),
            None => Self::read_event(objects, cell, stale),
        });
    }

    pub(super) fn read_event(objects: &Objects<'_>, cell: Cell, stale: Option<u64>) -> What {
        What::Read(
            cell,
            stale.map_or_else(|| objects.value_at(cell), |value| objects.typed_value(cell, value)),
        )
    }

    pub(super) fn copy(&mut self, copying: Copying) -> Ruling {
        let objects = &self.state.objects;
        let [source, target] = [(copying.source, false), (copying.target, true)].map(|(array, is_write)| {
            let location = objects.site(array).contents();
            self.watches(array).then(|| self.level_in(array, location, is_write, Usage::Access))
        });
        let highest = source.max(target);
        if highest == Some(Level::Visible) || highest.is_some() && self.program().settings.observed.elements {
            return Ruling::Answer(false.word());
        } else if highest != Some(Level::Guarded) {
            return Ruling::Move(Mover::Free);
        }
        for (from, to) in copying.cells(objects) {
            let value = objects.heap.get_part(from.object, from.offset, copying.element_bytes);
            source.into_iter().for_each(|level| self.touch(from, None, None, level, Order::Plain));
            target.into_iter().for_each(|level| self.touch(to, None, Some(value), level, Order::Plain));
        }
        Ruling::Move(Mover::Plain)
    }
}
