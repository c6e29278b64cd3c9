//! Checks that the accesses to each variable have the same order in every schedule.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::order::{Past, Segment, Strand};
use crate::ids::Ref;
use crate::reduce::Manner;

const MOST_CELLS: usize = 1 << 20;

#[derive(Default)]
struct Accesses {
    /// The library has written it, at a time that varies.
    is_ceded: bool,
    write: Option<Segment>,
    /// Since the write.
    reads: SmallVec<[Segment; 2]>,
    /// Since the write. They need no order among themselves.
    additions: Option<Past>,
}

impl Accesses {
    /// Whether all that conflict with such an access are in this past.
    fn precede(&self, past: &Past, manner: Manner) -> bool {
        self.write.is_none_or(|write| past.has(write))
            && (manner == Manner::Read || self.reads.iter().all(|&read| past.has(read)))
            && (manner == Manner::Add
                || self.additions.as_ref().is_none_or(|additions| past.covers(additions)))
    }
}

/// By object and offset. A lock has the offset of the header, and so has an adder's sum.
#[derive(Default)]
pub struct Cells(FxHashMap<(Ref, u64), Accesses>);

impl Cells {
    /// Leaves a cell to the library, which may work for a strand. `None` if an access could come after that.
    pub fn cede(&mut self, strand: Option<&Strand>, cell: (Ref, u64)) -> Option<()> {
        let accesses = self.0.entry(cell).or_default();
        accesses.is_ceded = true;
        accesses.precede(strand.map_or(&Past::default(), |strand| &strand.past), Manner::Change).then_some(())
    }

    pub fn is_ceded(&self, cell: (Ref, u64)) -> bool {
        self.0.get(&cell).is_some_and(|accesses| accesses.is_ceded)
    }

    /// `None` if another access could come before or after this one, and they do not commute.
    pub fn note(&mut self, strand: &Strand, cell: (Ref, u64), manner: Manner) -> Option<()> {
        (self.0.len() < MOST_CELLS).then_some(())?;
        let accesses = self.0.entry(cell).or_default();
        (!accesses.is_ceded && accesses.precede(&strand.past, manner)).then_some(())?;
        match manner {
            Manner::Read => {
                // A write that comes after this read comes after those too.
                while accesses.reads.last().is_some_and(|&read| strand.past.has(read)) {
                    accesses.reads.pop();
                }
                accesses.reads.push(strand.current);
            }
            Manner::Add => accesses.additions.get_or_insert_default().add(strand.current),
            Manner::Change | Manner::Signal => {
                *accesses = Accesses { write: Some(strand.current), ..Accesses::default() }
            }
        }
        Some(())
    }
}
