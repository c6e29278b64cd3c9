//! Collects all that a search can tell about a program.

use std::collections::BTreeSet;
use std::sync::Mutex;

use interleaf_jvm::{Listener, Machine, Value, View};
use interleaf_listeners::{Deadlock, Exception, Standstill, Uncaught, UncaughtException};
use interleaf_scheduler::{Ending, Event, Expansions, Inspector, Limits, Options, Violation, search};

/// `Runner.java` words violations and outcomes in the same way.
#[derive(Debug, Default, PartialEq)]
pub struct Behaviour {
    /// Exceptions by class and the user's line, and whether there is a deadlock.
    pub violations: BTreeSet<String>,
    /// Where the threads are, in each deadlock that stops them all.
    pub standstills: BTreeSet<String>,
    /// By field.
    pub races: BTreeSet<String>,
    /// What the threads saw, in each way that the program can end.
    pub outcomes: BTreeSet<String>,
}

impl Behaviour {
    pub fn note(&mut self, event: Event, machine: &mut Machine<'_>, class: &str) {
        let view = machine.view();
        let deadlocks = Deadlock.judge(event, &(), view);
        self.violations.extend(UncaughtException.judge(event, &(), view).iter().map(exception_name));
        self.violations.extend(deadlocks.iter().map(|_| "deadlock".into()));
        match event {
            Event::Expanded => {
                self.races.extend(view.races().iter().map(|race| race_name(machine, race.cell)))
            }
            // An atomic section that is stuck stops the other threads wherever they happen to be.
            Event::Ended if view.live_threads().any(|thread| thread.in_atomic_section) => {}
            Event::Ended => {
                self.standstills.extend(deadlocks.iter().map(standstill_name));
                self.outcomes.insert(outcome(view, class));
            }
            Event::Stepped(_) => {
                self.races.extend(view.unordered().iter().map(|race| race_name(machine, race.cell)))
            }
        }
    }

    /// Races aside, whether this has all that `other` has.
    pub fn covers(&self, other: &Self) -> bool {
        self.violations.is_superset(&other.violations)
            && self.standstills.is_superset(&other.standstills)
            && self.outcomes.is_superset(&other.outcomes)
    }

    pub fn ends_like(&self, other: &Self) -> bool {
        self.covers(other) && other.covers(self)
    }

    /// A line for each thing that either has, with the differences first.
    pub fn contrast(&self, name: &str, other: &Self, others_name: &str) -> String {
        let (own, others) = (self.lines(), other.lines());
        let only_own = own.difference(&others).map(|line| format!("only {name}: {line}\n"));
        let only_others = others.difference(&own).map(|line| format!("only {others_name}: {line}\n"));
        only_own
            .chain(only_others)
            .chain(own.intersection(&others).map(|line| format!("both: {line}\n")))
            .collect()
    }

    fn lines(&self) -> BTreeSet<String> {
        let Behaviour { violations, standstills, races, outcomes } = self;
        [("violation", violations), ("stuck at", standstills), ("race on", races), ("outcome", outcomes)]
            .into_iter()
            .flat_map(|(kind, items)| items.iter().map(move |item| format!("{kind} {item}")))
            .collect()
    }
}

fn exception_name(uncaught: &Uncaught) -> String {
    let name = |exception: &Exception| match exception.stack.iter().find(|place| place.is_users) {
        Some(place) => format!("{} at {place}", exception.class),
        None => exception.class.clone(),
    };
    uncaught.chain().map(name).collect::<Vec<_>>().join(" from ")
}

fn standstill_name(standstill: &Standstill) -> String {
    let places = standstill.threads.iter().filter_map(|thread| Some(thread.place.as_ref()?.to_string()));
    Vec::from_iter(BTreeSet::from_iter(places)).join(" ")
}

fn outcome(view: View<'_, '_>, class: &str) -> String {
    let fields = view.program.load(class).unwrap().fields.iter();
    let results = fields.filter(|field| field.name.starts_with("result")).map(|field| {
        match view.value_at(view.static_cell(field)) {
            Value::Int(result) => format!("{}={result} ", field.name),
            other => panic!("{} is {other:?}", field.name),
        }
    });
    String::from_iter(BTreeSet::from_iter(results)) + if view.is_running() { "stuck" } else { "ended" }
}

pub fn race_name(machine: &Machine<'_>, cell: interleaf_jvm::Cell) -> String {
    machine.program.field_of(cell.location).map_or("cells".into(), |field| field.name.clone())
}

/// Objects to nothing, so that the search goes everywhere.
struct Collector<'a> {
    class: &'a str,
    behaviour: Mutex<Behaviour>,
    observes_races: bool,
}

impl Inspector<Machine<'_>> for Collector<'_> {
    fn inspect(&self, event: Event, machine: &mut Machine<'_>, _: &mut Vec<Violation>) {
        self.behaviour.lock().unwrap().note(event, machine, self.class);
    }

    fn expansions(&self) -> Expansions {
        if self.observes_races { Expansions::All } else { Expansions::None }
    }
}

/// A program that needs more is too large. Time would not give the same answer on every machine.
#[derive(Clone, Copy)]
pub struct Budget {
    /// In one round.
    pub states: u64,
    /// In all rounds.
    pub instructions: u64,
}

pub struct Search<'p> {
    pub behaviour: Behaviour,
    pub is_complete: bool,
    pub states: u64,
    /// In its last round.
    pub machine: Machine<'p>,
}

pub fn explore<'p>(machine: Machine<'p>, class: &str, jobs: usize, budget: Option<Budget>) -> Search<'p> {
    explore_as(machine, class, options(jobs, budget))
}

/// Tries to narrow at once.
pub fn options(jobs: usize, budget: Option<Budget>) -> Options {
    let limits = Limits {
        max_new_states: budget.map(|budget| budget.states),
        max_instructions: budget.map(|budget| budget.instructions),
        ..Limits::default()
    };
    Options { jobs, solo_steps: 0, always_narrows: true, limits, ..Options::default() }
}

pub fn explore_as<'p>(machine: Machine<'p>, class: &str, options: Options) -> Search<'p> {
    let observes_races = machine.program.settings.observed.races;
    let collector = Collector { class, behaviour: Mutex::default(), observes_races };
    let outcome = search(machine, &[&collector], &options);
    let is_complete = match outcome.ending {
        Ending::Exhausted => true,
        Ending::Cut(_) => false,
        ref ending => panic!("{ending:?}"),
    };
    Search {
        behaviour: collector.behaviour.into_inner().unwrap(),
        is_complete,
        states: outcome.statistics.new_states,
        machine: outcome.system,
    }
}
