//! Marks where a method with a [duty](crate::jdk::Duty) towards tasks begins and returns.

use interleaf_classfile::{Bytecode, Constant, Insn, Kind};

use super::{before_each_return, native};
use crate::jdk::{self, Duty};
use crate::program::Method;

pub fn mark(class: &str, method: &Method, bytecode: &mut Bytecode) {
    let Some(duty) = jdk::duty_of(class, &method.name, &method.descriptor) else { return };
    let (null, is_timed) = (Insn::Push(Constant::Null), method.descriptor.starts_with(jdk::TIMEOUT));
    let has_subject = if method.is_static() { duty == Duty::Runs } else { method.name != "<init>" };
    let subject = if has_subject { Insn::Load(Kind::Ref, 0) } else { null.clone() };
    let [argument, timeout] = if is_timed {
        [Insn::Load(Kind::Ref, 3), Insn::Load(Kind::Long, 1)]
    } else {
        [if duty == Duty::Queues { Insn::Load(Kind::Ref, 1) } else { null }, Insn::Push(Constant::Long(0))]
    };
    before_each_return(bytecode, &[native("endDuty", "()V")]);
    bytecode.prepend([
        subject,
        argument,
        timeout,
        native("beginDuty", "(Ljava/lang/Object;Ljava/lang/Object;J)V"),
    ]);
}
