//! What the library has been seen to do with each task and stage. Each method gives `None` for a use whose effect
//! could depend on the schedule.

use rustc_hash::FxHashMap;

use super::order::{Past, Segment, Strand};
use crate::ids::Ref;

#[derive(Default)]
struct Task {
    /// What comes before its next run, while it is queued.
    queued: Option<Past>,
    /// The strand that forked it, unless it has been queued again since.
    forker: Option<Segment>,
    /// Or the queue of a fork/join pool.
    pool: Ref,
    last_run: Option<Segment>,
    /// What comes before a stage's function, besides its sources.
    made: Option<Past>,
    /// What comes before those of its parts that have arrived. A pool's parts are its tasks.
    arrivals: Past,
    done: Option<Past>,
    /// It is a stage that the library will complete.
    is_dependent: bool,
}

impl Task {
    /// Whether it is not done, and has no run that could come after this point.
    fn is_at_rest(&self, past: &Past) -> bool {
        self.queued.is_none() && self.done.is_none() && self.last_run.is_none_or(|run| past.has(run))
    }
}

#[derive(Default)]
pub struct Tasks {
    tasks: FxHashMap<Ref, Task>,
    /// What comes before some task was queued.
    submissions: Past,
    is_shut: bool,
}

impl Tasks {
    fn task(&mut self, task: Ref) -> &mut Task {
        self.tasks.entry(task).or_default()
    }

    pub fn queue(&mut self, task: Ref, pool: Ref, past: Past) -> Option<()> {
        (!self.is_shut).then_some(())?;
        self.submissions.absorb(&past);
        let task = Some(self.task(task)).filter(|task| task.is_at_rest(&past))?;
        task.forker.take_if(|_| task.last_run.is_some());
        (task.pool, task.queued) = (pool, Some(past));
        Some(())
    }

    /// It is about to be queued.
    pub fn fork(&mut self, task: Ref, forker: &Strand) {
        self.task(task).forker = Some(forker.first);
    }

    pub fn is_queued(&self, task: Ref) -> bool {
        self.tasks.get(&task).is_some_and(|task| task.queued.is_some())
    }

    pub fn has_queued(&self) -> bool {
        self.tasks.values().any(|task| task.queued.is_some())
    }

    pub fn run(&mut self, task: Ref, begin: impl FnOnce(Past) -> Strand) -> Option<Strand> {
        let task = self.task(task);
        let strand = begin(task.queued.take()?);
        task.last_run = Some(strand.first);
        Some(strand)
    }

    pub fn pool(&mut self, task: Ref) -> Ref {
        self.task(task).pool
    }

    pub fn complete(&mut self, task: Ref, past: Past) -> Option<()> {
        let task = Some(self.task(task)).filter(|task| task.is_at_rest(&past))?;
        task.done = Some(past);
        Some(())
    }

    pub fn done(&self, task: Ref) -> Option<&Past> {
        self.tasks.get(&task)?.done.as_ref()
    }

    pub fn is_done_before(&self, task: Ref, strand: &Strand) -> bool {
        self.done(task).is_some_and(|done| strand.past.covers(done))
    }

    pub fn is_forked_by(&self, task: Ref, strand: &Strand) -> bool {
        self.tasks.get(&task).is_some_and(|task| task.forker == Some(strand.first))
    }

    pub fn arrivals(&mut self, task: Ref) -> &mut Past {
        &mut self.task(task).arrivals
    }

    pub fn add_function(&mut self, function: Ref, stage: Ref, past: Past) {
        self.task(function).made = Some(past);
        self.task(stage).is_dependent = true;
    }

    pub fn made(&mut self, function: Ref) -> Option<&mut Past> {
        self.tasks.get_mut(&function)?.made.as_mut()
    }

    pub fn is_dependent(&self, stage: Ref) -> bool {
        self.tasks.get(&stage).is_some_and(|stage| stage.is_dependent)
    }

    /// No task may be queued beside a shutdown or after it.
    pub fn shut_down(&mut self, strand: &Strand) -> Option<()> {
        self.is_shut = true;
        strand.past.covers(&self.submissions).then_some(())
    }
}
