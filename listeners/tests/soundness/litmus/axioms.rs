//! Lists every candidate execution of a litmus program, and keeps those that the axioms allow. It knows nothing
//! of steps, histories or what threads know.

use std::collections::BTreeSet;

use super::program::{Action, Litmus, Mode, Statement, VARIABLES};

/// For each statement, the set of those that come before it.
#[derive(Clone)]
struct Relation(Vec<u32>);

fn members(set: u32) -> impl Iterator<Item = usize> {
    (0..32 - set.leading_zeros() as usize).filter(move |index| set >> index & 1 != 0)
}

impl Relation {
    fn closed(mut self) -> Relation {
        for middle in 0..self.0.len() {
            let earlier = self.0[middle];
            self.0.iter_mut().filter(|set| **set >> middle & 1 != 0).for_each(|set| *set |= earlier);
        }
        self
    }

    fn is_acyclic(&self) -> bool {
        self.clone().closed().0.iter().enumerate().all(|(index, earlier)| earlier >> index & 1 == 0)
    }
}

/// Each order of `set` that agrees with the program's.
fn orders(set: u32, program: &Relation) -> Vec<Vec<usize>> {
    let with_first = |first: usize| {
        orders(set & !(1 << first), program).into_iter().map(move |rest| [vec![first], rest].concat())
    };
    let firsts = members(set).filter(|&first| program.0[first] & set == 0);
    if set == 0 { vec![Vec::new()] } else { firsts.flat_map(with_first).collect() }
}

/// Each way to pick one of every list.
fn product<T: Clone>(lists: &[Vec<T>]) -> Vec<Vec<T>> {
    lists.iter().fold(vec![Vec::new()], |picks, list| {
        picks
            .iter()
            .flat_map(|pick| list.iter().map(|item| [&pick[..], std::slice::from_ref(item)].concat()))
            .collect()
    })
}

struct Candidate<'a> {
    test: &'a Litmus,
    /// For each read, its write. `None` is the initial value.
    sources: &'a [Option<usize>],
}

