//! A method as a stack machine runs it, with symbolic references and one form for each instruction.
//! Class files are decoded to this, and generated methods are written in it.

use std::fmt;

use noak::reader::cpool::MethodKind;

use crate::arithmetic::{Arithmetic, Operator};
use crate::{Kind, Probe, Signature};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub class: String,
    pub name: String,
    pub descriptor: String,
}

impl Member {
    pub fn new(class: &str, name: &str, descriptor: &str) -> Self {
        Member { class: class.into(), name: name.into(), descriptor: descriptor.into() }
    }

    fn bytes(&self) -> usize {
        self.class.len() + self.name.len() + self.descriptor.len()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Null,
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    String(Vec<u16>),
    Class(String),
    MethodType(String),
    MethodHandle(MethodKind, Box<Member>),
    /// As a call site without parameters.
    Dynamic(Box<CallSite>),
    /// The one instance of a generated class without fields.
    Singleton(String),
}

impl Constant {
    pub fn text(text: &str) -> Constant {
        Constant::String(text.encode_utf16().collect())
    }

    pub fn kind(&self) -> Kind {
        match self {
            Constant::Int(_) => Kind::Int,
            Constant::Long(_) => Kind::Long,
            Constant::Float(_) => Kind::Float,
            Constant::Double(_) => Kind::Double,
            Constant::Dynamic(site) => Signature::parse(&site.descriptor)
                .ok()
                .and_then(|site| Kind::of(site.result))
                .unwrap_or(Kind::Ref),
            _ => Kind::Ref,
        }
    }

    /// What it holds on the heap.
    pub fn bytes(&self) -> usize {
        match self {
            Constant::String(text) => 2 * text.len(),
            Constant::Class(text) | Constant::MethodType(text) => text.len(),
            Constant::MethodHandle(_, member) => member.bytes(),
            Constant::Dynamic(site) => site.bytes(),
            _ => 0,
        }
    }

