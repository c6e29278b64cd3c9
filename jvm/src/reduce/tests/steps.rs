//! What a step keeps of the operations that it admits.

use super::*;

/// The conflicts of two threads that each make these operations as a step.
fn conflicts(bench: &mut Bench<'_>, operations: &[Operation], is_routine: bool) -> usize {
    bench.reducer.begin_siblings();
    for thread in 1..3 {
        bench.begin_step(thread);
        for &operation in operations {
            let mover = bench.mover(operation);
            let Bench { reducer, state, actor, .. } = bench;
            assert!(match reducer.pending.touches.first().filter(|_| is_routine) {
                Some(&touch) => reducer.admit_routine(touch, state.objects.heap.floor) == Some(true),
                None => reducer.admit(state, actor, mover, None),
            });
        }
    }
    let mut conflicts = Vec::new();
    bench.reducer.footprints.finish(&mut conflicts);
    conflicts.len()
}

#[test]
fn objects_that_two_steps_make_at_one_address_are_not_the_same() {
    let program = program();
    for is_routine in [false, true] {
        let mut bench = Bench::new(&program);
        let (older_lock, older) = (bench.guarded_lock(), bench.element(true));
        bench.state.next_step();
        let newer = bench.element(true);
        let newer_lock = newer.object;
        bench.contend(older.location, Usage::Access);
        bench.contend(newer.location, Usage::Access);
        bench.contend(bench.state.objects.site(newer_lock).monitor(), Usage::Locking);
        let mut count = |operations: &[Operation]| conflicts(&mut bench, operations, is_routine);
        assert_eq!([count(&[write(older)]), count(&[write(newer)])], [1, 0]);
        let locked = |lock| [Operation::Lock(lock, ACQUIRE), write(older)];
        assert_eq!([count(&locked(older_lock)), count(&locked(newer_lock))], [0, 1]);
    }
}

#[test]
fn atomic_sections_do_not_race_with_each_other() {
    let program = program();
    let mut bench = Bench::new(&program);
    let cell = bench.element(true);
    bench.contend(cell.location, Usage::Access);
    bench.state.next_step();
    (1..3).for_each(|thread| bench.state.threads.edit(thread).atomic_depth = 1);
    assert_eq!(conflicts(&mut bench, &[write(cell)], false), 0);
}

#[test]
fn a_step_may_not_end_with_the_read_side_of_a_plain_lock() {
    let (mut reducer, queue) = (Reducer::new(Levels::new(Reduction::Full)), Location(100));
    reducer.note_sharing(Ref(8), queue, true);
    // A collection moves the lock.
    reducer.refs_mut().for_each(|lock| *lock = Ref(16));
    reducer.note_sharing(Ref(16), queue, false);
    assert!(reducer.end_step() && !reducer.levels.is_stale());
    reducer.note_sharing(Ref(16), queue, true);
    assert!(!reducer.end_step() && reducer.levels.is_stale());
}

#[test]
fn a_step_s_target_is_its_lock_or_its_visible_variable() {
    let program = program();
    let mut bench = Bench::new(&program);
    let (lock, cell) = (bench.guarded_lock(), bench.element(true));
    bench.expose(cell.location);
    let targets = [Operation::Lock(lock, ACQUIRE), write(cell)].map(|operation| {
        bench.begin_step(0);
        assert_eq!(bench.reducer.last_target(), None);
        let mover = bench.mover(operation);
        bench.reducer.admit(&mut bench.state, &bench.actor, mover, None);
        bench.reducer.last_target().unwrap()
    });
    assert_ne!(targets[0], targets[1]);
}
