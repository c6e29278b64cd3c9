//! What an initialiser may do when it is run ahead of its time.
//!
//! It must come to what it will when the program runs it, and leave all else as it is. So it may use only its
//! own statics and the objects that it makes, and read what never changes. Letting it do more would invent
//! violations and hide others. Refusing it only leaves states unjudged, which the report then says.

use interleaf_classfile::Origin;

use crate::ids::{ClassId, Ref};
use crate::jdk;
use crate::location::Location;
use crate::operation::{Detail, OnLock, OnRun, OnSelf, OnThread, Operation, What};
use crate::program::Field;
use crate::state::{Cell, Objects, State, Value};

pub(super) struct Trial {
    pub class: ClassId,
    /// Objects from here on are its own.
    own: u32,
    /// Objects below this were there before any of the user's code ran.
    initial_top: u32,
    /// Whether it has read a static field of another of the user's classes, and so can reach their objects.
    pub has_read_the_program: bool,
    /// The field that it was refused to write.
    pub trespass: Option<Location>,
    /// Arrays among those that nothing writes.
    constant_arrays: Vec<Ref>,
}

/// Whether it makes no difference when `field`, which is in `cell`, is used.
fn is_settled(objects: &Objects<'_>, cell: Cell, field: &Field) -> bool {
    let (class, (owner, name)) = (objects.program.class(field.class), jdk::HASH_COUNTER);
    let is_counter = |counter: &Field| {
        objects.has_statics(objects.program.class(counter.class))
            && objects.value_at(objects.static_cell(counter)) == Value::Ref(cell.object)
    };
    class.origin != Origin::User
        && (jdk::is_settled(&class.name, &field.name)
            || objects.program.named_field(owner, name).is_ok_and(is_counter))
}

impl Trial {
    pub fn new(class: ClassId, state: &State<'_>) -> Self {
        Trial {
            class,
            own: state.objects.heap.top(),
            initial_top: state.globals.initial_top,
            has_read_the_program: false,
            trespass: None,
            constant_arrays: Vec::new(),
        }
    }

    /// What is wrong with an operation, as the end of a sentence that begins "it".
    pub fn vet(&mut self, objects: &Objects<'_>, operation: &Operation) -> Option<String> {
        use Operation::*;
        let offence = match *operation {
            Fence(_) => return None,
            Copy(copying) => {
                let (source, target) = copying.cells(objects).next()?;
                return self.read(objects, source, None).or_else(|| self.write(objects, target));
            }
            // An access is judged by what it shows.
            Access(_) | IdentityHash(_) | Class(..) | IsTracked(_) => return None,
            Lock(object, _) | WaitSet(object, _) | AwaitValue { cell: Cell { object, .. }, .. }
                if object.0 >= self.own =>
            {
                return None;
            }
            Lock(_, OnLock::Acquire { .. } | OnLock::Release { .. } | OnLock::IsUsedByProgram)
            | Own(OnSelf::BeginAtomic | OnSelf::EndAtomic | OnSelf::Sleep(_) | OnSelf::ResetTimer)
            | Run(OnRun::Print { .. } | OnRun::CrossThreshold | OnRun::Call(_) | OnRun::Return(_))
            | Track(Detail::Queue(_) | Detail::Insides(_) | Detail::Changes(..)) => return None,
            Thread(_, OnThread::Start { .. }) => "starts a thread",
            Clock(_) | Track(Detail::Clock) => "reads the clock",
            Own(OnSelf::Draw) => "draws a random number",
            Run(OnRun::Halt | OnRun::Abandon) => "ends the execution",
            Run(OnRun::ChangeSetting) | Track(_) | Failures(_) => "uses what the whole program shares",
            Lock(..) | WaitSet(..) | AwaitValue { .. } => "uses a synchroniser that others can",
            Thread(..) | Own(_) | Run(OnRun::ListThreads) => "depends on a thread",
        };
        Some(offence.to_owned())
    }

    /// The same for what an operation shows.
    pub fn judge(&mut self, objects: &Objects<'_>, what: &What) -> Option<String> {
        match *what {
            What::Read(cell, value) => self.read(objects, cell, Some(value)),
            What::Write(cell, _) => self.write(objects, cell),
            _ => None,
        }
    }

    fn owns(&self, objects: &Objects<'_>, cell: Cell) -> bool {
        let is_own = |field: &Field| field.is_static() && field.class == self.class;
        cell.object.0 >= self.own || objects.program.field_of(cell.location).is_some_and(is_own)
    }

    fn read(&mut self, objects: &Objects<'_>, cell: Cell, value: Option<Value>) -> Option<String> {
        if self.owns(objects, cell) {
            return None;
        }
        let Some(field) = objects.program.field_of(cell.location) else {
            // An array that only final fields of the library lead to is a table of constants.
            let is_constant = !self.has_read_the_program
                || cell.object.0 < self.initial_top
                || self.constant_arrays.contains(&cell.object);
            return (!is_constant).then(|| "reads an array that can change".to_owned());
        };
        let class = objects.program.class(field.class);
        if !field.is_final() && !is_settled(objects, cell, field) {
            return Some(format!("reads {}, which is not final", objects.program.field_name(field)));
        }
        self.has_read_the_program |= class.origin == Origin::User;
        // The compiler's own arrays are the constants of an enum, and the tables of a switch on one.
        if let Some(Value::Ref(array)) = value
            && (field.is_static() && field.is_synthetic() || jdk::keeps_arrays_constant(&class.name))
            && !self.constant_arrays.contains(&array)
        {
            self.constant_arrays.push(array);
        }
        None
    }

    fn write(&mut self, objects: &Objects<'_>, cell: Cell) -> Option<String> {
        let program = objects.program;
        match program.field_of(cell.location) {
            _ if self.owns(objects, cell) => None,
            Some(field) if is_settled(objects, cell, field) => None,
            Some(field) => {
                self.trespass = Some(cell.location);
                Some(format!("writes {}", program.field_name(field)))
            }
            None => Some("writes an array that it did not make".to_owned()),
        }
    }
}
