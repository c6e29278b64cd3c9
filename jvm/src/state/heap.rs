//! The heap: an array of words with an undo log and an incremental hash.
//!
//! From low addresses to high, objects are
//! - *eternal*: mirrors and literals, at addresses that the program assigns. They count as having always
//!   existed, so filling one in is no change of state;
//! - *old*: made before the search first branched. They never move, and are hashed by address;
//! - *young*: hashed by a walk from the roots, so that garbage and allocation order do not count;
//! - made in the current step. Only these are collected, and writes to them need no undoing.

use interleaf_classfile::arithmetic::Word;
use xxhash_rust::xxh3::xxh3_128;

use super::Rewind;
use crate::ids::{ClassId, Ref};
use crate::location::Site;
use crate::program::layout::{ARRAY_HEADER_WORDS, ETERNAL_WORDS, HEADER_WORDS};

/// Addresses stay positive as ints.
pub const MAX_WORDS: usize = 1 << 30;

/// A loop that builds much in each round closes after this many.
const MOST_FREEZINGS: usize = 8;

/// An object's first word: its class, flags and allocation site.
#[derive(Clone, Copy)]
pub struct Header(pub u64);

impl Header {
    /// Another thread may be able to reach the object.
    pub const SHARED: u64 = 1 << 24;
    /// During a collection, the object has moved to the address in the upper half.
    pub const FORWARDED: u64 = 1 << 25;
    /// Where the reference search keeps the index of the thread that made the object, modulo 64.
    const MAKER_SHIFT: u32 = 26;

    #[inline(always)]
    pub fn new(class: ClassId, site: Site) -> Header {
        Header(u64::from(class.0) | u64::from(site.0) << 32)
    }

    #[inline(always)]
    pub fn class(self) -> ClassId {
        ClassId((self.0 % Self::SHARED) as u32)
    }

    #[inline(always)]
    pub fn site(self) -> Site {
        Site((self.0 >> 32) as u32)
    }

    /// The flags of an object that counts as shared from its birth.
    pub fn born_shared(maker: u32) -> u64 {
        Self::SHARED | u64::from(maker % 64) << Self::MAKER_SHIFT
    }

    #[inline(always)]
    pub fn forwarded(self) -> Option<Ref> {
        (self.0 & Self::FORWARDED != 0).then_some(Ref((self.0 >> 32) as u32))
    }

    pub fn maker(self) -> u32 {
        self.0 as u32 >> Self::MAKER_SHIFT
    }

    pub fn with_site(self, site: Site) -> Header {
        Header(self.0 & u64::from(u32::MAX) | u64::from(site.0) << 32)
    }

    #[inline(always)]
    pub fn is_shared(self) -> bool {
        self.0 & Self::SHARED != 0
    }
}

#[derive(Clone, Copy)]
pub struct Undo {
    pub address: u32,
    pub is_ref: bool,
    old: u64,
}

#[derive(Clone, Copy, Default)]
pub struct HeapMark {
    top: u32,
    old_top: u32,
    log: usize,
    old_hash: u128,
}

pub struct Heap {
    pub words: Vec<u64>,
    /// Objects from here on were made in the current step.
    pub floor: u32,
    /// Objects from here on are young.
    pub old_top: u32,
    /// The sum of the hashes of the old and eternal words that have changed.
    pub old_hash: u128,
    /// The old and eternal words that refer to young objects, ascending.
    pub remembered: Vec<u32>,
    /// The flags of each new object.
    pub birth_flags: u64,
    /// For each late freezing on the path: where the young objects began, and the words that referred to them.
    freezings: Vec<(u32, Vec<u32>)>,
    log: Vec<Undo>,
    /// Where the current step's part of the log begins.
    step_log: usize,
    /// A bit for each word that is in that part.
    dirty: Vec<u64>,
}

/// Untouched pages of a zeroed allocation cost nothing, which a later `resize` would spoil.
fn zeroed(length: usize, spare: usize) -> Vec<u64> {
    let mut words = vec![0; length + spare];
    words.truncate(length);
    words
}

impl Heap {
    pub fn new() -> Self {
        Heap {
            words: zeroed(ETERNAL_WORDS as usize, 1 << 20),
            floor: ETERNAL_WORDS,
            old_top: ETERNAL_WORDS,
            old_hash: 0,
            remembered: Vec::new(),
            birth_flags: 0,
            freezings: Vec::new(),
            log: Vec::new(),
            step_log: 0,
            dirty: zeroed(ETERNAL_WORDS as usize / 64 + 1, 1 << 14),
        }
    }

    /// A copy, between steps. Eternal words from `eternal_top` on are all zero.
    pub fn fork(&self, eternal_top: u32) -> Self {
        let Heap {
            words,
            old_top,
            old_hash,
            log,
            remembered,
            freezings,
            floor: _,
            birth_flags: _,
            step_log: _,
            dirty: _,
        } = self;
        let mut heap = Heap {
            remembered: remembered.clone(),
            freezings: freezings.clone(),
            log: log.clone(),
            ..Heap::new()
        };
        (heap.old_top, heap.old_hash) = (*old_top, *old_hash);
        heap.words[..eternal_top as usize].copy_from_slice(&words[..eternal_top as usize]);
        heap.words.extend_from_slice(&words[ETERNAL_WORDS as usize..]);
        heap
    }

