//! Commits operations. The reduction rules on one, the thread waits for it or rests before it if it must, and
//! only then does it take effect.

use std::borrow::Borrow;

use super::recording::{RECORDED_FRAMES, thin_out};
use super::{Happening, Mode, Vm};
use crate::access_mode::Change;
use crate::operation::{Flow, OnClass, OnLock, OnSelf, OnThread, Operation, Stop, What};
use crate::reduce::{Audience, Mover, Ruling};
use crate::state::{MAIN, Timeout, Until, Wake};

/// Gives an operation anew for each `match` on it. Where its kind is fixed, the compiler then keeps only one arm of each,
/// which it does not manage for a value that lies in memory.
pub trait Source: Copy {
    fn operation(self) -> impl Borrow<Operation>;
}

impl Source for &Operation {
    #[inline(always)]
    fn operation(self) -> impl Borrow<Operation> {
        self
    }
}

impl<F: Fn() -> Operation + Copy> Source for F {
    #[inline(always)]
    fn operation(self) -> impl Borrow<Operation> {
        self()
    }
}

impl Vm<'_> {
    #[inline(never)]
    pub(crate) fn commit(&mut self, operation: &Operation) -> Flow<u64> {
        self.vet_and_commit(operation)
    }

    #[inline(always)]
    pub(super) fn vet_and_commit(&mut self, source: impl Source) -> Flow<u64> {
        if let Mode::Query(query) = &mut self.mode
            && self.actor.audience != Audience::Nobody
        {
            query.vet(&self.state.objects, source.operation().borrow())?;
        }
        self.commit_inline(source)
    }

    /// For the few operations that are worth a copy of their own.
    #[inline(always)]
    pub(super) fn commit_inline(&mut self, source: impl Source) -> Flow<u64> {
        if self.is_weak { self.commit_weakly(source.operation().borrow()) } else { self.take_effect(source) }
    }

    /// Leaves out what the memory model adds.
    #[inline(never)]
    pub(super) fn commit_as_ordered(&mut self, operation: &Operation) -> Flow<u64> {
        self.take_effect(operation)
    }

    #[inline(always)]
    fn take_effect(&mut self, source: impl Source) -> Flow<u64> {
        let wait = source.operation().borrow().wait(&self.state, self.actor.thread);
        if let Some((_, patience)) = wait {
            (self.actor.timeout, self.actor.has_deadline) = (Timeout::Never, false);
            patience.nanos.into_iter().for_each(|nanos| self.note_timeout(nanos));
        }
        self.actor.pc = self.calls.pc;
        let was_in_action = self.reducer.action.is_some();
        let mover =
            match self.reducer.rule(&self.state, &self.actor, source.operation().borrow(), wait.is_some())? {
                Ruling::Move(mover) => mover,
                Ruling::Answer(answer) => {
                    if let Operation::Lock(lock, OnLock::IsUsedByProgram) = *source.operation().borrow() {
                        self.note_unlocked_use(lock)?;
                    }
                    return Ok(answer);
                }
            };
        let (wake, mover) = if let Some((until, patience)) = wait {
            if self.reducer.notes_uses {
                self.note_intent(source.operation().borrow(), mover);
            }
            if let Operation::Thread(_, OnThread::Join(_)) = source.operation().borrow()
                && self.reducer.symmetry.is_arriving
            {
                return self.rest_for(self.need(until, patience));
            }
            (self.wait(until, patience, mover)?, mover)
        } else {
            let is_access = matches!(source.operation().borrow(), Operation::Access(_));
            let admitted = self.admit_as(mover, is_access);
            if let Operation::Class(mirror, OnClass::BeginInitializing) = *source.operation().borrow() {
                self.note_initializer(mirror, admitted.is_some());
            }
            (Wake::Done, admitted.ok_or(Stop::Rest)?)
        };
        if let Operation::Access(access) = source.operation().borrow()
            && access.mode.change != Change::Set
            && self.reducer.accesses_racy_variable()
        {
            self.note_racy_read(access.cell);
        }
        self.show_events();
        if self.reducer.notes_uses {
            // A wait that could time out depends on the others even where it happens not to.
            let may_time_out = wait.is_some_and(|(until, _)| until != Until::Slept)
                && (self.actor.timeout == Timeout::Short || self.actor.has_deadline);
            self.note_uses(source.operation().borrow(), mover, may_time_out);
            if self.strands.is_some() && self.actor.audience == Audience::Others {
                self.tell_strands(|strands, at| strands.note(at, source.operation().borrow()))?;
            }
        }
        let answer = self.effect().apply(source.operation().borrow(), wake)?;
        match *source.operation().borrow() {
            Operation::Thread(_, OnThread::Start { .. }) => self.after_start(),
            Operation::Class(..) => self.attend(),
            Operation::Own(OnSelf::TakeInterrupt) | Operation::Thread(_, OnThread::IsInterrupted) => {
                self.note_look_for_interrupt(was_in_action, answer != 0)
            }
            Operation::Lock(lock, kind @ (OnLock::Share { .. } | OnLock::Unshare)) if wake == Wake::Done => {
                let queue = self.state.objects.site(lock).queue();
                self.reducer.note_sharing(lock, queue, !matches!(kind, OnLock::Unshare));
            }
            _ => {}
        }
        Ok(answer)
    }

    fn after_start(&mut self) {
        self.attend();
        if self.state.variation.is_weak {
            let count = self.state.threads.count();
            self.state.weak.edit().add_threads(count, self.actor.thread);
        }
        // Before the first start there was nobody to see it, and it went by as a free action.
        self.admit(Mover::Release);
        if !self.is_hypothetical() {
            let together = self.state.threads.alive().filter(|&(index, _)| index != MAIN).count();
            self.program.activity.note_threads(self.state.threads.count() - 1, together as u32);
        }
    }

    /// Whether this step is only tried: for a property, past a join, or inside another thread's atomic section.
    pub(super) fn is_hypothetical(&self) -> bool {
        matches!(self.mode, Mode::Query(_))
            || self.reducer.symmetry.is_looking_ahead()
            || self.state.threads.exclusive().is_some_and(|exclusive| exclusive != self.actor.thread)
    }

    #[inline(always)]
    fn show_events(&mut self) {
        if !self.reducer.events().is_empty() {
            self.show_each_event();
        }
    }

    #[cold]
    fn show_each_event(&mut self) {
        std::mem::take(self.reducer.events()).into_iter().for_each(|what| self.show(|| what));
    }

    /// Tells a recording, a query or the listeners what the running thread does.
    #[inline]
    pub(super) fn show(&mut self, what: impl FnOnce() -> What) {
        if !self.actor.shows {
            return;
        }
        let (what, stack) = (what(), self.calls.stack(&self.state.frames, &self.linker.map));
        let happening = |what| Happening {
            thread: self.actor.thread,
            stack: stack.shown().take(RECORDED_FRAMES).collect(),
            what,
        };
        if self.actor.audience == Audience::Others && what.is_observed(self.program) {
            self.observed.push(happening(what.clone()));
        }
        match &mut self.mode {
            Mode::Search => {}
            Mode::Record(happenings) => {
                self.tracer.iter_mut().for_each(|tracer| tracer.note(&what));
                thin_out(happenings);
                happenings.push(happening(what));
            }
            Mode::Query(query) => query.judge(&self.state.objects, &what, stack),
        }
    }
}
