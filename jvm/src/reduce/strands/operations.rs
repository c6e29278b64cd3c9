//! Which operations a strand may make.

use interleaf_classfile::Origin;

use super::order::Past;
use super::{Kind, Scope, Strands};
use crate::access_mode::Change;
use crate::code::Pc;
use crate::ids::Ref;
use crate::jdk::{self, Bearing, Owner};
use crate::operation::{Access, OnClass, OnClock, OnFailures, OnLock, OnRun, OnSelf, OnThread, Operation};
use crate::program::{Class, CodeMap, Field};
use crate::reduce::{Manner, Mover};
use crate::state::{Cell, Initialization, State};

/// Where the running thread is.
pub struct Situation<'a, 'p> {
    pub state: &'a State<'p>,
    pub code: &'a CodeMap<'p>,
    pub thread: u32,
    /// Of its current frame.
    pub depth: u32,
    /// Gives where so many of its frames are, the current one first.
    pub frames: &'a dyn Fn(u32) -> Vec<Pc>,
    /// Whether it is in an atomic's addition, whose result its caller drops.
    pub drops_result: &'a dyn Fn() -> bool,
}

impl<'p> Situation<'_, 'p> {
    pub(super) fn holds_locks(&self) -> bool {
        self.state.threads[self.thread].locks_held > 0
    }

    fn classes_from(&self, depth: u32) -> impl Iterator<Item = &'p Class> {
        (self.frames)((self.depth + 1).saturating_sub(depth))
            .into_iter()
            .map(|pc| self.code.position(pc).class)
    }

    /// Whether the running code is that of the scope's method, and of no function that it was given.
    pub(super) fn is_librarys(&self, scope: &Scope) -> bool {
        let is_part = |class: &Class| {
            self.state.objects.program.users_host(class).is_none()
                && (jdk::keeps_tasks(&class.name)
                    || class.name == "java/lang/Thread"
                    || class.origin == Origin::Runtime
                    || jdk::owner_of(&class.name) == Owner::Conduit)
        };
        matches!(scope.kind, Kind::Invoking(_) | Kind::Task(..) | Kind::Stage)
            && self.classes_from(scope.depth).all(is_part)
    }

    fn bearing(&self, cell: Cell) -> Bearing {
        let program = self.state.objects.program;
        program.field_of(cell.location).map_or(Bearing::Ordinary, |field| {
            jdk::bearing_of(&program.class(field.class).name, &field.name, field.is_final())
        })
    }

    /// Whether it changes a variable that a strand could read.
    fn is_lasting_write(&self, access: &Access) -> bool {
        let is_final = self.state.objects.program.field_of(access.cell.location).is_some_and(Field::is_final);
        access.mode.change != Change::Get
            && !is_final
            && matches!(self.bearing(access.cell), Bearing::Ordinary | Bearing::Personal)
    }

    /// Whether completing this task does no more than wake those that wait for it.
    pub(super) fn completes_plainly(&self, task: Ref) -> bool {
        let (class, program) = (self.state.objects.class_of(task), self.state.objects.program);
        class.name == jdk::FUTURE_TASK || !program.extends(class, jdk::FUTURE_TASK)
    }

    /// Such a stage's methods can run whether or not it is done.
    pub(super) fn is_users_stage(&self, object: Ref) -> bool {
        let (objects, program) = (&self.state.objects, self.state.objects.program);
        let class = object.non_null().ok().map(|object| objects.class_of(object));
        class.is_some_and(|class| class.origin == Origin::User && program.extends(class, jdk::STAGE))
    }

    /// Whether the pool may do this unchecked.
    fn is_pools_work(&self, operation: &Operation, depth: u32) -> bool {
        let (objects, program) = (&self.state.objects, self.state.objects.program);
        let is_allowed = match *operation {
            Operation::Thread(thread, OnThread::Start { .. }) => {
                let class = objects.class_of(thread);
                let is_for_pool = self.classes_from(depth).any(|class| class.name == jdk::POOL);
                class.origin != Origin::User && (is_for_pool || program.extends(class, jdk::POOL_WORKER))
            }
            Operation::Failures(OnFailures::Note { .. }) => false,
            _ => true,
        };
        is_allowed && self.has_no_users_code(depth)
    }

    fn has_no_users_code(&self, depth: u32) -> bool {
        self.classes_from(depth).all(|class| self.state.objects.program.users_host(class).is_none())
    }
}

