//! Numbers the states by their fingerprints, of which it keeps 96 bits.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use interleaf_scheduler::{Fault, Fingerprint};

use crate::graph::{StateId, narrow};

type Key = [u32; 3];

#[derive(Default)]
pub(super) struct Index {
    /// By state.
    keys: Vec<Key>,
    table: HashTable<StateId>,
}

impl Index {
    /// A new state gets the next number.
    pub fn number(&mut self, Fingerprint(bits): Fingerprint) -> Result<StateId, Fault> {
        let (Index { keys, table }, key) = (self, [bits as u32, (bits >> 32) as u32, (bits >> 64) as u32]);
        let is_same = |&state: &StateId| keys[state as usize] == key;
        match table.entry(hash(key), is_same, |&state| hash(keys[state as usize])) {
            Entry::Occupied(known) => Ok(*known.get()),
            Entry::Vacant(new) => {
                let state = *new.insert(narrow(keys.len())?).get();
                keys.push(key);
                Ok(state)
            }
        }
    }

    /// The bytes that it may take at once for so many more states.
    pub fn growth(&self, more: usize) -> usize {
        if self.table.len() + more > self.table.capacity() { 2 * self.table.allocation_size() } else { 0 }
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.keys[..]) + self.table.allocation_size()
    }
}

/// The table wants its high bits mixed too, which those of a small fingerprint are not.
fn hash([low, high, _]: Key) -> u64 {
    (u64::from(high) << 32 | u64::from(low)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
