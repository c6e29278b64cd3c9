//! What each operation changes, and the word that it gives.

use interleaf_classfile::arithmetic::Word;
use interleaf_scheduler::Fault;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{
    Flow, OnClass, OnClock, OnLock, OnRun, OnSelf, OnThread, OnWaitSet, Operation, Stop, tasks, time,
};
use crate::ids::{MethodId, Ref};
use crate::jdk;
use crate::program::layout::mirror;
use crate::program::{Change, VM};
use crate::state::frames::{Frame, NO_FRAME};
use crate::state::{Initialization, LockWord, MAIN, MAX_THREADS, Stage, State, Status, Thread, Wake, encode};

/// A thread's identity hashes repeat after this many, so that a loop that draws them stays finite.
const DISTINCT_HASHES: u16 = 1 << 10;

/// The state, as one thread changes it.
pub struct Effect<'a, 'p> {
    pub state: &'a mut State<'p>,
    pub thread: u32,
}

impl Effect<'_, '_> {
    /// `wake` is how the operation's wait ended, if it has one.
    #[inline(always)]
    pub fn apply(&mut self, operation: &Operation, wake: Wake) -> Flow<u64> {
        match *operation {
            Operation::Access(ref access) => Ok(access.apply(&mut self.state.objects)),
            Operation::Copy(copying) => {
                copying.apply(&mut self.state.objects);
                Ok(true.word())
            }
            Operation::AwaitValue { .. } => Ok(wake as u64),
            Operation::Fence(_) => Ok(0),
            Operation::IdentityHash(object) => Ok(self.identity_hash(object).word()),
            Operation::Lock(lock, kind) => self.on_lock(lock, kind, wake),
            Operation::WaitSet(queue, kind) => self.on_wait_set(queue, kind).and(Ok(0)),
            Operation::Thread(thread, kind) => self.on_thread(thread, kind, wake),
            Operation::Own(kind) => self.on_self(kind, wake),
            Operation::Class(mirror, kind) => self.on_class(mirror, kind),
            Operation::Clock(OnClock::Read(nanos)) => {
                time::advance(self.state, nanos)?;
                Ok(self.state.globals.clock.word())
            }
            Operation::Clock(OnClock::AddDeadline { task, keeps_delay }) => {
                Ok(time::add_deadline(&mut self.state.objects, task, keeps_delay)?.word())
            }
            Operation::Failures(change) => {
                let thread = self.state.threads[self.thread].object;
                Ok(tasks::apply(&mut self.state.objects, thread, change)?.word())
            }
            Operation::Run(kind) => self.on_run(kind),
            Operation::IsTracked(_) | Operation::Track(_) => unreachable!("the reduction answers these"),
        }
    }

    #[inline(always)]
    fn own(&mut self) -> &mut Thread {
        self.state.threads.edit(self.thread)
    }

    #[inline(always)]
    fn on_lock(&mut self, lock: Ref, kind: OnLock, wake: Wake) -> Flow<u64> {
        let word = self.state.objects.lock(lock);
        let held = word.holds_of(self.thread);
        match kind {
            OnLock::Acquire { .. } if wake != Wake::Done => Ok(wake as u64),
            OnLock::Acquire { holds, .. } => self.add_holds(lock, held, holds).and(Ok(wake as u64)),
            OnLock::Try if held == 0 && word.owner.is_some() => Ok(false.word()),
            OnLock::Try => self.add_holds(lock, held, 1).and(Ok(true.word())),
            OnLock::Release { .. } if held == 0 => Err(Stop::not_owner()),
            OnLock::Release { holds } => {
                self.set_holds(lock, held.saturating_sub(holds));
                Ok((held <= holds).word())
            }
            OnLock::Share { .. } | OnLock::Unshare => Ok(wake as u64),
            OnLock::IsHeld => Ok(word.owner.is_some().word()),
            OnLock::IsUsedByProgram => unreachable!("the reduction answers {kind:?}"),
        }
    }

