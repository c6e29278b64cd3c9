//! `interleaf linearize`: checks a class against what its calls do one at a time, with no harness.

mod campaign;
mod java;
mod learning;
mod lincheck;
mod oracle;
mod repertoire;
mod scenarios;
mod values;

use std::sync::Arc;
use std::time::Instant;

use interleaf_jvm::{Listener, Probing, Program, Reduction, Settings, has_shortcuts};
use interleaf_listeners::{Deadlock, History, Linearizability, Unexplained};
use interleaf_scheduler::Fault;
use serde_json::json;

use super::selection::Selection;
use super::{Check, Observer, coverage, machine_settings};
use crate::Config;
use crate::budget::Budget;
use crate::compiler::Compiler;
use crate::config::keys;
use crate::locate::{Located, locate};
use crate::properties::{Formulas, Properties};
use crate::report::{Block, PropertyResult, PropertyStatus, Report, Section, Verdict, counted, write_file};
use crate::search::{Plan, Searcher};
use campaign::{Campaign, Memory, Trial};
use java::JavaProgram;
use oracle::Oracle;
use repertoire::{Reader, Repertoire};
use scenarios::{Scenario, Size};

const STATEMENT: &str = "Some order of the calls, made one at a time, explains every result and every wait.";

fn open(located: &Located, mut settings: Settings) -> Result<Program, Fault> {
    if has_shortcuts(&located.class.replace('.', "/")) {
        settings.reduction = Reduction::Reference;
    }
    located.open(settings)
}

fn reader<'a>(config: &'a Config, program: &'a Program, located: &Located) -> Result<Reader<'a>, Fault> {
    Reader::new(config, program, program.load(&located.class.replace('.', "/"))?)
}

impl Check {
    pub(super) fn linearize(
        &self,
        report: &mut Report,
        started: Instant,
        observer: &dyn Observer,
    ) -> Result<(), Fault> {
        let config = &self.config;
        self.refuse_keys_of_programs()?;
        report.subject.method.clear();
        let mut budget = Budget::read(config, self.stop.clone())?;
        budget.started = started;
        let plan = Plan::read(config, &budget)?;
        let mut settings = machine_settings::read(config)?;
        budget.constrain(&mut settings);
        self.confinement.iter().for_each(|confinement| confinement.impose(&mut settings));
        if self.confinement.is_some() {
            // A submission must not narrow the search that judges it.
            settings.trusted = Arc::new(|_| false);
        }
        let ear = learning::Ear::default().observes();
        let plain = Settings {
            observed: ear.clone(),
            probing: Probing::default(),
            spurious_wakeups: false,
            keeps_tree_output: false,
            ..settings.clone()
        };
        let selection = self.other_listeners(&mut settings)?;
        settings.observed = selection.listeners.observed().and(ear);
        self.role.prepare(&mut settings);
        let own = PropertyResult {
            class: Linearizability::NAME.into(),
            key: None,
            statement: STATEMENT.into(),
            status: PropertyStatus::Undecided,
        };
        report.properties = [own].into_iter().chain(selection.properties.iter().cloned()).collect();

        let located = self.find_program(&mut budget, observer, report)?;
        report.warnings.extend(located.stale_warning(&located.class));
        let mut program = open(&located, settings)?;
        let properties = Properties::bind(Formulas::read(config)?, &mut program, &located)?;
        report.subject.jdk = program.release().to_string();
        let subject = reader(config, &program, &located)?;
        let (repertoire, scenario) = match config.get(keys::LINEARIZE_SCENARIO) {
            Some(text) => {
                let mut repertoire =
                    Repertoire { constructions: subject.constructions()?, ..Repertoire::default() };
                let scenario =
                    Scenario::parse(keys::LINEARIZE_SCENARIO.name, text, &subject, &mut repertoire)?;
                (repertoire, Some(scenario))
            }
            None => (subject.repertoire()?, None),
        };
        subject.define(&repertoire)?;

        // A mutant is held to what the original does.
        let other = self.other_specification(&located, &mut budget, observer)?;
        let model =
            (other.is_some() || program.settings.mutation.is_some() || program.settings.spurious_wakeups)
                .then(|| other.as_ref().unwrap_or(&located));
        let model = model.map(|located| Ok::<_, Fault>((open(located, plain)?, located))).transpose()?;
        model
            .iter()
            .try_for_each(|(program, located)| reader(config, program, located)?.define(&repertoire))?;
        observer.started(report);

        let searcher = Searcher {
            plan,
            budget: &budget,
            shows_progress: observer.wants_progress(),
            finds_hangs: selection.finds_hangs,
            hunts_for_races: false,
        };
        let names = Arc::new(subject.names(&repertoire));
        let mut campaign = Campaign {
            check: self,
            program: &program,
            searcher: &searcher,
            selection: &selection,
            properties: &properties,
            repertoire: &repertoire,
            oracle: Oracle::new(&searcher, model.as_ref().map_or(&program, |model| &model.0), names.clone())?,
            names,
            blank: report.clone(),
            states: 0,
            bound: None,
            sampled: None,
            memory: Memory::AsConfigured,
        };
        let filled = self.conduct(&mut campaign, scenario, &located, report);
        report.statistics.new_states = campaign.states;
        if report.verdict != Verdict::Violated {
            describe_bound(&campaign, other.as_ref(), report);
        }
        filled
    }

