//! The one place that says, for each operation, how it commutes, what the next round must keep track of,
//! whether it tells twins apart, what it touches and what it shows.
//!
//! Calling an operation a better mover than it is hides interleavings, and with them bugs. A property test
//! runs pairs of operations in both orders to check each claim made here.

use interleaf_classfile::Origin;
use interleaf_classfile::arithmetic::Word;
use rustc_hash::FxHashMap;

use super::footprint::Touch;
use super::levels::{Level, Usage};
use super::symmetry::Passage;
use super::{Assumption, Audience, Levels, Mover, Phase, Symmetry};
use crate::access_mode::{Change, Order};
use crate::code::Pc;
use crate::ids::Ref;
use crate::jdk::{self, SCHEDULED_TASK};
use crate::location::{Location, Site};
use crate::operation::{
    Access, Copying, Detail, Flow, Lasting, OnClass, OnClock, OnLock, OnRun, OnSelf, OnThread, OnWaitSet,
    Operation, Stop, What,
};
use crate::program::{Program, Reduction};
use crate::state::{
    Cell, Goal, Initialization, Objects, Patience, Stage, State, Thread, Timeout, Until, Wake, weak,
};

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
    pub actor: Actor,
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
            Clock(OnClock::AddDeadline(_)) => {
                self.expose(self.program().named_field(SCHEDULED_TASK, "time")?.location);
                self.require(Location::DEADLINES)?;
                Visible
            }

            // A failure is noted before its future shows it, so whoever reads it comes later.
            Failures(_) => Free,

            Run(OnRun::ListThreads) => {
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

    fn is_tracked(&mut self, detail: Detail) -> Flow<bool> {
        let is_implied = match detail {
            Detail::Queue(_) if self.is_reference() => true,
            Detail::Queue(_) => {
                // Waiting in the JDK's code can use up a permit, and can leave one over.
                if self.levels.is_exposed(Location::permit(self.actor.thread)) {
                    self.require_from_setup(Location::WAITS)?;
                }
                self.levels.is_exposed(Location::WAITS)
            }
            // A change that races counts too, since a trace will show it.
            Detail::Changes(_, field) => self.levels.is_exposed(field),
            _ => false,
        };
        Ok(is_implied || self.location_of(detail).is_none_or(|location| self.levels.is_exposed(location)))
    }

    fn track(&mut self, detail: Detail) -> Flow<()> {
        match (detail, self.location_of(detail)) {
            (Detail::Queue(_), _) if self.is_tracked(detail)? => Ok(()),
            (Detail::Impatience(_, timeout), _) if !self.may_give_up(timeout) => Ok(()),
            (Detail::Queue(_), Some(queue)) => self.require_from_setup(queue),
            (_, location) => location.map_or(Ok(()), |location| self.require(location)),
        }
    }

    /// Whether an interruptible wait of the running thread could end while another thread can still run.
    fn may_give_up(&mut self, timeout: Timeout) -> bool {
        let is_paced = self.levels.is_exposed(Location::TIMEOUTS) || self.state.variation.paces_time;
        self.is_contended(Location::interrupt(Some(self.actor.thread)), false)
            || self.state.objects.is_interrupted(self.own().object)
            || self.own().atomic_depth > 0
            || timeout == Timeout::Short
            || timeout == Timeout::Long && is_paced
    }

    /// `None` for a detail that is always tracked.
    fn location_of(&self, detail: Detail) -> Option<Location> {
        let objects = &self.state.objects;
        match detail {
            Detail::Clock => Some(Location::CLOCK),
            Detail::Counters => Some(Location::COUNTERS),
            Detail::TaskCounts => Some(Location::TASK_COUNTS),
            Detail::Queue(synchronizer) => Some(objects.site(synchronizer).queue()),
            Detail::SpareCounts => Some(Location::SPARE_COUNTS),
            Detail::Insides(family) | Detail::Impatience(family, _) => Some(Location::insides(family)),
            Detail::OwnParking => Some(Location::permit(self.actor.thread)),
            Detail::Changes(collection, _) => {
                let header = objects.heap.header(collection);
                (header.is_shared() && !self.state.is_in_setup()).then(|| header.site().queue())
            }
        }
    }

    #[inline(always)]
    fn access(&mut self, access: &Access) -> Mover {
        let (cell, objects) = (access.cell, &self.state.objects);
        if !self.watches(cell.object) {
            return Mover::Free;
        }
        let (seen, written) = access.outcome(objects);
        let seen = access.stale.and(Some(seen));
        let level = self.level_in(cell.object, cell.location, written.is_some(), Usage::Access);
        if written.is_some() && access.mode.change != Change::Set {
            self.show(|| Self::read_event(objects, cell, seen));
        }
        self.touch(cell, seen, written, level, access.mode.order);
        // A wide access to an array of narrow elements is one action, but it can race on each.
        if level != Level::Free && access.element_bytes.is_some() {
            access.further_cells().for_each(|cell| self.touch(cell, None, written, level, access.mode.order));
        }
        match level {
            Level::Free => Mover::Free,
            Level::Guarded => Mover::Plain,
            Level::Visible if self.actor.writes_early && self.levels.reduction() == Reduction::Full => {
                Mover::Release
            }
            Level::Visible => Mover::Visible,
        }
    }

    #[inline(always)]
    fn touch(&mut self, cell: Cell, stale: Option<u64>, written: Option<u64>, level: Level, order: Order) {
        let objects = &self.state.objects;
        if level == Level::Visible {
            self.pending.contended = Some(cell.location);
        }
        // Once a volatile field is visible, there is nothing more to learn about it.
        let is_volatile = || objects.program.location(cell.location).is_volatile;
        if level == Level::Guarded || level == Level::Visible && !is_volatile() {
            let (is_write, is_plain) = (written.is_some(), order == Order::Plain);
            self.pending.touches.push(Touch {
                cell,
                pc: self.actor.pc,
                is_write,
                is_plain,
                in_section: false,
            });
        }
        self.show(|| match written {
            Some(owner) if objects.program.is_lock_owner(cell.location) => {
                if owner == 0 {
                    What::Unlock(cell.object)
                } else {
                    What::Lock(cell.object)
                }
            }
            Some(value) => What::Write(cell, objects.typed_value(cell, value)),
            None => Self::read_event(objects, cell, stale),
        });
    }

    fn read_event(objects: &Objects<'_>, cell: Cell, stale: Option<u64>) -> What {
        What::Read(
            cell,
            stale.map_or_else(|| objects.value_at(cell), |value| objects.typed_value(cell, value)),
        )
    }

    fn copy(&mut self, copying: Copying) -> Ruling {
        let objects = &self.state.objects;
        let [source, target] = [(copying.source, false), (copying.target, true)].map(|(array, is_write)| {
            let location = objects.site(array).contents();
            self.watches(array).then(|| self.level_in(array, location, is_write, Usage::Access))
        });
        let highest = source.max(target);
        if highest == Some(Level::Visible) || highest.is_some() && self.program().settings.observed.elements {
            return Ruling::Answer(false.word());
        } else if highest != Some(Level::Guarded) {
            return Ruling::Move(Mover::Free);
        }
        for (from, to) in copying.cells(objects) {
            let value = objects.heap.get_part(from.object, from.offset, copying.element_bytes);
            source.into_iter().for_each(|level| self.touch(from, None, None, level, Order::Plain));
            target.into_iter().for_each(|level| self.touch(to, None, Some(value), level, Order::Plain));
        }
        Ruling::Move(Mover::Plain)
    }

    /// How an operation on `lock` commutes, given how it would if nothing could tell that the lock is held.
    #[inline(always)]
    fn locking(&mut self, lock: Ref, is_probe: bool, unobserved: Mover) -> Mover {
        if !self.watches(lock) {
            return Mover::Free;
        }
        // An atomic section that finds a lock held is stuck, and so tells that it is held.
        let is_seen = is_probe
            || self.levels.is_exposed(Location::THREAD_STATES)
            || unobserved != Mover::Release && self.own().atomic_depth > 0;
        let usage = if is_seen { Usage::Probe } else { Usage::Locking };
        match self.level_in(lock, self.state.objects.site(lock).monitor(), true, usage) {
            Level::Free => Mover::Free,
            Level::Guarded => unobserved,
            Level::Visible => Mover::Visible,
        }
    }

    #[inline(always)]
    fn release(&mut self, lock: Ref, holds: u16) -> Mover {
        if !(1..=holds).contains(&self.state.objects.lock(lock).holds_of(self.actor.thread)) {
            return Mover::Free;
        }
        self.show(|| What::Unlock(lock));
        self.locking(lock, false, Mover::Release)
    }

    /// The monitor's location keeps track of that: asking is a read of it, and locking a write.
    fn is_used_by_program(&mut self, lock: Ref) -> bool {
        let State { objects, threads, .. } = self.state;
        let monitor = objects.site(lock).monitor();
        // A thread can be seen to block on the library's locks too.
        if self.levels.is_exposed(Location::THREAD_STATES) || self.is_reference() {
            self.level_in(lock, monitor, true, Usage::Locking);
            return true;
        }
        let is_in_use = objects.lock_owner(lock).is_some() || threads.waiters(lock).next().is_some();
        self.watches(lock) && self.level(monitor, is_in_use, Usage::Locking) != Level::Free || is_in_use
    }

    /// The lock guards a wait set, but a waiter can leave without it. So a notice must precede any visible action.
    fn notice(&self, mut waiters: impl Iterator<Item = u32>) -> Mover {
        match waiters.next() {
            None => Mover::Free,
            Some(_) => Mover::Plain.visible_if(self.levels.is_exposed(Location::THREAD_STATES)),
        }
    }

    fn join(&mut self, thread: Ref, patience: Patience) -> Flow<Ruling> {
        let (State { objects, threads, .. }, me, own) = (self.state, self.actor.thread, self.own());
        let mover = self.probe(Location::STARTS, false);
        let Some(index) = objects.thread_index(thread) else { return Ok(Ruling::Move(mover)) };
        match patience
            .nanos
            .map_or_else(|| self.symmetry.pass_join(threads, me, index), |_| Passage::TellsApart)
        {
            Passage::Pretended if mover == Mover::Free => return Ok(Ruling::Answer(Wake::Done as u64)),
            Passage::Pretended | Passage::LookIsOver => return Err(Stop::Rest),
            Passage::TellsApart => self.single_out(index),
            Passage::Alike => {}
        }
        // A join that can give up tells whether the thread had ended. So does one that is stuck in an atomic section.
        let is_probe = self.is_contended(Location::interrupt(Some(me)), false)
            || objects.is_interrupted(own.object)
            || own.is_exclusive
            || self.actor.timeout == Timeout::Short;
        if is_probe {
            self.expose(Location::LIVENESS);
        }
        self.show(|| What::Join(index));
        Ok(Ruling::Move(mover.visible_if(is_probe)))
    }

    /// Sets or reads a thread's interrupt flag.
    fn use_flag(&mut self, thread: Ref, is_write: bool) -> Mover {
        let index = self.tell_apart(thread);
        if index == Some(self.actor.thread) {
            return self.probe(Location::interrupt(index), is_write);
        }
        // The flag has another location until the thread starts, and before JDK 14 it is lost at both ends.
        let is_start_seen = self.is_contended(Location::STARTS, false);
        if self.program().release() < jdk::LASTING_INTERRUPT_RELEASE && !is_write {
            self.expose(Location::LIVENESS);
        }
        // An interrupt also unparks.
        self.probe(Location::interrupt(index), is_write)
            .visible_if(is_start_seen || is_write || self.levels.is_exposed(Location::LIVENESS))
    }

    /// Looks at a thread, as far as `detail` goes.
    fn look_at(&mut self, thread: Ref, detail: Location) -> Flow<Mover> {
        self.show(|| What::Inquire(thread));
        Ok(match self.tell_apart(thread) {
            None if !self.state.objects.heap.header(thread).is_shared() => Mover::Free,
            None => self.probe(Location::STARTS, false),
            Some(index) if index == self.actor.thread => Mover::Free,
            Some(_) => {
                self.expose(Location::LIVENESS);
                if detail == Location::THREAD_STATES && !self.is_reference() {
                    self.require_from_setup(Location::WAITS).and(self.require_from_setup(detail))?;
                }
                self.require(detail)?;
                if detail == Location::THREAD_STATES {
                    self.levels.assumptions().rely_on(Assumption::RelaxedAccesses);
                }
                Mover::Visible
            }
        })
    }

    fn give_up(&mut self, until: Until, patience: Patience, wake: Option<Wake>) -> Mover {
        let flag = Location::interrupt(Some(self.actor.thread));
        let is_contended = patience.is_interruptible && self.is_contended(flag, false);
        if wake.is_none() {
            let waits = self.state.waits();
            if matches!(until, Until::Notified(_)) && !waits.can_wake_spuriously(until) {
                self.levels.assumptions().rely_on(Assumption::NoSpuriousWakeups);
            }
            if self.actor.timeout == Timeout::Long {
                self.levels.assumptions().rely_on(Assumption::LongTimeouts);
            }
        }
        if wake == Some(Wake::TimedOut) && patience.nanos.is_some() {
            self.show(|| if until == Until::Slept { What::Sleep } else { What::TimeOut });
        }
        if let Until::Unparked(blocker) = until {
            self.show(|| What::Park(blocker));
        }
        let moves_a_clock =
            self.levels.is_exposed(Location::CLOCK) || self.levels.is_exposed(Location::DEADLINES);
        Mover::Free
            .visible_if(until != Until::Slept || is_contended || moves_a_clock || self.actor.has_deadline)
    }

    fn begin_initializing(&mut self, mirror: Ref) -> Mover {
        let class = self.state.objects.mirrored(mirror);
        if self.state.objects.initialization(mirror) != Initialization::NotBegun {
            return Mover::Free;
        }
        if class.origin == Origin::User {
            self.show(|| What::Initialize(mirror));
        } else if !class.runs_users_initializer && !self.levels.is_exposed(Location::LOADING) {
            // Once the other threads have ended there is nothing to interleave, and no reason for another round.
            let is_last = self.state.threads.count() > 1 && self.state.threads.alive().count() == 1;
            if self.actor.audience != Audience::Nobody && !is_last {
                self.levels.preload(class.id);
            }
            return Mover::Free;
        }
        // Never free, since nothing notes the threads that only find the class initialised.
        Mover::Visible
    }
}

