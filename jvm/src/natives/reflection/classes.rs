//! What a `Class` tells about itself. Names are interned rather than cached, which would split states.

use noak::AccessFlags;
use noak::reader::cpool::Index;

use super::META;
use crate::code::arithmetic::Word;
use crate::linkage::CALL_SITE_MARK;
use crate::machine::{Flow, Machine, Ref, Stop};
use crate::natives::{Args, NOTHING, Table, VM, give};
use crate::program::class_file::ClassFile;
use crate::program::descriptor::descriptor_of;
use crate::program::{Class, Origin, Program, Shape};

pub const NATIVES: Table = &[
    (
        "jdk/internal/reflect/Reflection",
        &[
            ("getCallerClass", |vm, _| caller_class(vm, 2)),
            ("getClassAccessFlags", |vm, args| give(u32::from(this(vm, args).flags.bits()))),
            ("ensureNativeAccess", NOTHING),
            ("areNestMates", |vm, args| {
                give(nest_host(this(vm, args)) == nest_host(vm.mirrored(args.get(1))))
            }),
        ],
    ),
    (
        "java/lang/Class",
        &[
            ("getPrimitiveClass", |vm, args| give(vm.mirror(vm.program.load(&vm.string(args.get(0)))?)?)),
            ("desiredAssertionStatus", |vm, args| {
                give(vm.program.has_assertions(&this(vm, args).name, this(vm, args).origin))
            }),
            ("getName", |vm, args| give(vm.interned(&this(vm, args).dotted_name())?)),
            ("getSimpleName", |vm, args| give(vm.interned(&simple_name(vm.program, this(vm, args)))?)),
            ("descriptorString", |vm, args| give(vm.interned(&descriptor_of(&this(vm, args).name))?)),
            ("isInterface", |vm, args| give(this(vm, args).is_interface())),
            ("isArray", |vm, args| give(matches!(this(vm, args).shape, Shape::Array { .. }))),
            ("isPrimitive", |vm, args| give(matches!(this(vm, args).shape, Shape::Primitive(_)))),
            ("isHidden", |vm, args| give(lambda_host(this(vm, args)).is_some())),
            ("isRecord0", |vm, args| give(this(vm, args).attributes().raw("Record").is_some())),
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
            ("getInterfaces0", |vm, args| {
                let program = vm.program;
                vm.mentioned_array(this(vm, args).interfaces.iter().map(|&id| &program.class(id).name))
            }),
            ("getModifiers", |vm, args| give(u32::from(modifiers(vm.program, this(vm, args))))),
            ("getClassAccessFlagsRaw0", |vm, args| give(u32::from(this(vm, args).flags.bits()))),
            ("getClassFileVersion0", class_file_version),
            ("getSigners", NOTHING),
            ("getEnclosingMethod0", enclosing_method),
            ("getDeclaringClass0", |vm, args| match this(vm, args).nesting().and_then(|own| own.outer) {
                Some(outer) => give(vm.mentioned(&outer)?),
                None => give(Ref::NULL),
            }),
            ("getSimpleBinaryName0", |vm, args| {
                vm.interned_or_null(this(vm, args).nesting().and_then(|own| own.simple_name))
            }),
            ("getDeclaredClasses0", |vm, args| {
                let class = this(vm, args);
                let nested = class.attributes().nested_classes().into_iter();
                vm.mentioned_array(
                    nested.filter(|row| row.outer.as_ref() == Some(&class.name)).map(|row| row.name),
                )
            }),
            ("getNestHost0", |vm, args| give(vm.mentioned(&nest_host(this(vm, args)))?)),
            ("getNestMembers0", |vm, args| {
                let host = vm.program.load(&nest_host(this(vm, args)))?;
                let members = host.attributes().classes("NestMembers").unwrap_or_default();
                vm.mentioned_array([&host.name].into_iter().chain(&members))
            }),
            ("getPermittedSubclasses0", |vm, args| {
                let permitted = this(vm, args).attributes().classes("PermittedSubclasses");
                permitted.map_or(give(Ref::NULL), |names| vm.mentioned_array(names))
            }),
            ("getGenericSignature0", |vm, args| vm.interned_or_null(this(vm, args).attributes().signature())),
            ("getRawAnnotations", |vm, args| {
                vm.bytes_or_null(this(vm, args).attributes().raw("RuntimeVisibleAnnotations"))
            }),
            ("getRawTypeAnnotations", |vm, args| {
                vm.bytes_or_null(this(vm, args).attributes().raw("RuntimeVisibleTypeAnnotations"))
            }),
            ("getConstantPool", |vm, args| {
                let pool = vm.initialized("jdk/internal/reflect/ConstantPool")?;
                give(vm.new_filled(pool, &[("constantPoolOop", args.get(0))]))
            }),
        ],
    ),
    (
        "jdk/internal/reflect/ConstantPool",
        &[
            ("<clinit>", NOTHING),
            ("getUTF8At0", |vm, args| {
                let units = from_pool(vm, args, |file, index| file.units(index).ok())?;
                give(vm.literal(&units)?)
            }),
            ("getIntAt0", number_from_pool),
            ("getLongAt0", number_from_pool),
            ("getFloatAt0", number_from_pool),
            ("getDoubleAt0", number_from_pool),
        ],
    ),
    (VM, &[("callerClass", |vm, _| caller_class(vm, 1))]),
    (
        META,
        &[
            ("find", find),
            ("isOnClassPath", |vm, args| give(is_on_class_path(vm.program, this(vm, args)))),
            ("enumValues", enum_values),
            ("frameClass", |vm, args| give(vm.mirror(vm.position(args.get(0)).class)?)),
            ("frameDescriptor", |vm, args| give(vm.interned(&vm.position(args.get(0)).method.descriptor)?)),
            ("frameOffset", |vm, args| give(u32::from(vm.position(args.get(0)).offset))),
        ],
    ),
    (
        "java/io/ObjectStreamClass",
        &[
            ("initNative", NOTHING),
            ("hasStaticInitializer", |vm, args| {
                give(
                    this(vm, args).file.as_ref().is_some_and(|file| file.method("<clinit>", "()V").is_some()),
                )
            }),
        ],
    ),
];