    #[inline(always)]
    fn add_holds(&mut self, lock: Ref, held: u16, more: u16) -> Flow<()> {
        let too_many = || Fault::Limit(format!("a thread holds one lock more than {} times", u16::MAX));
        self.set_holds(lock, held.checked_add(more).ok_or_else(too_many)?);
        Ok(())
    }

    /// Takes the lock from any other owner.
    #[inline]
    pub fn set_holds(&mut self, lock: Ref, holds: u16) {
        let old = self.state.objects.lock(lock);
        let new = LockWord { owner: (holds > 0).then_some(self.thread), holds, ..old };
        self.count_locks(i32::from(new.owner.is_some()) - i32::from(old.owner.is_some()));
        self.state.objects.heap.set(lock, LockWord::SLOT, new.pack(), false);
    }

    #[inline]
    fn count_locks(&mut self, change: i32) {
        let held = &mut self.own().locks_held;
        *held = held.wrapping_add_signed(change);
    }

    fn on_wait_set(&mut self, queue: Ref, kind: OnWaitSet) -> Flow<()> {
        let threads = &mut self.state.threads;
        match kind {
            OnWaitSet::Enter => {
                self.on_lock(queue, OnLock::Release { holds: u16::MAX }, Wake::Done)?;
                self.own().queue = queue;
            }
            OnWaitSet::JoinCondition => threads.enqueue(self.thread, queue),
            OnWaitSet::Notify(place) => {
                let woken = threads.waiters(queue).nth(place as usize);
                woken.into_iter().for_each(|waiter| threads.dequeue(waiter));
            }
            OnWaitSet::NotifyAll => self.wake_all(queue),
            OnWaitSet::Signal { all } => {
                while let Some(waiter) = threads.first_queued(queue) {
                    threads.dequeue(waiter);
                    if !all {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn wake_all(&mut self, monitor: Ref) {
        loop {
            let Some(waiter) = self.state.threads.waiters(monitor).next() else { return };
            self.state.threads.dequeue(waiter);
        }
    }

    fn thread_array(&mut self, threads: Vec<Ref>) -> Flow<u64> {
        let objects = &mut self.state.objects;
        Ok(objects.new_ref_array(objects.program.array_of("java/lang/Thread")?, &threads).word())
    }

    fn on_thread(&mut self, object: Ref, kind: OnThread, wake: Wake) -> Flow<u64> {
        let (program, index) = (self.state.objects.program, self.state.objects.thread_index(object));
        let thread = index.map(|index| &self.state.threads[index]);
        Ok(match kind {
            OnThread::Start { .. } if index.is_some() => {
                return Err(Stop::raise_without_message("java/lang/IllegalThreadStateException"));
            }
            OnThread::Start { is_daemon } => {
                let index = self.spawn(program.known.run_thread, object, is_daemon)?;
                self.attach(index, object);
                0
            }
            OnThread::Join(_) => {
                let ended = index.filter(|_| thread.is_some_and(|thread| !thread.is_alive()));
                ended.into_iter().for_each(|index| self.state.threads.edit(index).is_joined = true);
                wake as u64
            }
            OnThread::UseTask => 0,
            OnThread::Liveness | OnThread::Status => {
                (match thread {
                    None => Status::New,
                    Some(thread) if !thread.is_alive() => Status::Terminated,
                    Some(thread) if thread.is_suspended && matches!(kind, OnThread::Status) => {
                        self.state.waits().stuck_status(thread)
                    }
                    Some(_) => Status::Runnable,
                }) as u64
            }
            OnThread::Interrupt => {
                let is_alive = thread.is_some_and(Thread::is_alive);
                if is_alive || program.release() >= jdk::LASTING_INTERRUPT_RELEASE {
                    self.set_interrupted(object, true);
                }
                // HotSpot wakes a parked thread with a permit, which may be left over.
                self.on_thread(object, OnThread::Unpark, wake)?
            }
            OnThread::IsInterrupted => self.state.objects.is_interrupted(object).word(),
            OnThread::Unpark => {
                if let Some(index) = index.filter(|_| thread.is_some_and(Thread::is_alive)) {
                    self.state.threads.edit(index).has_permit = true;
                }
                0
            }
        })
    }

    /// Adds a thread that will run `method`, which has no parameters.
    pub fn spawn(&mut self, method: MethodId, object: Ref, is_daemon: bool) -> Result<u32, Fault> {
        let State { objects, threads, frames, .. } = self.state;
        if threads.count() >= MAX_THREADS {
            return Err(Fault::Limit(format!("the program starts more than {MAX_THREADS} threads")));
        }
        let pc = objects.program.code(objects.program.method(method))?.entry;
        let top = frames.save(NO_FRAME, Frame { pc, resume: pc, base: 0 }, &[], &[], 0);
        Ok(threads.add(Thread { object, top, is_daemon, ..Thread::default() }))
    }

    fn attach(&mut self, index: u32, object: Ref) {
        let objects = &mut self.state.objects;
        objects.heap.set(object, objects.program.known.thread_number, u64::from(index) + 1, false);
        objects.share(object);
    }

    fn set_interrupted(&mut self, thread: Ref, value: bool) {
        let objects = &mut self.state.objects;
        objects.heap.set(thread, objects.program.known.thread_interrupted, value.into(), false);
    }

    #[inline(always)]
    fn on_self(&mut self, kind: OnSelf, wake: Wake) -> Flow<u64> {
        let object = self.state.threads[self.thread].object;
        match kind {
            OnSelf::Attach(object) => {
                self.own().object = object;
                self.attach(self.thread, object);
            }
            OnSelf::Identify => return Ok(object.word()),
            OnSelf::TakeInterrupt if self.state.objects.is_interrupted(object) => {
                self.set_interrupted(object, false);
                return Ok(true.word());
            }
            OnSelf::TakeInterrupt => return Ok(false.word()),
            OnSelf::AwaitNotice { .. } => self.state.threads.dequeue(self.thread),
            OnSelf::Park { .. } => self.own().has_permit = false,
            OnSelf::Suspend(_) => self.own().is_suspended = true,
            OnSelf::GiveUp { until, patience, wake: Some(Wake::TimedOut), measures_time, is_forced } => {
                if let Some(nanos) = patience.nanos {
                    time::time_out(self.state, self.thread, (until, nanos.max(0)), measures_time, is_forced)?;
                }
            }
            OnSelf::Sleep(_) | OnSelf::AwaitOthers | OnSelf::GiveUp { .. } => {}
            OnSelf::BeginAtomic | OnSelf::BeginExclusive => {
                let too_deep = || Fault::Limit(format!("atomic sections nest more than {} deep", u8::MAX));
                let thread = self.own();
                thread.atomic_depth = thread.atomic_depth.checked_add(1).ok_or_else(too_deep)?;
                thread.is_exclusive |= matches!(kind, OnSelf::BeginExclusive);
            }
            OnSelf::EndAtomic => {
                let thread = self.own();
                thread.atomic_depth = thread.atomic_depth.saturating_sub(1);
                thread.is_exclusive &= thread.atomic_depth > 0;
            }
            OnSelf::ResetTimer => self.own().elapsed = 0,
            OnSelf::Draw => {
                let seed = self.state.random_seed();
                let (heap, program) = (&mut self.state.objects.heap, self.state.objects.program);
                let drawn = heap.get(object, program.known.thread_numbers_drawn);
                heap.set(object, program.known.thread_numbers_drawn, drawn + 1, false);
                // Main's id differs between releases, and its numbers must not.
                let id = if self.thread == MAIN { 1 } else { heap.get(object, program.known.thread_id) };
                let key = [seed, id, drawn];
                return Ok((xxh3_64(bytemuck::cast_slice(&key)) as u32).word());
            }
            OnSelf::End { needs_monitor } => {
                if self.state.objects.program.release() < jdk::LASTING_INTERRUPT_RELEASE {
                    self.set_interrupted(object, false);
                }
                if needs_monitor {
                    self.wake_all(object);
                }
                return Err(Stop::End);
            }
        }
        Ok(wake as u64)
    }

    fn on_class(&mut self, mirror: Ref, kind: OnClass) -> Flow<u64> {
        let class = self.state.objects.mirrored(mirror);
        let (next, change) = match (kind, self.state.objects.initialization(mirror)) {
            (OnClass::BeginInitializing, Initialization::NotBegun) => {
                (Initialization::Running(self.thread), 1)
            }
            (OnClass::BeginInitializing, Initialization::Failed) => {
                let message = format!("Could not initialize class {}", class.dotted_name());
                return Err(Stop::raise("java/lang/NoClassDefFoundError", message));
            }
            (OnClass::AwaitInitializer | OnClass::BeginInitializing, _) => return Ok(false.word()),
            (OnClass::EndInitializing { has_failed: true }, _) => (Initialization::Failed, -1),
            (OnClass::EndInitializing { .. }, _) if self.state.is_in_setup() => {
                (Initialization::AlwaysDone, -1)
            }
            (OnClass::EndInitializing { .. }, _) => (Initialization::Done, -1),
        };
        if !class.runs_users_initializer {
            let depth = &mut self.own().quiet_depth;
            *depth = depth.wrapping_add_signed(change);
        }
        self.count_locks(change.into());
        self.state.objects.heap.set(mirror, mirror::INIT_STATE, next.pack(), false);
        Ok(true.word())
    }

    fn on_run(&mut self, kind: OnRun) -> Flow<u64> {
        let is_setup = self.state.is_in_setup();
        let State { objects, threads, .. } = self.state;
        let program = objects.program;
        match kind {
            OnRun::ListThreads => {
                let alive = threads.alive().map(|(_, thread)| thread.object).collect();
                return self.thread_array(alive);
            }
            // In a static field, the output is rewound and fingerprinted like any other state.
            OnRun::Print { text, ends_line } if program.settings.output_is_state && !is_setup => {
                let vm = objects.eternal().mirror(program.load(VM)?)?;
                let printed = objects.printed() + &objects.string(text) + if ends_line { "\n" } else { "" };
                let (bytes, is_wide) = encode(&printed.encode_utf16().collect::<Vec<_>>());
                let printed = objects.new_string(&bytes, is_wide);
                objects.heap.set(vm, program.known.printed, printed.word(), true);
            }
            OnRun::Print { .. }
            | OnRun::ChangeSetting
            | OnRun::CrossThreshold
            | OnRun::Call(_)
            | OnRun::Return(_) => {}
            OnRun::Halt => {
                (0..threads.count())
                    .filter(|&other| other != self.thread)
                    .for_each(|other| threads.edit(other).end());
                return Err(Stop::End);
            }
            OnRun::Abandon => return Err(Stop::Abandon),
        }
        Ok(0)
    }

    /// The same for an object in every schedule that hashes it in the same thread.
    fn identity_hash(&mut self, object: Ref) -> u32 {
        let set = if let Change::Hashes(set) = self.state.variation.change { set.into() } else { 0 };
        let scramble = |key: u64| (xxh3_64_with_seed(&key.to_le_bytes(), set) >> 33) as u32 | 1 << 30;
        let (word, globals) = (self.state.objects.lock(object), &mut self.state.globals);
        let hash = match globals.stage {
            _ if word.hash != 0 => return word.hash,
            // Twins copy what only they can reach, so a hash given before they start must be in the header.
            Stage::Search if object.0 < globals.initial_top => return scramble(object.word()),
            Stage::Setup => {
                globals.early_hashes += 1;
                scramble(1 << 63 | u64::from(globals.early_hashes))
            }
            Stage::FirstStep | Stage::Search => {
                let drawn = (self.own().hashes_drawn + 1) % DISTINCT_HASHES;
                self.own().hashes_drawn = drawn;
                scramble(u64::from(self.thread + 1) << 32 | u64::from(drawn))
            }
        };
        self.state.objects.heap.set(object, LockWord::SLOT, LockWord { hash, ..word }.pack(), false);
        hash
    }
}
