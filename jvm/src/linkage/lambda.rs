//! `LambdaMetafactory`: a class for each call site, with a field for each captured value.

use interleaf_classfile::assembler::{Assembler, OBJECT, STRING, generated_class};
use interleaf_classfile::descriptor::{class_name, descriptor_of};
use interleaf_classfile::{
    AccessFlags, CallSite, Constant, Definition, FieldAccess, FieldDefinition, Insn, Invoke, Kind, Member,
    MethodDefinition, MethodKind, Signature,
};

use crate::code::FREEZE;
use crate::program::VM;

use super::handles::reference_kind;
use crate::program::layout::HEADER_WORDS;

const SERIALIZABLE: i32 = 1;

struct Lambda<'a> {
    captures: Vec<Member>,
    kind: MethodKind,
    target: &'a Member,
    instantiated: Signature<'a>,
}

/// The class's first method makes its instances.
pub fn generate(class: &str, host: &str, site: &CallSite) -> Result<Definition, String> {
    use Constant::{MethodHandle, MethodType};
    let [MethodType(erased), MethodHandle(kind, target), MethodType(instantiated), extras @ ..] =
        &site.arguments[..]
    else {
        return Err("a lambda has the wrong arguments".into());
    };
    let factory = Signature::parse(&site.descriptor)?;
    let capture =
        |(index, descriptor): (usize, &&str)| Member::new(class, &format!("arg${}", index + 1), descriptor);
    let captures = factory.parameters.iter().enumerate().map(capture).collect();
    let lambda = Lambda { captures, kind: *kind, target, instantiated: Signature::parse(instantiated)? };

    let mut definition = generated_class(class, vec![lambda.factory(class, &site.descriptor)]);
    definition.interfaces.push(class_name(factory.result).into());
    definition.methods.push(lambda.method(&site.name, erased)?);
    // `altMetafactory` adds flags, marker interfaces and bridges, each list after its length.
    if matches!(extras.first(), Some(Constant::Int(flags)) if flags & SERIALIZABLE != 0) {
        definition.interfaces.push("java/io/Serializable".into());
        let names = [class_name(factory.result), &site.name, erased];
        definition.methods.push(lambda.serializer(host, names, instantiated));
    }
    for extra in extras {
        match extra {
            Constant::Class(marker) => definition.interfaces.push(marker.clone()),
            MethodType(bridge) => definition.methods.push(lambda.method(&site.name, bridge)?),
            _ => {}
        }
    }
    let field = |name: &str, descriptor: &str, flags| FieldDefinition {
        name: name.into(),
        descriptor: descriptor.into(),
        flags: flags | AccessFlags::PRIVATE | AccessFlags::FINAL,
        constant: None,
        is_injected: flags == AccessFlags::STATIC,
    };
    definition.fields = if lambda.captures.is_empty() {
        // Room in the mirror for the one instance.
        (0..HEADER_WORDS).map(|_| field("instance", "J", AccessFlags::STATIC)).collect()
    } else {
        lambda
            .captures
            .iter()
            .map(|capture| field(&capture.name, &capture.descriptor, AccessFlags::empty()))
            .collect()
    };
    Ok(definition)
}

impl Lambda<'_> {
    fn factory(&self, class: &str, descriptor: &str) -> MethodDefinition {
        let mut code = Assembler::default();
        code.add(if self.captures.is_empty() {
            Insn::Push(Constant::Singleton(class.into()))
        } else {
            Insn::New(class.into())
        });
        for capture in &self.captures {
            code.add(Insn::Dup { slots: 1, under: 0 });
            code.load_next(&capture.descriptor);
            code.add(Insn::Field(FieldAccess::Put, capture.clone()));
        }
        if self.captures.iter().any(|capture| Kind::of(&capture.descriptor) == Some(Kind::Ref)) {
            code.add(Insn::Dup { slots: 1, under: 0 });
            code.add(Insn::Native(Member::new(VM, FREEZE, &format!("({OBJECT})V"))));
        }
        code.finish("get$Lambda", descriptor, AccessFlags::STATIC)
    }

    /// `functional` is the interface, and its method's name and descriptor.
    fn serializer(&self, host: &str, functional: [&str; 3], instantiated: &str) -> MethodDefinition {
        const SERIALIZED: &str = "java/lang/invoke/SerializedLambda";
        let Member { class, name, descriptor } = self.target;
        let mut code = Assembler::default();
        code.bytecode.locals = 1;
        code.allocate(SERIALIZED);
        code.add(Insn::Push(Constant::Class(host.into())));
        functional.iter().for_each(|text| code.add(Insn::Push(Constant::text(text))));
        code.add(Insn::Push(Constant::Int(reference_kind(self.kind))));
        for text in [class, name, descriptor, instantiated] {
            code.add(Insn::Push(Constant::text(text)));
        }
        code.new_array(&self.captures, |code, capture| {
            code.add(Insn::Load(Kind::Ref, 0));
            code.add(Insn::Field(FieldAccess::Get, capture.clone()));
            code.convert(&capture.descriptor, OBJECT);
        });
        let constructor = format!("(Ljava/lang/Class;{}I{}[{OBJECT})V", STRING.repeat(3), STRING.repeat(4));
        code.invoke(Invoke::Special, SERIALIZED, "<init>", &constructor);
        code.finish("writeReplace", &format!("(){OBJECT}"), AccessFlags::empty())
    }

    fn method(&self, name: &str, descriptor: &str) -> Result<MethodDefinition, String> {
        let (own, target) = (Signature::parse(descriptor)?, Signature::parse(&self.target.descriptor)?);
        let owner = descriptor_of(&self.target.class);
        let (invoke, receiver, result) = match self.kind {
            MethodKind::InvokeStatic => (Invoke::Static, None, target.result),
            MethodKind::NewInvokeSpecial => (Invoke::Special, None, &*owner),
            MethodKind::InvokeSpecial => (Invoke::Special, Some(&*owner), target.result),
            _ => (Invoke::Virtual, Some(&*owner), target.result),
        };
        let mut code = Assembler::default();
        code.bytecode.locals = 1;
        if self.kind == MethodKind::NewInvokeSpecial {
            code.allocate(&self.target.class);
        }
        for capture in &self.captures {
            code.add(Insn::Load(Kind::Ref, 0));
            code.add(Insn::Field(FieldAccess::Get, capture.clone()));
        }
        let wanted = receiver.into_iter().chain(target.parameters.iter().copied()).skip(self.captures.len());
        for ((erased, instantiated), wanted) in
            own.parameters.iter().zip(&self.instantiated.parameters).zip(wanted)
        {
            code.load_next(erased);
            code.convert(erased, instantiated);
            code.convert(instantiated, if wanted.len() > 1 { OBJECT } else { wanted });
        }
        code.add(Insn::Invoke(invoke, self.target.clone()));
        code.convert(result, own.result);
        Ok(code.finish(name, descriptor, AccessFlags::empty()))
    }
}
