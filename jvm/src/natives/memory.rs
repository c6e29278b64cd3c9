//! `Unsafe` and the accesses behind `VarHandle`s. An offset counts bytes from the start of an object, and
//! the base of a static field is its class's mirror. There is no memory outside the heap.

use super::{Args, NOTHING, Table, VM, VOID, give};
use crate::code::arithmetic::{Arithmetic, Operator, Word};
use crate::machine::{Cell, ELEMENTS_OFFSET, Flow, Level, Machine, Ref, Stop, Usage};
use crate::program::descriptor::Primitive;
use crate::program::{Field, Kind, Shape};

pub const NATIVES: Table = &[
    (
        VM,
        &[
            ("accessBits", |vm, args| access(vm, args, 2)),
            ("accessRef", |vm, args| access(vm, args, 1)),
            ("fieldOffset", |vm, args| give(field(vm, args)?.map_or(-1, |field| i64::from(field.slot) * 8))),
            ("fieldType", |vm, args| {
                field_class(vm, args, |vm, field| {
                    Ok(vm.program.load(crate::program::descriptor::class_name(&field.descriptor))?)
                })
            }),
            ("staticFieldHolder", |vm, args| match field(vm, args)? {
                Some(field) if field.is_static() => {
                    field_class(vm, args, |vm, field| Ok(vm.program.class(field.class)))
                }
                _ => give(Ref::NULL),
            }),
            ("elementBytes", element_bytes),
        ],
    ),
    (
        "jdk/internal/misc/Unsafe",
        &[
            ("arrayBaseOffset0", |_, _| give(ELEMENTS_OFFSET)),
            ("arrayIndexScale0", |vm, args| element_bytes(vm, Args(&args.0[1..]))),
            ("addressSize0", |_, _| give(8)),
            ("addressSize", |_, _| give(8)),
            ("pageSize", |_, _| give(4096)),
            ("isBigEndian0", NOTHING),
            ("unalignedAccess0", NOTHING),
            // Memory is sequentially consistent.
            ("fullFence", NOTHING),
            ("loadFence", NOTHING),
            ("storeFence", NOTHING),
            ("throwException", |_, args| Err(Stop::Throw(args.object(1)?))),
            ("ensureClassInitialized0", |vm, args| vm.require_initialized(args.object(1)?).and(VOID)),
            ("shouldBeInitialized0", |vm, args| give(!vm.is_initialized(vm.mirrored(args.object(1)?)))),
        ],
    ),
    ("java/util/concurrent/atomic/AtomicLong", &[("VMSupportsCS8", |_, _| give(true))]),
    // "All elements remain to be compared", which the caller then does one by one.
    ("jdk/internal/util/ArraysSupport", &[("vectorizedMismatch", |_, args| give(!args.get::<i32>(6)))]),
];

/// The values are those of `overlay.java.lang.invoke.VarHandle_`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Get,
    Set,
    CompareAndSet,
    CompareAndExchange,
    GetAndSet,
    GetAndAdd,
    GetAndOr,
    GetAndAnd,
    GetAndXor,
}

/// The way in which `Unsafe` and `VarHandle` both name their methods, longest first.
const OPERATIONS: [(&str, Operation); 11] = [
    ("compareAndExchange", Operation::CompareAndExchange),
    ("weakCompareAndSet", Operation::CompareAndSet),
    ("getAndBitwiseAnd", Operation::GetAndAnd),
    ("getAndBitwiseXor", Operation::GetAndXor),
    ("getAndBitwiseOr", Operation::GetAndOr),
    ("compareAndSet", Operation::CompareAndSet),
    ("getAndAdd", Operation::GetAndAdd),
    ("getAndSet", Operation::GetAndSet),
    ("get", Operation::Get),
    ("put", Operation::Set),
    ("set", Operation::Set),
];

/// An operation and its memory order. As an int, it leaves the low byte for the type's descriptor.
#[derive(Clone, Copy)]
pub struct Mode {
    pub operation: Operation,
    is_plain: bool,
}

impl Mode {
    /// `kind` is the word between the operation and the order, as in `getIntVolatile`.
    pub fn named(name: &str, kind: &str) -> Option<Mode> {
        let (order, operation) = OPERATIONS.iter().find_map(|&(prefix, operation)| {
            Some((name.strip_prefix(prefix)?.strip_prefix(kind)?, operation))
        })?;
        let is_plain = order.is_empty() && matches!(operation, Operation::Get | Operation::Set);
        matches!(order, "" | "Volatile" | "Acquire" | "Release" | "Opaque" | "Plain")
            .then_some(Mode { operation, is_plain })
    }

    /// How many values it takes.
    pub fn operands(self) -> usize {
        match self.operation {
            Operation::Get => 0,
            Operation::CompareAndSet | Operation::CompareAndExchange => 2,
            _ => 1,
        }
    }

    pub fn code(self) -> i32 {
        (self.operation as i32) << 9 | i32::from(self.is_plain) << 8
    }

    fn from_code(code: i32) -> Mode {
        use Operation::*;
        let all = [
            Get,
            Set,
            CompareAndSet,
            CompareAndExchange,
            GetAndSet,
            GetAndAdd,
            GetAndOr,
            GetAndAnd,
            GetAndXor,
        ];
        Mode { operation: all[code as usize >> 9], is_plain: code & 1 << 8 != 0 }
    }
}

/// Takes a mode with its type, a base, an offset and the operands, each in its type's own slots.
pub fn access_typed(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    access(vm, args, if matches!(args.get::<u32>(0) as u8, b'J' | b'D') { 2 } else { 1 })
}

