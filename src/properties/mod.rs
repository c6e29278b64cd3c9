//! The user's invariants and formulas, tied to the program that they speak of.

mod bind;
mod evaluate;
mod foresight;
mod invariants;
mod keys;
mod names;
mod term;
mod vacuity;
mod watch;

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use interleaf_jvm::{Cell, Class, ClassId, Location, Machine, Origin, Program, Span, What};
use interleaf_scheduler::{
    Choice, Ending, Fault, Finding, Inspectors, Outcome, Search, ShrinkBudget, Violation, shrink,
    shrink_judged,
};
use interleaf_temporal::syntax::{Expr, Source};
use interleaf_temporal::{Fairness, Judgement, Kind, Observation, Observer, Specification, Verdict};
use rustc_hash::{FxHashMap, FxHashSet};

use self::bind::{Binder, Scope};
use self::evaluate::{Cause, Evaluator, Obstacle};
use self::foresight::{Lessons, Seer};
pub use self::keys::Formulas;
use self::term::{Place, Term};
use self::vacuity::Implication;
pub use self::watch::{Turn, Watch};
use crate::locate::Located;
use crate::report::{self, PropertyStatus, Report};
use crate::spelling::nearest;

const REMEDY: &str = "Guard what it reads there, as in initialized(Class) -> ...";

/// The conditions of one property, or the one expression of a label.
struct Bound {
    terms: Vec<Term>,
    classes: Vec<ClassId>,
    implications: Vec<Implication>,
    /// For each location, a bit for each term that has read it in some state.
    ever_read: Mutex<FxHashMap<Location, u64>>,
}

/// The unknown conditions by their numbers, and all that was read to find them.
type Obstacles = (Vec<(usize, Obstacle)>, FxHashSet<Cell>);

/// A search's outcome, and its verdict on each property.
type Verdicts<'p> = (Outcome<Machine<'p>>, Vec<Verdict>);

pub struct Properties {
    formulas: Formulas,
    /// One for each of the formulas' properties.
    conditions: Vec<Bound>,
    labels: Vec<(String, Bound)>,
    /// The threads that properties name, and the names that threads have been seen to have.
    named_threads: Vec<(String, Place)>,
    seen_threads: Mutex<BTreeSet<String>>,
    main: ClassId,
    lessons: Mutex<Lessons>,
}

impl Properties {
    /// Also changes the program's settings, so that its steps hide nothing that the properties can see.
    pub(crate) fn bind(formulas: Formulas, program: &mut Program, located: &Located) -> Result<Self, Fault> {
        let main = program.load(&located.class.replace('.', "/"))?;
        let scope =
            Scope { program, main, class_path: &located.class_path, definitions: &formulas.definitions };
        let (mut regions, mut named_threads) = (Vec::new(), Vec::new());
        let mut bind = |source: &Source, exprs: &[Expr], is_condition: bool| -> Result<Bound, Fault> {
            let mut binder = Binder::new(&scope, source);
            let term = |expr| if is_condition { binder.condition(expr) } else { binder.value(expr) };
            let terms = exprs.iter().map(term).collect::<Result<Vec<_>, _>>()?;
            if is_condition || formulas.labels_a_graph {
                regions.append(&mut binder.mentions.regions);
            }
            if is_condition {
                named_threads.append(&mut binder.mentions.threads);
            }
            let (classes, implications) =
                (binder.mentions.classes.into_iter().collect(), Implication::all_in(&terms));
            Ok(Bound { terms, classes, implications, ever_read: Mutex::default() })
        };

        let (mut conditions, mut labels) = (Vec::new(), Vec::new());
        for (name, (source, expr)) in &formulas.definitions {
            labels.push((name.clone(), bind(source, std::slice::from_ref(expr), false)?));
        }
        for property in &formulas.properties {
            conditions.push(bind(&property.source, &property.conditions, true)?);
            if let Some(name) = property.source.key.strip_prefix("property.invariant.") {
                labels.push((name.to_owned(), bind(&property.source, &property.conditions, false)?));
            }
        }

        let needs_fairness = formulas.properties.iter().any(|property| property.kind != Kind::Invariant);
        let main = main.id;
        let settings = &mut program.settings;
        settings.observe_locks |= needs_fairness && formulas.fairness != Fairness::None;
        settings.watch_from_start |= conditions.iter().any(|bound| !bound.terms.is_empty())
            || formulas.labels_a_graph && !labels.is_empty();
        // Fairness tells every thread from the others.
        settings.merges_equivalent_states &= conditions.is_empty();
        settings.watched_regions.append(&mut regions);
        let (seen_threads, lessons) = Default::default();
        Ok(Properties { formulas, conditions, labels, named_threads, seen_threads, main, lessons })
    }

