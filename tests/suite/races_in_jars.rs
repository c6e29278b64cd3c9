//! A race inside somebody else's jar is named, and counts as the program's own only with `check.jars`.

use std::env;

use crate::corpus::has_verdict;
use crate::support::{Scratch, main_class};

#[test]
fn a_race_inside_a_jar_is_trusted_unless_jars_are_checked() {
    let scratch = Scratch::with(&[
        ("Main.java", &main_class("new Thread(Library::count).start(); Library.count();")),
        ("Library.java", "class Library { static int calls; static void count() { calls++; } }"),
    ]);
    scratch.javac("classes", &["Main.java", "Library.java"]);
    scratch.zip("library.jar", &[("Library.class", &scratch.bytes("classes/Library.class"))]);
    let class_path = env::join_paths(["library.jar", "classes"]).unwrap().into_string().unwrap();
    let check = |options: &[&str]| scratch.interleaf(&[&["-cp", &class_path], options, &["Main"]].concat());
    let detector = "+listener=.listener.PreciseRaceDetector";
    for options in [&[][..], &[detector]] {
        check(options)
            .has_status(0)
            .says("The data races on Library.calls lie inside jars")
            .never_says("there are data races");
    }
    let run = check(&[detector, "+check.jars=true"]);
    assert!(has_verdict(&run, "race"), "{run}");
}
