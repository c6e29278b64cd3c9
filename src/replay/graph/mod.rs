//! Labels the transition system: states with fields and threads, transitions with actions.

mod contraction;

use std::sync::atomic::AtomicBool;

use interleaf_jvm::{Cell, Machine, Moment, Program, Ref, Value, View, What};
use interleaf_scheduler::{Choice, Cut, Describe, Ending, Fault, Search, Step, System, survey};
use rustc_hash::FxHashSet;

use super::calls::{Invocation, Kind};
use super::holds::Holds;
use super::names::{ATOMICS, Names, users_fields, users_statics};
use super::narrator::narrate;
use super::ownership::Own;
use super::script::Script;
use super::staging::Staging;
use super::usage::{access_of, what_of};
use super::wording;
use crate::Config;
use crate::budget::{Allowance, Budget};
use crate::config::{Patterns, keys};
use crate::locate::Located;
use crate::properties::Properties;
use crate::report::{Action, Graph, GraphState, Label, Remark, Transition};

/// Of a state's fields, unless the user chose them; of a transition's actions; and of an array's elements.
const MOST_SHOWN: usize = 12;
/// A program of one thread is charted at each access, and so has about this many states for each that is shown.
const ACCESSES_FOR_A_CHANGE: u64 = 10;

pub struct Charter<'a> {
    pub config: &'a Config,
    pub budget: &'a Budget,
    pub located: &'a Located,
}

impl Charter<'_> {
    /// Charts copies of `machine`, with the listeners and limits of `search`.
    pub fn chart<'p>(
        &self,
        search: &Search<Machine<'p>>,
        machine: &Machine<'p>,
        properties: &Properties,
    ) -> Result<Graph, Fault> {
        let most_states = self.most_states()?;
        let (mut graph, _) = self.survey(search, machine, properties, most_states, false)?.ok_or_else(|| {
            Fault::BadInput(format!(
                "the state graph has more than {most_states} states. Make the program smaller, or raise {}.",
                keys::REPORT_GRAPH_MAX_STATES.name
            ))
        })?;
        abridge_actions(&mut graph);
        Ok(graph)
    }

    /// For a program of one thread whose [variables](Self::variables) are observed. `None` if the graph is too large.
    pub fn chart_alone<'p>(
        &self,
        search: &Search<Machine<'p>>,
        machine: &Machine<'p>,
        properties: &Properties,
    ) -> Result<Option<Graph>, Fault> {
        let most_states = self.most_states()?;
        let detailed = self.survey(
            search,
            machine,
            properties,
            most_states.saturating_mul(ACCESSES_FOR_A_CHANGE),
            true,
        )?;
        let mut graph = detailed.map(|(graph, is_action)| contraction::contract(&graph, &is_action));
        graph.iter_mut().for_each(abridge_actions);
        Ok(graph.filter(|graph| graph.states.len() as u64 <= most_states))
    }

    /// The names of the fields whose changes a state can show.
    pub fn variables(&self, program: &Program) -> FxHashSet<String> {
        let own = Own::of(program, self.located);
        let classes = program.classes().filter(|class| own.has(class.id) || class.name.starts_with(ATOMICS));
        let fields = classes.flat_map(|class| &class.fields).filter(|field| !field.is_final());
        fields.map(|field| program.field_name(field)).collect()
    }

    fn most_states(&self) -> Result<u64, Fault> {
        Ok(self.config.get(keys::REPORT_GRAPH_MAX_STATES)?.unwrap_or(u64::MAX))
    }

    /// Also says of each transition whether it assigns to a variable. `None` beyond `most_states`.
    fn survey<'p>(
        &self,
        search: &Search<Machine<'p>>,
        machine: &Machine<'p>,
        properties: &Properties,
        most_states: u64,
        is_alone: bool,
    ) -> Result<Option<(Graph, Vec<bool>)>, Fault> {
        let refusal = |ending| match ending {
            Ending::Cut(Cut::MaxNewStates(_)) => Ok(None),
            Ending::Cut(cut) => Err(Fault::Limit(cut.to_string())),
            Ending::Failed(fault) => Err(fault),
            Ending::Exhausted | Ending::FirstViolation => unreachable!("a survey goes on to the end"),
        };
        let copy = || self.budget.watch(Allowance::STRICT, || self.budget.copy(machine));
        // Labels cost far more than steps, so a graph that is too large is refused before any is made.
        if let Err(ending) = survey(search, copy()?, &Unlabelled, most_states) {
            return refusal(ending);
        }
        let mut recorder = copy()?;
        recorder.set_recording(true);
        let labeller = Labeller {
            fields: self.config.get(keys::REPORT_GRAPH_FIELDS),
            first_objects: recorder.view().reachable(),
            properties,
            own: Own::of(machine.program, self.located),
            is_alone,
            stop: &self.budget.stop,
        };
        let chart = match survey(search, recorder, &labeller, most_states) {
            Ok(chart) => chart,
            Err(ending) => return refusal(ending),
        };
        let (mut graph, mut assignments) = (Graph::default(), Vec::new());
        for (from, state) in chart.into_iter().enumerate() {
            graph.states.push(GraphState {
                terminal: state.is_terminal,
                violates: state.violates,
                ..state.label
            });
            for edge in state.edges {
                graph.transitions.push(Transition { from, to: edge.target, ..edge.label.0 });
                assignments.push(edge.label.1);
            }
        }
        Ok(Some((graph, assignments)))
    }
}

