//! Checks the rules: whenever they call an operation a mover, it really moves past any operation of another
//! thread, from random states, with the same results and to the same state.

use std::collections::BTreeSet;

use fastrand::Rng;
use interleaf_scheduler::{Choice, Fingerprint};

use super::Vm;
use crate::access_mode::{AccessMode, Change, Order};
use crate::ids::Ref;
use crate::location::{Location, Site};
use crate::operation::{Access, OnClock, OnLock, OnRun, OnSelf, OnThread, OnWaitSet, Operation, Stop};
use crate::program::{Program, Settings};
use crate::reduce::{Levels, Merging, Mover, Phase, Ruling};
use crate::state::samples::library;
use crate::state::{Cell, Goal, Need, Patience, Rewind, Stage, Wake};

/// The first three are running, and the others have yet to start.
const THREADS: usize = 5;

type Act = (u32, Operation);

struct World<'p> {
    vm: Vm<'p>,
    threads: [Ref; THREADS],
    lock: Ref,
    condition: Ref,
    counter: Cell,
    /// It is only ever set to zero.
    latch: Cell,
}

impl<'p> World<'p> {
    fn new(program: &'p Program) -> Self {
        let mut vm =
            Vm::new(program, program.known.run_main, |_| unreachable!(), Default::default()).unwrap();
        let mut make = |class| {
            let object = vm.state.objects.new_object(program.load(class).unwrap(), Site::MACHINE);
            vm.state.objects.share(object);
            object
        };
        let threads = [(); THREADS].map(|()| make("java/lang/Thread"));
        let [lock, condition] = [(); 2].map(|()| make("java/lang/Object"));
        let [counter, latch] =
            ["java/util/concurrent/atomic/AtomicInteger", "java/util/concurrent/atomic/AtomicBoolean"]
                .map(|class| (make(class), program.named_field(class, "value").unwrap()))
                .map(|(object, field)| vm.state.objects.field_cell(object, field));
        vm.state.objects.heap.set(latch.object, latch.slot(), 1, false);
        vm.state.globals.stage = Stage::Search;
        let mut world = World { vm, threads, lock, condition, counter, latch };
        world.run((0, Operation::Own(OnSelf::Attach(threads[0]))));
        for thread in &threads[1..3] {
            world.run((0, Operation::Thread(*thread, OnThread::Start { is_daemon: false })));
        }
        world
    }

    /// An operation that `thread` could be about to make.
    fn pick(&self, thread: u32, rng: &mut Rng) -> Act {
        let access = |cell, change, operands| {
            let mode = AccessMode { change, order: Order::Volatile };
            Operation::Access(Access {
                cell,
                mode,
                descriptor: b'I',
                element_bytes: None,
                operands,
                stale: None,
            })
        };
        let patience = Patience { is_interruptible: rng.bool(), nanos: rng.bool().then_some(5) };
        let (lock, other) = (self.lock, self.threads[rng.usize(..THREADS)]);
        if self.vm.state.threads[thread].awaits_notice() {
            return (thread, Operation::Own(OnSelf::AwaitNotice { lock, patience }));
        }
        let change = [Change::Get, Change::Set, Change::CompareAndSet, Change::GetAndAdd][rng.usize(..4)];
        let mut options = vec![
            access(self.counter, change, [rng.u64(..2), rng.u64(..2)]),
            access(self.latch, Change::Set, [0, 0]),
            Operation::AwaitValue {
                cell: self.latch,
                goal: Goal::Zero,
                lasting: crate::operation::Lasting::Yes,
                patience,
            },
            Operation::AwaitValue {
                cell: self.counter,
                goal: Goal::AtLeast(1),
                lasting: crate::operation::Lasting::No,
                patience,
            },
            Operation::Lock(lock, OnLock::Acquire { holds: 1, patience }),
            Operation::Lock(lock, [OnLock::Try, OnLock::IsHeld][rng.usize(..2)]),
            Operation::Thread(other, OnThread::Start { is_daemon: rng.bool() }),
            Operation::Thread(other, OnThread::Join(patience)),
            Operation::Thread(other, OnThread::Liveness),
            Operation::Thread(other, OnThread::Interrupt),
            Operation::Thread(other, OnThread::IsInterrupted),
            Operation::Thread(other, OnThread::Unpark),
            Operation::Own(OnSelf::TakeInterrupt),
            Operation::Own(OnSelf::Park { blocker: Ref::NULL, patience }),
            Operation::Own(OnSelf::Sleep(Patience { nanos: Some(5), ..patience })),
            Operation::Own(OnSelf::Draw),
            Operation::Own(OnSelf::End { needs_monitor: false }),
            Operation::Clock(OnClock::Read(1)),
            Operation::Run(OnRun::ListThreads),
        ];
        if self.vm.state.objects.lock_owner(lock) == Some(thread) {
            let release = Operation::Lock(lock, OnLock::Release { holds: 1 });
            options.extend([release, release, release, Operation::WaitSet(lock, OnWaitSet::Enter)]);
            options.push(Operation::WaitSet(lock, OnWaitSet::NotifyAll));
            options.push(Operation::WaitSet(self.condition, OnWaitSet::JoinCondition));
            options.push(Operation::WaitSet(self.condition, OnWaitSet::Signal { all: rng.bool() }));
        }
        (thread, options[rng.usize(..options.len())])
    }

