//! The heap as objects: their classes, fields, elements and text.

use interleaf_classfile::Origin;
use interleaf_classfile::arithmetic::Word;

use super::{Cell, Eternal, Header, Heap, Initialization, LockWord, Value};
use crate::ids::{ClassId, Ref};
use crate::jdk;
use crate::location::Site;
use crate::program::layout::{
    ARRAY_HEADER_WORDS, ELEMENTS_OFFSET, HEADER_WORDS, Layout, array_words, element_offset, mirror,
};
use crate::program::{Class, Field, Program, Shape};

/// All objects of one state. Reading them here is no action of any thread.
pub struct Objects<'p> {
    pub program: &'p Program,
    pub(crate) heap: Heap,
    /// Scratch space for `share`.
    escaping: Vec<Ref>,
}

/// A string's bytes as compact strings keep them, and whether they are UTF-16 rather than Latin-1.
pub fn encode(text: &[u16]) -> (Vec<u8>, bool) {
    if text.iter().all(|&unit| unit < 0x100) {
        (text.iter().map(|&unit| unit as u8).collect(), false)
    } else {
        (text.iter().flat_map(|unit| unit.to_le_bytes()).collect(), true)
    }
}

impl<'p> Objects<'p> {
    pub(super) fn new(program: &'p Program, heap: Heap) -> Self {
        Objects { program, heap, escaping: Vec::new() }
    }

