//! The pipeline of one check: configuration, program, search, findings, replay, report.

mod aliases;
pub(crate) mod appendices;
mod conclusion;
mod confinement;
mod coverage;
mod extent;
mod graph;
mod induction;
mod linearize;
mod linkage;
mod machine_settings;
mod mutation;
mod selection;
mod shelf;
mod stress;

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use interleaf_jvm::{Entry, Listener, Listeners, Machine, Origin, Probing, Program, TESTED_RELEASES};
use interleaf_scheduler::{Fault, Inspector, Inspectors, Search, System};

use crate::Config;
use crate::budget::{Allowance, Budget};
use crate::compiler::Compiler;
use crate::config::keys;
use crate::locate::{Located, locate, shown};
use crate::properties::{Formulas, Properties};
use crate::replay::Replayer;
use crate::report::{Counterexample, PropertyStatus, Report, Subject, Verdict, listed};
use crate::search::{Plan, Searcher, Varied, Verdicts, Whole};
pub(crate) use conclusion::HIDDEN_HOST;
pub(crate) use confinement::Confinement;
pub(crate) use mutation::NOTHING_TO_SEED;
use mutation::Role;
use selection::Selection;
pub(crate) use shelf::Shelf;

const NO_PROPERTY: &str = "no property was checked, so nothing is proved. Do not clear search.properties.";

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
    own_listeners: Listeners,
    role: Role,
    /// The program's files, if they have been found already, and the time that it took.
    located: Option<(Located, Duration)>,
    confinement: Option<Confinement>,
    is_induction: bool,
    /// For a JUnit test: the arguments of the runner, which is the entry in the place of the target.
    runner_arguments: Option<Vec<String>>,
}

impl Check {
    pub fn new(mut config: Config) -> Self {
        config.expand_listener_aliases();
        let (stop, own_listeners, role) = Default::default();
        Self {
            config,
            stop,
            own_listeners,
            role,
            located: None,
            confinement: None,
            is_induction: false,
            runner_arguments: None,
        }
    }

    /// A check of somebody else's program, which took `spent` of the time limit to find and compile.
    pub(crate) fn confined(
        config: Config,
        located: Located,
        spent: Duration,
        confinement: Confinement,
    ) -> Self {
        Self { located: Some((located, spent)), confinement: Some(confinement), ..Self::new(config) }
    }

    /// A check of the runner of JUnit tests. The report names the target, which is the test.
    pub(crate) fn of_test(config: Config, located: Located, runner_arguments: Vec<String>) -> Self {
        Self {
            located: Some((located, Duration::ZERO)),
            runner_arguments: Some(runner_arguments),
            ..Self::new(config)
        }
    }

    /// Adds a listener beside those that the configuration names.
    pub fn with_listener(mut self, listener: impl Listener) -> Self {
        self.own_listeners.add(listener);
        self
    }

