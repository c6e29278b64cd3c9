//! Finds threads that differ only in *labels*: names and numbers that provably reach nothing but the console.
//!
//! Such a thread only reads its `Thread` or its task, so in the search it can run that of its first twin. It then does
//! all that it would have done, and prints other words.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::Levels;
use crate::ids::Ref;
use crate::location::Location;
use crate::program::{Content, Field};
use crate::state::{Objects, Value};

/// For each of these objects of one class, the values that its `run` depends on. `None` if `run` does more with its
/// object than read it.
pub fn essences(objects: &Objects<'_>, levels: &Levels, runnables: &[Ref]) -> Option<Vec<Vec<u64>>> {
    let (program, class) = (objects.program, objects.class_of(runnables[0]));
    objects.discards_output().then_some(())?;
    let words = |field: &Field| {
        Vec::from_iter(runnables.iter().map(|&object| objects.word_at(objects.field_cell(object, field))))
    };
    let differs =
        |field: &Field| !field.is_static() && words(field).windows(2).any(|pair| pair[0] != pair[1]);
    let read = RefCell::new(BTreeMap::new());
    let only_prints = |label: Option<Location>| {
        program.only_prints_labels(class, &|field| {
            if !field.is_static() {
                read.borrow_mut().insert(field.location, words(field));
            }
            match label {
                Some(label) if label == field.location => Content::Label,
                _ if differs(field) || levels.is_contended(field.location) => Content::Unknown,
                _ => content_of(objects, runnables[0], field),
            }
        })
    };
    only_prints(None).then_some(())?;
    let mut fields = read.borrow().clone();
    // A write to one of these makes the round stale, once a twin has read it.
    (!fields.keys().any(|&location| levels.is_contended(location))).then_some(())?;
    fields.retain(|&location, words| {
        let can_be_label = program.field_of(location).is_some_and(|field| {
            differs(field)
                && (!field.holds_ref() || field.descriptor == "Ljava/lang/String;" && !words.contains(&0))
        });
        !(can_be_label && only_prints(Some(location)))
    });
    Some((0..runnables.len()).map(|place| fields.values().map(|words| words[place]).collect()).collect())
}

fn content_of(objects: &Objects<'_>, runnable: Ref, field: &Field) -> Content {
    let cell = match field.is_static() {
        true if objects.has_statics(objects.program.class(field.class)) => objects.static_cell(field),
        true => return Content::Unknown,
        false => objects.field_cell(runnable, field),
    };
    match objects.value_at(cell) {
        Value::Ref(object) if !object.is_null() => Content::Instance(objects.class_of(object).id),
        _ => Content::Unknown,
    }
}
