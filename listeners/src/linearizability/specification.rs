//! What an object does when its calls are made one at a time, as a finite automaton.

use std::sync::Arc;

use interleaf_jvm::SLOTS;
use rustc_hash::FxHashMap;

/// The index of a result among those of a [`Specification`].
pub type Answer = u32;

/// One way in which a call can go, up to where every thread has returned or waits.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move {
    /// By slot: the result of the call that has returned there. A call can release others that were waiting.
    pub answers: [Option<Answer>; SLOTS],
    pub next: u32,
}

/// By state and then by label, the moves. A state that is too far from the start has no labels.
type Table = Vec<Vec<Vec<Move>>>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Specification {
    /// Whether it matters who calls, and a call that has to wait stays in the object. If not, such a call
    /// has no move, and each answer is in slot 0.
    pub has_threads: bool,
    pub calls: usize,
    /// The first states, by construction.
    pub starts: Vec<Vec<u32>>,
    pub table: Table,
    pub results: Vec<Arc<str>>,
}

impl Specification {
    /// The index of a call's moves among those of a state.
    pub fn label(&self, slot: usize, call: usize) -> usize {
        if self.has_threads { slot * self.calls + call } else { call }
    }

    /// The answers are in the slots of their callers.
    pub fn moves(&self, state: u32, slot: usize, call: usize) -> impl Iterator<Item = Move> {
        let moves = self.table[state as usize].get(self.label(slot, call)).into_iter().flatten().cloned();
        moves.map(move |mut found| {
            found.answers.swap(0, if self.has_threads { 0 } else { slot });
            found
        })
    }

    pub fn result(&self, answer: Answer) -> &str {
        &self.results[answer as usize]
    }

    pub fn answer(&mut self, result: &str) -> Answer {
        self.results.iter().position(|known| **known == *result).unwrap_or_else(|| {
            self.results.push(result.into());
            self.results.len() - 1
        }) as Answer
    }

    /// Merges the states that no calls tell apart.
    pub fn minimise(&mut self) {
        let (mut classes, mut count) = (vec![0; self.table.len()], 0);
        loop {
            let renamed = |moves: &Vec<Move>| {
                let mut moves: Vec<_> =
                    moves.iter().map(|found| Move { next: classes[found.next as usize], ..*found }).collect();
                moves.sort_unstable();
                moves.dedup();
                moves
            };
            let rows: Table = self.table.iter().map(|row| row.iter().map(renamed).collect()).collect();
            let mut known = FxHashMap::default();
            let number = |row| {
                let fresh = known.len() as u32;
                *known.entry(row).or_insert(fresh)
            };
            let finer: Vec<_> = classes.iter().zip(&rows).map(number).collect();
            if known.len() == count {
                self.table = vec![Vec::new(); count];
                classes.iter().zip(rows).for_each(|(&class, row)| self.table[class as usize] = row);
                return self.starts.iter_mut().flatten().for_each(|start| *start = classes[*start as usize]);
            }
            (count, classes) = (known.len(), finer);
        }
    }

    /// One of `calls` that `other` can answer differently, in a state that both reach by the same calls, or in
    /// which one call has just begun to wait in `other`. This specification has no threads.
    pub fn difference(&self, other: &Specification, calls: &[usize]) -> Option<usize> {
        let slots = if other.has_threads { SLOTS } else { 1 };
        let starts =
            self.starts.iter().zip(&other.starts).filter_map(|(own, others)| Some((*own.first()?, others)));
        let mut pending: Vec<_> =
            starts.flat_map(|(own, others)| others.iter().map(move |&other| (own, other, None))).collect();
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(pair @ (own, others, waiter)) = pending.pop() {
            if !seen.insert(pair)
                || self.table[own as usize].is_empty()
                || other.table[others as usize].is_empty()
            {
                continue;
            }
            for (slot, &call) in (0..slots)
                .filter(|&slot| waiter != Some(slot))
                .flat_map(|slot| calls.iter().map(move |call| (slot, call)))
            {
                let expected = self.moves(own, slot, call).next();
                let result =
                    expected.as_ref().and_then(|found| found.answers[slot]).map(|answer| self.result(answer));
                let mut moves = other.moves(others, slot, call).peekable();
                if moves.peek().is_none() && result.is_some() {
                    return Some(call);
                }
                for found in moves {
                    match &expected {
                        _ if found.answers[slot].map(|answer| other.result(answer)) != result => {
                            return Some(call);
                        }
                        _ if waiter.is_some() => {}
                        Some(expected) => pending.push((expected.next, found.next, None)),
                        None => pending.push((own, found.next, Some(slot))),
                    }
                }
            }
        }
        None
    }
}
