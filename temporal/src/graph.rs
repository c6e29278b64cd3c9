//! The part of a system's state graph that has been explored.

use std::convert::Infallible;

use indexmap::IndexSet;
use interleaf_scheduler::{Choice, Fault, Terrain};
use rustc_hash::FxBuildHasher;

use crate::property::Label;

/// Numbered in the order of discovery.
pub(crate) type StateId = u32;

pub(crate) const INITIAL: StateId = 0;
/// The target of a step that is enabled but leads to no state.
pub(crate) const NOWHERE: StateId = StateId::MAX;

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub choice: Choice,
    pub target: StateId,
}

/// How much is known about a state.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Knowledge {
    /// Neither its labels nor its edges.
    #[default]
    Unexpanded,
    /// Its last resorts may yet become edges, so a cycle through it cannot be called fair.
    Provisional,
    /// Its last resorts are due, but are not edges yet.
    Trapped,
    Complete,
}

/// All of a state but where its choices lead. Many states have the same.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    /// In order.
    pub choices: Vec<Choice>,
    /// One for each property.
    pub labels: Vec<Label>,
}

#[derive(Clone, Copy, Default)]
struct State {
    first_target: u32,
    shape: u32,
}

#[derive(Default)]
pub(crate) struct Graph {
    states: Vec<State>,
    knowledge: Vec<Knowledge>,
    targets: Vec<StateId>,
    shapes: IndexSet<Shape, FxBuildHasher>,
    shape_bytes: usize,
}

impl Graph {
    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn add_state(&mut self) -> StateId {
        self.states.push(State::default());
        self.knowledge.push(Knowledge::Unexpanded);
        (self.states.len() - 1) as StateId
    }

    /// Records all about `state`, with a target for each choice.
    pub fn expand(
        &mut self,
        state: StateId,
        shape: &Shape,
        targets: &[StateId],
        knowledge: Knowledge,
    ) -> Result<(), Fault> {
        let shape = self.shapes.get_index_of(shape).unwrap_or_else(|| {
            self.shape_bytes +=
                2 * size_of::<Shape>() + size_of_val(&shape.choices[..]) + size_of_val(&shape.labels[..]);
            self.shapes.insert_full(shape.clone()).0
        });
        self.states[state as usize] =
            State { first_target: narrow(self.targets.len())?, shape: shape as u32 };
        self.targets.extend_from_slice(targets);
        self.learn(state, knowledge);
        Ok(())
    }

    fn shape(&self, state: StateId) -> &Shape {
        static UNKNOWN: Shape = Shape { choices: Vec::new(), labels: Vec::new() };
        match self.knowledge(state) {
            Knowledge::Unexpanded => &UNKNOWN,
            _ => &self.shapes[self.states[state as usize].shape as usize],
        }
    }

    pub fn targets(&self, state: StateId) -> &[StateId] {
        &self.targets[self.states[state as usize].first_target as usize..][..self.shape(state).choices.len()]
    }

    pub fn edges(&self, state: StateId) -> impl Iterator<Item = Edge> {
        self.shape(state)
            .choices
            .iter()
            .zip(self.targets(state))
            .map(|(&choice, &target)| Edge { choice, target })
    }

    /// Each thread that can move in `state`, once.
    pub fn enabled(&self, state: StateId) -> impl Iterator<Item = u32> {
        self.shape(state).choices.chunk_by(|a, b| a.thread == b.thread).map(|run| run[0].thread)
    }

    pub fn knowledge(&self, state: StateId) -> Knowledge {
        self.knowledge[state as usize]
    }

    pub fn learn(&mut self, state: StateId, knowledge: Knowledge) {
        self.knowledge[state as usize] = knowledge;
    }

    pub fn label(&self, state: StateId, property: usize) -> Label {
        self.shape(state).labels.get(property).copied().unwrap_or(0)
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.states[..])
            + self.knowledge.len()
            + size_of_val(&self.targets[..])
            + self.shape_bytes
    }
}

/// Every state must have been expanded. An edge is known by its target.
impl Terrain for Graph {
    type State = StateId;
    type Edge = StateId;
    type Mark = ();
    type Error = Infallible;

    fn enter(
        &mut self,
        state: StateId,
        _: usize,
        edges: &mut Vec<StateId>,
    ) -> Result<Option<()>, Infallible> {
        let is_open = self.knowledge(state) == Knowledge::Provisional;
        Ok(is_open.then(|| edges.extend(self.targets(state))))
    }

    fn cross(&mut self, (): &(), target: StateId) -> Result<Option<StateId>, Infallible> {
        Ok((target != NOWHERE).then_some(target))
    }
}

/// Checks that `count` fits the 32-bit indices of graphs.
pub(crate) fn narrow(count: usize) -> Result<u32, Fault> {
    let fits = u32::try_from(count).ok().filter(|&count| count < u32::MAX);
    fits.ok_or_else(|| Fault::Limit("the state graph has more than 2^32 edges".into()))
}
