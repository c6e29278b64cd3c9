//! What the program has done on any path so far: the probes that it passed and the threads that it started.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use rustc_hash::FxHashSet;

use super::Machine;
use crate::code::{Op, Probe};
use crate::program::{Body, ClassId, Method, locked};

/// Shared by all machines that run one program.
#[derive(Default)]
pub struct Activity {
    /// With the method's index in its class file.
    reached: Mutex<FxHashSet<(ClassId, usize, Probe)>>,
    started: AtomicU32,
    together: AtomicU32,
}

impl Activity {
    pub(crate) fn has_reached(&self, class: ClassId, method: usize, probe: Probe) -> bool {
        locked(&self.reached).contains(&(class, method, probe))
    }

    /// The most threads that one execution started.
    pub fn threads_started(&self) -> u32 {
        self.started.load(Ordering::Relaxed)
    }

    /// The most started threads that were alive at once. The main thread is not among them.
    pub fn threads_together(&self) -> u32 {
        self.together.load(Ordering::Relaxed)
    }
}

/// Reading first keeps the cache line shared between workers.
fn raise(record: &AtomicU32, value: u32) {
    if record.load(Ordering::Relaxed) < value {
        record.fetch_max(value, Ordering::Relaxed);
    }
}

impl Machine<'_> {
    /// Whether this step is only tried: past a join, or inside another thread's atomic section.
    fn is_hypothetical(&self) -> bool {
        self.symmetry.is_looking_ahead()
            || self.threads.alive().any(|(index, thread)| thread.is_exclusive && index != self.current)
    }

    pub(super) fn pass_probe(&mut self, method: &Method, probe: Probe) {
        if let Body::File(_, index) = method.body
            && !self.is_hypothetical()
        {
            locked(&self.program.activity.reached).insert((method.class, index, probe));
            self.ops[self.pc as usize] = Op::Move { to: 0, from: 0 };
        }
        self.pc += 1;
    }

    pub(crate) fn note_start(&self) {
        if !self.is_hypothetical() {
            let activity = &self.program.activity;
            raise(&activity.started, self.threads.count() - 1);
            raise(&activity.together, self.threads.alive().filter(|&(index, _)| index > 0).count() as u32);
        }
    }
}
