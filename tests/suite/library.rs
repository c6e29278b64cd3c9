//! The Rust interface, with the listener of `examples/own_listener.rs`.

#[path = "../../examples/own_listener.rs"]
#[expect(dead_code, reason = "its main is the example's")]
mod example;

use interleaf::jvm::Machine;
use interleaf::{Check, Config, Event, Listener, Verdict, Violation};

use crate::support::{Scratch, repository};
use example::ThreadLimit;

struct Faulty;

impl Listener<Machine<'_>> for Faulty {
    fn observe(&self, _: Event, _: &mut Machine<'_>, _: &mut Vec<Violation>) {
        panic!("out of order");
    }
}

#[test]
fn a_listener_of_one_s_own_decides_the_verdict() {
    let scratch = Scratch::with(&[]);
    scratch.javac("classes", &[repository("java-fixtures/JpfCounter.java")]);
    let mut config = Config::load(None, &["target=JpfCounter", "target.args=safe"]).unwrap();
    config.set("classpath", scratch.path("classes").to_str().unwrap());
    let check = || Check::new(config.clone());

    assert_eq!(check().with_listener(ThreadLimit(3)).run().verdict, Verdict::Verified);
    let report = check().with_listener(ThreadLimit(2)).run();
    assert_eq!(report.verdict, Verdict::Violated);
    assert_eq!(report.errors[0].details, "more than 2 threads are alive: main, first, second");
    assert_eq!(check().with_listener(Faulty).run().verdict.exit_status(), 4);
}
