//! A tracer's copy of a frame. The machine forgets a value once nothing will read it, and a reader still wants it.

use std::sync::Arc;

use interleaf_classfile::arithmetic::Word;
use interleaf_classfile::{AccessFlags, Insn, Kind, LocalVariable, Signature};
use rustc_hash::FxHashSet;

use super::{Activation, CallId};
use crate::code::{Code, Pc, Reg};
use crate::ids::{ClassId, Ref};
use crate::program::{CALL_SITE_MARK, Class, Position, Program};
use crate::state::Value;

#[derive(Clone)]
pub(super) enum Owner<'p> {
    User(Arc<[LocalVariable]>),
    /// The machine's code behind a lambda or method reference that the user wrote at this place.
    Reference(Position<'p>),
    Library,
    /// No stack trace shows it.
    Machine,
}

impl<'p> Owner<'p> {
    pub fn of(program: &'p Program, code: &'p Code, own: &FxHashSet<ClassId>) -> Self {
        let at = Position::in_code(program, code, code.entry);
        if !at.is_shown() {
            let site = reference_site(program, at.class).filter(|site| own.contains(&site.class.id));
            site.map_or(Owner::Machine, Owner::Reference)
        } else if own.contains(&at.class.id) {
            Owner::User(at.method.local_variables().into())
        } else {
            Owner::Library
        }
    }
}

/// The `invokedynamic` that a lambda's class serves. The class is named after its method and instruction.
fn reference_site<'p>(program: &'p Program, class: &'p Class) -> Option<Position<'p>> {
    program.methods_of(class).next().filter(|factory| factory.name == "get$Lambda")?;
    let (method, label) = class.name.rsplit_once(CALL_SITE_MARK)?.1.split_once('$')?;
    let method = program.users_host(class)?.methods.get(method.parse::<usize>().ok()?)?;
    let (code, label) = (program.code(program.method(*method)).ok()?, label.parse().ok()?);
    let is_site = |&pc: &Pc| {
        code.origin(pc) == label && matches!(code.bytecode.insns[label as usize], Insn::InvokeDynamic(_))
    };
    Some(Position::in_code(program, code, code.range().map(|pc| pc as Pc).find(is_site)?))
}

/// The contents of a register.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub word: u64,
    pub is_ref: bool,
}

pub(super) struct Shadow<'p> {
    pub code: &'p Code,
    pub pc: Pc,
    pub owner: Owner<'p>,
    /// It is the user's method, or a library method that the user's code has called.
    pub is_call: bool,
    /// Given when the call is written down, which is once something happens inside it.
    pub id: Option<CallId>,
    /// By register. Only a call keeps them, and only the user's methods keep track of the locals.
    pub arguments: Vec<Option<Slot>>,
    pub locals: Vec<Option<Slot>>,
}

impl<'p> Shadow<'p> {
    /// A frame on top of `callers`, with no values yet.
    pub fn new(program: &Program, code: &'p Code, pc: Pc, owner: Owner<'p>, callers: &[Shadow]) -> Self {
        let is_call = match owner {
            Owner::User(_) => {
                let method = program.method(code.method);
                !method.flags.contains(AccessFlags::SYNTHETIC) || method.name.starts_with("lambda$")
            }
            Owner::Library => {
                let caller = callers.iter().rfind(|caller| !matches!(caller.owner, Owner::Machine));
                caller.is_some_and(|caller| !matches!(caller.owner, Owner::Library))
            }
            Owner::Reference(_) | Owner::Machine => false,
        };
        Shadow { code, pc, owner, is_call, id: None, arguments: Vec::new(), locals: Vec::new() }
    }

    /// Takes the arguments of a call that begins now.
    pub fn begin(&mut self, registers: &[u64]) {
        let slot = |&(register, kind): &(Reg, Kind)| {
            (register, Slot { word: registers[usize::from(register)], is_ref: kind == Kind::Ref })
        };
        self.fill(self.code.parameters().iter().map(slot), |_| true);
    }