fn abridge_actions(graph: &mut Graph) {
    for Transition { actions, .. } in
        graph.transitions.iter_mut().filter(|edge| edge.actions.len() > MOST_SHOWN)
    {
        actions.splice(MOST_SHOWN / 2..actions.len() - MOST_SHOWN / 2, ["…".to_owned()]);
    }
}

struct Unlabelled;

impl<S: System> Describe<S> for Unlabelled {
    type State = ();
    type Action = ();

    fn state(&self, _: &mut S) -> Result<(), Fault> {
        Ok(())
    }

    fn step(&self, system: &mut S, choice: Choice) -> Result<Option<()>, Fault> {
        Ok((system.step(choice)? == Step::Taken).then_some(()))
    }
}

struct Labeller<'a> {
    fields: Patterns,
    first_objects: Vec<Ref>,
    properties: &'a Properties,
    own: Own,
    /// A transition is then named after the method that makes it, and has no reads.
    is_alone: bool,
    stop: &'a AtomicBool,
}

impl Labeller<'_> {
    /// Numbers objects by age, so that those of the initial state have one name in all states.
    fn names<'m, 'p>(&self, view: View<'m, 'p>, objects: &[Ref]) -> Names<'m, 'p> {
        let is_final =
            |cell: Cell| view.program.field_of(cell.location).is_some_and(|field| field.is_final());
        let mut names =
            Names::new(view, self.own.clone(), [&self.first_objects, objects].concat(), &[], &is_final);
        for object in names.objects.clone() {
            if self.own.has(view.class_of(object).id) {
                names.object(object);
            }
        }
        names
    }

    fn field_labels(&self, names: &mut Names) -> Vec<Label> {
        let view = names.view;
        let objects = names.objects.clone();
        let cells = users_statics(view, &self.own)
            .into_iter()
            .chain(objects.iter().flat_map(|&o| users_fields(view, &self.own, o)));
        let labels = cells.filter_map(|cell| {
            let field = view.program.field_of(cell.location)?;
            let value = view.value_at(cell);
            let contents = contents(names, value);
            let is_wanted = if self.fields.is_empty() {
                !field.is_final()
                    || contents.is_some() && field.descriptor.len() <= 2
                    || field.descriptor.contains(ATOMICS)
            } else {
                let class = view.program.class(field.class).dotted_name();
                [&field.name, &format!("{class}.{}", field.name)].iter().any(|name| self.fields.matches(name))
            };
            is_wanted.then(|| Label {
                name: names.location(cell),
                value: contents.unwrap_or_else(|| names.value(value)),
            })
        });
        labels.take(if self.fields.is_empty() { MOST_SHOWN } else { usize::MAX }).collect()
    }
}

/// What an array or an atomic holds.
fn contents(names: &mut Names, value: Value) -> Option<String> {
    let view = names.view;
    let Value::Ref(object) = value else { return None };
    let class = view.class_of(Some(object).filter(|object| !object.is_null())?);
    if class.name.starts_with(ATOMICS) {
        let cell = view.field_cell(object, class.declared_field("value")?);
        return Some(names.value_in(cell, view.value_at(cell)));
    }
    let more = (view.array_length(object)? as usize > MOST_SHOWN).then(|| "…".to_owned());
    let cells = (0..MOST_SHOWN as u32).map_while(|index| view.element_cell(object, index));
    let elements: Vec<_> = cells.map(|cell| names.value(view.value_at(cell))).chain(more).collect();
    Some(format!("[{}]", elements.join(", ")))
}

