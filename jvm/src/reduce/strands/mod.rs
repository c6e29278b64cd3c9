//! Proves from one execution that a program has one outcome, because its tasks share nothing.
//!
//! Main, each task of a pool and each function of a `CompletableFuture` is a *strand*. The library's
//! [duties](Duty) order strands in the same way in every schedule. If that order decides every two conflicting
//! accesses, then each read sees the same write in every schedule. Each method here gives `None` at the first thing
//! for which that argument does not hold, and the program is then searched as any other.

mod cells;
mod operations;
mod order;
mod tasks;

use rustc_hash::FxHashMap;

use super::Manner;
use crate::ids::Ref;
use crate::jdk::Duty;
use crate::state::{MAIN, Timeout};
use cells::Cells;
use order::{Past, Segments, Strand};
use tasks::Tasks;

pub use operations::Situation;

/// The sets of segments take the square of this in bits.
const MOST_SEGMENTS: u32 = 1 << 15;

/// A call on a thread's stack that changes whose code runs.
struct Scope {
    /// Of its frame.
    depth: u32,
    kind: Kind,
}

enum Kind {
    Main,
    /// The pool's own work, which is not checked.
    Hidden(Awaited),
    /// The strand below goes on, and in the end has waited for these tasks.
    Invoking(Vec<Ref>),
    /// With the pool that runs it.
    Task(Ref, Ref),
    /// The library decides whether a function is due, and runs it.
    Stage,
    /// An initialiser of the user's. Objects from `floor` on are its own. That rises past those of any other initialiser.
    Initializer {
        mirror: Ref,
        floor: Option<u32>,
    },
}

/// What is done by the time that a hidden scope ends.
#[derive(Clone, Copy)]
enum Awaited {
    Nothing,
    Task(Ref),
    Pool(Ref),
}

impl Kind {
    fn has_strand(&self) -> bool {
        !matches!(self, Kind::Hidden(_) | Kind::Invoking(_))
    }
}

/// Of one thread, the innermost last.
#[derive(Default)]
struct Nesting {
    scopes: Vec<Scope>,
    strands: Vec<Strand>,
}

impl Nesting {
    fn is_hidden(&self) -> bool {
        self.scopes.last().is_none_or(|scope| matches!(scope.kind, Kind::Hidden(_)))
    }

    /// The innermost scope that is not hidden.
    fn open_kind(&mut self) -> Option<&mut Kind> {
        self.scopes.iter_mut().map(|scope| &mut scope.kind).rfind(|kind| !matches!(kind, Kind::Hidden(_)))
    }

    fn strand(&mut self) -> Option<&mut Strand> {
        self.strands.last_mut()
    }

    fn is_main(&self) -> bool {
        self.strands.last().is_some_and(|strand| strand.first == 0)
    }
}

/// Things that are harmless apart, and vary together.
#[derive(Default)]
struct Hazards {
    has_own_pool: bool,
    asks_pool_size: bool,
    depends_on_time: bool,
    has_sleeping_task: bool,
}

#[derive(Default)]
pub struct Strands {
    threads: FxHashMap<u32, Nesting>,
    segments: Segments,
    tasks: Tasks,
    cells: Cells,
    hazards: Hazards,
    is_refuted: bool,
}

impl Strands {
    /// All that main does before the first duty comes before everything else, and need not be seen.
    pub fn has_begun(&self) -> bool {
        self.segments.count > 0
    }

    pub fn refute(&mut self) {
        self.is_refuted = true;
    }

    pub fn is_refuted(&self) -> bool {
        self.is_refuted
    }

    /// Whether an execution that has ended is a proof.
    pub fn is_proof(&self) -> bool {
        let Hazards { has_own_pool, asks_pool_size, depends_on_time, has_sleeping_task } = self.hazards;
        let is_idle = |(&thread, nesting): (&u32, &Nesting)| nesting.scopes.len() == (thread == MAIN).into();
        let varies = has_own_pool && asks_pool_size || depends_on_time && has_sleeping_task;
        self.has_begun()
            && self.threads.iter().all(is_idle)
            && !(self.is_refuted || varies || self.tasks.has_queued())
    }

