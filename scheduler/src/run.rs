//! What all threads of one search share: its totals, its limits, and why it ends.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crate::visited::Resources;
use crate::{Cut, Ending, Expansions, Fault, Finding, Outcome, Reached, Search, Statistics};

const TICK: Duration = Duration::from_millis(10);

/// Tells a worker to unwind. The reason is in the run or the round.
pub struct Halt;

/// Ignores poison, as the panic behind it ends the search anyway.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Leaves room for what is taken between two ticks, and for the report.
fn usable(memory_limit: usize) -> usize {
    memory_limit - memory_limit / 8
}

pub struct Run<'a, S> {
    pub search: &'a Search<'a, S>,
    /// Where some inspector needs `Event::Expanded`.
    pub expansions: Expansions,
    pub totals: Mutex<Statistics>,
    pub endless: Mutex<Vec<Finding>>,
    pub reached: Mutex<Option<Reached>>,
    /// The bytes that workers and rounds say they hold.
    held: AtomicUsize,
    /// Advances with the clock, so that workers need not read it.
    ticks: AtomicU64,
    has_ended: AtomicBool,
    ending: Mutex<Option<Ending>>,
    on_end: Condvar,
}

impl<'a, S> Run<'a, S> {
    pub fn new(search: &'a Search<'a, S>) -> Self {
        let expansions = search.inspectors.iter().map(|inspector| inspector.expansions()).max();
        Self {
            search,
            expansions: expansions.unwrap_or(Expansions::None),
            totals: Mutex::default(),
            endless: Mutex::default(),
            reached: Mutex::default(),
            held: AtomicUsize::new(0),
            ticks: AtomicU64::new(0),
            has_ended: AtomicBool::new(false),
            ending: Mutex::new(None),
            on_end: Condvar::new(),
        }
    }

    /// Ends the search, and interrupts the steps under way. The first reason stands.
    #[cold]
    pub fn end(&self, ending: Ending) -> Halt {
        lock(&self.ending).get_or_insert(ending);
        self.has_ended.store(true, Relaxed);
        self.search.stop.store(true, Relaxed);
        self.on_end.notify_all();
        Halt
    }

    /// Ends the search with a fault, and so with no findings.
    pub fn fail(&self, fault: Fault) -> Vec<Finding> {
        self.end(fault.into());
        Vec::new()
    }

    pub fn cut(&self, cut: Cut) -> Halt {
        self.end(Ending::Cut(cut))
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended.load(Relaxed)
    }

    /// Waits, unless the search ends first.
    pub fn pause(&self, time: Duration) -> Result<(), Halt> {
        let waited = self.on_end.wait_timeout_while(lock(&self.ending), time, |ending| ending.is_none());
        if waited.unwrap_or_else(PoisonError::into_inner).0.is_some() { Err(Halt) } else { Ok(()) }
    }

    pub fn ticks(&self) -> u64 {
        self.ticks.load(Relaxed)
    }

    pub fn outcome(&self, system: S, findings: Vec<Finding>, ending: Ending) -> Outcome<S> {
        let (endless, statistics) = (std::mem::take(&mut *lock(&self.endless)), self.statistics());
        Outcome { system, findings, endless, ending, statistics, clean_preemptions: None, reached: None }
    }

    pub fn statistics(&self) -> Statistics {
        let memory = self.memory();
        let mut totals = lock(&self.totals);
        totals.memory = totals.memory.max(memory);
        totals.elapsed = self.search.started.elapsed();
        totals.clone()
    }

    /// Records that something that held `before` bytes now holds `now`.
    pub fn account(&self, before: usize, now: usize) {
        self.held.fetch_add(now.wrapping_sub(before), Relaxed);
    }

    fn memory(&self) -> usize {
        self.search.resident_bytes.map_or_else(|| self.held.load(Relaxed), |measure| measure())
    }

    /// Runs `work`, which must end the run, with the watch beside it. Returns why the run ended.
    pub fn watched<T>(&self, work: impl FnOnce() -> T) -> (T, Ending) {
        let result = thread::scope(|scope| {
            let _guard = self.end_on_panic();
            if thread::Builder::new().spawn_scoped(scope, || self.watch()).is_err() {
                self.cut(Cut::HostMemory);
            }
            work()
        });
        self.search.stop.store(false, Relaxed);
        (result, lock(&self.ending).clone().expect("the watch lasts until the run has ended"))
    }

    /// Keeps the time and memory limits and reports progress, until the search ends.
    fn watch(&self) {
        let limits = &self.search.options.limits;
        while self.pause(TICK).is_ok() {
            self.ticks.fetch_add(1, Relaxed);
            let statistics = self.statistics();
            if let Some(time) = limits.time.filter(|&time| statistics.elapsed >= time) {
                self.cut(Cut::Time(time));
            } else if let Some(bytes) = limits.memory.filter(|&bytes| statistics.memory > usable(bytes)) {
                self.cut(Cut::Memory(bytes));
            } else if let Some(depth) = limits.endless_depth.filter(|&depth| statistics.max_depth > depth) {
                self.cut(Cut::MaxDepth(depth));
            } else if self.search.interrupt.is_some_and(|interrupt| interrupt.load(Relaxed)) {
                self.cut(Cut::Interrupted);
            } else if let Some(progress) = self.search.progress {
                progress(&statistics);
            }
        }
    }

    pub fn check_budgets(&self, totals: &Statistics) -> Result<(), Halt> {
        let limits = &self.search.options.limits;
        let check = |limit: Option<u64>, used: u64, cut: fn(u64) -> Cut| match limit {
            Some(limit) if used > limit => Err(self.cut(cut(limit))),
            _ => Ok(()),
        };
        check(limits.max_depth, totals.max_depth, Cut::MaxDepth)?;
        check(limits.max_states, totals.new_states + totals.matched_states, Cut::MaxStates)?;
        check(limits.max_new_states, totals.new_states, Cut::MaxNewStates)?;
        check(limits.max_instructions, totals.instructions, Cut::MaxInstructions)
    }

    /// Ends the search if this thread panics, so that no other waits for it for ever.
    pub fn end_on_panic(&self) -> impl Drop {
        struct Guard<'r, 'a, S>(&'r Run<'a, S>);
        impl<S> Drop for Guard<'_, '_, S> {
            fn drop(&mut self) {
                if thread::panicking() {
                    self.0.cut(Cut::Interrupted);
                }
            }
        }
        Guard(self)
    }
}

impl<S> Resources for Run<'_, S> {
    fn jobs(&self) -> usize {
        self.search.options.jobs.max(1)
    }

    fn check_room(&self, more_bytes: usize) -> Result<(), Cut> {
        match self.search.options.limits.memory {
            // Smaller growth is not worth measuring for: the watch sees it soon enough.
            Some(limit) if more_bytes > 1 << 20 && self.memory() + more_bytes > usable(limit) => {
                Err(Cut::Memory(limit))
            }
            _ => Ok(()),
        }
    }
}
