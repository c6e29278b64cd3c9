//! The rules for threads that start, look at each other, wait and give up.

use super::*;
use crate::jdk::{Family, LASTING_INTERRUPT_RELEASE};
use crate::operation::{Detail, OnSelf, OnThread};
use crate::state::{Until, Wake};

const INTERRUPTED: Circumstance = ("interrupted", |bench| bench.interrupt(bench.threads[0]));
const INTERRUPTIBLE: Circumstance =
    ("others interrupt it", |bench| bench.expose(Location::interrupt(Some(0))));
const SHORT: Circumstance = ("a short timeout", |bench| bench.actor.timeout = Timeout::Short);
const LONG: Circumstance = ("a long timeout", |bench| bench.actor.timeout = Timeout::Long);
const STARTS_SEEN: Circumstance = ("starts are seen", |bench| bench.expose(Location::STARTS));
const ENDS_SEEN: Circumstance = ("ends are seen", |bench| bench.expose(Location::LIVENESS));

const TIMED: Patience = Patience { is_interruptible: true, nanos: Some(1) };

fn give_up(until: Until, patience: Patience, wake: Option<Wake>) -> Operation {
    Operation::Own(OnSelf::GiveUp { until, patience, wake, measures_time: false, is_forced: false })
}

#[test]
fn a_start_is_visible_if_anything_could_tell_when_it_came() {
    let is_visible = |bench: &mut Bench<'_>| {
        let thread = bench.object("java/lang/Thread");
        bench.mover(Operation::Thread(thread, OnThread::Start { is_daemon: false })) == Mover::Visible
    };
    let early: Circumstance = ("an interrupt before it", |bench| bench.expose(Location::interrupt(None)));
    let both: Circumstance = ("two reasons", |bench| {
        bench.expose(Location::interrupt(None));
        bench.expose(Location::STARTS);
    });
    in_each(&[STARTS_SEEN, ENDS_SEEN, early, both], true, is_visible);
    in_each(&[AS_USUAL], false, is_visible);
}

#[test]
fn a_join_that_can_give_up_tells_whether_the_thread_has_ended() {
    let tells = |bench: &mut Bench<'_>| {
        let mover = bench.mover(Operation::Thread(bench.threads[1], OnThread::Join(ENDLESS)));
        assert_eq!(mover == Mover::Visible, bench.will_expose(Location::LIVENESS));
        mover == Mover::Visible
    };
    let stuck: Circumstance = ("in a section", |bench| bench.state.threads.edit(0).is_exclusive = true);
    in_each(&[INTERRUPTIBLE, INTERRUPTED, stuck, SHORT], true, tells);
    in_each(&[AS_USUAL, LONG], false, tells);
}

#[test]
fn another_thread_s_interrupt_flag_depends_on_its_start_and_end() {
    let reads_visibly = |bench: &mut Bench<'_>| {
        bench.mover(Operation::Thread(bench.threads[1], OnThread::IsInterrupted)) == Mover::Visible
    };
    in_each(&[STARTS_SEEN, ENDS_SEEN], true, reads_visibly);

    let program = program();
    let mut bench = Bench::new(&program);
    assert_eq!(bench.mover(Operation::Thread(bench.threads[1], OnThread::Interrupt)), Mover::Visible);
    assert!(!bench.will_expose(Location::LIVENESS));
    assert!(!reads_visibly(&mut bench));
    assert_eq!(bench.will_expose(Location::LIVENESS), program.release() < LASTING_INTERRUPT_RELEASE);
}

