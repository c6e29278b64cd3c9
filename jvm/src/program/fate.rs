//! Follows a value through the user's code, to prove that it reaches nothing but a sleep or the output.
//!
//! Whatever is not understood counts as a use, which only costs states.

use interleaf_classfile::arithmetic::{Arithmetic, Operator};
use interleaf_classfile::{Bytecode, FieldAccess, Insn, Invoke, Kind, Label, Member, Origin, Signature};

use super::{Method, Program, locked};
use crate::code::{Code, Pc};
use crate::jdk;

/// Calls of the user's methods are followed this deep.
const MOST_CALLS: usize = 4;

/// What becomes of a value that has no other use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fate {
    pub is_printed: bool,
    pub is_returned: bool,
    /// It goes to a sleep or a format, which throw for a few values.
    pub may_throw: bool,
}

/// What a local or a slot of the stack may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Slot {
    Other,
    /// `System.out` or `System.err`.
    Console,
    /// The array or `StringBuilder` made at this instruction, to which only the stack refers.
    Fresh(Label),
    /// The same, once the value is in it.
    Filled(Label),
    /// The value, or something made from it.
    Derived,
}

use Slot::*;

impl Slot {
    /// What it is once something else may refer to it.
    fn kept(self) -> Slot {
        match self {
            Fresh(_) => Other,
            Filled(_) => Derived,
            slot => slot,
        }
    }
}

/// The locals, and then the stack.
type Frame = Vec<Slot>;

impl Program {
    /// Of the result of the call or read at `pc`. `None` if it may be used. A number may go back into the field
    /// that it was read from.
    pub(crate) fn fate_of_result(&self, code: &Code, pc: Pc) -> Option<Fate> {
        if let Some(&known) = locked(&self.fates).get(&pc) {
            return known;
        }
        let home = home_of(&code.bytecode.insns, code.origin(pc));
        let follower =
            Follower { program: self, source: Some(code.origin(pc)), home, depth: 0, fate: Fate::default() };
        let fate = follower.follow(&code.bytecode, Vec::new());
        locked(&self.fates).insert(pc, fate);
        fate
    }

    /// Whether any execution so far has replaced `System.out` or `System.err`. A stream that was read from there
    /// may then be the program's own, even if the console has been put back. A method is compiled for its first call.
    pub(crate) fn has_replaced_console(&self) -> bool {
        ["setOut", "setErr"].into_iter().any(|name| {
            self.named_method("java/lang/System", name).is_ok_and(|method| method.code.get().is_some())
        })
    }
}

struct Follower<'p> {
    program: &'p Program,
    /// The call that gives the value, unless it is among the arguments.
    source: Option<Label>,
    /// The write that puts it back where it came from.
    home: Option<Label>,
    depth: usize,
    fate: Fate,
}

