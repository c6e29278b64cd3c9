//! Reads, writes and atomic updates of fields and array elements.

use interleaf_classfile::Kind;
use interleaf_classfile::arithmetic::{Arithmetic, Operator, Word};

use crate::access_mode::{AccessMode, Change};
use crate::ids::Ref;
use crate::program::layout::{ARRAY_HEADER_WORDS, element_offset};
use crate::state::{Cell, Objects};

#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub cell: Cell,
    pub mode: AccessMode,
    /// The first letter of the descriptor of the type as which the variable is used.
    pub descriptor: u8,
    /// The size of the array's elements, or `None` for a field.
    pub element_bytes: Option<u8>,
    pub operands: [u64; 2],
    /// The value of the older write that it reads, or that its own write directly follows. The heap keeps the
    /// newer one.
    pub stale: Option<u64>,
}

impl Access {
    /// The size and kind of the type with this descriptor.
    #[inline(always)]
    pub fn type_of(descriptor: u8) -> (u32, Kind) {
        match descriptor {
            b'L' => (8, Kind::Ref),
            b'J' => (8, Kind::Long),
            b'D' => (8, Kind::Double),
            b'F' => (4, Kind::Float),
            b'I' => (4, Kind::Int),
            b'S' | b'C' => (2, Kind::Int),
            _ => (1, Kind::Int),
        }
    }

    /// A descriptor of a whole number of this size.
    #[inline(always)]
    pub const fn descriptor_of_size(bytes: u32) -> u8 {
        match bytes {
            1 => b'B',
            2 => b'C',
            4 => b'I',
            _ => b'J',
        }
    }

    /// The value as a register holds it, from its low bytes.
    #[inline(always)]
    fn normalized(&self, bits: u64) -> u64 {
        match self.descriptor {
            b'Z' => (bits as u8 != 0).word(),
            b'B' => i32::from(bits as i8).word(),
            b'S' => i32::from(bits as i16).word(),
            b'C' => (bits as u16).into(),
            b'I' | b'F' => (bits as u32).into(),
            _ => bits,
        }
    }

    /// The variable's value now, and the one that this would write, if any.
    #[inline(always)]
    pub fn outcome(&self, objects: &Objects<'_>) -> (u64, Option<u64>) {
        let (bytes, kind) = Self::type_of(self.descriptor);
        let old = self.normalized(
            self.stale
                .unwrap_or_else(|| objects.heap.get_unaligned(self.cell.object, self.cell.offset, bytes)),
        );
        let operand = |index: usize| self.normalized(self.operands[index]);
        let combined =
            |operator| Some(self.normalized(Arithmetic::Binary(kind, operator).function()(old, operand(0))));
        let new = match self.mode.change {
            Change::Get => None,
            Change::Set | Change::GetAndSet => Some(operand(0)),
            Change::CompareAndSet | Change::CompareAndExchange => (old == operand(0)).then(|| operand(1)),
            Change::GetAndAdd => combined(Operator::Add),
            Change::GetAndOr => combined(Operator::Or),
            Change::GetAndAnd => combined(Operator::And),
            Change::GetAndXor => combined(Operator::Xor),
        };
        (old, new)
    }

    /// Whether it takes an array for one with elements of another size.
    pub fn is_of_other_size(&self) -> bool {
        self.element_bytes.is_some_and(|bytes| u32::from(bytes) != Self::type_of(self.descriptor).0)
    }

    /// The further elements that a wide access to an array of narrow ones covers.
    pub fn further_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let (cell, bytes) = (self.cell, Self::type_of(self.descriptor).0);
        let step = self.element_bytes.map_or(bytes, u32::from);
        (step..bytes)
            .step_by(step as usize)
            .map(move |offset| Cell { offset: cell.offset + u64::from(offset), ..cell })
    }

    #[inline(always)]
    pub(super) fn apply(&self, objects: &mut Objects<'_>) -> u64 {
        let ((old, new), (bytes, kind)) = (self.outcome(objects), Self::type_of(self.descriptor));
        let Cell { object, offset, .. } = self.cell;
        match new {
            Some(value) if self.stale.is_some() && kind == Kind::Ref => objects.share(Ref::from_word(value)),
            Some(_) if self.stale.is_some() => {}
            Some(value) if self.element_bytes.is_some() && kind != Kind::Ref => {
                objects.heap.set_unaligned(object, offset, bytes, value);
            }
            Some(value) => objects.set_slot(object, self.cell.slot(), value, kind == Kind::Ref),
            None => {}
        }
        if self.mode.change == Change::CompareAndSet { new.is_some().word() } else { old }
    }
}

/// Elements that are in range, and that fit their new array.
#[derive(Clone, Copy, Debug)]
pub struct Copying {
    pub source: Ref,
    pub from: u32,
    pub target: Ref,
    pub to: u32,
    pub count: u32,
    pub element_bytes: u32,
    pub are_refs: bool,
}

impl Copying {
    /// Each element's old and new cell.
    pub fn cells(self, objects: &Objects<'_>) -> impl Iterator<Item = (Cell, Cell)> {
        let cell = move |object, index| Cell {
            object,
            offset: element_offset(index, self.element_bytes),
            location: objects.site(object).contents(),
        };
        (0..self.count)
            .map(move |index| (cell(self.source, self.from + index), cell(self.target, self.to + index)))
    }

    pub(super) fn apply(self, objects: &mut Objects<'_>) {
        let Copying { source, from, target, to, count, element_bytes, are_refs } = self;
        if are_refs && objects.heap.header(target).is_shared() && !objects.heap.header(source).is_shared() {
            (from..from + count)
                .for_each(|index| objects.share(objects.heap.get_ref(source, ARRAY_HEADER_WORDS + index)));
        }
        let address =
            |array: Ref, index| array.address() as usize * 8 + element_offset(index, element_bytes) as usize;
        let bytes = count as usize * element_bytes as usize;
        objects.heap.copy_bytes(address(source, from), address(target, to), bytes, are_refs);
    }
}
