//! Says why a space was too large, from a few random executions that are run after the search.

mod advice;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use interleaf_jvm::{Machine, Origin, Variable, census};
use interleaf_scheduler::{Choice, Fault, Step, System};
use serde_json::json;

use crate::report::{Block, Section};

/// Over all executions. One may take half.
const STEPS: usize = 12_000;
const EXECUTIONS: usize = 100;
/// Variables are read after each of an execution's first steps, and then only now and then.
const CLOSE_STEPS: usize = 100;
const SAMPLING_PERIOD: u32 = 12;
const ROWS: usize = 6;

#[derive(Default)]
pub struct Survey {
    tallies: Vec<Tally>,
    /// Indices into `tallies`. Several variables can have one name.
    indices: HashMap<Variable, usize>,
    /// For each source line, the choices beside the one that was taken there.
    lines: BTreeMap<String, usize>,
    samples: usize,
    /// The samples of the first execution that was cut off.
    endless: Option<std::ops::Range<usize>>,
    /// That one gave all turns to one thread, and those that were fair have ended.
    grows_in_a_wait: bool,
    has_pool: bool,
    /// The most that an execution has initialised, or kept alive, beyond those of the first step.
    late_classes: usize,
    late_objects: usize,
    steps: usize,
    most_threads: usize,
    most_options: usize,
}

struct Tally {
    name: String,
    variable: Variable,
    values: HashSet<u64>,
    /// The samples in which it took a value that it never had before.
    novelties: Vec<usize>,
}

impl Survey {
    /// Starts and ends in the initial state. A fault leaves what was seen until then.
    pub fn sample(&mut self, machine: &mut Machine<'_>) -> Result<(), Fault> {
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..EXECUTIONS {
            let first_sample = self.samples;
            let has_ended = self.walk(machine, |choices| random.choice(choices).copied());
            machine.rewind_to_start();
            // Running out of time says nothing, if other executions have ended.
            if has_ended == Ok(false) || has_ended.is_err() && first_sample == 0 {
                self.endless.get_or_insert(first_sample..self.samples);
            }
            has_ended?;
            if self.steps >= STEPS / 2 {
                break;
            }
        }
        // Only a thread that gets every turn shows what it counts while it waits.
        for pick in [<[Choice]>::first, <[Choice]>::last] {
            let first_sample = self.samples;
            if self.endless.is_none() {
                let has_ended = self.walk(machine, |choices| pick(choices).copied());
                machine.rewind_to_start();
                self.grows_in_a_wait = !has_ended?;
                self.endless = self.grows_in_a_wait.then_some(first_sample..self.samples);
            }
        }
        Ok(())
    }

    fn walk(
        &mut self,
        machine: &mut Machine<'_>,
        mut pick: impl FnMut(&[Choice]) -> Option<Choice>,
    ) -> Result<bool, Fault> {
        let (mut choices, mut early_classes) = (Vec::new(), None);
        let mut random = fastrand::Rng::with_seed(self.steps as u64);
        for step in 0..STEPS / 2 {
            choices.clear();
            machine.choices(&mut choices);
            let Some(choice) = pick(&choices) else { return Ok(true) };
            self.steps += 1;
            self.count_choices(machine, &choices, choice);
            if machine.step(choice)? == Step::Abandoned {
                return Ok(true);
            }
            if step < CLOSE_STEPS || random.u32(..SAMPLING_PERIOD) == 0 {
                self.read_variables(machine);
                let classes = initialized_classes(machine);
                self.late_classes = self.late_classes.max(classes - *early_classes.get_or_insert(classes));
                self.late_objects = self.late_objects.max(machine.view().young_objects());
            }
        }
        Ok(false)
    }

    fn count_choices(&mut self, machine: &Machine<'_>, choices: &[Choice], taken: Choice) {
        let threads = choices.chunk_by(|one, other| one.thread == other.thread);
        self.most_threads = self.most_threads.max(threads.clone().count());
        self.most_options = threads.map(<[_]>::len).fold(self.most_options, usize::max);
        if choices.len() > 1
            && let Some(thread) = machine.view().thread(taken.thread)
        {
            self.has_pool |= thread.stack.iter().any(|at| !at.is_users() && at.method.name == "runWorker");
            if let Some(line) = thread.stack.iter().find(|at| at.is_users()) {
                *self.lines.entry(line.to_string()).or_default() += choices.len() - 1;
            }
        }
    }