    fn refuse_keys_of_programs(&self) -> Result<(), Fault> {
        let config = &self.config;
        config.get(keys::LINEARIZE)?;
        let is_foreign = |key: &&str| {
            key.starts_with("property.")
                || [keys::REPORT_OUTCOMES.name, keys::REPORT_GRAPH.name, keys::TARGET_ENTRY.name]
                    .contains(key)
        };
        if let Some(key) = config.entries().map(|entry| entry.0).find(is_foreign) {
            Err(config.invalid(key, "this is about a program with a main. Write one with --program."))
        } else if let Some(word) = config.arguments().first() {
            Err(Fault::BadInput(format!(
                "{word} follows the class. Put options first, and give a constructor's arguments with --constructor."
            )))
        } else if config.is_set(keys::SCHEDULE_REPLAY) && !config.is_set(keys::LINEARIZE_SCENARIO) {
            Err(config
                .invalid(keys::SCHEDULE_REPLAY, "add the --scenario that the report of this schedule gave"))
        } else {
            Ok(())
        }
    }

    /// Threads that wait for ever are judged by the specification, and are no deadlock by themselves.
    fn other_listeners(&self, settings: &mut Settings) -> Result<Selection, Fault> {
        let mut config = self.config.clone();
        for key in [keys::SEARCH_PROPERTIES, keys::LISTENER] {
            config.set(
                key,
                Vec::from_iter(config.get(key).into_iter().filter(|name| name != Deadlock::NAME)).join(","),
            );
        }
        let mut selection = Selection::read(&config, settings)?;
        selection.listeners.extend(&self.own_listeners);
        Ok(Selection { finds_hangs: config.checks(keys::CHECK_HANGS)?, ..selection })
    }

    fn other_specification(
        &self,
        subject: &Located,
        budget: &mut Budget,
        observer: &dyn Observer,
    ) -> Result<Option<Located>, Fault> {
        let key = keys::LINEARIZE_SPECIFICATION;
        let Some(name) = self.config.get(key) else { return Ok(None) };
        // A student's classes must never stand in for the teacher's.
        let is_beside = self.confinement.is_none()
            && open(subject, Settings::default())?
                .find_class(&name.replace('.', "/"))
                .is_ok_and(|class| class.is_some());
        if is_beside {
            return Ok(Some(Located { class: name.into(), ..subject.clone() }));
        }
        let mut config = self.config.clone();
        config.set_for(key.name, keys::TARGET.name, name.into());
        locate(&config, &mut Compiler::default(), budget, &|note| observer.note(note)).map(Some)
    }

    fn conduct(
        &self,
        campaign: &mut Campaign,
        given: Option<Scenario>,
        located: &Located,
        report: &mut Report,
    ) -> Result<(), Fault> {
        let Trial { mut script, mut calls, report: found, history, .. } = match &given {
            Some(scenario) => {
                let mut script = scenario.script();
                let starts = &campaign.oracle.specification(scenario.calls().len())?.starts;
                script.constructions = (0..starts.len()).filter(|&index| !starts[index].is_empty()).collect();
                campaign.judge(campaign.searcher, script, scenario.calls().len())?
            }
            None => campaign.run()?,
        };
        let is_replay = self.config.is_set(keys::SCHEDULE_REPLAY);
        if found.verdict != Verdict::Violated && !is_replay || self.role.wants_only_verdict() {
            *report = found;
            if campaign.program.settings.probing == Probing::Branches {
                coverage::describe(campaign.program, &self.config, report)?;
            }
            if report.verdict == Verdict::Verified {
                self.role.verified(campaign.program, located, &self.config);
            }
            return Ok(());
        }
        if let Some(history) = history.filter(|_| given.is_none()) {
            let scenario = campaign.simplify(&history);
            (script, calls) = (scenario.script(), scenario.calls().len());
        }
        let (program, properties, others) = (campaign.program, campaign.properties, campaign.selection);
        let selection = Selection {
            listeners: campaign.listeners(calls)?,
            histories: others.histories.clone(),
            finds_hangs: others.finds_hangs,
            ..Selection::default()
        };
        let explored = self.explore(
            program,
            (located, script.entry()),
            campaign.searcher,
            &selection,
            properties,
            report,
        );
        if report.errors.is_empty() && !is_replay {
            // The time may have run out since.
            *report = found;
        } else {
            explored?;
        }
        let unexplained =
            report.errors.first().and_then(|error| error.finding.as_ref()?.get::<Unexplained>());
        unexplained
            .map(|found| found.history.clone())
            .map_or(Ok(()), |history| self.describe_failure(campaign, &history, located, report))
    }

