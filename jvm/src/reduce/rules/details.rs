//! The rules for what is left out of the state until the program depends on it.

use super::Rules;
use crate::location::Location;
use crate::operation::{Detail, Flow};
use crate::state::Timeout;

impl<'a, 'p> Rules<'a, 'p> {
    #[inline(always)]
    pub(super) fn is_tracked(&mut self, detail: Detail) -> Flow<bool> {
        let is_implied = match detail {
            Detail::Queue(_) if self.is_reference() => true,
            Detail::Queue(_) => {
                // Waiting in the JDK's code can use up a permit, and can leave one over.
                if self.levels.is_exposed(Location::permit(self.actor.thread)) {
                    self.require_from_setup(Location::WAITS)?;
                }
                self.levels.is_exposed(Location::WAITS)
            }
            // A change that races counts too, since a trace will show it.
            Detail::Changes(_, Some(field)) => self.levels.is_exposed(field),
            _ => false,
        };
        Ok(is_implied || self.location_of(detail).is_none_or(|location| self.levels.is_exposed(location)))
    }

    #[inline(always)]
    pub(super) fn track(&mut self, detail: Detail) -> Flow<()> {
        match (detail, self.location_of(detail)) {
            (Detail::Queue(_), _) if self.is_tracked(detail)? => Ok(()),
            (Detail::Impatience(_, timeout), _) if !self.may_give_up(timeout) => Ok(()),
            (Detail::Queue(_) | Detail::Delays, Some(location)) => self.require_from_setup(location),
            (_, location) => location.map_or(Ok(()), |location| self.require(location)),
        }
    }

    /// Whether an interruptible wait of the running thread could end while another thread can still run.
    pub(super) fn may_give_up(&mut self, timeout: Timeout) -> bool {
        let is_paced = self.levels.is_exposed(Location::TIMEOUTS) || self.state.variation.paces_time;
        self.is_contended(Location::interrupt(Some(self.actor.thread)), false)
            || self.state.objects.is_interrupted(self.own().object)
            || self.own().atomic_depth > 0
            || timeout == Timeout::Short
            || timeout == Timeout::Long && is_paced
    }

    /// `None` for a detail that is always tracked.
    #[inline(always)]
    pub(super) fn location_of(&self, detail: Detail) -> Option<Location> {
        let objects = &self.state.objects;
        match detail {
            Detail::Clock => Some(Location::CLOCK),
            Detail::Counters => Some(Location::COUNTERS),
            Detail::TaskCounts => Some(Location::TASK_COUNTS),
            Detail::Queue(synchronizer) => Some(objects.site(synchronizer).queue()),
            Detail::Identities => Some(Location::IDENTITY),
            Detail::SpareCounts => Some(Location::SPARE_COUNTS),
            Detail::Insides(family) | Detail::Impatience(family, _) => Some(Location::insides(family)),
            Detail::Settings => Some(Location::LOADING),
            Detail::Delays => Some(Location::DELAYS),
            Detail::End(sign) => Some(Location::end(sign as u32)),
            Detail::Parking(thread) => Some(Location::permit(thread)),
            Detail::Changes(collection, _) => {
                let header = objects.heap.header(collection);
                (header.is_shared() && !self.state.is_in_setup()).then(|| header.site().queue())
            }
        }
    }
}
