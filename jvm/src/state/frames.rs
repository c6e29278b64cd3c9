//! Call stacks. A resting thread's frames are *saved*: immutable, linked to their callers, and holding
//! only live values. A step restores the top one, and the others only if it returns to them.

use xxhash_rust::xxh3::xxh3_128;

use crate::code::{Live, Pc};

/// In a hash, stands for a reference to a young object.
const YOUNG: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    pub pc: Pc,
    /// Where to go on when the callee returns: after `pc`, or at it to try the op again.
    pub resume: Pc,
    /// The place of its first register in the stack.
    pub base: u32,
}

/// The index of a saved frame.
pub type SavedId = u32;

pub const NO_FRAME: SavedId = SavedId::MAX;

#[derive(Clone, Copy)]
pub struct Saved<'p> {
    /// Of this frame and its callers, young objects aside.
    pub hash: u128,
    pub live: &'p [Live],
    pub frame: Frame,
    pub caller: SavedId,
    /// The nearest frame, from this one down, that refers to a young object.
    pub with_young: SavedId,
    values: u32,
    /// How many frames this one and its callers are.
    pub depth: u32,
}

#[derive(Clone, Default)]
pub struct SavedFrames<'p> {
    frames: Vec<Saved<'p>>,
    values: Vec<u64>,
    scratch: Vec<u64>,
}

#[derive(Clone, Copy, Default)]
pub struct SavedMark(u32, u32);

impl<'p> SavedFrames<'p> {
    #[inline]
    pub fn get(&self, id: SavedId) -> Option<&Saved<'p>> {
        self.frames.get(id as usize)
    }

    /// Of the stack with this top, which may be empty.
    #[inline]
    pub fn hash(&self, top: SavedId) -> u128 {
        self.get(top).map_or(0, |top| top.hash)
    }

    /// The frame `id`, then its callers.
    pub fn chain(&self, id: SavedId) -> impl Iterator<Item = &Saved<'p>> {
        std::iter::successors(self.get(id), |saved| self.get(saved.caller))
    }

    /// Where each frame of the stack with this top is, the top one first.
    pub fn pcs(&self, top: SavedId) -> impl Iterator<Item = Pc> {
        self.chain(top).map(|saved| saved.frame.pc)
    }

    #[inline]
    pub fn values(&self, saved: &Saved<'p>) -> impl Iterator<Item = (&'p Live, u64)> {
        saved.live.iter().zip(self.values[saved.values as usize..].iter().copied())
    }

    /// `registers` begins with the frame's own. Objects from `old_top` on are young.
    #[inline(always)]
    pub fn save(
        &mut self,
        caller: SavedId,
        frame: Frame,
        live: &'p [Live],
        registers: &[u64],
        old_top: u32,
    ) -> SavedId {
        let id = self.frames.len() as SavedId;
        let (below, depth, mut with_young) = self
            .get(caller)
            .map_or((0, 0, NO_FRAME), |caller| (caller.hash, caller.depth, caller.with_young));
        let values = self.values.len() as u32;
        self.scratch.clear();
        self.scratch.extend([
            below as u64,
            (below >> 64) as u64,
            u64::from(frame.pc) << 32 | u64::from(frame.resume),
        ]);
        for live in live {
            let value = registers[usize::from(live.register)];
            let is_young = live.is_ref && value >= old_top.into();
            if is_young {
                with_young = id;
            }
            self.values.push(value);
            self.scratch.push(if is_young { YOUNG } else { value });
        }
        let hash = xxh3_128(bytemuck::cast_slice(&self.scratch));
        self.frames.push(Saved { hash, live, frame, caller, with_young, values, depth: depth + 1 });
        id
    }

    #[inline]
    pub fn mark(&self) -> SavedMark {
        SavedMark(self.frames.len() as u32, self.values.len() as u32)
    }

    #[inline]
    pub fn rewind(&mut self, mark: SavedMark) {
        self.frames.truncate(mark.0 as usize);
        self.values.truncate(mark.1 as usize);
    }

    /// Drops the frames saved since `mark` that none of `tops` leads to, and renumbers the rest.
    pub fn condense<'a>(&mut self, mark: SavedMark, tops: impl Iterator<Item = &'a mut SavedId>) {
        let frames = self.frames.split_off(mark.0 as usize);
        let values = self.values.split_off(mark.1 as usize);
        let later = |id: SavedId| frames.get(id.checked_sub(mark.0)? as usize).map(|saved| (id, *saved));
        for top in tops {
            let chain: Vec<_> =
                std::iter::successors(later(*top), |(_, saved)| later(saved.caller)).collect();
            *top = chain.last().map_or(*top, |(_, bottom)| bottom.caller);
            for &(id, saved) in chain.iter().rev() {
                let new_id = self.frames.len() as SavedId;
                let with_young = if saved.with_young == id {
                    new_id
                } else {
                    self.get(*top).map_or(NO_FRAME, |caller| caller.with_young)
                };
                self.frames.push(Saved {
                    caller: *top,
                    with_young,
                    values: self.values.len() as u32,
                    ..saved
                });
                self.values
                    .extend_from_slice(&values[(saved.values - mark.1) as usize..][..saved.live.len()]);
                *top = new_id;
            }
        }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.frames.len() * size_of::<Saved<'_>>() + self.values.len() * 8
    }
}
