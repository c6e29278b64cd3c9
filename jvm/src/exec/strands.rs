//! Shows [`Strands`] what the running thread does.

use super::{Env, Vm};
use crate::ids::Ref;
use crate::jdk;
use crate::operation::{Flow, OnLock, Operation, Stop};
use crate::reduce::{Audience, Levels, Situation, Strands};
use crate::state::Timeout;

impl Vm<'_> {
    /// For a machine that has taken no step.
    pub fn follow_strands(&mut self, levels: Levels) {
        (self.strands, self.reducer.levels) = (Some(Box::default()), levels);
        (self.reducer.notes_uses, self.trail.is_muted) = (true, true);
    }

    /// The library leaves out a lock that the program has not taken so far, but may yet take.
    #[inline]
    pub(super) fn note_unlocked_use(&mut self, lock: Ref) -> Flow<()> {
        if self.strands.is_none() || self.actor.audience != Audience::Others {
            return Ok(());
        }
        self.tell_strands(|strands, at| strands.note(at, &Operation::Lock(lock, OnLock::IsUsedByProgram)))
    }

    /// Gives up the path if `tell` gives `None`. The library's initialisers are left out.
    #[cold]
    pub(super) fn tell_strands(
        &mut self,
        tell: impl FnOnce(&mut Strands, &Situation<'_, '_>) -> Option<()>,
    ) -> Flow<()> {
        let Vm { strands: Some(strands), state, calls, linker, actor, program, .. } = self else {
            return Ok(());
        };
        let (stack, thread) = (calls.stack(&state.frames, &linker.map), actor.thread);
        let frames = &|count| stack.pcs().take(count as usize).collect();
        let drops_result = &|| stack.drops_result_of_atomic(program);
        let at = Situation { state, code: &linker.map, thread, depth: calls.depth(), frames, drops_result };
        if state.threads[thread].quiet_depth == 0 && tell(strands, &at).is_none() {
            if let Some(place) = stack.shown().next() {
                tracing::debug!(%place, "the tasks may have more than one outcome");
            }
            strands.refute();
            return Err(Stop::Abandon);
        }
        Ok(())
    }
}

impl Env<'_, '_> {
    /// The running method has a duty towards `subject`. The `argument` is the task that it queues, or the unit of
    /// its `timeout`.
    pub fn begin_duty(&mut self, subject: Ref, argument: Ref, timeout: i64) -> Flow<()> {
        if self.0.strands.is_none() || self.own().quiet_depth > 0 {
            return Ok(());
        }
        self.leave_setup()?;
        let method = self.program().method(self.stack().current().0.method);
        let duty = jdk::duty_of(&self.program().class(method.class).name, &method.name, &method.descriptor);
        let timeout =
            match method.descriptor.starts_with(jdk::TIMEOUT).then(|| argument.non_null()).transpose() {
                Ok(None) => Timeout::Never,
                Ok(Some(unit)) => {
                    let scale = self.program().named_field("java/util/concurrent/TimeUnit", "scale")?;
                    self.timeout_of(
                        timeout.max(0).saturating_mul(self.objects().heap.get(unit, scale.slot) as i64),
                    )
                }
                Err(_) => Timeout::Short,
            };
        self.0.tell_strands(|strands, at| strands.enter(at, duty?, [subject, argument], timeout))?;
        self.0.attend();
        Ok(())
    }

    pub fn end_duty(&mut self) -> Flow<()> {
        self.0.tell_strands(Strands::leave)
    }
}
