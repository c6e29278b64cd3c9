//! Reads code positions, objects and what the search has learnt, without changing anything.

use std::fmt;

use super::objects::ELEMENTS_OFFSET;
use super::{Assumption, Cell, Machine, Ref};
use crate::code::arithmetic::Word;
use crate::code::{Code, Pc};
use crate::program::{Body, Class, Field, Location, Method, Origin, Program, Shape};

/// A place in the code.
#[derive(Clone, Copy)]
pub struct Position<'p> {
    pub class: &'p Class,
    pub method: &'p Method,
    /// Bytes into the method's code.
    pub offset: u16,
    pub line: Option<u16>,
    pub(crate) is_outside: bool,
}

impl<'p> Position<'p> {
    pub(super) fn new(program: &'p Program, code: &Code, pc: Pc) -> Self {
        let (method, point) = (program.method(code.method), code.point(pc));
        let is_real = matches!(&method.body, Body::File(file, _) if !file.is_overlay());
        let line = Some(point.line).filter(|&line| line != 0 && is_real);
        Position {
            class: program.class(method.class),
            method,
            offset: point.offset,
            line,
            is_outside: point.is_outside,
        }
    }

    /// Whether a stack trace has it.
    pub(crate) fn is_shown(&self) -> bool {
        self.class.origin != Origin::Runtime && !self.method.is_injected
    }

    /// A test framework is on the class path too, but a failure belongs to the line that called it.
    pub fn is_users(&self) -> bool {
        const FRAMEWORKS: [&str; 5] = ["junit/", "opentest4j/", "hamcrest/", "assertj/", "testng/"];
        let is_framework = |rest: &str| FRAMEWORKS.iter().any(|name| rest.starts_with(name));
        self.class.origin == Origin::User && !self.class.name.strip_prefix("org/").is_some_and(is_framework)
    }
}

/// As in a Java stack trace.
impl fmt::Display for Position<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.class.source_file().unwrap_or_else(|| "Unknown Source".into());
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}.{}({file}{line})", self.class.dotted_name(), self.method.name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Boolean(bool),
    Char(u16),
    /// A byte or short too.
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Ref(Ref),
}

/// Only a machine can say more of an object than its address.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Value::Boolean(value) => value.fmt(f),
            Value::Char(unit) => write!(f, "'{}'", String::from_utf16_lossy(&[unit])),
            Value::Int(value) => value.fmt(f),
            Value::Long(value) => value.fmt(f),
            Value::Float(value) => write!(f, "{value:?}"),
            Value::Double(value) => write!(f, "{value:?}"),
            Value::Ref(object) if object.is_null() => f.write_str("null"),
            Value::Ref(object) => write!(f, "@{:x}", object.address()),
        }
    }
}

impl Value {
    pub(crate) fn decode(descriptor: &str, word: u64) -> Value {
        match descriptor {
            "Z" => Value::Boolean(bool::from_word(word)),
            "C" => Value::Char(word as u16),
            "B" => Value::Int((word as i8).into()),
            "S" => Value::Int((word as i16).into()),
            "I" => Value::Int(i32::from_word(word)),
            "J" => Value::Long(i64::from_word(word)),
            "F" => Value::Float(f32::from_word(word)),
            "D" => Value::Double(f64::from_word(word)),
            _ => Value::Ref(Ref::from_word(word)),
        }
    }
}

