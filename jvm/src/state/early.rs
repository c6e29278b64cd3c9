//! The cells that threads have [accessed early](crate::reduce::Early) on the current path.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::{Cell, Rewind};

/// They all belong to old objects, whose addresses are the same in every state.
#[derive(Clone, Default)]
pub struct EarlyCells {
    /// Each with the hash of the set up to it.
    log: Vec<(Cell, u128)>,
    places: FxHashMap<Cell, u32>,
}

impl EarlyCells {
    /// What the mark was when the cell was added.
    pub fn place(&self, cell: Cell) -> Option<u32> {
        self.places.get(&cell).copied()
    }

    pub fn add(&mut self, cell: Cell) {
        if self.place(cell).is_none() {
            let own = xxh3_128(&(u128::from(cell.object.0) << 64 | u128::from(cell.offset)).to_le_bytes());
            self.places.insert(cell, self.mark());
            self.log.push((cell, self.hash().unwrap_or(0).wrapping_add(own)));
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.log.iter().map(|entry| entry.0)
    }

    /// Whatever their order. `None` if there are none.
    #[inline]
    pub fn hash(&self) -> Option<u128> {
        self.log.last().map(|entry| entry.1)
    }
}

impl Rewind for EarlyCells {
    type Mark = u32;

    #[inline]
    fn mark(&self) -> u32 {
        let EarlyCells { log, places: _ } = self;
        log.len() as u32
    }

    #[inline]
    fn rewind(&mut self, &mark: &u32) {
        while self.log.len() > mark as usize {
            self.log.pop().map(|(cell, _)| self.places.remove(&cell));
        }
    }

    fn condense(&mut self, _: &u32) {}

    #[inline]
    fn bytes(&self) -> usize {
        2 * size_of_val(&self.log[..])
    }
}
