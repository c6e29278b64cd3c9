//! The words of the heap that hold more than one thing.

/// An object's second word. A monitor and a `ReentrantLock` are the same thing here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LockWord {
    pub owner: Option<u32>,
    pub holds: u16,
    /// The identity hash, or 0 if none has been given.
    pub hash: u32,
}

impl LockWord {
    pub const SLOT: u32 = 1;

    #[inline(always)]
    pub fn unpack(word: u64) -> Self {
        let owner = u32::from((word >> 32) as u16).checked_sub(1);
        LockWord { owner, holds: (word >> 48) as u16, hash: word as u32 }
    }

    #[inline(always)]
    pub fn pack(self) -> u64 {
        u64::from(self.holds) << 48
            | u64::from(self.owner.map_or(0, |owner| owner + 1)) << 32
            | u64::from(self.hash)
    }

    #[inline(always)]
    pub fn holds_of(self, thread: u32) -> u16 {
        if self.owner == Some(thread) { self.holds } else { 0 }
    }
}

/// How far a class is initialised (JVMS 5.5).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Initialization {
    NotBegun,
    /// By the thread with this index.
    Running(u32),
    Failed,
    Done,
    /// In every state of the search.
    AlwaysDone,
}

impl Initialization {
    /// The bits that are set in `Done`, and in `AlwaysDone`.
    pub const DONE: u64 = 1;
    pub const ALWAYS_DONE: u64 = 3;

    #[inline(always)]
    pub fn is_done(word: u64) -> bool {
        word & Self::DONE != 0
    }

    pub fn unpack(word: u64) -> Self {
        match word {
            0 => Self::NotBegun,
            1 => Self::Done,
            2 => Self::Failed,
            3 => Self::AlwaysDone,
            _ => Self::Running((word >> 2) as u32 - 1),
        }
    }

    pub fn pack(self) -> u64 {
        match self {
            Self::NotBegun => 0,
            Self::Done => 1,
            Self::Failed => 2,
            Self::AlwaysDone => 3,
            Self::Running(thread) => u64::from(thread + 1) << 2,
        }
    }

    pub fn thread(self) -> Option<u32> {
        if let Self::Running(thread) = self { Some(thread) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::MAX_THREADS;

    #[test]
    fn a_lock_word_keeps_its_parts_apart() {
        assert_eq!(LockWord::default().pack(), 0);
        for owner in [None, Some(0), Some(MAX_THREADS)] {
            for (holds, hash) in [(0, u32::MAX), (u16::MAX, 0), (1, 1)] {
                let word = LockWord { owner, holds, hash };
                assert_eq!(LockWord::unpack(word.pack()), word);
            }
        }
    }

    #[test]
    fn only_a_completed_initialisation_is_done() {
        use Initialization::*;
        for state in [NotBegun, Running(0), Running(MAX_THREADS), Failed, Done, AlwaysDone] {
            assert_eq!(Initialization::unpack(state.pack()), state);
            assert_eq!(Initialization::is_done(state.pack()), matches!(state, Done | AlwaysDone));
        }
    }
}
