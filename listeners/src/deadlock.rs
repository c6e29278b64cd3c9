//! No thread can go on, or some wait for each other's locks in a cycle whatever the rest do.

use std::fmt::Write;

use interleaf_jvm::{Machine, ThreadView, Until};
use interleaf_scheduler::{Event, Expansions, Listener, Violation};

#[derive(Clone, Copy, Default)]
pub struct Deadlock;

impl Deadlock {
    pub const NAME: &str = "gov.nasa.jpf.vm.NotDeadlockedProperty";
}

impl Listener<Machine<'_>> for Deadlock {
    fn observe(&self, event: Event, machine: &mut Machine<'_>, violations: &mut Vec<Violation>) {
        match event {
            // A cycle closes when its last thread comes to rest.
            Event::Stepped(choice) => {
                if let Some(cycle) = machine.lock_cycle(choice.thread) {
                    violations.push(violation(
                        machine.live_threads().filter(|thread| cycle.contains(&thread.index)),
                    ));
                }
            }
            Event::Ended if machine.is_running() => violations.push(violation(machine.live_threads())),
            Event::Ended | Event::Expanded => {}
        }
    }

    fn expansions(&self) -> Expansions {
        Expansions::None
    }
}

#[cold]
fn violation<'p>(stuck: impl Iterator<Item = ThreadView<'p>>) -> Violation {
    let stuck: Vec<_> = stuck.collect();
    let is_atomic = stuck.iter().any(|thread| thread.in_atomic_section);
    let mut details =
        String::from(if is_atomic { "blocked in atomic section:" } else { "deadlock encountered:" });
    let mut places = Vec::new();
    for thread in &stuck {
        let status = match thread.need.until {
            _ if thread.can_run => "RUNNING",
            Until::Unlocked(_) | Until::Notified(_) | Until::Initialized(_) if thread.waits_on.is_none() => {
                "BLOCKED"
            }
            _ => "WAITING",
        };
        let ThreadView { index, name, is_daemon, .. } = thread;
        let _ = write!(
            details,
            "\n  thread java.lang.Thread:{{id:{index},name:{name},status:{status},isDaemon:{is_daemon}}}"
        );
        places.extend(thread.stack.iter().find(|at| at.is_users()).map(ToString::to_string));
    }
    places.sort();
    places.dedup();
    Violation { property: Deadlock::NAME.into(), details, identity: places.join("\n"), witnesses: Vec::new() }
}
