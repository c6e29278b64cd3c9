//! Checks the check: verifies a program, then seeds one fault at a time and sees whether each is caught.

mod mutant;
mod table;
mod trials;

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use interleaf_jvm::{Mutation, MutationKind, Probing, Program, Settings};
use interleaf_listeners::RaceDetector;
use interleaf_scheduler::Fault;

use super::machine_settings::class_choice;
use super::{Check, Observer};
use crate::Config;
use crate::config::keys;
use crate::locate::Located;
use crate::report::{Report, Verdict, counted};
use mutant::{Fate, Mutant};

/// A fault can make the state space endless. Unless a limit is set, a mutant gets this long at least,
const LEAST_TIME: Duration = Duration::from_secs(10);
/// or this many times as long as the original took.
const TIME_FACTOR: u32 = 20;

pub const NOTHING_TO_SEED: &str = "no kind of fault applies to the code of";

/// What only makes sense for one program, and so needs `mutate.only`.
const SINGLE_KEYS: [&str; 3] =
    [keys::SCHEDULE_SAVE.name, keys::SCHEDULE_REPLAY.name, keys::REPORT_GRAPH.name];

/// A check's part in a run of [`Check::mutate`].
#[derive(Default)]
pub(super) enum Role {
    #[default]
    Plain,
    /// Leaves its mutants here, if it is verified.
    Original(Arc<OnceLock<Brood>>),
    Mutant {
        mutation: Mutation,
        wants_trace: bool,
    },
}

/// The mutants of one program.
pub(super) struct Brood {
    located: Located,
    mutants: Vec<Mutant>,
}

impl Role {
    pub fn prepare(&self, settings: &mut Settings) {
        match self {
            Self::Plain => {}
            Self::Original(_) => settings.probing = settings.probing.max(Probing::Lines),
            Self::Mutant { mutation, .. } => {
                settings.observed.races |= mutation.kind == MutationKind::DropVolatile;
                settings.mutation = Some(mutation.clone());
            }
        }
    }

    pub fn wants_only_verdict(&self) -> bool {
        matches!(self, Self::Mutant { wants_trace: false, .. })
    }

    pub fn verified(&self, program: &Program, located: &Located, config: &Config) {
        if let Self::Original(brood) = self {
            let is_chosen = class_choice(config, keys::MUTATE_INCLUDE, keys::MUTATE_EXCLUDE);
            brood.get_or_init(|| Brood {
                located: located.clone(),
                mutants: mutant::list(program, located, config, is_chosen),
            });
        }
    }

    /// A proof is about the `methods` of one class, and about no wake-up.
    pub fn proved(&self, program: &Program, located: &Located, config: &Config, methods: &[String]) {
        use MutationKind::{DropVolatile, DropWake, WakeOne, WakeOneEverywhere};
        if let Self::Original(brood) = self {
            let mut mutants = mutant::list(program, located, config, |class| class.name == located.class);
            mutants.retain(|Mutant { mutation, .. }| match mutation.kind {
                DropWake | WakeOne | WakeOneEverywhere => false,
                kind => kind == DropVolatile || methods.contains(&mutation.member),
            });
            for (mutant, number) in mutants.iter_mut().zip(1..) {
                (mutant.number, mutant.mutation.is_reached) = (number, true);
            }
            brood.get_or_init(|| Brood { located: located.clone(), mutants });
        }
    }
}

impl Check {
    /// Verifies the program, and then checks it again with each fault that can be seeded in it.
    /// The verdict is [`Verdict::Mutants`], unless the program as it is has another than `Verified`.
    pub fn mutate(&self, observer: &dyn Observer) -> Report {
        let clock = Instant::now();
        let only = match self.chosen_mutant() {
            Ok(only) => only,
            Err(fault) => return fault.into(),
        };
        let brood = Arc::default();
        let mut report =
            self.variant(Role::Original(Arc::clone(&brood)), &SINGLE_KEYS).run_observed(observer);
        let Some(brood) = brood.get().filter(|_| report.verdict == Verdict::Verified) else {
            report
                .warnings
                .push("No fault was seeded, as the program must first be verified as it is.".into());
            return report;
        };
        let time = LEAST_TIME.max(report.statistics.elapsed * TIME_FACTOR);
        let filled = match only {
            Some(number) => self.trace_one(brood, number, time, &mut report),
            None => self.try_all(brood, time, observer, &mut report),
        };
        if let Err(fault) = filled {
            report.verdict = fault.into();
        }
        report.statistics.elapsed = clock.elapsed();
        report
    }

