//! Runs a check of somebody else's program in a process of its own.
//!
//! The memory limit is on a process, so this gives each check of a batch the whole of it, and gives it all
//! back afterwards. The job is one line on standard input, and closing that stream interrupts the check.

use std::io::{self, BufRead, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use interleaf_scheduler::{Cut, Fault};
use serde::{Deserialize, Serialize};
use tracing::level_filters::LevelFilter;

use crate::budget::TICK;
use crate::check::{Confinement, HIDDEN_HOST, NOTHING_TO_SEED};
use crate::locate::Located;
use crate::report::{JunitCase, Report, Sarif, Score, Verdict, abridged, printable};
use crate::{Check, Config};

/// The one argument that makes the binary a worker.
pub const ARGUMENT: &str = "--worker";

/// A worker that is this late has a defect, and is killed.
const PATIENCE: Duration = Duration::from_secs(5);
/// With its mutants, a check gets this many times its time limit.
const MUTATION_FACTOR: u32 = 6;
const LONGEST_RESULT: usize = 300;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub config: Config,
    pub located: Located,
    /// The part of the time limit that compiling took.
    pub spent: Duration,
    pub confinement: Confinement,
    pub mutates: bool,
    pub wanted: Wanted,
}

/// The renderings of the report that the summary should carry.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Wanted {
    /// The name of its test case.
    pub junit_case: Option<String>,
    pub html: bool,
    pub sarif: bool,
}

/// What is kept of a report.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    /// That of the program as it is, whatever became of its mutants.
    pub status: u8,
    /// What is wrong, on one printable line.
    pub result: String,
    pub score: Option<Score>,
    pub states: u64,
    pub seconds: f64,
    pub warnings: Vec<String>,
    pub is_host_hidden: bool,
    pub junit_case: Option<JunitCase>,
    pub html: Option<String>,
    pub sarif: Option<Sarif>,
}

impl Summary {
    pub fn of(report: &Report, wanted: &Wanted) -> Self {
        let text = match (&report.verdict, report.errors.first()) {
            (_, Some(error)) if error.summary.is_empty() => &error.details,
            (_, Some(error)) => &error.summary,
            (Verdict::BadInput(why) | Verdict::Incomplete(why) | Verdict::Unsupported(why), _) => why,
            _ => "",
        };
        let score = if let Verdict::Mutants(score) = report.verdict { Some(score) } else { None };
        Self {
            status: if score.is_some() { 0 } else { report.verdict.exit_status() },
            result: printable(&abridged(text.lines().next().unwrap_or_default(), LONGEST_RESULT)),
            score,
            states: report.statistics.new_states,
            seconds: report.statistics.elapsed.as_secs_f64(),
            warnings: report.warnings.clone(),
            is_host_hidden: report.assumptions.iter().any(|assumption| assumption == HIDDEN_HOST),
            junit_case: wanted.junit_case.as_ref().map(|name| JunitCase::new(name, report)),
            html: wanted.html.then(|| report.html_body().into_string()),
            sarif: wanted.sarif.then(|| Sarif::of(report)),
        }
    }
}

impl Job {
    /// Runs it in a new process, which raising `interrupt` ends with a report.
    pub fn run(&self, interrupt: &AtomicBool) -> Result<Summary, Fault> {
        let mut line = serde_json::to_vec(self)
            .map_err(|error| Fault::BadInput(format!("cannot name its files: {error}")))?;
        line.push(b'\n');
        let mut child = spawn()
            .map_err(|error| Fault::Unsupported(format!("cannot start a process for the check: {error}")))?;
        let summary = self.supervise(&mut child, &line, interrupt);
        // It may have ended already.
        let _ = child.kill();
        let ending = child.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        summary?.ok_or_else(|| {
            if interrupt.load(Relaxed) {
                return Fault::Stopped;
            }
            Fault::Unsupported(format!("the check's process ended without a report ({ending})"))
        })
    }

    fn supervise(
        &self,
        child: &mut Child,
        line: &[u8],
        interrupt: &AtomicBool,
    ) -> Result<Option<Summary>, Fault> {
        let (mut input, output) = (child.stdin.take(), child.stdout.take().expect("it was piped"));
        let (sender, answer) = mpsc::channel();
        let mut answers = serde_json::Deserializer::from_reader(io::BufReader::new(output)).into_iter();
        thread::spawn(move || drop(sender.send(answers.next())));
        // A worker that has died gives no answer.
        let _ = input.as_mut().expect("it was piped").write_all(line);
        let limit = self.config.time_limit()?.unwrap_or(Duration::MAX);
        let allowed =
            if self.mutates { limit.saturating_mul(MUTATION_FACTOR) } else { limit.saturating_add(PATIENCE) };
        let mut waiting_since = Instant::now();
        loop {
            match answer.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) => {}
                answer => return Ok(answer.ok().flatten().and_then(Result::ok)),
            }
            if input.is_none() && waiting_since.elapsed() > PATIENCE {
                return Err(if interrupt.load(Relaxed) {
                    Fault::Stopped
                } else {
                    Fault::Limit(Cut::Time(limit).to_string())
                });
            }
            if input.take_if(|_| interrupt.load(Relaxed) || waiting_since.elapsed() > allowed).is_some() {
                waiting_since = Instant::now();
            }
        }
    }
}

fn spawn() -> io::Result<Child> {
    let mut command = Command::new(env::current_exe()?);
    if env::var_os("RUST_LOG").is_none() && LevelFilter::current() != LevelFilter::OFF {
        command.env("RUST_LOG", LevelFilter::current().to_string());
    }
    command.arg(ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()
}

/// The worker's side.
pub fn serve(interrupt: Arc<AtomicBool>) -> Result<(), Fault> {
    let line = io::stdin().lock().lines().next().and_then(Result::ok).unwrap_or_default();
    let Job { config, located, spent, confinement, mutates, wanted } = serde_json::from_str(&line)
        .map_err(|_| Fault::BadInput(format!("{ARGUMENT} is for interleaf's own use")))?;
    let check = Check::confined(config, located, spent, confinement).stopped_by(Arc::clone(&interrupt));
    thread::spawn(move || {
        // An error closes the stream just as well.
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        interrupt.store(true, Relaxed);
    });
    let mut report = if mutates { check.mutate(&()) } else { check.run() };
    if matches!(&report.verdict, Verdict::Incomplete(why) if why.starts_with(NOTHING_TO_SEED)) {
        report.verdict = Verdict::Mutants(Score::default());
    }
    let answer = serde_json::to_string(&Summary::of(&report, &wanted)).expect("every key is a string");
    // If the batch has gone, nobody wants the answer.
    let _ = writeln!(io::stdout(), "{answer}");
    Ok(())
}