    /// A method with a duty towards `subject` begins.
    pub fn enter(
        &mut self,
        at: &Situation<'_, '_>,
        duty: Duty,
        [subject, argument]: [Ref; 2],
        timeout: Timeout,
    ) -> Option<()> {
        if !self.has_begun() {
            let is_interrupted = at.state.objects.is_interrupted(at.state.threads[MAIN].object);
            (at.state.threads.count() == 1 && !is_interrupted).then_some(())?;
            let main = self.threads.entry(MAIN).or_default();
            main.scopes.push(Scope { depth: 0, kind: Kind::Main });
            main.strands.push(self.segments.begin(Past::default()));
        }
        let Strands { threads, segments, tasks, cells, hazards, .. } = self;
        let nesting = threads.entry(at.thread).or_default();
        // A thread that helps with a task would lend it its locks.
        (segments.count < MOST_SEGMENTS && (nesting.is_hidden() || !at.holds_locks())).then_some(())?;
        (timeout != Timeout::Short).then_some(())?;
        hazards.depends_on_time |= timeout == Timeout::Long;
        let is_librarys = nesting.scopes.last().is_some_and(|scope| at.is_librarys(scope));
        let (mut kind, mut strand) = (Kind::Hidden(Awaited::Nothing), None);
        match duty {
            // What the program's own collection of tasks queues is not waited for.
            _ if !is_librarys
                && matches!(nesting.scopes.last(), Some(Scope { kind: Kind::Invoking(_), .. })) =>
            {
                return None;
            }
            Duty::Varies => return None,
            Duty::Chains if at.is_users_stage(subject) => return None,
            Duty::Serves => {}
            Duty::Forks => tasks.fork(subject, nesting.strand()?),
            Duty::Assists => (nesting.is_hidden() || is_librarys).then_some(())?,
            Duty::MakesPool => hazards.has_own_pool = true,
            Duty::SizesWork => hazards.asks_pool_size = true,
            Duty::ShutsDown | Duty::Drains | Duty::Closes | Duty::Gathers if !nesting.is_main() => {
                return None;
            }
            Duty::ShutsDown => tasks.shut_down(nesting.strand()?)?,
            Duty::Drains => kind = Kind::Hidden(Awaited::Pool(subject)),
            Duty::CountsDown => tasks.arrivals(subject).absorb(&segments.hand_on(nesting.strand()?)),
            Duty::Adds => cells.note(nesting.strand()?, (subject, 0), Manner::Add)?,
            Duty::Sums => cells.note(nesting.strand()?, (subject, 0), Manner::Read)?,
            Duty::Closes => {
                tasks.shut_down(nesting.strand()?)?;
                kind = Kind::Hidden(Awaited::Pool(subject));
            }
            Duty::Queues => queue(nesting, segments, tasks, [subject, argument])?,
            Duty::Runs => {
                if !tasks.is_queued(subject) {
                    matches!(nesting.open_kind()?, Kind::Invoking(_)).then_some(())?;
                    queue(nesting, segments, tasks, [Ref::NULL, subject])?;
                }
                (kind, strand) = (
                    Kind::Task(subject, tasks.pool(subject)),
                    Some(tasks.run(subject, |past| segments.begin(past))?),
                );
            }
            // A task that another completes could starve its pool.
            Duty::Completes if !is_librarys || !at.completes_plainly(subject) => return None,
            Duty::Completes => tasks.complete(subject, segments.hand_on(nesting.strand()?))?,
            Duty::Awaits | Duty::Collects => {
                // A task that waits for any but its own forks may keep that from running.
                let (is_main, own) = (nesting.is_main(), nesting.strand()?);
                let is_own_fork = duty == Duty::Awaits && tasks.is_forked_by(subject, own);
                (is_main || is_own_fork || tasks.is_done_before(subject, own)).then_some(())?;
                kind = Kind::Hidden(Awaited::Task(subject));
            }
            Duty::Invokes => {
                queue(nesting, segments, tasks, [Ref::NULL, subject])?;
                kind = Kind::Hidden(Awaited::Task(subject));
            }
            Duty::InvokesAll | Duty::Gathers => kind = Kind::Invoking(Vec::new()),
            Duty::Fulfils if tasks.is_dependent(subject) => return None,
            // In another schedule, another thread does what these do, and their caller goes on beside it.
            Duty::Arrives | Duty::Chains | Duty::Fulfils => {
                let past = segments.hand_on(nesting.strand()?);
                (kind, strand) = (Kind::Stage, Some(segments.begin(past)));
            }
            Duty::Fires => (kind, strand) = (Kind::Stage, Some(segments.begin(tasks.made(subject)?.clone()))),
            Duty::Begins => {
                let is_own_task =
                    matches!(nesting.scopes.last()?.kind, Kind::Task(task, _) if task == subject);
                let made = tasks.made(subject).filter(|_| is_own_task)?;
                made.absorb(&segments.hand_on(nesting.strand()?));
                (kind, strand) = (Kind::Stage, Some(segments.begin(made.clone())));
            }
        }
        nesting.scopes.push(Scope { depth: at.depth, kind });
        nesting.strands.extend(strand);
        Some(())
    }

    /// It returns. One that throws is never left, so the next that is does not fit.
    pub fn leave(&mut self, at: &Situation<'_, '_>) -> Option<()> {
        let nesting = self.threads.get_mut(&at.thread)?;
        let kind = nesting.scopes.pop().filter(|scope| scope.depth == at.depth)?.kind;
        let ended =
            if kind.has_strand() { nesting.strands.pop().filter(|_| !at.holds_locks()) } else { None };
        let mut absorb = |past: &Past| nesting.strand().map(|strand| strand.past.absorb(past));
        match kind {
            Kind::Hidden(Awaited::Nothing) => Some(()),
            Kind::Hidden(Awaited::Task(task)) => absorb(self.tasks.done(task)?),
            Kind::Hidden(Awaited::Pool(pool)) => absorb(self.tasks.arrivals(pool)),
            Kind::Invoking(tasks) => tasks.into_iter().try_for_each(|task| absorb(self.tasks.done(task)?)),
            Kind::Task(_, pool) => ended.map(|strand| self.tasks.arrivals(pool).absorb(&strand.past)),
            Kind::Stage => ended.map(drop),
            Kind::Main | Kind::Initializer { .. } => None,
        }
    }
}

fn queue(
    nesting: &mut Nesting,
    segments: &mut Segments,
    tasks: &mut Tasks,
    [queue, task]: [Ref; 2],
) -> Option<()> {
    if let Kind::Invoking(invoked) = nesting.open_kind()? {
        invoked.push(task);
    }
    tasks.queue(task, queue, segments.hand_on(nesting.strand()?))
}
