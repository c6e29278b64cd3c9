//! Short names for threads, objects, fields and values.
//!
//! An object that a variable holds for the whole run is called by that variable, such as `forks[0]` or
//! `notFull`. Any other is numbered by class in order of appearance, such as `Account#2`.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use interleaf_jvm::{Cell, Class, ClassId, Field, Location, Origin, Ref, Shape, Value, View, captures};
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Invocation;
use super::ownership::Own;
use super::script::Script;
use crate::report::abridged;

pub const CONCURRENT: &str = "java/util/concurrent/";
pub const LOCKS: &str = "java/util/concurrent/locks/";
pub const ATOMICS: &str = "java/util/concurrent/atomic/";
const BOXES: [&str; 8] = ["Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"];
/// Elements beyond this many lend no name.
const NAMING_ELEMENTS: u32 = 1000;
const LONGEST_STRING: usize = 40;

#[derive(Clone)]
enum Home {
    Variable(Cell),
    /// A local variable, which a lambda or local class may have captured.
    Local(String),
    /// The inner workings of a library object, such as a lock's synchroniser or a queue's conditions.
    PartOf(Ref),
}

pub struct Names<'m, 'p> {
    pub view: View<'m, 'p>,
    pub own: Own,
    /// Oldest first.
    pub objects: Vec<Ref>,
    threads: Vec<String>,
    homes: FxHashMap<Ref, Home>,
    numbered: FxHashMap<Ref, String>,
    /// For a jar's object, the first local variable that holds it. That is shorter than its class, and the user knows it.
    stems: FxHashMap<Ref, String>,
    last_numbers: FxHashMap<String, usize>,
    instances: FxHashMap<ClassId, usize>,
    /// The field that each unqualified name stands for.
    bare_fields: FxHashMap<&'p str, Location>,
    /// The arrays behind `switch` statements on enums.
    switch_tables: FxHashSet<Ref>,
    /// The objects that libraries hold in public constants, such as `System.out`.
    constants: OnceCell<FxHashMap<Ref, String>>,
}

impl<'m, 'p> Names<'m, 'p> {
    /// Also looks for names in all that the script's moments use, and in their local variables.
    pub fn for_trace(script: &Script<'m, 'p>, own: Own, mut objects: Vec<Ref>) -> Self {
        let view = script.view;
        let frames = script.moments.iter().flat_map(|moment| moment.stack.iter().rev());
        let mut seen = FxHashSet::default();
        let locals: Vec<_> = frames
            .flat_map(|frame| &frame.locals)
            .filter_map(|(name, value)| match *value {
                Value::Ref(object) if !object.is_null() && view.has_object(object) => Some((&**name, object)),
                _ => None,
            })
            .filter(|&local| seen.insert(local))
            .collect();
        objects
            .extend(script.usage.cells().map(|cell| cell.object).chain(locals.iter().map(|local| local.1)));
        objects.extend(script.calls.invocations.values().filter_map(Invocation::receiver));
        Self::new(view, own, objects, &locals, &|cell| script.usage.is_steady(cell))
    }

