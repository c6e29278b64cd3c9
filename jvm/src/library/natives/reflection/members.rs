//! Makes `Field`, `Method` and `Constructor` objects, and calls through them.
//! Their `slot` is an index into the class's `fields` or `methods`.

use interleaf_classfile::arithmetic::Word;
use interleaf_classfile::attributes::{Attributes, numbers};
use interleaf_classfile::descriptor::class_name;
use interleaf_classfile::{AccessFlags, Invoke, Signature};

use super::super::Table;
use super::classes::this;
use super::{
    META, bytes_or_null, initialized, interned, interned_or_null, mentioned, mentioned_array, new_filled,
};
use crate::exec::Env;
use crate::ids::Ref;
use crate::linkage;
use crate::operation::{Flow, Stop};
use crate::program::{Class, Method};

const FIELD: &str = "java/lang/reflect/Field";
const METHOD: &str = "java/lang/reflect/Method";
const CONSTRUCTOR: &str = "java/lang/reflect/Constructor";
const ANNOTATIONS: &str = "RuntimeVisibleAnnotations";
const TYPE_ANNOTATIONS: &str = "RuntimeVisibleTypeAnnotations";

pub const NATIVES: Table = &[
    (
        "java/lang/Class",
        &[
            ("getDeclaredFields0", native!(declared_fields)),
            (
                "getDeclaredMethods0",
                native!(|env, class: Ref, is_public_only: bool| declared_executables(
                    env,
                    class,
                    is_public_only,
                    METHOD
                )),
            ),
            (
                "getDeclaredConstructors0",
                native!(|env, class: Ref, is_public_only: bool| declared_executables(
                    env,
                    class,
                    is_public_only,
                    CONSTRUCTOR
                )),
            ),
            ("getRecordComponents0", native!(record_components)),
        ],
    ),
    (
        FIELD,
        &[(
            "getTypeAnnotationBytes0",
            native!(|env, member: Ref| {
                let (class, slot) = place(env, member)?;
                bytes_or_null(
                    env,
                    class.field_attributes().nth(slot).and_then(|own| own.raw(TYPE_ANNOTATIONS)),
                )
            }),
        )],
    ),
    (
        "java/lang/reflect/Executable",
        &[
            ("getParameters0", native!(parameters)),
            (
                "getTypeAnnotationBytes0",
                native!(|env, member: Ref| {
                    let attributes = attributes_of(env, member)?;
                    bytes_or_null(env, attributes.raw(TYPE_ANNOTATIONS))
                }),
            ),
        ],
    ),
    (
        META,
        &[
            (
                "fieldOffset",
                native!(|env, member: Ref| {
                    let (class, slot) = place(env, member)?;
                    Ok(i64::from(class.fields[slot].slot) * 8)
                }),
            ),
            (
                "method",
                native!(|env, class: Ref, slot: u32| {
                    let kind = initialized(env, METHOD)?;
                    new_executable(env, kind, this(env, class), slot as usize)
                }),
            ),
            ("resolve", native!(resolve)),
            ("call", native!(call)),
            (
                "proxyClass",
                native!(|env, interfaces: Ref| {
                    let interfaces: Vec<_> =
                        env.objects().refs(interfaces).map(|one| env.objects().mirrored(one)).collect();
                    Ok(env.mirror(linkage::proxy_class(env.program(), &interfaces)?)?)
                }),
            ),
        ],
    ),
];

/// The declaring class and the slot of a `Field`, `Method` or `Constructor`.
fn place<'p>(env: &Env<'_, 'p>, member: Ref) -> Flow<(&'p Class, usize)> {
    let kind = &env.objects().class_of(member).name;
    let read =
        |name| Ok::<_, Stop>(env.objects().heap.get(member, env.program().named_field(kind, name)?.slot));
    Ok((env.objects().mirrored(Ref::from_word(read("clazz")?)), read("slot")? as usize))
}

fn method_of<'p>(env: &Env<'_, 'p>, executable: Ref) -> Flow<&'p Method> {
    let (class, slot) = place(env, executable)?;
    Ok(env.program().method(class.methods[slot]))
}

fn attributes_of<'p>(env: &Env<'_, 'p>, executable: Ref) -> Flow<Attributes<'p>> {
    let method = method_of(env, executable)?;
    Ok(env.program().class(method.class).method_attributes(method))
}

fn is_listed(flags: AccessFlags, is_injected: bool, is_public_only: bool) -> bool {
    !is_injected && (flags.contains(AccessFlags::PUBLIC) || !is_public_only)
}

fn declared_fields(env: &mut Env<'_, '_>, mirror: Ref, is_public_only: bool) -> Flow<Ref> {
    let (kind, class) = (initialized(env, FIELD)?, this(env, mirror));
    let is_record = class.attributes().raw("Record").is_some();
    let (mut fields, mut all_attributes) = (Vec::new(), class.field_attributes());
    for (slot, field) in (0..).zip(&class.fields) {
        let attributes = all_attributes.next().unwrap_or_default();
        if is_listed(field.flags, field.is_injected, is_public_only) {
            let is_trusted = field.flags.contains(AccessFlags::FINAL) && (field.is_static() || is_record);
            let values = [
                ("clazz", mirror.word()),
                ("slot", slot),
                ("name", interned(env, &field.name)?.word()),
                ("type", mentioned(env, class, class_name(&field.descriptor))?.word()),
                ("modifiers", field.flags.bits().into()),
                ("trustedFinal", is_trusted.word()),
                ("signature", interned_or_null(env, attributes.signature())?.word()),
                ("annotations", bytes_or_null(env, attributes.raw(ANNOTATIONS))?.word()),
            ];
            fields.push(new_filled(env, kind, &values));
        }
    }
    env.make().refs(FIELD, &fields)
}