    /// Takes what the machine has kept of a call that began earlier.
    pub fn resume(&mut self, live: impl Iterator<Item = (Reg, Slot)>) {
        let code = self.code;
        let is_written = |register| code.range().any(|pc| code.written(pc as Pc).unzip().0 == Some(register));
        self.fill(live, |register| !is_written(register));
    }

    fn fill(&mut self, values: impl Iterator<Item = (Reg, Slot)>, is_argument: impl Fn(Reg) -> bool) {
        let is_users = matches!(self.owner, Owner::User(_));
        if !self.is_call && !is_users {
            return;
        }
        let count = self.code.bytecode.locals;
        self.arguments = vec![None; self.code.parameters().last().map_or(0, |last| usize::from(last.0) + 1)];
        self.locals = vec![None; if is_users { count.into() } else { 0 }];
        for (register, slot) in values {
            let index = usize::from(register);
            self.locals.get_mut(index).into_iter().for_each(|local| *local = Some(slot));
            if index < self.arguments.len() && is_argument(register) {
                self.arguments[index] = Some(slot);
            }
        }
    }

    /// Moves on to `pc`, and notes the local that the op before it has written.
    #[inline]
    pub fn advance(&mut self, pc: Pc, registers: &[u64]) {
        if !self.locals.is_empty()
            && pc == self.pc + 1
            && let Some((register, kind)) = self.code.written(self.pc)
            && let Some(local) = self.locals.get_mut(usize::from(register))
        {
            *local = Some(Slot { word: registers[usize::from(register)], is_ref: kind == Kind::Ref });
        }
        self.pc = pc;
    }

    pub fn argument_values(&self, program: &Program) -> Vec<Option<Value>> {
        let method = program.method(self.code.method);
        let parameters = Signature::parse(&method.descriptor).map(|signature| signature.parameters);
        let receiver = (!method.is_static()).then_some(Kind::Ref.descriptor());
        let descriptors = receiver.into_iter().chain(parameters.into_iter().flatten());
        let value = |(descriptor, &(register, _))| value_in(&self.arguments, register, descriptor);
        descriptors.zip(self.code.parameters()).map(value).collect()
    }

    pub fn result(&self, program: &Program, word: u64) -> Option<Value> {
        Some(Value::decode(Signature::parse(&program.method(self.code.method).descriptor).ok()?.result, word))
    }

    pub fn activation(&self, program: &'p Program, with_locals: bool) -> Activation<'p> {
        let position = match self.owner {
            Owner::Reference(site) => site,
            _ => Position::in_code(program, self.code, self.pc),
        };
        let variables = match &self.owner {
            Owner::User(variables) if with_locals => &variables[..],
            _ => &[],
        };
        let in_scope = variables.iter().filter(|variable| variable.is_in_scope(position.offset));
        let local = |variable: &LocalVariable| {
            Some((variable.name.clone(), value_in(&self.locals, variable.slot, &variable.descriptor)?))
        };
        let is_own = !matches!(self.owner, Owner::Library);
        Activation { position, is_own, call: self.id, locals: in_scope.filter_map(local).collect() }
    }

    pub fn for_each_ref(&mut self, visit: &mut dyn FnMut(&mut Ref)) {
        for slot in self.arguments.iter_mut().chain(&mut self.locals).flatten().filter(|slot| slot.is_ref) {
            let mut object = Ref::from_word(slot.word);
            visit(&mut object);
            slot.word = object.word();
        }
    }
}

/// Nothing verifies a class's table of local variables, so a number is never taken for a reference on its word.
fn value_in(slots: &[Option<Slot>], register: Reg, descriptor: &str) -> Option<Value> {
    let Slot { word, is_ref } = (*slots.get(usize::from(register))?)?;
    Some(Value::decode(descriptor, word)).filter(|value| matches!(value, Value::Ref(_)) == is_ref)
}
