//! Hands tasks from busy workers to idle ones, and tells when all are idle.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::run::lock;

pub struct Pool<T> {
    state: Mutex<State<T>>,
    changed: Condvar,
    is_hungry: AtomicBool,
}

struct State<T> {
    tasks: Vec<T>,
    busy: usize,
    idle: usize,
    is_closed: bool,
}

/// A busy worker's place in the pool. Dropping it, for whatever reason, sends all workers home.
pub struct Member<'a, T>(&'a Pool<T>);

impl<T> Pool<T> {
    pub fn new() -> Self {
        let state = State { tasks: Vec::new(), busy: 0, idle: 0, is_closed: false };
        Self { state: Mutex::new(state), changed: Condvar::new(), is_hungry: AtomicBool::new(false) }
    }

    pub fn join(&self) -> Member<'_, T> {
        lock(&self.state).busy += 1;
        Member(self)
    }
}

impl<T> Member<'_, T> {
    #[inline]
    pub fn is_anyone_hungry(&self) -> bool {
        self.0.is_hungry.load(Relaxed)
    }

    pub fn give(&self, task: T) {
        let mut state = lock(&self.0.state);
        state.tasks.push(task);
        self.0.is_hungry.store(state.idle > state.tasks.len(), Relaxed);
        self.0.changed.notify_one();
    }

    /// Waits for a task. None means that there will be no more.
    pub fn take(&self) -> Option<T> {
        let mut state = lock(&self.0.state);
        state.busy -= 1;
        state.idle += 1;
        while !state.is_closed {
            if let Some(task) = state.tasks.pop() {
                state.busy += 1;
                state.idle -= 1;
                return Some(task);
            }
            if state.busy == 0 {
                break;
            }
            self.0.is_hungry.store(true, Relaxed);
            state = self.0.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }
}

impl<T> Drop for Member<'_, T> {
    fn drop(&mut self) {
        lock(&self.0.state).is_closed = true;
        self.0.changed.notify_all();
    }
}