/// The words in which the rules are written.
impl<'a, 'p> Rules<'a, 'p> {
    #[inline(always)]
    fn program(&self) -> &'p Program {
        self.state.objects.program
    }

    #[inline(always)]
    fn own(&self) -> &'a Thread {
        &self.state.threads[self.actor.thread]
    }

    /// Whether the step holds the read side of a lock.
    #[inline(always)]
    fn shares(&self, lock: Ref) -> bool {
        self.shared.iter().any(|held| held.0 == lock)
    }

    #[inline(always)]
    fn is_reference(&self) -> bool {
        self.levels.reduction() == Reduction::Reference
    }

    #[inline(always)]
    fn watches(&self, object: Ref) -> bool {
        self.state.objects.heap.header(object).0 & self.actor.watch_mask != 0
    }

    #[inline(always)]
    fn show(&mut self, event: impl FnOnce() -> What) {
        if self.actor.shows {
            self.pending.events.push(event());
        }
    }

    /// Notes a use of a location, and gives its level.
    #[inline(always)]
    fn level(&mut self, location: Location, is_write: bool, usage: Usage) -> Level {
        match self.actor.audience {
            Audience::Others => return self.levels.classify(self.program(), location, is_write, usage),
            Audience::Query if usage != Usage::Locking && location != Site::LITERAL.contents() => {
                self.levels.observe(location);
            }
            _ => {}
        }
        Level::Free
    }

    /// The same for a cell or the monitor of `object`.
    #[inline(always)]
    fn level_in(&mut self, object: Ref, location: Location, is_write: bool, usage: Usage) -> Level {
        let location = if self.is_reference() { self.refined(object, location) } else { location };
        self.level(location, is_write, usage)
    }

    /// With no escape analysis, each thread's own strings and lists would count as contended. So the
    /// reference search learns about the objects of each site and of each thread that makes them.
    #[cold]
    fn refined(&mut self, object: Ref, location: Location) -> Location {
        let (program, header) = (self.program(), self.state.objects.heap.header(object));
        let is_own = self.actor.audience == Audience::Others && !self.levels.is_exposed(location);
        if !is_own || program.location(location).is_users_variable {
            return location;
        }
        // No program counter is as high as the first of these, so no other context is the same.
        let context = || vec![u32::MAX, location.0, header.site().0, header.maker()];
        let finer = || program.site_in_context(context(), false).contents();
        *self.pending.refined.entry((location, header.site(), header.maker())).or_insert_with(finer)
    }

    /// Notes a use of state that footprints do not track, and gives whether other threads use it too.
    #[inline]
    fn is_contended(&mut self, location: Location, is_write: bool) -> bool {
        self.level(location, is_write, Usage::Probe) != Level::Free
    }

    #[inline]
    fn probe(&mut self, location: Location, is_write: bool) -> Mover {
        Mover::Free.visible_if(self.is_contended(location, is_write))
    }

    /// Makes writes to `location` end their steps. Unless that already holds, the round goes stale.
    fn expose(&mut self, location: Location) {
        if self.state.is_in_setup() { self.levels.expose_now(location) } else { self.levels.expose(location) }
    }

    /// Gives up the path unless this round has kept track of `location`. The next round will.
    fn require(&mut self, location: Location) -> Flow<()> {
        self.expose(location);
        if self.levels.is_exposed(location) { Ok(()) } else { Err(Stop::Abandon) }
    }

    /// The same for something that the setup too must have kept track of.
    fn require_from_setup(&mut self, location: Location) -> Flow<()> {
        if self.levels.is_exposed(location) {
            return Ok(());
        }
        self.levels.expose_from_setup(location);
        Err(Stop::Abandon)
    }

    /// Ends the setup before an operation that a search must see.
    fn leave_setup(&self) -> Flow<()> {
        if self.state.is_in_setup() { Err(Stop::Rest) } else { Ok(()) }
    }

    /// The program learns which thread this is, or acts on it in particular.
    #[inline]
    fn single_out(&mut self, thread: u32) {
        if self.symmetry.single_out(thread) && self.state.globals.stage != Stage::FirstStep {
            self.levels.expose(Location::IDENTITY);
        }
    }

    /// The same for a `Thread` object. Gives its index, once it has been started.
    fn tell_apart(&mut self, thread: Ref) -> Option<u32> {
        self.state.objects.thread_index(thread).inspect(|&index| self.single_out(index))
    }

    /// The program could learn about any thread which one it is.
    fn tell_all_apart(&mut self) {
        self.symmetry.any_twin().into_iter().for_each(|twin| self.single_out(twin));
    }
}