#[test]
fn a_look_at_a_thread_tracks_as_much_as_it_can_see() {
    let program = program();
    let mut bench = Bench::new(&program);
    let (shared, local) =
        (bench.object("java/lang/Thread"), bench.state.sample_object("java/lang/Thread", Site::MACHINE));
    let is_alive = |thread| Operation::Thread(thread, OnThread::Liveness);
    bench.expose(Location::STARTS);
    assert_eq!([shared, local].map(|thread| bench.mover(is_alive(thread))), [Mover::Visible, Mover::Free]);
    assert!(bench.abandons(is_alive(bench.threads[1])));
    assert!(bench.will_expose(Location::LIVENESS) && !bench.will_expose(Location::WAITS));
    assert!(bench.abandons(Operation::Thread(bench.threads[1], OnThread::Status)));
    assert!(bench.will_expose(Location::THREAD_STATES) && bench.will_expose(Location::WAITS));
}

#[test]
fn a_thread_that_has_acted_rests_before_it_is_seen_to_wait() {
    let rests = |bench: &mut Bench<'_>| {
        bench.reducer.phase = Phase::Committed;
        matches!(bench.rule(Operation::Own(OnSelf::Suspend(Until::Slept))), Err(Stop::Rest))
    };
    in_each(&[AS_USUAL], true, rests);
    in_each(&[("in a section", |bench| bench.state.threads.edit(0).is_exclusive = true)], false, rests);
}

#[test]
fn a_wait_that_may_give_up_looks_inside_its_family() {
    let looks = |timeout| {
        move |bench: &mut Bench<'_>| {
            bench.abandons(Operation::Track(Detail::Impatience(Family::Latches, timeout)))
        }
    };
    let in_section: Circumstance = ("in a section", |bench| bench.state.threads.edit(0).atomic_depth = 1);
    let paced: [Circumstance; 2] = [
        ("timeouts are ordered", |bench| bench.expose(Location::TIMEOUTS)),
        ("time is paced", |bench| bench.state.variation.paces_time = true),
    ];
    in_each(&[INTERRUPTIBLE, INTERRUPTED, in_section], true, looks(Timeout::Never));
    in_each(&[AS_USUAL], true, looks(Timeout::Short));
    in_each(&paced, true, looks(Timeout::Long));
    in_each(&[AS_USUAL], false, looks(Timeout::Long));
    in_each(&paced, false, looks(Timeout::Never));
}

#[test]
fn only_the_end_of_a_sleep_that_nothing_can_tell_is_free() {
    let is_visible = |until, patience| {
        move |bench: &mut Bench<'_>| {
            bench.mover(give_up(until, patience, Some(Wake::TimedOut))) == Mover::Visible
        }
    };
    let told: [Circumstance; 4] = [
        INTERRUPTIBLE,
        ("the clock is read", |bench| bench.expose(Location::CLOCK)),
        ("tasks are scheduled", |bench| bench.expose(Location::DEADLINES)),
        ("it has a deadline", |bench| bench.actor.has_deadline = true),
    ];
    in_each(&told, true, is_visible(Until::Slept, TIMED));
    in_each(&[AS_USUAL], false, is_visible(Until::Slept, TIMED));
    in_each(&[AS_USUAL], true, is_visible(Until::Ended(1), TIMED));
}

#[test]
fn a_wait_shows_its_timeout() {
    let program = program();
    let mut bench = Bench::new(&program);
    let mut shown = |until, wake| bench.shown(give_up(until, TIMED, Some(wake)));
    assert_eq!(shown(Until::Ended(1), Wake::Interrupted), []);
    assert_eq!(shown(Until::Ended(1), Wake::TimedOut), [What::TimeOut]);
    assert_eq!(shown(Until::Slept, Wake::TimedOut), [What::Sleep]);
}

#[test]
fn only_a_wait_for_a_notice_assumes_that_no_wakeup_is_spurious() {
    let program = program();
    for (until, assumes) in [(Until::Notified(Ref::NULL), true), (Until::Ended(1), false)] {
        let mut bench = Bench::new(&program);
        bench.mover(give_up(until, ENDLESS, None));
        assert_eq!(bench.reducer.levels.assumptions().has(Assumption::NoSpuriousWakeups), assumes);
    }
}
