//! Generates the calls that join a jcstress test to its driver. Reflection would cost more than most searches.

use std::time::Duration;

use interleaf_classfile::assembler::{Assembler, OBJECT, generated_class};
use interleaf_classfile::{AccessFlags, Constant, FieldAccess, Insn, Invoke, Member, Signature};
use interleaf_scheduler::Fault;

use crate::program::{Argument, Class, Method, Program, STRESS_DRIVER, StressTest};

/// How long jcstress waits for an actor after the signal.
const STALE_AFTER: Duration = Duration::from_secs(30);

const PARAMETERS: &str = "[Ljava/lang/Object;[Ljava/lang/Object;[Ljava/lang/Object;Ljava/lang/Runnable;";

pub fn entry_point<'p>(program: &'p Program, test: &StressTest<'p>) -> Result<&'p Method, Fault> {
    let actors =
        test.actors.iter().map(|actor| caller(program, test, actor)).collect::<Result<Vec<_>, _>>()?;
    let last = test.last.map(|last| caller(program, test, last)).transpose()?;

    let mut code = Assembler::default();
    for (field, class) in [("state", test.state), ("test", Some(test.class)), ("result", test.result)] {
        let Some(class) = class else { continue };
        if field == "test" && test.state.is_some_and(|state| state.id == class.id) {
            code.add(driver_field(FieldAccess::GetStatic, "state", OBJECT));
        } else {
            code.allocate(&class.name);
            code.invoke(Invoke::Special, &class.name, "<init>", "()V");
        }
        code.add(driver_field(FieldAccess::PutStatic, field, OBJECT));
    }
    code.new_array(&test.expectations, |code, expectation| {
        code.add(Insn::Push(Constant::text(&expectation.id)))
    });
    code.new_array(&test.actors, |code, actor| code.add(Insn::Push(Constant::text(&actor.name))));
    code.new_array(&actors, |code, actor| code.add(Insn::New(actor.name.clone())));
    code.add(last.map_or(Insn::Push(Constant::Null), |last| Insn::New(last.name.clone())));
    if test.is_termination {
        // A short timeout could fire while the actor is still at work.
        let long = program.settings.long_timeout.max(STALE_AFTER);
        code.add(Insn::Push(Constant::Long(long.as_nanos().try_into().unwrap_or(i64::MAX))));
        code.invoke(Invoke::Static, STRESS_DRIVER, "runTermination", &format!("({PARAMETERS}J)V"));
    } else {
        code.invoke(Invoke::Static, STRESS_DRIVER, "runContinuous", &format!("({PARAMETERS})V"));
    }
    let key = format!("jcstress {}", test.class.name);
    program.generated(None, key, || Ok(code.into_class("interleaf/vm/Entry", "()V")))
}

/// A `Runnable` without fields, which calls `method`.
fn caller<'p>(program: &'p Program, test: &StressTest<'p>, method: &Method) -> Result<&'p Class, Fault> {
    let mut code = Assembler::default();
    code.load_next(OBJECT);
    code.add(Insn::Pop(1));
    if !method.is_static() {
        code.add(driver_field(FieldAccess::GetStatic, "test", OBJECT));
    }
    for (argument, _) in test.parameters(program, method)? {
        code.add(match argument {
            Argument::State => driver_field(FieldAccess::GetStatic, "state", OBJECT),
            Argument::Result => driver_field(FieldAccess::GetStatic, "result", OBJECT),
            Argument::ActorThread => {
                driver_field(FieldAccess::GetStatic, "actorThread", "Ljava/lang/Thread;")
            }
        });
    }
    let invoke = if method.is_static() { Invoke::Static } else { Invoke::Virtual };
    code.invoke(invoke, &test.class.name, &method.name, &method.descriptor);
    code.convert(Signature::parse(&method.descriptor).map_err(Fault::BadInput)?.result, "V");

    let index = test.class.methods.iter().position(|&id| id == method.id).unwrap_or_default();
    let name = format!("{STRESS_DRIVER}${}${index}", test.class.name.replace('/', "$"));
    let mut definition = generated_class(&name, vec![code.finish("run", "()V", AccessFlags::empty())]);
    definition.interfaces.push("java/lang/Runnable".into());
    Ok(program.class(program.generated(None, name, || Ok(definition))?.class))
}

fn driver_field(access: FieldAccess, name: &str, descriptor: &str) -> Insn {
    Insn::Field(access, Member::new(STRESS_DRIVER, name, descriptor))
}
