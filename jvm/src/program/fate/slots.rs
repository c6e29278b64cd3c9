//! What the locals and the stack of a method may hold, as far as a followed value goes.

use interleaf_classfile::Label;

use crate::ids::ClassId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Other,
    /// `System.out` or `System.err`.
    Console,
    /// A literal that, as a format, treats all numbers and strings alike.
    PlainFormat,
    /// An object of exactly this class.
    Instance(ClassId),
    /// The array or `StringBuilder` made at this instruction, to which only the stack refers.
    Fresh(Label),
    /// The same, once the value is in it.
    Filled(Label),
    /// The value, or something made from it.
    Derived,
    /// The thread or task that must be only read.
    Subject,
    /// That on some paths, and something else on others.
    Lost,
}

use Slot::*;

impl Slot {
    /// What it is once something else may refer to it.
    pub fn kept(self) -> Slot {
        match self {
            Fresh(_) => Other,
            Filled(_) => Derived,
            slot => slot,
        }
    }

    pub fn is_subject(self) -> bool {
        matches!(self, Subject | Lost)
    }
}

/// The locals, and then the stack.
pub type Frame = Vec<Slot>;

/// Takes slots off the stack. Whatever gets a fresh object may keep it, so it is fresh no longer.
pub fn take(frame: &mut Frame, slots: u16) -> Vec<Slot> {
    let mut taken = frame.split_off(frame.len() - usize::from(slots));
    for slot in taken.iter_mut().filter(|slot| slot.kept() != **slot) {
        replace(frame, *slot, slot.kept());
        *slot = slot.kept();
    }
    taken
}

/// Puts `part` into the fresh object on top of the stack.
pub fn add_to_top(frame: &mut Frame, part: &[Slot]) {
    if let Some(&Fresh(label)) = frame.last().filter(|_| part.contains(&Derived)) {
        replace(frame, Fresh(label), Filled(label));
    }
}

fn replace(frame: &mut Frame, old: Slot, new: Slot) {
    frame.iter_mut().filter(|slot| **slot == old).for_each(|slot| *slot = new);
}

pub fn merge(some: &Frame, others: &Frame) -> Frame {
    let either = |(&one, &other): (&Slot, &Slot)| match (one, other) {
        _ if one == other => one,
        (Fresh(empty), Filled(label)) | (Filled(label), Fresh(empty)) if empty == label => Filled(label),
        _ if one.is_subject() || other.is_subject() => Lost,
        _ if one.kept() == Derived || other.kept() == Derived => Derived,
        _ => Other,
    };
    let mut merged: Frame = some.iter().zip(others).map(either).collect();
    // An object that one slot has lost track of is fresh in none.
    for (index, &slot) in some.iter().enumerate().chain(others.iter().enumerate()) {
        if let (Fresh(label) | Filled(label), Other | Derived) = (slot, merged[index]) {
            replace(&mut merged, Fresh(label), Other);
            replace(&mut merged, Filled(label), Derived);
        }
    }
    merged
}