impl<'p> Machine<'p> {
    pub(crate) fn position(&self, pc: Pc) -> Position<'p> {
        Position::new(self.program, self.code_at(pc), pc)
    }

    pub fn field_cell(&self, object: Ref, field: &Field) -> Cell {
        Cell::field(object, field.slot, field.location)
    }

    pub fn static_cell(&self, field: &Field) -> Cell {
        self.field_cell(self.program.class(field.class).mirror, field)
    }

    /// `None` unless `array` is one.
    pub fn array_length(&self, array: Ref) -> Option<u32> {
        self.element_type(array).map(|_| self.heap.length(array))
    }

    pub fn element_cell(&self, array: Ref, index: u32) -> Option<Cell> {
        let (_, bytes) = self.element_type(array).filter(|_| index < self.heap.length(array))?;
        let offset = ELEMENTS_OFFSET + u64::from(index) * u64::from(bytes);
        Some(Cell { object: array, offset, location: self.heap.header(array).site().contents() })
    }

    /// Which element `cell` is, if it is one. Otherwise see [`Program::field_of`].
    pub fn element_index(&self, cell: Cell) -> Option<u32> {
        self.element_type(cell.object)
            .map(|(_, bytes)| ((cell.offset - ELEMENTS_OFFSET) / u64::from(bytes)) as u32)
    }

    /// The descriptor of an array's elements, if they are primitive, and their size.
    fn element_type(&self, array: Ref) -> Option<(&'static str, u32)> {
        let Shape::Array { component, element_bytes, .. } = self.class_of(array).shape else { return None };
        let descriptor = if let Shape::Primitive(primitive) = self.program.class(component).shape {
            primitive.descriptor
        } else {
            ""
        };
        Some((descriptor, element_bytes))
    }

    fn cell_type(&self, cell: Cell) -> (&'p str, u32) {
        match self.program.field_of(cell.location) {
            Some(field) => (&field.descriptor, 8),
            None => self.element_type(cell.object).unwrap_or(("J", 8)),
        }
    }

    pub fn value_at(&self, cell: Cell) -> Value {
        let (descriptor, bytes) = self.cell_type(cell);
        Value::decode(descriptor, self.heap.get_part(cell.object, cell.offset, bytes))
    }

    pub(super) fn typed_value(&self, cell: Cell, word: u64) -> Value {
        Value::decode(self.cell_type(cell).0, word)
    }

    /// The instance field with this name. If a subclass has one too, as a thread may have its own `name`,
    /// this is the superclass's.
    pub fn field_value(&self, object: Ref, name: &str) -> Option<Value> {
        Some(self.value_at(self.field_cell(object, self.topmost_field(object, name)?)))
    }

    fn topmost_field(&self, object: Ref, name: &str) -> Option<&'p Field> {
        let declared =
            self.program.lineage(self.class_of(object)).filter_map(|class| class.declared_field(name));
        declared.filter(|field| !field.is_static()).last()
    }

    /// That field, for library code whose own class has it. A class must always ask for the same name.
    pub(crate) fn library_field(&mut self, object: Ref, name: &str) -> &'p Field {
        let class = self.heap.header(object).class();
        if let Some(field) = self.library_fields.get(&class) {
            return field;
        }
        let field = self.topmost_field(object, name).expect("the caller's class declares it");
        self.library_fields.insert(class, field);
        field
    }

    /// The object in that field, unless it is null.
    pub fn field_object(&self, object: Ref, name: &str) -> Option<Ref> {
        match self.field_value(object, name)? {
            Value::Ref(value) if !value.is_null() => Some(value),
            _ => None,
        }
    }

    /// False for an object that a step made which has since been rewound.
    pub fn has_object(&self, object: Ref) -> bool {
        object.0 < self.heap.top() && self.heap.get(object, 0) != 0
    }

    /// Whether the class's static fields exist yet.
    pub fn has_statics(&self, class: &Class) -> bool {
        self.has_object(class.mirror)
    }

    /// Whether the class's initialiser, if it has one, has completed.
    pub fn is_initialized(&self, class: &Class) -> bool {
        class.initialized_by.is_none_or(|id| self.has_completed_initializer(self.program.class(id).mirror))
    }

    /// The class and message, without calling any Java.
    pub(super) fn exception_heading(&self, exception: Ref) -> String {
        let message = self
            .field_object(exception, "detailMessage")
            .map(|message| format!(": {}", self.string(message)));
        self.class_of(exception).dotted_name() + &message.unwrap_or_default()
    }

    pub(super) fn describe_exception(&self, exception: Ref) -> String {
        let frames: String = self.backtrace(exception).iter().map(|at| format!("\n\tat {at}")).collect();
        self.exception_heading(exception) + &frames
    }

    /// Where an exception was made, top first.
    pub fn backtrace(&self, exception: Ref) -> Vec<Position<'p>> {
        let Some(pcs) = self.field_object(exception, "backtrace") else { return Vec::new() };
        let pc = |index| self.heap.get_part(pcs, ELEMENTS_OFFSET + u64::from(index) * 4, 4) as Pc;
        (0..self.heap.length(pcs)).map(|index| self.position(pc(index))).collect()
    }

    /// Every object that a thread or a static field leads to. It costs the size of the heap.
    pub fn reachable(&self) -> Vec<Ref> {
        let (mut objects, mut seen) = (Vec::new(), vec![false; self.heap.words.len()]);
        self.visit_reachable(self.roots(), &mut seen, |_, _| true, |object| objects.push(object));
        objects
    }

    pub(super) fn roots(&self) -> Vec<Ref> {
        let mut roots = Vec::new();
        for (_, thread) in self.threads.alive() {
            roots.push(thread.object);
            let values = self.saved.chain(thread.top).flat_map(|frame| self.saved.values(frame));
            roots.extend(values.filter(|(live, _)| live.is_ref).map(|(_, value)| Ref::from_word(value)));
        }
        for class in self.program.classes().filter(|class| self.has_statics(class)) {
            roots.push(class.mirror);
            let statics = class.fields.iter().filter(|field| field.is_static() && field.holds_ref());
            roots.extend(statics.map(|field| self.heap.get_ref(class.mirror, field.slot)));
        }
        roots
    }

    /// Visits the objects that `pending` leads to, along the references from a holder that it `follows`.
    /// `seen` is by address.
    pub(super) fn visit_reachable(
        &self,
        mut pending: Vec<Ref>,
        seen: &mut [bool],
        follows: impl Fn(Ref, Ref) -> bool,
        mut visit: impl FnMut(Ref),
    ) {
        while let Some(holder) = pending.pop() {
            if !holder.is_null() && !std::mem::replace(&mut seen[holder.0 as usize], true) {
                visit(holder);
                let targets = self.layout(holder).ref_slots().map(|slot| self.heap.get_ref(holder, slot));
                pending.extend(targets.filter(|&target| follows(holder, target)));
            }
        }
    }

    /// The locations that were seen to race, the JDK's deliberate races aside. A complete search with
    /// `Reduction::Full` that finds none shows that the program has no data race.
    pub fn racy_locations(&self) -> Vec<Location> {
        self.sharing.racy()
    }

    /// What any path so far has relied on.
    pub fn assumptions(&self) -> Vec<Assumption> {
        self.sharing.assumptions()
    }
}
