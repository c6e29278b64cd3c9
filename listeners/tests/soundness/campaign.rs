//! Puts a range of programs before a judge, and shows those that fail.

use std::env;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::time::Instant;

use crate::batch::Batch;
use crate::failure::Failure;
use crate::generate::features::{self, Feature};
use crate::generate::{Generated, Purpose, generate};
use crate::tally::Tally;

const BATCH: usize = 250;

pub enum Verdict {
    Agrees,
    TooLarge,
    /// With both behaviours, in words.
    Disagrees(String),
}

pub trait Judge {
    const NAME: &str;
    const PURPOSE: Purpose;

    fn features(&self) -> Vec<&'static Feature>;

    /// Java sources of its own.
    fn helpers(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Gives what judges each program of the batch.
    fn prepare(&self, batch: &Batch) -> impl Fn(&Generated) -> Verdict;
}

/// Fails if any program disagrees, or if many are too large to tell.
pub fn run<J: Judge>(judge: &J, sample: Range<u64>) {
    let chosen: Option<Vec<_>> =
        setting("FEATURES").map(|names| names.split(',').map(features::named).collect());
    let mut allowed = judge.features();
    allowed.retain(|feature| chosen.as_ref().is_none_or(|chosen| chosen.contains(feature)));
    assert!(!allowed.is_empty(), "this judge takes none of INTERLEAF_FEATURES");
    let mut shrinks = number("SHRINK", 3);
    let mut tally = Tally::new();
    for seeds in Vec::from_iter(seeds().unwrap_or(sample)).chunks(BATCH) {
        let programs = seeds.iter().map(|&seed| generate(seed, J::PURPOSE, &allowed)).collect();
        let batch = Batch::compile(programs, &judge.helpers());
        let verdict_on = judge.prepare(&batch);
        for program in &batch.programs {
            let started = Instant::now();
            let verdict = catching_panics(|| verdict_on(program));
            tally.add(program, &verdict, started.elapsed());
            let Verdict::Disagrees(account) = verdict else { continue };
            let failure = Failure { program: program.clone(), account };
            if shrinks > 0 { failure.shrink(judge) } else { failure }.show(J::NAME);
            shrinks = shrinks.saturating_sub(1);
        }
        println!("{}: {}", J::NAME, tally.summary());
    }
    println!("{}", tally.table());
    tally.check(chosen.is_none());
}

pub fn setting(name: &str) -> Option<String> {
    env::var(format!("INTERLEAF_{name}")).ok()
}

pub fn number(name: &str, default: u64) -> u64 {
    setting(name)
        .map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("INTERLEAF_{name} is a number")))
}

pub fn seeds() -> Option<Range<u64>> {
    let seeds = setting("SEEDS")?;
    let range = seeds.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    Some(range.expect("INTERLEAF_SEEDS is a range, such as 0..1000"))
}

/// A panic of the machine is a failure of one program, and must not end a long run without naming it.
pub fn catching_panics(judge: impl FnOnce() -> Verdict) -> Verdict {
    panic::catch_unwind(AssertUnwindSafe(judge)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Verdict::Disagrees(format!("panic: {}\n", message.unwrap_or_default()))
    })
}
