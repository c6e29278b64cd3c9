//! Makes a class that a loader of the program's has defined ask that loader for each class that it uses.
//!
//! An instruction is linked once for all paths, but the loader must be called on each.

use interleaf_classfile::descriptor::classes_in;
use interleaf_classfile::{Bytecode, Constant, Insn, Invoke, Member};

use crate::program::{Class, LOADERS, Program};

pub fn ask_before_use(program: &Program, class: &Class, bytecode: &mut Bytecode) {
    let Some((scope, bindings)) = class.scope.map(|id| program.class(id)).zip(program.bindings_of(class))
    else {
        return;
    };
    let question = |index: usize| {
        [
            Insn::Push(Constant::Class(scope.name.clone())),
            Insn::Push(Constant::Int(index as i32)),
            Insn::Invoke(Invoke::Static, Member::new(LOADERS, "resolve", "(Ljava/lang/Class;I)V")),
        ]
    };
    bytecode.rewrite(|_, insn| {
        let indices = classes_used(&insn).into_iter().filter_map(|name| bindings.to_ask_for(name));
        let questions: Vec<_> = indices.flat_map(question).collect();
        [questions, vec![insn]].concat()
    });
}

fn classes_used(insn: &Insn) -> Vec<&str> {
    match insn {
        Insn::Push(Constant::Class(name))
        | Insn::New(name)
        | Insn::NewArray(name, _)
        | Insn::CheckCast(name)
        | Insn::InstanceOf(name) => vec![name],
        Insn::Field(_, member) | Insn::Invoke(_, member) => vec![&member.class],
        Insn::InvokeDynamic(site) => {
            let markers = site.arguments.iter().filter_map(|argument| match argument {
                Constant::Class(name) => Some(name.as_str()),
                _ => None,
            });
            classes_in(&site.descriptor).chain(markers).collect()
        }
        _ => Vec::new(),
    }
}
