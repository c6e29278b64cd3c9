//! Goes through all the states that one leads to, and notes what each thread does in them.

use interleaf_jvm::{Happening, Machine, Mark, Position, Ref, ThreadView, View, What};
use interleaf_scheduler::{Choice, Evidence, Fault, Fingerprint, Step, System, side_by_side};
use rustc_hash::FxHashSet;

use super::awaiting::awaits_work;
use super::changes::Changes;
use super::conduct::Conduct;

pub(super) struct Survey {
    /// By thread.
    conducts: Vec<Conduct>,
    changes: Changes,
    /// Whether it has seen every state.
    is_whole: bool,
    /// The objects that any thread writes.
    written: FxHashSet<Ref>,
}

impl Survey {
    /// `None` if there is a way out, or it takes too long to tell. Leaves the machine where it is.
    pub fn take(machine: &mut Machine<'_>, evidence: Evidence) -> Result<Option<Survey>, Fault> {
        let wants_all = evidence.another_ends || evidence.most_steps.is_some();
        Survey::go(machine, evidence.most_steps, wants_all)
    }

    /// Whether so many steps show that no thread is stuck.
    pub fn sees_work(machine: &mut Machine<'_>, most_steps: u64) -> Result<bool, Fault> {
        let survey = Survey::go(machine, Some(most_steps), false)?;
        Ok(survey.is_some_and(|survey| survey.all_work(machine.view())))
    }

    /// Unless it `wants_all` states, it stops as soon as no thread can be stuck.
    fn go(
        machine: &mut Machine<'_>,
        most_steps: Option<u64>,
        wants_all: bool,
    ) -> Result<Option<Survey>, Fault> {
        let conducts = (0..machine.view().thread_count()).map(|_| Conduct::default()).collect();
        let mut survey =
            Survey { conducts, changes: Changes::default(), is_whole: false, written: FxHashSet::default() };
        let start = machine.mark();
        machine.record_loops();
        let is_closed = survey.go_through(machine, most_steps, wants_all);
        machine.set_recording(false);
        machine.rewind(&start);
        Ok(is_closed?.then_some(survey))
    }

    fn go_through(
        &mut self,
        machine: &mut Machine<'_>,
        most_steps: Option<u64>,
        wants_all: bool,
    ) -> Result<bool, Fault> {
        let (mut seen, mut steps) = (FxHashSet::from_iter([self.key(machine)]), 0);
        let mut pending: Vec<(Mark, Choice)> = Vec::new();
        loop {
            let choices = machine.all_choices();
            steps += choices.len() as u64;
            let has_new_thread = machine.view().thread_count() as usize > self.conducts.len();
            if choices.is_empty() || has_new_thread || most_steps.is_some_and(|most| steps > most) {
                return Ok(false);
            }
            self.note_state(machine.view());
            if !wants_all && self.all_work(machine.view()) {
                return Ok(true);
            }
            // The comparison of siblings confirms that no way out is hidden inside a step.
            let (mark, mut happenings, mut is_closed) = (machine.mark(), Vec::new(), true);
            side_by_side(
                machine,
                |machine| machine,
                &mark,
                &choices,
                |machine, choice| {
                    let has_begun = machine.view().has_begun(choice.thread);
                    is_closed &= machine.step(choice)? == Step::Taken && machine.view().failure().is_none();
                    happenings.extend(machine.take_recorded().into_iter().filter(|_| has_begun));
                    if is_closed && seen.insert(self.key(machine)) {
                        pending.push((mark, choice));
                    }
                    Ok::<_, Fault>(())
                },
            )?;
            happenings.iter().for_each(|happening| self.note(happening, machine.view()));
            let Some((mark, choice)) = pending.pop().filter(|_| is_closed) else {
                self.changes.conclude();
                self.is_whole = true;
                return Ok(is_closed);
            };
            machine.rewind(&mark);
            machine.step(choice)?;
            machine.take_recorded();
        }
    }

    /// Twins share a fingerprint whichever of them is where, but a stuck one must be followed by itself.
    fn key(&self, machine: &mut Machine<'_>) -> (Fingerprint, u128) {
        let view = machine.view();
        let suspects = (0..self.conducts.len() as u32).filter(|&thread| !self.works(thread, view));
        let places = suspects.fold(0, |sum: u128, thread| {
            sum.wrapping_add(view.users_frames_hash(thread).rotate_left(thread))
        });
        (machine.fingerprint(), places)
    }

    /// A thread that has not begun can pass for one in its loop, but its way there is no part of the set.
    fn note_state(&mut self, view: View<'_, '_>) {
        for thread in view.live_threads().filter(|thread| view.has_begun(thread.index)) {
            self.conducts[thread.index as usize].note_rest(thread.index, view);
        }
    }

    /// `view` is of the state before it.
    fn note(&mut self, Happening { thread, stack, what }: &Happening, view: View<'_, '_>) {
        let Some(conduct) = self.conducts.get_mut(*thread as usize) else { return };
        if stack.len() < interleaf_jvm::RECORDED_FRAMES {
            conduct.note_place(stack);
        }
        conduct.runs_users_code |= stack.first().is_some_and(Position::is_users);
        match *what {
            What::Print(_) => {
                conduct.prints = true;
                self.changes.note_print(stack);
            }
            What::Read(cell, _) => self.changes.note_read(cell, stack),
            What::Write(cell, value) if view.has_object(cell.object) => {
                self.written.insert(cell.object);
                if !view.holds_already(cell, value) {
                    self.changes.note_write(*thread, cell, stack, view);
                }
            }
            _ => {}
        }
    }

    pub fn of(&self, thread: u32) -> &Conduct {
        &self.conducts[thread as usize]
    }

    fn changes(&self, thread: u32) -> bool {
        self.of(thread).changes_locals || self.changes.has_any_by(thread)
    }

    /// Whether some thread's own code changes a value that the program reads.
    pub fn changes_anything(&self) -> bool {
        (0..self.conducts.len() as u32).any(|thread| self.changes(thread))
    }

    /// Whether the thread is known to do more than wait or poll, whatever further states may show.
    fn works(&self, thread: u32, view: View<'_, '_>) -> bool {
        let stays = if self.is_whole { Conduct::stays } else { Conduct::may_stay };
        self.changes(thread) || !stays(self.of(thread), view.program)
    }

    fn all_work(&self, view: View<'_, '_>) -> bool {
        self.deadlocked(view).is_empty()
    }

    /// The threads that are stuck and are no daemons.
    pub fn deadlocked(&self, view: View<'_, '_>) -> Vec<u32> {
        let (working, mut stuck): (Vec<_>, Vec<_>) =
            view.live_threads().partition(|thread| self.works(thread.index, view));
        let is_at_work = working.iter().any(|thread| !thread.is_daemon);
        let mut working: Vec<_> = working.iter().map(|thread| thread.index).collect();
        let is_excused = |thread: &ThreadView, working: &[u32]| {
            !self.of(thread.index).runs_users_code
                && awaits_work(thread, working, |task| self.written.contains(&task), view)
        };
        while let Some(place) = stuck.iter().position(|thread| is_excused(thread, &working)) {
            working.push(stuck.remove(place).index);
        }
        // A pool's idle worker is a fault only if it alone keeps the program from ending.
        stuck.retain(|thread| !(thread.is_daemon || is_at_work && self.of(thread.index).is_idle()));
        stuck.iter().map(|thread| thread.index).collect()
    }
}
