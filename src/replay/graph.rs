//! Labels the transition system: states with fields and threads, transitions with actions.

use std::sync::atomic::AtomicBool;

use interleaf_jvm::{Cell, Machine, Ref, Value, View};
use interleaf_scheduler::{Choice, Cut, Describe, Ending, Fault, Search, Step, System, survey};

use super::holds::Holds;
use super::names::{ATOMICS, Names, users_fields, users_statics};
use super::narrator::narrate;
use super::ownership::Own;
use super::script::Script;
use super::staging::Staging;
use crate::Config;
use crate::budget::{Allowance, Budget};
use crate::config::{Patterns, keys};
use crate::locate::Located;
use crate::properties::Properties;
use crate::report::{Action, Call, Graph, GraphState, Label, Remark, Transition};

/// Of a state's fields, unless the user chose them; of a transition's actions; and of an array's elements.
const MOST_SHOWN: usize = 12;

/// Charts copies of `machine`, with the listeners and limits of `search`.
pub fn chart<'p>(
    config: &Config,
    budget: &Budget,
    search: &Search<Machine<'p>>,
    machine: &Machine<'p>,
    properties: &Properties,
    located: &Located,
) -> Result<Graph, Fault> {
    let most_states = config.get(keys::REPORT_GRAPH_MAX_STATES)?.unwrap_or(u64::MAX);
    let refusal = |ending| match ending {
        Ending::Cut(Cut::MaxNewStates(_)) => Fault::BadInput(format!(
            "the state graph has more than {most_states} states. Make the program smaller, or raise {}.",
            keys::REPORT_GRAPH_MAX_STATES.name
        )),
        Ending::Cut(cut) => Fault::Limit(cut.to_string()),
        Ending::Failed(fault) => fault,
        Ending::Exhausted | Ending::FirstViolation => unreachable!("a survey goes on to the end"),
    };
    let copy = || budget.watch(Allowance::STRICT, || budget.copy(machine));
    // Labels cost far more than steps, so a graph that is too large is refused before any is made.
    survey(search, copy()?, &Unlabelled, most_states).map_err(refusal)?;

    let mut recorder = copy()?;
    recorder.set_recording(true);
    let labeller = Labeller {
        fields: config.get(keys::REPORT_GRAPH_FIELDS),
        first_objects: recorder.view().reachable(),
        properties,
        own: Own::of(machine.program, located),
        stop: &budget.stop,
    };
    let mut graph = Graph::default();
    for (from, state) in
        survey(search, recorder, &labeller, most_states).map_err(refusal)?.into_iter().enumerate()
    {
        graph.states.push(GraphState {
            terminal: state.is_terminal,
            violates: state.violates,
            ..state.label
        });
        graph.transitions.extend(state.edges.into_iter().map(|edge| Transition {
            from,
            to: edge.target,
            ..edge.label
        }));
    }
    Ok(graph)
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
    type Action = Transition;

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

    fn step(&self, machine: &mut Machine<'p>, choice: Choice) -> Result<Option<Transition>, Fault> {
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
        let texts = |action| match action {
            // A transition is often a part of a call, and knows only the arguments that this still needs.
            Action::Call { accesses, .. } if !accesses.is_empty() => {
                accesses.iter().map(ToString::to_string).collect()
            }
            Action::Call { call, .. } if call.remark == Some(Remark::Begins) => vec![Call::expression(&call)],
            action => vec![action.to_string()],
        };
        let mut actions: Vec<_> = rows.into_iter().flat_map(|row| texts(row.action)).collect();
        if actions.len() > MOST_SHOWN {
            actions.splice(MOST_SHOWN / 2..actions.len() - MOST_SHOWN / 2, ["…".to_owned()]);
        }
        if machine.view().thread(choice.thread).is_none() {
            actions.push("end".into());
        }
        Ok(Some(Transition { from: 0, to: 0, thread: names.thread(choice.thread), actions }))
    }
}
