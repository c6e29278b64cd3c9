//! One check, with its report.

use std::cell::Cell;
use std::fmt::Write;
use std::path::PathBuf;

use interleaf_scheduler::Fault;

use super::invocation::Invocation;
use super::{interrupt, log_line, print};
use crate::config::Scope;
use crate::report::{Appearance, Publisher, Report, printable, unmistakable};
use crate::{Check, Config, Observer};

pub(super) fn run(invocation: &Invocation) -> Result<u8, Fault> {
    let file = invocation.config_files.first().map(PathBuf::as_path);
    let mut config =
        invocation.configure(Scope::Alone, file).inspect_err(|fault| publish_failure(invocation, fault))?;
    config.set_free_arguments(&invocation.free);
    if invocation.matches.get_flag("log") {
        config.files().iter().for_each(|file| log_line("INFO", &format!("read {}", file.display())));
    }
    let listing = invocation.matches.get_flag("show").then(|| listing(&config));
    config.expand_listener_aliases();
    let publisher = Publisher::new(&mut config, Appearance::of_stdout())?;
    let terminal =
        Terminal { publisher: &publisher, printed: Cell::new(print(&listing.unwrap_or_default())) };
    let run = if invocation.mutates { Check::mutate } else { Check::run_observed };
    let check = Check::new(config).stopped_by(interrupt::flag());
    let report = run(&if invocation.proves { check.by_induction() } else { check }, &terminal);
    let printed = terminal.printed.into_inner().and(print(&publisher.closing(&report)));
    publisher.write_files(&report).and(printed)?;
    Ok(report.verdict.exit_status())
}

/// A configuration that does not load must not leave an earlier run's verdict in the options' files.
fn publish_failure(invocation: &Invocation, fault: &Fault) {
    let publisher = Publisher::new(&mut invocation.options_only(), Appearance::PLAIN);
    if let Err(further) = publisher.and_then(|publisher| publisher.write_files(&fault.clone().into())) {
        log_line("SEVERE", &further.to_string());
    }
}

fn listing(config: &Config) -> String {
    config.entries().fold("----------- Config contents\n".to_owned(), |mut text, (key, value)| {
        let _ = writeln!(text, "{}", unmistakable(&printable(&format!("{key} = {value}"))));
        text
    })
}

struct Terminal<'a> {
    publisher: &'a Publisher,
    printed: Cell<Result<(), Fault>>,
}

impl Observer for Terminal<'_> {
    fn note(&self, message: &str) {
        log_line("INFO", message);
    }

    fn wants_progress(&self) -> bool {
        true
    }

    fn started(&self, report: &Report) {
        self.printed.set(self.printed.replace(Ok(())).and(print(&self.publisher.opening(report))));
    }
}