impl Follower<'_> {
    fn follow(mut self, bytecode: &Bytecode, mut arguments: Frame) -> Option<Fate> {
        let locals = usize::from(bytecode.locals);
        arguments.resize(locals, Other);
        let mut frames: Vec<Option<Frame>> = vec![None; bytecode.insns.len()];
        let mut pending = vec![(bytecode.entry, arguments)];
        while let Some((label, arriving)) = pending.pop() {
            let known = &mut frames[label as usize];
            let mut frame = known.as_ref().map_or(arriving.clone(), |known| merge(known, &arriving));
            if known.replace(frame.clone()).is_some_and(|before| before == frame) {
                continue;
            }
            for handler in bytecode.handlers.iter().filter(|handler| handler.range.contains(&label)) {
                pending.push((handler.target, [&frame[..locals], &[Other]].concat()));
            }
            let mut insn = bytecode.insns[label as usize].clone();
            self.run(&insn, label, &mut frame)?;
            let next = insn.falls_through().then_some(label + 1);
            pending.extend(
                insn.labels_mut().map(|label| *label).chain(next).map(|label| (label, frame.clone())),
            );
        }
        Some(self.fate)
    }

    fn run(&mut self, insn: &Insn, label: Label, frame: &mut Frame) -> Option<()> {
        let top = frame.len();
        match *insn {
            Insn::Load(kind, local) => {
                frame.extend_from_within(usize::from(local)..usize::from(local + kind.slots()))
            }
            Insn::Store(kind, local) => {
                let value = take(frame, kind.slots());
                frame[usize::from(local)..][..value.len()].copy_from_slice(&value);
            }
            Insn::Pop(slots) => frame.truncate(top - usize::from(slots)),
            Insn::Dup { slots, under } => {
                let (copy, place) =
                    (frame[top - usize::from(slots)..].to_vec(), top - usize::from(slots + under));
                frame.splice(place..place, copy);
            }
            Insn::Swap => frame.swap(top - 1, top - 2),
            Insn::Arithmetic(Arithmetic::Binary(Kind::Int | Kind::Long, Operator::Div | Operator::Rem))
                if frame[top - 1] == Derived =>
            {
                return None;
            }
            Insn::Return(Some(_)) => self.fate.is_returned |= frame[top - 1].kept() == Derived,
            Insn::ArrayStore(element)
                if matches!(frame[top - 2 - usize::from(element.kind().slots())], Fresh(_) | Filled(_)) =>
            {
                let value = take(frame, element.kind().slots());
                (take(frame, 1) != [Derived]).then_some(())?;
                add_to_top(frame, &value);
                frame.pop();
            }
            Insn::Field(access @ (FieldAccess::Put | FieldAccess::PutStatic), ref field)
                if self.home == Some(label) =>
            {
                take(frame, Kind::of(&field.descriptor)?.slots());
                (!take(frame, (access == FieldAccess::Put).into()).contains(&Derived)).then_some(())?;
            }
            Insn::Invoke(invoke, ref callee) => self.call(invoke, callee, insn, frame)?,
            _ => {
                let (taken, given) = insn.stack_effect()?;
                let is_derived = take(frame, taken).contains(&Derived);
                let result = match insn {
                    Insn::Arithmetic(_) if is_derived => Derived,
                    Insn::InvokeDynamic(site) if is_derived && site.bootstrap.class == jdk::CONCATENATION => {
                        Derived
                    }
                    _ if is_derived => return None,
                    Insn::Field(FieldAccess::GetStatic, field) if jdk::is_console(field) => Console,
                    Insn::NewArray(..) => Fresh(label),
                    Insn::New(class) if class == jdk::BUILDER => Fresh(label),
                    _ => Other,
                };
                frame.extend(std::iter::repeat_n(result, given.into()));
            }
        }
        if self.source == Some(label) {
            let start = frame.len() - usize::from(insn.stack_effect()?.1);
            frame[start..].fill(Derived);
        }
        Some(())
    }

    fn call(&mut self, invoke: Invoke, callee: &Member, insn: &Insn, frame: &mut Frame) -> Option<()> {
        let (taken, given) = insn.stack_effect()?;
        if callee.class == jdk::BUILDER && matches!(&*callee.name, "<init>" | "append") {
            let appended = take(frame, taken - 1);
            // A capacity or a range can be out of bounds.
            let is_text = callee.name == "append"
                && Signature::parse(&callee.descriptor).ok()?.parameters.len() == 1
                || callee.descriptor == "(Ljava/lang/String;)V";
            (is_text || !appended.contains(&Derived)).then_some(())?;
            // The receiver stays, as the result.
            if matches!(frame.last(), Some(Fresh(_) | Filled(_))) {
                add_to_top(frame, &appended);
            } else if appended.contains(&Derived) {
                return None;
            }
            frame.truncate(frame.len() + usize::from(given) - 1);
            return Some(());
        }
        let arguments = take(frame, taken);
        let result = if !arguments.contains(&Derived) {
            Other
        } else if arguments[0] == Console && jdk::prints(callee) {
            self.fate.is_printed = true;
            self.fate.may_throw |= !callee.name.starts_with("println") && callee.name != "print";
            Other
        } else if jdk::converts(callee) {
            Derived
        } else {
            let class = self.program.load(&callee.class).ok()?;
            let method = self.program.find_method(class, &callee.name, &callee.descriptor)?;
            let sleeps = jdk::sleeps(&self.program.class(method.class).name, &method.name);
            self.fate.may_throw |= sleeps;
            if !sleeps && self.follow_into(invoke, method, arguments)? { Derived } else { Other }
        };
        frame.extend(std::iter::repeat_n(result, given.into()));
        Some(())
    }

    /// Gives whether the method's result is made from the value.
    fn follow_into(&mut self, invoke: Invoke, method: &Method, arguments: Frame) -> Option<bool> {
        let is_known = invoke != Invoke::Virtual || !method.is_overridable();
        (is_known && self.depth < MOST_CALLS && self.program.class(method.class).origin == Origin::User)
            .then_some(())?;
        let callee = Follower {
            program: self.program,
            source: None,
            home: None,
            depth: self.depth + 1,
            fate: Fate::default(),
        };
        let fate = callee.follow(&self.program.code(method).ok()?.bytecode, arguments)?;
        self.fate.is_printed |= fate.is_printed;
        self.fate.may_throw |= fate.may_throw;
        Some(fate.is_returned)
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

/// Takes slots off the stack. Whatever gets a fresh object may keep it, so it is fresh no longer.
fn take(frame: &mut Frame, slots: u16) -> Vec<Slot> {
    let mut taken = frame.split_off(frame.len() - usize::from(slots));
    for slot in taken.iter_mut().filter(|slot| slot.kept() != **slot) {
        replace(frame, *slot, slot.kept());
        *slot = slot.kept();
    }
    taken
}

/// Puts `part` into the fresh object on top of the stack.
fn add_to_top(frame: &mut Frame, part: &[Slot]) {
    if let Some(&Fresh(label)) = frame.last().filter(|_| part.contains(&Derived)) {
        replace(frame, Fresh(label), Filled(label));
    }
}

fn replace(frame: &mut Frame, old: Slot, new: Slot) {
    frame.iter_mut().filter(|slot| **slot == old).for_each(|slot| *slot = new);
}

fn merge(some: &Frame, others: &Frame) -> Frame {
    let either = |(&one, &other): (&Slot, &Slot)| match (one, other) {
        _ if one == other => one,
        (Fresh(empty), Filled(label)) | (Filled(label), Fresh(empty)) if empty == label => Filled(label),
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
