//! Chooses a program's features and its size.

use fastrand::Rng;

use super::features::*;

/// The judge that a program is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Larger programs, on the features whose unreduced search is cheap.
    Reductions,
    /// Small programs, on all features.
    Reference,
    /// The same with random delays, and without what a real JVM varies and we do not explore.
    HotSpot,
}

pub struct Plan {
    pub purpose: Purpose,
    /// The subject comes first. One that is here twice is drawn twice as often.
    pub features: Vec<&'static Feature>,
    /// How many statements main has, between starting the threads and joining them.
    pub main: usize,
    /// How many each thread has.
    pub threads: Vec<usize>,
}

impl Plan {
    pub fn draw(rng: &mut Rng, purpose: Purpose, allowed: &[&'static Feature]) -> Self {
        if purpose == Purpose::Reductions {
            Self::mixed(rng, allowed)
        } else {
            Self::focused(rng, purpose, allowed)
        }
    }

    fn mixed(rng: &mut Rng, allowed: &[&'static Feature]) -> Self {
        let mut features: Vec<_> = (0..rng.usize(1..5)).map(|_| pick(rng, allowed)).collect();
        let staples = [
            [&PLAIN, &PLAIN],
            [&PLAIN, &VOLATILE],
            [&PLAIN, &MONITOR],
            [&TWINS, &MONITOR],
            [&TWINS, &TICKET],
        ];
        features.extend(pick(rng, &staples));
        let (threads, size) =
            pick(rng, &[(1, 2), (1, 3), (2, 1), (2, 2), (2, 3), (2, 4), (2, 5), (3, 2), (3, 3)]);
        let main = if threads == 1 || rng.u8(..4) == 0 { size.min(3) } else { 0 };
        Plan { purpose: Purpose::Reductions, features, main, threads: vec![size; threads] }
    }

    /// One subject, with up to two features around it.
    fn focused(rng: &mut Rng, purpose: Purpose, allowed: &[&'static Feature]) -> Self {
        let weighted: Vec<_> = allowed.iter().flat_map(|&subject| vec![subject; subject.weight]).collect();
        let subject = pick(rng, &weighted);
        let mut features = vec![subject];
        let companions: Vec<_> =
            subject.companions.split(' ').map(named).filter(|feature| allowed.contains(feature)).collect();
        features.extend((0..pick(rng, &[0, 1, 1, 2])).filter_map(|_| rng.choice(&companions).copied()));
        let larger = if purpose == Purpose::HotSpot { subject.larger_sizes } else { &[] };
        let sizes = pick(rng, &[subject.sizes, larger].concat());
        // A thread with no statement of the subject is there only for the companions.
        let threads = sizes[1..].iter().copied().filter(|&size| size > 0 || features.len() > 1).collect();
        Plan { purpose, features, main: sizes[0], threads }
    }

    pub fn subject(&self) -> &'static Feature {
        self.features[0]
    }

    pub fn companions(&self) -> &[&'static Feature] {
        &self.features[1..]
    }

    pub fn has(&self, feature: &Feature) -> bool {
        self.features.contains(&feature)
    }

    /// Whether threads may run the same code, and so must add up their results.
    pub fn shares_code(&self) -> bool {
        [&TWINS, &SUBCLASS, &NUMBERED].into_iter().any(|feature| self.has(feature))
    }
}

pub fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}