    fn evaluator<'a, 'p>(&'a self, machine: &'a mut Machine<'p>, bound: &'a Bound) -> Evaluator<'a, 'p> {
        Evaluator::new(machine, Seer::new(&self.lessons, self.main), &bound.classes)
    }

    fn obstacles(&self, machine: &mut Machine<'_>, property: usize) -> Result<Obstacles, Fault> {
        let bound = &self.conditions[property];
        let (mut evaluator, mut obstacles) = (self.evaluator(machine, bound), Vec::new());
        for (number, term) in bound.terms.iter().enumerate() {
            obstacles.extend(evaluator.truth(term)?.err().map(|obstacle| (number, obstacle)));
        }
        Ok((obstacles, std::mem::take(&mut evaluator.reads)))
    }

    fn specification<'p>(&self) -> Specification<'_, Machine<'p>> {
        Specification {
            properties: &self.formulas.properties,
            fairness: self.formulas.fairness,
            observer: self,
        }
    }

    pub fn has_any(&self) -> bool {
        !self.conditions.is_empty()
    }

    /// Runs `search`, or in its place the one that the properties need. Gives a verdict for each of them.
    pub fn search<'p>(&self, search: &Search<Machine<'p>>, machine: Machine<'p>) -> Verdicts<'p> {
        if self.conditions.is_empty() {
            return (search.run(machine), Vec::new());
        }
        let machine = match (!machine.spans_all()).then(|| machine.fork_over(Span::All)) {
            Some(Err(fault)) => {
                let undecided = vec![Verdict::Undecided; self.conditions.len()];
                return (search.supervise(machine, |_, _| (Vec::new(), fault.into())), undecided);
            }
            Some(Ok(fork)) => fork,
            None => machine,
        };
        if self.suits_ordinary_search(&search.options) {
            self.search_invariants(search, machine)
        } else {
            self.specification().check(search, machine)
        }
    }

    fn note_thread_names(&self, machine: &mut Machine<'_>) {
        if self.named_threads.is_empty() {
            return;
        }
        let mut seen = self.seen_threads.lock().unwrap_or_else(PoisonError::into_inner);
        if self.named_threads.iter().any(|(name, _)| !seen.contains(name)) {
            seen.extend(machine.inquiry().threads().into_iter().map(|(_, name)| name));
        }
    }

    /// Which of these properties a finding violates, unless it is a listener's.
    fn property_of(&self, finding: &Finding) -> Option<usize> {
        let Violation { property: class, identity, .. } = &finding.violation;
        let mut properties = self.formulas.properties.iter();
        properties
            .position(|property| property.kind.class_name() == class && property.source.key == *identity)
    }

    /// `None` if the finding is a listener's.
    pub(crate) fn watch(&self, finding: &Finding) -> Option<Watch<'_>> {
        let property = self.property_of(finding)?;
        Some(Watch::new(
            self,
            &self.conditions[property],
            self.formulas.properties[property].kind == Kind::Invariant,
        ))
    }

    /// Replays a finding of one of these properties. `None` if it is another's, or is no violation.
    pub fn judge(&self, machine: &mut Machine<'_>, finding: &Finding) -> Result<Option<Judgement>, Fault> {
        let Some(property) = self.property_of(finding) else { return Ok(None) };
        machine.rewind_to_start();
        let judgement = self.specification().judge(machine, property, &finding.path, &finding.cycle);
        machine.rewind_to_start();
        judgement
    }

    /// A finding for each property that a run violates.
    pub fn judge_all(
        &self,
        machine: &mut Machine<'_>,
        path: &[Choice],
        cycle: &[Choice],
    ) -> Result<Vec<Finding>, Fault> {
        let mut findings = Vec::new();
        for property in 0..self.conditions.len() {
            let judgement = self.specification().judge(machine, property, path, cycle);
            machine.rewind_to_start();
            findings.extend(judgement?.map(|Judgement { violation, .. }| Finding {
                violation,
                path: path.into(),
                cycle: cycle.into(),
            }));
        }
        Ok(findings)
    }

    /// Shrinks any finding, with these properties or else the listeners as the judge.
    pub fn shrink<'p>(
        &self,
        machine: &mut Machine<'p>,
        inspectors: &Inspectors<Machine<'p>>,
        finding: Finding,
        budget: ShrinkBudget,
    ) -> Finding {
        machine.rewind_to_start();
        let Some(property) = self.property_of(&finding) else {
            return shrink(machine, inspectors, finding, budget);
        };
        let judge = |machine: &mut Machine<'p>, path: &[Choice], cycle: &[Choice]| {
            Some(self.specification().judge(machine, property, path, cycle).ok()??.violation)
        };
        shrink_judged(machine, &judge, finding, budget)
    }

    /// The named expressions, with their values in the current state. Like a step, this may end the round.
    pub fn labels(&self, machine: &mut Machine<'_>) -> Result<Vec<report::Label>, Fault> {
        let label = |(name, bound): &(String, Bound)| {
            Ok(report::Label {
                name: name.clone(),
                value: self.evaluator(machine, bound).show(&bound.terms[0])?,
            })
        };
        self.labels.iter().map(label).collect()
    }

    /// Adds the verdicts to a report. Fails if a whole search met no thread of a name that is asked for.
    pub fn conclude(
        &self,
        verdicts: Vec<Verdict>,
        ending: &Ending,
        report: &mut Report,
    ) -> Result<(), Fault> {
        let seen = self.seen_threads.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((name, place)) = self.named_threads.iter().find(|(name, _)| !seen.contains(name)) {
            let near = nearest(name, seen.iter().map(String::as_str));
            let hint = near.map_or(String::new(), |near| format!("; did you mean \"{near}\"?"));
            let error = place.error(format!("no thread was seen with this name{hint}"));
            if *ending == Ending::Exhausted {
                return Err(error.into());
            }
            report.warnings.push(error.to_string());
        }
        let results = report.properties.iter_mut().filter(|result| result.key.is_some());
        for ((result, verdict), bound) in results.zip(verdicts).zip(&self.conditions) {
            let key = result.key.as_deref().unwrap_or_default();
            let idle = bound.implications.iter().find_map(Implication::complaint);
            result.status = match (verdict, idle) {
                (Verdict::Holds, None) => PropertyStatus::Holds,
                (Verdict::Violated, _) => PropertyStatus::Violated,
                (Verdict::Undecided, _) => PropertyStatus::Undecided,
                (Verdict::Holds, Some(idle)) => {
                    report.warnings.push(format!("{key} holds vacuously: {idle}"));
                    PropertyStatus::Vacuous
                }
                (Verdict::Vacuous(why), _) => {
                    report.warnings.push(why);
                    PropertyStatus::Vacuous
                }
                (Verdict::Unjudged(obstacles), _) => {
                    let clause =
                        |(why, &count)| format!("in {} where {why}", report::counted(count, "state"));
                    let clauses: Vec<_> = obstacles.iter().map(clause).collect();
                    report
                        .warnings
                        .push(format!("{key} cannot be judged {}. {REMEDY}", clauses.join("; nor ")));
                    if report.verdict == report::Verdict::Verified {
                        let states = report::counted(obstacles.values().sum::<usize>(), "state");
                        report.verdict =
                            report::Verdict::Incomplete(format!("{key} cannot be judged in {states}"));
                    }
                    PropertyStatus::Undecided
                }
            };
        }
        if self.formulas.properties.iter().any(|property| property.kind != Kind::Invariant) {
            report.assumptions.extend(assumption(self.formulas.fairness).map(str::to_owned));
        }
        Ok(())
    }
}

