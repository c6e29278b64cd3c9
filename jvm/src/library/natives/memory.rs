//! `Unsafe` and the accesses behind `VarHandle`s. An offset counts bytes from the start of an object, and
//! the base of a static field is its class's mirror. An access without a base goes to `interleaf.vm.OffHeap`.

use interleaf_classfile::Kind;
use interleaf_classfile::arithmetic::Word;
use interleaf_classfile::descriptor::{Primitive, class_name};

use super::{NOTHING, Native, Table};
use crate::access_mode::{AccessMode, Order};
use crate::exec::Env;
use crate::ids::Ref;
use crate::operation::{Access, Flow, Operation, Stop};
use crate::program::layout::ELEMENTS_OFFSET;
use crate::program::{Field, Shape, VM};
use crate::state::weak::Fence;
use crate::state::{Cell, Objects};

pub const NATIVES: Table = &[
    (
        VM,
        &[
            ("access", Native::untyped(access_typed)),
            ("accessBits", native!(access::<u64>)),
            ("accessRef", native!(access::<Ref>)),
            ("sameBits", Native::untyped(|_, slots| Ok(slots[0]))),
            ("fieldOffset", native!(field_offset)),
            ("fieldType", native!(field_type)),
            (
                "isFinalField",
                native!(|env, class: Ref, name: Ref| Ok(
                    field(env, class, name)?.is_some_and(|field| field.is_final())
                )),
            ),
            ("staticFieldHolder", native!(static_field_holder)),
            ("elementBytes", native!(element_bytes)),
            ("fullFence", native!(|env| env.fence(Fence::Full))),
            ("acquireFence", native!(|env| env.fence(Fence::Acquire))),
            ("releaseFence", native!(|env| env.fence(Fence::Release))),
        ],
    ),
    (
        "jdk/internal/misc/Unsafe",
        &[
            ("arrayBaseOffset0", native!(|_| Ok(ELEMENTS_OFFSET))),
            ("arrayIndexScale0", native!(|env, _: Ref, class: Ref| element_bytes(env, class))),
            ("addressSize0", native!(|_| Ok(8))),
            ("addressSize", native!(|_| Ok(8))),
            ("pageSize", native!(|_| Ok(4096))),
            ("isBigEndian0", NOTHING),
            ("unalignedAccess0", NOTHING),
            ("fullFence", native!(|env| env.fence(Fence::Full))),
            (
                "throwException",
                native!(|_, _: Ref, exception: Ref| Err::<(), _>(Stop::Throw(exception.non_null()?))),
            ),
            (
                "ensureClassInitialized0",
                native!(|env, _: Ref, class: Ref| env.require_initialized(class.non_null()?)),
            ),
            ("shouldBeInitialized0", native!(should_be_initialized)),
        ],
    ),
    ("java/util/concurrent/atomic/AtomicLong", &[("VMSupportsCS8", native!(|_| Ok(true)))]),
    ("jdk/internal/util/ArraysSupport", &[("vectorizedMismatch", native!(no_mismatch_yet))]),
];

/// "All elements remain to be compared", which the caller then does one by one.
fn no_mismatch_yet(_: &mut Env<'_, '_>, _: Ref, _: i64, _: Ref, _: i64, length: i32) -> Flow<i32> {
    Ok(!length)
}

fn should_be_initialized(env: &mut Env<'_, '_>, _: Ref, class: Ref) -> Flow<bool> {
    Ok(!env.objects().is_initialized(env.objects().mirrored(class.non_null()?)))
}

/// Takes a mode with its type, a base, an offset and the operands, each in its type's own slots.
fn access_typed(env: &mut Env<'_, '_>, slots: &[u64]) -> Flow<u64> {
    let second = if matches!(slots[0] as u8, b'J' | b'D') { 6 } else { 5 };
    access(env, i32::from_word(slots[0]), Ref::from_word(slots[1]), slots[2], slots[4], slots[second])
}