    /// `objects` are those to look for names in. `is_stable` tells the cells that may lend their names.
    pub fn new(
        view: View<'m, 'p>,
        own: Own,
        mut objects: Vec<Ref>,
        locals: &[(&str, Ref)],
        is_stable: &dyn Fn(Cell) -> bool,
    ) -> Self {
        objects.retain(|&object| !object.is_null() && view.has_object(object));
        objects.sort_unstable();
        objects.dedup();
        let mut names = Self {
            view,
            threads: thread_names(view, &objects),
            objects: Vec::new(),
            switch_tables: switch_tables(view, &own),
            constants: OnceCell::new(),
            own: own.clone(),
            homes: FxHashMap::default(),
            numbered: FxHashMap::default(),
            stems: FxHashMap::default(),
            last_numbers: FxHashMap::default(),
            instances: FxHashMap::default(),
            bare_fields: FxHashMap::default(),
        };
        for cell in users_statics(view, &own) {
            names.lend_name(cell, true, is_stable);
        }
        for &object in &objects {
            let class = view.class_of(object);
            if own.has(class.id) {
                for ancestor in view.program.lineage(class) {
                    *names.instances.entry(ancestor.id).or_default() += 1;
                }
                users_fields(view, &own, object).for_each(|cell| names.lend_name(cell, false, is_stable));
            }
        }
        names.name_locals(&objects, locals, is_stable);
        let is_jars = |class: &Class| class.origin == Origin::User && !own.has(class.id);
        let of_jars =
            locals.iter().rev().filter(|&&(name, object)| name != "this" && is_jars(view.class_of(object)));
        names.stems = of_jars.map(|&(name, object)| (object, name.to_owned())).collect();
        objects.iter().for_each(|&object| names.adopt_parts(object));
        objects.iter().for_each(|&object| names.name_arrays_of(object, is_stable));
        names.objects = objects;
        names
    }

    /// An instance field names only library objects, so that no name can lead back to itself.
    fn lend_name(&mut self, cell: Cell, is_static: bool, is_stable: &dyn Fn(Cell) -> bool) {
        let view = self.view;
        let mut cells = vec![cell];
        while let Some(cell) = cells.pop() {
            let Value::Ref(object) = view.value_at(cell) else { continue };
            if object.is_null() || !is_stable(cell) || self.homes.contains_key(&object) {
                continue;
            }
            let class = view.class_of(object);
            if let Shape::Array { holds_refs, .. } = class.shape {
                let count = if holds_refs { NAMING_ELEMENTS } else { 0 };
                cells.extend((0..count).map_while(|index| view.element_cell(object, index)));
            } else if !is_static && self.own.has(class.id) {
                continue;
            }
            self.homes.insert(object, Home::Variable(cell));
        }
    }

    /// A local variable lends its name only if it never holds another object, and no field has that name. An object
    /// takes that of the variable which a lambda has captured it from, or else of the first that holds it.
    fn name_locals(&mut self, objects: &[Ref], locals: &[(&str, Ref)], is_stable: &dyn Fn(Cell) -> bool) {
        let (view, own) = (self.view, self.own.clone());
        let closures = objects.iter().filter(|&&object| {
            let class = view.class_of(object);
            own.has(class.id) || class.origin == Origin::Runtime && own.has_host_of(view.program, class)
        });
        let captured: BTreeSet<_> = closures.flat_map(|&object| captures(&view, object)).collect();
        let captured: Vec<_> = captured.iter().map(|(name, object)| (name.as_str(), *object)).collect();
        let users = view.program.classes().filter(|class| own.has(class.id));
        let mut taken: FxHashSet<_> =
            users.flat_map(|class| &class.fields).map(|field| field.name.as_str()).collect();
        taken.insert("this");
        let mut met = FxHashSet::default();
        for (variables, needs_one_name) in [(&captured[..], true), (locals, false)] {
            let (mut meanings, mut aliases) =
                (FxHashMap::<_, usize>::default(), FxHashMap::<_, usize>::default());
            for &(name, object) in variables {
                *meanings.entry(name).or_default() += 1;
                *aliases.entry(object).or_default() += 1;
            }
            for &(name, object) in variables {
                let is_clear = meanings[name] == 1 && (aliases[&object] == 1 || !needs_one_name);
                let is_first = name != "this" && (needs_one_name || met.insert(object));
                if is_first && is_clear && !self.homes.contains_key(&object) && taken.insert(name) {
                    self.homes.insert(object, Home::Local(name.into()));
                    let elements = (0..NAMING_ELEMENTS).map_while(|index| view.element_cell(object, index));
                    elements.for_each(|cell| self.lend_name(cell, true, is_stable));
                }
            }
        }
    }

