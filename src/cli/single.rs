//! One check, with its report.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use interleaf_scheduler::Fault;

use super::invocation::Invocation;
use super::{interrupt, junit_xml, log_line, options, print, test_result, write_file};
use crate::report::{Appearance, Publisher, Report, printable};
use crate::{Check, Config, Observer};

pub(super) fn run(invocation: &Invocation) -> Result<u8, Fault> {
    let checked = check(invocation);
    if let Some(file) = invocation.matches.get_one::<PathBuf>("junit-xml") {
        let report = checked.clone().unwrap_or_else(Report::from);
        let name =
            invocation.config_files.first().map_or(report.subject.call(), |file| file.display().to_string());
        write_file(file, junit_xml::render(&[(name, report)]))?;
    }
    Ok(checked?.verdict.exit_status())
}

fn check(invocation: &Invocation) -> Result<Report, Fault> {
    let file = invocation.config_files.first().map(PathBuf::as_path);
    let mut config = invocation.configure(file).inspect_err(|fault| publish_failure(invocation, fault))?;
    config.set_free_arguments(&invocation.free);
    if invocation.matches.get_flag("log") {
        config.files().iter().for_each(|file| log_line("INFO", &format!("read {}", file.display())));
    }
    if invocation.matches.get_flag("show") {
        print(&listing(&config));
    }
    config.expand_listener_aliases();
    let publisher = Publisher::new(&mut config, Appearance::of_stdout())?;
    let run = if invocation.mutates { Check::mutate } else { Check::run_observed };
    let report = interrupt::check(config.clone(), |check| run(check, &Terminal(&publisher)));
    print(&publisher.closing(&report));
    publisher.write_files(&report)?;
    if let Some(file) = config.text("report.test_result.file") {
        write_file(Path::new(file), test_result::render(&report))?;
    }
    Ok(report)
}

/// A configuration that does not load must not leave an earlier run's verdict in the options' files.
fn publish_failure(invocation: &Invocation, fault: &Fault) {
    let mut config = Config::default();
    options::given(&invocation.matches).for_each(|(option, value)| config.set(option.key, value));
    let publisher = Publisher::new(&mut config, Appearance::PLAIN);
    if let Err(further) = publisher.and_then(|publisher| publisher.write_files(&fault.clone().into())) {
        log_line("SEVERE", &further.to_string());
    }
}

fn listing(config: &Config) -> String {
    config.entries().fold("----------- Config contents\n".to_owned(), |mut text, (key, value)| {
        let _ = writeln!(text, "{} = {}", printable(key), printable(value));
        text
    })
}

struct Terminal<'a>(&'a Publisher);

impl Observer for Terminal<'_> {
    fn note(&self, message: &str) {
        log_line("INFO", message);
    }

    fn wants_progress(&self) -> bool {
        true
    }

    fn started(&self, report: &Report) {
        print(&self.0.opening(report));
    }
}
