//! Makes `Field`, `Method` and `Constructor` objects, and calls through them.
//! Their `slot` is an index into the class's `fields` or `methods`.

use noak::AccessFlags;

use super::META;
use super::classes::this;
use crate::code::Invoke;
use crate::code::arithmetic::Word;
use crate::linkage;
use crate::machine::{Flow, Machine, Ref, Stop};
use crate::natives::{Args, Table, give};
use crate::program::attributes::{Attributes, numbers};
use crate::program::descriptor::class_name;
use crate::program::{Class, Method, Signature};

const FIELD: &str = "java/lang/reflect/Field";
const METHOD: &str = "java/lang/reflect/Method";
const CONSTRUCTOR: &str = "java/lang/reflect/Constructor";
const ANNOTATIONS: &str = "RuntimeVisibleAnnotations";
const TYPE_ANNOTATIONS: &str = "RuntimeVisibleTypeAnnotations";

pub const NATIVES: Table = &[
    (
        "java/lang/Class",
        &[
            ("getDeclaredFields0", declared_fields),
            ("getDeclaredMethods0", |vm, args| declared_executables(vm, args, METHOD)),
            ("getDeclaredConstructors0", |vm, args| declared_executables(vm, args, CONSTRUCTOR)),
            ("getRecordComponents0", record_components),
        ],
    ),
    (
        FIELD,
        &[("getTypeAnnotationBytes0", |vm, args| {
            let (class, slot) = place(vm, args.get(0))?;
            vm.bytes_or_null(class.field_attributes().nth(slot).and_then(|own| own.raw(TYPE_ANNOTATIONS)))
        })],
    ),
    (
        "java/lang/reflect/Executable",
        &[
            ("getParameters0", parameters),
            ("getTypeAnnotationBytes0", |vm, args| {
                let attributes = attributes_of(vm, args.get(0))?;
                vm.bytes_or_null(attributes.raw(TYPE_ANNOTATIONS))
            }),
        ],
    ),
    (
        META,
        &[
            ("fieldOffset", |vm, args| {
                let (class, slot) = place(vm, args.get(0))?;
                give(i64::from(class.fields[slot].slot) * 8)
            }),
            ("method", |vm, args| {
                let kind = vm.initialized(METHOD)?;
                give(new_executable(vm, kind, this(vm, args), args.get::<u32>(1) as usize)?)
            }),
            ("resolve", resolve),
            ("call", call),
            ("proxyClass", |vm, args| {
                let interfaces: Vec<_> = vm.refs(args.get(0)).iter().map(|&one| vm.mirrored(one)).collect();
                give(vm.mirror(linkage::proxy_class(vm.program, &interfaces)?)?)
            }),
        ],
    ),
];

/// The declaring class and the slot of a `Field`, `Method` or `Constructor`.
fn place<'p>(vm: &Machine<'p>, member: Ref) -> Flow<(&'p Class, usize)> {
    let kind = &vm.class_of(member).name;
    let read = |name| Ok::<_, Stop>(vm.heap.get(member, vm.program.named_field(kind, name)?.slot));
    Ok((vm.mirrored(Ref::from_word(read("clazz")?)), read("slot")? as usize))
}

fn method_of<'p>(vm: &Machine<'p>, executable: Ref) -> Flow<&'p Method> {
    let (class, slot) = place(vm, executable)?;
    Ok(vm.program.method(class.methods[slot]))
}

fn attributes_of<'p>(vm: &Machine<'p>, executable: Ref) -> Flow<Attributes<'p>> {
    let method = method_of(vm, executable)?;
    Ok(vm.program.class(method.class).method_attributes(method))
}

/// The second argument asks for public members only.
fn is_listed(flags: AccessFlags, is_injected: bool, args: Args<'_>) -> bool {
    !is_injected && (flags.contains(AccessFlags::PUBLIC) || !args.get::<bool>(1))
}

fn declared_fields(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let (kind, class) = (vm.initialized(FIELD)?, this(vm, args));
    let is_record = class.attributes().raw("Record").is_some();
    let (mut fields, mut all_attributes) = (Vec::new(), class.field_attributes());
    for (slot, field) in (0..).zip(&class.fields) {
        let attributes = all_attributes.next().unwrap_or_default();
        if is_listed(field.flags, field.is_injected, args) {
            let is_trusted = field.flags.contains(AccessFlags::FINAL) && (field.is_static() || is_record);
            let values = [
                ("clazz", args.get(0)),
                ("slot", slot),
                ("name", vm.interned(&field.name)?.word()),
                ("type", vm.mentioned(class_name(&field.descriptor))?.word()),
                ("modifiers", field.flags.bits().into()),
                ("trustedFinal", is_trusted.word()),
                ("signature", vm.interned_or_null(attributes.signature())?),
                ("annotations", vm.bytes_or_null(attributes.raw(ANNOTATIONS))?),
            ];
            fields.push(vm.new_filled(kind, &values));
        }
    }
    give(vm.new_ref_array(FIELD, &fields)?)
}