impl Strands {
    /// The operation is about to take effect.
    pub fn note(&mut self, at: &Situation<'_, '_>, operation: &Operation) -> Option<()> {
        let (objects, nesting) = (&at.state.objects, self.threads.entry(at.thread).or_default());
        if nesting.is_hidden() {
            let depth = nesting.scopes.last().map_or(0, |scope| scope.depth);
            at.is_pools_work(operation, depth).then_some(())?;
            return match operation {
                Operation::Access(access) if at.is_lasting_write(access) => {
                    self.cells.cede(nesting.strands.last(), place(access.cell))
                }
                _ => Some(()),
            };
        }
        if let Kind::Initializer { floor, .. } = &mut nesting.scopes.last_mut()?.kind {
            let begins_another = matches!(*operation, Operation::Class(other, OnClass::BeginInitializing)
                if objects.initialization(other) == Initialization::NotBegun);
            *floor = (!begins_another).then(|| floor.unwrap_or(objects.heap.top()));
        }
        let (is_main, scope) = (nesting.is_main(), nesting.scopes.last()?);
        let is_users = |mirror| objects.mirrored(mirror).runs_users_initializer;
        let is_allowed = match *operation {
            Operation::Access(ref access) => return self.access(at, access),
            Operation::Copy(copying) => {
                return copying.cells(objects).try_for_each(|(from, to)| {
                    self.touch(at, place(from), Manner::Read).and(self.touch(at, place(to), Manner::Change))
                });
            }
            Operation::Lock(lock, OnLock::IsUsedByProgram) => return self.touch(at, (lock, 0), Manner::Read),
            Operation::Lock(lock, _) => return self.touch(at, (lock, 0), Manner::Change),
            Operation::Class(mirror, OnClass::BeginInitializing)
                if is_users(mirror) && objects.initialization(mirror) == Initialization::NotBegun =>
            {
                // Any strand that uses the class may be the first. Each initialiser counts as a lock.
                let outer =
                    nesting.scopes.iter().filter(|scope| matches!(scope.kind, Kind::Initializer { .. }));
                let holds_no_other = at.state.threads[at.thread].locks_held as usize == outer.count();
                let kind = Kind::Initializer { mirror, floor: Some(objects.heap.top()) };
                nesting.scopes.push(Scope { depth: at.depth, kind });
                nesting.strands.push(self.segments.begin(Past::default()));
                holds_no_other
            }
            Operation::Class(mirror, OnClass::BeginInitializing) => return self.reenter(at, mirror),
            Operation::Class(mirror, OnClass::EndInitializing { has_failed }) if is_users(mirror) => {
                nesting.strands.pop();
                let has_ended = matches!(nesting.scopes.pop()?.kind, Kind::Initializer { .. });
                if let Kind::Initializer { floor, .. } = &mut nesting.scopes.last_mut()?.kind {
                    *floor = Some(objects.heap.top());
                }
                has_ended && !has_failed
            }
            Operation::Own(OnSelf::Sleep(_)) => {
                self.hazards.has_sleeping_task |= !is_main;
                true
            }
            Operation::Clock(OnClock::Read(_)) => {
                self.hazards.depends_on_time = true;
                is_main
            }
            Operation::Own(OnSelf::Identify) => is_main || at.is_librarys(scope),
            Operation::Own(OnSelf::Draw | OnSelf::End { .. }) => is_main,
            Operation::Thread(thread, OnThread::Liveness | OnThread::IsInterrupted) => {
                is_main && thread == at.state.threads[at.thread].object
            }
            Operation::Failures(kind) => !matches!(kind, OnFailures::Note { .. }),
            // No strand may interrupt.
            Operation::Own(OnSelf::TakeInterrupt | OnSelf::ResetTimer) => true,
            Operation::Class(..) | Operation::IdentityHash(_) | Operation::Fence(_) => true,
            Operation::Run(OnRun::Print { .. }) => true,
            _ => false,
        };
        is_allowed.then_some(())
    }

    /// The thread makes a choice. Only those of a pool do not matter.
    pub fn choose(&mut self, at: &Situation<'_, '_>) -> Option<()> {
        let has_begun = self.has_begun();
        let nesting = self.threads.entry(at.thread).or_default();
        let depth = nesting.scopes.last().map_or(0, |scope| scope.depth);
        (has_begun && nesting.is_hidden() && at.has_no_users_code(depth)).then_some(())
    }

