//! What persistent sets assume that each thread touches.

use super::*;
use crate::operation::{Lasting, OnThread, OnWaitSet};
use crate::reduce::uses::Uses;
use crate::state::Goal;

#[test]
fn only_objects_that_every_state_has_are_named_by_their_addresses() {
    let program = program();
    let mut bench = Bench::new(&program);
    let early = bench.element(true);
    bench.state.branch();
    let (late, state) = ([(); 2].map(|()| bench.element(true)), &bench.state);
    assert_eq!(Resource::of_cell(state, early), Resource::Cell(early.object, early.offset));
    assert_eq!(Resource::of_lock(state, early.object), Resource::Lock(early.object));
    for cell in late {
        let site = state.objects.site(cell.object);
        assert_eq!(Resource::of_cell(state, cell), Resource::Many(site.contents()));
        assert_eq!(Resource::of_lock(state, cell.object), Resource::Many(site.monitor()));
    }
}

#[test]
fn an_operation_uses_what_it_touches() {
    use Mover::{Plain, Release, Visible};
    let program = program();
    let mut bench = Bench::new(&program);
    let (cell, target, lock) = (bench.element(true), bench.element(true), bench.lock());
    bench.state.branch();
    let list = |operation, mover, drops_result| {
        let mut uses = Vec::new();
        Use::list(&bench.state, &operation, mover, || drops_result, |used| uses.push(used));
        uses
    };
    let on = |cell, manner| Use(Resource::of_cell(&bench.state, cell), manner);
    let add = |descriptor| Operation::Access(Access { descriptor, ..access(cell, Change::GetAndAdd) });
    let wait = Operation::AwaitValue { cell, goal: Goal::Zero, lasting: Lasting::No, patience: ENDLESS };
    let start = Operation::Thread(bench.threads[1], OnThread::Start { is_daemon: false });
    let notify = Operation::WaitSet(lock, OnWaitSet::NotifyAll);
    for (operation, mover, expected) in [
        (read(cell), Plain, &[on(cell, Manner::Read)][..]),
        (write(cell), Visible, &[on(cell, Manner::Change)]),
        (write(cell), Release, &[on(cell, Manner::Signal)]),
        (add(b'I'), Visible, &[on(cell, Manner::Add)]),
        // Rounding depends on the order.
        (add(b'F'), Visible, &[on(cell, Manner::Change)]),
        (copy(cell, target), Plain, &[on(cell, Manner::Read), on(target, Manner::Change)]),
        (wait, Visible, &[on(cell, Manner::Read)]),
        (start, Release, &[Use(Resource::Starts, Manner::Change)]),
        (start, Visible, &[Use::EVERYTHING]),
        (Operation::Lock(lock, SHARE), Mover::Share(lock), &[Use(Resource::Lock(lock), Manner::Read)]),
        (Operation::Lock(lock, ACQUIRE), Mover::Acquire(lock), &[Use(Resource::Lock(lock), Manner::Change)]),
        (Operation::Lock(lock, OnLock::Release { holds: 1 }), Release, &[]),
        (notify, Plain, &[]),
        (notify, Visible, &[Use::EVERYTHING]),
    ] {
        assert_eq!(list(operation, mover, true), expected, "{mover:?} {operation:?}");
    }
    assert_eq!(list(add(b'I'), Visible, false), [on(cell, Manner::Change)]);
}

#[test]
fn uses_in_one_manner_commute_unless_they_are_changes() {
    let mut uses = Uses::default();
    let manners = [Manner::Read, Manner::Change, Manner::Add, Manner::Signal];
    (0..).zip(manners).for_each(|(thread, manner)| uses.add(thread, Use(Resource::Starts, manner)));
    assert_eq!(
        manners.map(|manner| Vec::from_iter(uses.rivals(Use(Resource::Starts, manner)))),
        [vec![1, 2, 3], vec![0, 1, 2, 3], vec![0, 1, 3], vec![0, 1, 2]]
    );
}

#[test]
fn a_new_use_makes_a_round_stale_but_not_a_trial() {
    let mut levels = Levels::new(Reduction::Full);
    levels.begin_trial();
    levels.note_use(1, Use::EVERYTHING);
    levels.end_trial();
    levels.adopt_uses();
    levels.note_use(1, Use::EVERYTHING);
    assert!(!levels.is_stale());
    levels.note_use(2, Use::EVERYTHING);
    assert!(levels.is_stale());
}

#[test]
fn uses_are_forgotten_when_their_objects_move() {
    let mut levels = Levels::new(Reduction::Full);
    levels.place_uses(100);
    levels.note_use(1, Use::EVERYTHING);
    for (first_top, is_kept) in [(100, true), (200, false)] {
        levels.place_uses(first_top);
        levels.adopt_uses();
        assert_eq!(levels.uses().has(1, Use::EVERYTHING), is_kept);
    }
}