    fn chosen_mutant(&self) -> Result<Option<usize>, Fault> {
        let config = &self.config;
        if config.is_set(keys::REPORT_PROOF) {
            return Err(config.invalid(
                keys::REPORT_PROOF,
                "seeding faults proves nothing. Run the check without `mutate`.",
            ));
        }
        let only = config.get(keys::MUTATE_ONLY)?;
        match SINGLE_KEYS.iter().find(|key| only.is_none() && config.is_set(key)) {
            Some(key) => Err(config.invalid(key, "this is about one program. Choose a mutant with --only.")),
            None => Ok(only),
        }
    }

    fn try_all(
        &self,
        brood: &Brood,
        time: Duration,
        observer: &dyn Observer,
        report: &mut Report,
    ) -> Result<(), Fault> {
        if brood.mutants.is_empty() {
            let is_filtered =
                [keys::MUTATE_INCLUDE, keys::MUTATE_EXCLUDE].iter().any(|key| self.config.is_set(key));
            let classes = if is_filtered { "the chosen classes" } else { "the program" };
            return Err(Fault::Limit(format!("{NOTHING_TO_SEED} {classes}")));
        }
        observer.note(&format!("verified as it is; trying {}", counted(brood.mutants.len(), "mutant")));
        let fates = trials::run(self, brood, time, observer.wants_progress())?;
        table::conclude(&brood.mutants.iter().zip(fates).collect::<Vec<_>>(), report);
        Ok(())
    }

    fn trace_one(
        &self,
        brood: &Brood,
        number: usize,
        time: Duration,
        report: &mut Report,
    ) -> Result<(), Fault> {
        let mutant = brood.mutants.iter().find(|mutant| mutant.number == number).ok_or_else(|| {
            let mutants = counted(brood.mutants.len(), "mutant");
            self.config
                .invalid(keys::MUTATE_ONLY, format!("there is no mutant {number}: the table has {mutants}."))
        })?;
        let mut check = self.of_mutant(mutant, &brood.located, true);
        check.config.limit_time(time);
        *report = Report { started: report.started, ..check.run() };
        if !matches!(report.verdict, Verdict::BadInput(_)) {
            table::conclude(&[(mutant, Fate::of(report))], report);
        }
        Ok(())
    }

    fn variant(&self, role: Role, cleared_keys: &[&str]) -> Check {
        let mut config = self.config.clone();
        cleared_keys.iter().filter(|key| self.config.is_set(key)).for_each(|key| config.set(key, ""));
        Check {
            runner_arguments: None,
            config,
            stop: Arc::clone(&self.stop),
            own_listeners: self.own_listeners.clone(),
            role,
            located: self.located.clone(),
            confinement: self.confinement.clone(),
            is_induction: self.is_induction,
        }
    }

    fn of_mutant(&self, mutant: &Mutant, located: &Located, wants_trace: bool) -> Check {
        let mutation = &mutant.mutation;
        let role = Role::Mutant { mutation: mutation.clone(), wants_trace };
        let unwanted =
            [keys::SEARCH_MULTIPLE_ERRORS.name, keys::REPORT_OUTCOMES.name, keys::VM_TREE_OUTPUT.name];
        let mut check = self.variant(role, if wants_trace { &[] } else { &unwanted });
        check.located = Some((located.clone(), Duration::ZERO));
        // A field that does not race once it is plain orders nothing, so races elsewhere are not this fault's.
        let only_field = Some(format!("{}.{}", mutation.class, mutation.member));
        match mutation.kind {
            MutationKind::DropVolatile => check.with_listener(RaceDetector { only_field, includes: None }),
            _ => check,
        }
    }
}
