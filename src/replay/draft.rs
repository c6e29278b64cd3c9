//! A counterexample while it is written: its rows become steps, and an explanation marks and adds some.

use interleaf_jvm::{Activation, CallId};

use super::execution::Execution;
use super::holds::{Holds, hold_names};
use super::names::Names;
use super::narrator::{Role, Row};
use super::overlaps::from_accessor;
use super::script::Script;
use super::sources::SourceFiles;
use crate::report::{Action, Counterexample, Frame, Label, TraceStep};

/// A trace's stacks hold about this many frames together, and each keeps this many at the least.
const MOST_FRAMES: (usize, usize) = (16_000, 4);
const MOST_ACTIONS_IN_STEP: usize = 6;

/// Where a step comes from.
#[derive(Clone, Copy)]
pub struct Origin {
    /// Those of its first and last actions.
    pub moments: (usize, usize),
    pub call: Option<CallId>,
}

/// Until it is finished, its trace has a lane for every thread, by the machine's index.
pub struct Draft<'a, 's, 'p> {
    pub script: &'a Script<'a, 'p>,
    pub execution: &'a Execution<'p>,
    pub names: Names<'a, 'p>,
    /// As they are at the end.
    pub holds: Holds,
    pub sources: &'a mut SourceFiles<'s>,
    pub error: Counterexample,
    /// One for each step.
    pub origins: Vec<Origin>,
}

/// How many frames each of so many stacks may have.
pub fn stack_depth(stacks: usize) -> usize {
    (MOST_FRAMES.0 / stacks.max(1)).max(MOST_FRAMES.1)
}

impl<'p> Draft<'_, '_, 'p> {
    pub fn add_rows(&mut self, rows: Vec<Row>) {
        let (first_step, depth) = (self.origins.len(), stack_depth(rows.len()));
        for Row { moment: index, action, role, holds } in rows {
            let (moment, inside) =
                (&self.script.moments[index], matches!(role, Role::Inside | Role::Influence));
            let stack = match role {
                Role::Inside | Role::Influence => from_accessor(&moment.stack),
                // A call's row stands for all that is above its frame.
                _ => {
                    &moment.stack[moment
                        .stack
                        .iter()
                        .position(|frame| frame.is_own)
                        .map_or(0, |own| own.saturating_sub(1))..]
                }
            };
            let step = TraceStep {
                thread: moment.thread as usize,
                actions: vec![action],
                stack: self.frames(stack, depth, inside),
                holds: hold_names(&holds, &mut self.names),
                inside,
                ..TraceStep::default()
            };
            let is_crucial = self.script.crucial.contains(&index);
            match (self.error.trace.steps[first_step..].last_mut(), self.origins.last_mut()) {
                (Some(last), Some(origin)) if goes_with(last, &step) => {
                    last.actions.extend(step.actions);
                    (last.holds, last.marked, origin.moments.1) =
                        (step.holds, last.marked || is_crucial, index);
                }
                _ => self.push(TraceStep { marked: is_crucial, ..step }, index, stack),
            }
        }
    }

    fn push(&mut self, step: TraceStep, moment: usize, stack: &[Activation]) {
        self.error.trace.steps.push(step);
        self.origins
            .push(Origin { moments: (moment, moment), call: stack.iter().find_map(|frame| frame.call) });
    }

    /// Adds a step at the end of the execution.
    pub fn add_step(&mut self, thread: u32, stack: &[Activation], action: Action, marked: bool) {
        let (frames, holds) = (self.frames(stack, usize::MAX, false), self.hold_names(thread));
        let step = TraceStep {
            thread: thread as usize,
            actions: vec![action],
            stack: frames,
            holds,
            marked,
            ..TraceStep::default()
        };
        self.push(step, self.script.moments.len(), stack);
    }

    /// The thread's last step that has begun by a moment.
    pub fn step_at(&self, thread: u32, moment: usize) -> Option<usize> {
        let steps = self.error.trace.steps.iter().zip(&self.origins);
        steps
            .into_iter()
            .rposition(|(step, origin)| step.thread == thread as usize && origin.moments.0 <= moment)
    }

    /// At most `depth` frames, of which the user's innermost is one. The accessors that older compilers made for
    /// private members are left out.
    pub fn frames(&mut self, stack: &[Activation], depth: usize, quotes_top: bool) -> Vec<Frame> {
        let in_library = stack.iter().position(|frame| frame.is_own).unwrap_or_default();
        let is_kept = |&(index, frame): &(usize, &Activation)| {
            (index < depth / 2 || index + 1 >= in_library)
                && !frame.position.method.name.starts_with("access$")
        };
        let frame = |(index, frame): (usize, &Activation)| {
            let locals =
                if frame.is_own && self.sources.reveals(&frame.position) { &frame.locals[..] } else { &[] };
            let local = |(name, value): &(std::sync::Arc<str>, _)| Label {
                name: name.to_string(),
                value: self.names.local(name, *value),
            };
            Frame {
                locals: locals.iter().map(local).collect(),
                ..self.sources.frame(frame, quotes_top && index == 0)
            }
        };
        stack.iter().enumerate().filter(is_kept).take(depth).map(frame).collect()
    }

    /// The user's innermost frame.
    pub fn place(&mut self, stack: &[Activation]) -> Option<Frame> {
        let frame =
            stack.iter().find(|frame| frame.is_own && !frame.position.method.name.starts_with("access$"))?;
        Some(self.sources.frame(frame, false))
    }

    /// Such as ` at Bank.java:12`, or nothing.
    pub fn at(&mut self, stack: &[Activation]) -> String {
        self.place(stack).map(|frame| format!(" at {}", frame.position())).unwrap_or_default()
    }

    pub fn hold_names(&mut self, thread: u32) -> Vec<String> {
        hold_names(&self.holds.of(thread), &mut self.names)
    }

    /// Where a live thread stands at the end.
    pub fn stack_of(&self, thread: u32) -> Vec<Activation<'p>> {
        let last = self
            .execution
            .strides
            .iter()
            .rfind(|stride| stride.choice.thread == thread && stride.pause.is_some());
        match last.and_then(|stride| stride.pause.as_ref()) {
            Some(pause) => self.script.moments[pause.moment].stack.clone(),
            None => self.execution.first_stacks.get(&thread).cloned().unwrap_or_default(),
        }
    }

    pub fn add_to_summary(&mut self, sentence: &str) {
        self.error.summary = format!("{}. {sentence}", self.error.summary.trim_end_matches('.'));
    }
}

/// Whether `next` is part of the step before it: the same line, or the unlock at a closing brace.
fn goes_with(step: &TraceStep, next: &TraceStep) -> bool {
    let is_closing = matches!(next.actions[..], [Action::Unlock { .. }])
        && next.place().is_some_and(|frame| frame.source.as_deref() == Some("}"));
    let is_about_threads = matches!(next.actions[..], [Action::Start { .. } | Action::Join { .. }]);
    let has_room = step.actions.len() < MOST_ACTIONS_IN_STEP || is_about_threads;
    step.thread == next.thread
        && step.inside == next.inside
        && (step.is_at_line_of(next) && has_room || is_closing)
}