    /// The thread asks whether it holds a lock. In an initialiser, that depends on who was the first to need it.
    pub fn ask_for_holds(&mut self, at: &Situation<'_, '_>, lock: Ref) -> Option<()> {
        match self.threads.get(&at.thread).and_then(|nesting| nesting.scopes.last()) {
            Some(Scope { kind: Kind::Initializer { .. }, .. }) => self.touch(at, (lock, 0), Manner::Change),
            _ => Some(()),
        }
    }

    /// The thread uses a class that may not be ready. Initialisers that need each other can deadlock.
    pub fn reenter(&mut self, at: &Situation<'_, '_>, class: Ref) -> Option<()> {
        let scopes = self.threads.get(&at.thread).map_or(&[][..], |nesting| &nesting.scopes);
        let mut outer = scopes.iter().rev().skip(1);
        outer
            .all(|scope| !matches!(scope.kind, Kind::Initializer { mirror, .. } if mirror == class))
            .then_some(())
    }

    fn access(&mut self, at: &Situation<'_, '_>, access: &Access) -> Option<()> {
        let (cell, objects, program) = (access.cell, &at.state.objects, at.state.objects.program);
        let (may_write, bearing) = (access.mode.change != Change::Get, at.bearing(cell));
        let Strands { threads, segments, tasks, .. } = self;
        let nesting = threads.get_mut(&at.thread)?;
        let is_librarys = bearing != Bearing::Ordinary && at.is_librarys(nesting.scopes.last()?);
        let is_invoking = matches!(nesting.scopes.last()?.kind, Kind::Invoking(_));
        let (is_main, strand) = (nesting.is_main(), nesting.strand()?);
        let (seen, written) = access.outcome(objects);
        match bearing {
            Bearing::Ordinary => {
                // A carry runs from one cell into the next.
                let is_whole = access.further_cells().next().is_none();
                let manner = Manner::of(access, Mover::Visible, || is_whole && (at.drops_result)());
                access
                    .further_cells()
                    .chain([cell])
                    .try_for_each(|cell| self.touch(at, place(cell), manner))?;
            }
            Bearing::Cache => {}
            Bearing::Personal if is_librarys => {}
            Bearing::Personal => (is_main && !self.cells.is_ceded(place(cell))).then_some(())?,
            Bearing::Outcome | Bearing::Claim | Bearing::Settled if !is_librarys => {
                (!may_write && tasks.is_done_before(cell.object, strand)).then_some(())?;
            }
            _ if !is_librarys => return None,
            Bearing::Claim if !is_invoking => self.touch(at, place(cell), Manner::Change)?,
            Bearing::Outcome if may_write => {
                (seen == 0).then_some(())?;
                tasks.complete(cell.object, segments.hand_on(strand))?;
            }
            Bearing::Outcome if seen != 0 => strand.past.absorb(tasks.done(cell.object)?),
            Bearing::Pending => {
                let class = objects.class_of(cell.object);
                jdk::COMPLETERS.iter().find(|completer| program.extends(class, completer))?;
                if written.is_some() {
                    tasks.arrivals(cell.object).absorb(&segments.hand_on(strand));
                } else if seen == 0 && !may_write {
                    strand.past.absorb(tasks.arrivals(cell.object));
                }
            }
            Bearing::Dependent => {
                if let Some(stage) = written.filter(|&stage| stage != 0) {
                    tasks.add_function(cell.object, Ref(stage as u32), segments.hand_on(strand));
                }
            }
            Bearing::Outcome | Bearing::Claim | Bearing::Settled | Bearing::Internal => {}
        }
        Some(())
    }

    fn touch(&mut self, at: &Situation<'_, '_>, cell: (Ref, u64), manner: Manner) -> Option<()> {
        let nesting = self.threads.get_mut(&at.thread)?;
        if let Kind::Initializer { mirror, floor } = nesting.scopes.last()?.kind {
            // Others get at these only once the class is initialised.
            let is_new = floor.is_some_and(|floor| cell.0.0 >= floor);
            if cell.0 == mirror && cell.1 != 0
                || is_new && at.state.objects.class_of(cell.0).name != "java/lang/Class"
            {
                return Some(());
            }
            (manner == Manner::Read).then_some(())?;
        }
        self.cells.note(nesting.strand()?, cell, manner)
    }
}

fn place(cell: Cell) -> (Ref, u64) {
    (cell.object, cell.offset)
}