    #[inline]
    pub fn class_of(&self, object: Ref) -> &'p Class {
        self.program.class(self.heap.header(object).class())
    }

    #[inline]
    pub(crate) fn layout(&self, object: Ref) -> Layout<'p> {
        Layout::of(self.class_of(object), || self.heap.length(object))
    }

    #[inline]
    pub(crate) fn site(&self, object: Ref) -> Site {
        self.heap.header(object).site()
    }

    /// False for an object that a step made which has since been rewound.
    pub fn has_object(&self, object: Ref) -> bool {
        object.0 < self.heap.top() && self.heap.get(object, 0) != 0
    }

    #[inline]
    pub(crate) fn lock(&self, object: Ref) -> LockWord {
        LockWord::unpack(self.heap.get(object, LockWord::SLOT))
    }

    /// The thread that holds an object's monitor, or the `ReentrantLock` whose `sync` it is.
    #[inline]
    pub fn lock_owner(&self, object: Ref) -> Option<u32> {
        self.lock(object).owner
    }

    /// The class that a `Class` object stands for.
    #[inline]
    pub fn mirrored(&self, mirror: Ref) -> &'p Class {
        self.program.class(ClassId(self.heap.get(mirror, mirror::CLASS_ID) as u32))
    }

    pub(crate) fn initialization(&self, mirror: Ref) -> Initialization {
        Initialization::unpack(self.heap.get(mirror, mirror::INIT_STATE))
    }

    #[inline(always)]
    pub(crate) fn is_ready(&self, mirror: Ref) -> bool {
        Initialization::is_done(self.heap.get(mirror, mirror::INIT_STATE))
    }

    /// Whether `System.out` and `System.err` are still the machine's, which the program cannot read back. Once any
    /// execution has replaced one, a stream that was read from there may be the program's own.
    pub(crate) fn has_own_console(&self) -> bool {
        // A method is compiled for its first call.
        let has_run = |name| {
            self.program
                .named_method("java/lang/System", name)
                .is_ok_and(|method| method.code.get().is_some())
        };
        !["setOut", "setErr"].into_iter().any(has_run)
            && ["out", "err"].into_iter().all(|name| {
                let stream =
                    self.program.named_field("java/lang/System", name).map(|field| self.static_cell(field));
                matches!(stream.map(|cell| self.value_at(cell)), Ok(Value::Ref(stream))
                if !stream.is_null() && self.class_of(stream).origin == Origin::Runtime)
            })
    }

    /// Whether no verdict or outcome depends on what is printed.
    pub(crate) fn discards_output(&self) -> bool {
        !self.program.settings.output_is_state && self.has_own_console()
    }

    pub(crate) fn holds_ref(&self, cell: Cell) -> bool {
        match self.program.field_of(cell.location) {
            Some(field) => field.holds_ref(),
            None => matches!(self.class_of(cell.object).shape, Shape::Array { holds_refs: true, .. }),
        }
    }

    /// The bits of a field or element.
    pub(crate) fn word_at(&self, cell: Cell) -> u64 {
        match self.class_of(cell.object).shape {
            Shape::Array { element_bytes, .. } => self.heap.get_part(cell.object, cell.offset, element_bytes),
            _ => self.heap.get(cell.object, cell.slot()),
        }
    }

    /// Whether the class's initialiser, if it has one, has completed.
    pub fn is_initialized(&self, class: &Class) -> bool {
        class.initialized_by.is_none_or(|id| self.is_ready(self.program.class(id).mirror))
    }

    /// Whether the class's static fields exist yet.
    pub fn has_statics(&self, class: &Class) -> bool {
        self.has_object(class.mirror)
    }

    /// The index of a `Thread` object, once it has been started.
    pub fn thread_index(&self, thread: Ref) -> Option<u32> {
        (self.heap.get(thread, self.program.known.thread_number) as u32).checked_sub(1)
    }

    /// The name of a `Thread` object.
    pub fn thread_name(&self, thread: Ref) -> String {
        self.field_object(thread, "name").map(|name| self.string(name)).unwrap_or_default()
    }

    /// The object that keeps a `Thread`'s task, and the task.
    pub(crate) fn task_of(&self, thread: Ref) -> Option<(Ref, Ref)> {
        if self.program.release() < jdk::THREAD_HOLDER_RELEASE {
            return Some((thread, self.field_object(thread, "target")?));
        }
        let holder = self.field_object(thread, "holder")?;
        Some((holder, self.field_object(holder, "task")?))
    }

    /// The bytes that a thread has asked for, or 0.
    pub(crate) fn stack_size(&self, thread: Ref) -> i64 {
        let has_holder = self.program.release() >= jdk::THREAD_HOLDER_RELEASE;
        let holder = if has_holder { self.field_object(thread, "holder") } else { Some(thread) };
        match holder.and_then(|holder| self.field_value(holder, "stackSize")) {
            Some(Value::Long(bytes)) => bytes,
            _ => 0,
        }
    }

    pub(crate) fn is_interrupted(&self, thread: Ref) -> bool {
        !thread.is_null() && self.heap.get(thread, self.program.known.thread_interrupted) != 0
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
        Some(Cell {
            object: array,
            offset: element_offset(index, bytes),
            location: self.site(array).contents(),
        })
    }

    /// Which element `cell` is, if it is one. Otherwise see [`Program::field_of`].
    pub fn element_index(&self, cell: Cell) -> Option<u32> {
        self.element_type(cell.object)
            .map(|(_, bytes)| ((cell.offset - ELEMENTS_OFFSET) / u64::from(bytes)) as u32)
    }

    /// The descriptor of an array's elements, which is empty for references, and their size.
    pub(crate) fn element_type(&self, array: Ref) -> Option<(&'static str, u32)> {
        let Shape::Array { component, element_bytes, .. } = self.class_of(array).shape else { return None };
        match self.program.class(component).shape {
            Shape::Primitive(primitive) => Some((primitive.descriptor, element_bytes)),
            _ => Some(("", element_bytes)),
        }
    }

    /// Whether an array of references may hold `value`.
    #[inline]
    pub(crate) fn can_hold(&self, array: Ref, value: Ref) -> bool {
        let Shape::Array { component, .. } = self.class_of(array).shape else { return false };
        let class = self.heap.header(value).class();
        value.is_null()
            || component == class
            || component == self.program.known.object
            || self.program.is_subtype(class, component)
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

    /// Whether writing `value` would change nothing. The cell may be of an object that is yet to be made.
    pub fn holds_already(&self, cell: Cell, value: Value) -> bool {
        cell.object.0 < self.heap.top() && self.value_at(cell) == value
    }

    /// What `word` would mean in this cell.
    pub(crate) fn typed_value(&self, cell: Cell, word: u64) -> Value {
        Value::decode(self.cell_type(cell).0, word)
    }

    /// The instance field with this name. If a subclass has one too, as a thread may have its own `name`,
    /// this is the superclass's.
    pub fn field_value(&self, object: Ref, name: &str) -> Option<Value> {
        Some(self.value_at(self.field_cell(object, self.program.topmost_field(self.class_of(object), name)?)))
    }

    /// The object in that field, unless it is null.
    pub fn field_object(&self, object: Ref, name: &str) -> Option<Ref> {
        match self.field_value(object, name)? {
            Value::Ref(value) if !value.is_null() => Some(value),
            _ => None,
        }
    }

    pub(crate) fn bytes(&self, array: Ref) -> &[u8] {
        let elements = &self.heap.words[(array.0 + ARRAY_HEADER_WORDS) as usize..];
        &bytemuck::cast_slice(elements)[..self.heap.length(array) as usize]
    }

    pub(crate) fn ints(&self, array: Ref) -> impl Iterator<Item = u32> {
        (0..self.heap.length(array))
            .map(move |index| self.heap.get_part(array, element_offset(index, 4), 4) as u32)
    }

    pub(crate) fn refs(&self, array: Ref) -> impl Iterator<Item = Ref> {
        (0..self.heap.length(array)).map(move |index| self.heap.get_ref(array, ARRAY_HEADER_WORDS + index))
    }

    /// A string's bytes, and whether they are UTF-16 rather than Latin-1.
    pub(crate) fn encoded(&self, string: Ref) -> (&[u8], bool) {
        let known = &self.program.known;
        (
            self.bytes(self.heap.get_ref(string, known.string_value)),
            self.heap.get(string, known.string_coder) != 0,
        )
    }

    pub(crate) fn units(&self, string: Ref) -> impl Iterator<Item = u16> {
        let (bytes, is_wide) = self.encoded(string);
        bytes.chunks_exact(1 << usize::from(is_wide)).map(|unit| match *unit {
            [low, high] => u16::from_le_bytes([low, high]),
            _ => unit[0].into(),
        })
    }

    /// The text of a `String`, or `null`.
    pub fn string(&self, string: Ref) -> String {
        self.string_start(string, usize::MAX)
    }

    /// The output since the initial state, if that is part of the state.
    pub(crate) fn printed(&self) -> String {
        let text = self.heap.get_ref(self.program.known.vm, self.program.known.printed);
        if text.is_null() { String::new() } else { self.string(text) }
    }

    pub(crate) fn string_start(&self, string: Ref, most_units: usize) -> String {
        if string.is_null() {
            return "null".into();
        }
        String::from_utf16_lossy(&self.units(string).take(most_units).collect::<Vec<_>>())
    }
}