    #[inline(always)]
    pub fn top(&self) -> u32 {
        self.words.len() as u32
    }

    /// Of all objects but the eternal ones.
    #[inline]
    pub fn object_words(&self) -> usize {
        self.words.len() - ETERNAL_WORDS as usize
    }

    #[inline(always)]
    pub fn allocate(&mut self, header: Header, words: usize) -> Ref {
        let start = self.words.len();
        self.words.resize(start + words, 0);
        self.words[start] = header.0 | self.birth_flags;
        Ref(start as u32)
    }

    #[inline(always)]
    pub fn get(&self, object: Ref, slot: u32) -> u64 {
        self.words[object.0 as usize + slot as usize]
    }

    #[inline(always)]
    pub fn get_ref(&self, object: Ref, slot: u32) -> Ref {
        Ref::from_word(self.get(object, slot))
    }

    #[inline(always)]
    pub fn header(&self, object: Ref) -> Header {
        Header(self.get(object, 0))
    }

    #[inline(always)]
    pub fn length(&self, array: Ref) -> u32 {
        self.get(array, HEADER_WORDS) as u32
    }

    #[inline(always)]
    pub fn set(&mut self, object: Ref, slot: u32, value: u64, is_ref: bool) {
        let address = object.0 + slot;
        if address < self.floor {
            self.save(address, is_ref);
        }
        self.words[address as usize] = value;
    }

    /// Writes without logging: only for filling in eternal objects.
    pub fn fill_in(&mut self, object: Ref, slot: u32, value: u64) {
        self.words[(object.0 + slot) as usize] = value;
    }

    /// Fills in the elements of a byte array that is eternal, or was made in this step.
    pub fn fill_bytes(&mut self, array: Ref, bytes: &[u8]) {
        let start = array.0 + ARRAY_HEADER_WORDS;
        bytemuck::cast_slice_mut(&mut self.words[start as usize..])[..bytes.len()].copy_from_slice(bytes);
    }

    /// The `bytes` at `offset` bytes into the object, little-endian. They must lie in one word.
    #[inline(always)]
    pub fn get_part(&self, object: Ref, offset: u64, bytes: u32) -> u64 {
        self.get(object, (offset / 8) as u32) >> (offset % 8 * 8) & u64::MAX >> (64 - bytes * 8)
    }

    #[inline(always)]
    pub fn set_part(&mut self, object: Ref, offset: u64, bytes: u32, value: u64) {
        let (slot, shift) = ((offset / 8) as u32, offset % 8 * 8);
        let mask = u64::MAX >> (64 - bytes * 8) << shift;
        self.set(object, slot, self.get(object, slot) & !mask | value << shift & mask, false);
    }

    /// Like `get_part`, for bytes that may span two words.
    #[inline(always)]
    pub fn get_unaligned(&self, object: Ref, offset: u64, bytes: u32) -> u64 {
        if offset.is_multiple_of(bytes.into()) {
            return self.get_part(object, offset, bytes);
        }
        (0..bytes.into()).map(|byte| self.get_part(object, offset + byte, 1) << (byte * 8)).sum()
    }

    #[inline]
    pub fn set_unaligned(&mut self, object: Ref, offset: u64, bytes: u32, value: u64) {
        if offset.is_multiple_of(bytes.into()) {
            return self.set_part(object, offset, bytes, value);
        }
        (0..bytes.into()).for_each(|byte| self.set_part(object, offset + byte, 1, value >> (byte * 8)));
    }

    /// The most that writing this many words of `object` adds to the log.
    #[inline]
    pub fn undo_bytes(&self, object: Ref, words: usize) -> usize {
        if object.0 < self.floor { words * size_of::<Undo>() } else { 0 }
    }

    /// Moves bytes between byte addresses, which may overlap.
    #[inline]
    pub fn copy_bytes(&mut self, from: usize, to: usize, count: usize, are_refs: bool) {
        if to / 8 < self.floor as usize {
            (to / 8..(to + count).div_ceil(8)).for_each(|address| self.save(address as u32, are_refs));
        }
        bytemuck::cast_slice_mut::<_, u8>(&mut self.words).copy_within(from..from + count, to);
    }

    #[inline]
    fn save(&mut self, address: u32, is_ref: bool) {
        let (dirty, bit) = (&mut self.dirty[address as usize / 64], 1 << (address % 64));
        if *dirty & bit == 0 {
            *dirty |= bit;
            self.log.push(Undo { address, is_ref, old: self.words[address as usize] });
        }
    }

    /// The older words that the current step has written.
    pub fn written(&self) -> &[Undo] {
        &self.log[self.step_log..]
    }

    #[inline]
    pub fn begin_step(&mut self) {
        self.floor = self.top();
        self.step_log = self.log.len();
        if self.dirty.len() <= self.words.len() / 64 {
            self.dirty.resize(self.words.len() / 64 + 1, 0);
        }
    }