pub(super) fn this<'p>(vm: &Machine<'p>, args: Args<'_>) -> &'p Class {
    vm.mirrored(args.get(0))
}

/// `above` counts the frames down to the method that asks, as a stack trace shows them.
fn caller_class(vm: &mut Machine<'_>, above: usize) -> Flow<u64> {
    let caller = vm.running_stack().skip(above).find(|at| at.class.name != "java/lang/reflect/Method");
    give(vm.mirror(caller.map_or(vm.program.class(vm.program.known.object), |at| at.class))?)
}

/// The class itself, or what its innermost arrays hold.
fn element<'p>(program: &'p Program, class: &'p Class) -> &'p Class {
    match class.shape {
        Shape::Array { component, .. } => element(program, program.class(component)),
        _ => class,
    }
}

fn modifiers(program: &Program, class: &Class) -> u16 {
    let Shape::Array { .. } = class.shape else { return class.modifiers() };
    let visibility = AccessFlags::PUBLIC | AccessFlags::PROTECTED | AccessFlags::PRIVATE;
    element(program, class).modifiers() & visibility.bits() | (class.flags - visibility).bits()
}

fn simple_name(program: &Program, class: &Class) -> String {
    match (class.shape, class.nesting()) {
        (Shape::Array { component, .. }, _) => simple_name(program, program.class(component)) + "[]",
        (_, Some(own)) => own.simple_name.unwrap_or_default(),
        (_, None) => class.name.rsplit('/').next().unwrap_or_default().into(),
    }
}

fn lambda_host(class: &Class) -> Option<&str> {
    let is_generated = class.origin == Origin::Runtime && matches!(class.shape, Shape::Instance);
    Some(class.name.rsplit_once(CALL_SITE_MARK).filter(|_| is_generated)?.0)
}

fn nest_host(class: &Class) -> String {
    class.attributes().nest_host().unwrap_or_else(|| lambda_host(class).unwrap_or(&class.name).into())
}

/// Whether the application's class loader is the one that would have defined the class.
fn is_on_class_path(program: &Program, class: &Class) -> bool {
    let class = element(program, class);
    let class = lambda_host(class).and_then(|host| program.load(host).ok()).unwrap_or(class);
    class.ancestors.iter().any(|&id| program.class(id).origin == Origin::User)
}

fn class_file_version(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let object = vm.program.class(vm.program.known.object);
    let file = this(vm, args).file.as_ref().or(object.file.as_ref());
    let version = file.map(|file| file.parsed().class.version());
    give(version.map_or(0, |version| u32::from(version.minor) << 16 | u32::from(version.major)))
}

fn enclosing_method(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let Some((class, method)) = this(vm, args).attributes().enclosure() else { return give(Ref::NULL) };
    let (name, descriptor) = method.unzip();
    let parts = [vm.mentioned(&class)?.word(), vm.interned_or_null(name)?, vm.interned_or_null(descriptor)?];
    give(vm.new_ref_array("java/lang/Object", &parts.map(Ref::from_word))?)
}

/// The class with a name as `Class.getName` gives it, or null.
fn find(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let name = vm.string(args.object(0)?);
    let class = if name.contains('/') { None } else { vm.program.find_class(&name.replace('.', "/"))? };
    // Whether a class has been generated yet depends on the paths searched before.
    let is_nameable = |class: &&Class| {
        !matches!(class.shape, Shape::Primitive(_))
            && (class.origin != Origin::Runtime || class.file.is_some())
    };
    class.filter(is_nameable).map_or(give(Ref::NULL), |class| give(vm.mirror(class)?))
}

fn enum_values(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let class = this(vm, args);
    let values = vm.program.declared_method(class, "values", &format!("()[L{};", class.name));
    let Some(values) = values.filter(|values| values.is_static()) else { return give(Ref::NULL) };
    vm.require_initialized(args.get(0))?;
    Err(Stop::tail_call(values.id, &[]))
}

/// The arguments are a `ConstantPool`, its class and an index.
fn from_pool<T>(vm: &Machine<'_>, args: Args<'_>, read: impl Fn(&ClassFile, u16) -> Option<T>) -> Flow<T> {
    let file = vm.mirrored(args.object(1)?).file.as_deref();
    let entry = file.zip(u16::try_from(args.get::<i32>(2)).ok()).and_then(|(file, index)| read(file, index));
    entry
        .ok_or_else(|| Stop::raise("java/lang/IllegalArgumentException", "Wrong type at constant pool index"))
}

fn number_from_pool(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    from_pool(vm, args, |file, index| file.constant(Index::new(index).ok()?).ok()?.bits())
}
