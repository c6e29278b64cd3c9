//! The waits of operations. One that cannot go on leaves a [`Need`], and is made again once that is met.

use super::Vm;
use crate::jdk::Role;
use crate::location::Location;
use crate::operation::{Flow, OnSelf, Operation, Stop};
use crate::reduce::{Assumption, Audience, Mover, Strands};
use crate::state::{FIRE, Need, Patience, Thread, Timeout, Until, Wake};

impl Vm<'_> {
    /// Goes on once `until` holds, which then counts as `mover`. An interrupt is left pending.
    #[inline(always)]
    pub(super) fn wait(&mut self, until: Until, patience: Patience, mover: Mover) -> Flow<Wake> {
        let (need, me) = (self.need(until, patience), self.actor.thread);
        if self.actor.has_deadline && self.state.threads[me].remaining.is_none() {
            self.state.threads.edit(me).remaining = patience.nanos;
        }
        if !self.state.waits().is_met(me, &self.state.threads[me], until) {
            return self.give_up(need, patience);
        }
        if self.state.variation.paces_time && patience.is_interruptible {
            self.need_queue_if_interrupted(until);
        }
        self.end_wait(need, mover)?;
        if self.actor.has_deadline {
            let (measures_time, thread) = (self.stack().measures_time(), self.state.threads.edit(me));
            let spent = patience.nanos.zip(thread.remaining.take()).map_or(0, |(all, left)| all - left);
            thread.elapsed = thread.elapsed.wrapping_add(if measures_time { spent } else { 0 });
        }
        Ok(Wake::Done)
    }

    /// A plain synchroniser lets an interrupt win only over a thread that comes late. A paced search keeps threads from that.
    #[cold]
    fn need_queue_if_interrupted(&mut self, until: Until) {
        if let Until::Reached { object, .. } | Until::Unlocked(object) = until
            && self.state.objects.is_interrupted(self.state.threads[self.actor.thread].object)
        {
            self.reducer.levels.expose_from_setup(self.state.objects.site(object).queue());
        }
    }

    #[inline(always)]
    pub(super) fn need(&self, until: Until, patience: Patience) -> Need {
        Need { until, is_interruptible: patience.is_interruptible, timeout: self.actor.timeout }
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
        if !is_resumed && self.actor.audience == Audience::Others && waits.shares_carriers(thread) {
            return self.rest_for(need);
        }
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
    pub(super) fn rest_for<T>(&mut self, need: Need) -> Flow<T> {
        self.state.threads.edit(self.actor.thread).need = need;
        Err(Stop::Rest)
    }

    /// Takes the option that the scheduler picked for `until`, or rests so that it can pick one.
    pub(super) fn choose(&mut self, until: Until) -> Flow<u32> {
        if self.strands.is_some() {
            self.tell_strands(Strands::choose)?;
        }
        match self.resumed.take() {
            Some((need, option)) if need.until == until && !self.state.is_in_setup() => Ok(option),
            _ => self.rest_for(Need { until, ..Need::default() }),
        }
    }
}