    /// Makes the operation as a step of its own. Gives how it moves and its result, or `None` if it cannot go on.
    fn run(&mut self, (thread, operation): Act) -> Option<(Mover, u64)> {
        let vm = &mut self.vm;
        (vm.state.threads[thread].is_alive() && vm.state.threads.is_running()).then_some(())?;
        vm.with_registers(|vm, registers| vm.resume(Choice { thread, option: 0 }, registers));
        let wait = operation.wait(&vm.state, thread);
        let ruling = vm.reducer.rule(&vm.state, &vm.actor, &operation, wait.is_some()).ok()?;
        let result = vm.commit(&operation);
        vm.state.threads.edit(thread).need = Need::default();
        vm.state.objects.heap.end_step();
        let result = match result {
            Err(Stop::End) => {
                vm.state.threads.edit(thread).end();
                0
            }
            Err(Stop::Raise(_)) => u64::MAX,
            Ok(list) if matches!(operation, Operation::Run(OnRun::ListThreads)) => {
                vm.state.objects.refs(Ref(list as u32)).map(|thread| u64::from(thread.0)).sum()
            }
            result => result.ok()?,
        };
        // A wait that gives up is ruled on again, which the phase shows.
        let has_given_up = wait.is_some() && result != 0 && vm.reducer.phase == Phase::Committed;
        let mover = match ruling {
            Ruling::Move(mover) => mover.visible_if(has_given_up),
            Ruling::Answer(_) => Mover::Free,
        };
        Some((mover, result))
    }

    /// Runs two operations, and returns to where it was.
    fn try_in_order(&mut self, first: Act, second: Act) -> Option<([(Mover, u64); 2], Fingerprint)> {
        let mark = self.vm.mark();
        let results = self.run(first).and_then(|first| Some([first, self.run(second)?]));
        let Vm { state, reducer, walk, .. } = &mut self.vm;
        let fingerprint = walk.hash_state::<false>(state, &Merging::new(reducer, state, false));
        self.vm.rewind(&mark);
        Some((results?, fingerprint))
    }

    /// Learns from two operations and from a third thread's, as the rounds of a search would.
    fn learn(&mut self, [one, other, third]: [Act; 3]) {
        let program = self.vm.program;
        self.vm.reducer.levels = Levels::new(program.settings.reduction);
        if self.vm.state.threads.iter().any(|thread| thread.is_daemon) {
            self.vm.reducer.levels.expose(Location::DAEMONS);
        }
        loop {
            self.vm.reducer.levels.begin_round(program);
            self.try_in_order(one, other);
            self.try_in_order(other, one);
            self.try_in_order(third, third);
            let mark = self.vm.mark();
            self.vm.reducer.begin_siblings();
            for act in [one, other] {
                self.run(act);
                self.vm.rewind(&mark);
            }
            self.vm.reducer.end_siblings(&self.vm.state, &self.vm.linker.map);
            if !self.vm.reducer.levels.is_stale() {
                return;
            }
        }
    }
}

#[test]
fn movers_move() {
    let program = library(Settings::default());
    let mut world = World::new(&program);
    world.vm.state.objects.heap.freeze();
    let (start, mut checked) = (world.vm.mark(), BTreeSet::new());
    for seed in 0..200_000 {
        let mut rng = Rng::with_seed(seed);
        world.vm.rewind(&start);
        for _ in 0..rng.usize(..12) {
            world.run(world.pick(rng.u32(..3), &mut rng));
        }
        let [first, second, third] = [0, 1, 2].map(|thread| world.pick((thread + seed as u32) % 3, &mut rng));
        world.learn([first, second, third]);
        let Some(([(early, one), (late, other)], state)) = world.try_in_order(first, second) else {
            continue;
        };
        // A notice is no mover: it only may not follow a visible action.
        let is_notice = |(_, operation): Act| {
            matches!(operation, Operation::WaitSet(_, OnWaitSet::NotifyAll | OnWaitSet::Signal { .. }))
        };
        // Seeing what stays true can be put off, and taking a lock too. Neither can be done early.
        let is_wait = |(_, operation): Act| {
            matches!(operation, Operation::AwaitValue { .. } | Operation::Thread(_, OnThread::Join(_)))
        };
        let can_be_put_off =
            matches!(early, Mover::Free | Mover::Plain | Mover::Acquire(_)) && !is_notice(first);
        let can_be_early = matches!(late, Mover::Free | Mover::Plain | Mover::Release)
            && !is_notice(second)
            && !is_wait(second);
        // The program ends with its last thread that is no daemon, whatever the daemons were about to do.
        let may_end = matches!(second.1, Operation::Own(OnSelf::End { .. }))
            && world.vm.state.threads[first.0].is_daemon;
        // Each caller looks at the interrupt flag first, and so can be interrupted with the lock free too.
        let is_interrupted = [(first.1, one), (second.1, other)].iter().any(|&(operation, result)| {
            matches!(operation, Operation::Lock(_, OnLock::Acquire { .. }))
                && result == Wake::Interrupted as u64
        });
        if (can_be_put_off && !may_end || can_be_early) && !is_interrupted {
            let swapped =
                world.try_in_order(second, first).map(|([(_, other), (_, one)], state)| (one, other, state));
            assert_eq!(
                swapped,
                Some((one, other, state)),
                "seed {seed}: {early:?} {first:?}, then {late:?} {second:?}"
            );
            checked.extend([format!("{early:?} first"), format!("{late:?} second")]);
        }
    }
    assert!(checked.len() >= 9, "{checked:?}");
}
