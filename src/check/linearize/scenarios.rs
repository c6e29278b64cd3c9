//! Who calls what: one scenario, or all of one size.

use interleaf_jvm::{SLOTS, Script, Turn};
use interleaf_listeners::{History, Names};
use interleaf_scheduler::Fault;

use super::repertoire::{Reader, Repertoire};
use super::values::split;

/// The parts of a scenario: main's calls before the threads, those of each thread, and main's afterwards.
const BEFORE: usize = 0;
const AFTER: usize = SLOTS;
pub const MOST_THREADS: usize = SLOTS - 1;

/// How many calls each part has.
type Shape = [usize; SLOTS + 1];

/// All scenarios with so many calls, of which `parallel` are spread over `threads`.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub calls: usize,
    pub parallel: usize,
    pub threads: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scenario {
    pub construction: usize,
    pub parts: [Vec<usize>; SLOTS + 1],
}

fn turns(script: &mut Script, menus: impl DoubleEndedIterator<Item = impl AsRef<[usize]>>) -> Turn {
    menus.rfold(Turn::default(), |next, menu| script.turn(menu.as_ref(), next))
}

impl Size {
    /// The threads are alike, so the earlier of two gets no more calls than the later. A scenario with fewer
    /// calls in its threads needs no shape: a thread's first and last calls can run alone too.
    fn shapes(self) -> Vec<Shape> {
        let (mut shapes, rest) = (Vec::new(), self.calls - self.parallel);
        for first in 1..self.parallel {
            for second in first..=self.parallel - first {
                let third = self.parallel - first - second;
                if if self.threads == 2 { third == 0 } else { third >= second } {
                    shapes.extend((0..=rest.min(1)).map(|after| [rest - after, first, second, third, after]));
                }
            }
        }
        shapes
    }

    /// Each call is chosen just before it is made, so scenarios that begin or go on alike share their states.
    pub fn script(self, repertoire: &Repertoire, constructions: Vec<usize>) -> Script {
        let (mut script, groups) = (Script::new(constructions), &repertoire.groups);
        for owners in 0..self.threads.pow(groups.len() as u32) {
            let owner = |group: usize| 1 + owners / self.threads.pow(group as u32) % self.threads;
            let menu = |part: usize| {
                let is_barred = |call| {
                    groups
                        .iter()
                        .enumerate()
                        .any(|(group, calls)| calls.contains(call) && owner(group) != part)
                };
                let all = Vec::from_iter(0..repertoire.calls.len());
                Vec::from_iter(
                    all.iter().filter(|call| [BEFORE, AFTER].contains(&part) || !is_barred(call)).copied(),
                )
            };
            for shape in self
                .shapes()
                .into_iter()
                .filter(|shape| (0..=SLOTS).all(|part| shape[part] == 0 || !menu(part).is_empty()))
            {
                let firsts =
                    std::array::from_fn(|part| turns(&mut script, vec![menu(part); shape[part]].into_iter()));
                if !script.shapes.contains(&firsts) {
                    script.shapes.push(firsts);
                }
            }
        }
        script
    }
}

impl Scenario {
    pub fn of(history: &History) -> Self {
        let (mut scenario, mut has_threads) =
            (Scenario { construction: history.construction, ..Scenario::default() }, false);
        for operation in &history.operations {
            has_threads |= operation.slot != BEFORE;
            scenario.parts[if operation.slot == BEFORE && has_threads { AFTER } else { operation.slot }]
                .push(operation.call);
        }
        scenario
    }

    /// Reads `before ; first | second ; after`, or the threads alone, and adds the calls to `repertoire`.
    pub fn parse(key: &str, text: &str, reader: &Reader, repertoire: &mut Repertoire) -> Result<Self, Fault> {
        let (before, threads, after) = match split(text, ';')[..] {
            [threads] => ("", split(threads, '|'), ""),
            [before, threads, after] => (before, split(threads, '|'), after),
            _ => ("", vec![""; SLOTS], ""),
        };
        if threads.len() > MOST_THREADS {
            return Err(Fault::BadInput(format!(
                "{key}: write `before ; first | second ; after`, with up to {MOST_THREADS} threads"
            )));
        }
        let mut scenario = Scenario::default();
        for (part, text) in [(BEFORE, before), (AFTER, after)].into_iter().chain((1..).zip(threads)) {
            for call in split(text, ',') {
                scenario.parts[part].push(repertoire.calls.len());
                repertoire.calls.push(reader.call(key, call)?);
            }
        }
        if scenario.calls().is_empty() {
            Err(Fault::BadInput(format!("{key}: this has no calls")))
        } else {
            Ok(scenario)
        }
    }

    pub fn text(&self, names: &Names) -> String {
        let part =
            |calls: &Vec<usize>| Vec::from_iter(calls.iter().map(|&call| &names.calls[call][..])).join(", ");
        let last = (1..SLOTS).rfind(|&slot| !self.parts[slot].is_empty()).unwrap_or(0);
        let threads = Vec::from_iter(self.parts[1..=last].iter().map(part)).join(" | ");
        format!("{} ; {threads} ; {}", part(&self.parts[BEFORE]), part(&self.parts[AFTER])).trim().to_owned()
    }

    pub fn calls(&self) -> Vec<usize> {
        self.parts.concat()
    }

    pub fn script(&self) -> Script {
        let mut script = Script::new(vec![self.construction]);
        let firsts = self.parts.each_ref().map(|calls| turns(&mut script, calls.chunks(1)));
        script.shapes.push(firsts);
        script
    }

    /// Those with one call fewer, unless `is_shortest`, and then those in which main takes over one call of a thread.
    pub fn simpler(&self, is_shortest: bool) -> Vec<Scenario> {
        let mut simpler = Vec::new();
        let mut add = |change: &dyn Fn(&mut [Vec<usize>; SLOTS + 1])| {
            let mut changed = self.clone();
            change(&mut changed.parts);
            changed.parts[1..SLOTS].sort_by_key(Vec::is_empty);
            simpler.push(changed);
        };
        for part in (0..=SLOTS).filter(|_| !is_shortest) {
            (0..self.parts[part].len()).for_each(|index| add(&|parts| _ = parts[part].remove(index)));
        }
        for slot in (1..SLOTS).filter(|&slot| !self.parts[slot].is_empty()) {
            add(&|parts| {
                let first = parts[slot].remove(0);
                parts[BEFORE].push(first);
            });
            add(&|parts| {
                let last = parts[slot].pop();
                parts[AFTER].splice(..0, last);
            });
        }
        simpler
    }
}
