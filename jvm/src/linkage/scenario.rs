//! The machine's side of `interleaf.vm.Scenario`: the subclass that makes and calls one kind of object, the
//! script that says who calls what, and the notes that come back.

use interleaf_classfile::assembler::{Assembler, OBJECT, generated_class};
use interleaf_classfile::{
    AccessFlags, Constant, Definition, FieldAccess, Insn, Invoke, Kind, Member, Signature,
};
use interleaf_scheduler::Fault;

use crate::program::{Class, Entry, Program};

const SCENARIO: &str = "interleaf/vm/Scenario";
const GENERATED: &str = "interleaf/vm/Scenario$Calls";

/// Main, and the three threads that it may start.
pub const SLOTS: usize = 4;

/// A method or constructor, with a value for each parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Invocation {
    pub name: String,
    pub descriptor: String,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// With the descriptor of its type, from which it is boxed if need be.
    Constant(Constant, &'static str),
    /// A constant of an enum.
    Field(Member),
}

/// What the threads of a scenario call. Constructions and calls go by their index.
#[derive(Clone, Debug, Default)]
pub struct Script {
    pub constructions: Vec<usize>,
    /// The first turns of main before the threads, of the three threads, and of main after them.
    pub shapes: Vec<[Turn; SLOTS + 1]>,
    /// Each with the turn that follows it, and the calls to choose from.
    turns: Vec<(Turn, Vec<usize>)>,
}

/// All that a thread has left to call. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turn(usize);

/// What a scenario tells the listeners. A slot is 0 for main, and 1 to 3 for the threads that it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note<'a> {
    Built {
        construction: usize,
        failure: Option<&'a str>,
    },
    /// An endless turn is about to choose.
    Ready {
        slot: usize,
    },
    Call {
        slot: usize,
        call: usize,
    },
    Return {
        slot: usize,
        result: &'a str,
    },
}

impl<'a> Note<'a> {
    pub(crate) fn read(number: i32, text: &'a Option<String>) -> Option<Self> {
        let (slot, index) = (number as usize >> 2 & 3, number as usize >> 4);
        Some(match number & 3 {
            0 => Note::Built { construction: index, failure: text.as_deref() },
            1 => Note::Ready { slot },
            2 => Note::Call { slot, call: index },
            _ => Note::Return { slot, result: text.as_deref()? },
        })
    }
}

impl Script {
    pub fn new(constructions: Vec<usize>) -> Self {
        Script { constructions, ..Script::default() }
    }

    /// One of `calls`, and then `next`. Equal turns are one, so that states with equal futures are equal.
    pub fn turn(&mut self, calls: &[usize], next: Turn) -> Turn {
        let known = self.turns.iter().position(|turn| turn.0 == next && turn.1 == calls);
        Turn(known.map_or_else(
            || {
                self.turns.push((next, calls.to_vec()));
                self.turns.len()
            },
            |index| index + 1,
        ))
    }

    /// One of `calls` after another, for ever. As the first turn of a script, it makes that a specification's: main
    /// does not wait for the threads, and a constructor may throw.
    pub fn endless_turn(&mut self, calls: &[usize]) -> Turn {
        self.turn(calls, Turn(self.turns.len() + 1))
    }

    /// For a program on which [`define_scenario`] has been called.
    pub fn entry(&self) -> Entry {
        fn text(numbers: impl IntoIterator<Item = usize>) -> String {
            let unit = |number| u16::try_from(number).ok().and_then(|unit| char::from_u32(unit.into()));
            numbers.into_iter().map(|number| unit(number).expect("there are not so many calls")).collect()
        }
        let heads = [text(self.constructions.clone()), text(self.shapes.iter().flatten().map(|turn| turn.0))];
        let turns = self.turns.iter().map(|(next, calls)| text([&[next.0], &calls[..]].concat()));
        Entry {
            class: GENERATED.replace('/', "."),
            method: None,
            arguments: heads.into_iter().chain(turns).collect(),
        }
    }
}

/// Adds the class that a [`Script`] runs. `subject` then counts as the program's main class.
pub fn define_scenario(
    program: &Program,
    subject: &Class,
    constructions: &[Invocation],
    calls: &[Invocation],
) -> Result<(), Fault> {
    program.note_main_class(&subject.name);
    let make = by_index(1, constructions, |code, construction| {
        code.allocate(&subject.name);
        invoke(code, Invoke::Special, subject, construction);
    });
    let call = by_index(2, calls, |code, call| {
        code.add(Insn::Load(Kind::Ref, 1));
        match invoke(code, Invoke::Virtual, subject, call) {
            "V" => code.add(Insn::Field(FieldAccess::GetStatic, Member::new(SCENARIO, "VOID", OBJECT))),
            result => code.convert(result, OBJECT),
        }
    });
    let mut construct = Assembler::default();
    construct.load_next(OBJECT);
    construct.invoke(Invoke::Special, SCENARIO, "<init>", "()V");
    let methods = vec![
        construct.finish("<init>", "()V", AccessFlags::empty()),
        make.finish("make", &format!("(I){OBJECT}"), AccessFlags::empty()),
        call.finish("call", &format!("({OBJECT}I){OBJECT}"), AccessFlags::empty()),
    ];
    let class = Definition { superclass: Some(SCENARIO.into()), ..generated_class(GENERATED, methods) };
    program.generated(None, GENERATED.into(), || Ok(class)).map(drop)
}

/// Code that returns what `write` makes of the invocation whose index is in the last local, `index`.
fn by_index(
    index: u16,
    invocations: &[Invocation],
    write: impl Fn(&mut Assembler, &Invocation),
) -> Assembler {
    let (mut code, mut cases) = (Assembler::default(), Vec::new());
    code.bytecode.locals = index + 1;
    code.add(Insn::Load(Kind::Int, index));
    code.add(Insn::Nop);
    for (case, invocation) in (0..).zip(invocations) {
        cases.push((case, code.bytecode.next_label()));
        write(&mut code, invocation);
        code.add(Insn::Return(Some(Kind::Ref)));
    }
    code.bytecode.insns[1] = Insn::Switch(cases, code.bytecode.next_label());
    code.add(Insn::Push(Constant::Null));
    code
}

/// Gives the descriptor of the result.
fn invoke<'a>(code: &mut Assembler, kind: Invoke, class: &Class, invocation: &'a Invocation) -> &'a str {
    let signature = Signature::parse(&invocation.descriptor).expect("it is that of a loaded method");
    for (argument, parameter) in invocation.arguments.iter().zip(&signature.parameters) {
        match argument {
            Argument::Constant(constant, descriptor) => {
                code.add(Insn::Push(constant.clone()));
                code.convert(descriptor, parameter);
            }
            Argument::Field(field) => code.add(Insn::Field(FieldAccess::GetStatic, field.clone())),
        }
    }
    code.invoke(kind, &class.name, &invocation.name, &invocation.descriptor);
    signature.result
}
