//! Random programs with atomic sections, choices and `ignoreIf` have the outcomes that a plain enumeration
//! of their interleavings gives.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;

use fastrand::Rng;
use interleaf::report::Verdict;
use interleaf::{Check, Config};

use crate::support::Scratch;

/// `SECTION_PROGRAMS=1000 cargo test` tries more.
const PROGRAMS: u64 = 100;

/// The last two are volatile.
const VARIABLES: [&str; 4] = ["x", "y", "v", "w"];

#[derive(Clone, Copy, PartialEq)]
enum Statement {
    Write(usize, u32),
    Read(usize),
    Choose,
    IgnoreIfLastWas(u32),
    Begin,
    End,
    Lock(u8),
    Unlock(u8),
}

use Statement::*;

fn block(random: &mut Rng, depth: u32) -> Vec<Statement> {
    let statements = |_| match random.u8(..if depth < 2 { 20 } else { 13 }) {
        0..5 => vec![Write(random.usize(..4), random.u32(1..4))],
        5..10 => vec![Read(random.usize(..4))],
        10..12 => vec![Choose],
        12 => vec![IgnoreIfLastWas(random.u32(1..3))],
        13..17 => [vec![Begin], block(random, depth + 1), vec![End]].concat(),
        _ => {
            let lock = random.u8(..2);
            [vec![Lock(lock)], block(random, depth + 1), vec![Unlock(lock)]].concat()
        }
    };
    (0..if depth == 0 { 3 } else { 2 }).flat_map(statements).collect()
}

/// A thread appends all that it reads or chooses to `r`, as digits in base 4.
fn java(statement: &Statement) -> String {
    match *statement {
        Write(variable, value) => format!("{} = {value};", VARIABLES[variable]),
        Read(variable) => format!("r = r * 4 + {};", VARIABLES[variable]),
        Choose => "r = r * 4 + Verify.getInt(0, 1);".into(),
        IgnoreIfLastWas(digit) => format!("Verify.ignoreIf(r % 4 == {digit});"),
        Begin => "Verify.beginAtomic();".into(),
        End => "Verify.endAtomic();".into(),
        Lock(lock) => format!("synchronized (LOCK{lock}) {{"),
        Unlock(_) => "}".into(),
    }
}

fn source(seed: u64, threads: &[Vec<Statement>]) -> String {
    let mut text = format!(
        "class P{seed} {{ static long x, y, r0, r1, r2; static volatile long v, w;
         static final Object LOCK0 = new Object(), LOCK1 = new Object();
         public static void main(String[] args) throws Exception {{"
    );
    for (index, thread) in threads.iter().enumerate() {
        let body: String = thread.iter().map(java).collect();
        writeln!(
            text,
            "Thread t{index} = new Thread(() -> {{ long r = 0; {body} r{index} = r; }}); t{index}.start();"
        )
        .unwrap();
    }
    text.extend((0..threads.len()).map(|index| format!("t{index}.join();")));
    text + r#"Verify.putValue("[" + r0 + ", " + r1 + ", " + r2 + "] [" + x + ", " + y + ", " + v + ", " + w + "]", 1); } }"#
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct State {
    next: [usize; 3],
    digits: [u64; 3],
    memory: [u32; 4],
}

/// `None` if the program can deadlock.
fn outcomes(threads: &[Vec<Statement>]) -> Option<BTreeSet<String>> {
    let (mut seen, mut pending, mut outcomes) = (HashSet::new(), vec![State::default()], BTreeSet::new());
    while let Some(state) = pending.pop() {
        if !seen.insert(state) {
            continue;
        }
        let done = |thread: usize, wanted| {
            threads[thread][..state.next[thread]].iter().filter(|&&it| it == wanted).count()
        };
        let is_inside = |thread, opening, closing| done(thread, opening) > done(thread, closing);
        let live: Vec<_> =
            (0..threads.len()).filter(|&thread| state.next[thread] < threads[thread].len()).collect();
        let can_run = |&thread: &usize| {
            live.iter().filter(|&&other| other != thread).all(|&other| {
                let is_in_the_way =
                    matches!(threads[thread][state.next[thread]], Lock(lock) if is_inside(other, Lock(lock), Unlock(lock)));
                !is_in_the_way && !is_inside(other, Begin, End)
            })
        };
        if live.is_empty() {
            outcomes.insert(format!("value.{:?} {:?}", state.digits, state.memory));
        } else if !live.iter().any(can_run) {
            return None;
        }
        for thread in live.iter().copied().filter(can_run) {
            let mut after = state;
            after.next[thread] += 1;
            let with_digit = |digit: u32| {
                let mut longer = after;
                longer.digits[thread] = after.digits[thread] * 4 + u64::from(digit);
                longer
            };
            match threads[thread][state.next[thread]] {
                Read(variable) => pending.push(with_digit(state.memory[variable])),
                Choose => pending.extend([0, 1].map(with_digit)),
                IgnoreIfLastWas(digit) if state.digits[thread] % 4 == u64::from(digit) => {}
                Write(variable, value) => {
                    after.memory[variable] = value;
                    pending.push(after);
                }
                _ => pending.push(after),
            }
        }
    }
    Some(outcomes)
}

#[test]
fn sections_choices_and_ignored_paths_keep_every_outcome() {
    let count = std::env::var("SECTION_PROGRAMS").map_or(PROGRAMS, |count| count.parse().unwrap());
    let generate = |seed| {
        let mut random = Rng::with_seed(seed);
        // With a third thread, all are shorter.
        let extra = u32::from(seed % 4 == 0);
        (0..2 + extra).map(|_| block(&mut random, extra)).collect::<Vec<_>>()
    };
    let programs: Vec<_> = (0..count).map(|seed| (seed, generate(seed))).collect();
    let classes: String = programs.iter().map(|(seed, threads)| source(*seed, threads)).collect();
    let scratch = Scratch::with(&[("Programs.java", &format!("import gov.nasa.jpf.vm.Verify; {classes}"))]);
    scratch.javac("classes", &["Programs.java"]);
    let mut config = Config::load(None, &["search.jobs=1"]).unwrap();
    config.set("classpath", scratch.path("classes").to_str().unwrap());
    for (seed, threads) in &programs {
        config.set("target", format!("P{seed}"));
        let report = Check::new(config.clone()).run();
        let counters = report.sections.iter().filter(|section| section.title == "counters");
        let found =
            counters.filter_map(|section| section.data.as_object()).flat_map(|values| values.keys().cloned());
        let found = match &report.verdict {
            Verdict::Verified => Some(found.collect()),
            Verdict::Incomplete(why) if why.contains("cut every path") => Some(BTreeSet::new()),
            Verdict::Violated => None,
            other => panic!("P{seed}: {other:?}"),
        };
        assert_eq!(found, outcomes(threads), "{}", source(*seed, threads));
    }
}
