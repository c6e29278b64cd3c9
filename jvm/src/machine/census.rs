//! Reads every variable of the user's code in the current state, to tell what makes a space large.

use std::hash::{Hash, Hasher};

use noak::reader::AttributeContent;
use noak::reader::cpool::Index;
use rustc_hash::{FxHashSet, FxHasher};

use super::{HEADER_WORDS, Machine, Ref};
use crate::code::Pc;
use crate::code::arithmetic::Word;
use crate::program::{Body, Class, ClassId, Field, Location, Method, Origin, Shape};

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
}

impl<'p> Machine<'p> {
    /// Each variable with a digest of its value. A field is listed once for each object that has it.
    pub fn census(&self) -> Vec<(Variable, u64)> {
        let mut readings = vec![(Variable::ThreadsStarted, self.threads.count().into())];
        if self.sharing.is_exposed(Location::CLOCK) {
            readings.push((Variable::Clock, self.clock as u64));
        }
        let mut read = |variable, is_ref, word| {
            let value = if is_ref { self.contents_digest(Ref::from_word(word)) } else { Some(word) };
            readings.extend(value.map(|value| (variable, value)));
        };
        for (_, thread) in self.threads.alive() {
            read(Variable::StackDepth, false, self.saved.chain(thread.top).count() as u64);
            for saved in self.saved.chain(thread.top).take(MAX_FRAMES) {
                let pc = saved.frame.pc;
                let locals = if self.position(pc).is_users() { self.code_at(pc).bytecode.locals } else { 0 };
                for (live, word) in self.saved.values(saved).filter(|(live, _)| live.register < locals) {
                    read(Variable::Local { pc, slot: live.register }, live.is_ref, word);
                }
            }
        }
        let mut read_fields = |holder, class: &Class, statics| {
            // A final primitive only tells objects apart.
            let varies =
                |field: &&Field| field.holds_ref() || !field.flags.contains(noak::AccessFlags::FINAL);
            for field in class.fields.iter().filter(|field| field.is_static() == statics).filter(varies) {
                if !self.is_filtered(holder, field) {
                    read(
                        Variable::Field(field.location),
                        field.holds_ref(),
                        self.heap.get(holder, field.slot),
                    );
                }
            }
        };
        let is_users =
            |class: &&Class| class.origin == Origin::User && matches!(class.shape, Shape::Instance);
        for class in
            self.program.classes().filter(is_users).filter(|class| self.heap.get(class.mirror, 0) != 0)
        {
            read_fields(class.mirror, class, true);
        }
        let mut classes = Vec::new();
        for object in self.reachable().into_iter().take(MAX_OBJECTS) {
            let class = self.class_of(object);
            self.program.lineage(class).filter(is_users).for_each(|class| read_fields(object, class, false));
            classes.extend(Some(class).filter(is_users).map(|class| class.id));
        }
        classes.sort_unstable();
        let instances = |alike: &[ClassId]| (Variable::Instances(alike[0]), alike.len() as u64);
        readings.extend(classes.chunk_by(PartialEq::eq).map(instances));
        readings
    }

    fn is_filtered(&self, holder: Ref, field: &Field) -> bool {
        if field.is_static() {
            self.program.filtered_statics.iter().any(|(_, word)| word.0 == holder.address() + field.slot)
        } else {
            self.program.class(field.class).filtered_slots.contains(&field.slot)
        }
    }

    /// Hashes an array or library object, and those that it holds. Other objects speak for themselves.
    fn contents_digest(&self, root: Ref) -> Option<u64> {
        let is_container = |object: Ref| {
            let class = self.class_of(object);
            let is_machinery = ["java/lang/Thread", "java/lang/Class"].contains(&&*class.name);
            matches!(class.shape, Shape::Array { .. }) || class.origin != Origin::User && !is_machinery
        };
        let mut pending = vec![Some(root).filter(|&root| !root.is_null() && is_container(root))?];
        let (mut seen, mut hasher, mut budget) =
            (FxHashSet::default(), FxHasher::default(), MAX_CONTENT_WORDS);
        while let Some(object) = pending.pop() {
            let layout = self.layout(object);
            let mut ref_slots = layout.ref_slots().peekable();
            for slot in (HEADER_WORDS..layout.words).take(budget) {
                budget -= 1;
                let word = self.heap.get(object, slot);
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

    /// As a user would know it. Points of one method that share a local variable give it one name.
    pub fn variable_name(&self, variable: Variable) -> String {
        let class_name = |class| self.program.class(class).dotted_name();
        match variable {
            Variable::Field(location) => {
                let field = self.program.field_of(location).expect("the census took it from a field");
                format!("{}.{}", class_name(field.class), field.name)
            }
            Variable::Local { pc, slot } => {
                let at = self.position(pc);
                let name = local_name(at.method, at.offset, slot).unwrap_or_else(|| format!("#{slot}"));
                format!("local {name} in {}", self.program.method_name(at.method))
            }
            Variable::Instances(class) => format!("the number of {} objects", class_name(class)),
            Variable::StackDepth => "the depth of a call stack".into(),
            Variable::ThreadsStarted => "the number of threads started".into(),
            Variable::Clock => "the clock".into(),
        }
    }

    /// Equal for threads that rest at the same point, reached through the same nearest calls.
    pub(super) fn resting_place(&self, thread: u32) -> u64 {
        let pcs = self.saved.chain(self.threads[thread].top).take(8).map(|saved| saved.frame.pc);
        pcs.fold(0, |place, pc| (place ^ u64::from(pc)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(23))
    }
}

/// Only a class compiled with `-g` has such names.
pub(super) fn local_name(method: &Method, offset: u16, slot: u16) -> Option<String> {
    let Body::File(file, index) = &method.body else { return None };
    let attributes = file.parsed().methods[*index].attributes();
    let AttributeContent::Code(code) = file.attribute(attributes, "Code").ok()?? else { return None };
    let table = file.raw_attribute(code.attributes(), "LocalVariableTable").ok()??;
    let (numbers, _) = table.content().get(2..)?.as_chunks();
    numbers.as_chunks::<5>().0.iter().find_map(|entry| {
        let [start, length, name, _descriptor, own_slot] = entry.map(u16::from_be_bytes);
        let is_in_scope = offset.checked_sub(start).is_some_and(|offset| offset < length);
        if own_slot == slot && is_in_scope { file.text(Index::new(name).ok()?).ok() } else { None }
    })
}
