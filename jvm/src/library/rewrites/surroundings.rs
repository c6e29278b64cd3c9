//! Marks the places at which the program depends on something that a real JVM varies.

use interleaf_classfile::{Bytecode, Constant, Insn, Invoke, Kind, Label, Signature, Test};

use super::native;
use crate::jdk::SALTED;
use crate::program::{Class, Program};

/// Makes a collection whose order varies say when it is gone through.
pub fn note_order(class: &str, method: &str, bytecode: &mut Bytecode) {
    if SALTED.contains(&class) && matches!(method, "entrySet" | "forEach" | "iterator" | "toArray") {
        bytecode.prepend([native("noteOrder", "()V")]);
    }
}

/// Lets each weak compare-and-set of the user's fail. The library's own are all in loops.
pub fn weaken_updates(program: &Program, class: &Class, bytecode: &mut Bytecode) {
    for index in 0..bytecode.insns.len() {
        let call @ Insn::Invoke(Invoke::Virtual, callee) = &bytecode.insns[index] else { continue };
        let is_inherited = || {
            let method = program.resolve_method(class, callee);
            method.is_ok_and(|method| {
                program.class(method.class).name.starts_with("java/util/concurrent/atomic/")
            })
        };
        let is_weak = callee.name.starts_with("weakCompareAndSet")
            && (callee.class == "java/lang/invoke/VarHandle" || is_inherited());
        let Some(signature) = is_weak.then(|| Signature::parse(&callee.descriptor).ok()).flatten() else {
            continue;
        };
        let dropped: Vec<Insn> =
            signature.arguments(true).iter().rev().map(|kind| Insn::Pop(kind.slots())).collect();
        let result = (signature.result != "V").then_some(Insn::Push(Constant::Int(0)));
        drop(signature);
        let (call, point, next) = (call.clone(), bytecode.points[index], Insn::Goto(index as Label + 1));
        let failure = bytecode.append(point, dropped.into_iter().chain(result).chain([next.clone()]));
        let attempt = [native("failsSpuriously", "()Z"), Insn::If(Kind::Int, Test::NE, failure), call, next];
        bytecode.insns[index] = Insn::Goto(bytecode.append(point, attempt));
    }
}
