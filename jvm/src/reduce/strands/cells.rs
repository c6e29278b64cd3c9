//! Checks that the accesses to each variable have the same order in every schedule.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::order::{Segment, Strand};
use crate::ids::Ref;

const MOST_CELLS: usize = 1 << 20;

#[derive(Default)]
struct Accesses {
    write: Option<Segment>,
    /// Since the write.
    reads: SmallVec<[Segment; 2]>,
}

/// By object and offset. A lock has the offset of the header.
#[derive(Default)]
pub struct Cells(FxHashMap<(Ref, u64), Accesses>);

impl Cells {
    /// `None` if another access could come before or after this one, and either is a write.
    pub fn note(&mut self, strand: &Strand, cell: (Ref, u64), is_write: bool) -> Option<()> {
        (self.0.len() < MOST_CELLS).then_some(())?;
        let Accesses { write, reads } = self.0.entry(cell).or_default();
        write.is_none_or(|write| strand.past.has(write)).then_some(())?;
        if is_write {
            *write = Some(strand.current);
            return reads.drain(..).all(|read| strand.past.has(read)).then_some(());
        }
        // A write that comes after this read comes after those too.
        while reads.last().is_some_and(|&read| strand.past.has(read)) {
            reads.pop();
        }
        reads.push(strand.current);
        Some(())
    }
}
