//! Runs a method's bytecode on [slots](super::slots), until nothing more changes.

use interleaf_classfile::arithmetic::{Arithmetic, Operator};
use interleaf_classfile::{AccessFlags, Constant, FieldAccess, Insn, Invoke, Kind, Label, Member, Signature};

use super::slots::Slot::{self, *};
use super::slots::{Frame, add_to_top, merge, take};
use super::{Content, Fate};
use crate::code::Code;
use crate::jdk;
use crate::program::{Class, Field, Method, Program};

/// Calls of the user's methods are followed this deep.
const MOST_CALLS: usize = 4;

/// The instruction that gives the value.
#[derive(Clone, Copy)]
pub struct Source {
    pub label: Label,
    pub slot: Slot,
    /// The write that puts it back where it came from.
    pub home: Option<Label>,
}

type Contents<'a> = &'a dyn Fn(&Field) -> Content;

pub struct Follower<'a> {
    pub program: &'a Program,
    /// Absent if the value is among the arguments.
    pub source: Option<Source>,
    /// The class of the [`Subject`] and what fields hold, if that is known.
    pub subject: Option<(&'a Class, Contents<'a>)>,
    pub depth: usize,
    pub fate: Fate,
}

impl<'a> Follower<'a> {
    pub fn new(program: &'a Program) -> Self {
        Follower { program, source: None, subject: None, depth: 0, fate: Fate::default() }
    }

    pub fn follow_method(self, method: &'a Method, arguments: Frame) -> Option<Fate> {
        let program = self.program;
        program.users_host(program.class(method.class)).filter(|_| !program.has_redefinitions())?;
        self.follow(program.code(method).ok()?, arguments)
    }

