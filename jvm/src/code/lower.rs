//! Rewrites that leave the translator less to know.

use super::bytecode::{Bytecode, Constant, Handler, Insn, Label};
use crate::program::Kind;
use crate::program::class_file::MAX_EXPANDED_BYTES;

/// The chains of subroutine calls in one method.
const MAX_COPIES: usize = 1 << 12;

/// Gives each `jsr` its own copy of the method, in which `ret` is a plain jump.
pub fn inline_subroutines(original: Bytecode) -> Result<Bytecode, String> {
    if !original.insns.iter().any(|insn| matches!(insn, Insn::Jsr(_) | Insn::Ret)) {
        return Ok(original);
    }
    let length = original.next_label();
    let insns = original.insns.iter().map(|insn| size_of::<Insn>() + insn.bytes());
    let bytes: usize =
        insns.chain(original.handlers.iter().map(|handler| size_of::<Handler>() + handler.bytes())).sum();
    let mut inlined = Bytecode { entry: original.entry, locals: original.locals, ..Bytecode::default() };
    // For each copy, the pending calls as (subroutine, `jsr`).
    let mut contexts: Vec<Vec<(Label, Label)>> = vec![Vec::new()];
    let mut calls = Vec::new();
    let start_of = |contexts: &mut Vec<Vec<_>>, context: Vec<_>| {
        let index = contexts.iter().position(|known| *known == context).unwrap_or_else(|| {
            contexts.push(context);
            contexts.len() - 1
        });
        index as Label * length
    };
    while let Some(context) = contexts.get(inlined.insns.len() / length as usize).cloned() {
        if contexts.len() > MAX_COPIES.min(MAX_EXPANDED_BYTES / bytes) {
            return Err("its subroutines nest too deeply".into());
        }
        let start = inlined.next_label();
        for (index, mut insn) in (0..).zip(original.insns.iter().cloned()) {
            match (&insn, context.split_last()) {
                (&Insn::Jsr(target), _) => {
                    // A subroutine that is called again was left by a jump or an exception.
                    let outer = context.iter().copied().take_while(|call| call.0 != target);
                    let inner = start_of(&mut contexts, outer.chain([(target, index)]).collect());
                    calls.push((start + index, inner + target));
                }
                (Insn::Ret, Some((call, outer))) => {
                    insn = Insn::Goto(start_of(&mut contexts, outer.to_vec()) + call.1 + 1);
                }
                _ => insn.labels_mut().for_each(|label| *label += start),
            }
            inlined.append(original.points[index as usize], [insn]);
        }
        inlined.handlers.extend(original.handlers.iter().map(|handler| Handler {
            range: start + handler.range.start..start + handler.range.end,
            target: start + handler.target,
            class: handler.class.clone(),
        }));
    }
    for (jsr, target) in calls {
        let point = inlined.points[jsr as usize];
        inlined.insns[jsr as usize] =
            Insn::Goto(inlined.append(point, [Insn::Push(Constant::Null), Insn::Goto(target)]));
    }
    Ok(inlined)
}

/// Makes the locking of a `synchronized` method explicit. `monitor` pushes the object to lock.
pub fn synchronize(bytecode: &mut Bytecode, monitor: Insn) {
    let saved = bytecode.locals;
    bytecode.locals = saved.saturating_add(1);
    let unlock = [Insn::Load(Kind::Ref, saved), Insn::MonitorExit];
    let body = 0..bytecode.next_label();
    for index in 0..bytecode.insns.len() {
        if let Insn::Return(kind) = bytecode.insns[index] {
            let exit = bytecode
                .append(bytecode.points[index], unlock.clone().into_iter().chain([Insn::Return(kind)]));
            bytecode.insns[index] = Insn::Goto(exit);
        }
    }
    let point = bytecode.points.first().copied().unwrap_or_default();
    let target = bytecode.append(point, unlock.into_iter().chain([Insn::Throw]));
    bytecode.handlers.push(Handler { range: body, target, class: None });
    bytecode.prepend([
        monitor,
        Insn::Store(Kind::Ref, saved),
        Insn::Load(Kind::Ref, saved),
        Insn::MonitorEnter,
    ]);
}