    /// Raising `stop` ends the check as incomplete.
    pub fn stopped_by(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Runs the check. Bad input is a verdict like any other.
    pub fn run(&self) -> Report {
        self.run_observed(&())
    }

    pub fn run_observed(&self, observer: &dyn Observer) -> Report {
        self.run_from(&mut Shelf::default(), observer)
    }

    /// Uses the classes on `shelf` if they suit it, and leaves its own there.
    pub(crate) fn run_from(&self, shelf: &mut Shelf, observer: &dyn Observer) -> Report {
        shelf.forget_activity();
        let spent = self.located.as_ref().map_or(Duration::ZERO, |located| located.1);
        let clock = Instant::now().checked_sub(spent).unwrap_or_else(Instant::now);
        let mut report = self.blank_report();
        let fill = || match self.config.get(keys::LINEARIZE) {
            _ if self.is_induction => self.prove(&mut report, clock, observer),
            Ok(false) => self.fill(&mut report, clock, shelf, observer),
            Ok(true) | Err(_) => self.linearize(&mut report, clock, observer),
        };
        let filled = panic::catch_unwind(AssertUnwindSafe(fill));
        if filled.is_err() {
            *shelf = Shelf::default();
        }
        if let Err(fault) = filled.unwrap_or_else(|payload| Err(defect(&*payload))) {
            report.verdict = fault.into();
        }
        report.statistics.elapsed = clock.elapsed();
        report
    }

    /// Fails if some key has a value that no program could be checked with.
    pub(crate) fn validate(&self) -> Result<(), Fault> {
        Plan::read(&self.config, &Budget::read(&self.config, Arc::default())?)?;
        Selection::read(&self.config, &mut machine_settings::read(&self.config)?)?;
        Formulas::read(&self.config).and(self.config.get(keys::SOURCE_ENCODING)).map(drop)
    }

    /// What is known before the program is found.
    pub(crate) fn blank_report(&self) -> Report {
        let mut report = Report::new(Subject {
            class: self.config.get(keys::TARGET).unwrap_or_default().to_owned(),
            method: self
                .config
                .get(keys::TARGET_ENTRY)
                .and_then(|entry| entry.split('(').next())
                .unwrap_or("main")
                .to_owned(),
            arguments: self.config.arguments(),
            configuration: self.config.entries().map(|(key, value)| (key.into(), value.into())).collect(),
            configuration_files: self.config.files().iter().map(|file| shown(file)).collect(),
            ..Subject::default()
        });
        report.warnings.extend_from_slice(self.config.warnings());
        report
    }

    fn fill(
        &self,
        report: &mut Report,
        started: Instant,
        shelf: &mut Shelf,
        observer: &dyn Observer,
    ) -> Result<(), Fault> {
        let mut budget = Budget::read(&self.config, self.stop.clone())?;
        budget.started = started;
        let plan = Plan::read(&self.config, &budget)?;
        let mut settings = machine_settings::read(&self.config)?;
        budget.constrain(&mut settings);
        settings.is_test = self.runner_arguments.is_some();
        self.confinement.iter().for_each(|confinement| confinement.impose(&mut settings));
        settings.output_is_state = self.config.get(keys::REPORT_OUTCOMES)?;
        let mut selection = Selection::read(&self.config, &mut settings)?;
        selection.listeners.extend(&self.own_listeners);
        settings.observed = selection.listeners.observed();
        self.role.prepare(&mut settings);
        let formulas = Formulas::read(&self.config)?;
        report.properties = formulas.results().chain(selection.properties.iter().cloned()).collect();

        let located = self.find_program(&mut budget, observer, report)?;
        let program = shelf.program(&self.config, &located, settings)?;
        program.note_main_class(&located.class);
        let properties = Properties::bind(formulas, program, &located)?;
        stress::select(program, &self.entry(&located), &mut selection, report)?;
        report.subject.jdk = program.release().to_string();
        if !TESTED_RELEASES.contains(&program.release()) {
            let tested = listed(&TESTED_RELEASES.map(|release| release.to_string()));
            report
                .warnings
                .push(format!("JDK {} is untested. The tested releases are {tested}.", program.release()));
        }
        observer.started(report);

        let (shows_progress, finds_hangs) = (observer.wants_progress(), selection.finds_hangs);
        let searcher =
            Searcher { plan, budget: &budget, shows_progress, finds_hangs, hunts_for_races: false };
        let explored = self.explore(
            program,
            (&located, self.entry(&located)),
            &searcher,
            &selection,
            &properties,
            report,
        );
        linkage::warn_of_caught_errors(program, report);
        let users =
            program.classes().filter(|class| class.origin == Origin::User && !class.name.contains('$'));
        report.warnings.extend(users.filter_map(|class| located.stale_warning(&class.dotted_name())));
        explored
    }

    fn find_program(
        &self,
        budget: &mut Budget,
        observer: &dyn Observer,
        report: &mut Report,
    ) -> Result<Located, Fault> {
        let located = match &self.located {
            Some((located, _)) => located.clone(),
            None => locate(&self.config, &mut Compiler::default(), budget, &|note| observer.note(note))?,
        };
        report.subject.class.clone_from(&located.class);
        report.subject.class_file = Some(located.file.clone()).filter(|file| !file.is_empty());
        report.warnings.extend_from_slice(&located.warnings);
        if self.config.is_set(keys::REPORT_PROOF) {
            report.subject.digest =
                Some(report.subject.digest_while(&located.class_path, &|| budget.check())?);
        }
        Ok(located)
    }

    fn entry(&self, located: &Located) -> Entry {
        if let Some(arguments) = self.runner_arguments.clone() {
            return Entry { class: "interleaf.runner.Main".into(), method: None, arguments };
        }
        Entry {
            class: located.class.clone(),
            method: self.config.get(keys::TARGET_ENTRY).map(str::to_owned),
            arguments: self.config.arguments(),
        }
    }

    fn whole<'a, 'p>(
        &self,
        searcher: &'a Searcher<'a>,
        inspectors: &'a Inspectors<'a, Machine<'p>>,
        properties: &'a Properties,
    ) -> Result<Whole<'a, 'p>, Fault> {
        Ok(Whole {
            searcher,
            inspectors,
            properties,
            varies_surroundings: self.config.checks(keys::CHECK_SURROUNDINGS)?,
            explores_memory: self.config.explores_memory()?,
            is_patient: self.config.checks(keys::CHECK_PATIENCE)?,
        })
    }

    fn explore(
        &self,
        program: &Program,
        (located, entry): (&Located, Entry),
        searcher: &Searcher,
        selection: &Selection,
        properties: &Properties,
        report: &mut Report,
    ) -> Result<(), Fault> {
        let inspectors = [&selection.listeners as &dyn Inspector<Machine<'_>>];
        let machine = searcher.launch(program, &entry, selection.listeners.clone())?;
        let replayer = Replayer {
            config: &self.config,
            inspectors: &inspectors,
            properties,
            finds_hangs: selection.finds_hangs,
            budget: searcher.budget,
            located,
            encoding: self.config.get(keys::SOURCE_ENCODING)?,
            has_harness: self.confinement.as_ref().is_some_and(Confinement::has_harness),
            shrink_time: self.config.get(keys::REPORT_SHRINK_TIME)?.unwrap_or_default(),
        };
        if let Some(file) = self.config.get(keys::SCHEDULE_REPLAY) {
            return searcher.budget.watch(Allowance::STRICT, || replayer.replay(&machine, &file, report));
        }
        graph::add(&replayer, searcher, &machine, (&entry, &selection.listeners), report)?;
        replayer.list_outcomes(&Search { hangs: None, ..searcher.search(&inspectors) }, &machine, report)?;
        let whole = self.whole(searcher, &inspectors, properties)?;
        let (Verdicts { mut outcome, properties: verdicts }, varied) = whole.search(machine)?;
        report.warnings.extend(varied.iter().filter_map(Varied::warning));
        report.sections.extend(Varied::section(&varied));
        linkage::refuse_uncaught_error(program, &outcome.findings)?;
        // What follows runs steps again.
        outcome.system.mute(true);
        report.sections.extend(appendices::lasting_effects(&outcome.system));
        if outcome.is_proof() && searcher.budget.has_refused_memory() {
            outcome.ending = searcher.budget.out_of_memory().into();
        }
        let is_empty_proof = searcher.discount_empty_proof(&mut outcome);
        conclusion::conclude(&outcome, report);
        properties.conclude(verdicts, &outcome.ending, report)?;
        if is_empty_proof {
            report.properties.iter_mut().for_each(|property| property.status = PropertyStatus::Undecided);
            report
                .warnings
                .push("No execution was seen whole. Loosen the conditions of Verify.ignoreIf.".into());
        }
        if report.verdict == Verdict::Verified
            && report.properties.is_empty()
            && self.own_listeners.properties().next().is_none()
        {
            report.verdict = Verdict::Incomplete(NO_PROPERTY.into());
        }
        if self.role.wants_only_verdict() {
            report
                .errors
                .extend(outcome.findings.iter().map(|finding| Counterexample::from(&finding.violation)));
            return Ok(());
        }
        if program.settings.probing == Probing::Branches {
            coverage::describe(program, &self.config, report)?;
        }
        if report.verdict == Verdict::Verified && !program.settings.is_test {
            extent::describe(program, report, replayer.has_harness);
            self.role.verified(program, located, &self.config);
        }
        replayer.explain(&mut outcome.system, &outcome.findings, report);
        if let Some((finding, error)) = outcome.findings.first().zip(report.errors.first_mut()) {
            error.notes.extend(whole.mend(&mut outcome.system, finding));
        }
        report.sections.extend(selection.stress.iter().map(|test| stress::section(test, &whole, &outcome)));
        if !self.config.is_set(keys::JUNIT_SECONDS) {
            report.sections.extend(searcher.explain(&mut outcome));
        }
        for (error, number) in report.errors.iter().zip(1..) {
            report.sections.extend(selection.histories.iter().map(|history| history.section(number, error)));
        }
        Ok(())
    }
}

fn defect(panic: &(dyn Any + Send)) -> Fault {
    let text =
        panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    Fault::Unsupported(format!(
        "interleaf has a defect, which says nothing about the program: {}",
        text.unwrap_or("it panicked")
    ))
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