fn assumption(fairness: Fairness) -> Option<&'static str> {
    match fairness {
        Fairness::None => None,
        Fairness::Weak => Some("A thread that stays enabled runs in the end (property.fairness=weak)."),
        Fairness::Strong => {
            Some("A thread that is enabled again and again runs in the end (property.fairness=strong).")
        }
    }
}

impl<'p> Observer<Machine<'p>> for Properties {
    fn observe(&self, machine: &mut Machine<'p>, property: usize) -> Result<Observation, Fault> {
        self.note_thread_names(machine);
        let bound = &self.conditions[property];
        let (mut evaluator, mut observation) = (self.evaluator(machine, bound), Observation::default());
        for (bit, term) in bound.terms.iter().enumerate() {
            match evaluator.truth(term)? {
                Ok(truth) => observation.conditions |= u64::from(truth) << bit,
                Err(_) => observation.unknown |= 1 << bit,
            }
            let mut ever_read = bound.ever_read.lock().unwrap_or_else(PoisonError::into_inner);
            for cell in evaluator.reads.drain() {
                *ever_read.entry(cell.location).or_default() |= 1 << bit;
            }
        }
        bound.implications.iter().try_for_each(|implication| implication.watch(&mut evaluator))?;
        Ok(observation)
    }

    fn obstacle(&self, machine: &mut Machine<'p>, property: usize) -> Result<String, Fault> {
        let Some((_, Obstacle { class, cause })) = self.obstacles(machine, property)?.0.into_iter().next()
        else {
            return Ok("a class is not initialised".into());
        };
        let class = machine.program.class(class).dotted_name().replace('$', ".");
        Ok(match cause {
            Cause::Unforeseeable(excuse) => {
                format!("{class} is not initialised, and its initialiser {}", excuse.text)
            }
            Cause::Throws(problem) => format!("{class} is not initialised, and {problem}"),
        })
    }

