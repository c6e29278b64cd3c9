//! The rules for accesses, locks, classes and details.

use super::*;
use crate::jdk::LOCK_OWNER;
use crate::operation::{Detail, Lasting, OnClass, OnRun, OnSelf, OnWaitSet};
use crate::program::Observed;
use crate::state::weak::Fence;
use crate::state::{Goal, Stage, Value};

#[test]
fn only_a_visible_variable_that_is_not_volatile_is_racy() {
    let program = program();
    let mut bench = Bench::new(&program);
    let [free, guarded, visible] = [(); 3].map(|()| bench.element(true));
    let volatile = bench.field("java/util/concurrent/atomic/AtomicInteger", "value");
    bench.contend(guarded.location, Usage::Access);
    [visible, volatile].into_iter().for_each(|cell| bench.expose(cell.location));
    let found = [free, guarded, visible, volatile].map(|cell| {
        bench.mover(read(cell));
        (bench.reducer.pending.touches.len(), bench.reducer.accesses_racy_variable())
    });
    assert_eq!(found, [(0, false), (1, false), (1, true), (0, false)]);
}

#[test]
fn a_wide_access_can_race_on_each_element() {
    let program = program();
    let mut bench = Bench::new(&program);
    let cell = bench.element(true);
    let wide = Access { descriptor: b'J', element_bytes: Some(4), ..access(cell, Change::Get) };
    assert_eq!(bench.shown(Operation::Access(wide)).len(), 1);
    bench.contend(cell.location, Usage::Access);
    bench.mover(Operation::Access(wide));
    let touched = bench.reducer.pending.touches.iter().map(|touch| touch.cell.offset - cell.offset);
    assert_eq!(Vec::from_iter(touched), [0, 4]);
}

#[test]
fn a_copy_is_one_action_until_an_array_is_visible() {
    let program = program();
    let mut bench = Bench::new(&program);
    let [from, to] = [(); 2].map(|()| bench.element(true));
    assert_eq!(bench.mover(copy(from, to)), Mover::Free);
    bench.contend(to.location, Usage::Access);
    assert_eq!(bench.mover(copy(from, to)), Mover::Plain);
    bench.expose(from.location);
    assert!(!bench.says_yes(copy(from, to)));
}

#[test]
fn an_access_shows_what_it_reads_and_writes() {
    let program = program();
    let mut bench = Bench::new(&program);
    let cell = bench.element(true);
    let (zero, one) = (What::Read(cell, Value::Int(0)), What::Write(cell, Value::Int(1)));
    let wait = |goal| Operation::AwaitValue { cell, goal, lasting: Lasting::Yes, patience: ENDLESS };
    let both = [zero, one];
    assert_eq!(bench.shown(read(cell)), both[..1]);
    assert_eq!(bench.shown(write(cell)), both[1..]);
    assert_eq!(bench.shown(Operation::Access(access(cell, Change::GetAndAdd))), both);
    assert_eq!(bench.shown(wait(Goal::Zero)), both[..1]);
    assert_eq!(bench.shown(wait(Goal::AtLeast(2))), []);

    let owner = bench.field(LOCK_OWNER.0, LOCK_OWNER.1);
    let set = |thread: Ref| {
        let operands = [thread.0.into(), 0];
        Operation::Access(Access { descriptor: b'L', operands, ..access(owner, Change::Set) })
    };
    assert_eq!(bench.shown(set(bench.threads[0])), [What::Lock(owner.object)]);
    assert_eq!(bench.shown(set(Ref::NULL)), [What::Unlock(owner.object)]);
}

#[test]
fn a_signal_shows_whom_it_wakes() {
    let program = program();
    let mut bench = Bench::new(&program);
    let condition = bench.lock();
    [2, 1].into_iter().for_each(|thread| bench.state.threads.enqueue(thread, condition));
    for (all, woken) in [(false, vec![2]), (true, vec![1, 2])] {
        let signal = Operation::WaitSet(condition, OnWaitSet::Signal { all });
        assert_eq!(bench.shown(signal), [What::Notify(condition, woken)]);
    }
}

#[test]
fn what_a_listener_observes_is_visible() {
    let observed = Observed { elements: true, ..Observed::default() };
    let program = library(Settings { observed, ..Settings::default() });
    let mut bench = Bench::new(&program);
    bench.actor.shows = true;
    let cells = [bench.element(true), bench.element(false)];
    assert_eq!(cells.map(|cell| bench.mover(read(cell))), [Mover::Visible, Mover::Free]);
}

#[test]
fn the_reference_search_makes_a_step_of_each_wait_but_that_for_a_class() {
    let program = program_with(Reduction::Reference);
    let mut bench = Bench::new(&program);
    let mirror = bench.state.objects.eternal().mirror(program.load("java/lang/Object").unwrap()).unwrap();
    let (lock, thread) = (bench.lock(), bench.threads[1]);
    assert_eq!(bench.mover(Operation::Lock(lock, ACQUIRE)), Mover::Visible);
    assert_eq!(bench.mover(Operation::Class(mirror, OnClass::AwaitInitializer)), Mover::Free);
    assert_eq!(bench.mover(Operation::IdentityHash(thread)), Mover::Free);
    bench.state.threads.edit(0).is_exclusive = true;
    assert_eq!(bench.mover(Operation::Own(OnSelf::EndAtomic)), Mover::Visible);
    assert!(bench.says_yes(Operation::IsTracked(Detail::Queue(lock))));
}