impl<'p> Describe<Machine<'p>> for Labeller<'_> {
    type State = GraphState;
    /// With whether it assigns to a variable, other than in an initialiser.
    type Action = (Transition, bool);

    fn state(&self, machine: &mut Machine<'p>) -> Result<GraphState, Fault> {
        let expressions = self.properties.labels(machine)?;
        let mut names = self.names(machine.view(), &machine.view().reachable());
        let threads = machine.view().live_threads().map(|thread| {
            let line = thread.stack.iter().find(|at| self.own.has(at.class.id)).and_then(|at| at.line);
            let value = match line {
                Some(line) if thread.can_run => format!("at line {line}"),
                Some(line) => format!("waits at line {line}"),
                None if thread.stack.is_empty() && !machine.view().has_begun(thread.index) => {
                    "about to begin".to_owned()
                }
                None if thread.stack.is_empty() => "about to end".to_owned(),
                None if thread.can_run => "in the library".to_owned(),
                None => "waits".to_owned(),
            };
            Label { name: names.thread(thread.index), value }
        });
        let threads = threads.collect();
        Ok(GraphState {
            labels: [self.field_labels(&mut names), expressions].concat(),
            threads,
            ..GraphState::default()
        })
    }

    fn step(&self, machine: &mut Machine<'p>, choice: Choice) -> Result<Option<Self::Action>, Fault> {
        let mut objects = machine.view().reachable();
        // A listener may have taken steps of its own.
        machine.take_recorded();
        let (Step::Taken, moments) = machine.step_traced(choice, &mut self.own.tracer(machine.program))?
        else {
            return Ok(None);
        };
        machine.take_recorded();
        let view = machine.view();
        objects.extend(view.live_threads().map(|thread| thread.object));
        let (mut script, mut names) = (Script::new(view, &moments, None), self.names(view, &objects));
        script.blocks.extend(
            moments.len().checked_sub(1).filter(|_| view.stuck_threads().any(|stuck| stuck == choice.thread)),
        );
        let rows =
            narrate(&script, &Staging::of(&script, &names), &mut names, &mut Holds::new(&[]), self.stop);
        let parts = |action| match action {
            // A transition is often a part of a call, and knows only the arguments that this still needs.
            Action::Call { accesses, .. } if !accesses.is_empty() => accesses,
            Action::Call { mut call, accesses } => {
                call.remark.take_if(|remark| *remark == Remark::Begins);
                vec![Action::Call { call, accesses }]
            }
            action => vec![action],
        };
        let assignment = assignment(&script);
        let mut actions = Vec::new();
        for row in rows {
            let is_initializing = || {
                is_in_initializer(&moments[row.moment])
                    || matches!(what_of(&moments[row.moment]), Some(What::Initialize(_)))
            };
            if self.is_alone && is_initializing() {
                continue;
            }
            let shown = parts(row.action)
                .into_iter()
                .filter(|action| !self.is_alone || !matches!(action, Action::Read { .. }));
            actions.extend(shown.map(|action| action.to_string()));
        }
        let method = assignment.filter(|_| self.is_alone).and_then(|moment| method_of(&script, moment));
        actions.splice(..0, method.map(|call| wording::call(&script, &mut names, call).expression()));
        if !view.is_alive(choice.thread) {
            actions.push("end".into());
        }
        Ok(Some((
            Transition { from: 0, to: 0, thread: names.thread(choice.thread), actions },
            assignment.is_some(),
        )))
    }
}

fn is_in_initializer(moment: &Moment) -> bool {
    moment.stack.iter().any(|frame| frame.position.method.name.starts_with('<'))
}

fn assignment<'a, 'p>(script: &Script<'a, 'p>) -> Option<&'a Moment<'p>> {
    let assigns = |moment: &&Moment| {
        access_of(moment).is_some_and(|(cell, _, is_write)| is_write && !script.is_incidental(cell.object))
    };
    script.moments.iter().filter(assigns).find(|moment| !is_in_initializer(moment))
}

/// The user's innermost method, unless that is the one with which the program begins.
fn method_of<'a, 'p>(script: &'a Script<'_, 'p>, moment: &Moment) -> Option<&'a Invocation<'p>> {
    let calls = moment.stack.iter().filter_map(|frame| script.calls.invocations.get(&frame.call?));
    calls.into_iter().find(|call| call.kind == Kind::Own).filter(|call| call.caller.is_some())
}
