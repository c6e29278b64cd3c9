//! What a `Class` tells about itself.

use super::{Args, Table, give};
use crate::machine::{Machine, Ref};
use crate::program::{Class, Shape};

pub const NATIVES: Table = &[
    (
        "jdk/internal/reflect/Reflection",
        &[("getCallerClass", |vm, _| {
            // Above it are this method and the one that asks.
            let caller =
                vm.running_stack().nth(2).map_or(vm.program.class(vm.program.known.object), |at| at.class);
            give(vm.mirror(caller)?)
        })],
    ),
    (
        "java/lang/Class",
        &[
            ("getPrimitiveClass", |vm, args| give(vm.mirror(vm.program.load(&vm.string(args.get(0)))?)?)),
            ("desiredAssertionStatus", |vm, args| {
                give(vm.program.has_assertions(&this(vm, args).name, this(vm, args).origin))
            }),
            // Not cached, since whether it had been would split states.
            ("getName", |vm, args| {
                give(vm.literal(&this(vm, args).dotted_name().encode_utf16().collect::<Vec<_>>())?)
            }),
            ("isInterface", |vm, args| give(this(vm, args).is_interface())),
            ("isArray", |vm, args| give(matches!(this(vm, args).shape, Shape::Array { .. }))),
            ("isPrimitive", |vm, args| give(matches!(this(vm, args).shape, Shape::Primitive(_)))),
            ("isInstance", |vm, args| {
                give(
                    args.object(1)
                        .is_ok_and(|object| vm.program.is_subtype(vm.class_of(object).id, this(vm, args).id)),
                )
            }),
            ("isAssignableFrom", |vm, args| {
                give(vm.program.is_subtype(vm.mirrored(args.object(1)?).id, this(vm, args).id))
            }),
            ("getSuperclass", |vm, args| {
                match this(vm, args).superclass.filter(|_| !this(vm, args).is_interface()) {
                    Some(superclass) => give(vm.mirror(vm.program.class(superclass))?),
                    None => give(Ref::NULL),
                }
            }),
        ],
    ),
];

fn this<'p>(vm: &Machine<'p>, args: Args<'_>) -> &'p Class {
    vm.mirrored(args.get(0))
}
