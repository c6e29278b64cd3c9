//! Follows a value through the user's code, to prove that it reaches nothing but a sleep or the output.
//!
//! Whatever is not understood counts as a use, which only costs states.

mod follower;
mod slots;

use interleaf_classfile::{FieldAccess, Insn, Kind, Label};

use super::{Class, Field, Program, locked};
use crate::code::{Code, Pc};
use crate::ids::ClassId;
use follower::{Follower, Source};
use slots::Slot;

/// What becomes of a value that has no other use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fate {
    pub is_printed: bool,
    pub is_returned: bool,
    /// It goes to a sleep or a format, which throw for a few values.
    pub may_throw: bool,
}

impl Fate {
    /// Whether another value would change nothing but the output.
    fn is_only_printed(self) -> bool {
        !self.is_returned && !self.may_throw
    }
}

/// What a read of a field gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    /// A value that is to be followed.
    Label,
    /// An object of exactly this class.
    Instance(ClassId),
    Unknown,
}

impl Program {
    /// Of the result of the call or read at `pc`. `None` if it may be used. A number may go back into the field
    /// that it was read from.
    pub(crate) fn fate_of_result(&self, code: &Code, pc: Pc) -> Option<Fate> {
        self.remember_fate(code, pc, Slot::Derived)
    }

    /// Whether the thread that the call at `pc` gives is only asked for a name or an id that is only printed.
    pub(crate) fn only_names_thread(&self, code: &Code, pc: Pc) -> bool {
        self.remember_fate(code, pc, Slot::Subject).is_some_and(Fate::is_only_printed)
    }

    /// Whether `run` does nothing with its object of this class but read fields and print labels. The name and
    /// the id of a thread are labels too. `content` is asked about the fields that are read, and about static ones.
    pub(crate) fn only_prints_labels(&self, class: &Class, content: &dyn Fn(&Field) -> Content) -> bool {
        let follow = || {
            let follower = Follower { subject: Some((class, content)), ..Follower::new(self) };
            follower.follow_method(self.find_method(class, "run", "()V")?, vec![Slot::Subject])
        };
        follow().is_some_and(Fate::is_only_printed)
    }

    fn remember_fate(&self, code: &Code, pc: Pc, slot: Slot) -> Option<Fate> {
        let key = (pc, slot == Slot::Subject);
        if let Some(&known) = locked(&self.fates).get(&key) {
            return known;
        }
        let label = code.origin(pc);
        let source = Source { label, slot, home: home_of(&code.bytecode.insns, label) };
        let fate = Follower { source: Some(source), ..Follower::new(self) }.follow(code, Vec::new());
        locked(&self.fates).insert(key, fate);
        fate
    }
}

/// For a read of a field, the write that ends an update of that same variable, as in `count++`.
fn home_of(insns: &[Insn], read: Label) -> Option<Label> {
    let (before, [Insn::Field(access, field), after @ ..]) = insns.split_at(read as usize) else {
        return None;
    };
    let keeps_object = matches!(before.last(), Some(Insn::Dup { slots: 1, under: 0 }));
    let is_operand = |insn: &&Insn| {
        matches!(insn, Insn::Push(_) | Insn::Arithmetic(_) | Insn::Dup { .. })
            || matches!(insn, Insn::Load(kind, _) if *kind != Kind::Ref)
    };
    let between = after.iter().take_while(is_operand).count();
    let is_write = matches!(after.get(between)?, Insn::Field(FieldAccess::Put | FieldAccess::PutStatic, written) if written == field);
    (is_write && (*access == FieldAccess::GetStatic || keeps_object)).then_some(read + 1 + between as Label)
}