    fn describe_failure(
        &self,
        campaign: &mut Campaign,
        history: &History,
        located: &Located,
        report: &mut Report,
    ) -> Result<(), Fault> {
        let (names, repertoire, program) = (campaign.names.clone(), campaign.repertoire, campaign.program);
        let arguments = &repertoire.constructions[history.construction].arguments;
        let (scenario, arguments) = (
            Scenario::of(history).text(&names),
            Vec::from_iter(arguments.iter().map(ToString::to_string)).join(", "),
        );
        let constructor =
            if arguments.is_empty() { String::new() } else { format!("--constructor '{arguments}' ") };
        let blocks = vec![Block::Verbatim(format!("To run it alone: {constructor}--scenario '{scenario}'"))];
        let calls = history.operations.iter().map(|operation| {
            let (ended, result) = operation.end.clone().unzip();
            json!({"thread": operation.slot, "call": names.calls[operation.call], "result": result, "began": operation.began, "ended": ended})
        });
        let data = json!({"constructor": arguments, "scenario": scenario, "calls": Vec::from_iter(calls), "is_stuck": history.is_stuck});
        report.sections.push(Section { data, ..Section::new("scenario", blocks) });

        if let Some(file) = self.config.get(keys::LINEARIZE_PROGRAM)? {
            let needs_times = !history.is_stuck
                && history.is_explained_untimed(&*campaign.oracle.specification(history.operations.len())?);
            let class = program.load(&located.class.replace('.', "/"))?;
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            write_file(&file, JavaProgram { program, class, repertoire, history, needs_times }.text(&name)?)?;
        }
        Ok(())
    }
}

fn describe_bound(campaign: &Campaign, other: Option<&Located>, report: &mut Report) {
    let (names, size) = (&campaign.names, |Size { calls, parallel, threads }| {
        let others =
            if parallel < calls { format!(", of which up to {parallel} are made by") } else { " by".into() };
        format!("{calls} calls{others} up to {threads} threads")
    });
    let model = other.map_or("the class itself".into(), |other| other.class.clone());
    let mut facts = vec![
        format!("objects: {}", names.constructions.join(", ")),
        format!("calls: {}", names.calls.join(", ")),
        format!("specification: {model}, with one call at a time"),
    ];
    facts.extend(
        campaign.bound.map(|bound| format!("searched whole: every scenario of up to {}", size(bound))),
    );
    facts.extend(campaign.bound.map(|_| "after the threads: at most one call".into()));
    facts.extend(campaign.sampled.map(|(sampled, count)| {
        format!("sampled: {} of {}", counted(count as usize, "execution"), size(sampled))
    }));
    let bound = campaign
        .bound
        .map(|bound| json!({"calls": bound.calls, "parallel": bound.parallel, "threads": bound.threads}));
    let data = json!({"objects": names.constructions, "calls": names.calls, "bound": bound, "sampled": campaign.sampled.map(|sampled| sampled.1)});
    report.sections.insert(0, Section { data, ..Section::new("scenarios", vec![Block::List(facts)]) });
    report.assumptions.extend(campaign.bound.map(|bound| {
        format!("A scenario has at most {} (linearize.calls, linearize.parallel).", size(bound))
    }));
    report.assumptions.extend(campaign.oracle.threaded_by.map(|call| {
        format!(
            "{} depends on its thread or on calls that wait, so the specification has threads too. A fault that shows when the calls begin one at a time is part of it.",
            names.calls[call]
        )
    }));
    report.warnings.extend(campaign.oracle.warnings());
}
