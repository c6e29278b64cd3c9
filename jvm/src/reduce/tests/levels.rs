//! What one round learns, and what the next makes of it.

use super::*;

#[test]
fn a_round_is_stale_exactly_when_two_threads_meet_and_one_writes() {
    let program = program();
    let location = Bench::new(&program).element(false).location;
    let uses = [(0, false), (0, true), (1, false), (1, true)];
    for number in 0..uses.len().pow(3) {
        let history = [0, 1, 2].map(|place| uses[number / uses.len().pow(place) % uses.len()]);
        let mut reducer = Reducer::new(Levels::new(Reduction::Full));
        let is_free = history.map(|(thread, is_write)| {
            reducer.begin_step(Choice { thread, option: 0 });
            reducer.is_free(&program, location, is_write)
        });
        let meet = history.iter().any(|one| one.1 && history.iter().any(|other| other.0 != one.0));
        let levels = &mut reducer.levels;
        assert_eq!([levels.is_stale(), levels.has_refuted(), !is_free[2]], [meet; 3], "{history:?}");
        levels.begin_round(&program);
        assert_eq!(levels.is_contended(location), meet, "{history:?}");
    }
}

#[test]
fn each_reduction_trusts_only_what_it_checks() {
    use Level::{Guarded, Visible};
    for (reduction, expected) in [
        (Reduction::Full, (Guarded, Guarded, false)),
        (Reduction::Contended, (Visible, Guarded, true)),
        (Reduction::Off, (Visible, Visible, true)),
        (Reduction::Reference, (Visible, Visible, true)),
    ] {
        let program = program_with(reduction);
        let mut bench = Bench::new(&program);
        let site = bench.site(false);
        bench.contend(site.contents(), Usage::Access);
        bench.contend(site.monitor(), Usage::Locking);
        let levels = &bench.reducer.levels;
        let level = |location| levels.contended_level(location).unwrap();
        let found = (level(site.contents()), level(site.monitor()), levels.is_exposed(Location::NESTING));
        assert_eq!(found, expected, "{reduction:?}");
    }
}

#[test]
fn without_reduction_the_user_s_variables_are_never_free() {
    let program = program_with(Reduction::Off);
    let mut bench = Bench::new(&program);
    let cells = [bench.element(true), bench.element(false)];
    assert_eq!(cells.map(|cell| bench.mover(read(cell))), [Mover::Visible, Mover::Free]);
}

#[test]
fn a_replay_sees_all_that_leaves_the_library_on_its_way() {
    let program = program();
    let site = Bench::new(&program).site(false);
    let is_seen = |location, is_write, usage| {
        let mut levels = Levels::new(Reduction::Full).for_replay();
        levels.classify(&program, location, is_write, usage) == Level::Visible
    };
    assert!(is_seen(site.contents(), false, Usage::Access) && is_seen(site.monitor(), true, Usage::Locking));
    assert!(!is_seen(site.queue(), true, Usage::Probe) && !is_seen(site.monitor(), false, Usage::Locking));
}

#[test]
fn what_a_property_reads_is_exposed_if_it_has_been_written() {
    let observes = |bench: &mut Bench<'_>| {
        bench.reducer.levels.observe(Location::COUNTERS);
        bench.will_expose(Location::COUNTERS)
    };
    let written: [Circumstance; 3] = [
        ("by one", |bench| _ = bench.reducer.is_free(bench.program, Location::COUNTERS, true)),
        ("by two", |bench| bench.contend(Location::COUNTERS, Usage::Access)),
        ("for all that is known", |bench| bench.reducer.levels = Levels::new(Reduction::Reference)),
    ];
    in_each(&written, true, observes);
    in_each(&[AS_USUAL], false, observes);
}

#[test]
fn a_property_observes_no_lock_and_no_literal() {
    let program = program();
    let mut bench = Bench::new(&program);
    let (lock, cell) = (bench.guarded_lock(), bench.element(false));
    let literal = Cell { location: Site::LITERAL.contents(), ..cell };
    bench.contend(cell.location, Usage::Access);
    bench.contend(literal.location, Usage::Access);
    bench.actor.audience = Audience::Query;
    bench.mover(Operation::Lock(lock, ACQUIRE));
    bench.mover(read(literal));
    assert!(!bench.reducer.levels.is_stale());
    bench.mover(read(cell));
    assert!(bench.will_expose(cell.location));
}

#[test]
fn a_detached_search_knows_the_assumptions_and_races_so_far() {
    let levels = Levels::new(Reduction::Full);
    levels.assumptions().rely_on(Assumption::VirtualClock);
    levels.note_race(Location(100));
    levels.note_foreign_race(Location(200));
    let detached = levels.detached(Reduction::Full);
    assert_eq!(detached.assumptions().list(), [Assumption::VirtualClock]);
    assert_eq!((detached.racy(), detached.racy_in_jars()), (vec![Location(100)], vec![Location(200)]));
}

#[test]
fn timeouts_are_ordered_once_a_long_one_meets_another_thread_s() {
    let program = program();
    for (first, is_ordered) in [(Timeout::Short, false), (Timeout::Long, true)] {
        let mut bench = Bench::new(&program);
        assert!(!bench.reducer.orders_timeouts(&program, first));
        bench.begin_step(1);
        bench.reducer.orders_timeouts(&program, Timeout::Short);
        bench.next_round();
        assert_eq!(bench.reducer.orders_timeouts(&program, Timeout::Short), is_ordered);
    }
}

#[test]
fn the_reference_search_learns_about_the_library_s_objects_by_their_makers() {
    let program = program_with(Reduction::Reference);
    let mut bench = Bench::new(&program);
    let cells = [(); 2].map(|()| bench.field("java/util/ArrayList", "size"));
    let users = bench.element(true);
    assert!(!bench.reducer.is_free(&program, bench.site(false).contents(), false));
    for (thread, cell) in (0..).zip(cells) {
        bench.begin_step(thread);
        assert_eq!([write(cell), read(users)].map(|one| bench.mover(one)), [Mover::Free, Mover::Visible]);
    }
    assert!(!bench.reducer.levels.is_stale());
    bench.mover(write(cells[0]));
    bench.next_round();
    assert_eq!(bench.mover(write(cells[0])), Mover::Visible);

    // A property reads a field of all objects at once.
    bench.actor.audience = Audience::Query;
    bench.mover(read(cells[1]));
    assert!(bench.will_expose(cells[1].location));
    bench.actor.audience = Audience::Others;
    bench.next_round();
    assert_eq!(bench.mover(write(cells[1])), Mover::Visible);
}
