//! Commits operations. The reduction rules on one, the thread waits for it or rests before it if it must, and
//! only then does it take effect. An operation that cannot go on leaves a [`Need`], and is made again once
//! that is met.

use std::borrow::Borrow;

use super::recording::{RECORDED_FRAMES, thin_out};
use super::{Happening, Mode, Vm};
use crate::access_mode::{Change, Order};
use crate::jdk::{Family, Owner, Role};
use crate::location::Location;
use crate::operation::{Flow, OnLock, OnSelf, OnThread, Operation, Stop, What};
use crate::program::Reduction;
use crate::reduce::{Assumption, Audience, Mover, Ruling, Touch, Use};
use crate::state::{Cell, FIRE, MAIN, Need, Patience, Stage, Thread, Timeout, Until, Wake};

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
        let mover =
            match self.reducer.rule(&self.state, &self.actor, source.operation().borrow(), wait.is_some())? {
                Ruling::Move(mover) => mover,
                Ruling::Answer(answer) => return Ok(answer),
            };
        let (wake, mover) = if let Some((until, patience)) = wait {
            if self.reducer.notes_uses {
                self.note_intent(source.operation().borrow(), mover);
            }
            (self.wait(until, patience, mover)?, mover)
        } else {
            let is_access = matches!(source.operation().borrow(), Operation::Access(_));
            (Wake::Done, self.admit_as(mover, is_access).ok_or(Stop::Rest)?)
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
        }
        let answer = self.effect().apply(source.operation().borrow(), wake)?;
        match *source.operation().borrow() {
            Operation::Thread(_, OnThread::Start { .. }) => self.after_start(),
            Operation::Class(..) => self.attend(),
            Operation::Own(OnSelf::TakeInterrupt) | Operation::Thread(_, OnThread::IsInterrupted)
                if answer != 0 =>
            {
                self.note_interrupted()
            }
            Operation::Lock(lock, kind @ (OnLock::Share { .. } | OnLock::Unshare)) if wake == Wake::Done => {
                let queue = self.state.objects.site(lock).queue();
                self.reducer.note_sharing(lock, queue, !matches!(kind, OnLock::Unshare));
            }
            _ => {}
        }
        Ok(answer)
    }

    /// Whether a read or write fits the step, if that can be told without the rules. Its caller then makes it.
    #[inline(always)]
    pub(super) fn admit_routine(&mut self, cell: Cell, order: Order, is_write: bool) -> Option<bool> {
        if !self.is_routine || !self.stack().is_apart() {
            return None;
        }
        let own = &self.state.threads[self.actor.thread];
        if own.atomic_depth > 0 || own.is_exclusive {
            return None;
        }
        let touch =
            Touch { cell, pc: self.calls.pc, is_write, is_plain: order == Order::Plain, in_section: false };
        self.reducer.admit_routine(touch, self.state.objects.heap.floor)
    }

    /// Takes the operation last ruled on into the step, if it fits.
    #[inline(always)]
    fn admit(&mut self, mover: Mover) -> bool {
        self.admit_as(mover, false).is_some()
    }

    /// The same, and gives how it moves.
    #[inline(always)]
    fn admit_as(&mut self, mover: Mover, is_access: bool) -> Option<Mover> {
        if mover == Mover::Free || self.actor.audience != Audience::Others {
            return Some(mover);
        }
        let (action, of_accesses) =
            if self.stack().is_apart() { (None, None) } else { self.running_action() };
        let mover = of_accesses.filter(|_| is_access).unwrap_or(mover);
        if mover == Mover::Free {
            return Some(mover);
        }
        self.reducer.admit(&mut self.state, &self.actor, mover, action).then_some(mover)
    }

    /// A thread that waits in vain in every execution so far may still get there first in another. So what it waits
    /// for is among its uses, though not yet among its step's.
    #[inline(never)]
    fn note_intent(&mut self, operation: &Operation, mover: Mover) {
        let of_step = self.reducer.step_uses.len();
        self.note_uses(operation, mover, false);
        self.reducer.step_uses.truncate(of_step);
    }

    #[inline(never)]
    fn note_uses(&mut self, operation: &Operation, mover: Mover, may_time_out: bool) {
        let Vm { state, reducer, calls, linker, actor, program, .. } = self;
        // The first step is in no state's future.
        if state.globals.stage != Stage::Search
            || actor.audience != Audience::Others
            || mover == Mover::Free && !may_time_out
        {
            return;
        } else if may_time_out || state.threads[actor.thread].atomic_depth > 0 {
            return reducer.note_use(actor.thread, Use::EVERYTHING);
        }
        let drops_result = || calls.stack(&state.frames, &linker.map).drops_result_of_atomic(program);
        Use::list(state, operation, mover, drops_result, |used| reducer.note_use(actor.thread, used));
    }

    /// The depth of the outermost of the library's actions that the running code belongs to, and how its accesses
    /// move if it sends or receives a signal.
    #[inline(never)]
    fn running_action(&self) -> (Option<u32>, Option<Mover>) {
        let (stack, levels) = (self.stack(), &self.reducer.levels);
        let holds = |family| !levels.is_exposed(Location::insides(family));
        let (mut action, mut mover, mut depth) = (None, None, self.calls.depth() + 1);
        let mut is_in_other_class = false;
        let _ = stack.pcs().try_for_each(|pc| {
            depth -= 1;
            let code = stack.code.code_at(pc);
            is_in_other_class |= code.owner == Owner::Caller;
            match code.role {
                Role::Apart => return None,
                // A map compares keys and values by code of theirs, such as a list's.
                Role::Action(Family::Maps) if is_in_other_class => return None,
                // The program can tell whether a thread has had to wait for the queue's lock.
                Role::Action(Family::Queues) if levels.is_exposed(Location::WAITS) => {}
                Role::Action(family) if holds(family) => action = Some(depth),
                Role::Signal(family) if holds(family) => mover = Some(Mover::Release),
                Role::Receipt(family) if holds(family) => mover = Some(Mover::Free),
                _ => {}
            }
            Some(())
        });
        // A property could see the moment before a signal.
        (
            action,
            mover.filter(|_| {
                levels.reduction() == Reduction::Full && !self.program.settings.watches_from_start()
            }),
        )
    }

    /// An action that finds itself interrupted gives up a wait, which others may have seen begin.
    #[cold]
    fn note_interrupted(&mut self) {
        let stack = self.stack();
        let roles = stack.pcs().map(|pc| stack.code.code_at(pc).role).take_while(|&role| role != Role::Apart);
        let outermost = roles.filter(|role| matches!(role, Role::Action(_))).last();
        if matches!(outermost, Some(Role::Action(family)) if family.shows_waiters()) {
            self.reducer.action = None;
        }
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

    /// Goes on once `until` holds, which then counts as `mover`. An interrupt is left pending.
    #[inline(always)]
    fn wait(&mut self, until: Until, patience: Patience, mover: Mover) -> Flow<Wake> {
        let timeout = self.actor.timeout;
        let (need, me) =
            (Need { until, is_interruptible: patience.is_interruptible, timeout }, self.actor.thread);
        if self.actor.has_deadline && self.state.threads[me].remaining.is_none() {
            self.state.threads.edit(me).remaining = patience.nanos;
        }
        if !self.state.waits().is_met(me, &self.state.threads[me], until) {
            return self.give_up(need, patience);
        }
        self.end_wait(need, mover)?;
        if self.actor.has_deadline {
            let (measures_time, thread) = (self.stack().measures_time(), self.state.threads.edit(me));
            let spent = patience.nanos.zip(thread.remaining.take()).map_or(0, |(all, left)| all - left);
            thread.elapsed = thread.elapsed.wrapping_add(if measures_time { spent } else { 0 });
        }
        Ok(Wake::Done)
    }

    #[inline(always)]
    fn end_wait(&mut self, need: Need, mover: Mover) -> Flow<()> {
        let (me, is_admitted) = (self.actor.thread, self.admit(mover));
        let is_suspended = self.state.threads[me].is_suspended;
        if !is_admitted {
            // Where others can see that a thread waits, it has not begun to until it says so.
            let must_be_seen = self.reducer.levels.is_exposed(Location::THREAD_STATES) && !is_suspended;
            return self.rest_for(if must_be_seen { Need::default() } else { need });
        }
        self.resumed = None;
        if is_suspended {
            self.state.threads.edit(me).is_suspended = false;
        }
        Ok(())
    }

    /// Ends a wait whose condition does not hold, if something else can end it, or else blocks.
    #[inline(never)]
    fn give_up(&mut self, need: Need, patience: Patience) -> Flow<Wake> {
        let (thread, waits, until) = (&self.state.threads[self.actor.thread], self.state.waits(), need.until);
        let is_watched = self.reducer.levels.is_exposed(Location::THREAD_STATES)
            && self.actor.audience == Audience::Others;
        if is_watched && !thread.is_suspended {
            self.commit(&Operation::Own(OnSelf::Suspend(until)))?;
            return self.rest_for(need);
        }
        if !waits.can_give_up(thread, until) {
            return self.rest_for(need);
        }
        // The scheduler decides whether a deadline has come, so the thread rests before it.
        let is_resumed = self.resumed.is_some_and(|resumed| resumed.0 == need);
        let is_forced = self.resumed == Some((need, FIRE));
        let times_out = if self.actor.has_deadline {
            is_resumed && waits.may_time_out(self.actor.thread, &Thread { need, ..*thread })
        } else {
            need.timeout == Timeout::Short
        };
        let wake = if need.is_interruptible && self.state.objects.is_interrupted(thread.object) {
            Some(Wake::Interrupted)
        } else if times_out || is_forced {
            Some(Wake::TimedOut)
        } else {
            (is_resumed && waits.can_wake_spuriously(until)).then_some(Wake::Done)
        };
        let measures_time = wake == Some(Wake::TimedOut) && self.stack().measures_time();
        let operation = || Operation::Own(OnSelf::GiveUp { until, patience, wake, measures_time, is_forced });
        let mover = self.reducer.rule_on_giving_up(&self.state, &self.actor, &operation())?;
        let Some(wake) = wake else {
            self.note_unchecked_wait(until);
            return self.rest_for(need);
        };
        if wake == Wake::TimedOut {
            self.note_order_by_time();
        }
        // Other threads can act while it waits, and again before it sees why it woke.
        self.reducer.action = None;
        self.end_wait(need, mover)?;
        self.reducer.action = None;
        if self.reducer.notes_uses {
            self.note_uses(&operation(), mover, false);
        }
        self.effect().apply(&operation(), wake)?;
        self.state.threads.edit(self.actor.thread).remaining = None;
        Ok(wake)
    }

    /// Notes if the running thread blocks in a `wait` or `await` of the user's that is in no loop.
    fn note_unchecked_wait(&mut self, until: Until) {
        if !matches!(until, Until::Notified(_)) {
            return;
        }
        let stack = self.stack();
        let call =
            stack.pcs().skip(1).zip(stack.pcs()).find(|&(pc, _)| stack.code.code_at(pc).role == Role::Apart);
        if let Some((caller, called)) = call
            && self.linker.known_waits.insert(caller)
        {
            let [caller, called] = [caller, called].map(|pc| self.linker.map.position(pc));
            let is_direct =
                called.class.name == "java/lang/Object" || called.class.name.ends_with("$ConditionObject");
            if is_direct
                && self.program.loop_around(caller.method, &(caller.offset..=caller.offset)).is_none()
            {
                self.reducer.levels.assumptions().rely_on(Assumption::UncheckedWait);
            }
        }
    }

    #[inline]
    fn rest_for<T>(&mut self, need: Need) -> Flow<T> {
        self.state.threads.edit(self.actor.thread).need = need;
        Err(Stop::Rest)
    }

    /// Takes the option that the scheduler picked for `until`, or rests so that it can pick one.
    pub(super) fn choose(&mut self, until: Until) -> Flow<u32> {
        match self.resumed.take() {
            Some((need, option)) if need.until == until && !self.state.is_in_setup() => Ok(option),
            _ => self.rest_for(Need { until, ..Need::default() }),
        }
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