    fn adopt_parts(&mut self, whole: Ref) {
        let view = self.view;
        let class = view.class_of(whole);
        let is_synchronized_wrapper = class.name.starts_with("java/util/Collections$Synchronized");
        if class.name.contains('$') && !is_synchronized_wrapper {
            return;
        }
        let concurrent = view.program.lineage(class).filter(|class| class.name.starts_with(CONCURRENT));
        let fields = concurrent.flat_map(|class| &class.fields).filter(|field| !field.is_static());
        let is_part =
            |field: &&Field| field.descriptor.contains(LOCKS) || matches!(&*field.name, "sync" | "array");
        let parts = fields.filter(is_part).filter_map(|field| view.field_object(whole, &field.name));
        for part in parts.chain(view.field_object(whole, "c").filter(|_| is_synchronized_wrapper)) {
            self.homes.entry(part).or_insert(Home::PartOf(whole));
        }
    }

    /// Names the array behind an `ArrayList` or the like.
    fn name_arrays_of(&mut self, owner: Ref, is_stable: &dyn Fn(Cell) -> bool) {
        let (view, class) = (self.view, self.view.class_of(owner));
        if self.own.has(class.id) {
            return;
        }
        let fields = view.program.lineage(class).flat_map(|class| &class.fields);
        for field in fields.filter(|field| !field.is_static() && field.descriptor.starts_with('[')) {
            let cell = view.field_cell(owner, field);
            if let Some(array) = view.field_object(owner, &field.name).filter(|_| is_stable(cell)) {
                self.homes.entry(array).or_insert(Home::Variable(cell));
            }
        }
    }

    /// The library object that `object` is a part of, or else itself.
    pub fn whole(&self, mut object: Ref) -> Ref {
        while let Some(&Home::PartOf(whole)) = self.homes.get(&object) {
            object = whole;
        }
        object
    }

    /// The one object of a class, if there is no other.
    pub fn only_instance(&self, class: &Class) -> Option<Ref> {
        let is_instance =
            |&&object: &&Ref| self.view.program.is_subtype(self.view.class_of(object).id, class.id);
        let mut instances = self.objects.iter().filter(is_instance);
        instances.next().copied().filter(|_| instances.next().is_none())
    }

    pub fn thread(&self, index: u32) -> String {
        self.threads.get(index as usize).cloned().unwrap_or_else(|| "a new thread".into())
    }

    pub fn object(&mut self, object: Ref) -> String {
        let view = self.view;
        if object.is_null() {
            return "null".into();
        }
        if !view.has_object(object) {
            return "a new object".into();
        }
        let class = view.class_of(object);
        let is_a = |name| view.program.extends(class, name);
        if class.name == "java/lang/Class" {
            return format!("{}.class", simple_name(view, view.mirrored(object)));
        } else if is_a("java/lang/Enum") {
            return view.string(view.field_object(object, "name").unwrap_or_default());
        } else if is_a("java/lang/Thread") {
            let started = view.thread_index(object).map(|index| self.thread(index));
            return started.unwrap_or_else(|| view.thread_name(object));
        }
        match self.homes.get(&object).cloned() {
            Some(Home::Variable(cell)) => self.location(cell),
            Some(Home::Local(name)) => name,
            Some(Home::PartOf(whole)) => self.object(whole),
            None => self
                .literal(object)
                .or_else(|| self.constant(object))
                .unwrap_or_else(|| self.number(object, class)),
        }
    }

    fn constant(&self, object: Ref) -> Option<String> {
        let view = self.view;
        let constants = self.constants.get_or_init(|| {
            let is_constant = |field: &&Field| {
                field.is_public()
                    && (field.is_final() || view.program.class(field.class).name == "java/lang/System")
            };
            let named =
                statics(view, |class| !self.own.has(class.id)).filter(is_constant).filter_map(|field| {
                    let Value::Ref(object) = view.value_at(view.static_cell(field)) else { return None };
                    Some((
                        object,
                        format!("{}.{}", simple_name(view, view.program.class(field.class)), field.name),
                    ))
                });
            named.collect()
        });
        constants.get(&object).cloned()
    }

