//! Puts [`crate::Settings::mutation`] into the user's classes as they are loaded.

use interleaf_classfile::{AccessFlags, Body, Bytecode, Definition, Insn, Invoke, Kind, Label, Member};
use interleaf_scheduler::Fault;

use super::calls::{WITHOUT_LOCK, WITHOUT_MONITOR, callee, faulty_stand_in, redirect, stand_in};
use super::split::Split;
use super::wait_loop::WaitLoop;
use crate::program::{Method, Mutation, MutationKind, Program, Target};

impl Mutation {
    fn is_in(&self, class: &str) -> bool {
        self.class == class.replace('/', ".")
    }
}

pub fn seed_modifiers(program: &Program, class: &mut Definition) -> Result<(), Fault> {
    let Some(mutation) = program.settings.mutation.as_ref().filter(|mutation| mutation.is_in(&class.name))
    else {
        return Ok(());
    };
    if class.file.as_ref().is_none_or(|file| file.bytes() != mutation.file.bytes()) {
        return Err(Fault::BadInput(format!(
            "class {} changed during the run. Run it again.",
            mutation.class
        )));
    }
    match mutation.target {
        Target::Field(index) => class.fields[index].flags.remove(AccessFlags::VOLATILE),
        Target::Method(index) => class.methods[index].flags.remove(AccessFlags::SYNCHRONIZED),
        Target::Code(_) => {}
    }
    Ok(())
}

/// `bytecode` is that of a method of the user's, just as it was decoded.
pub fn seed_code(program: &Program, method: &Method, bytecode: &mut Bytecode) -> Result<(), Fault> {
    let Some(mutation) = &program.settings.mutation else { return Ok(()) };
    if let Body::File(_, index) = method.body
        && mutation.is_in(&program.class(method.class).name)
    {
        seed_method(program, mutation, index, bytecode)?;
    }
    // What needs the dropped lock may be in any method that its holder calls.
    let stand_ins = match mutation.kind {
        MutationKind::DropSynchronized | MutationKind::FreshLock => WITHOUT_MONITOR,
        MutationKind::DropLock => WITHOUT_LOCK,
        _ => return Ok(()),
    };
    for insn in &mut bytecode.insns {
        if let Some(stand_in) = callee(insn).and_then(|callee| stand_in(program, stand_ins, callee)) {
            redirect(insn, stand_in);
        }
    }
    Ok(())
}

/// A class as it was written, but for the seeded fault. It has no overlay, and no stand-ins for a dropped lock.
pub fn written_class(program: &Program, name: &str) -> Result<Option<Definition>, Fault> {
    let Some(file) = program.find_class(name)?.and_then(|class| class.file.as_ref()) else { return Ok(None) };
    let corrupt = |cause| Fault::BadInput(format!("class {name} is corrupt: {cause}"));
    let mut class = file.definition().map_err(corrupt)?;
    seed_modifiers(program, &mut class)?;
    if let Some(mutation) = program.settings.mutation.as_ref().filter(|mutation| mutation.is_in(name)) {
        for (index, method) in class.methods.iter_mut().enumerate() {
            if let Some(mut bytecode) = file.decode(index).map_err(corrupt)? {
                seed_method(program, mutation, index, &mut bytecode)?;
                method.body = Body::Generated(bytecode.into());
            }
        }
    }
    Ok(Some(class))
}

fn seed_method(
    program: &Program,
    mutation: &Mutation,
    index: usize,
    bytecode: &mut Bytecode,
) -> Result<(), Fault> {
    // From the last, since an edit can move what follows it.
    let mut sites = mutation.instructions().iter().rev().filter(|site| site.0 == index);
    sites.try_for_each(|&(_, label)| seed_at(program, mutation.kind, bytecode, label))
}

fn seed_at(
    program: &Program,
    kind: MutationKind,
    bytecode: &mut Bytecode,
    label: Label,
) -> Result<(), Fault> {
    match kind {
        MutationKind::DropSynchronized => drop_block(bytecode, label),
        MutationKind::FreshLock => lock_fresh_object(bytecode, label),
        MutationKind::WakeOneEverywhere => seed_at(program, MutationKind::WakeOne, bytecode, label)?,
        MutationKind::WhileToIf => {
            WaitLoop::around(bytecode, label).iter().for_each(|found| found.to_if(bytecode))
        }
        _ => {
            let insn = &mut bytecode.insns[label as usize];
            let callee = callee(insn).expect("the fault was listed for a call");
            let stand_in = match Split::of(program, callee) {
                Some(split) => split.stand_in(program, callee)?,
                None => {
                    faulty_stand_in(program, kind, callee).expect("the fault was listed for its stand-in")
                }
            };
            redirect(insn, stand_in);
        }
    }
    Ok(())
}

/// If a `synchronized` block is entered at `label`, the local in which it keeps its object.
pub fn monitor_local(bytecode: &Bytecode, label: Label) -> Option<u16> {
    match *bytecode.from(label.checked_sub(2)?) {
        [Insn::Dup { .. }, Insn::Store(Kind::Ref, local), Insn::MonitorEnter, ..] => Some(local),
        [Insn::Store(Kind::Ref, local), Insn::Load(_, same), Insn::MonitorEnter, ..] if same == local => {
            Some(local)
        }
        _ => None,
    }
}

/// The block's exits are those that use its local, up to the next use of that for something else.
fn drop_block(bytecode: &mut Bytecode, enter: Label) {
    let local = monitor_local(bytecode, enter);
    bytecode.insns[enter as usize] = Insn::Pop(1);
    for index in enter as usize + 1..bytecode.insns.len() {
        match bytecode.insns[index - 1..=index] {
            [_, Insn::Store(_, stored)] if Some(stored) == local => break,
            [Insn::Load(_, loaded), Insn::MonitorExit] if Some(loaded) == local => {
                bytecode.insns[index] = Insn::Pop(1)
            }
            _ => {}
        }
    }
}

fn lock_fresh_object(bytecode: &mut Bytecode, enter: Label) {
    const OBJECT: &str = "java/lang/Object";
    const DUP: Insn = Insn::Dup { slots: 1, under: 0 };
    let local = monitor_local(bytecode, enter);
    bytecode.rewrite(|label, insn| match local {
        Some(local) if label == enter => {
            let construct = Insn::Invoke(Invoke::Special, Member::new(OBJECT, "<init>", "()V"));
            vec![
                Insn::Pop(1),
                Insn::New(OBJECT.into()),
                DUP,
                construct,
                DUP,
                Insn::Store(Kind::Ref, local),
                insn,
            ]
        }
        _ => vec![insn],
    });
}
