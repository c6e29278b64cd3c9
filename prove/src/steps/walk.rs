//! Follows every thread from one state that an initialiser leaves, and decides where a step ends.

use std::rc::Rc;

use super::places::{ENDED, NOT_STARTED};
use super::rests::{Rest, Rests};
use super::sharing::{Actor, Sharing, Touch};
use super::{Beginning, Ending, MOST_INSTRUCTIONS, Steps, Story, too_many_paths};
use crate::execute::{Action, End, Executor, Lock};
use crate::outline::Outline;
use crate::path::{Cell, Fact, Frame, MOST_THREADS, Object, Path, State, Value};
use crate::subject::Code;
use crate::term::{Sort, Term};
use crate::{Claims, Error, Limits, Shape};

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub executor: Executor<'a>,
    pub outline: &'a Outline,
    pub claims: &'a Claims,
    pub limits: &'a dyn Limits,
    /// The end of an initialiser.
    pub start: &'a Path,
    pub first_unfixed: Term,
}

/// A path, and how far its thread is in its step.
#[derive(Clone)]
struct Run {
    path: Path,
    actor: Actor,
    /// The index of the state in which the step began.
    before: usize,
    story: Story,
    /// How often it holds the monitor's lock.
    holds: u32,
    /// It has taken the lock, or made a shared access, since it last rested.
    has_acted: bool,
    history: Vec<Rc<Rest>>,
}

struct Walk<'a> {
    setting: Setting<'a>,
    steps: &'a mut Steps,
    sharing: &'a mut Sharing,
    rests: Rests,
    pending: Vec<Run>,
    /// The monitor's, once it has been seen.
    lock: Option<Lock>,
    instructions: usize,
}

impl Setting<'_> {
    pub fn walk(self, steps: &mut Steps) -> Result<(), Error> {
        let mut sharing = Sharing::default();
        let known = (steps.all.len(), steps.states.len(), steps.guarded_calls.len());
        loop {
            let rests = Rests::new(self.first_unfixed);
            let mut walk = Walk {
                setting: self,
                steps,
                sharing: &mut sharing,
                rests,
                pending: Vec::new(),
                lock: None,
                instructions: 0,
            };
            self.outline.entries.iter().try_for_each(|entry| walk.follow_calls_of(entry))?;
            if !sharing.learn() {
                return sharing.check(self.executor.subject, self.outline.shape, &self.start.state);
            }
            steps.all.truncate(known.0);
            steps.states.truncate(known.1);
            steps.guarded_calls.truncate(known.2);
        }
    }
}

