//! `TestJPF` on a plain JVM, which starts the binary. `.ci/build-tools` tests the JUnit 5 extension.

use std::env;

use crate::support::{BINARY, Run, Scratch, jdk_tool, repository};

#[test]
fn a_test_passes_only_with_the_outcome_that_it_expects() {
    let scratch = Scratch::with(&[]);
    scratch.javac("classes", &[repository("java-fixtures/ExpectationsTest.java")]);
    let mut java = jdk_tool("java");
    java.current_dir(scratch.path("")).env("INTERLEAF", BINARY);
    java.arg("-cp").arg(env::join_paths(["interleaf-api.jar", "classes"]).unwrap());
    let run = Run::of(java.args(["gov.nasa.jpf.tool.RunTest", "ExpectationsTest"]));
    run.has_status(1).says("tests: 9, failures: 3, errors: 0");
    for name in
        ["rightCleanRun", "rightCounters", "rightDeadlock", "rightDetails", "rightException", "rightRace"]
    {
        run.says(&format!("{name}: ok"));
    }
    run.says("but the search was incomplete").says("trace #1");
}
