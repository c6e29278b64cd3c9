//! The register instructions that the interpreter runs.
//!
//! A frame's registers are its locals, then its operand stack. A callee's frame begins at the caller's
//! register `args`, which also receives the result. An op changes nothing until it is sure to complete,
//! so that a thread can rest before any op and run it again.

use interleaf_classfile::arithmetic::Function;
use interleaf_classfile::{Label, Test};

use crate::access_mode::Order;
use crate::ids::{ClassId, MethodId, Ref};
use crate::location::{Location, Site};

pub type Reg = u16;

/// The index of an op among those of all methods.
pub type Pc = u32;

#[derive(Clone, Copy, Debug)]
pub enum Op {
    /// Stands for an instruction with a symbolic reference, and is replaced when first run.
    /// `to` is the register that it writes and `from` the one that it reads; a field store reads both.
    Link {
        insn: Label,
        to: Reg,
        from: Reg,
        site: Site,
    },
    Const {
        to: Reg,
        value: u64,
    },
    Move {
        to: Reg,
        from: Reg,
    },

    IntAdd {
        to: Reg,
        a: Reg,
        b: Reg,
    },
    IntSub {
        to: Reg,
        a: Reg,
        b: Reg,
    },
    IntMul {
        to: Reg,
        a: Reg,
        b: Reg,
    },
    IntAddConst {
        to: Reg,
        a: Reg,
        b: i32,
    },
    IntAndConst {
        to: Reg,
        a: Reg,
        b: i32,
    },
    LongAdd {
        to: Reg,
        a: Reg,
        b: Reg,
    },
    IntToLong {
        to: Reg,
        a: Reg,
    },
    Compute {
        to: Reg,
        a: Reg,
        b: Reg,
        function: Function,
    },
    Divide {
        to: Reg,
        a: Reg,
        b: Reg,
        function: Function,
    },

    Jump {
        target: Pc,
    },
    /// References compare as ints.
    Branch {
        test: Test,
        a: Reg,
        b: Reg,
        target: Pc,
    },
    BranchConst {
        test: Test,
        a: Reg,
        b: i32,
        target: Pc,
    },
    BranchLong {
        test: Test,
        a: Reg,
        b: Reg,
        target: Pc,
    },
    /// Goes on with one of the `count + 1` jumps that follow; the last is the default.
    JumpTable {
        key: Reg,
        low: i32,
        count: u32,
    },

    GetField {
        order: Order,
        to: Reg,
        object: Reg,
        slot: u32,
        location: Location,
    },
    PutField {
        is_ref: bool,
        order: Order,
        object: Reg,
        from: Reg,
        slot: u32,
        location: Location,
    },
    GetStatic {
        order: Order,
        to: Reg,
        mirror: Ref,
        slot: u32,
        location: Location,
    },
    /// A static final field, which no two threads can contend for.
    GetConstant {
        to: Reg,
        mirror: Ref,
        slot: u32,
    },
    PutStatic {
        is_ref: bool,
        order: Order,
        from: Reg,
        mirror: Ref,
        /// Among the statics, so that it takes half the room.
        index: u16,
        location: Location,
    },
    PutConstant {
        is_ref: bool,
        from: Reg,
        mirror: Ref,
        slot: u32,
    },

    Length {
        to: Reg,
        array: Reg,
    },
    LoadByte {
        to: Reg,
        array: Reg,
        index: Reg,
    },
    LoadChar {
        to: Reg,
        array: Reg,
        index: Reg,
    },
    LoadShort {
        to: Reg,
        array: Reg,
        index: Reg,
    },
    Load32 {
        to: Reg,
        array: Reg,
        index: Reg,
    },
    Load64 {
        to: Reg,
        array: Reg,
        index: Reg,
    },
    Store8 {
        array: Reg,
        index: Reg,
        from: Reg,
    },
    Store16 {
        array: Reg,
        index: Reg,
        from: Reg,
    },
    Store32 {
        array: Reg,
        index: Reg,
        from: Reg,
    },
    Store64 {
        array: Reg,
        index: Reg,
        from: Reg,
    },
    StoreRef {
        array: Reg,
        index: Reg,
        from: Reg,
    },

    New {
        to: Reg,
        class: ClassId,
        site: Site,
    },
    NewArray {
        dimensions: u8,
        args: Reg,
        class: ClassId,
        site: Site,
    },
    /// `passed` is the last class that did.
    CheckCast {
        object: Reg,
        class: ClassId,
        passed: ClassId,
    },
    InstanceOf {
        answer: bool,
        to: Reg,
        object: Reg,
        class: ClassId,
        asked: ClassId,
    },

    CallStatic {
        args: Reg,
        entry: Pc,
        mirror: Ref,
    },
    CallDirect {
        args: Reg,
        entry: Pc,
    },
    /// `entry` is where the call went for the last `receiver`.
    CallVirtual {
        args: Reg,
        method: MethodId,
        receiver: ClassId,
        entry: Pc,
    },
    /// `index` is among the natives that the machine has linked.
    Native {
        args: Reg,
        index: u32,
    },
    Return {
        from: Reg,
    },
    ReturnVoid,
    Throw {
        from: Reg,
    },
    /// Ends a constructor that has set final references.
    Freeze {
        object: Reg,
    },
    MonitorEnter {
        object: Reg,
    },
    MonitorExit {
        object: Reg,
    },
}

const _: () = assert!(size_of::<Op>() == 16);

impl Op {
    pub fn target_mut(&mut self) -> Option<&mut Pc> {
        match self {
            Op::Jump { target }
            | Op::Branch { target, .. }
            | Op::BranchConst { target, .. }
            | Op::BranchLong { target, .. } => Some(target),
            _ => None,
        }
    }

    /// How many of the ops that follow can be next.
    pub fn fallthroughs(self) -> u32 {
        match self {
            Op::Jump { .. } | Op::Return { .. } | Op::ReturnVoid | Op::Throw { .. } => 0,
            Op::JumpTable { count, .. } => count + 1,
            _ => 1,
        }
    }
}
