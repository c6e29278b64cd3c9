//! Lets a search make a choice of each draw from a range.

use interleaf_classfile::{Bytecode, Insn, Invoke, Kind, Member, Signature, Test};

use super::native;
use crate::jdk::{DRAWS, ranged_draw};
use crate::program::Method;

/// Makes a generator's method begin by asking its namesake in [`DRAWS`], and return any number that that gives.
pub fn offer_choice(class: &str, method: &Method, bytecode: &mut Bytecode) {
    let Some(name) = ranged_draw(class, &method.name, &method.descriptor) else { return };
    let signature = Signature::parse(&method.descriptor).expect("javac made it");
    // A static one takes its generator first.
    let range = signature.parameters[method.is_static().into()..].concat();
    let descriptor = format!("(Ljava/lang/Object;{range})Ljava/lang/Number;");
    let result = Kind::of(signature.result).expect("a draw gives a number");
    let unbox = match result {
        Kind::Long => "longValue",
        Kind::Float => "floatValue",
        Kind::Double => "doubleValue",
        _ => "intValue",
    };

    let start = bytecode.entry;
    let declined = bytecode.append(bytecode.points[start as usize], [Insn::Pop(1), Insn::Goto(start)]);
    let mut offer = vec![native("choosesDraws", "()Z"), Insn::If(Kind::Int, Test::EQ, start)];
    let mut local = 0;
    for kind in signature.arguments(!method.is_static()) {
        offer.push(Insn::Load(kind, local));
        local += kind.slots();
    }
    offer.extend([
        Insn::Invoke(Invoke::Static, Member::new(DRAWS, name, &descriptor)),
        Insn::Dup { slots: 1, under: 0 },
        Insn::If(Kind::Ref, Test::EQ, declined),
        Insn::Invoke(
            Invoke::Virtual,
            Member::new("java/lang/Number", unbox, &format!("(){}", result.descriptor())),
        ),
        Insn::Return(Some(result)),
    ]);
    bytecode.prepend(offer);
}
