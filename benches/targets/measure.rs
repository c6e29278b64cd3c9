//! Runs whole processes, and times them.

use std::fmt;
use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

/// Runs are repeated until they have taken this long together, within `RUNS`.
const SECONDS_PER_CASE: f64 = 3.0;
const RUNS: (usize, usize) = (3, 21);
/// A run this long is not repeated.
const LONG_SECONDS: f64 = 5.0;

pub struct Measurement {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
    pub output: String,
}

impl Measurement {
    /// The count after `new=` in the report.
    pub fn states(&self) -> u64 {
        let count = self.output.split("new=").nth(1).and_then(|rest| rest.split(',').next());
        count.and_then(|count| count.parse().ok()).unwrap_or_default()
    }
}

impl fmt::Display for Measurement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3} s, {} MiB", self.seconds, self.peak_bytes >> 20)
    }
}

fn once(command: &mut Command, expected: &str) -> Measurement {
    let mut log = tempfile::tempfile().expect("a temporary file");
    let share = || Stdio::from(log.try_clone().expect("a second handle"));
    command.stdin(Stdio::null()).stdout(share()).stderr(share());
    let started = Instant::now();
    let usage = command
        .spawn()
        .and_then(|mut child| child.wait4())
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let (seconds, mut output) = (started.elapsed().as_secs_f64(), String::new());
    log.rewind().and_then(|()| log.read_to_string(&mut output)).expect("readable output");
    assert!(output.contains(expected), "{command:?} did not print `{expected}`:\n{output}");
    let cpu_seconds = (usage.rusage.utime + usage.rusage.stime).as_secs_f64();
    Measurement { seconds, cpu_seconds, peak_bytes: usage.rusage.maxrss, output }
}

/// The median run of a command, each of whose runs must print `expected`.
pub fn measure(command: Command, expected: &str) -> Measurement {
    repeat(command, expected, RUNS.1)
}

/// The same for one of many commands, which are therefore run less often.
pub fn thrice(command: Command, expected: &str) -> Measurement {
    repeat(command, expected, RUNS.0)
}

fn repeat(mut command: Command, expected: &str, most_runs: usize) -> Measurement {
    let mut runs = vec![once(&mut command, expected)];
    let wanted = if runs[0].seconds > LONG_SECONDS {
        1
    } else {
        ((SECONDS_PER_CASE / runs[0].seconds) as usize).clamp(RUNS.0, most_runs)
    };
    runs.extend((1..wanted).map(|_| once(&mut command, expected)));
    runs.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
    runs.swap_remove(runs.len() / 2)
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}
