//! The deadlines of scheduled executors' tasks. An executor always reads its clock as zero, and time passes
//! by lowering the deadlines of all pending tasks. So a periodic task comes back to the same state.

use interleaf_scheduler::Fault;

use super::{Flow, Machine, Ref};
use crate::program::{Field, Location};

pub const SCHEDULED_TASK: &str = "java/util/concurrent/ScheduledThreadPoolExecutor$ScheduledFutureTask";

impl<'p> Machine<'p> {
    /// The tasks that may still run, and the static field that lists them.
    fn pending_tasks(&mut self) -> Result<(Vec<Ref>, Ref, &'p Field), Fault> {
        let (program, list) = (self.program, self.program.named_field(SCHEDULED_TASK, "pending")?);
        let state = program.named_field("java/util/concurrent/FutureTask", "state")?.slot;
        let mirror = self.mirror(program.class(list.class))?;
        let mut tasks =
            self.heap.get_ref(mirror, list.slot).non_null().map(|array| self.refs(array)).unwrap_or_default();
        tasks.retain(|&task| self.heap.get(task, state) == 0);
        Ok((tasks, mirror, list))
    }

    /// To be called when a task has been constructed.
    pub(crate) fn add_deadline(&mut self, task: Ref) -> Flow<()> {
        self.expose(self.program.named_field(SCHEDULED_TASK, "time")?.location);
        self.require_exposed(Location::DEADLINES)?;
        self.permit(super::Action::Visible)?;
        let (mut tasks, mirror, list) = self.pending_tasks()?;
        tasks.push(task);
        let tasks = self.new_ref_array("java/lang/Object", &tasks)?;
        self.set_ref(mirror, list.slot, tasks);
        Ok(())
    }

    /// Of the deadlines that have passed only the order matters, so they are renumbered up to zero.
    pub(super) fn lower_deadlines(&mut self, nanos: i64) -> Result<(), Fault> {
        let slot = self.program.named_field(SCHEDULED_TASK, "time")?.slot;
        let (tasks, ..) = self.pending_tasks()?;
        let lowered: Vec<_> =
            tasks.iter().map(|&task| (self.heap.get(task, slot) as i64).saturating_sub(nanos)).collect();
        let mut passed: Vec<_> = lowered.iter().copied().filter(|&time| time <= 0).collect();
        passed.sort_unstable_by(|earlier, later| later.cmp(earlier));
        passed.dedup();
        for (task, time) in tasks.into_iter().zip(lowered) {
            let time = passed.iter().position(|&other| other == time).map_or(time, |rank| -(rank as i64));
            self.heap.set(task, slot, time as u64, false);
        }
        Ok(())
    }
}
