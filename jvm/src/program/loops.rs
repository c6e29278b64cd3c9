//! The loops of a method.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use interleaf_classfile::{Insn, Label};

use super::{Method, Program};
use crate::code::Code;

/// The code between the start of a loop and its last jump back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
    pub offsets: RangeInclusive<u16>,
    /// Whether it can be left other than by an exception.
    pub has_exit: bool,
}

impl Program {
    /// The innermost loop that has all these offsets.
    pub fn loop_around(&self, method: &Method, offsets: &RangeInclusive<u16>) -> Option<Loop> {
        self.loops_around(method, offsets).into_iter().next()
    }

    /// All such loops, from that one outwards.
    pub fn loops_around(&self, method: &Method, offsets: &RangeInclusive<u16>) -> Vec<Loop> {
        let Ok(Code { bytecode, .. }) = self.code(method) else { return Vec::new() };
        let offset = |label: Label| bytecode.points[label as usize].offset;
        let jumps = |label: Label| -> Vec<_> {
            bytecode.insns[label as usize].clone().labels_mut().map(|target| *target).collect()
        };
        // What a rewrite has appended jumps back too, but is no loop.
        let own = 1 + bytecode.points.windows(2).take_while(|pair| pair[0].offset <= pair[1].offset).count();
        let backwards = (0..own as Label)
            .flat_map(|from| jumps(from).into_iter().filter(move |&to| to <= from).map(move |to| (to, from)));
        let surrounds = |&(start, end): &(Label, Label)| {
            offset(start) <= *offsets.start() && *offsets.end() <= offset(end)
        };
        let has_exit = |start: Label, body: &RangeInclusive<u16>| {
            let (mut pending, mut is_seen) = (vec![start], vec![false; bytecode.insns.len()]);
            while let Some(label) = pending.pop() {
                let insn = &bytecode.insns[label as usize];
                if matches!(insn, Insn::Return(_)) || (label as usize) < own && !body.contains(&offset(label))
                {
                    return true;
                } else if !std::mem::replace(&mut is_seen[label as usize], true) {
                    pending.extend(jumps(label).into_iter().chain(insn.falls_through().then_some(label + 1)));
                }
            }
            false
        };
        // A loop with `continue` has several jumps back, of which the last ends it.
        let ends = BTreeMap::from_iter(backwards.filter(surrounds));
        let describe = |(start, end)| {
            let offsets = offset(start)..=offset(end);
            Loop { has_exit: has_exit(start, &offsets), offsets }
        };
        ends.into_iter().rev().map(describe).collect()
    }
}
