//! What the workers share between two restarts.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, OnceLock};

use crate::run::{Halt, Run, lock};
use crate::visited::Visited;
use crate::{Choice, Cut, Finding, Violation};

pub struct Round<'a, S> {
    pub run: &'a Run<'a, S>,
    pub visited: Visited,
    /// Why a part of the space was skipped, if one was.
    pub gap: OnceLock<Cut>,
    /// Whether some execution has ended.
    pub has_end: AtomicBool,
    /// Whether some states have been let off that would be a hang if one had.
    pub assumes_no_end: AtomicBool,
    findings: Mutex<Vec<Finding>>,
    /// Hangs, if some execution ends.
    suspicions: Mutex<Vec<Finding>>,
    is_closed: AtomicBool,
    accounted_bytes: AtomicUsize,
}

impl<'a, S> Round<'a, S> {
    pub fn new(run: &'a Run<'a, S>) -> Self {
        Self {
            run,
            visited: Visited::default(),
            gap: OnceLock::new(),
            has_end: AtomicBool::new(false),
            assumes_no_end: AtomicBool::new(false),
            findings: Mutex::default(),
            suspicions: Mutex::default(),
            is_closed: AtomicBool::new(false),
            accounted_bytes: AtomicUsize::new(0),
        }
    }

    pub fn close(&self) -> Halt {
        self.is_closed.store(true, Relaxed);
        Halt
    }

    pub fn is_over(&self) -> bool {
        self.is_closed.load(Relaxed) || self.run.has_ended()
    }

    /// Keeps one finding for each distinct violation, with the shortest path seen.
    #[cold]
    pub fn record(&self, violations: &mut Vec<Violation>, path: &[Choice]) -> Result<(), Halt> {
        let wants_more = self.run.search.options.multiple_errors;
        let mut findings = lock(&self.findings);
        for violation in violations.drain(..) {
            let known = findings.iter().position(|known| known.violation.is_same_as(&violation));
            let finding = || Finding { violation, path: path.to_vec(), cycle: Vec::new() };
            match known {
                Some(index) if path.len() < findings[index].path.len() => findings[index] = finding(),
                None if wants_more || findings.is_empty() => findings.push(finding()),
                _ => {}
            }
        }
        if wants_more { Ok(()) } else { Err(self.close()) }
    }

    pub fn suspect(&self, violation: Violation, path: &[Choice]) {
        let mut suspicions = lock(&self.suspicions);
        if !suspicions.iter().any(|known| known.violation.is_same_as(&violation)) {
            suspicions.push(Finding { violation, path: path.to_vec(), cycle: Vec::new() });
        }
    }

    pub fn has_missed_an_end(&self) -> bool {
        self.assumes_no_end.load(Relaxed) && self.has_end.load(Relaxed)
    }

    /// For a round that has seen every state. Gives the suspicions that are left.
    pub fn settle_hangs(&self) -> Vec<Finding> {
        let suspicions = std::mem::take(&mut *lock(&self.suspicions));
        if !self.has_end.load(Relaxed) {
            return suspicions;
        }
        let _ =
            suspicions.into_iter().try_for_each(|hang| self.record(&mut vec![hang.violation], &hang.path));
        Vec::new()
    }

    pub fn take_findings(&self) -> Vec<Finding> {
        std::mem::take(&mut lock(&self.findings))
    }

    pub fn account_for_visited(&self) {
        let bytes = self.visited.bytes();
        self.run.account(self.accounted_bytes.swap(bytes, Relaxed), bytes);
    }
}

impl<S> Drop for Round<'_, S> {
    fn drop(&mut self) {
        self.run.account(*self.accounted_bytes.get_mut(), 0);
    }
}