impl Candidate<'_> {
    fn all(&self, accepts: impl Fn(usize, &Statement) -> bool) -> u32 {
        self.test
            .statements
            .iter()
            .enumerate()
            .filter(|&(index, one)| accepts(index, one))
            .map(|found| 1 << found.0)
            .sum()
    }

    fn value_read(&self, read: usize) -> usize {
        self.sources[read].map_or(0, |write| write + 1)
    }

    fn writes(&self, index: usize) -> bool {
        match self.test.statements[index] {
            Statement { action: Action::Exchange(expected), .. } => self.value_read(index) == expected,
            other => other.may_write(),
        }
    }

    fn writes_to(&self, variable: usize) -> u32 {
        self.all(|index, one| self.writes(index) && one.variable == variable)
    }

    fn is_coherent(&self, variable: usize) -> bool {
        self.test.accesses(variable).any(|access| access.mode != Mode::Plain)
    }

    fn program_order(&self) -> Relation {
        let before = |(index, later): (usize, &Statement)| {
            self.all(|other, one| {
                other < index && (one.thread == later.thread || later.thread == self.test.threads)
            })
        };
        Relation(self.test.statements.iter().enumerate().map(before).collect())
    }

    fn is_allowed(&self) -> bool {
        let program = self.program_order();
        let coherent = (0..VARIABLES).map(|v| if self.is_coherent(v) { self.writes_to(v) } else { 0 });
        let fences = self.all(|_, one| one.action == Action::Fence && one.mode == Mode::Volatile);
        let sets = coherent.chain([fences, self.all(|_, one| one.action == Action::Lock)]);
        product(&Vec::from_iter(sets.map(|set| orders(set, &program))))
            .iter()
            .any(|orders| self.is_allowed_with(&program, orders))
    }

    /// `orders` has that of each variable's writes, then that of the full fences, then that of the locks.
    fn is_allowed_with(&self, program: &Relation, orders: &[Vec<usize>]) -> bool {
        let statements = &self.test.statements[..];
        let mut earlier = vec![0_u32; statements.len()];
        for order in orders {
            order.windows(2).for_each(|pair| earlier[pair[1]] = earlier[pair[0]] | 1 << pair[0]);
        }
        let reads = || (0..statements.len()).filter(|&index| statements[index].reads());
        let up_to = |source: Option<usize>| source.map_or(0, |write| earlier[write] | 1 << write);
        if reads().any(|update| self.writes(update) && earlier[update] != up_to(self.sources[update])) {
            return false;
        }

        let volatile = self.all(|_, one| one.mode == Mode::Volatile);
        let fences = self.all(|_, one| one.action == Action::Fence);
        let [acquiring, releasing] =
            [Mode::Acquire, Mode::Release].map(|mode| volatile | self.all(|_, one| one.mode == mode));
        let own_thread = |index: usize| self.all(|_, one| one.thread == statements[index].thread);
        let acquire_fences_after = |read: usize| fences & acquiring & own_thread(read) & !program.0[read];
        let (mut happens, mut causes) = (program.clone(), vec![0; statements.len()]);
        for read in reads() {
            let update = |&write: &usize| self.sources[write].filter(|_| statements[write].reads());
            let released = std::iter::successors(self.sources[read], update).fold(0, |set, write| {
                let chain = if volatile >> write & 1 != 0 { earlier[write] & volatile } else { 0 };
                causes[read] |= chain | 1 << write;
                set | chain | releasing & (1 << write | fences & own_thread(write) & program.0[write])
            });
            members(acquiring & 1 << read | acquire_fences_after(read))
                .for_each(|taker| happens.0[taker] |= released);
        }
        orders[VARIABLES].iter().for_each(|&fence| happens.0[fence] |= earlier[fence]);
        for pair in orders[VARIABLES + 1].windows(2) {
            happens.0[pair[1]] |= own_thread(pair[0]) & self.all(|_, one| one.action == Action::Unlock);
        }
        if !Relation(happens.0.iter().zip(causes).map(|(set, more)| set | more).collect()).is_acyclic() {
            return false;
        }
        let happens = happens.closed().0;

        let known = Vec::from_iter((0..statements.len()).map(|index| {
            let counts = |&read: &usize| {
                let is_atomic = statements[read].mode != Mode::Plain && happens[index] >> read & 1 != 0;
                is_atomic || acquire_fences_after(read) & (happens[index] | 1 << index) != 0
            };
            reads()
                .filter(counts)
                .filter_map(|read| self.sources[read])
                .fold(happens[index], |set, write| set | 1 << write)
        }));
        let mut total = Relation(happens.iter().map(|set| set & volatile).collect());
        for (index, statement) in statements.iter().enumerate() {
            if statement.action == Action::Fence {
                total.0[index] |= known[index] & volatile;
            }
            if !(statement.reads() || self.writes(index)) {
                continue;
            }
            let (writes, source) = (self.writes_to(statement.variable), self.sources[index]);
            if !self.is_coherent(statement.variable) {
                let follows = Relation(known.iter().map(|set| set & writes).collect()).closed().0;
                let hides = |write: usize| source.is_none_or(|source| follows[write] >> source & 1 != 0);
                if statement.reads() && members(known[index] & writes).any(hides) {
                    return false;
                }
                continue;
            }
            let missed = writes & !up_to(if self.writes(index) { Some(index) } else { source });
            if missed & known[index] != 0 {
                return false;
            }
            let from = volatile & (1 << index | fences & happens[index]);
            let seeing_fences = members(fences & volatile).filter(|&fence| known[fence] & missed != 0);
            members(missed & volatile).chain(seeing_fences).for_each(|later| total.0[later] |= from);
        }
        (0..statements.len()).filter(|index| volatile >> index & 1 == 0).for_each(|index| total.0[index] = 0);
        total.is_acyclic()
    }
}

pub fn outcomes(test: &Litmus) -> BTreeSet<String> {
    let sources_of = |(index, read): (usize, &Statement)| {
        let is_source = |&write: &usize| {
            let other = &test.statements[write];
            read.reads()
                && other.may_write()
                && other.variable == read.variable
                && (other.thread != read.thread || write < index)
        };
        Vec::from_iter((0..test.statements.len()).filter(is_source).map(Some).chain([None]))
    };
    let mut outcomes = BTreeSet::new();
    for sources in product(&Vec::from_iter(test.statements.iter().enumerate().map(sources_of))) {
        let candidate = Candidate { test, sources: &sources };
        if sources.iter().flatten().all(|&write| candidate.writes(write)) && candidate.is_allowed() {
            let reads = (0..sources.len()).filter(|&index| test.statements[index].reads());
            let results = reads.map(|read| format!("result{read}={} ", candidate.value_read(read)));
            outcomes.insert(String::from_iter(BTreeSet::from_iter(results)) + "ended");
        }
    }
    outcomes
}