/// Changes, which only the interpreter and the effects of operations make.
impl<'p> Objects<'p> {
    #[inline]
    pub(crate) fn eternal(&mut self) -> Eternal<'_, 'p> {
        Eternal(self)
    }

    #[inline]
    pub(crate) fn new_object(&mut self, class: &Class, site: Site) -> Ref {
        self.heap.allocate(Header::new(class.id, site), class.instance_words as usize)
    }

    #[inline]
    pub(crate) fn new_array(&mut self, class: ClassId, length: u32, element_bytes: u32, site: Site) -> Ref {
        let array = self.heap.allocate(Header::new(class, site), array_words(length, element_bytes));
        self.heap.set(array, HEADER_WORDS, length.into(), false);
        array
    }

    /// `class` is the array's own.
    pub(crate) fn new_ref_array(&mut self, class: &Class, elements: &[Ref]) -> Ref {
        let array = self.new_array(class.id, elements.len() as u32, 8, Site::MACHINE);
        for (slot, element) in (ARRAY_HEADER_WORDS..).zip(elements) {
            self.heap.set(array, slot, element.word(), true);
        }
        array
    }

    pub(crate) fn new_string(&mut self, bytes: &[u8], is_wide: bool) -> Ref {
        let (program, known) = (self.program, &self.program.known);
        let value = self.new_array(known.bytes, bytes.len() as u32, 1, Site::MACHINE);
        self.heap.fill_bytes(value, bytes);
        let string = self.new_object(program.class(known.string), Site::MACHINE);
        self.heap.set(string, known.string_value, value.word(), true);
        self.heap.set(string, known.string_coder, is_wide.into(), false);
        string
    }

    #[inline(always)]
    pub(crate) fn set_ref(&mut self, holder: Ref, slot: u32, value: Ref) {
        if self.heap.header(holder).is_shared() && !value.is_null() && !self.heap.header(value).is_shared() {
            self.share(value);
        }
        self.heap.set(holder, slot, value.word(), true);
    }

    #[inline(always)]
    pub(crate) fn set_slot(&mut self, holder: Ref, slot: u32, value: u64, is_ref: bool) {
        if is_ref {
            self.set_ref(holder, slot, Ref::from_word(value))
        } else {
            self.heap.set(holder, slot, value, false)
        }
    }

    /// Notes that other threads may now reach `object`, and all that it leads to.
    #[inline(never)]
    pub(crate) fn share(&mut self, object: Ref) {
        self.escaping.push(object);
        while let Some(object) = self.escaping.pop() {
            let header = self.heap.header(object);
            if !object.is_null() && !header.is_shared() {
                self.heap.set(object, 0, header.0 | Header::SHARED, false);
                self.escaping
                    .extend(self.layout(object).ref_slots().map(|slot| self.heap.get_ref(object, slot)));
            }
        }
    }
}
