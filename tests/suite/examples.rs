//! The configurations in `jpf-configs`, run as the README runs them.

use crate::support::interleaf;

#[test]
fn the_counter_loses_an_update_unless_it_is_safe() {
    let run = interleaf(&["jpf-configs/jpf-counter.jpf"]);
    run.has_status(1).says("Lost update: value=1").says("trace #1").says("value = value + 1;");
    run.never_says("no errors detected").never_says("warnings");
    interleaf(&["jpf-configs/jpf-counter.jpf", "+target.args=safe"]).has_status(0).says("no errors detected");
    interleaf(&["jpf-configs/jpf-counter-safe.jpf"]).has_status(0);
}

#[test]
fn each_classic_is_verified_and_its_broken_twin_is_caught() {
    for (name, error) in [
        ("bounded-buffer", "NotDeadlockedProperty"),
        ("readers-writers", "a writer entered beside"),
        ("philosophers", "NotDeadlockedProperty"),
        ("barrier", "NotDeadlockedProperty"),
        ("peterson", "both threads are in the critical section"),
        ("seat-reservation", "the seat was sold 2 times"),
    ] {
        interleaf(&[&format!("jpf-configs/{name}.jpf")]).has_status(0);
        interleaf(&[&format!("jpf-configs/{name}-broken.jpf")]).has_status(1).says(error);
    }
}
