//! Generates the stand-in that does an atomic update as a `get` and then a `set`.

use interleaf_classfile::arithmetic::{Arithmetic, Operator};
use interleaf_classfile::assembler::Assembler;
use interleaf_classfile::descriptor::class_name;
use interleaf_classfile::{Constant, Definition, Insn, Invoke, Kind, Member, Signature, SourcePoint, Test};
use interleaf_scheduler::Fault;

use super::calls::is_call_on;
use crate::program::Program;

const STAND_IN: &str = "interleaf/vm/seeded/Split";
const OBJECT: &str = "Ljava/lang/Object;";

/// Each atomic class, the parameter that picks one of its variables, and their type.
const ATOMICS: [(&str, &str, &str); 10] = [
    ("Boolean", "", "Z"),
    ("Integer", "", "I"),
    ("Long", "", "J"),
    ("Reference", "", OBJECT),
    ("IntegerArray", "I", "I"),
    ("LongArray", "I", "J"),
    ("ReferenceArray", "I", OBJECT),
    ("IntegerFieldUpdater", OBJECT, "I"),
    ("LongFieldUpdater", OBJECT, "J"),
    ("ReferenceFieldUpdater", OBJECT, OBJECT),
];

#[derive(Clone, Copy)]
enum Update {
    Step(i32),
    Add,
    Set,
    /// The last argument is a function of the old value and of the other arguments.
    Apply,
    Compare,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Old,
    New,
    Success,
}

pub struct Split {
    class: String,
    key: &'static str,
    value: &'static str,
    update: Update,
    answer: Answer,
}

fn operation(name: &str) -> Option<(Update, Answer)> {
    if name == "compareAndSet" || name.starts_with("weakCompareAndSet") {
        return Some((Update::Compare, Answer::Success));
    }
    if name.starts_with("compareAndExchange") {
        return Some((Update::Compare, Answer::Old));
    }
    let giving_old = name.strip_prefix("getAnd").map(|verb| (verb, Answer::Old));
    let (verb, answer) = giving_old.or_else(|| Some((name.strip_suffix("AndGet")?, Answer::New)))?;
    let update = match verb.to_lowercase().as_str() {
        "increment" => Update::Step(1),
        "decrement" => Update::Step(-1),
        "add" => Update::Add,
        "set" => Update::Set,
        "update" | "accumulate" => Update::Apply,
        _ => return None,
    };
    Some((update, answer))
}

impl Split {
    /// `None` unless `callee` is an atomic update.
    pub fn of(program: &Program, callee: &Member) -> Option<Split> {
        let (update, answer) = operation(&callee.name)?;
        let mut splits = ATOMICS.iter().map(|&(name, key, value)| {
            let class = format!("java/util/concurrent/atomic/Atomic{name}");
            Split { class, key, value, update, answer }
        });
        let split = splits.find(|split| is_call_on(program, callee, &split.class))?;
        program
            .declared_method(program.load(&split.class).ok()?, &callee.name, &callee.descriptor)
            .map(|_| split)
    }

    /// A program has one fault, and so one such stand-in.
    pub fn stand_in(&self, program: &Program, callee: &Member) -> Result<Member, Fault> {
        let descriptor = format!("(L{};{}", self.class, &callee.descriptor[1..]);
        let signature = Signature::parse(&descriptor).map_err(Fault::BadInput)?;
        let method =
            program.generated(None, STAND_IN.into(), || Ok(self.generate(&signature, &descriptor)))?;
        Ok(Member::new(STAND_IN, &method.name, &descriptor))
    }

    fn generate(&self, signature: &Signature<'_>, descriptor: &str) -> Definition {
        let (key, value) = (self.key, self.value);
        let kind = Kind::of(value).unwrap_or(Kind::Ref);
        let mut code = Assembler::default();
        let mut allot = |kind: Kind| {
            code.bytecode.locals += kind.slots();
            code.bytecode.locals - kind.slots()
        };
        let loads: Vec<_> =
            signature.arguments(false).iter().map(|&kind| Insn::Load(kind, allot(kind))).collect();
        let (old, new) = (allot(kind), allot(kind));
        let (variable, operands) = loads.split_at(if key.is_empty() { 1 } else { 2 });
        let call = |name, descriptor: String| {
            [Insn::Invoke(Invoke::Virtual, Member::new(&self.class, name, &descriptor))]
        };

        let mut insns =
            [variable, &call("get", format!("({key}){value}")), &[Insn::Store(kind, old)]].concat();
        let answer = |has_set: bool| match self.answer {
            Answer::Success => (Insn::Push(Constant::Int(has_set.into())), Kind::Int),
            answer => (Insn::Load(kind, if answer == Answer::Old { old } else { new }), kind),
        };
        let (load_old, add) =
            (Insn::Load(kind, old), Insn::Arithmetic(Arithmetic::Binary(kind, Operator::Add)));
        match self.update {
            Update::Step(by) if kind == Kind::Long => {
                insns.extend([load_old, Insn::Push(Constant::Long(by.into())), add])
            }
            Update::Step(by) => insns.extend([load_old, Insn::Push(Constant::Int(by)), add]),
            Update::Add => insns.extend([load_old, operands[0].clone(), add]),
            Update::Set => insns.push(operands[0].clone()),
            Update::Apply => {
                let (others, function) = operands.split_at(operands.len() - 1);
                let interface = class_name(signature.parameters[signature.parameters.len() - 1]);
                let name = match kind {
                    Kind::Int => "applyAsInt",
                    Kind::Long => "applyAsLong",
                    _ => "apply",
                };
                let apply =
                    Member::new(interface, name, &format!("({}){value}", value.repeat(operands.len())));
                insns.extend(
                    [function, &[load_old], others, &[Insn::Invoke(Invoke::Virtual, apply)]].concat(),
                );
            }
            Update::Compare => {
                let ((failure, result), matched) = (answer(false), insns.len() as u32 + 5);
                insns.extend([load_old, operands[0].clone(), Insn::IfCompare(kind, Test::EQ, matched)]);
                insns.extend([failure, Insn::Return(Some(result)), operands[1].clone()]);
            }
        }
        insns.push(Insn::Store(kind, new));
        insns.extend([variable, &[Insn::Load(kind, new)], &call("set", format!("({key}{value})V"))].concat());
        insns.push(answer(true).0);
        code.bytecode.append(SourcePoint::default(), insns);
        code.into_class(STAND_IN, descriptor)
    }
}
