//! What a `Class` tells about itself. Names are interned rather than cached, which would split states.

use interleaf_classfile::arithmetic::Word;
use interleaf_classfile::descriptor::descriptor_of;
use interleaf_classfile::{AccessFlags, ClassFile, Origin};

use super::super::{NOTHING, Table};
use super::{
    META, bytes_or_null, initialized, interned, interned_or_null, mentioned, mentioned_array, new_filled,
    unloadable,
};
use crate::exec::Env;
use crate::ids::Ref;
use crate::operation::{Flow, Stop};
use crate::program::{CALL_SITE_MARK, Class, Program, Shape, VM};

pub const NATIVES: Table = &[
    (
        "jdk/internal/reflect/Reflection",
        &[
            ("getCallerClass", native!(|env| caller_class(env, 2))),
            ("getClassAccessFlags", native!(|env, class: Ref| Ok(u32::from(this(env, class).flags.bits())))),
            ("ensureNativeAccess", NOTHING),
            (
                "areNestMates",
                native!(|env, class: Ref, other: Ref| {
                    Ok(nest_host(this(env, class)) == nest_host(env.objects().mirrored(other)))
                }),
            ),
        ],
    ),
    (
        "java/lang/Class",
        &[
            (
                "getPrimitiveClass",
                native!(|env, name: Ref| Ok(env.mirror(env.program().load(&env.objects().string(name))?)?)),
            ),
            (
                "desiredAssertionStatus",
                native!(|env, class: Ref| {
                    Ok(env.program().has_assertions(&this(env, class).name, this(env, class).origin))
                }),
            ),
            ("getName", native!(|env, class: Ref| interned(env, &this(env, class).dotted_name()))),
            (
                "getSimpleName",
                native!(|env, class: Ref| {
                    let name = simple_name(env.program(), this(env, class));
                    // A JVM cuts the package off the interned name, if there is one.
                    let is_whole = name == this(env, class).name;
                    Ok(if is_whole { env.eternal().interned(&name)? } else { env.eternal().kept(&name)? })
                }),
            ),
            (
                "descriptorString",
                native!(|env, class: Ref| interned(env, &descriptor_of(&this(env, class).name))),
            ),
            ("isInterface", native!(|env, class: Ref| Ok(this(env, class).is_interface()))),
            ("isArray", native!(|env, class: Ref| Ok(matches!(this(env, class).shape, Shape::Array { .. })))),
            (
                "isPrimitive",
                native!(|env, class: Ref| Ok(matches!(this(env, class).shape, Shape::Primitive(_)))),
            ),
            ("isHidden", native!(|env, class: Ref| Ok(is_hidden(this(env, class))))),
            (
                "isRecord0",
                native!(|env, class: Ref| Ok(this(env, class).attributes().raw("Record").is_some())),
            ),
            (
                "isInstance",
                native!(|env, class: Ref, object: Ref| {
                    Ok(object.non_null().is_ok_and(|object| {
                        env.program().is_subtype(env.objects().class_of(object).id, this(env, class).id)
                    }))
                }),
            ),
            (
                "isAssignableFrom",
                native!(|env, class: Ref, other: Ref| {
                    Ok(env
                        .program()
                        .is_subtype(env.objects().mirrored(other.non_null()?).id, this(env, class).id))
                }),
            ),
            (
                "getSuperclass",
                native!(|env, class: Ref| {
                    match this(env, class).superclass.filter(|_| !this(env, class).is_interface()) {
                        Some(superclass) => Ok(env.mirror(env.program().class(superclass))?),
                        None => Ok(Ref::NULL),
                    }
                }),
            ),
            (
                "getInterfaces0",
                native!(|env, class: Ref| {
                    let interfaces = this(env, class).interfaces.iter();
                    let mirrors = interfaces.map(|&id| env.mirror(env.program().class(id)));
                    let mirrors: Vec<_> = mirrors.collect::<Result<_, _>>()?;
                    env.make().refs("java/lang/Class", &mirrors)
                }),
            ),
            (
                "getModifiers",
                native!(|env, class: Ref| Ok(u32::from(modifiers(env.program(), this(env, class))))),
            ),
            (
                "getClassAccessFlagsRaw0",
                native!(|env, class: Ref| Ok(u32::from(this(env, class).flags.bits()))),
            ),
            ("getClassFileVersion0", native!(class_file_version)),
            ("getSigners", NOTHING),
            ("getEnclosingMethod0", native!(enclosing_method)),
            (
                "getDeclaringClass0",
                native!(|env, class: Ref| match this(env, class).nesting().and_then(|own| own.outer) {
                    Some(outer) => mentioned(env, this(env, class), &outer),
                    None => Ok(Ref::NULL),
                }),
            ),
            (
                "getSimpleBinaryName0",
                native!(|env, class: Ref| {
                    interned_or_null(env, this(env, class).nesting().and_then(|own| own.simple_name))
                }),
            ),
            (
                "getDeclaredClasses0",
                native!(|env, class: Ref| {
                    let class = this(env, class);
                    let nested = class.attributes().nested_classes().into_iter();
                    mentioned_array(
                        env,
                        class,
                        nested.filter(|row| row.outer.as_ref() == Some(&class.name)).map(|row| row.name),
                    )
                }),
            ),
            (
                "getNestHost0",
                native!(|env, class: Ref| mentioned(env, this(env, class), &nest_host(this(env, class)))),
            ),
            (
                "getNestMembers0",
                native!(|env, class: Ref| {
                    let host = mentioned(env, this(env, class), &nest_host(this(env, class)))?;
                    let host = this(env, host);
                    let members = host.attributes().classes("NestMembers").unwrap_or_default();
                    mentioned_array(env, host, [&host.name].into_iter().chain(&members))
                }),
            ),
            (
                "getPermittedSubclasses0",
                native!(|env, class: Ref| {
                    let permitted = this(env, class).attributes().classes("PermittedSubclasses");
                    permitted.map_or(Ok(Ref::NULL), |names| mentioned_array(env, this(env, class), names))
                }),
            ),
            (
                "getGenericSignature0",
                native!(|env, class: Ref| interned_or_null(env, this(env, class).attributes().signature())),
            ),
            (
                "getRawAnnotations",
                native!(|env, class: Ref| {
                    bytes_or_null(env, this(env, class).attributes().raw("RuntimeVisibleAnnotations"))
                }),
            ),
            (
                "getRawTypeAnnotations",
                native!(|env, class: Ref| {
                    bytes_or_null(env, this(env, class).attributes().raw("RuntimeVisibleTypeAnnotations"))
                }),
            ),
            (
                "getConstantPool",
                native!(|env, class: Ref| {
                    let pool = initialized(env, "jdk/internal/reflect/ConstantPool")?;
                    Ok(new_filled(env, pool, &[("constantPoolOop", class.word())]))
                }),
            ),
        ],
    ),
    (
        "jdk/internal/reflect/ConstantPool",
        &[
            ("<clinit>", NOTHING),
            (
                "getUTF8At0",
                native!(|env, _: Ref, class: Ref, index: i32| {
                    let units = from_pool(env, class, index, |file, index| file.units(index).ok())?;
                    Ok(env.eternal().literal(&units)?)
                }),
            ),
            ("getIntAt0", native!(number_from_pool)),
            ("getLongAt0", native!(number_from_pool)),
            ("getFloatAt0", native!(number_from_pool)),
            ("getDoubleAt0", native!(number_from_pool)),
        ],
    ),
    (VM, &[("callerClass", native!(|env| caller_class(env, 1)))]),
    (
        META,
        &[
            ("find", native!(find)),
            (
                "isOnClassPath",
                native!(|env, class: Ref| Ok(is_on_class_path(env.program(), this(env, class)))),
            ),
            ("enumValues", native!(enum_values)),
            ("frameClass", native!(|env, pc: u32| Ok(env.mirror(env.stack().code.position(pc).class)?))),
            (
                "frameDescriptor",
                native!(|env, pc: u32| interned(env, &env.stack().code.position(pc).method.descriptor)),
            ),
            ("frameOffset", native!(|env, pc: u32| Ok(u32::from(env.stack().code.position(pc).offset)))),
        ],
    ),
    (
        "java/io/ObjectStreamClass",
        &[
            ("initNative", NOTHING),
            (
                "hasStaticInitializer",
                native!(|env, class: Ref| {
                    Ok(this(env, class)
                        .file
                        .as_ref()
                        .is_some_and(|file| file.method_index("<clinit>", "()V").is_some()))
                }),
            ),
        ],
    ),
];

