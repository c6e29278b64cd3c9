//! Times `interleaf linearize`, beside Lincheck if a command for it is given.

use std::process::Command;

use crate::measure::measure;
use crate::{Bench, VERIFIED, repository, with_words};

const VIOLATED: &str = "LinearizabilityProperty \"";

/// The class, the words for interleaf before it, and whether it has a bug.
const CASES: [(&str, &str, bool); 8] = [
    ("RacyCounter", "", true),
    ("CheckThenActCache", "", true),
    ("TwoAccounts", "", true),
    ("LaggingQueue", "", true),
    ("java.util.concurrent.ConcurrentLinkedDeque", "--operations addFirst,addLast,pollFirst,peekLast", true),
    ("TreiberStack", "", false),
    ("java.util.concurrent.ConcurrentLinkedQueue", "--operations offer,poll,peek", false),
    ("java.util.concurrent.ArrayBlockingQueue", "--constructor 2 --operations offer,poll,peek,size", false),
];

/// The peer gets the class's simple name, and must print `violation` or `passed`.
pub fn run(bench: &Bench) {
    for (class, words, has_bug) in CASES {
        let mut command =
            with_words(Command::new(env!("CARGO_BIN_EXE_interleaf")), &format!("linearize {words} {class}"));
        command.current_dir(repository("java-fixtures/linearize"));
        let (ours, name) = (
            measure(command, if has_bug { VIOLATED } else { VERIFIED }),
            class.rsplit('.').next().unwrap_or(class),
        );
        let theirs = bench.peer("lincheck").map(|peer| {
            let theirs = measure(with_words(peer, name), "");
            let miss =
                if theirs.output.contains("violation") == has_bug { "" } else { ", with the wrong verdict" };
            format!(" Lincheck {:.1} s{miss} | {:.0}x |", theirs.seconds, theirs.seconds / ours.seconds)
        });
        println!("| {name} | {} states | {ours} |{}", ours.states(), theirs.unwrap_or_default());
    }
}