fn declared_executables(env: &mut Env<'_, '_>, mirror: Ref, is_public_only: bool, kind: &str) -> Flow<Ref> {
    let (kind, class) = (initialized(env, kind)?, this(env, mirror));
    let mut executables = Vec::new();
    for (slot, method) in env.program().methods_of(class).enumerate() {
        let is_of_kind = method.name != "<clinit>" && (method.name == "<init>") == (kind.name == CONSTRUCTOR);
        if is_of_kind && is_listed(method.flags, method.is_injected, is_public_only) {
            executables.push(new_executable(env, kind, class, slot)?);
        }
    }
    env.make().refs(&kind.name, &executables)
}

fn new_executable<'p>(env: &mut Env<'_, 'p>, kind: &Class, class: &'p Class, slot: usize) -> Flow<Ref> {
    let method = env.program().method(class.methods[slot]);
    let signature = Signature::parse(&method.descriptor)
        .map_err(|cause| Stop::raise("java/lang/ClassFormatError", cause))?;
    let attributes = class.method_attributes(method);
    let values = [
        ("clazz", env.mirror(class)?.word()),
        ("slot", slot as u64),
        ("name", interned(env, &method.name)?.word()),
        ("returnType", mentioned(env, class, class_name(signature.result))?.word()),
        (
            "parameterTypes",
            mentioned_array(env, class, signature.parameters.iter().map(|one| class_name(one)))?.word(),
        ),
        (
            "exceptionTypes",
            mentioned_array(env, class, attributes.classes("Exceptions").unwrap_or_default())?.word(),
        ),
        ("modifiers", method.flags.bits().into()),
        ("signature", interned_or_null(env, attributes.signature())?.word()),
        ("annotations", bytes_or_null(env, attributes.raw(ANNOTATIONS))?.word()),
        (
            "parameterAnnotations",
            bytes_or_null(env, attributes.raw("RuntimeVisibleParameterAnnotations"))?.word(),
        ),
        ("annotationDefault", bytes_or_null(env, attributes.raw("AnnotationDefault"))?.word()),
    ];
    Ok(new_filled(env, kind, &values))
}

fn resolve(env: &mut Env<'_, '_>, class: Ref, name: Ref, descriptor: Ref) -> Flow<Ref> {
    let (program, name, descriptor) =
        (env.program(), env.objects().string(name.non_null()?), env.objects().string(descriptor));
    let kind = initialized(env, if name == "<init>" { CONSTRUCTOR } else { METHOD })?;
    let Some(method) = program.find_method(this(env, class), &name, &descriptor) else {
        return Ok(Ref::NULL);
    };
    let class = program.class(method.class);
    new_executable(env, kind, class, class.methods.partition_point(|&id| id < method.id))
}

fn record_components(env: &mut Env<'_, '_>, mirror: Ref) -> Flow<Ref> {
    let (kind, method_kind) =
        (initialized(env, "java/lang/reflect/RecordComponent")?, initialized(env, METHOD)?);
    let class = this(env, mirror);
    let mut components = Vec::new();
    for component in class.attributes().record_components().unwrap_or_default() {
        let getter = format!("{}(){}", component.name, component.descriptor);
        let accessor = env.program().methods_of(class).position(|method| method.is_named(&getter));
        let accessor = accessor.map(|slot| new_executable(env, method_kind, class, slot)).transpose()?;
        let values = [
            ("clazz", mirror.word()),
            ("name", interned(env, &component.name)?.word()),
            ("type", mentioned(env, class, class_name(&component.descriptor))?.word()),
            ("accessor", accessor.unwrap_or_default().word()),
            ("signature", interned_or_null(env, component.attributes.signature())?.word()),
            ("annotations", bytes_or_null(env, component.attributes.raw(ANNOTATIONS))?.word()),
            ("typeAnnotations", bytes_or_null(env, component.attributes.raw(TYPE_ANNOTATIONS))?.word()),
        ];
        components.push(new_filled(env, kind, &values));
    }
    env.make().refs(&kind.name, &components)
}

fn parameters(env: &mut Env<'_, '_>, executable: Ref) -> Flow<Ref> {
    let kind = initialized(env, "java/lang/reflect/Parameter")?;
    let attributes = attributes_of(env, executable)?;
    let Some([_count, table @ ..]) = attributes.raw("MethodParameters") else { return Ok(Ref::NULL) };
    let mut parameters = Vec::new();
    for (index, &[name, flags]) in (0..).zip(numbers(table).as_chunks().0) {
        let values = [
            ("name", interned_or_null(env, attributes.text_at(name))?.word()),
            ("modifiers", flags.into()),
            ("executable", executable.word()),
            ("index", index),
        ];
        parameters.push(new_filled(env, kind, &values));
    }
    env.make().refs(&kind.name, &parameters)
}

/// Takes an `Executable`, whether overriding counts, a receiver and boxed arguments of the exact types.
fn call(
    env: &mut Env<'_, '_>,
    executable: Ref,
    is_virtual: bool,
    receiver: Ref,
    arguments: Ref,
) -> Flow<Ref> {
    let method = method_of(env, executable)?;
    let invoke = match is_virtual {
        _ if method.is_static() => Invoke::Static,
        true => Invoke::Virtual,
        false => Invoke::Special,
    };
    Err(Stop::tail_call(
        linkage::reflective_call(env.program(), invoke, method)?.id,
        &[receiver.word(), arguments.word()],
    ))
}