    /// Whether it is a field that the user declared, or an element of an array that a variable of the user's holds.
    pub fn is_users(&self, cell: Cell) -> bool {
        match (self.view.program.field_of(cell.location), self.homes.get(&cell.object)) {
            (Some(field), _) => self.own.has(field.class) && !field.is_final() && !field.is_synthetic(),
            (None, Some(&Home::Variable(holder))) => {
                self.view.program.field_of(holder.location).is_none_or(|field| self.own.has(field.class))
            }
            (None, home) => matches!(home, Some(Home::Local(_))),
        }
    }

    pub fn is_switch_table(&self, object: Ref) -> bool {
        self.switch_tables.contains(&object)
    }

    /// What an object is, such as `int[3]`, where its name would only repeat that of the variable.
    fn kind(&self, object: Ref) -> String {
        let kind = simple_name(self.view, self.view.class_of(object));
        self.view
            .array_length(object)
            .map_or_else(|| kind.clone(), |length| kind.replacen("[]", &format!("[{length}]"), 1))
    }

    /// The value of a local variable.
    pub fn local(&mut self, name: &str, value: Value) -> String {
        match (self.value(value), value) {
            (text, Value::Ref(object))
                if text == name && !object.is_null() && self.view.has_object(object) =>
            {
                self.kind(object)
            }
            (text, _) => text,
        }
    }

    fn number(&mut self, object: Ref, class: &Class) -> String {
        let name = self.numbered.entry(object).or_insert_with(|| {
            let kind = self.stems.remove(&object).unwrap_or_else(|| simple_name(self.view, class));
            let number = self.last_numbers.entry(kind.clone()).or_default();
            *number += 1;
            format!("{kind}#{number}")
        });
        name.clone()
    }

    /// The text of a string or a boxed primitive.
    fn literal(&mut self, object: Ref) -> Option<String> {
        let view = self.view;
        match view.class_of(object).name.strip_prefix("java/lang/").unwrap_or_default() {
            "String" => {
                Some(format!("\"{}\"", abridged(&view.string(object), LONGEST_STRING).replace('"', "\\\"")))
            }
            _ if self.view.array_length(object) == Some(0) => Some("[]".into()),
            name if BOXES.contains(&name) => Some(self.value(view.field_value(object, "value")?)),
            _ => None,
        }
    }

    pub fn value(&mut self, value: Value) -> String {
        match value {
            Value::Ref(object) if object.is_null() || !self.view.has_object(object) => self.object(object),
            Value::Ref(object) => self.literal(object).unwrap_or_else(|| self.object(object)),
            primitive => primitive.to_string(),
        }
    }

    /// As [`Self::value`], but an `AtomicBoolean` keeps its truth in an `int`.
    pub fn value_in(&mut self, cell: Cell, value: Value) -> String {
        let class =
            self.view.program.field_of(cell.location).map(|field| self.view.program.class(field.class));
        match value {
            Value::Int(bit) if class.is_some_and(|class| class.name.ends_with("atomic/AtomicBoolean")) => {
                (bit != 0).to_string()
            }
            Value::Ref(object) if matches!(self.homes.get(&object), Some(&Home::Variable(home)) if home == cell) => {
                self.literal(object).unwrap_or_else(|| match self.object(object) {
                    name if name == self.location(cell) => format!("new {}", self.kind(object)),
                    name => name,
                })
            }
            _ => self.value(value),
        }
    }

