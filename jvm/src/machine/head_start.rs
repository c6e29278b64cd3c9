//! A thread that has not run yet begins with free actions, which nothing can see. If they change nothing
//! but its own registers, it has the same future as once it has done them, and is hashed as if it had.
//! Otherwise every subset of a program's endless loops would also be searched as not yet entered.

use interleaf_scheduler::System;

use super::Machine;
use super::stack::NO_FRAME;
use super::threads::Thread;

#[derive(Clone, Copy)]
pub struct HeadStart {
    /// The hash of the thread's stack while it has not run.
    unstarted: u128,
    /// Its record and the hash of its stack, before its first action that is not free.
    thread: Thread,
    stack: u128,
}

impl Machine<'_> {
    /// For each thread, by index. The machine has just taken the opening step.
    pub(super) fn find_head_starts(&mut self) -> Vec<Option<HeadStart>> {
        let (mark, heap, count) = (self.mark(), self.heap.old_hash, self.threads.count());
        let head_start = |index| {
            let unstarted = self.saved.hash(self.threads[index].top);
            let is_taken = index > 0 && self.step_freely(index) && self.heap.old_hash == heap;
            let thread = self.threads[index];
            let top = self.saved.get(thread.top).filter(|top| is_taken && top.with_young == NO_FRAME);
            let stack = top.filter(|_| thread.queue.is_null()).map(|top| top.hash);
            let mut need = thread.need;
            let is_on_old = need.until.object_mut().is_none_or(|object| object.0 < self.heap.old_top);
            self.rewind(&mark);
            Some(HeadStart { unstarted, thread, stack: stack.filter(|_| is_on_old)? })
        };
        (0..count).map(head_start).collect()
    }

    /// The record, and the hash of the stack, by which to know a thread.
    #[inline]
    pub(super) fn hashed_as(&self, index: u32) -> (&Thread, u128) {
        let actual = &self.threads[index];
        let stack = self.saved.hash(actual.top);
        match self.head_starts.get(index as usize) {
            // A recording leaves objects at other addresses.
            // A thread that would be blocked there can still take the step that leads there.
            Some(Some(start))
                if stack == start.unstarted
                    && self.recording.is_none()
                    && actual.has_permit == start.thread.has_permit
                    && self.can_run(index, &start.thread) =>
            {
                (&start.thread, start.stack)
            }
            _ => (actual, stack),
        }
    }
}
