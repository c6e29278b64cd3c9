//! What orders one thread after another, accesses aside.

use crate::access_mode::Order;
use crate::exec::Vm;
use crate::ids::Ref;
use crate::jdk::Owner;
use crate::operation::{OnClass, OnLock, OnRun, OnSelf, OnThread, OnWaitSet, Operation};
use crate::state::weak::{Channel, Fact, Fence, Request};
use crate::state::{Cell, State, Status, Wake};
use interleaf_classfile::arithmetic::Word;

impl Vm<'_> {
    pub(in crate::exec) fn acquire(&mut self, object: Ref, channel: Channel) {
        let thread = self.actor.thread;
        if self.state.weak.current().is_some_and(|ledger| ledger.has_news(thread, object, channel)) {
            self.state.weak.edit().acquire(thread, object, channel);
        }
    }

    pub(super) fn release(&mut self, object: Ref, channel: Channel) {
        if self.has_to_release() {
            self.state.weak.edit().release(self.actor.thread, object, channel);
        }
    }

    pub(super) fn has_to_release(&self) -> bool {
        self.state.weak.current().is_some_and(|ledger| ledger.has_to_tell(self.actor.thread, Order::Release))
    }

    /// The edges of happens-before that an operation makes, given the word that it gave.
    pub(super) fn synchronize(&mut self, operation: &Operation, answer: u64) {
        use Operation::*;
        let (me, is_done, is_true) =
            (self.actor.thread, answer == Wake::Done as u64, bool::from_word(answer));
        let own = self.state.threads[me].object;
        self.order_probe(operation, answer);
        match *operation {
            Lock(lock, OnLock::Acquire { .. }) if is_done => self.after_locking(lock),
            Lock(lock, OnLock::Try) if is_true => self.after_locking(lock),
            Lock(lock, OnLock::Share { .. }) if is_done => self.acquire(lock, Channel::Unlock),
            Lock(lock, OnLock::Try | OnLock::IsHeld) => {
                [Channel::Lock, Channel::Unlock].into_iter().for_each(|channel| self.acquire(lock, channel));
            }
            Lock(lock, OnLock::Release { .. }) | WaitSet(lock, OnWaitSet::Enter) => {
                self.release(lock, Channel::Unlock);
            }
            Lock(lock, OnLock::Unshare) => self.release(lock, Channel::Unshare),
            AwaitValue { cell, .. } => self.acquire_cell(cell),

            Thread(thread, OnThread::Join(_)) if is_done => self.join_weakly(thread),
            Thread(thread, OnThread::Liveness | OnThread::Status) if answer == Status::Terminated as u64 => {
                self.join_weakly(thread);
            }
            Thread(_, OnThread::Status) => {
                self.state.weak.edit().note_race(me, self.reducer.levels.tracked())
            }
            Thread(thread, OnThread::Interrupt) => {
                [Channel::Interrupt, Channel::Unpark]
                    .into_iter()
                    .for_each(|channel| self.release(thread, channel));
            }
            Thread(thread, OnThread::IsInterrupted) if is_true => self.acquire(thread, Channel::Interrupt),
            Own(OnSelf::TakeInterrupt) if is_true => self.acquire(own, Channel::Interrupt),
            Thread(thread, OnThread::Unpark) => self.release(thread, Channel::Unpark),
            Own(OnSelf::Park { .. }) if is_done => self.acquire(own, Channel::Unpark),
            Own(OnSelf::AwaitOthers) | Run(OnRun::ListThreads) => {
                let State { threads, weak, .. } = &mut self.state;
                let ended = (0..threads.count()).filter(|&other| !threads[other].is_alive());
                ended.for_each(|other| weak.edit().join(me, other));
            }

            Class(mirror, OnClass::EndInitializing { .. }) => self.release(mirror, Channel::Initialization),
            Class(mirror, OnClass::AwaitInitializer | OnClass::BeginInitializing) => {
                self.acquire(mirror, Channel::Initialization);
            }
            Fence(fence) => self.fence_weakly(fence),

            Access(_) | Copy(_) | IdentityHash(_) | Lock(..) | WaitSet(..) | Thread(..) | Own(_)
            | Clock(_) | Failures(_) | Run(_) | IsTracked(_) | Track(_) => {}
        }
    }

    /// A lock's state and an interrupt flag are volatile variables, and a thread's state and the time are no staler.
    /// To find one unchanged teaches nothing, but takes a place in the order of volatile accesses.
    pub(super) fn order_probe(&mut self, operation: &Operation, answer: u64) {
        use Operation::*;
        let (me, State { objects, threads, weak, .. }) = (self.actor.thread, &mut self.state);
        let has_timed_out = answer == Wake::TimedOut as u64;
        if !self.reducer.levels.tracked().has(Fact::Volatiles) {
            return;
        }
        match *operation {
            Lock(lock, _) if self.reducer.levels.is_exposed(objects.site(lock).monitor()) => {
                weak.edit().order_through(me, lock)
            }
            Thread(thread, OnThread::Interrupt | OnThread::IsInterrupted) => {
                weak.edit().order_through(me, thread)
            }
            Own(OnSelf::TakeInterrupt) => weak.edit().order_through(me, threads[me].object),
            Thread(_, OnThread::Status) => weak.edit().order_after_all(me),
            Own(OnSelf::Sleep(_) | OnSelf::Park { .. } | OnSelf::AwaitNotice { .. })
            | Thread(_, OnThread::Join(_))
            | AwaitValue { .. }
                if has_timed_out =>
            {
                weak.edit().order_after_all(me);
            }
            _ => {}
        }
    }

    pub(super) fn after_locking(&mut self, lock: Ref) {
        [Channel::Unlock, Channel::Unshare].into_iter().for_each(|channel| self.acquire(lock, channel));
        if self.reducer.levels.is_exposed(self.state.objects.site(lock).monitor()) {
            self.release(lock, Channel::Lock);
        }
    }

    pub(super) fn join_weakly(&mut self, thread: Ref) {
        if let Some(ended) = self.state.objects.thread_index(thread) {
            self.state.weak.edit().join(self.actor.thread, ended);
        }
    }

    pub(super) fn fence_weakly(&mut self, fence: Fence) {
        let (program, (owner, pc)) =
            (self.program, self.owners().next().unwrap_or((Owner::Jdk, self.calls.pc)));
        // A program must not rely on a fence that the library happens to make. That is for its class's own fields.
        let class = self.class_at(pc).id;
        let is_covered = |location| {
            owner != Owner::Caller || program.field_of(location).is_some_and(|field| field.class == class)
        };
        let State { weak, objects, .. } = &mut self.state;
        weak.edit().fence(self.actor.thread, fence);
        if fence != Fence::Acquire && owner != Owner::Jdk {
            let is_sealed =
                |object, location| !objects.heap.header(object).is_shared() && is_covered(location);
            weak.edit().seal(self.actor.thread, is_sealed);
        }
    }

    /// As a volatile read of the library's does.
    pub(super) fn acquire_cell(&mut self, cell: Cell) {
        let (request, latest) =
            (Request { order: Order::Volatile, reads: true }, self.state.objects.word_at(cell));
        let deed = self.deed(cell, request, latest, self.calls.pc);
        self.state.weak.edit().record(&deed, self.reducer.levels.tracked());
    }
}