    pub fn location(&mut self, cell: Cell) -> String {
        let view = self.view;
        let Some(field) = view.program.field_of(cell.location) else {
            let index = view.has_object(cell.object).then(|| view.element_index(cell)).flatten();
            return format!("{}[{}]", self.object(cell.object), index.unwrap_or_default());
        };
        let class = view.program.class(field.class);
        if class.name.starts_with(ATOMICS) && field.name == "value" {
            return self.object(cell.object);
        }
        let name = field.name.as_str();
        let is_unique =
            self.own.has(class.id) && (field.is_static() || self.instances.get(&class.id) == Some(&1));
        if is_unique && *self.bare_fields.entry(name).or_insert(cell.location) == cell.location {
            return name.to_owned();
        }
        let owner = if field.is_static() { simple_name(view, class) } else { self.object(cell.object) };
        format!("{owner}.{name}")
    }
}

/// A name for each thread by index, from those of `objects` that are threads. No two are the same.
pub fn thread_names(view: View, objects: &[Ref]) -> Vec<String> {
    let mut threads = vec![Ref::NULL; view.thread_count() as usize];
    for &object in objects.iter().filter(|object| !object.is_null()) {
        if view.program.extends(view.class_of(object), "java/lang/Thread")
            && let Some(index) = view.thread_index(object)
        {
            threads[index as usize] = object;
        }
    }
    let mut taken = FxHashSet::default();
    let name = |(index, &object): (usize, &Ref)| {
        let name = if object.is_null() { String::new() } else { view.thread_name(object) };
        let mut name = if name.trim().is_empty() { format!("thread#{index}") } else { name };
        while !taken.insert(name.clone()) {
            name = format!("{name}#{index}");
        }
        name
    };
    threads.iter().enumerate().map(name).collect()
}

/// The static fields of the classes that have them by now.
fn statics<'p>(view: View<'_, 'p>, is_wanted: impl Fn(&Class) -> bool) -> impl Iterator<Item = &'p Field> {
    let mut classes: Vec<_> =
        view.program.classes().filter(|class| is_wanted(class) && view.has_statics(class)).collect();
    // The order of loading depends on the search.
    classes.sort_by_key(|class| &class.name);
    classes.into_iter().flat_map(|class| &class.fields).filter(|field| field.is_static())
}

/// The static fields that the user wrote.
pub fn users_statics(view: View, own: &Own) -> Vec<Cell> {
    let written = statics(view, |class| own.has(class.id)).filter(|field| !field.is_synthetic());
    written.map(|field| view.static_cell(field)).collect()
}

fn switch_tables(view: View, own: &Own) -> FxHashSet<Ref> {
    let made_up = statics(view, |class| own.has(class.id)).filter(|field| field.is_synthetic());
    let array = |field| match view.value_at(view.static_cell(field)) {
        Value::Ref(array) => Some(array),
        _ => None,
    };
    made_up.filter_map(array).collect()
}

/// The instance fields of `object` that the user wrote.
pub fn users_fields<'a>(view: View<'a, '_>, own: &'a Own, object: Ref) -> impl Iterator<Item = Cell> + 'a {
    let classes = view.program.lineage(view.class_of(object)).filter(|class| own.has(class.id));
    let is_named = |field: &&Field| !field.is_static() && !field.is_synthetic();
    classes.flat_map(|class| &class.fields).filter(is_named).map(move |field| view.field_cell(object, field))
}

pub fn simple_name(view: View, class: &Class) -> String {
    if let Shape::Array { component, .. } = class.shape {
        return simple_name(view, view.program.class(component)) + "[]";
    }
    let nested = class.name.rsplit('/').next().unwrap_or_default();
    let (outer, inner) = nested.rsplit_once('$').unwrap_or((nested, nested));
    let name = match inner {
        _ if class.origin == Origin::Runtime && nested.contains("Lambda") => "lambda",
        "ConditionObject" => "Condition",
        _ if class.name.starts_with(CONCURRENT) && inner.ends_with("Sync") => outer,
        _ if inner.starts_with(char::is_alphabetic) => inner,
        _ => nested,
    };
    name.to_owned()
}
