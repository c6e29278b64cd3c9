//! Reads every variable of the user's code in the current state, to tell what makes a space large.

use std::hash::{Hash, Hasher};

use interleaf_classfile::Origin;
use interleaf_classfile::arithmetic::Word;
use rustc_hash::{FxHashSet, FxHasher};

use super::View;
use crate::code::Pc;
use crate::ids::{ClassId, Ref};
use crate::jdk;
use crate::location::Location;
use crate::program::layout::HEADER_WORDS;
use crate::program::{Class, Field, Shape};
use crate::state::{State, Thread};

/// A census gives up on a heap after this many objects.
const MAX_OBJECTS: usize = 100_000;
/// The contents of a collection or array are told by at most this many of its words.
const MAX_CONTENT_WORDS: usize = 4096;
/// How many of a thread's innermost frames are looked at.
const MAX_FRAMES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    /// A primitive field, or the contents of the array, collection or other library object in a field.
    Field(Location),
    /// The same for a local variable, at one point of its method.
    Local {
        pc: Pc,
        slot: u16,
    },
    /// The number of live objects of one of the user's classes.
    Instances(ClassId),
    StackDepth,
    ThreadsStarted,
    Clock,
    /// The states of all random generators.
    Draws,
}

impl Variable {
    /// As a user would know it. Points of one method that share a local variable give it one name.
    pub fn name(self, view: View<'_, '_>) -> String {
        let class_name = |class| view.program.class(class).dotted_name();
        match self {
            Variable::Field(location) => {
                let field = view.program.field_of(location).expect("the census took it from a field");
                view.program.field_name(field)
            }
            Variable::Local { pc, slot } => {
                let at = view.vm.linker.map.position(pc);
                let name = at.method.local_name(at.offset, slot).unwrap_or_else(|| format!("#{slot}"));
                format!("local {name} in {}", view.program.method_name(at.method))
            }
            Variable::Instances(class) => format!("the number of {} objects", class_name(class)),
            Variable::StackDepth => "the depth of a call stack".into(),
            Variable::ThreadsStarted => "the number of threads started".into(),
            Variable::Clock => "the clock".into(),
            Variable::Draws => "the random generators".into(),
        }
    }
}

/// Each variable with a digest of its value. A field is listed once for each object that has it.
pub fn census(view: View<'_, '_>) -> Vec<(Variable, u64)> {
    let (State { threads, frames, globals, .. }, code) = (&view.vm.state, &view.vm.linker.map);
    let mut readings = vec![(Variable::ThreadsStarted, threads.count().into())];
    if view.vm.reducer.levels.is_exposed(Location::CLOCK) {
        readings.push((Variable::Clock, globals.clock as u64));
    }
    let mut read = |variable, is_ref, word| {
        let value = if is_ref { contents_digest(view, Ref::from_word(word)) } else { Some(word) };
        readings.extend(value.map(|value| (variable, value)));
    };
    for (_, thread) in threads.alive() {
        read(Variable::StackDepth, false, frames.chain(thread.top).count() as u64);
        for saved in frames.chain(thread.top).take(MAX_FRAMES) {
            let pc = saved.frame.pc;
            let locals = if code.position(pc).is_users() { code.code_at(pc).bytecode.locals } else { 0 };
            for (live, word) in frames.values(saved).filter(|(live, _)| live.register < locals) {
                read(Variable::Local { pc, slot: live.register }, live.is_ref, word);
            }
        }
    }
    let mut read_fields = |holder, class: &Class, statics| {
        // A final primitive only tells objects apart.
        let varies = |field: &&Field| field.holds_ref() || !field.is_final();
        for field in class.fields.iter().filter(|field| field.is_static() == statics).filter(varies) {
            if !view.program.ignores(field) {
                read(Variable::Field(field.location), field.holds_ref(), view.heap.get(holder, field.slot));
            }
        }
    };
    let is_users = |class: &&Class| class.origin == Origin::User && matches!(class.shape, Shape::Instance);
    for class in view.program.classes().filter(is_users).filter(|class| view.has_statics(class)) {
        read_fields(class.mirror, class, true);
    }
    let mut classes = Vec::new();
    let drawn = |thread: &Thread| view.heap.get(thread.object, view.program.known.thread_numbers_drawn);
    let mut draws: u64 = threads.alive().filter(|own| !own.1.object.is_null()).map(|own| drawn(own.1)).sum();
    for object in view.reachable().into_iter().take(MAX_OBJECTS) {
        let class = view.class_of(object);
        view.program.lineage(class).filter(is_users).for_each(|class| read_fields(object, class, false));
        if jdk::GENERATORS.iter().any(|generator| view.program.extends(class, generator)) {
            draws = draws.wrapping_add(contents_digest(view, object).unwrap_or_default());
        }
        classes.extend(Some(class).filter(is_users).map(|class| class.id));
    }
    readings.push((Variable::Draws, draws));
    classes.sort_unstable();
    let instances = |alike: &[ClassId]| (Variable::Instances(alike[0]), alike.len() as u64);
    readings.extend(classes.chunk_by(PartialEq::eq).map(instances));
    readings
}

/// Hashes an array or library object, and those that it holds. Other objects speak for themselves.
fn contents_digest(view: View<'_, '_>, root: Ref) -> Option<u64> {
    let is_container = |object: Ref| {
        let class = view.class_of(object);
        let is_machinery = ["java/lang/Thread", "java/lang/Class"].contains(&&*class.name);
        matches!(class.shape, Shape::Array { .. }) || class.origin != Origin::User && !is_machinery
    };
    let mut pending = vec![Some(root).filter(|&root| !root.is_null() && is_container(root))?];
    let (mut seen, mut hasher, mut budget) = (FxHashSet::default(), FxHasher::default(), MAX_CONTENT_WORDS);
    while let Some(object) = pending.pop() {
        let layout = view.layout(object);
        let mut ref_slots = layout.ref_slots().peekable();
        for slot in (HEADER_WORDS..layout.words).take(budget) {
            budget -= 1;
            let word = view.heap.get(object, slot);
            if ref_slots.next_if_eq(&slot).is_none() {
                word.hash(&mut hasher);
                continue;
            }
            let held = Ref::from_word(word);
            held.is_null().hash(&mut hasher);
            if !held.is_null() && is_container(held) && seen.insert(held) {
                pending.push(held);
            }
        }
    }
    Some(hasher.finish())
}