    /// The value in a register, unless it takes linking.
    pub fn bits(&self) -> Option<u64> {
        match *self {
            Constant::Null => Some(0),
            Constant::Int(value) => Some((value as u32).into()),
            Constant::Long(value) => Some(value as u64),
            Constant::Float(value) => Some(value.to_bits().into()),
            Constant::Double(value) => Some(value.to_bits()),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct CallSite {
    pub bootstrap: Member,
    pub arguments: Vec<Constant>,
    /// If it stands for a constant, the index of that in its pool.
    pub constant: Option<u16>,
    pub name: String,
    pub descriptor: String,
}

impl CallSite {
    fn bytes(&self) -> usize {
        let arguments = self.arguments.iter().map(|argument| size_of::<Constant>() + argument.bytes());
        size_of::<Self>()
            + self.bootstrap.bytes()
            + self.name.len()
            + self.descriptor.len()
            + arguments.sum::<usize>()
    }
}

/// The outcomes of a comparison on which a branch is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Test(u8);

impl Test {
    pub const LT: Test = Test(1);
    pub const EQ: Test = Test(2);
    pub const LE: Test = Test(3);
    pub const GT: Test = Test(4);
    pub const NE: Test = Test(5);
    pub const GE: Test = Test(6);

    #[inline(always)]
    pub fn holds<T: Ord>(self, left: T, right: T) -> bool {
        self.0 >> (left.cmp(&right) as i8 + 1) & 1 != 0
    }
}

/// What an array instruction moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Byte,
    Char,
    Short,
    Whole(Kind),
}

impl Element {
    pub fn kind(self) -> Kind {
        if let Element::Whole(kind) = self { kind } else { Kind::Int }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invoke {
    Static,
    Special,
    /// Interface methods too.
    Virtual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldAccess {
    Get,
    Put,
    GetStatic,
    PutStatic,
}

/// The index of an instruction.
pub type Label = u32;

#[derive(Clone, Debug, PartialEq)]
pub enum Insn {
    Nop,
    Push(Constant),
    Load(Kind, u16),
    Store(Kind, u16),
    Increment(u16, i32),
    Pop(u16),
    /// Copies the top `slots` beneath the `under` slots below them.
    Dup {
        slots: u16,
        under: u16,
    },
    Swap,
    Arithmetic(Arithmetic),
    /// Compares with zero or null.
    If(Kind, Test, Label),
    IfCompare(Kind, Test, Label),
    Goto(Label),
    Switch(Vec<(i32, Label)>, Label),
    Jsr(Label),
    Ret,
    Return(Option<Kind>),
    Throw,
    Field(FieldAccess, Member),
    Invoke(Invoke, Member),
    InvokeDynamic(Box<CallSite>),
    /// Calls the Rust that stands in for this method, with no frame. A receiver counts as a parameter.
    Native(Member),
    New(String),
    /// The array's class, and how many of its dimensions are given.
    NewArray(String, u8),
    ArrayLength,
    ArrayLoad(Element),
    ArrayStore(Element),
    CheckCast(String),
    InstanceOf(String),
    MonitorEnter,
    MonitorExit,
    Probe(Probe),
}

impl Insn {
    /// Whether control can go on to the next instruction.
    pub fn falls_through(&self) -> bool {
        !matches!(self, Insn::Goto(_) | Insn::Switch(..) | Insn::Return(_) | Insn::Throw | Insn::Ret)
    }

    /// How many slots it takes from the stack, and how many it gives. `None` if a descriptor is corrupt.
    pub fn stack_effect(&self) -> Option<(u16, u16)> {
        let of_call = |descriptor, has_receiver| {
            let signature = Signature::parse(descriptor).ok()?;
            let taken = signature.arguments(has_receiver).iter().map(|kind| kind.slots()).sum();
            Some((taken, Kind::of(signature.result).map_or(0, Kind::slots)))
        };
        Some(match self {
            Insn::Nop | Insn::Increment(..) | Insn::Goto(_) | Insn::Probe(_) => (0, 0),
            Insn::Push(constant) => (0, constant.kind().slots()),
            Insn::Load(kind, _) => (0, kind.slots()),
            Insn::Store(kind, _) | Insn::If(kind, ..) => (kind.slots(), 0),
            Insn::IfCompare(kind, ..) => (2 * kind.slots(), 0),
            Insn::Pop(slots) => (*slots, 0),
            Insn::Dup { slots, under } => (slots + under, 2 * slots + under),
            Insn::Swap => (2, 2),
            Insn::Arithmetic(arithmetic) => match *arithmetic {
                Arithmetic::Binary(kind, Operator::Shl | Operator::Shr | Operator::Ushr) => {
                    (kind.slots() + 1, kind.slots())
                }
                Arithmetic::Binary(kind, Operator::Compare(_)) => (2 * kind.slots(), 1),
                Arithmetic::Binary(kind, _) => (2 * kind.slots(), kind.slots()),
                Arithmetic::Negate(kind) => (kind.slots(), kind.slots()),
                Arithmetic::Convert(from, to) => (from.slots(), to.slots()),
                Arithmetic::ToByte | Arithmetic::ToChar | Arithmetic::ToShort => (1, 1),
            },
            Insn::Switch(..) | Insn::Ret | Insn::Throw | Insn::MonitorEnter | Insn::MonitorExit => (1, 0),
            Insn::Jsr(_) | Insn::New(_) => (0, 1),
            Insn::Return(kind) => (kind.map_or(0, Kind::slots), 0),
            Insn::Field(access, field) => {
                let value = Kind::of(&field.descriptor)?.slots();
                match access {
                    FieldAccess::Get => (1, value),
                    FieldAccess::Put => (1 + value, 0),
                    FieldAccess::GetStatic => (0, value),
                    FieldAccess::PutStatic => (value, 0),
                }
            }
            Insn::Invoke(invoke, callee) => of_call(&callee.descriptor, *invoke != Invoke::Static)?,
            Insn::InvokeDynamic(site) => of_call(&site.descriptor, false)?,
            Insn::Native(native) => of_call(&native.descriptor, false)?,
            Insn::NewArray(_, dimensions) => ((*dimensions).into(), 1),
            Insn::ArrayLength | Insn::CheckCast(_) | Insn::InstanceOf(_) => (1, 1),
            Insn::ArrayLoad(element) => (2, element.kind().slots()),
            Insn::ArrayStore(element) => (2 + element.kind().slots(), 0),
        })
    }

    /// What it holds on the heap.
    pub fn bytes(&self) -> usize {
        match self {
            Insn::Push(constant) => constant.bytes(),
            Insn::Switch(cases, _) => size_of_val(&cases[..]),
            Insn::Field(_, member) | Insn::Invoke(_, member) => member.bytes(),
            Insn::InvokeDynamic(site) => site.bytes(),
            Insn::New(class)
            | Insn::NewArray(class, _)
            | Insn::CheckCast(class)
            | Insn::InstanceOf(class) => class.len(),
            _ => 0,
        }
    }

    pub fn labels_mut(&mut self) -> impl Iterator<Item = &mut Label> {
        let (cases, last): (&mut [(i32, Label)], _) = match self {
            Insn::If(_, _, label) | Insn::IfCompare(_, _, label) | Insn::Goto(label) | Insn::Jsr(label) => {
                (&mut [], Some(label))
            }
            Insn::Switch(cases, default) => (cases, Some(default)),
            _ => (&mut [], None),
        };
        cases.iter_mut().map(|(_, label)| label).chain(last)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Handler {
    pub range: std::ops::Range<Label>,
    pub target: Label,
    /// `None` catches everything.
    pub class: Option<String>,
}

impl Handler {
    pub fn bytes(&self) -> usize {
        self.class.as_ref().map_or(0, String::len)
    }
}

/// Where an instruction comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SourcePoint {
    /// Bytes into the method's code.
    pub offset: u16,
    /// 0 if unknown.
    pub line: u16,
    /// Before the threshold at the method's entry, or after one at an exit.
    pub is_outside: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Bytecode {
    pub insns: Vec<Insn>,
    /// One for each instruction.
    pub points: Vec<SourcePoint>,
    pub handlers: Vec<Handler>,
    pub entry: Label,
    pub locals: u16,
}

impl Bytecode {
    pub fn next_label(&self) -> Label {
        self.insns.len() as Label
    }

    /// Adds instructions at the end, and gives the label of the first.
    pub fn append(&mut self, point: SourcePoint, insns: impl IntoIterator<Item = Insn>) -> Label {
        let first = self.next_label();
        self.insns.extend(insns);
        self.points.resize(self.insns.len(), point);
        first
    }

    /// Runs `insns` before the method's own code.
    pub fn prepend(&mut self, insns: impl IntoIterator<Item = Insn>) {
        let point = self.points.get(self.entry as usize).copied().unwrap_or_default();
        self.entry = self.append(point, insns.into_iter().chain([Insn::Goto(self.entry)]));
    }
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.class.replace('/', "."), self.name)
    }
}

impl fmt::Display for Insn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Insn::Push(Constant::String(text)) => write!(f, "push {:?}", String::from_utf16_lossy(text)),
            Insn::Push(Constant::Int(value)) => write!(f, "push {value}"),
            Insn::Push(constant) => write!(f, "push {constant:?}"),
            Insn::Load(_, local) => write!(f, "load {local}"),
            Insn::Store(_, local) => write!(f, "store {local}"),
            Insn::Field(FieldAccess::Get | FieldAccess::GetStatic, field) => write!(f, "get {field}"),
            Insn::Field(_, field) => write!(f, "put {field}"),
            Insn::Invoke(_, method) => write!(f, "invoke {method}{}", method.descriptor),
            Insn::InvokeDynamic(site) => write!(f, "invokedynamic {}{}", site.name, site.descriptor),
            Insn::New(class) | Insn::NewArray(class, _) => write!(f, "new {}", class.replace('/', ".")),
            Insn::If(..) | Insn::IfCompare(..) => f.write_str("if"),
            Insn::Arithmetic(arithmetic) => f.write_str(&format!("{arithmetic:?}").to_lowercase()),
            // The variant's name says enough.
            _ => f.write_str(format!("{self:?}").to_lowercase().split(['(', ' ']).next().unwrap_or_default()),
        }
    }
}
