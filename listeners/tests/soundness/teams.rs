//! Programs of several threads that share little must keep their violations, races and outcomes when the search
//! puts threads off, joins signals to their steps, and runs library calls as actions.

use std::ops::Range;

use fastrand::Rng;
use interleaf_jvm::{Observed, Reduction, Settings};
use interleaf_scheduler::Options;

use crate::batch::{Batch, launch};
use crate::campaign::seeds;
use crate::explore::{explore, explore_as, options};
use crate::reference::budget;
use crate::template::fill;

/// `#` is one of a few objects of its kind, and `@` a small number.
const STATEMENTS: [&[&str]; 12] = [
    &["cells[#]++;", "r = r * 5 + cells[#];", "cells[#] = @;", "System.arraycopy(cells, #, cells, #, 1);"],
    &["boxes[#].v = @;", "r = r * 5 + boxes[#].v;", "if (boxes[#].v == 1) boxes[#].v = 2;"],
    &[
        "synchronized (boxes[#]) { boxes[#].n++; }",
        "{ Box b = boxes[#]; synchronized (b) { r = r * 5 + b.n++; } }",
    ],
    &[
        "boxes[#].put();",
        "r = r * 5 + boxes[#].take();",
        "synchronized (boxes[#]) { synchronized (boxes[#]) { r++; } }",
    ],
    &["sums[#].addAndGet(@);", "sums[#].incrementAndGet();", "r = r * 5 + sums[#].$[get|getAndIncrement]();"],
    &[
        "latches[#].countDown();",
        "latches[#].countDown();",
        "latches[#].await();",
        "sums[#].incrementAndGet();",
    ],
    &[
        "boxes[#].v = @; latches[#].countDown();",
        "r = r * 5 + boxes[#].v; latches[#].await($[1|0], TimeUnit.NANOSECONDS);",
        "r += latches[#].getCount();",
    ],
    &[
        "tasks.get(#).run();",
        "r = r * 5 + tasks.get(#).get();",
        "if (boxes[#].v > 0 && tasks.get(#).isDone()) r++;",
    ],
    &[
        "barriers[#].await();",
        "barriers[#].await();",
        "r = r * 5 + cells[#]++;",
        "r += barriers[#].$[await|getParties|getParties]();",
    ],
    &[
        "{ Thread late = new Thread(() -> boxes[#].v = @); late.start(); $[late.join();|] }",
        "r = r * 5 + boxes[#].v;",
    ],
    &["boxes[#].next = new Box();", "{ Box b = boxes[#].next; if (b != null) r = r * 5 + b.v++; }"],
    &["while (boxes[#].v == 0) { }", "boxes[#].v = 1;", "assert boxes[#].v != 2;", "boxes[#].v = 2;"],
];

const MEMBERS: &str = "static class Box { volatile int v; int n; volatile Box next;
    synchronized void put() { n++; notify(); }
    synchronized int take() throws Exception { while (n == 0) wait(); return n--; } }
interface Work { void run() throws Exception; }
static Thread start(Work work) {
    Thread thread = new Thread(() -> { try { work.run(); } catch (Exception e) { throw new Error(e); } });
    thread.start();
    return thread;
}
static int[] cells = new int[3];
static Box[] boxes = {new Box(), new Box(), new Box()};
static AtomicInteger[] sums = {new AtomicInteger(), new AtomicInteger(), new AtomicInteger()};
static CountDownLatch[] latches = {new CountDownLatch(1), new CountDownLatch(2), new CountDownLatch(1)};
static CyclicBarrier[] barriers = {new CyclicBarrier(2), new CyclicBarrier(2), new CyclicBarrier(1)};
static FutureTask<Integer> task(int i) { return new FutureTask<>(() -> boxes[i].v++); }
static List<FutureTask<Integer>> tasks = List.of(task(0), task(1), task(2));
static int result0, result1, result2, result3, result4, result5;
";

fn body(rng: &mut Rng, kinds: &[&[&str]], thread: usize) -> String {
    let home = rng.usize(..3);
    let mut text = String::from("int r = 0; ");
    for _ in 0..rng.usize(1..=2) {
        let kind = *rng.choice(kinds).unwrap();
        let statement = rng.choice(kind).unwrap();
        let number =
            |rng: &mut Rng, mark: &str| if mark == "#" && rng.u8(..5) > 0 { home } else { rng.usize(..3) };
        text += &fill(rng, statement, number);
    }
    text + &format!(" result{thread} = r;")
}

fn source(seed: u64) -> (String, String) {
    let rng = &mut Rng::with_seed(seed);
    let kinds = Vec::from_iter((0..rng.usize(1..=3)).map(|_| rng.choice(STATEMENTS).unwrap()));
    let threads = rng.usize(3..=5);
    let starts = String::from_iter(
        (1..=threads).map(|t| format!("Thread t{t} = start(() -> {{ {} }});\n", body(rng, &kinds, t))),
    );
    let joins =
        String::from_iter((1..=threads).filter(|_| rng.u8(..4) > 0).map(|t| format!("t{t}.join(); ")));
    let text = format!(
        "import java.util.List; import java.util.concurrent.*; import java.util.concurrent.atomic.*;
public class Team{seed} {{ {MEMBERS}public static void main(String[] args) throws Exception {{\n{starts}{joins}{} }} }}",
        body(rng, &kinds, 0)
    );
    (format!("Team{seed}"), text)
}

#[test]
fn putting_threads_off_keeps_violations_races_and_outcomes() {
    compare(source, 0..150, true);
}

/// The last round of the default search must agree with a search that has few of its reductions.
pub fn compare(source: fn(u64) -> (String, String), sample: Range<u64>, always_narrows: bool) {
    let (mut states, mut failures, mut too_large) = ([0, 0], 0, 0);
    let seeds = Vec::from_iter(seeds().unwrap_or(sample));
    let options = || Options { always_narrows, ..options(1, budget()) };
    for seeds in seeds.chunks(500) {
        let batch = Batch::of_sources(seeds.iter().map(|&seed| source(seed)), &[]);
        let settings =
            || Settings { observed: Observed { races: true, ..Observed::default() }, ..Settings::default() };
        let reduced = batch.open(settings());
        let plain =
            batch.open(Settings { reduction: Reduction::Contended, library_actions: false, ..settings() });
        for (name, text) in seeds.iter().map(|&seed| source(seed)) {
            let expected = explore(launch(&plain, &name).unwrap(), &name, 1, budget());
            let learning = explore_as(launch(&reduced, &name).unwrap(), &name, options());
            let found = explore_as(learning.machine, &name, options());
            if !expected.is_complete || !found.is_complete {
                too_large += 1;
            } else if found.behaviour != expected.behaviour {
                println!(
                    "{}\n{}",
                    text.replace(MEMBERS, ""),
                    found.behaviour.contrast("default", &expected.behaviour, "plain")
                );
                failures += 1;
            }
            states = [states[0] + found.states, states[1] + expected.states];
        }
    }
    println!(
        "{} programs, {too_large} too large, {failures} wrong, {} states for {}",
        seeds.len(),
        states[0],
        states[1]
    );
    assert_eq!(failures, 0);
    assert!(too_large * 10 < seeds.len() && states[0] * 3 < states[1] * 2);
}
