//! Numbers the places at which a program's threads can be, so that a state can hold them.

use std::collections::BTreeSet;

use crate::path::{Frame, State};
use crate::term::{INT, Term, Terms};

pub const NOT_STARTED: i32 = 0;
pub const ENDED: i32 = 1;
const FIRST_PLACE: i32 = 2;

/// The method and line of each of a thread's frames in the subject, the outermost first.
pub type Place = Vec<(String, u16)>;

#[derive(Default)]
pub struct Places {
    /// The name of each thread, and the places that it reaches. `main` is the first.
    threads: Vec<(String, Vec<Place>)>,
    /// A thread, and the numbers of two places between which it moves by a shared access.
    pub trails: BTreeSet<(usize, i64, i64)>,
}

fn index_of<T>(list: &mut Vec<T>, is_it: impl Fn(&T) -> bool, new: impl FnOnce() -> T) -> usize {
    list.iter().position(is_it).unwrap_or_else(|| {
        list.push(new());
        list.len() - 1
    })
}

impl Places {
    pub fn thread(&mut self, name: &str) -> usize {
        index_of(&mut self.threads, |thread| thread.0 == name, || (name.to_owned(), Vec::new()))
    }

    pub fn number(&mut self, thread: usize, frames: &[Frame]) -> i32 {
        let own = frames.iter().filter(|frame| frame.code.own_index.is_some());
        let place: Place = own.map(|frame| (frame.code.member.name.clone(), frame.line())).collect();
        FIRST_PLACE + index_of(&mut self.threads[thread].1, |known| *known == place, || place.clone()) as i32
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.threads.iter().map(|thread| &thread.0[..])
    }

    /// Each with its number.
    pub fn of(&self, thread: usize) -> impl Iterator<Item = (i32, &Place)> {
        (FIRST_PLACE..).zip(&self.threads[thread].1)
    }

    /// That the thread's place and trail are ones that it can have.
    pub fn admit(&self, terms: &Terms, state: &State, thread: usize) -> Term {
        let [place, trail] =
            [&state.places, &state.trails].map(|all| all[thread].term().expect("a state has every place"));
        let is = |term, number| terms.equal(term, terms.constant(INT, number));
        let moves = self.trails.iter().filter(|entry| entry.0 == thread);
        let moves = moves.map(|&(_, from, to)| terms.and([is(trail, from), is(place, to)]));
        terms.and([
            terms.is_index(place, terms.int(FIRST_PLACE + self.threads[thread].1.len() as i32)),
            if thread == 0 { terms.not(is(place, NOT_STARTED.into())) } else { Term::TRUE },
            terms.or(moves.chain([terms.equal(place, trail)])),
        ])
    }
}
