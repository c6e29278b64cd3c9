//! The pipeline of one check: configuration, program, search, findings, replay, report.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use interleaf_scheduler::Fault;

use crate::Config;
use crate::locate::locate;
use crate::report::{Report, Subject, Verdict};

/// Hears of a check while it runs.
pub trait Observer {
    /// Something that interleaf did on its own, such as compiling a source file.
    fn note(&self, _message: &str) {}

    /// The search is about to start. Only the report's subject and starting time are filled in.
    fn started(&self, _report: &Report) {}

    /// Whether a long search may draw its progress on standard error, if that is a terminal.
    fn wants_progress(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// One check of one program.
pub struct Check {
    config: Config,
    stop: Arc<AtomicBool>,
}

impl Check {
    pub fn new(config: Config) -> Self {
        Self { config, stop: Arc::default() }
    }

    /// Raising `stop` ends the check as incomplete. The check raises and lowers it too, so checks that
    /// run at the same time must not share one.
    pub fn stopped_by(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Runs the check. Bad input is a verdict like any other.
    pub fn run(&self) -> Report {
        self.run_observed(&())
    }

    pub fn run_observed(&self, observer: &dyn Observer) -> Report {
        let clock = Instant::now();
        let mut report = Report::new(Subject {
            class: self.config.text("target").unwrap_or_default().to_owned(),
            method: "main".to_owned(),
            arguments: self.config.arguments(),
            configuration: self.config.entries().map(|(key, value)| (key.into(), value.into())).collect(),
            ..Subject::default()
        });
        report.warnings.extend_from_slice(self.config.warnings());
        if let Err(fault) = self.fill(&mut report, observer) {
            report.verdict = fault.into();
        }
        report.statistics.elapsed = clock.elapsed();
        report
    }

    fn fill(&self, report: &mut Report, observer: &dyn Observer) -> Result<(), Fault> {
        let located = locate(&self.config, &|message| observer.note(message))?;
        report.subject.class.clone_from(&located.class);
        report.warnings.extend_from_slice(&located.warnings);
        report.warnings.extend(located.stale_classes([located.class.as_str()]));
        if self.config.is_set("report.proof") {
            report.subject.digest = Some(report.subject.digest_with(&located.class_path)?);
        }
        observer.started(report);
        Err(Fault::Unsupported("this build has no JVM".to_owned()))
    }
}

impl From<Fault> for Verdict {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::BadInput(cause) => Self::BadInput(cause),
            Fault::Unsupported(lack) => Self::Unsupported(lack),
            Fault::Limit(_) | Fault::Stopped => Self::Incomplete(fault.to_string()),
        }
    }
}

/// The report of a check that could not begin.
impl From<Fault> for Report {
    fn from(fault: Fault) -> Self {
        Self { verdict: fault.into(), ..Self::new(Subject::default()) }
    }
}