    fn read_variables(&mut self, machine: &Machine<'_>) {
        for (variable, value) in census(machine.view()) {
            let index = *self.indices.entry(variable).or_insert_with(|| {
                let name = variable.name(machine.view());
                self.tallies.iter().position(|tally| tally.name == name).unwrap_or_else(|| {
                    self.tallies.push(Tally {
                        name,
                        variable,
                        values: HashSet::new(),
                        novelties: Vec::new(),
                    });
                    self.tallies.len() - 1
                })
            });
            let tally = &mut self.tallies[index];
            if tally.values.insert(value) && tally.novelties.last() != Some(&self.samples) {
                tally.novelties.push(self.samples);
            }
        }
        self.samples += 1;
    }

    /// Whether new values came about as often at the end of an endless execution as before.
    fn keeps_growing(&self, tally: &Tally) -> bool {
        let Some(samples) = &self.endless else { return false };
        let quarter = samples.len().div_ceil(4);
        let count = |first: usize| {
            tally.novelties.iter().filter(|&sample| (first..first + quarter).contains(sample)).count()
        };
        let (earlier, last) = (count(samples.start + quarter), count(samples.end - quarter));
        tally.values.len() >= 3 && last > 0 && 2 * last >= earlier
    }

    /// None if the sample shows nothing.
    pub fn section(&self) -> Option<Section> {
        // Values that all came at once belong to different objects, and may never change.
        let varied = self.tallies.iter().filter(|tally| tally.novelties.len() > 2);
        let mut variables: Vec<_> = varied.map(|tally| (tally, self.keeps_growing(tally))).collect();
        variables.retain(|&(tally, grows)| grows || tally.variable != Variable::StackDepth);
        variables.sort_by_key(|&(tally, grows)| (!grows, Reverse(tally.values.len()), &tally.name));
        variables.truncate(ROWS);
        let total: usize = self.lines.values().sum();
        let mut lines: Vec<_> = self.lines.iter().map(|(line, &count)| (line, count * 100 / total)).collect();
        lines.sort_by_key(|&(_, percent)| Reverse(percent));
        lines.truncate(ROWS);
        if variables.is_empty() && lines.is_empty() {
            return None;
        }

        let mut blocks = Vec::new();
        let mut add_table = |caption: String, columns: &[&str], rows: Vec<_>| {
            let columns = columns.iter().map(|&column| column.into()).collect();
            if !rows.is_empty() {
                blocks.extend([Block::Paragraph(caption), Block::Table { columns, rows }]);
            }
        };
        let variable_row = |&(tally, grows): &(&Tally, bool)| {
            let trend = if grows { "keeps growing" } else { "" };
            vec![tally.name.clone(), tally.values.len().to_string(), trend.into()]
        };
        let line_row = |&(line, percent): &(&String, usize)| vec![line.clone(), format!("{percent}%")];
        add_table(
            format!("What varied most in {} steps of random executions:", self.steps),
            &["variable", "distinct values", "trend"],
            variables.iter().map(variable_row).collect(),
        );
        add_table(
            "Where the choices were made:".into(),
            &["source line", "share"],
            lines.iter().map(line_row).collect(),
        );
        blocks.extend([Block::Paragraph("To make it smaller:".into()), Block::List(self.advice(&variables))]);
        let variables = variables
            .iter()
            .map(|(tally, grows)| json!({"name": tally.name, "values": tally.values.len(), "grows": grows}));
        let lines = lines.iter().map(|(line, percent)| json!({"line": line, "percent": percent}));
        let data = json!({"variables": Vec::from_iter(variables), "lines": Vec::from_iter(lines)});
        Some(Section { data, ..Section::new("why the state space is large", blocks) })
    }
}

fn initialized_classes(machine: &Machine<'_>) -> usize {
    let own =
        machine.program.classes().filter(|class| class.origin == Origin::User && class.has_initializer());
    own.filter(|class| machine.view().is_initialized(class)).count()
}