impl Walk<'_> {
    fn is_program(&self) -> bool {
        self.setting.outline.shape == Shape::Program
    }

    fn place(&self, number: i32) -> Value {
        Value::Number(self.setting.executor.terms.int(number))
    }

    fn follow_calls_of(&mut self, entry: &Rc<Code>) -> Result<(), Error> {
        let Setting { executor, claims, start, .. } = self.setting;
        let (mut path, actor) = (start.clone(), Actor { thread: 0, beside: (!self.is_program()).into() });
        let before = self.let_others_run(&mut path, actor);
        self.steps.call(executor, claims, entry, &mut path, Some(before))?;
        let story = Story::new(Beginning::Call, &path);
        self.pending.push(Run {
            path,
            actor,
            before,
            story,
            holds: 0,
            has_acted: false,
            history: Vec::new(),
        });
        while let Some(mut run) = self.pending.pop() {
            while self.advance(&mut run)? {}
        }
        Ok(())
    }

    /// Runs one instruction, and tells whether the path goes on.
    fn advance(&mut self, run: &mut Run) -> Result<bool, Error> {
        self.instructions += 1;
        if self.instructions > MOST_INSTRUCTIONS {
            return Err(too_many_paths(&run.path));
        } else if self.instructions.is_multiple_of(1024) {
            self.setting.limits.time_left()?;
        }
        let executor =
            Executor { makes_threads: self.is_program() && run.actor.thread == 0, ..self.setting.executor };
        let action = executor.action(&run.path)?;
        let goes_on = match self.setting.outline.shape {
            _ if run.path.throwing.is_some() => true,
            Shape::Monitor => self.in_monitor(run, action.as_ref())?,
            Shape::Program | Shape::StaticMethods => self.in_algorithm(run, action.as_ref())?,
        };
        if !goes_on {
            return Ok(false);
        }
        // A rest may have made the index unknown.
        if let Some(Action::Touch { cell, element, writes }) = executor.action(&run.path)? {
            let touch = Touch { cell, element, writes, actor: run.actor, is_locked: run.holds > 0 };
            self.sharing.record(touch, run.path.line());
        }
        run.story.follow(&run.path);
        let name = &run.path.frame().code.member.name;
        if !self.steps.methods.contains(name) {
            self.steps.methods.insert(name.clone());
        }

        let mut forks = Vec::new();
        let end = executor.advance(&mut run.path, &mut forks)?;
        self.fork(run, forks);
        end.map_or(Ok(true), |end| self.finish(run, end).map(|()| false))
    }

    fn fork(&mut self, run: &Run, paths: Vec<Path>) {
        self.pending.extend(paths.into_iter().map(|path| Run { path, ..run.clone() }));
    }

    fn finish(&mut self, run: &mut Run, end: End) -> Result<(), Error> {
        if let End::Returned(Some(result)) = &end
            && !matches!(*result, Value::Object(index) if self.setting.start.state.objects.len() <= index && run.path.state.array(result).is_some())
        {
            self.setting.executor.let_out(&run.path, result)?;
        }
        match end {
            End::Impossible => Ok(()),
            End::FailedAssertion => self.end_step(run, Ending::FailsAssertion),
            // A thread that leaves with the lock held is the next to use the fields.
            _ if self.setting.outline.shape == Shape::Monitor && run.holds == 0 => Ok(()),
            _ => {
                if self.is_program() {
                    self.move_to(run, ENDED);
                }
                self.end_step(run, Ending::Leaves)
            }
        }
    }

    fn end_step(&mut self, run: &Run, ending: Ending) -> Result<(), Error> {
        self.steps.add(&run.path, Some(run.before), run.actor.thread, run.story.clone(), ending)
    }

    fn in_monitor(&mut self, run: &mut Run, action: Option<&Action>) -> Result<bool, Error> {
        let line = run.path.line();
        if run.path.has_looped() {
            return Err(run.path.refusal("prove cannot follow a loop with no wait"));
        }
        match action {
            Some(Action::Lock(lock)) => {
                self.check_lock(lock, line)?;
                self.fork(run, self.setting.executor.failures_to_lock(&run.path)?);
                // The first time, the state is still the one that the precondition speaks of.
                if run.holds == 0 && run.has_acted && !self.rest(run, Beginning::Locks)? {
                    return Ok(false);
                }
                (run.holds, run.has_acted) = (run.holds + 1, true);
            }
            Some(action @ (Action::Unlock(lock) | Action::Wait(lock) | Action::Signal(lock))) => {
                if run.holds == 0 || self.lock.as_ref() != Some(lock) {
                    return Err(Error::unguarded(
                        line,
                        "this call needs a lock that the method does not hold",
                    ));
                } else if let Action::Unlock(_) = action {
                    run.holds -= 1;
                    if run.holds == 0 {
                        self.end_step(run, Ending::Unlocks)?;
                    }
                } else if let Action::Wait(_) = action {
                    run.story.follow(&run.path);
                    self.end_step(run, Ending::Waits)?;
                    return self.rest(run, Beginning::Wakes);
                }
            }
            _ => {}
        }
        Ok(true)
    }

    fn check_lock(&mut self, lock: &Lock, line: u16) -> Result<(), Error> {
        let is_common = match *lock {
            Lock::Explicit(object) | Lock::Monitor(Value::Object(object)) => {
                object < self.setting.start.state.objects.len()
            }
            Lock::Monitor(ref other) => matches!(other, Value::Class(_)),
        };
        if !is_common {
            Err(Error::unguarded(
                line,
                "this may lock another object each time. Lock `this`, or an object that the constructor makes",
            ))
        } else if self.lock.get_or_insert_with(|| lock.clone()) != lock {
            Err(Error::unguarded(line, "this is a second lock, and a monitor has one"))
        } else {
            Ok(())
        }
    }

    /// A step makes at most one shared access. It also ends where a loop turns or, in a program, a line ends.
    fn in_algorithm(&mut self, run: &mut Run, action: Option<&Action>) -> Result<bool, Error> {
        let is_shared = match action {
            None => false,
            Some(&Action::Touch { cell, writes, .. }) => {
                writes || self.sharing.written_beside(run.actor).any(|written| written == cell)
            }
            Some(Action::Start(_) | Action::Join(_)) => true,
            Some(_) => {
                return Err(Error::unguarded(
                    run.path.line(),
                    "this call needs a lock that the method does not hold",
                ));
            }
        };
        let mut rests = is_shared && run.has_acted || !run.path.frame().loops.is_empty();
        if self.is_program() {
            let number = self.steps.places.number(run.actor.thread, &run.path.frames);
            rests |= self.move_to(run, number);
        }
        if rests {
            self.end_step(run, Ending::Moves)?;
            run.path.state.put(run.actor.thread, run.path.state.places[run.actor.thread].clone());
            if !self.rest(run, Beginning::Moves)? {
                return Ok(false);
            }
            run.has_acted = false;
        }
        run.has_acted |= is_shared;
        match action {
            Some(&Action::Start(thread)) => self.start(run, thread)?,
            Some(&Action::Join(thread)) => self.join(run, thread)?,
            _ => {}
        }
        Ok(true)
    }

    /// Whether the thread was somewhere else.
    fn move_to(&mut self, run: &mut Run, number: i32) -> bool {
        let (thread, state, terms) = (run.actor.thread, &mut run.path.state, self.setting.executor.terms);
        let from = state.places[thread].term().and_then(|place| terms.value(place));
        let from = from.expect("a thread knows its own place");
        if !run.has_acted {
            state.put(thread, self.place(number));
        } else if from != number.into() {
            state.places[thread] = self.place(number);
            self.steps.places.trails.insert((thread, from, number.into()));
        }
        from != number.into()
    }

    /// The index of the thread that an object stands for, and its first frame.
    fn thread(&mut self, path: &Path, object: usize) -> Result<(usize, Frame), Error> {
        let Object::Thread(Some(thread)) = &path.state.objects[object].0 else { return Err(path.corrupt()) };
        let code = self.setting.executor.subject.own_method(&thread.task.method);
        let code = code.ok_or_else(|| {
            path.refusal(format!("the thread runs {}, of another class", thread.task.method))
        })?;
        match self.steps.places.thread(&thread.name) {
            MOST_THREADS.. => Err(path.refusal(format!("a program may have {MOST_THREADS} threads"))),
            index => Ok((index, Frame::new(code.clone(), thread.task.captured.clone()))),
        }
    }

    fn start(&mut self, run: &mut Run, object: usize) -> Result<(), Error> {
        let (thread, frame) = self.thread(&run.path, object)?;
        if run.path.state.places[thread] != self.place(NOT_STARTED) {
            return Err(run.path.refusal("the thread may have been started already"));
        }
        let number = self.steps.places.number(thread, std::slice::from_ref(&frame));
        run.path.state.put(thread, self.place(number));
        run.actor.beside |= 1 << thread;
        let mut child = Run {
            path: Path { frames: vec![frame], ..run.path.clone() },
            actor: Actor { thread, beside: !(1 << thread) },
            has_acted: false,
            history: Vec::new(),
            ..run.clone()
        };
        if self.rest(&mut child, Beginning::Moves)? {
            self.pending.push(child);
        }
        Ok(())
    }

    fn join(&mut self, run: &mut Run, object: usize) -> Result<(), Error> {
        let ((thread, _), terms) = (self.thread(&run.path, object)?, self.setting.executor.terms);
        if run.actor.runs_beside(thread) {
            let place = run.path.state.places[thread].clone();
            run.path.state.put(thread, self.place(ENDED));
            run.path.assume(terms.equal(place.term().ok_or_else(|| run.path.corrupt())?, terms.int(ENDED)));
            run.actor.beside &= !(1 << thread);
        }
        Ok(())
    }

    /// Begins a new step, unless one has been followed from here that covers it.
    fn rest(&mut self, run: &mut Run, beginning: Beginning) -> Result<bool, Error> {
        let Run { path, actor, holds, history, .. } = run;
        path.frames.iter_mut().for_each(|frame| frame.loops.clear());
        self.changing_cells(*actor).into_iter().for_each(|cell| *path.state.cell(cell) = Value::Unset);
        if !self.rests.admit(self.setting.executor, &self.steps.states, (*actor, *holds), path, history)? {
            return Ok(false);
        }
        run.before = self.let_others_run(path, *actor);
        run.story = Story::new(beginning, path);
        Ok(true)
    }

    fn changing_cells(&self, actor: Actor) -> Vec<Cell> {
        let places = (0..MOST_THREADS).filter(|&thread| self.is_program() && actor.runs_beside(thread));
        self.sharing
            .written_beside(actor)
            .chain(places.flat_map(|thread| [Cell::Place(thread), Cell::Trail(thread)]))
            .collect()
    }

    /// Gives the index of the state that they leave.
    fn let_others_run(&mut self, path: &mut Path, actor: Actor) -> usize {
        for cell in self.changing_cells(actor) {
            *path.state.cell(cell) = self.any(cell, &self.setting.start.state);
        }
        let state = self.steps.state(&path.state);
        path.facts.push(Fact::Invariant(state));
        state
    }

    fn any(&self, cell: Cell, start: &State) -> Value {
        let Executor { subject, terms, .. } = self.setting.executor;
        match cell {
            Cell::Field(index) => self.setting.executor.any(&subject.class.fields[index].descriptor),
            Cell::Place(_) | Cell::Trail(_) => self.setting.executor.any("I"),
            Cell::Elements(array) => match start.objects[array].1 {
                Value::Elements(first) => Value::Elements(terms.unknown(Sort::Elements(terms.kind(first)))),
                _ => Value::Unset,
            },
        }
    }
}
