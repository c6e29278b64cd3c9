//! No thread can go on, or some wait for each other's locks in a cycle whatever the rest do.

use std::fmt;

use interleaf_jvm::{Finding, Listener, Observed, Status, ThreadView, View};
use interleaf_scheduler::Event;

use crate::{Place, place};

#[derive(Clone, Copy, Default)]
pub struct Deadlock;

impl Deadlock {
    pub const NAME: &str = "gov.nasa.jpf.vm.NotDeadlockedProperty";
}

impl Listener for Deadlock {
    type Memory = ();
    type Finding = Standstill;

    fn property(&self) -> &str {
        Self::NAME
    }

    fn observes(&self) -> Observed {
        Observed::default()
    }

    #[inline]
    fn judge(&self, event: Event, (): &(), view: View<'_, '_>) -> Vec<Standstill> {
        match event {
            // A cycle closes when its last thread comes to rest.
            Event::Stepped(choice) => view.lock_cycle(choice.thread).map_or_else(Vec::new, |cycle| {
                vec![Standstill::of(view.live_threads().filter(|thread| cycle.contains(&thread.index)))]
            }),
            Event::Ended if view.is_running() => vec![Standstill::of(view.live_threads())],
            Event::Ended | Event::Expanded => Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standstill {
    pub threads: Vec<StuckThread>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StuckThread {
    pub index: u32,
    pub name: String,
    pub status: Status,
    pub is_daemon: bool,
    pub in_atomic_section: bool,
    /// Its innermost frame of the user's.
    pub place: Option<Place>,
}

impl Standstill {
    #[cold]
    pub(crate) fn of<'p>(threads: impl Iterator<Item = ThreadView<'p>>) -> Self {
        let stuck = |ThreadView { index, name, status, is_daemon, in_atomic_section, stack, .. }| {
            let place = stack.iter().find(|at| at.is_users()).map(Place::from);
            StuckThread { index, name, status, is_daemon, in_atomic_section, place }
        };
        Standstill { threads: threads.map(stuck).collect() }
    }
}

/// JPF's word.
pub fn status_name(status: Status) -> &'static str {
    match status {
        Status::New => "NEW",
        Status::Runnable => "RUNNING",
        Status::Blocked => "BLOCKED",
        Status::Waiting => "WAITING",
        Status::TimedWaiting => "TIMEOUT_WAITING",
        Status::Terminated => "TERMINATED",
    }
}

impl fmt::Display for Standstill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_atomic = self.threads.iter().any(|thread| thread.in_atomic_section);
        f.write_str(if is_atomic { "blocked in atomic section:" } else { "deadlock encountered:" })?;
        self.threads.iter().try_for_each(|StuckThread { index, name, status, is_daemon, .. }| {
            let status = status_name(*status);
            write!(
                f,
                "\n  thread java.lang.Thread:{{id:{index},name:{name},status:{status},isDaemon:{is_daemon}}}"
            )
        })
    }
}

impl Finding for Standstill {
    fn identity(&self) -> String {
        place::identity(self.threads.iter().filter_map(|thread| thread.place.as_ref()))
    }
}
