//! The one place that says, for each operation, how it commutes, what the next round must keep track of,
//! whether it tells twins apart, what it touches and what it shows.
//!
//! Calling an operation a better mover than it is hides interleavings, and with them bugs. A property test
//! runs pairs of operations in both orders to check each claim made here.

mod accesses;
mod details;
mod locks;
mod threads;
mod words;

use interleaf_classfile::arithmetic::Word;
use rustc_hash::FxHashMap;

use super::footprint::Touch;
use super::{Assumption, Audience, Levels, Mover, Phase, Symmetry};
use crate::code::Pc;
use crate::ids::Ref;
use crate::jdk::SCHEDULED_TASK;
use crate::location::{Location, Site};
use crate::operation::{
    Detail, Flow, Lasting, OnClass, OnClock, OnLock, OnRun, OnSelf, OnThread, OnWaitSet, Operation, Stop,
    What,
};
use crate::state::{Goal, MAIN, State, Timeout, Until, weak};

/// The running thread, as the rules see it.
#[derive(Clone, Copy, Default)]
pub struct Actor {
    pub thread: u32,
    pub pc: Pc,
    pub audience: Audience,
    /// Of the operation's wait.
    pub timeout: Timeout,
    /// Whether the time that remains of that is kept track of.
    pub has_deadline: bool,
    /// Whether anybody wants to know what its operations show.
    pub shows: bool,
    /// An object is watched if its header has one of these flags.
    pub watch_mask: u64,
    /// Its access is a plain write that every thread may miss.
    pub writes_early: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    Move(Mover),
    /// The operation changes nothing, and gives this word.
    Answer(u64),
}

/// What an operation does if it is admitted.
#[derive(Default)]
pub struct Pending {
    pub touches: Vec<Touch>,
    pub events: Vec<What>,
    /// The visible location that it accesses.
    pub contended: Option<Location>,
    pub acquired: Option<Ref>,
    /// The reference search's locations, by the coarse one, the object's site and the thread that made it.
    refined: FxHashMap<(Location, Site, u32), Location>,
}

impl Pending {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.touches.clear();
        (self.contended, self.acquired) = (None, None);
        if !self.events.is_empty() {
            self.events.clear();
        }
    }
}

pub struct Rules<'a, 'p> {
    pub levels: &'a mut Levels,
    pub symmetry: &'a mut Symmetry,
    pub pending: &'a mut Pending,
    pub shared: &'a [(Ref, Location)],
    pub phase: Phase,
    pub state: &'a State<'p>,
    pub actor: &'a Actor,
}

impl<'a, 'p> Rules<'a, 'p> {
    #[inline(always)]
    pub fn rule(&mut self, operation: &Operation, waits: bool) -> Flow<Ruling> {
        let mover = match self.decide(operation)? {
            Ruling::Move(mover) => mover,
            answer => return Ok(answer),
        };
        let program = self.program();
        // The wait for an initialiser is one action with the look at the class that follows it.
        let is_own_action = || mover != Mover::Free || waits && !matches!(operation, Operation::Class(..));
        let is_visible = waits && self.own().is_suspended
            || self.is_reference() && is_own_action()
            || self.pending.events.iter().any(|event| event.is_observed(program));
        Ok(Ruling::Move(mover.visible_if(is_visible)))
    }