pub(super) fn this<'p>(env: &Env<'_, 'p>, mirror: Ref) -> &'p Class {
    env.objects().mirrored(mirror)
}

/// `above` counts the frames down to the method that asks, as a stack trace shows them.
fn caller_class(env: &mut Env<'_, '_>, above: usize) -> Flow<Ref> {
    let (stack, mut pcs) = (env.stack(), env.stack().pcs());
    stack.code.shown(&mut pcs).nth(above - 1);
    let caller = stack.code.callers(pcs).find(|at| at.class.name != "java/lang/reflect/Method");
    Ok(env.mirror(caller.map_or(env.program().class(env.program().known.object), |at| at.class))?)
}

/// The class itself, or what its innermost arrays hold.
pub(super) fn element<'p>(program: &'p Program, class: &'p Class) -> &'p Class {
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

fn is_hidden(class: &Class) -> bool {
    lambda_host(class).is_some() || class.bindings.as_ref().is_some_and(|bindings| bindings.is_hidden)
}

fn nest_host(class: &Class) -> String {
    class.attributes().nest_host().unwrap_or_else(|| lambda_host(class).unwrap_or(&class.name).into())
}

/// Whether the application's class loader is the one that would have defined the class.
fn is_on_class_path(program: &Program, class: &Class) -> bool {
    let class = element(program, class);
    let class = program.users_host(class).unwrap_or(class);
    // The API is built in, but these classes of it name JUnit's.
    class.name.starts_with("interleaf/junit/")
        || class.ancestors.iter().any(|&id| program.class(id).origin == Origin::User)
}

fn class_file_version(env: &mut Env<'_, '_>, class: Ref) -> Flow<u32> {
    let object = env.program().class(env.program().known.object);
    let file = this(env, class).file.as_ref().or(object.file.as_ref());
    Ok(file.map_or(0, |file| file.version()))
}

fn enclosing_method(env: &mut Env<'_, '_>, class: Ref) -> Flow<Ref> {
    let host = this(env, class);
    let Some((class, method)) = host.attributes().enclosure() else { return Ok(Ref::NULL) };
    let (name, descriptor) = method.unzip();
    let parts =
        [mentioned(env, host, &class)?, interned_or_null(env, name)?, interned_or_null(env, descriptor)?];
    env.make().refs("java/lang/Object", &parts)
}

/// The class with a name as `Class.getName` gives it, or null.
fn find(env: &mut Env<'_, '_>, name: Ref) -> Flow<Ref> {
    let name = env.objects().string(name.non_null()?);
    let found = (!name.contains('/')).then(|| env.program().find_in_files(&name.replace('.', "/")));
    let class = found.transpose().map_err(|cause| unloadable(env, cause))?.flatten();
    // Whether a class has been generated yet depends on the paths searched before.
    let is_nameable = |class: &&Class| {
        !matches!(class.shape, Shape::Primitive(_))
            && (class.origin != Origin::Runtime || class.file.is_some())
    };
    class.filter(is_nameable).map_or(Ok(Ref::NULL), |class| Ok(env.mirror(class)?))
}

fn enum_values(env: &mut Env<'_, '_>, mirror: Ref) -> Flow<Ref> {
    let class = this(env, mirror);
    let values = env.program().declared_method(class, "values", &format!("()[L{};", class.name));
    let Some(values) = values.filter(|values| values.is_static()) else { return Ok(Ref::NULL) };
    env.require_initialized(mirror)?;
    Err(Stop::tail_call(values.id, &[]))
}

fn from_pool<T>(
    env: &Env<'_, '_>,
    class: Ref,
    index: i32,
    read: impl Fn(&ClassFile, u16) -> Option<T>,
) -> Flow<T> {
    let file = this(env, class.non_null()?).file.as_deref();
    let entry = file.zip(u16::try_from(index).ok()).and_then(|(file, index)| read(file, index));
    entry
        .ok_or_else(|| Stop::raise("java/lang/IllegalArgumentException", "Wrong type at constant pool index"))
}

fn number_from_pool(env: &mut Env<'_, '_>, _pool: Ref, class: Ref, index: i32) -> Flow<u64> {
    from_pool(env, class, index, ClassFile::number)
}
