//! The carriers of virtual threads, which are counted when the number of processors is varied.
//!
//! Who has one follows from where each thread rests. Where that leaves a doubt, the thread may run, so a starved
//! thread can be missed.

use super::{Thread, Timeout, Until, Waits};
use crate::jdk;
use crate::program::Change;

impl Waits<'_, '_> {
    /// Whether the thread must rest wherever it pauses, so that another can take its carrier.
    #[inline]
    pub fn shares_carriers(self, thread: &Thread) -> bool {
        matches!(self.0.variation.change, Change::Processors(_)) && self.is_virtual(thread)
    }

    #[cold]
    pub(super) fn lacks_carrier(self, index: u32, thread: &Thread, carriers: u8) -> bool {
        if !self.is_virtual(thread) || self.is_pinned(thread) {
            return false;
        }
        let (has_begun, is_mounted) = (self.has_begun(thread), self.is_mounted(thread));
        let keeps_carrier = |&(place, other): &(u32, &Thread)| {
            if self.can_go_on(place, other) {
                // There are no time slices, but a new thread is not overtaken by a newer one.
                !is_mounted && self.is_mounted(other) && (has_begun || place < index)
            } else {
                other.need.timeout != Timeout::Short && self.is_pinned(other)
            }
        };
        let others = self.0.threads.alive().filter(|(_, other)| self.is_virtual(other));
        others.filter(keeps_carrier).count() >= carriers.into()
    }

    fn is_virtual(self, thread: &Thread) -> bool {
        !thread.object.is_null() && self.0.objects.class_of(thread.object).name == jdk::VIRTUAL_THREAD
    }

    fn has_begun(self, thread: &Thread) -> bool {
        self.0.frames.get(thread.top).is_some_and(|top| top.depth > 1)
    }

    /// A thread that finds a monitor free has not paused for it.
    fn is_mounted(self, thread: &Thread) -> bool {
        use Until::*;
        match thread.need.until {
            Ready | Choice(_) | Notifying(_) | Seeing { .. } | Unlocked(_) | Initialized(_) => {
                self.has_begun(thread)
            }
            Notified(_) | Reached { .. } | Ended(_) | Unparked(_) | Last | Slept => false,
        }
    }

    /// Whether it keeps its carrier if it blocks.
    fn is_pinned(self, thread: &Thread) -> bool {
        let monitors_pin = jdk::PINNING_RELEASES.contains(&self.0.objects.program.release());
        match thread.need.until {
            // A scheduler makes up for a carrier that is in `Object.wait`.
            Until::Notified(_) if thread.awaits_notice() => false,
            Until::Initialized(_) => true,
            Until::Unlocked(_) | Until::Notified(_) if monitors_pin => true,
            _ => thread.locks_held > 0 && (monitors_pin || self.is_in_initializer(thread)),
        }
    }

    fn is_in_initializer(self, thread: &Thread) -> bool {
        let program = self.0.objects.program;
        let initialize = program.named_method("interleaf/vm/Lifecycle", "initialize");
        initialize
            .and_then(|method| program.code(method))
            .is_ok_and(|code| self.0.frames.pcs(thread.top).any(|pc| code.range().contains(&(pc as usize))))
    }
}