    fn disturbs(
        &self,
        machine: &mut Machine<'p>,
        property: usize,
        choice: Choice,
        is_last: bool,
    ) -> Result<bool, Fault> {
        let (obstacles, reads) = self.obstacles(machine, property)?;
        // It takes a change to mend a null, and the states before that have nothing to judge.
        let matters = |cause: &Cause| !is_last || matches!(cause, Cause::Unforeseeable(_));
        let unknown = obstacles.iter().filter(|(_, obstacle)| matters(&obstacle.cause));
        let unknown: u64 = unknown.map(|(bit, _)| 1 << bit).sum();
        let ever_read = self.conditions[property].ever_read.lock().unwrap_or_else(PoisonError::into_inner);
        let view = machine.view();
        let has_begun = view.thread_count() > 1 || view.is_initialized(view.program.class(self.main));
        let is_read = |location| {
            (has_begun || location != Cell::THREADS.location)
                && ever_read.get(&location).is_some_and(|readers| readers & unknown != 0)
        };
        Ok(machine.disturbs(choice, is_read, &reads))
    }

    fn remarks(&self, machine: &mut Machine<'p>, property: usize) -> Result<Vec<String>, Fault> {
        let (program, bound) = (machine.program, &self.conditions[property]);
        let mut evaluator = self.evaluator(machine, bound);
        bound.terms.iter().try_for_each(|term| evaluator.truth(term).map(drop))?;
        let foreseen = evaluator.seer.foreseen.iter().map(|&class| program.class(class));
        let names: BTreeSet<_> =
            foreseen.filter(|class| class.origin == Origin::User).map(Class::dotted_name).collect();
        let remark = |name: String| {
            let name = name.replace('$', ".");
            format!(
                "{name} is not initialised yet, so its static fields are read as its initialiser will leave them."
            )
        };
        Ok(names.into_iter().map(remark).collect())
    }

    fn changes_anything(&self, machine: &mut Machine<'p>, choice: Choice) -> bool {
        let is_idle =
            |what: &What| matches!(what, What::Read(..) | What::FailToLock(_) | What::Sleep | What::TimeOut);
        machine.rehearse(choice).iter().any(|happening| match happening.what {
            What::Write(cell, value) => !machine.view().holds_already(cell, value),
            ref what => !is_idle(what),
        })
    }

    fn threads(&self, machine: &Machine<'p>) -> Vec<(u32, String)> {
        machine.view().live_threads().map(|thread| (thread.index, thread.name)).collect()
    }
}
