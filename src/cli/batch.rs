//! Many configurations in one call: a row for each, and one status.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use interleaf_scheduler::Fault;
use walkdir::WalkDir;

use super::invocation::Invocation;
use super::options::{self, Value};
use super::{interrupt, junit_xml, log_line, print, write_file};
use crate::locate::{self, has_extension};
use crate::report::{Report, Verdict, printable};
use crate::{Check, Config};

/// One endless program must not hold up the rest.
const DEFAULT_TIME_LIMIT: &str = "60s";

/// Labels by exit status.
const LABELS: [&str; 5] = ["verified", "violation", "bad input", "incomplete", "unsupported"];

pub(super) fn label(verdict: &Verdict) -> &'static str {
    LABELS[usize::from(verdict.exit_status())]
}

pub(super) fn run(invocation: &Invocation) -> Result<u8, Fault> {
    if let Some((option, _)) =
        options::given(&invocation.matches).find(|(option, _)| option.value == Value::Output)
    {
        return Err(Fault::BadInput(format!(
            "--{} writes one check's result. For several configurations, use --junit-xml.",
            option.long
        )));
    }
    let files = config_files(invocation)?;
    let configs: Vec<_> = files.iter().map(|file| configure(invocation, file)).collect();
    compile_ahead(&configs);

    let names: Vec<_> = files.iter().map(|file| printable(&file.display().to_string())).collect();
    let width = names.iter().map(|name| name.chars().count()).fold("configuration".len(), usize::max);
    let row = |name: &str, verdict: &str, states: &str, time: &str, result: &str| {
        let line = format!("{name:<width$}  {verdict:<11}  {states:>10}  {time:>8}  {result}");
        print(&format!("{}\n", line.trim_end()));
    };
    row("configuration", "verdict", "states", "time", "result");
    let mut checks = Vec::new();
    for (name, config) in names.into_iter().zip(configs) {
        let report = config.map_or_else(Report::from, |config| interrupt::check(config, Check::run));
        let time = format!("{:.2}s", report.statistics.elapsed.as_secs_f64());
        row(
            &name,
            label(&report.verdict),
            &report.statistics.new_states.to_string(),
            &time,
            &result(&report),
        );
        checks.push((name, report));
    }

    let statuses: Vec<_> = checks.iter().map(|(_, report)| report.verdict.exit_status()).collect();
    print(&format!("\n{}\n", totals(&statuses)));
    for (name, report) in &checks {
        for warning in &report.warnings {
            let prefix = if warning.starts_with(name) { String::new() } else { format!("{name}: ") };
            log_line("WARNING", &(prefix + warning));
        }
    }
    if let Some(file) = invocation.matches.get_one::<PathBuf>("junit-xml") {
        write_file(file, junit_xml::render(&checks))?;
    }
    Ok(statuses.into_iter().filter(|&status| status != 0).min().unwrap_or(0))
}

fn config_files(invocation: &Invocation) -> Result<Vec<PathBuf>, Fault> {
    let mut files = invocation.config_files.clone();
    if let Some(word) = invocation.free.first() {
        return Err(Fault::BadInput(format!("{word} is neither a folder nor a .jpf file")));
    }
    for folder in &invocation.folders {
        let before = files.len();
        let is_hidden =
            |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes()[0] == b'.';
        for entry in
            WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| !is_hidden(entry))
        {
            let path =
                entry.map_err(|error| Fault::BadInput(format!("cannot read {folder}: {error}")))?.into_path();
            if has_extension(&path, "jpf") && path.is_file() {
                files.push(path);
            }
        }
        if files.len() == before {
            return Err(Fault::BadInput(format!(
                "{folder} holds no .jpf file. To check a class of that name, write +target={folder}."
            )));
        }
    }
    Ok(files)
}

fn configure(invocation: &Invocation, file: &Path) -> Result<Config, Fault> {
    let mut config = invocation.configure(Some(file))?;
    config.keep_to_own_folder();
    if !config.is_set("search.time_limit") && !config.is_set("budget.max_time") {
        config.set("search.time_limit", DEFAULT_TIME_LIMIT);
    }
    Ok(config)
}

/// javac takes far longer than most checks, so all cores fill its cache first.
fn compile_ahead(configs: &[Result<Config, Fault>]) {
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, NonZero::get).min(8) {
            scope.spawn(|| {
                while let Some(config) = configs.get(next.fetch_add(1, Ordering::Relaxed)) {
                    // A failure is met again, and reported, by the check itself.
                    let _ = config.as_ref().map(|config| locate::locate(config, &|_| {}));
                }
            });
        }
    });
}

fn result(report: &Report) -> String {
    let text = match (&report.verdict, report.errors.first()) {
        (_, Some(error)) => &error.summary,
        (Verdict::BadInput(why) | Verdict::Incomplete(why) | Verdict::Unsupported(why), _) => why,
        _ => "",
    };
    printable(text.lines().next().unwrap_or_default())
}

fn totals(statuses: &[u8]) -> String {
    let counts = LABELS.iter().zip(0..).filter_map(|(label, status)| {
        let count = statuses.iter().filter(|&&found| found == status).count();
        (count > 0).then(|| format!("{count} {label}"))
    });
    format!("{} checked: {}", statuses.len(), counts.collect::<Vec<_>>().join(", "))
}
