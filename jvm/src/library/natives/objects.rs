//! `Object`, `String` and `Throwable`.

use interleaf_classfile::Origin;
use interleaf_classfile::arithmetic::Word;

use super::{NOTHING, Table};
use crate::exec::Env;
use crate::ids::Ref;
use crate::operation::{Flow, Operation, Stop};
use crate::program::layout::HEADER_WORDS;
use crate::program::{Field, VM};
use crate::reduce::Assumption;

/// Frames in an exception's stack trace.
const MAX_TRACE_DEPTH: usize = 1024;

pub const NATIVES: Table = &[
    (
        VM,
        &[
            ("allocate", native!(allocate)),
            ("allocateLike", native!(allocate_like)),
            (
                "slotCount",
                native!(|env, object: Ref| Ok(env.objects().class_of(object).instance_words - HEADER_WORDS)),
            ),
            (
                "holdsRef",
                native!(|env, object: Ref, index: u32| Ok(field_at(env, object, index).holds_ref())),
            ),
            ("getRef", native!(get_slot)),
            ("getBits", native!(get_slot)),
            ("initRef", native!(init_slot::<Ref>)),
            ("initBits", native!(init_slot::<u64>)),
            ("literalFor", native!(literal_for)),
            ("backtrace", native!(backtrace)),
            ("traceFrame", native!(trace_frame)),
        ],
    ),
    (
        "java/lang/Object",
        &[
            ("getClass", native!(|env, object: Ref| Ok(env.mirror(env.objects().class_of(object))?))),
            ("hashCode", native!(identity_hash)),
        ],
    ),
    ("java/lang/System", &[("identityHashCode", native!(identity_hash))]),
    ("java/lang/StringUTF16", &[("isBigEndian", NOTHING)]),
    ("java/lang/NullPointerException", &[("getExtendedNPEMessage", NOTHING)]),
];

pub const MODELS: Table =
    &[("java/lang/String", &[("hashCode", native!(string_hash)), ("equals", native!(string_equals))])];

fn identity_hash(env: &mut Env<'_, '_>, object: Ref) -> Flow<u64> {
    if object.is_null() {
        return Ok(0);
    } else if super::surroundings::serves_the_user(env) {
        env.rely_on(Assumption::FixedHashes);
    }
    env.commit(Operation::IdentityHash(object))
}

/// Not cached, since whether it had been would split states.
fn string_hash(env: &mut Env<'_, '_>, string: Ref) -> Flow<u32> {
    Ok(env.objects().units(string).fold(0, |hash: u32, unit| hash.wrapping_mul(31).wrapping_add(unit.into())))
}

fn string_equals(env: &mut Env<'_, '_>, string: Ref, other: Ref) -> Flow<bool> {
    let objects = env.objects();
    let is_string = !other.is_null() && objects.heap.header(other).class() == env.program().known.string;
    Ok(is_string && objects.encoded(other) == objects.encoded(string))
}

/// The library interns names that the program cannot tell from their copies, so for it all are literals.
fn literal_for(env: &mut Env<'_, '_>, string: Ref) -> Flow<Ref> {
    let units: Vec<_> = env.objects().units(string).collect();
    let is_programs = env.stack().callers().nth(1).is_none_or(|caller| caller.class.origin == Origin::User);
    if is_programs && env.program().assume_no_literal(&units) {
        Ok(Ref::NULL)
    } else {
        Ok(env.eternal().literal(&units)?)
    }
}

/// An instance on which no constructor has run.
pub(super) fn allocate(env: &mut Env<'_, '_>, mirror: Ref) -> Flow<Ref> {
    env.require_initialized(mirror.non_null()?)?;
    let class = env.objects().mirrored(mirror);
    Ok(env.make().object(class, class.mirror_site))
}

/// A blank object or array with the class, size and allocation site of another.
fn allocate_like(env: &mut Env<'_, '_>, original: Ref) -> Flow<Ref> {
    let objects = env.objects();
    let (class, site, length) =
        (objects.class_of(original), objects.site(original), objects.array_length(original));
    let words = objects.layout(original).words as usize;
    env.make().make_room(words)?;
    match length {
        Some(length) => env.make().array(class, length as i32, site),
        None => Ok(env.make().object(class, site)),
    }
}

/// The field of an object at an index below `slotCount`.
fn field_at<'p>(env: &Env<'_, 'p>, object: Ref, index: u32) -> &'p Field {
    let field = env.program().field_at(env.objects().class_of(object), HEADER_WORDS + index);
    field.expect("every slot after the header is a field")
}

fn get_slot(env: &mut Env<'_, '_>, object: Ref, index: u32) -> Flow<u64> {
    env.read(object, field_at(env, object, index))
}

fn init_slot<T: Word>(env: &mut Env<'_, '_>, object: Ref, index: u32, value: T) -> Flow<()> {
    let field = field_at(env, object, index);
    env.make().init(object, field, value.word());
    Ok(())
}

fn backtrace(env: &mut Env<'_, '_>, exception: Ref) -> Flow<Ref> {
    let (program, class, code) = (env.program(), env.objects().class_of(exception).id, env.stack().code);
    let is_making_it = |&pc: &u32| {
        let at = code.position(pc);
        matches!(&*at.method.name, "fillInStackTrace" | "<init>") && program.is_subtype(class, at.class.id)
    };
    let shown = env.stack().pcs().skip_while(is_making_it).filter(|&pc| code.position(pc).is_shown());
    let pcs: Vec<_> = shown.take(MAX_TRACE_DEPTH).collect();
    env.make().ints(&pcs)
}

/// The `StackTraceElement` for a program counter in a backtrace.
fn trace_frame(env: &mut Env<'_, '_>, pc: u32) -> Flow<()> {
    let at = env.stack().code.position(pc);
    let (class, method) = (env.make().string(&at.class.dotted_name())?, env.make().string(&at.method.name)?);
    let file = at.class.source_file().map(|file| env.make().string(&file)).transpose()?.unwrap_or_default();
    let make = env.program().named_method("interleaf/vm/Traces", "element")?;
    Err(Stop::tail_call(
        make.id,
        &[class.word(), method.word(), file.word(), at.line.map_or(-1, i32::from).word()],
    ))
}
