//! Goes through all the states that one leads to, and notes what each thread does in them.

use interleaf_jvm::{Happening, Location, Machine, Mark, Position, Ref, ThreadView, Until, View, What};
use interleaf_scheduler::{Choice, Evidence, Fault, Fingerprint, Step, System, side_by_side};
use rustc_hash::FxHashSet;

use super::conduct::Conduct;
use super::purpose::Purpose;

/// The library's methods that wait for a task or a pool to end.
const AWAIT_ENDS: [&str; 7] =
    ["awaitTermination", "close", "get", "invoke", "invokeAll", "invokeAny", "join"];

pub(super) struct Survey {
    /// By thread.
    conducts: Vec<Conduct>,
    /// The locations that the program's code reads.
    read: FxHashSet<Location>,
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
        let mut survey = Survey { conducts, read: FxHashSet::default(), written: FxHashSet::default() };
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
                    is_closed &= machine.step(choice)? == Step::Taken && machine.view().failure().is_none();
                    happenings.append(&mut machine.take_recorded());
                    if is_closed && seen.insert(self.key(machine)) {
                        pending.push((mark, choice));
                    }
                    Ok::<_, Fault>(())
                },
            )?;
            happenings.iter().for_each(|happening| self.note(happening, machine.view()));
            let Some((mark, choice)) = pending.pop().filter(|_| is_closed) else {
                self.conducts.iter_mut().for_each(Conduct::conclude);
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

    fn note_state(&mut self, view: View<'_, '_>) {
        for thread in view.live_threads() {
            let stack: Vec<_> = view.whole_stack(thread.index).collect();
            self.conducts[thread.index as usize].note_rest(&stack, view.users_frames_hash(thread.index));
        }
    }

    /// `view` is of the state before it.
    fn note(&mut self, Happening { thread, stack, what }: &Happening, view: View<'_, '_>) {
        let Some(conduct) = self.conducts.get_mut(*thread as usize) else { return };
        let is_own = stack.iter().any(Position::is_users);
        if stack.len() < interleaf_jvm::RECORDED_FRAMES {
            conduct.note_place(stack);
        }
        conduct.runs_users_code |= stack.first().is_some_and(Position::is_users);
        match *what {
            What::Print(_) => conduct.prints = true,
            What::Read(cell, _) if is_own => drop(self.read.insert(cell.location)),
            What::Write(cell, value) if view.has_object(cell.object) => {
                self.written.insert(cell.object);
                if is_own && !view.holds_already(cell, value) {
                    let field = view.program.field_of(cell.location);
                    let holder = field.map(|field| &*view.program.class(field.class).name);
                    match Purpose::of_write(holder, stack) {
                        Purpose::Work => drop(conduct.changed.insert(cell.location)),
                        Purpose::Buffering => drop(conduct.buffered.insert(cell.location)),
                        Purpose::Waiting => {}
                    }
                }
            }
            _ => {}
        }
    }

    pub fn of(&self, thread: u32) -> &Conduct {
        &self.conducts[thread as usize]
    }

    fn changes(&self, conduct: &Conduct) -> bool {
        conduct.changes_locals || !conduct.changed.is_disjoint(&self.read)
    }

    /// Whether some thread's own code changes a value that the program reads.
    pub fn changes_anything(&self) -> bool {
        self.conducts.iter().any(|conduct| self.changes(conduct))
    }

    /// Whether the thread is known to do more than wait or poll.
    fn works(&self, thread: u32, view: View<'_, '_>) -> bool {
        self.changes(self.of(thread)) || !self.of(thread).stays(view.program)
    }

    fn all_work(&self, view: View<'_, '_>) -> bool {
        self.deadlocked(view).is_empty()
    }

    /// The threads that are stuck and are no daemons.
    pub fn deadlocked(&self, view: View<'_, '_>) -> Vec<u32> {
        let threads: Vec<_> = view.live_threads().collect();
        let is_at_work = threads.iter().any(|thread| !thread.is_daemon && self.works(thread.index, view));
        // A pool's idle worker is a fault only if it alone keeps the program from ending.
        let counts =
            |thread: &&ThreadView| !(thread.is_daemon || is_at_work && self.of(thread.index).is_idle());
        let stuck = threads.iter().filter(counts).filter(|thread| self.is_stuck(thread, view, threads.len()));
        stuck.map(|thread| thread.index).collect()
    }

    /// A chain of joins is followed for so many `links`.
    fn is_stuck(&self, thread: &ThreadView, view: View<'_, '_>, links: usize) -> bool {
        if self.works(thread.index, view) {
            return false;
        }
        let is_stuck = |other| {
            view.thread(other).is_some_and(|other| links == 0 || self.is_stuck(&other, view, links - 1))
        };
        let called = thread.stack.iter().take_while(|frame| !frame.is_users()).last();
        let awaits_end = called.is_some_and(|called| AWAIT_ENDS.contains(&called.method.name.as_str()));
        match (thread.need.until, thread.blocked_on) {
            _ if self.of(thread.index).runs_users_code => true,
            (Until::Last, _) => false,
            (Until::Ended(other), _) => is_stuck(other),
            (_, Some(task))
                if awaits_end
                    && view.program.extends(view.class_of(task), "java/util/concurrent/FutureTask") =>
            {
                let runner = view.field_object(task, "runner").and_then(|runner| view.thread_index(runner));
                !self.written.contains(&task) && runner.is_none_or(is_stuck)
            }
            // Nothing says which of the library's threads has the task, so any at work will do.
            _ if awaits_end => {
                !view.live_threads().any(|other| is_a_pools(&other, view) && self.works(other.index, view))
            }
            _ => true,
        }
    }
}

fn is_a_pools(thread: &ThreadView, view: View<'_, '_>) -> bool {
    view.whole_stack(thread.index).any(|frame| {
        frame.class.name.starts_with("java/util/concurrent/")
            && matches!(&*frame.method.name, "runWorker" | "run")
    })
}
