//! Changes to the code of methods as they are loaded.

mod actions;
mod caches;
mod draws;
mod duties;
mod loaders;
mod scans;
mod seams;
mod spins;
mod surroundings;
mod tallies;
mod tasks;
mod thresholds;
mod tracking;

use interleaf_classfile::{Bytecode, Insn, Kind, Member, Origin};

use crate::code::{BEGIN_TIMING, FREEZE};
use crate::jdk::{READ_WRITE_SYNC, SCHEDULED_TASK, starts_timing};
use crate::program::{Class, Method, Program, VM};

/// Calls one of the natives of `interleaf.vm.Vm`, which that class need not declare.
fn native(name: &str, descriptor: &str) -> Insn {
    Insn::Native(Member::new(VM, name, descriptor))
}

/// `bytecode` has no subroutines and begins at its first instruction.
pub fn apply(program: &Program, method: &Method, bytecode: Bytecode) -> Bytecode {
    let class = program.class(method.class);
    let mut bytecode = thresholds::insert(program, method, bytecode);
    seams::redirect(class, &mut bytecode);
    loaders::ask_before_use(program, class, &mut bytecode);
    scans::choose_queue(&class.name, method, &mut bytecode);
    spins::park_to_the_end(&class.name, &mut bytecode);
    if program.settings.is_reference() {
        spins::shorten(&class.name, &method.name, &mut bytecode);
    } else {
        register_deadline(&class.name, &method.name, &mut bytecode);
        require_queue(&class.name, method, &mut bytecode);
        tallies::freeze(class, &method.name, &mut bytecode);
        caches::bypass_thread_locals(&class.name, &mut bytecode);
        caches::guard_fills(&class.name, method, &mut bytecode);
    }
    freeze_finals(class, &method.name, &mut bytecode);
    if class.origin == Origin::User {
        surroundings::weaken_updates(program, class, &mut bytecode);
        tracking::insert(bytecode, program.settings.tracking)
    } else {
        draws::offer_choice(&class.name, method, &mut bytecode);
        surroundings::note_order(&class.name, &method.name, &mut bytecode);
        if program.settings.observed.task_failures {
            tasks::watch_failures(&class.name, method, &mut bytecode);
        }
        // A lambda of the user's is like the user's other code: it ends an action only if it does something.
        if program.users_host(class).is_none() {
            actions::mark(program.role(method), method, &mut bytecode);
            if program.settings.has_library_actions() {
                duties::mark(&class.name, method, &mut bytecode);
            }
        } else {
            surroundings::weaken_updates(program, class, &mut bytecode);
        }
        bytecode
    }
}

/// Makes the JDK's code for a read-write lock run only on one that is not plain.
fn require_queue(class: &str, method: &Method, bytecode: &mut Bytecode) {
    if class == READ_WRITE_SYNC && !method.is_static() && !method.is_injected && method.name != "<init>" {
        bytecode.prepend([Insn::Load(Kind::Ref, 0), native("needQueue", "(Ljava/lang/Object;)V")]);
    }
}

/// Makes the constructors of a scheduled task end by registering its deadline, and tells who asks for that.
fn register_deadline(class: &str, method: &str, bytecode: &mut Bytecode) {
    if (class, method) == (SCHEDULED_TASK, "<init>") {
        let end = bytecode.insns.len() - 1;
        let ending = [
            Insn::Load(Kind::Ref, 0),
            native("addDeadline", "(Ljava/lang/Object;)V"),
            bytecode.insns[end].clone(),
        ];
        bytecode.insns[end] = Insn::Goto(bytecode.append(bytecode.points[end], ending));
    } else if (class, method) == (SCHEDULED_TASK, "getDelay") {
        bytecode.prepend([native("askForDelay", "()V")]);
    }
}

/// Makes a constructor that sets final fields end by freezing them (JLS 17.5.1).
fn freeze_finals(class: &Class, method: &str, bytecode: &mut Bytecode) {
    let has_finals = || {
        class.fields.iter().any(|field| {
            field.is_final() && !field.is_static() && (field.holds_ref() || class.origin == Origin::User)
        })
    };
    let keeps_this = || !bytecode.insns.iter().any(|insn| matches!(insn, Insn::Store(_, 0)));
    if method != "<init>" || !has_finals() || !keeps_this() {
        return;
    }
    before_each_return(bytecode, &[Insn::Load(Kind::Ref, 0), native(FREEZE, "(Ljava/lang/Object;)V")]);
}

fn before_each_return(bytecode: &mut Bytecode, insns: &[Insn]) {
    for index in 0..bytecode.insns.len() {
        if let last @ Insn::Return(_) = &bytecode.insns[index] {
            let ending = [insns, std::slice::from_ref(last)].concat();
            bytecode.insns[index] = Insn::Goto(bytecode.append(bytecode.points[index], ending));
        }
    }
}

/// If a library method reads the clock, makes it begin by resetting the thread's own.
pub fn begin_timing(bytecode: &mut Bytecode) {
    let reads_clock =
        |insn: &Insn| matches!(insn, Insn::Invoke(_, callee) if starts_timing(&callee.class, &callee.name));
    if bytecode.insns.iter().any(reads_clock) {
        bytecode.prepend([native(BEGIN_TIMING, "()V")]);
    }
}
