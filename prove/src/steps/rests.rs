//! Makes the walk finite. A path that rests where a more general one has rested goes no further.
//! One that comes back to its own earlier rest forgets whatever differs, and so soon becomes that general.

use std::mem::discriminant;
use std::rc::Rc;

use interleaf_classfile::{Label, Member};
use rustc_hash::{FxHashMap, FxHashSet};

use super::sharing::Actor;
use crate::Error;
use crate::execute::Executor;
use crate::path::{Fact, Object, Path, State, Value};
use crate::term::{Term, Terms};

/// What two rests must have in common to be compared.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Point {
    /// The method, instruction and stack height of each frame.
    frames: Vec<(Member, Label, usize)>,
    actor: Actor,
    holds: u32,
    threads: usize,
}

pub struct Rest {
    point: Point,
    /// Each with whether it is a new unknown, which stands for every value of its type.
    slots: Vec<(Value, bool)>,
    objects: Vec<Object>,
    facts: Vec<Fact>,
}

pub struct Rests {
    known: FxHashMap<Point, Vec<Rc<Rest>>>,
    /// The unknowns before this are the initialiser's, and mean the same to every thread.
    first_unfixed: Term,
}

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Operand,
    Field(usize),
    Other,
}

/// Every variable of a path. The objects come last, as there may be more of them at a later rest.
fn slots(path: &mut Path) -> impl Iterator<Item = (Slot, &mut Value)> {
    let other = |value| (Slot::Other, value);
    let State { fields, places, trails, objects } = &mut path.state;
    let frames = path.frames.iter_mut().flat_map(move |frame| {
        frame.locals.iter_mut().map(other).chain(frame.stack.iter_mut().map(|value| (Slot::Operand, value)))
    });
    frames.chain(fields.iter_mut().enumerate().map(|(index, value)| (Slot::Field(index), value))).chain(
        places.iter_mut().chain(trails).chain(objects.iter_mut().map(|object| &mut object.1)).map(other),
    )
}

fn are_of_one_type(terms: &Terms, a: &Value, b: &Value) -> bool {
    discriminant(a) == discriminant(b)
        && a.term().zip(b.term()).is_some_and(|(a, b)| terms.sort(a) == terms.sort(b))
}

impl Rest {
    fn has_objects_of(&self, path: &Path) -> bool {
        self.objects.iter().eq(path.state.objects.iter().map(|object| &object.0).take(self.objects.len()))
    }

    fn covers(&self, terms: &Terms, path: &mut Path) -> bool {
        let fits = |((own, is_any), (_, value)): (&(Value, bool), (Slot, &mut Value))| {
            own == value || *own == Value::Unset || *is_any && are_of_one_type(terms, own, value)
        };
        self.has_objects_of(path)
            && self.facts.iter().all(|fact| path.facts.contains(fact))
            && self.slots.iter().zip(slots(path)).all(fits)
    }

    /// Makes `path` general enough to cover this too. Tells for each slot whether it may now be anything.
    fn widen(&self, executor: Executor, path: &mut Path) -> Result<Vec<bool>, Error> {
        let (terms, corrupt) = (executor.terms, path.corrupt());
        path.facts.retain(|fact| self.facts.contains(fact));
        path.state.objects.truncate(self.objects.len());
        let mut are_any = Vec::new();
        for ((own, was_any), (slot, value)) in self.slots.iter().zip(slots(path)) {
            let is_any = *was_any || own != value;
            let fresh = value.term().filter(|_| is_any && are_of_one_type(terms, own, value));
            match (fresh, slot, &mut *value) {
                _ if !is_any => {}
                (Some(_), Slot::Field(index), _) => {
                    *value = executor.any(&executor.subject.class.fields[index].descriptor)
                }
                (Some(old), _, Value::Number(term) | Value::Reference(term) | Value::Elements(term)) => {
                    *term = terms.unknown(terms.sort(old));
                }
                (_, Slot::Other, _) => *value = Value::Unset,
                _ => return Err(corrupt),
            }
            are_any.push(is_any);
        }
        Ok(are_any)
    }
}

impl Rests {
    pub fn new(first_unfixed: Term) -> Self {
        Rests { known: FxHashMap::default(), first_unfixed }
    }

    /// Whether `path` must go on from here. `history` has its earlier rests, and `states` those of its facts.
    pub fn admit(
        &mut self,
        executor: Executor,
        states: &[State],
        (actor, holds): (Actor, u32),
        path: &mut Path,
        history: &mut Vec<Rc<Rest>>,
    ) -> Result<bool, Error> {
        self.forget_unrelated_facts(executor.terms, states, path);
        let frames = path.frames.iter().map(|frame| (frame.code.member.clone(), frame.at, frame.stack.len()));
        let point = Point { frames: frames.collect(), actor, holds, threads: path.state.threads().count() };
        let known = self.known.entry(point.clone()).or_default();
        if known.iter().any(|rest| rest.covers(executor.terms, path)) {
            return Ok(false);
        }
        let mut are_any = Vec::new();
        if let Some(index) = history.iter().position(|rest| rest.point == point) {
            are_any = history[index].widen(executor, path)?;
            // The next turn of the loop meets the rests in its body anew, with all that its condition tells.
            history.truncate(index);
        }
        let are_any = are_any.into_iter().chain(std::iter::repeat(false));
        let rest = Rc::new(Rest {
            point,
            slots: slots(path).map(|(_, value)| value.clone()).zip(are_any).collect(),
            objects: path.state.objects.iter().map(|object| object.0.clone()).collect(),
            facts: path.facts.clone(),
        });
        known.push(rest.clone());
        history.push(rest);
        Ok(true)
    }

    /// Drops what is only about values that are gone, so that paths which differ in no more than that meet.
    fn forget_unrelated_facts(&self, terms: &Terms, states: &[State], path: &mut Path) {
        let unfixed = |roots: Vec<Term>| {
            let mut unknowns = terms.unknowns(roots);
            unknowns.retain(|&unknown| unknown >= self.first_unfixed);
            unknowns
        };
        let mut held = path.state.terms();
        held.extend(slots(path).filter_map(|(_, value)| value.term()));
        let mut related = FxHashSet::from_iter(unfixed(held));
        let subjects = path.facts.iter().map(|&fact| match fact {
            Fact::Holds(condition) => unfixed(vec![condition]),
            Fact::Invariant(state) => unfixed(states[state].terms()),
        });
        let subjects: Vec<_> = subjects.collect();
        let is_related =
            |related: &FxHashSet<Term>, about: &[Term]| about.iter().any(|term| related.contains(term));
        loop {
            let size = related.len();
            for about in &subjects {
                if is_related(&related, about) {
                    related.extend(about);
                }
            }
            if related.len() == size {
                break;
            }
        }
        let is_kept = |(fact, about): &(&Fact, &Vec<Term>)| {
            is_related(&related, about) || about.is_empty() && matches!(fact, Fact::Holds(_))
        };
        path.facts = path.facts.iter().zip(&subjects).filter(is_kept).map(|(&fact, _)| fact).collect();
    }
}
