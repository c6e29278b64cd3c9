//! Which operations a strand may make.

use interleaf_classfile::Origin;

use super::order::Past;
use super::{Kind, Scope, Strands};
use crate::access_mode::Change;
use crate::code::Pc;
use crate::ids::Ref;
use crate::jdk::{self, Bearing, Owner};
use crate::operation::{Access, OnClass, OnClock, OnFailures, OnRun, OnSelf, OnThread, Operation};
use crate::program::{Class, CodeMap};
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
        matches!(scope.kind, Kind::Invoking(_) | Kind::Task(_) | Kind::Stage)
            && self.classes_from(scope.depth).all(is_part)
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
        is_allowed && self.classes_from(depth).all(|class| program.users_host(class).is_none())
    }
}

impl Strands {
    /// The operation is about to take effect.
    pub fn note(&mut self, at: &Situation<'_, '_>, operation: &Operation) -> Option<()> {
        let (objects, nesting) = (&at.state.objects, self.threads.entry(at.thread).or_default());
        if nesting.is_hidden() {
            let depth = nesting.scopes.last().map_or(0, |scope| scope.depth);
            return at.is_pools_work(operation, depth).then_some(());
        }
        let (is_main, scope) = (nesting.is_main(), nesting.scopes.last()?);
        let is_users = |mirror| objects.mirrored(mirror).runs_users_initializer;
        let is_allowed = match *operation {
            Operation::Access(ref access) => return self.access(at, access),
            Operation::Copy(copying) => {
                return copying.cells(objects).try_for_each(|(from, to)| {
                    self.touch(at, place(from), false).and(self.touch(at, place(to), true))
                });
            }
            Operation::Lock(lock, _) => return self.touch(at, (lock, 0), true),
            Operation::Class(mirror, OnClass::BeginInitializing)
                if is_users(mirror) && objects.initialization(mirror) == Initialization::NotBegun =>
            {
                // Any strand that uses the class may be the first, and two that need each other's may deadlock.
                let kind = Kind::Initializer { mirror, floor: objects.heap.top() };
                nesting.scopes.push(Scope { depth: at.depth, kind });
                nesting.strands.push(self.segments.begin(Past::default()));
                !at.holds_locks()
            }
            Operation::Class(mirror, OnClass::EndInitializing { has_failed }) if is_users(mirror) => {
                nesting.strands.pop();
                matches!(nesting.scopes.pop()?.kind, Kind::Initializer { .. }) && !has_failed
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

    fn access(&mut self, at: &Situation<'_, '_>, access: &Access) -> Option<()> {
        let (cell, objects, program) = (access.cell, &at.state.objects, at.state.objects.program);
        let may_write = access.mode.change != Change::Get;
        let bearing = program.field_of(cell.location).map_or(Bearing::Ordinary, |field| {
            jdk::bearing_of(&program.class(field.class).name, &field.name, field.is_final())
        });
        let Strands { threads, segments, tasks, .. } = self;
        let nesting = threads.get_mut(&at.thread)?;
        let is_librarys = bearing != Bearing::Ordinary && at.is_librarys(nesting.scopes.last()?);
        let (is_main, strand) = (nesting.is_main(), nesting.strand()?);
        let (seen, written) = access.outcome(objects);
        match bearing {
            Bearing::Ordinary => {
                let mut cells = access.further_cells().chain([cell]);
                cells.try_for_each(|cell| self.touch(at, place(cell), may_write))?;
            }
            Bearing::Cache => {}
            Bearing::Personal => (is_main || is_librarys).then_some(())?,
            _ if !is_librarys => (!may_write && tasks.is_done_before(cell.object, strand)).then_some(())?,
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
            Bearing::Outcome | Bearing::Internal => {}
        }
        Some(())
    }

    fn touch(&mut self, at: &Situation<'_, '_>, cell: (Ref, u64), is_write: bool) -> Option<()> {
        let nesting = self.threads.get_mut(&at.thread)?;
        if let Kind::Initializer { mirror, floor } = nesting.scopes.last()?.kind {
            // Others get at these only once the class is initialised.
            if cell.0 == mirror && cell.1 != 0 || cell.0.0 >= floor {
                return Some(());
            }
            (!is_write).then_some(())?;
        }
        self.cells.note(nesting.strand()?, cell, is_write)
    }
}

fn place(cell: Cell) -> (Ref, u64) {
    (cell.object, cell.offset)
}