    #[inline(always)]
    fn decide(&mut self, operation: &Operation) -> Flow<Ruling> {
        use Mover::{Free, Release, Visible};
        use Operation::*;
        let (State { objects, threads, .. }, me, own) = (self.state, self.actor.thread, self.own());
        Ok(Ruling::Move(match *operation {
            Access(ref access) => self.access(access),
            Copy(copying) => return Ok(self.copy(copying)),
            AwaitValue { cell, goal, lasting, .. } => {
                let is_contended = self.watches(cell.object) && self.is_contended(cell.location, false);
                if goal == Goal::Zero {
                    self.show(|| What::Read(cell, objects.value_at(cell)));
                }
                match lasting {
                    Lasting::No => Free.visible_if(is_contended),
                    // Seeing something that stays true commutes with everything.
                    Lasting::Yes => Free,
                    Lasting::AfterRest => Mover::Plain,
                }
            }
            // Whoever asks first gives the hash, whose value no program can rely on.
            IdentityHash(_) => Free,
            // Full fences have one order.
            Fence(fence) => {
                Free.visible_if(fence == weak::Fence::Full && self.actor.audience == Audience::Others)
            }

            Lock(lock, OnLock::Acquire { .. } | OnLock::Try) if objects.lock_owner(lock) == Some(me) => Free,
            // A reader that wants to write waits for itself, and one that holds nothing cannot unlock.
            Lock(lock, kind @ (OnLock::Acquire { .. } | OnLock::Unshare))
                if self.shares(lock) != matches!(kind, OnLock::Unshare) =>
            {
                return self.track(Detail::Queue(lock)).and(Err(Stop::Abandon));
            }
            Lock(lock, OnLock::Share { .. }) if self.shares(lock) || objects.lock_owner(lock) == Some(me) => {
                Free
            }
            Lock(lock, OnLock::Share { .. }) => {
                self.show(|| What::Share(lock));
                self.locking(lock, false, Mover::Share(lock))
            }
            Lock(lock, OnLock::Unshare) => {
                self.show(|| What::Unshare(lock));
                self.locking(lock, false, Release)
            }
            Lock(lock, OnLock::Acquire { .. }) => {
                self.show(|| What::Lock(lock));
                self.pending.acquired = Some(lock);
                self.locking(lock, self.actor.timeout == Timeout::Short, Mover::Acquire(lock))
            }
            Lock(lock, OnLock::Try) => {
                self.show(|| {
                    if objects.lock_owner(lock).is_some() { What::FailToLock(lock) } else { What::Lock(lock) }
                });
                self.locking(lock, true, Visible)
            }
            Lock(lock, OnLock::Release { holds }) => self.release(lock, holds),
            Lock(lock, OnLock::IsHeld) => {
                self.show(|| What::Inquire(lock));
                self.locking(lock, true, Visible)
            }
            Lock(lock, OnLock::IsUsedByProgram) => {
                return Ok(Ruling::Answer(self.is_used_by_program(lock).word()));
            }

            WaitSet(monitor, OnWaitSet::Enter) => {
                let mover = self.release(monitor, u16::MAX);
                self.show(|| What::Wait(monitor));
                mover
            }
            WaitSet(condition, OnWaitSet::JoinCondition) => {
                self.show(|| What::Wait(condition));
                Free
            }
            WaitSet(monitor, OnWaitSet::Notify(place)) => {
                self.show(|| {
                    What::Notify(monitor, threads.waiters(monitor).skip(place as usize).take(1).collect())
                });
                self.notice(threads.waiters(monitor))
            }
            WaitSet(monitor, OnWaitSet::NotifyAll) => {
                self.show(|| What::Notify(monitor, threads.waiters(monitor).collect()));
                self.notice(threads.waiters(monitor))
            }
            WaitSet(condition, OnWaitSet::Signal { all }) => {
                let is_woken = |&index: &u32| all || threads[index].rank == 1;
                self.show(|| What::Notify(condition, threads.queued(condition).filter(is_woken).collect()));
                self.notice(threads.queued(condition))
            }

            Thread(thread, OnThread::Start { is_daemon }) => {
                if is_daemon {
                    self.expose(Location::DAEMONS);
                }
                self.leave_setup()?;
                if objects.thread_index(thread).is_none() {
                    self.show(|| What::Start(threads.count()));
                }
                let is_seen = self.is_contended(Location::STARTS, true)
                    | self.is_contended(Location::interrupt(None), false);
                Release.visible_if(is_seen || self.levels.is_exposed(Location::LIVENESS))
            }
            Thread(thread, OnThread::Join(patience)) => return self.join(thread, patience),
            Thread(thread, OnThread::Liveness) => self.look_at(thread, Location::LIVENESS)?,
            Thread(thread, OnThread::Status) => self.look_at(thread, Location::THREAD_STATES)?,
            Thread(thread, OnThread::Interrupt) => {
                self.show(|| What::Interrupt(thread));
                self.use_flag(thread, true)
            }
            Thread(thread, OnThread::IsInterrupted) => {
                self.show(|| What::Inquire(thread));
                self.use_flag(thread, false)
            }
            Thread(thread, OnThread::Unpark) => {
                // Unparking a thread that has not started is lost, so it matters whether it has.
                self.is_contended(Location::STARTS, false);
                if let Some(index) = self.tell_apart(thread).filter(|&index| threads[index].is_alive()) {
                    self.show(|| What::Unpark(index));
                }
                Visible
            }
            Thread(thread, OnThread::UseTask) => {
                if objects.thread_index(thread).is_some_and(|index| self.symmetry.copies_task(index)) {
                    self.tell_all_apart();
                }
                Free
            }

            Own(OnSelf::Attach(_) | OnSelf::BeginAtomic | OnSelf::Sleep(_) | OnSelf::AwaitNotice { .. }) => {
                Free
            }
            Own(OnSelf::ResetTimer) => Free,
            // Each thread has its own sequence of random numbers.
            Own(OnSelf::Identify | OnSelf::Draw) => {
                self.single_out(me);
                Free
            }
            Own(OnSelf::TakeInterrupt) => {
                let is_write = objects.is_interrupted(own.object);
                let index =
                    if is_write { self.tell_apart(own.object) } else { objects.thread_index(own.object) };
                self.show(|| What::Inquire(own.object));
                self.probe(Location::interrupt(index), is_write)
            }
            Own(OnSelf::AwaitOthers) => Visible,
            Own(OnSelf::Park { blocker, .. }) => {
                self.show(|| What::Park(blocker));
                Visible
            }
            Own(OnSelf::Suspend(until)) => {
                // It is no mover, since being seen to wait does not begin an atomic section.
                // `Object.wait` is seen to wait by the time that its monitor is free.
                let has_left_monitor = until == Until::Notified(own.queue);
                if self.phase == Phase::Committed && !own.is_exclusive && !has_left_monitor {
                    return Err(Stop::Rest);
                }
                Free
            }
            Own(OnSelf::GiveUp { until, patience, wake, .. }) => self.give_up(until, patience, wake),
            Own(OnSelf::BeginExclusive) => {
                self.levels.assumptions().rely_on(Assumption::AtomicSections);
                Visible
            }
            // This lets other threads run again, even in a step that began inside the section.
            Own(OnSelf::EndAtomic) => {
                if own.is_exclusive {
                    Release
                } else {
                    Free
                }
            }
            Own(OnSelf::End { needs_monitor }) => {
                self.leave_setup()?;
                if needs_monitor {
                    self.single_out(me);
                }
                self.show(|| What::End);
                let may_end_daemons = !own.is_daemon && self.levels.is_exposed(Location::DAEMONS);
                Release.visible_if(
                    needs_monitor || may_end_daemons || self.levels.is_exposed(Location::LIVENESS),
                )
            }

            // Once initialised, a class stays so: seeing that commutes with everything.
            Class(_, OnClass::AwaitInitializer) => Free,
            Class(mirror, OnClass::BeginInitializing) => self.begin_initializing(mirror),
            Class(mirror, OnClass::EndInitializing { .. }) => {
                if objects.mirrored(mirror).runs_users_initializer { Release } else { Free }
            }

            Clock(OnClock::Read(_)) => {
                self.levels.assumptions().rely_on(Assumption::VirtualClock);
                self.require(Location::CLOCK)?;
                Visible
            }
            Clock(OnClock::AddDeadline { .. }) => {
                self.expose(self.program().named_field(SCHEDULED_TASK, "time")?.location);
                self.require(Location::DEADLINES)?;
                Visible
            }

            // A failure is noted before its future shows it, so whoever reads it comes later.
            Failures(_) => Free,

            Run(OnRun::ListThreads) => {
                self.may_outlive(MAIN);
                self.require(Location::LIVENESS)?;
                Visible
            }
            Run(OnRun::Print { text, ends_line }) => {
                let settings = &self.program().settings;
                let end = if ends_line { "\n" } else { "" };
                self.show(|| What::Print(objects.string_start(text, settings.max_output_bytes) + end));
                Free.visible_if(settings.output_is_state)
            }
            Run(OnRun::ChangeSetting) if self.actor.audience == Audience::Nobody => Free,
            Run(OnRun::ChangeSetting) => {
                self.require_from_setup(Location::LOADING)?;
                Visible
            }
            Run(OnRun::CrossThreshold) => Visible,
            Run(OnRun::Call(method)) => {
                self.show(|| What::Call(method));
                Visible
            }
            Run(OnRun::Return(method)) => {
                self.show(|| What::Return(method));
                Visible
            }
            Run(OnRun::Halt) => {
                self.leave_setup()?;
                self.show(|| What::End);
                Visible
            }
            // Other threads can see what this one did before it got here, so that must not be abandoned too.
            Run(OnRun::Abandon) => {
                self.leave_setup()?;
                self.levels.assumptions().rely_on(Assumption::IgnoredPaths);
                Visible
            }

            IsTracked(detail) => return Ok(Ruling::Answer(self.is_tracked(detail)?.word())),
            Track(detail) => return self.track(detail).and(Ok(Ruling::Answer(true.word()))),
        }))
    }
}