    /// Brings the hash up to date, and forgets the writes that restored a word.
    #[inline]
    pub fn end_step(&mut self) {
        let mut kept = self.step_log;
        for index in self.step_log..self.log.len() {
            let undo @ Undo { address, is_ref, old } = self.log[index];
            self.dirty[address as usize / 64] = 0;
            let new = self.words[address as usize];
            if new == old {
                continue;
            }
            self.log[kept] = undo;
            kept += 1;
            if address < self.old_top {
                let change =
                    self.hash_word(address, new, is_ref).wrapping_sub(self.hash_word(address, old, is_ref));
                self.old_hash = self.old_hash.wrapping_add(change);
                if is_ref {
                    self.update_remembered(address, old, new);
                }
            }
        }
        self.log.truncate(kept);
    }

    #[inline(always)]
    fn hash_word(&self, address: u32, value: u64, is_ref: bool) -> u128 {
        let value = if is_ref && value >= self.old_top.into() { u64::MAX } else { value };
        xxh3_128(&(u128::from(address) << 64 | u128::from(value)).to_le_bytes())
    }

    #[inline]
    fn update_remembered(&mut self, address: u32, old: u64, new: u64) {
        let young = u64::from(self.old_top);
        if (old >= young) != (new >= young) {
            match self.remembered.binary_search(&address) {
                Ok(index) => drop(self.remembered.remove(index)),
                Err(index) => self.remembered.insert(index, address),
            }
        }
    }

    /// Makes every object old. Call it before `end_step`, in a step that began with no young objects.
    pub fn freeze(&mut self) {
        self.old_top = self.top();
    }

    /// Makes every object old in the middle of a search, unless the path has done that too often. Call it before
    /// `end_step`. From then on, the hash also stands for where each of them lies.
    #[cold]
    pub fn freeze_again(&mut self) {
        if self.freezings.len() == MOST_FREEZINGS {
            return;
        }
        self.end_step();
        self.step_log = self.log.len();
        let roots =
            self.remembered.iter().flat_map(|&address| [address.into(), self.words[address as usize]]);
        let words: Vec<u64> = roots.chain(self.words[self.old_top as usize..].iter().copied()).collect();
        self.old_hash = self.old_hash.wrapping_add(xxh3_128(bytemuck::cast_slice(&words)));
        self.freezings.push((self.old_top, std::mem::take(&mut self.remembered)));
        self.freeze();
    }

    /// The words that may refer to a young object once the log is undone from `log` on, and `old_top` is back.
    #[cold]
    fn thaw(&mut self, old_top: u32, log: usize) -> Vec<u32> {
        let thawed =
            self.freezings.extract_if(.., |freezing| freezing.0 >= old_top).flat_map(|freezing| freezing.1);
        let written = self.log[log..].iter().filter(|undo| undo.is_ref).map(|undo| undo.address);
        let mut words: Vec<_> = thawed.chain(written).filter(|&address| address < old_top).collect();
        words.sort_unstable();
        words.dedup();
        words
    }

    /// Makes the current state the earliest one.
    pub fn forget_history(&mut self) {
        self.log.clear();
        self.old_hash = 0;
    }
}

impl Rewind for Heap {
    type Mark = HeapMark;

    #[inline]
    fn mark(&self) -> HeapMark {
        // `remembered` follows from the words, and the rest lasts for one step or for ever.
        let Heap {
            words,
            old_top,
            old_hash,
            log,
            remembered: _,
            freezings: _,
            floor: _,
            birth_flags: _,
            step_log: _,
            dirty: _,
        } = self;
        HeapMark { top: words.len() as u32, old_top: *old_top, log: log.len(), old_hash: *old_hash }
    }

    #[inline]
    fn rewind(&mut self, &HeapMark { top, old_top, log, old_hash }: &HeapMark) {
        let is_thawing = self.freezings.last().is_some_and(|freezing| freezing.0 >= old_top);
        let thawed = is_thawing.then(|| self.thaw(old_top, log));
        for index in (log..self.log.len()).rev() {
            let Undo { address, is_ref, old } = self.log[index];
            let new = std::mem::replace(&mut self.words[address as usize], old);
            if is_ref && address < self.old_top {
                self.update_remembered(address, new, old);
            }
        }
        self.log.truncate(log);
        self.words.truncate(top as usize);
        (self.old_top, self.old_hash) = (old_top, old_hash);
        if let Some(mut words) = thawed {
            words.retain(|&address| self.words[address as usize] >= old_top.into());
            self.remembered = words;
        }
    }

    /// Keeps the oldest entry for each word that a rewind to `mark` leaves.
    fn condense(&mut self, mark: &HeapMark) {
        let (mut later, kept_below) = (self.log.split_off(mark.log), mark.top.max(self.old_top));
        later.retain(|undo| undo.address < kept_below);
        later.sort_by_key(|undo| undo.address);
        later.dedup_by_key(|undo| undo.address);
        self.log.append(&mut later);
    }

    #[inline]
    fn bytes(&self) -> usize {
        self.object_words() * 8 + self.log.len() * size_of::<Undo>()
    }
}

#[cfg(test)]
mod tests;
