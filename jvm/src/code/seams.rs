//! Single instructions that mean something else here, because the JDK is never fully started.

use super::bytecode::{Bytecode, FieldAccess, Insn, Invoke, Label, Member};
use crate::machine::{Flow, Machine, Stop};
use crate::natives::Args;
use crate::program::{Class, Origin};

/// What the library throws when the VM beneath it is not as it expects.
const GAP_ERRORS: [&str; 2] = ["java/lang/InternalError", "java/lang/UnsatisfiedLinkError"];

/// Static fields that other classes read through a method of the overlay: a class, its field and the method.
const GETTERS: [(&str, &str, &str); 2] =
    [("java/lang/System", "in", "standardInput"), ("java/text/DontCareFieldPosition", "INSTANCE", "fresh")];

pub fn redirect(class: &Class, bytecode: &mut Bytecode) {
    let is_jdk = class.origin == Origin::Library && !class.name.ends_with("Error");
    for index in 0..bytecode.insns.len() {
        match &bytecode.insns[index] {
            Insn::Field(FieldAccess::GetStatic, field) if class.name != field.class => {
                if let Some((.., getter)) =
                    GETTERS.iter().find(|one| one.1 == field.name && one.0 == field.class)
                {
                    let descriptor = format!("(){}", field.descriptor);
                    bytecode.insns[index] =
                        Insn::Invoke(Invoke::Static, Member::new(&field.class, getter, &descriptor));
                }
            }
            Insn::Invoke(Invoke::Special, callee)
                if is_jdk && callee.name == "<init>" && GAP_ERRORS.contains(&callee.class.as_str()) =>
            {
                let checked = [
                    bytecode.insns[index].clone(),
                    Insn::Native(report_gap, "(Ljava/lang/Object;)Ljava/lang/Object;".into()),
                    Insn::Goto(index as Label + 1),
                ];
                bytecode.insns[index] = Insn::Goto(bytecode.append(bytecode.points[index], checked));
            }
            _ => {}
        }
    }
}

fn report_gap(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let error = args.get(0);
    let message = vm.field_object(error, "detailMessage").map(|text| format!(": {}", vm.string(text)));
    Err(Stop::unsupported(format!(
        "the class library needs something that this JVM lacks ({}{})",
        vm.class_of(error).dotted_name(),
        message.unwrap_or_default()
    )))
}
