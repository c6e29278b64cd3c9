//! Which registers are live before each op, and which of those hold references.
//!
//! Each read is followed backwards to the writes that can reach it. That also checks the method: a write
//! or parameter of another kind, or none at all, means that it would not verify.

use interleaf_classfile::Kind;

use super::Code;
use super::op::{Op, Reg};

/// The live registers of all ops of one method together.
const MAX_LIVE_REGISTERS: usize = 1 << 25;

/// An op's read or write of a register.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub op: u32,
    pub register: Reg,
    pub kind: Kind,
    pub is_write: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Live {
    pub register: Reg,
    pub is_ref: bool,
}

/// For each op, in ascending order of register.
pub type Liveness = Vec<Vec<Live>>;

/// For each op, those that can come before it, and whether they did so by completing or by throwing.
fn predecessors(code: &Code) -> Vec<Vec<(u32, bool)>> {
    let mut predecessors = vec![Vec::new(); code.ops.len()];
    for (index, mut op) in (0..).zip(code.ops.iter().copied()) {
        let jump = op.target_mut().map(|target| *target - code.entry);
        for successor in (index + 1..=index + op.fallthroughs()).chain(jump) {
            predecessors[successor as usize].push((index, true));
        }
        for (_, landing) in code.handlers_at(code.entry + index) {
            predecessors[(landing - code.entry) as usize].push((index, false));
        }
    }
    predecessors
}

pub fn analyse(code: &Code) -> Result<Liveness, String> {
    let predecessors = predecessors(code);
    let mut writes = vec![None; code.ops.len()];
    for effect in code.effects.iter().filter(|effect| effect.is_write) {
        writes[effect.op as usize] = Some((effect.register, effect.kind));
    }
    // A count that is only ever raised is not live, so a loop that counts its rounds in vain comes back to its state.
    let is_raising = |effect: &Effect| {
        let adds = matches!(
            code.ops[effect.op as usize],
            Op::IntAddConst { .. } | Op::IntAdd { .. } | Op::LongAdd { .. }
        );
        adds && writes[effect.op as usize] == Some((effect.register, effect.kind))
    };
    let (raisings, mut reads): (Vec<&Effect>, Vec<_>) =
        code.effects.iter().filter(|effect| !effect.is_write).partition(|effect| is_raising(effect));
    let mut raises = vec![false; code.ops.len()];
    raisings.iter().for_each(|effect| raises[effect.op as usize] = true);
    reads.sort_by_key(|effect| effect.register);

    let mut liveness = vec![Vec::new(); code.ops.len()];
    let mut last_marked = vec![None; code.ops.len()];
    let (mut total, mut pending) = (0, Vec::new());
    for &Effect { op, register, kind, .. } in reads {
        let mismatch = || format!("slot {register} is read as {kind:?} where it may hold something else");
        pending.push(op as usize);
        while let Some(op) = pending.pop() {
            match last_marked[op].replace((register, kind)) {
                Some(marked) if marked == (register, kind) => continue,
                Some((marked, _)) if marked == register => return Err(mismatch()),
                _ => liveness[op].push(Live { register, is_ref: kind == Kind::Ref }),
            }
            total += 1;
            if total > MAX_LIVE_REGISTERS {
                return Err("it keeps too many values for too long".into());
            }
            if op == 0 && !code.parameters.contains(&(register, kind)) {
                return Err(mismatch());
            }
            for &(before, completed) in &predecessors[op] {
                match writes[before as usize].filter(|write| completed && write.0 == register) {
                    Some((_, written)) if written != kind => return Err(mismatch()),
                    Some(_) if !raises[before as usize] => {}
                    _ => pending.push(before as usize),
                }
            }
        }
    }
    Ok(liveness)
}
