//! Making and copying arrays.

use interleaf_classfile::arithmetic::Word;

use super::Table;
use crate::access_mode::{AccessMode, Change, Order};
use crate::exec::Env;
use crate::ids::{ClassId, Ref};
use crate::operation::{Access, Copying, Flow, Operation, Stop};
use crate::program::{Shape, VM};
use crate::state::Objects;

pub const NATIVES: Table = &[
    ("java/lang/System", &[("arraycopy", native!(arraycopy))]),
    (
        VM,
        &[
            (
                "copyElement",
                native!(|env, array: Ref, index: u32| element(env, array, index, Change::Get, 0)),
            ),
            (
                "pasteElement",
                native!(|env, array: Ref, index: u32, bits: u64| element(
                    env,
                    array,
                    index,
                    Change::Set,
                    bits
                )),
            ),
        ],
    ),
    (
        "java/lang/reflect/Array",
        &[
            (
                "newArray",
                native!(|env, component: Ref, length: i32| new_array(env, component, &[length.word()])),
            ),
            ("multiNewArray", native!(multi_new_array)),
            ("getLength", native!(length)),
        ],
    ),
];

fn length(env: &mut Env<'_, '_>, array: Ref) -> Flow<u32> {
    let length = env.objects().array_length(array.non_null()?);
    length.ok_or_else(|| Stop::raise("java/lang/IllegalArgumentException", "Argument is not an array"))
}

fn new_array(env: &mut Env<'_, '_>, component: Ref, lengths: &[u64]) -> Flow<Ref> {
    let mut class = env.objects().mirrored(component.non_null()?);
    if class.name == "void" || lengths.is_empty() || lengths.len() > 255 {
        return Err(Stop::raise_without_message("java/lang/IllegalArgumentException"));
    }
    for _ in lengths {
        class = env.program().array_class(class)?;
    }
    env.make().nested_array(class, lengths, class.mirror_site)
}

fn multi_new_array(env: &mut Env<'_, '_>, component: Ref, lengths: Ref) -> Flow<Ref> {
    let lengths: Vec<_> = env.objects().ints(lengths.non_null()?).map(u64::from).collect();
    new_array(env, component, &lengths)
}

fn element_type(objects: &Objects<'_>, array: Ref) -> Flow<(ClassId, u32)> {
    match objects.class_of(array.non_null()?).shape {
        Shape::Array { component, element_bytes, .. } => Ok((component, element_bytes)),
        _ => Err(Stop::raise("java/lang/ArrayStoreException", "arraycopy: not an array")),
    }
}

/// Reads or writes the bits of a primitive element that is in range.
fn element(env: &mut Env<'_, '_>, array: Ref, index: u32, change: Change, bits: u64) -> Flow<u64> {
    let (_, bytes) = element_type(env.objects(), array)?;
    env.commit(Operation::Access(Access {
        cell: env.objects().element_cell(array, index).expect("arraycopy has checked the range"),
        mode: AccessMode { change, order: Order::Plain },
        descriptor: Access::descriptor_of_size(bytes),
        element_bytes: Some(bytes as u8),
        operands: [bits, 0],
        stale: None,
    }))
}

fn arraycopy(env: &mut Env<'_, '_>, source: Ref, from: i32, target: Ref, to: i32, count: i32) -> Flow<()> {
    let (program, objects) = (env.program(), env.objects());
    target.non_null()?;
    let ((source_type, element_bytes), (target_type, _)) =
        (element_type(objects, source)?, element_type(objects, target)?);
    let is_primitive = |class| matches!(program.class(class).shape, Shape::Primitive(_));
    let are_refs = !is_primitive(source_type);
    if source_type != target_type && (!are_refs || is_primitive(target_type)) {
        return Err(Stop::raise("java/lang/ArrayStoreException", "arraycopy: type mismatch"));
    }
    let fits = |array, start: i32| {
        start >= 0 && i64::from(start) + i64::from(count) <= objects.heap.length(array).into()
    };
    if count < 0 || !fits(source, from) || !fits(target, to) {
        let message =
            format!("arraycopy: {count} elements from index {from} to index {to} are out of bounds");
        return Err(Stop::raise("java/lang/ArrayIndexOutOfBoundsException", message));
    } else if count == 0 {
        return Ok(());
    }
    let copying = Copying {
        source,
        from: from as u32,
        target,
        to: to as u32,
        count: count as u32,
        element_bytes,
        are_refs,
    };
    let can_hold = |(cell, _): (crate::state::Cell, _)| {
        objects.can_hold(target, objects.heap.get_ref(source, cell.slot()))
    };
    let all_fit = source_type == target_type
        || program.is_subtype(source_type, target_type)
        || copying.cells(objects).all(can_hold);
    let words = count as usize * element_bytes as usize / 8;
    let undo_bytes = objects.heap.undo_bytes(target, words);
    env.make().pay(words, undo_bytes)?;
    if all_fit && bool::from_word(env.commit(Operation::Copy(copying))?) {
        return Ok(());
    }
    // Where threads may switch between elements, or a store may fail, Java copies them one by one.
    let arguments = [source.word(), from.word(), target.word(), to.word(), count.word()];
    Err(Stop::tail_call(program.named_method("interleaf/vm/Copies", "elements")?.id, &arguments))
}
