//! The two directions of a reflective call: from an array of boxed arguments to a method, and from a
//! proxy's method to an array.

use interleaf_classfile::assembler::{Assembler, OBJECT, generated_class};
use interleaf_classfile::{AccessFlags, Constant, Insn, Invoke, Kind, Member, MethodDefinition, Signature};
use interleaf_scheduler::Fault;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::program::{Class, Method, Program};

const PROXY: &str = "java/lang/reflect/Proxy";
const PROXY_CONSTRUCTOR: &str = "(Ljava/lang/reflect/InvocationHandler;)V";

/// A static method that takes a receiver and an array of arguments, and gives the boxed result.
pub fn reflective_call<'p>(
    program: &'p Program,
    invoke: Invoke,
    method: &Method,
) -> Result<&'p Method, Fault> {
    let name = format!("interleaf/vm/Call${invoke:?}${}", method.id.0);
    program.generated(program.class(method.class).scope, name.clone(), || {
        let signature = Signature::parse(&method.descriptor).map_err(Fault::BadInput)?;
        let mut code = Assembler::default();
        code.bytecode.locals = 2;
        if invoke != Invoke::Static {
            code.add(Insn::Load(Kind::Ref, 0));
        }
        code.spread(1, &signature.parameters);
        let class = &program.class(method.class).name;
        code.add(Insn::Invoke(invoke, Member::new(class, &method.name, &method.descriptor)));
        code.convert(signature.result, OBJECT);
        Ok(code.into_class(&name, &format!("({OBJECT}[{OBJECT}){OBJECT}")))
    })
}

pub fn proxy_class<'p>(program: &'p Program, interfaces: &[&'p Class]) -> Result<&'p Class, Fault> {
    let names: Vec<_> = interfaces.iter().map(|interface| interface.name.clone()).collect();
    let restricted = interfaces.iter().find(|interface| !interface.flags.contains(AccessFlags::PUBLIC));
    let package = restricted.map_or("com/sun/proxy", |interface| interface.package());
    // Named after its interfaces, so that the name is the same on every path.
    let name = format!("{package}/$Proxy{}", xxh3_64(names.join(";").as_bytes()));
    let name = name.trim_start_matches('/');
    // A later class can name those that its loader has defined before it.
    let scope = interfaces.iter().filter_map(|interface| interface.scope).max_by_key(|scope| scope.0);
    let key = format!("{name}{:?}", Vec::from_iter(interfaces.iter().map(|interface| interface.id)));
    let constructor = program.generated_over(scope, key, interfaces, || {
        let mut definition = generated_class(name, vec![proxy_constructor()]);
        definition.flags = AccessFlags::FINAL;
        definition.flags.set(AccessFlags::PUBLIC, restricted.is_none());
        (definition.superclass, definition.interfaces) = (Some(PROXY.into()), names);
        let mut declarers = vec![program.class(program.known.object)];
        interfaces.iter().for_each(|interface| add_with_supertypes(program, interface, &mut declarers));
        let mut seen = FxHashSet::default();
        for class in declarers {
            for (slot, method) in (0..).zip(program.methods_of(class)) {
                let is_proxied = method.flags.contains(AccessFlags::PUBLIC)
                    && !method.flags.contains(AccessFlags::FINAL)
                    && method.is_overridable();
                if is_proxied && seen.insert((&method.name, &method.descriptor)) {
                    definition.methods.push(proxy_method(class, slot, method).map_err(Fault::BadInput)?);
                }
            }
        }
        Ok(definition)
    })?;
    Ok(program.class(constructor.class))
}

fn add_with_supertypes<'p>(program: &'p Program, interface: &'p Class, found: &mut Vec<&'p Class>) {
    if found.iter().all(|known| known.id != interface.id) {
        found.push(interface);
        interface.interfaces.iter().for_each(|&id| add_with_supertypes(program, program.class(id), found));
    }
}

fn proxy_constructor() -> MethodDefinition {
    let mut code = Assembler::default();
    code.load_next(OBJECT);
    code.load_next(OBJECT);
    code.invoke(Invoke::Special, PROXY, "<init>", PROXY_CONSTRUCTOR);
    code.finish("<init>", PROXY_CONSTRUCTOR, AccessFlags::empty())
}

fn proxy_method(class: &Class, slot: i32, method: &Method) -> Result<MethodDefinition, String> {
    let signature = Signature::parse(&method.descriptor)?;
    let mut code = Assembler::default();
    code.load_next(OBJECT);
    code.add(Insn::Push(Constant::Class(class.name.clone())));
    code.add(Insn::Push(Constant::Int(slot)));
    code.collect(&signature.parameters);
    code.invoke(Invoke::Virtual, PROXY, "dispatch", &format!("(Ljava/lang/Class;I[{OBJECT}){OBJECT}"));
    code.convert(OBJECT, signature.result);
    Ok(code.finish(&method.name, &method.descriptor, AccessFlags::FINAL))
}