fn declared_executables(vm: &mut Machine<'_>, args: Args<'_>, kind: &str) -> Flow<u64> {
    let (kind, class) = (vm.initialized(kind)?, this(vm, args));
    let mut executables = Vec::new();
    for (slot, method) in vm.program.methods_of(class).enumerate() {
        let is_of_kind = method.name != "<clinit>" && (method.name == "<init>") == (kind.name == CONSTRUCTOR);
        if is_of_kind && is_listed(method.flags, method.is_injected, args) {
            executables.push(new_executable(vm, kind, class, slot)?);
        }
    }
    give(vm.new_ref_array(&kind.name, &executables)?)
}

fn new_executable(vm: &mut Machine<'_>, kind: &Class, class: &Class, slot: usize) -> Flow<Ref> {
    let method = vm.program.method(class.methods[slot]);
    let signature = Signature::parse(&method.descriptor)
        .map_err(|cause| Stop::raise("java/lang/ClassFormatError", cause))?;
    let attributes = class.method_attributes(method);
    let values = [
        ("clazz", vm.mirror(class)?.word()),
        ("slot", slot as u64),
        ("name", vm.interned(&method.name)?.word()),
        ("returnType", vm.mentioned(class_name(signature.result))?.word()),
        ("parameterTypes", vm.mentioned_array(signature.parameters.iter().map(|one| class_name(one)))?),
        ("exceptionTypes", vm.mentioned_array(attributes.classes("Exceptions").unwrap_or_default())?),
        ("modifiers", method.flags.bits().into()),
        ("signature", vm.interned_or_null(attributes.signature())?),
        ("annotations", vm.bytes_or_null(attributes.raw(ANNOTATIONS))?),
        ("parameterAnnotations", vm.bytes_or_null(attributes.raw("RuntimeVisibleParameterAnnotations"))?),
        ("annotationDefault", vm.bytes_or_null(attributes.raw("AnnotationDefault"))?),
    ];
    Ok(vm.new_filled(kind, &values))
}

fn resolve(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let (program, name, descriptor) = (vm.program, vm.string(args.object(1)?), vm.string(args.get(2)));
    let kind = vm.initialized(if name == "<init>" { CONSTRUCTOR } else { METHOD })?;
    let Some(method) = program.find_method(this(vm, args), &name, &descriptor) else {
        return give(Ref::NULL);
    };
    let class = program.class(method.class);
    give(new_executable(vm, kind, class, class.methods.partition_point(|&id| id < method.id))?)
}

fn record_components(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let (kind, method_kind) = (vm.initialized("java/lang/reflect/RecordComponent")?, vm.initialized(METHOD)?);
    let class = this(vm, args);
    let mut components = Vec::new();
    for component in class.attributes().record_components().unwrap_or_default() {
        let getter = format!("{}(){}", component.name, component.descriptor);
        let accessor = vm.program.methods_of(class).position(|method| method.is_named(&getter));
        let accessor = accessor.map(|slot| new_executable(vm, method_kind, class, slot)).transpose()?;
        let values = [
            ("clazz", args.get(0)),
            ("name", vm.interned(&component.name)?.word()),
            ("type", vm.mentioned(class_name(&component.descriptor))?.word()),
            ("accessor", accessor.unwrap_or_default().word()),
            ("signature", vm.interned_or_null(component.attributes.signature())?),
            ("annotations", vm.bytes_or_null(component.attributes.raw(ANNOTATIONS))?),
            ("typeAnnotations", vm.bytes_or_null(component.attributes.raw(TYPE_ANNOTATIONS))?),
        ];
        components.push(vm.new_filled(kind, &values));
    }
    give(vm.new_ref_array(&kind.name, &components)?)
}

fn parameters(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let kind = vm.initialized("java/lang/reflect/Parameter")?;
    let attributes = attributes_of(vm, args.get(0))?;
    let Some([_count, table @ ..]) = attributes.raw("MethodParameters") else { return give(Ref::NULL) };
    let mut parameters = Vec::new();
    for (index, &[name, flags]) in (0..).zip(numbers(table).as_chunks().0) {
        let values = [
            ("name", vm.interned_or_null(attributes.text_at(name))?),
            ("modifiers", flags.into()),
            ("executable", args.get(0)),
            ("index", index),
        ];
        parameters.push(vm.new_filled(kind, &values));
    }
    give(vm.new_ref_array(&kind.name, &parameters)?)
}

/// Takes an `Executable`, whether overriding counts, a receiver and boxed arguments of the exact types.
fn call(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let method = method_of(vm, args.get(0))?;
    let invoke = match args.get(1) {
        _ if method.is_static() => Invoke::Static,
        true => Invoke::Virtual,
        false => Invoke::Special,
    };
    Err(Stop::tail_call(linkage::reflective_call(vm.program, invoke, method)?.id, &args.0[2..4]))
}
