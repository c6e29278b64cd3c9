//! Many configurations in one call: a row for each, and one status.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use interleaf_scheduler::Fault;

use super::config_files::ConfigFiles;
use super::invocation::Invocation;
use super::{interrupt, log_line, table};
use crate::budget::Budget;
use crate::check::{Confinement, HIDDEN_HOST};
use crate::compiler::Compiler;
use crate::config::kinds::Input;
use crate::config::{Key, Scope, keys};
use crate::locate::{locate, real};
use crate::report::{Report, Sarif, Verdict, printable, write_file};
use crate::worker::{Job, Summary, Wanted};
use crate::{Check, Config};

/// One endless program must not hold up the rest.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);

struct Batch<'a> {
    invocation: &'a Invocation,
    compiler: Compiler,
    /// The folders of the class path on the command line, which every program may read.
    granted: Vec<PathBuf>,
}

pub(super) fn run(invocation: &Invocation) -> Result<u8, Fault> {
    let mut suite = invocation.start_suite()?;
    if let Some(word) = invocation.free.first() {
        return Err(Fault::BadInput(format!("{word} is neither a folder nor a .jpf file")));
    }
    let mut found = ConfigFiles { files: invocation.config_files.clone(), ..ConfigFiles::default() };
    invocation.folders.iter().try_for_each(|folder| found.add_folder(folder))?;
    let granted = invocation.options_only().get(keys::CLASSPATH).found;
    let mut batch = Batch { invocation, compiler: Compiler::shared(), granted };

    let names: Vec<_> = found.files.iter().map(|file| file.display().to_string()).collect();
    let width = table::width(names.iter().map(String::as_str).chain(["configuration"]));
    let row = |name: &str, verdict: &str, states: &str, time: &str, result: &str| {
        table::row(name, width, &format!("{verdict:<11}  {states:>10}  {time:>8}  {result}"))
    };
    let mut printed = row("configuration", "verdict", "states", "time", "result");
    let (mut statuses, mut warnings) = (Vec::new(), Vec::new());
    let (sarif_file, mut sarif) = (invocation.options_only().get(keys::REPORT_SARIF)?, Sarif::default());
    for (name, file) in names.iter().zip(&found.files) {
        let junit_case = suite.as_ref().map(|_| name.clone());
        let summary = batch.check(file, &Wanted { junit_case, html: false, sarif: sarif_file.is_some() });
        let (states, time) = (summary.states.to_string(), format!("{:.2}s", summary.seconds));
        printed = printed.and(row(name, Verdict::label(summary.status), &states, &time, &summary.result));
        statuses.push(summary.status);
        for warning in
            summary.warnings.iter().map(String::as_str).chain(summary.is_host_hidden.then_some(HIDDEN_HOST))
        {
            warnings.push(if warning.starts_with(name) {
                warning.to_owned()
            } else {
                format!("{name}: {warning}")
            });
        }
        sarif.add(summary.sarif.unwrap_or_default());
        suite.iter_mut().zip(summary.junit_case).try_for_each(|(suite, case)| suite.add(case))?;
    }
    printed = printed.and(table::totals(&statuses, "checked")).and(table::passed_over(&found.passed_over));
    warnings.iter().for_each(|warning| log_line("WARNING", &printable(warning)));
    let written = sarif_file.map_or(Ok(()), |file| write_file(&file, sarif.to_json()));
    suite.map_or(Ok(()), |suite| suite.finish()).and(written).and(printed)?;
    Ok(Verdict::overall(statuses))
}

impl Batch<'_> {
    fn check(&mut self, file: &Path, wanted: &Wanted) -> Summary {
        let mut config = match self.invocation.configure(Scope::Batch, Some(file)) {
            Ok(config) => config,
            Err(fault) => return Summary::of(&fault.into(), wanted),
        };
        config.limit_time(DEFAULT_TIME_LIMIT);
        config.expand_listener_aliases();
        let clock = Instant::now();
        self.run_job(&config, wanted).unwrap_or_else(|fault| {
            let mut report = Report { verdict: fault.into(), ..Check::new(config).blank_report() };
            report.statistics.elapsed = clock.elapsed();
            Summary::of(&report, wanted)
        })
    }

    fn run_job(&mut self, config: &Config, wanted: &Wanted) -> Result<Summary, Fault> {
        let mut budget = Budget::read(config, interrupt::flag())?;
        budget.check()?;
        self.check_inputs(config)?;
        let mut located = locate(config, &mut self.compiler, &mut budget, &|_| {})?;
        let confinement = Confinement::new(config.own_folder(), &mut located, &self.granted, Vec::new());
        let (file, spent) = (located.file.clone(), budget.started.elapsed());
        let job = Job {
            config: config.clone(),
            located,
            spent,
            confinement,
            mutates: false,
            wanted: wanted.clone(),
        };
        let mut summary = job.run(&budget.interrupt)?;
        if summary.status == 0 {
            summary.result = printable(&file);
        }
        Ok(summary)
    }

    /// These keys would otherwise let a file open what lies outside its folder.
    fn check_inputs(&self, config: &Config) -> Result<(), Fault> {
        let from_file = |key: Key<Input>| config.get(key).filter(|_| !config.is_typed(key));
        if from_file(keys::SCHEDULE_REPLAY)
            .is_some_and(|file| !real(&file).starts_with(real(config.own_folder())))
        {
            return Err(config.invalid(
                keys::SCHEDULE_REPLAY,
                "in a batch, a schedule must lie in the .jpf file's folder.",
            ));
        }
        // The program may read its JDK, and so whatever links a made-up one has in it.
        let checked = self.invocation.folders.iter().map(Path::new);
        let mut checked = checked
            .chain(self.invocation.config_files.iter().filter_map(|file| file.parent()))
            .chain([config.own_folder()]);
        if from_file(keys::JDK).is_some_and(|jdk| checked.any(|folder| real(&jdk).starts_with(real(folder))))
        {
            return Err(config
                .invalid(keys::JDK, "in a batch, a JDK may not lie among the checked files. Use --jdk."));
        }
        Ok(())
    }
}
