//! Generates the bodies of `Unsafe`'s accessors, and the adapters for calls to `VarHandle`s.

use interleaf_classfile::assembler::{Assembler, OBJECT};
use interleaf_classfile::descriptor::Primitive;
use interleaf_classfile::{Bytecode, Constant, Definition, Insn, Invoke, Kind, Member, Signature};

use crate::access_mode::{AccessMode, Change};
use crate::program::{Method, VM};

pub const VAR_HANDLE: &str = "java/lang/invoke/VarHandle";

const UNSAFE_TYPES: [(&str, u8); 10] = [
    ("Reference", b'L'),
    ("Object", b'L'),
    ("Int", b'I'),
    ("Long", b'J'),
    ("Boolean", b'Z'),
    ("Byte", b'B'),
    ("Short", b'S'),
    ("Char", b'C'),
    ("Float", b'F'),
    ("Double", b'D'),
];

/// Makes each accessor one action, where the library's own are loops around a few native ones.
pub fn unsafe_accessor(method: &Method) -> Option<Bytecode> {
    let signature = Signature::parse(&method.descriptor)
        .ok()
        .filter(|found| found.parameters.starts_with(&[OBJECT, "J"]))?;
    let (mode, descriptor) = UNSAFE_TYPES
        .iter()
        .find_map(|&(kind, descriptor)| Some((AccessMode::named(&method.name, kind)?, descriptor)))?;
    let mut code = Assembler::default();
    code.bytecode.locals = 1;
    code.add(Insn::Push(Constant::Int(mode.code() | i32::from(descriptor))));
    signature.parameters.iter().for_each(|parameter| code.load_next(parameter));
    code.add(Insn::Native(Member::new(
        VM,
        "access",
        &format!("(I{}){}", signature.parameters.concat(), signature.result),
    )));
    code.add(Insn::Return(Kind::of(signature.result)));
    Some(code.bytecode)
}

/// Passes a call on to the handle's `bits` if its values are of one primitive type, and else to `boxed`.
pub fn handle_adapter(
    class: &str,
    mode: AccessMode,
    call: &Member,
    is_checked: bool,
) -> Result<Definition, String> {
    let signature = Signature::parse(&call.descriptor)?;
    let descriptor = call.descriptor.replacen('(', &format!("({OBJECT}"), 1);
    let count = signature.parameters.len().checked_sub(mode.operands()).filter(|&count| count <= 2);
    let mut code = Assembler::default();
    if is_checked || count.is_none() {
        code.add(Insn::Load(Kind::Ref, 0));
        code.add(Insn::Push(Constant::Int(mode.code())));
        code.add(Insn::Push(Constant::Int(count.map_or(-1, |count| count as i32))));
        code.invoke(Invoke::Virtual, VAR_HANDLE, "check", "(II)V");
    }
    let Some(count) = count else {
        // No handle takes these arguments, so the check has thrown.
        code.bytecode.locals = signature.arguments(true).iter().map(|kind| kind.slots()).sum();
        code.add(Insn::Push(Constant::Null));
        code.add(Insn::Throw);
        return Ok(code.into_class(class, &descriptor));
    };
    let (coordinates, operands) = signature.parameters.split_at(count);
    let is_test = mode.change == Change::CompareAndSet;
    let value = Some(signature.result).filter(|&result| result != "V" && !is_test);
    let mut types = operands.iter().copied().chain(value);
    let primitive =
        types.next().filter(|&first| Primitive::of(first).is_some() && types.all(|other| other == first));

    code.load_next(OBJECT);
    code.add(Insn::Push(Constant::Int(
        mode.code() | primitive.map_or(0, |descriptor| descriptor.as_bytes()[0].into()),
    )));
    let pass = |code: &mut Assembler, given: Option<&&str>, wanted: &str| match (given, wanted) {
        (None, "I") => code.add(Insn::Push(Constant::Int(0))),
        (None, "J") => code.add(Insn::Push(Constant::Long(0))),
        (None, _) => code.add(Insn::Push(Constant::Null)),
        (Some(given), _) => {
            code.load_next(given);
            if wanted == "J" { reinterpret(code, given, wanted) } else { code.convert(given, wanted) }
        }
    };
    let carrier = if primitive.is_some() { "J" } else { OBJECT };
    pass(&mut code, coordinates.first(), OBJECT);
    pass(&mut code, coordinates.get(1), "I");
    pass(&mut code, operands.first(), carrier);
    pass(&mut code, operands.get(1), carrier);
    let name = if primitive.is_some() { "bits" } else { "boxed" };
    code.invoke(Invoke::Virtual, VAR_HANDLE, name, &format!("(I{OBJECT}I{carrier}{carrier}){carrier}"));
    let produced = match primitive {
        Some(_) if is_test => "Z",
        primitive => primitive.unwrap_or(OBJECT),
    };
    if primitive.is_some() {
        reinterpret(&mut code, carrier, produced);
    }
    code.convert(produced, signature.result);
    Ok(code.into_class(class, &descriptor))
}

/// Changes the type of the top value, and none of its bits.
fn reinterpret(code: &mut Assembler, from: &str, to: &str) {
    if from != to {
        code.add(Insn::Native(Member::new(VM, "sameBits", &format!("({from}){to}"))));
    }
}