/// The low byte of `mode` is the descriptor of the variable's type.
fn access<T: Word>(
    env: &mut Env<'_, '_>,
    mode: i32,
    base: Ref,
    offset: u64,
    first: T,
    second: T,
) -> Flow<u64> {
    let descriptor = mode as u8;
    if base.is_null() && offset >> u32::BITS != 0 && descriptor != b'L' {
        let in_block = env.program().named_method("interleaf/vm/OffHeap", "access")?;
        return Err(Stop::tail_call(
            in_block.id,
            &[mode.word(), offset, 0, first.word(), 0, second.word(), 0],
        ));
    }
    let (cell, element_bytes) =
        locate(env.objects(), base, offset, Access::type_of(descriptor)).ok_or_else(|| {
            Stop::unsupported("memory outside the fields and elements of Java objects is not supported")
        })?;
    let (mode, operands) = (AccessMode::from_code(mode), [first.word(), second.word()]);
    if mode.order != Order::Volatile {
        env.note_relaxed(cell);
    }
    env.commit_quickly(|| {
        Operation::Access(Access { cell, mode, descriptor, element_bytes, operands, stale: None })
    })
}

/// The cell at an offset, with the size of its elements if it is in an array.
#[inline(always)]
fn locate(
    objects: &Objects<'_>,
    object: Ref,
    offset: u64,
    (bytes, kind): (u32, Kind),
) -> Option<(Cell, Option<u8>)> {
    let (program, class, is_ref) =
        (objects.program, objects.class_of(object.non_null().ok()?), kind == Kind::Ref);
    if let Shape::Array { element_bytes, holds_refs, .. } = class.shape {
        let end = ELEMENTS_OFFSET + u64::from(objects.heap.length(object)) * u64::from(element_bytes);
        let fits =
            holds_refs == is_ref && offset >= ELEMENTS_OFFSET && offset.saturating_add(bytes.into()) <= end;
        let cell = Cell { object, offset, location: objects.site(object).contents() };
        return fits.then_some((cell, Some(element_bytes as u8)));
    }
    let slot = u32::try_from(offset / 8).ok().filter(|_| offset.is_multiple_of(8))?;
    if let Some(location) = class.location_at(slot) {
        let is_too_wide = |field: &Field| Access::type_of(field.descriptor.as_bytes()[0]).0 < bytes;
        let fits = class.ref_slots.contains(&slot) == is_ref
            && (is_ref || !program.field_of(location).is_some_and(is_too_wide));
        return fits.then_some((Cell::field(object, slot, location), None));
    }
    let statics = (class.id == program.known.class).then(|| &objects.mirrored(object).fields)?;
    let field = statics.iter().find(|field| field.slot == slot && field.is_static());
    field.filter(|field| field.holds_ref() == is_ref).map(|field| (objects.field_cell(object, field), None))
}

fn field<'p>(env: &Env<'_, 'p>, class: Ref, name: Ref) -> Flow<Option<&'p Field>> {
    let name = env.objects().string(name.non_null()?);
    Ok(env.program().find_field(env.objects().mirrored(class.non_null()?), &|field| field.name == name))
}

fn field_offset(env: &mut Env<'_, '_>, class: Ref, name: Ref) -> Flow<i64> {
    Ok(field(env, class, name)?.map_or(-1, |field| i64::from(field.slot) * 8))
}

fn field_type(env: &mut Env<'_, '_>, class: Ref, name: Ref) -> Flow<Ref> {
    let Some(field) = field(env, class, name)? else { return Ok(Ref::NULL) };
    super::reflection::mentioned(env, env.program().class(field.class), class_name(&field.descriptor))
}

fn static_field_holder(env: &mut Env<'_, '_>, class: Ref, name: Ref) -> Flow<Ref> {
    let Some(field) = field(env, class, name)?.filter(|field| field.is_static()) else {
        return Ok(Ref::NULL);
    };
    Ok(env.mirror(env.program().class(field.class))?)
}

fn element_bytes(env: &mut Env<'_, '_>, class: Ref) -> Flow<u32> {
    match env.objects().mirrored(class.non_null()?).shape {
        Shape::Array { element_bytes, .. } | Shape::Primitive(&Primitive { bytes: element_bytes, .. }) => {
            Ok(element_bytes)
        }
        Shape::Instance => Err(Stop::raise("java/lang/IllegalArgumentException", "not an array class")),
    }
}
