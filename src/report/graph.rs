//! The transition system, for Graphviz or as JSON.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde::Serialize;

use super::text::{counted, printable};
use super::{Block, Section, json};

const GRAPH_VERSION: u32 = 1;
const COLOURS: [&str; 6] = ["#1f5fbf", "#3b7d1e", "#a8327f", "#00797f", "#a35b00", "#6a48bd"];

/// State 0 is the initial one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Graph {
    pub states: Vec<GraphState>,
    pub transitions: Vec<Transition>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct GraphState {
    pub labels: Vec<Label>,
    /// Where each live thread is.
    pub threads: Vec<Label>,
    /// Whether no thread can take a step.
    pub terminal: bool,
    /// The class names of the properties that are violated here.
    pub violates: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Label {
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Transition {
    pub from: usize,
    pub to: usize,
    pub thread: String,
    pub actions: Vec<String>,
}

impl Graph {
    /// Whether no state has two different successors.
    pub fn is_deterministic(&self) -> bool {
        self.branching_states() == 0
    }

    fn branching_states(&self) -> usize {
        let edges: BTreeSet<_> = self.transitions.iter().map(|edge| (edge.from, edge.to)).collect();
        Vec::from_iter(edges).chunk_by(|a, b| a.0 == b.0).filter(|successors| successors.len() > 1).count()
    }

    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Body<'a> {
            initial: usize,
            deterministic: bool,
            #[serde(flatten)]
            graph: &'a Graph,
        }
        let body = Body { initial: 0, deterministic: self.is_deterministic(), graph: self };
        json::document("interleaf-graph", GRAPH_VERSION, body)
    }

    pub fn to_dot(&self) -> String {
        let mut dot = String::from(concat!(
            "digraph states {\n",
            "  node [shape=box, style=\"rounded,filled\", fillcolor=white, fontname=Helvetica, fontsize=11];\n",
            "  edge [fontname=Helvetica, fontsize=10];\n",
            "  start [shape=point, fillcolor=black];\n",
            "  start -> s0;\n",
        ));
        let mut line = |text: String| writeln!(dot, "  {text};").expect("a string takes any text");
        for (id, state) in self.states.iter().enumerate() {
            let values = state.labels.iter().map(|Label { name, value }| format!("{name} = {value}"));
            let threads = state.threads.iter().map(|Label { name, value }| format!("{name} {value}"));
            let violated = state.violates.iter().filter_map(|class| class.rsplit('.').next());
            let lines = [format!("s{id}")]
                .into_iter()
                .chain(values)
                .chain(threads)
                .chain(violated.map(|p| format!("violates {p}")));
            let terminal = if state.terminal { ", peripheries=2" } else { "" };
            let alarm =
                if state.violates.is_empty() { "" } else { ", color=\"#c0262d\", fillcolor=\"#ffe3e3\"" };
            line(format!("s{id} [label={}{terminal}{alarm}]", quoted(lines)));
        }
        let threads: BTreeSet<_> = self.transitions.iter().map(|edge| &edge.thread).collect();
        for Transition { from, to, thread, actions } in &self.transitions {
            let colour = COLOURS[threads.range::<&String, _>(..thread).count() % COLOURS.len()];
            let label =
                quoted([format!(" {thread}:")].into_iter().chain(actions.iter().map(|a| format!(" {a} "))));
            line(format!("s{from} -> s{to} [label={label}, color=\"{colour}\", fontcolor=\"{colour}\"]"));
        }
        dot + "}\n"
    }

    /// What the report says of this graph.
    pub fn section(&self) -> Section {
        let count = |is: fn(&GraphState) -> bool| self.states.iter().filter(|state| is(state)).count();
        let size = format!(
            "{} ({} terminal, {} violating) and {}.",
            counted(self.states.len(), "state"),
            count(|state| state.terminal),
            count(|state| !state.violates.is_empty()),
            counted(self.transitions.len(), "transition"),
        );
        let determinism = match self.branching_states() {
            0 => "The system is deterministic: no state has two successors.".to_owned(),
            count => format!("The system is nondeterministic: it branches in {}.", counted(count, "state")),
        };
        let data = serde_json::json!({
            "states": self.states.len(),
            "transitions": self.transitions.len(),
            "deterministic": self.is_deterministic(),
        });
        Section {
            data,
            ..Section::new("state graph", vec![Block::Paragraph(format!("{size} {determinism}"))])
        }
    }
}

/// A DOT string of these lines. Graphviz reads backslash escapes and HTML entities inside one.
fn quoted(lines: impl Iterator<Item = String>) -> String {
    let escaped =
        |line: String| printable(&line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", lines.map(escaped).collect::<Vec<_>>().join("\\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::samples::AWKWARD;

    fn graph(edges: &[(usize, usize)]) -> Graph {
        let transition = |&(from, to)| Transition { from, to, thread: AWKWARD.into(), actions: Vec::new() };
        Graph { states: vec![GraphState::default(); 3], transitions: edges.iter().map(transition).collect() }
    }

    #[test]
    fn is_deterministic_unless_a_state_has_two_successors() {
        assert!(graph(&[(0, 1), (0, 1), (1, 2), (2, 2)]).is_deterministic());
        assert!(!graph(&[(0, 1), (1, 2), (0, 2)]).is_deterministic());
    }

    #[test]
    fn the_programs_text_stays_text() {
        let label = r#"[label=" </script><b a=\"'\\N\">&amp;\\u001b[2J\\nno errors detected:", "#;
        assert!(graph(&[(0, 1)]).to_dot().contains(label));
    }
}
