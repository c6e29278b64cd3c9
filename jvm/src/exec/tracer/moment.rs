//! What a tracer writes down.

use std::sync::Arc;

use crate::ids::Ref;
use crate::operation::What;
use crate::program::Position;
use crate::state::Value;

/// Calls are numbered in the order in which they are written down.
pub type CallId = u32;

/// A deed of a thread, with its call stack at that time.
#[derive(Clone)]
pub struct Moment<'p> {
    pub thread: u32,
    /// Top first. Of a long run of library frames it has the top and the outermost.
    pub stack: Vec<Activation<'p>>,
    pub deed: Deed,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Deed {
    Does(What),
    /// Begins the call on top of the stack. A receiver is the first argument. Of a call that began before
    /// tracing did, the arguments that it no longer needs are unknown.
    Enters(Vec<Option<Value>>),
    /// Leaves the call on top of the stack.
    Returns(Option<Value>),
    Throws(Ref),
    /// Ends a step, and will go on from here.
    Rests,
    /// Stands for the accesses and calls in the middle of a very long step.
    Gap,
}

/// One frame of a stack.
#[derive(Clone)]
pub struct Activation<'p> {
    pub position: Position<'p>,
    /// It is the user's own code, or the place at which that has made a method reference.
    pub is_own: bool,
    /// Present for the user's own methods, and for the library methods that those call.
    pub call: Option<CallId>,
    /// The variables in scope whose values are known. Only a class compiled with `-g` has them.
    pub locals: Vec<(Arc<str>, Value)>,
}

impl Moment<'_> {
    pub(super) fn for_each_ref(&mut self, visit: &mut dyn FnMut(&mut Ref)) {
        let mut in_value = |value: &mut Value| {
            if let Value::Ref(object) = value {
                visit(object);
            }
        };
        self.stack.iter_mut().flat_map(|frame| &mut frame.locals).for_each(|local| in_value(&mut local.1));
        match &mut self.deed {
            Deed::Enters(arguments) => arguments.iter_mut().flatten().for_each(in_value),
            Deed::Returns(result) => result.iter_mut().for_each(in_value),
            Deed::Does(what) => what.refs_mut().for_each(visit),
            Deed::Throws(exception) => visit(exception),
            Deed::Rests | Deed::Gap => {}
        }
    }
}
