//! One check, with its report.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use interleaf_scheduler::Fault;

use super::invocation::Invocation;
use super::{junit_xml, log_line, print, test_result, write_file};
use crate::report::{Appearance, Console, Report, printable};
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
    let mut config = invocation.configure(invocation.config_files.first().map(PathBuf::as_path))?;
    config.set_free_arguments(&invocation.free);
    if invocation.matches.get_flag("log") {
        config.files().iter().for_each(|file| log_line("INFO", &format!("read {}", file.display())));
    }
    if invocation.matches.get_flag("show") {
        print(&listing(&config));
    }
    let console = Console { appearance: Appearance::PLAIN, ..Console::default() };
    let report = Check::new(config.clone()).run_observed(&Terminal(&console));
    print(&console.closing(&report));
    if let Some(file) = config.text("report.test_result.file") {
        write_file(Path::new(file), test_result::render(&report))?;
    }
    Ok(report)
}

fn listing(config: &Config) -> String {
    config.entries().fold("----------- Config contents\n".to_owned(), |mut text, (key, value)| {
        let _ = writeln!(text, "{} = {}", printable(key), printable(value));
        text
    })
}

struct Terminal<'a>(&'a Console);

impl Observer for Terminal<'_> {
    fn note(&self, message: &str) {
        log_line("INFO", message);
    }

    fn started(&self, report: &Report) {
        print(&self.0.opening(report));
    }
}