    pub fn follow(mut self, code: &Code, mut arguments: Frame) -> Option<Fate> {
        let (bytecode, host) = (&code.bytecode, self.program.class(self.program.method(code.method).class));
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
            self.run(host, &insn, label, &mut frame)?;
            let next = insn.falls_through().then_some(label + 1);
            pending.extend(
                insn.labels_mut().map(|label| *label).chain(next).map(|label| (label, frame.clone())),
            );
        }
        Some(self.fate)
    }

    fn run(&mut self, host: &'a Class, insn: &Insn, label: Label, frame: &mut Frame) -> Option<()> {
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
            Insn::Return(Some(_)) if frame[top - 1].is_subject() => return None,
            Insn::Return(Some(_)) => self.fate.is_returned |= frame[top - 1].kept() == Derived,
            Insn::ArrayStore(element)
                if matches!(frame[top - 2 - usize::from(element.kind().slots())], Fresh(_) | Filled(_)) =>
            {
                let value = take(frame, element.kind().slots());
                (take(frame, 1) != [Derived] && !value[0].is_subject()).then_some(())?;
                add_to_top(frame, &value);
                frame.pop();
            }
            Insn::Field(access @ (FieldAccess::Put | FieldAccess::PutStatic), ref field)
                if self.source.is_some_and(|source| source.home == Some(label)) =>
            {
                take(frame, Kind::of(&field.descriptor)?.slots());
                (!take(frame, (access == FieldAccess::Put).into()).contains(&Derived)).then_some(())?;
            }
            Insn::Invoke(invoke, ref callee) => self.call(host, invoke, callee, insn, frame)?,
            Insn::CheckCast(_) if matches!(frame[top - 1], Instance(_)) => {}
            _ => {
                let (taken, given) = insn.stack_effect()?;
                let operands = take(frame, taken);
                let is_derived = operands.contains(&Derived);
                let result = match insn {
                    Insn::Field(FieldAccess::Get, field) if operands == [Subject] => {
                        self.read(host, field)?
                    }
                    _ if operands.iter().any(|slot| slot.is_subject()) => return None,
                    Insn::Arithmetic(_) if is_derived => Derived,
                    Insn::InvokeDynamic(site) if is_derived && site.bootstrap.class == jdk::CONCATENATION => {
                        Derived
                    }
                    _ if is_derived => return None,
                    Insn::Field(FieldAccess::GetStatic, field) if jdk::is_console(field) => Console,
                    Insn::Field(FieldAccess::GetStatic, field) => self.read(host, field).unwrap_or(Other),
                    Insn::Push(Constant::String(text)) if jdk::is_plain_format(text) => PlainFormat,
                    Insn::NewArray(..) => Fresh(label),
                    Insn::New(class) if class == jdk::BUILDER => Fresh(label),
                    _ => Other,
                };
                frame.extend(std::iter::repeat_n(result, given.into()));
            }
        }
        if let Some(source) = self.source.filter(|source| source.label == label) {
            let start = frame.len() - usize::from(insn.stack_effect()?.1);
            frame[start..].fill(source.slot);
        }
        Some(())
    }

    fn read(&self, host: &Class, field: &Member) -> Option<Slot> {
        Some(match self.subject?.1(self.program.resolve_field(host, field).ok()?) {
            Content::Label => Derived,
            Content::Instance(class) => Instance(class),
            Content::Unknown => Other,
        })
    }

    fn call(
        &mut self,
        host: &'a Class,
        invoke: Invoke,
        callee: &Member,
        insn: &Insn,
        frame: &mut Frame,
    ) -> Option<()> {
        let (taken, given) = insn.stack_effect()?;
        let has_subject = frame[frame.len() - usize::from(taken)..].iter().any(|slot| slot.is_subject());
        if !has_subject && callee.class == jdk::BUILDER && matches!(&*callee.name, "<init>" | "append") {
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
        let result = if has_subject {
            self.enter(self.target(host, invoke, callee, arguments[0])?, arguments)?
        } else if !arguments.contains(&Derived) {
            Other
        } else if arguments[0] == Console && jdk::prints(callee) {
            self.fate.is_printed = true;
            self.fate.may_throw |= match arguments[1..] {
                [PlainFormat, _] | [_, PlainFormat, _] => false,
                _ => !callee.name.starts_with("println") && callee.name != "print",
            };
            Other
        } else if jdk::converts(callee) {
            Derived
        } else {
            self.enter(self.target(host, invoke, callee, arguments[0])?, arguments)?
        };
        frame.extend(std::iter::repeat_n(result, given.into()));
        Some(())
    }

    /// The method that a call runs, if only one can. `first` is its receiver, if it has one.
    fn target(&self, host: &'a Class, invoke: Invoke, callee: &Member, first: Slot) -> Option<&'a Method> {
        let program = self.program;
        let method = program.resolve_method(host, callee).ok()?;
        let is_final = (method.flags | program.class(method.class).flags).contains(AccessFlags::FINAL);
        match first {
            _ if invoke != Invoke::Virtual || !method.is_overridable() || is_final => Some(method),
            Instance(class) => Some(program.select(program.class(class), method)),
            Subject => Some(program.select(self.subject?.0, method)),
            _ => None,
        }
    }

    /// Gives what the method's result holds.
    fn enter(&mut self, method: &'a Method, arguments: Frame) -> Option<Slot> {
        let class = &self.program.class(method.class).name;
        if jdk::sleeps(class, &method.name) {
            self.fate.may_throw = true;
            return Some(Other);
        } else if arguments == [Subject] && jdk::labels_thread(class, &method.name) {
            return Some(Derived);
        } else if arguments == [Subject] && jdk::singles_out_thread(class, &method.name) {
            return self.subject.map(|_| Other);
        }
        (self.depth < MOST_CALLS).then_some(())?;
        let callee = Follower { subject: self.subject, depth: self.depth + 1, ..Follower::new(self.program) };
        let fate = callee.follow_method(method, arguments)?;
        self.fate.is_printed |= fate.is_printed;
        self.fate.may_throw |= fate.may_throw;
        Some(if fate.is_returned { Derived } else { Other })
    }
}
