//! Which parts of an execution come before which in every schedule.

use std::sync::Arc;

/// A stretch of one strand, in which it hands nothing on. They are numbered as they begin.
pub type Segment = u32;

/// A set of segments, as bits.
#[derive(Clone, Default)]
pub struct Past(Arc<Vec<u64>>);

impl Past {
    pub fn has(&self, segment: Segment) -> bool {
        self.0.get(segment as usize / 64).is_some_and(|word| word >> (segment % 64) & 1 != 0)
    }

    pub fn covers(&self, other: &Past) -> bool {
        let own = self.0.iter().chain(std::iter::repeat(&0));
        other.0.iter().zip(own).all(|(theirs, own)| theirs & !own == 0)
    }

    pub fn add(&mut self, segment: Segment) {
        self.words(segment as usize / 64 + 1)[segment as usize / 64] |= 1 << (segment % 64);
    }

    pub fn absorb(&mut self, other: &Past) {
        self.words(other.0.len()).iter_mut().zip(&*other.0).for_each(|(own, theirs)| *own |= theirs);
    }

    fn words(&mut self, least: usize) -> &mut [u64] {
        let words = Arc::make_mut(&mut self.0);
        words.resize(words.len().max(least), 0);
        words
    }
}

/// Code that runs in one order: main, a task, or a stage's function.
#[derive(Clone, Default)]
pub struct Strand {
    /// Its first segment, which names it.
    pub first: Segment,
    pub current: Segment,
    /// With the current segment.
    pub past: Past,
}

/// Gives out the segments.
#[derive(Default)]
pub struct Segments {
    pub count: u32,
}

impl Segments {
    pub fn begin(&mut self, past: Past) -> Strand {
        let mut strand = Strand { first: self.count, current: 0, past };
        self.advance(&mut strand);
        strand
    }

    /// Gives all that the strand has done and seen. What it does next is not among that.
    pub fn hand_on(&mut self, strand: &mut Strand) -> Past {
        let past = strand.past.clone();
        self.advance(strand);
        past
    }

    fn advance(&mut self, strand: &mut Strand) {
        strand.current = self.count;
        strand.past.add(self.count);
        self.count += 1;
    }
}
