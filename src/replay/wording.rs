//! Puts a call into words, with the values of its arguments and its result.

use interleaf_jvm::{Ref, Value, What};

use super::calls::{Invocation, Kind, Outcome};
use super::names::{Names, simple_name};
use super::script::Script;
use super::usage::what_of;
use crate::report::Call;

const MOST_ARGUMENTS: usize = 6;
const UNKNOWN: &str = "…";

pub fn call(script: &Script, names: &mut Names, invocation: &Invocation) -> Call {
    let (view, callee) = (script.view, invocation.callee);
    let (class, name) = (simple_name(view, callee.class), callee.method.name.as_str());
    let object = |names: &mut Names| {
        receiver_of(script, names, invocation).map(|object| names.value(Value::Ref(object)))
    };
    let (receiver, method) = match name {
        "<init>" => (None, format!("new {class}")),
        _ if name.starts_with("<clinit>") => (Some(class), "static".into()),
        _ if name.starts_with("lambda$") => return Call { method: "lambda".into(), ..Call::default() },
        _ if callee.method.is_static() => ((invocation.kind != Kind::Own).then_some(class), name.into()),
        _ => (Some(object(names).unwrap_or(class)), name.into()),
    };
    let mut values = invocation.arguments[usize::from(!callee.method.is_static())..].to_vec();
    if let Some(&Some(Value::Ref(array))) = values.last().filter(|_| callee.method.is_varargs())
        && !array.is_null()
        && view.has_object(array)
    {
        let elements = (0..=MOST_ARGUMENTS as u32).map_while(|index| view.element_cell(array, index));
        values.splice(values.len() - 1.., elements.map(|cell| Some(view.value_at(cell))));
    }
    if values.len() > MOST_ARGUMENTS {
        values.splice(MOST_ARGUMENTS.., [None]);
    }
    values.dedup_by(|a, b| a.is_none() && b.is_none());
    let arguments =
        values.into_iter().map(|value| value.map_or(UNKNOWN.into(), |value| names.value(value))).collect();
    Call { receiver, method, arguments, ..Call::default() }
}

/// What it returns, or else what it leaves of a semaphore or a latch.
pub fn result(script: &Script, names: &mut Names, invocation: &Invocation) -> Option<String> {
    if let Outcome::Returns(Some(value)) = invocation.outcome? {
        return Some(names.value(value));
    }
    let class = &invocation.callee.class.name;
    let is_counter = class.ends_with("/Semaphore") || class.ends_with("/CountDownLatch");
    let count = deeds(script, invocation).filter(|_| is_counter).rev().find_map(|what| match *what {
        What::Write(cell, count) if script.view.program.field_of(cell.location)?.name == "state" => {
            Some(count)
        }
        _ => None,
    });
    Some(format!("{} left", names.value(count?)))
}

/// Of a call that began before the trace did, it is told by the objects that the call uses.
pub fn receiver_of(script: &Script, names: &Names, invocation: &Invocation) -> Option<Ref> {
    let (view, class) = (script.view, invocation.callee.class);
    let used = deeds(script, invocation).filter_map(|what| match *what {
        What::Read(cell, _) | What::Write(cell, _) => Some(cell.object),
        What::Lock(object) | What::Unlock(object) | What::Wait(object) | What::Park(object) => Some(object),
        _ => None,
    });
    let mut candidates =
        used.filter(|&object| !object.is_null() && view.has_object(object)).map(|object| names.whole(object));
    let fits = |&object: &Ref| view.program.is_subtype(view.class_of(object).id, class.id);
    invocation.receiver().or_else(|| candidates.find(fits)).or_else(|| names.only_instance(class))
}

pub fn deeds<'a>(
    script: &'a Script,
    invocation: &'a Invocation,
) -> impl DoubleEndedIterator<Item = &'a What> {
    script
        .calls
        .pieces_of(invocation)
        .flat_map(|piece| &script.moments[piece.moments.clone()])
        .filter_map(what_of)
}
