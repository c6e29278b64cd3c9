//! Finds the user's entry method, and generates the call to it.

use interleaf_classfile::assembler::Assembler;
use interleaf_classfile::{AccessFlags, Constant, Element, Insn, Invoke, Kind};
use interleaf_scheduler::Fault;

use crate::program::{Entry, Method, Program, StressTest};

const WITH_ARGUMENTS: &str = "([Ljava/lang/String;)V";

pub fn entry_point<'p>(program: &'p Program, entry: &Entry) -> Result<&'p Method, Fault> {
    if let Some(test) = StressTest::of(program, entry)? {
        return super::stress::entry_point(program, &test);
    }
    let class = program.load(&entry.class.replace('.', "/"))?;
    let requested = entry.method.as_deref().unwrap_or("main");
    let (name, descriptor) = requested.split_at(requested.find('(').unwrap_or(requested.len()));
    let method = [WITH_ARGUMENTS, "()V"]
        .into_iter()
        .filter(|candidate| descriptor.is_empty() || descriptor == *candidate)
        .filter_map(|descriptor| program.find_method(class, name, descriptor))
        .find(|method| entry.method.is_some() || !method.flags.contains(AccessFlags::PRIVATE))
        .ok_or_else(|| {
            Fault::BadInput(format!(
                "class {} has no entry method {requested}. It must return void, and take a String[] or nothing.",
                entry.class
            ))
        })?;

    let mut code = Assembler::default();
    if method.is_static() {
        // An inherited `main` would not initialise the class that the user named.
        code.add(Insn::Push(Constant::Class(class.name.clone())));
        code.invoke(Invoke::Static, "interleaf/vm/Vm", "ensureInitialized", "(Ljava/lang/Class;)V");
    } else {
        code.allocate(&class.name);
        code.invoke(Invoke::Special, &class.name, "<init>", "()V");
    }
    if method.descriptor == WITH_ARGUMENTS {
        code.add(Insn::Push(Constant::Int(entry.arguments.len() as i32)));
        code.add(Insn::NewArray("[Ljava/lang/String;".into(), 1));
        for (index, argument) in (0..).zip(&entry.arguments) {
            code.add(Insn::Dup { slots: 1, under: 0 });
            code.add(Insn::Push(Constant::Int(index)));
            // A copy, since an argument is not an interned string.
            code.allocate("java/lang/String");
            code.add(Insn::Push(Constant::String(argument.encode_utf16().collect())));
            code.invoke(Invoke::Special, "java/lang/String", "<init>", "(Ljava/lang/String;)V");
            code.add(Insn::ArrayStore(Element::Whole(Kind::Ref)));
        }
    }
    code.invoke(
        if method.is_static() { Invoke::Static } else { Invoke::Virtual },
        &class.name,
        name,
        &method.descriptor,
    );
    program.generated(None, format!("{entry:?}"), || Ok(code.into_class("interleaf/vm/Entry", "()V")))
}
