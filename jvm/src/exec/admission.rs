//! Takes operations into the running step. It tells the reduction what that cannot see: which of the library's actions
//! the thread is in, and whether the result of an addition is dropped.

use super::Vm;
use crate::access_mode::Order;
use crate::ids::Ref;
use crate::jdk::{self, Family, Owner, POOL, Role};
use crate::location::Location;
use crate::operation::Operation;
use crate::program::Reduction;
use crate::reduce::{Audience, Mover, Phase, Touch, Use};
use crate::state::{Cell, Initialization, Stage, Until};

impl Vm<'_> {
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
    pub(super) fn admit(&mut self, mover: Mover) -> bool {
        self.admit_as(mover, false).is_some()
    }

    /// The same, and gives how it moves.
    #[inline(always)]
    pub(super) fn admit_as(&mut self, mover: Mover, is_access: bool) -> Option<Mover> {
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
    pub(super) fn note_intent(&mut self, operation: &Operation, mover: Mover) {
        let of_step = self.reducer.step_uses.len();
        self.note_uses(operation, mover, false);
        self.reducer.step_uses.truncate(of_step);
    }

    #[inline(never)]
    pub(super) fn note_uses(&mut self, operation: &Operation, mover: Mover, may_time_out: bool) {
        let Vm { state, reducer, calls, linker, actor, program, strands: None, .. } = self else { return };
        // The first step is in no state's future, and no other thread's step can be put off until after a join of all.
        if state.globals.stage != Stage::Search
            || actor.audience != Audience::Others
            || mover == Mover::Free && !may_time_out
            || state.threads.has_outlived_all(actor.thread)
        {
            return;
        } else if may_time_out || state.threads[actor.thread].atomic_depth > 0 {
            return reducer.note_use(actor.thread, Use::EVERYTHING);
        }
        let drops_result = || calls.stack(&state.frames, &linker.map).drops_result_of_atomic(program);
        Use::list(state, operation, mover, drops_result, |used| reducer.note_use(actor.thread, used));
        if program.settings.watch_from_start
            && let Some(used) = Use::of_observed(&reducer.levels, operation, mover)
        {
            reducer.note_use(actor.thread, used);
        }
    }

    /// The depth of the outermost of the library's actions that the running code belongs to, and how its accesses
    /// move if it sends or receives a signal.
    #[inline(never)]
    fn running_action(&self) -> (Option<u32>, Option<Mover>) {
        let (stack, levels) = (self.stack(), &self.reducer.levels);
        let holds = |family| !(levels.splits_actions || levels.is_exposed(Location::insides(family)));
        let (mut action, mut mover, mut depth) = (None, None, self.calls.depth() + 1);
        let mut is_in_other_class = false;
        let is_comparing = |depth| {
            let mut callees = stack.pcs().take((self.calls.depth() - depth) as usize);
            callees.any(|pc| jdk::compares(&self.program.method(stack.code.code_at(pc).method).name))
        };
        let _ = stack.pcs().try_for_each(|pc| {
            depth -= 1;
            let code = stack.code.code_at(pc);
            is_in_other_class |= code.owner == Owner::Caller;
            match code.role {
                Role::Apart => return None,
                // A map compares keys and values by code of theirs, such as a list's.
                Role::Action(Family::Maps) if is_in_other_class || is_comparing(depth) => return None,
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

    /// A thread that rests before an initialiser waits while another runs it. It then takes only free actions, so
    /// that it can be run by itself until it has caught up.
    #[cold]
    pub(super) fn note_initializer(&mut self, mirror: Ref, is_admitted: bool) {
        let (objects, reducer) = (&self.state.objects, &mut self.reducer);
        if reducer.levels.is_exposed(Location::THREAD_STATES)
            || !objects.mirrored(mirror).runs_users_initializer
        {
            return;
        }
        if !is_admitted {
            self.state.threads.edit(self.actor.thread).need.until = Until::Initialized(mirror);
        } else if reducer.hastens
            && reducer.phase == Phase::Open
            && objects.initialization(mirror) == Initialization::Done
        {
            reducer.phase = Phase::Sealed;
        }
    }

    /// Such a look begins no action: an interrupt can come after it, and before the call takes effect. An action that
    /// finds itself interrupted gives up a wait, which others may have seen begin.
    #[inline]
    pub(super) fn note_look_for_interrupt(&mut self, was_in_action: bool, is_interrupted: bool) {
        if self.reducer.action.is_some()
            && (!was_in_action || is_interrupted)
            && self.heeds_interrupt(was_in_action)
        {
            self.reducer.action = None;
        }
    }

    #[cold]
    fn heeds_interrupt(&self, was_in_action: bool) -> bool {
        let stack = self.stack();
        let frames = stack
            .pcs()
            .map(|pc| (pc, stack.code.code_at(pc).role))
            .take_while(|frame| frame.1 != Role::Apart);
        let Some((pc, Role::Action(family))) =
            frames.filter(|frame| matches!(frame.1, Role::Action(_))).last()
        else {
            return false;
        };
        // A pool's worker only clears the interrupt, and tries again.
        if was_in_action { family.shows_waiters() } else { stack.code.position(pc).class.name != POOL }
    }
}