/// The value as a register holds it, from its low bytes.
fn normalized(descriptor: u8, bits: u64) -> u64 {
    match descriptor {
        b'Z' => (bits as u8 != 0).word(),
        b'B' => i32::from(bits as i8).word(),
        b'S' => i32::from(bits as i16).word(),
        b'C' => (bits as u16).into(),
        b'I' | b'F' => (bits as u32).into(),
        _ => bits,
    }
}

fn access(vm: &mut Machine<'_>, args: Args<'_>, operand_slots: usize) -> Flow<u64> {
    let (Mode { operation, is_plain }, descriptor) = (Mode::from_code(args.get(0)), args.get::<u32>(0) as u8);
    let (bytes, kind) = match descriptor {
        b'L' => (8, Kind::Ref),
        b'J' => (8, Kind::Long),
        b'D' => (8, Kind::Double),
        b'F' => (4, Kind::Float),
        b'I' => (4, Kind::Int),
        b'S' | b'C' => (2, Kind::Int),
        _ => (1, Kind::Int),
    };
    let (cell, element_bytes) = locate(vm, args.get(1), args.get(2), bytes, kind == Kind::Ref)?;
    let old = normalized(descriptor, vm.heap.get_unaligned(cell.object, cell.offset, bytes));
    let operand = |index: usize| normalized(descriptor, args.get(4 + index * operand_slots));
    let combined = |operator| {
        Some(normalized(descriptor, Arithmetic::Binary(kind, operator).function()(old, operand(0))))
    };
    let new = match operation {
        Operation::Get => None,
        Operation::Set | Operation::GetAndSet => Some(operand(0)),
        Operation::CompareAndSet | Operation::CompareAndExchange => (old == operand(0)).then(|| operand(1)),
        Operation::GetAndAdd => combined(Operator::Add),
        Operation::GetAndOr => combined(Operator::Or),
        Operation::GetAndAnd => combined(Operator::And),
        Operation::GetAndXor => combined(Operator::Xor),
    };

    if vm.watches(vm.heap.header(cell.object)) {
        let usage = if is_plain { Usage::Plain } else { Usage::Atomic };
        if new.is_some() && operation != Operation::Set {
            vm.update(cell, new)?;
        } else {
            vm.access(cell, new, usage)?;
        }
        // A wide access to an array of narrow elements is one action, but it can race on each.
        if let Some(step) =
            element_bytes.filter(|_| vm.classify(cell.location, false, usage) == Level::Guarded)
        {
            for offset in (step..bytes).step_by(step as usize) {
                vm.access(Cell { offset: cell.offset + u64::from(offset), ..cell }, new, usage)?;
            }
        }
    }
    match new {
        Some(value) if element_bytes.is_some() && kind != Kind::Ref => {
            vm.heap.set_unaligned(cell.object, cell.offset, bytes, value);
        }
        Some(value) => vm.set_slot(cell.object, (cell.offset / 8) as u32, value, kind == Kind::Ref),
        None => {}
    }
    Ok(if operation == Operation::CompareAndSet { new.is_some().word() } else { old })
}

/// The cell at an offset, with the size of its elements if it is in an array.
fn locate(vm: &Machine<'_>, object: Ref, offset: u64, bytes: u32, is_ref: bool) -> Flow<(Cell, Option<u32>)> {
    let outside =
        || Stop::unsupported("memory outside the fields and elements of Java objects is not supported");
    let class = vm.class_of(object.non_null().map_err(|_| outside())?);
    if let Shape::Array { element_bytes, holds_refs, .. } = class.shape {
        let end = ELEMENTS_OFFSET + u64::from(vm.heap.length(object)) * u64::from(element_bytes);
        let fits =
            holds_refs == is_ref && offset >= ELEMENTS_OFFSET && offset.saturating_add(bytes.into()) <= end;
        let location = vm.heap.header(object).site().contents();
        return if fits {
            Ok((Cell { object, offset, location }, Some(element_bytes)))
        } else {
            Err(outside())
        };
    }
    let slot = u32::try_from(offset / 8).ok().filter(|_| offset.is_multiple_of(8)).ok_or_else(outside)?;
    let field = vm.program.field_at(class, slot).or_else(|| {
        let statics = (class.id == vm.program.known.class).then(|| &vm.mirrored(object).fields)?;
        statics.iter().find(|field| field.slot == slot && field.is_static())
    });
    let field = field.filter(|field| field.holds_ref() == is_ref).ok_or_else(outside)?;
    Ok((Cell::field(object, slot, field.location), None))
}

/// From a class and a name.
fn field<'p>(vm: &Machine<'p>, args: Args<'_>) -> Flow<Option<&'p Field>> {
    let name = vm.string(args.object(1)?);
    Ok(vm.program.find_field(vm.mirrored(args.object(0)?), &|field| field.name == name))
}

fn field_class<'p>(
    vm: &mut Machine<'p>,
    args: Args<'_>,
    class: impl FnOnce(&Machine<'p>, &Field) -> Flow<&'p crate::program::Class>,
) -> Flow<u64> {
    match field(vm, args)? {
        Some(field) => give(vm.mirror(class(vm, field)?)?),
        None => give(Ref::NULL),
    }
}

fn element_bytes(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    match vm.mirrored(args.object(0)?).shape {
        Shape::Array { element_bytes, .. } | Shape::Primitive(&Primitive { bytes: element_bytes, .. }) => {
            give(element_bytes)
        }
        Shape::Instance => Err(Stop::raise("java/lang/IllegalArgumentException", "not an array class")),
    }
}