#[test]
fn a_holder_takes_the_read_side_for_free() {
    let program = program();
    let mut bench = Bench::new(&program);
    let [other, written, shared] = [(); 3].map(|()| bench.guarded_lock());
    bench.give(written, 0);
    bench.reducer.note_sharing(shared, Location(100), true);
    let movers = [other, written, shared].map(|lock| bench.mover(Operation::Lock(lock, SHARE)));
    assert_eq!(movers, [Mover::Share(other), Mover::Free, Mover::Free]);
}

#[test]
fn a_read_lock_that_is_misused_needs_its_queue() {
    let program = program();
    let mut bench = Bench::new(&program);
    let [other, shared] = [(); 2].map(|()| bench.guarded_lock());
    bench.reducer.note_sharing(shared, Location(100), true);
    for (lock, misuse) in [(shared, ACQUIRE), (other, OnLock::Unshare)] {
        assert!(bench.abandons(Operation::Lock(lock, misuse)));
        assert!(bench.will_expose(bench.state.objects.site(lock).queue()));
    }
}

#[test]
fn an_atomic_section_can_tell_that_a_lock_is_held() {
    let program = program();
    let mut bench = Bench::new(&program);
    let [held, wanted] = [(); 2].map(|()| bench.guarded_lock());
    bench.give(held, 0);
    bench.state.threads.edit(0).atomic_depth = 1;
    assert_eq!(bench.mover(Operation::Lock(held, OnLock::Release { holds: 1 })), Mover::Release);
    assert_eq!(bench.mover(Operation::Lock(wanted, ACQUIRE)), Mover::Visible);
}

#[test]
fn a_monitor_is_the_program_s_while_it_is_held_or_waited_on() {
    let program = program();
    let mut bench = Bench::new(&program);
    let locks @ [_, held, waited_on] = [(); 3].map(|()| bench.lock());
    bench.give(held, 1);
    bench.state.threads.edit(2).queue = waited_on;
    let answers = locks.map(|lock| bench.says_yes(Operation::Lock(lock, OnLock::IsUsedByProgram)));
    assert_eq!(answers, [false, true, true]);
}

#[test]
fn a_full_fence_and_a_change_of_a_setting_are_free_while_nobody_can_tell() {
    let program = program();
    let mut bench = Bench::new(&program);
    let (fence, change) = (Operation::Fence(Fence::Full), Operation::Run(OnRun::ChangeSetting));
    assert_eq!(bench.mover(fence), Mover::Visible);
    assert!(bench.abandons(change));
    bench.actor.audience = Audience::Nobody;
    assert_eq!([fence, change].map(|operation| bench.mover(operation)), [Mover::Free; 2]);
}

#[test]
fn a_library_class_is_initialised_ahead_unless_nothing_could_interleave() {
    let preloads = |bench: &mut Bench<'_>| {
        let mirror = bench.state.objects.eternal().mirror(bench.program.load("java/util/Locale").unwrap());
        bench.mover(Operation::Class(mirror.unwrap(), OnClass::BeginInitializing));
        bench.reducer.levels.is_stale()
    };
    let before_any_start: Circumstance = ("before any start", |bench| {
        bench.state.threads = Default::default();
        bench.state.sample_thread(bench.threads[0]);
    });
    in_each(&[AS_USUAL, before_any_start], true, preloads);
    let alone: [Circumstance; 2] = [
        ("in the setup", |bench| bench.actor.audience = Audience::Nobody),
        ("as the last thread", |bench| (1..3).for_each(|thread| bench.state.threads.edit(thread).end())),
    ];
    in_each(&alone, false, preloads);
}

#[test]
fn a_collection_counts_its_changes_if_it_is_local_or_they_race() {
    let program = program();
    let mut bench = Bench::new(&program);
    let count = bench.field("java/util/AbstractList", "modCount");
    let local = bench.state.sample_object("java/util/ArrayList", bench.site(false));
    let counts = |list| Operation::IsTracked(Detail::Changes(list, Some(count.location)));
    assert!(bench.says_yes(counts(local)) && !bench.says_yes(counts(count.object)));
    bench.state.globals.stage = Stage::Setup;
    assert!(bench.says_yes(counts(count.object)));
    bench.state.globals.stage = Stage::Search;
    bench.expose(count.location);
    assert!(bench.says_yes(counts(count.object)));
}

#[test]
fn a_queue_is_tracked_once_all_waits_are() {
    let program = program();
    let mut bench = Bench::new(&program);
    let track = Operation::Track(Detail::Queue(bench.lock()));
    assert!(bench.abandons(track));
    bench.expose(Location::WAITS);
    assert!(bench.says_yes(track));
}
