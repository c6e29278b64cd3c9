//! The automaton that accepts the runs which violate a formula.
//!
//! It is a tableau over the negation in normal form. A state is the set of `U` and `R` subformulas that
//! the rest of the run still owes. Without a next operator, a `U` is owed only because it was put off, so
//! a run is accepted if each `U` is absent from infinitely many of its states (generalised Büchi
//! acceptance). A set that contains another asks for more and is dropped.
//!
//! Transitions are made on demand, for the labels that the program really has. That avoids the
//! exponential alphabet, which is why a translator for symbolic automata is not used.

use indexmap::IndexMap;
use interleaf_scheduler::Fault;
use rustc_hash::FxBuildHasher;

use crate::property::{Formula, Label, UNKNOWN_SHIFT};
use crate::syntax::{Logic, Temporal};

/// The most successors that one state may have for one label.
const MAX_ALTERNATIVES: usize = 1024;

/// One bit for each `U` or `R` subformula.
pub(crate) type Obligations = u64;

type TermId = usize;

/// Negation normal form. Operands come before the terms that use them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Term {
    Constant(bool),
    Proposition(Label, bool),
    And(TermId, TermId),
    Or(TermId, TermId),
    Until(TermId, TermId),
    Release(TermId, TermId),
}

/// A formula and its negation.
#[derive(Clone, Copy)]
struct Polarities {
    holds: TermId,
    fails: TermId,
}

impl Polarities {
    fn negated(self) -> Polarities {
        Polarities { holds: self.fails, fails: self.holds }
    }
}

#[derive(Default)]
pub(crate) struct Automaton {
    terms: Vec<Term>,
    /// The term of each bit of [`Obligations`].
    temporal_terms: Vec<TermId>,
    root: TermId,
    untils: Obligations,
    /// Whether an unknown condition is both true and false, or neither.
    trusts_unknown: bool,
    transitions: IndexMap<(Option<Obligations>, Label), Vec<Obligations>, FxBuildHasher>,
}

impl Automaton {
    pub fn refuting(formula: &Formula, trusts_unknown: bool) -> Automaton {
        let mut automaton = Automaton { trusts_unknown, ..Automaton::default() };
        automaton.root = automaton.normalise(formula).fails;
        automaton
    }

    /// The obligations that an accepted run must be free of again and again.
    pub fn untils(&self) -> Obligations {
        self.untils
    }

    /// What may be owed after a state with `label`. Before a run's first state, `owed` is `None`.
    pub fn successors(&mut self, owed: Option<Obligations>, label: Label) -> Result<&[Obligations], Fault> {
        let place = match self.transitions.get_index_of(&(owed, label)) {
            Some(place) => place,
            None => self.transitions.insert_full((owed, label), self.transition(owed, label)?).0,
        };
        Ok(&self.transitions[place])
    }

    fn transition(&self, owed: Option<Obligations>, label: Label) -> Result<Vec<Obligations>, Fault> {
        let mut known = vec![None; self.terms.len()];
        let Some(owed) = owed else { return self.ways(self.root, label, &mut known) };
        let mut successors = vec![0];
        for (bit, &term) in self.temporal_terms.iter().enumerate() {
            if owed >> bit & 1 == 1 {
                successors = both(&successors, &self.ways(term, label, &mut known)?)?;
            }
        }
        Ok(successors)
    }

    /// The ways to make `term` true in a state with `label`, each as what it leaves to the next state.
    fn ways(
        &self,
        term: TermId,
        label: Label,
        known: &mut [Option<Vec<Obligations>>],
    ) -> Result<Vec<Obligations>, Fault> {
        if let Some(ways) = &known[term] {
            return Ok(ways.clone());
        }
        let mut of = |operand| self.ways(operand, label, known);
        let at_once = |holds: bool| if holds { vec![0] } else { Vec::new() };
        let put_off = || [1 << self.temporal_terms.partition_point(|&earlier| earlier < term)];
        let ways = match self.terms[term] {
            Term::Constant(value) => at_once(value),
            Term::Proposition(bit, _) if label >> UNKNOWN_SHIFT & bit != 0 => at_once(self.trusts_unknown),
            Term::Proposition(bit, value) => at_once((label & bit != 0) == value),
            Term::And(a, b) => both(&of(a)?, &of(b)?)?,
            Term::Or(a, b) => either(&of(a)?, &of(b)?)?,
            Term::Until(a, b) => either(&of(b)?, &both(&of(a)?, &put_off())?)?,
            Term::Release(a, b) => both(&of(b)?, &either(&of(a)?, &put_off())?)?,
        };
        known[term] = Some(ways.clone());
        Ok(ways)
    }

    fn normalise(&mut self, formula: &Formula) -> Polarities {
        match formula {
            Formula::Proposition(bit) => self.proposition(*bit),
            Formula::Not(a) => self.normalise(a).negated(),
            Formula::Eventually(a) => {
                let a = self.normalise(a);
                self.eventually(a)
            }
            Formula::Always(a) => {
                let a = self.normalise(a);
                self.eventually(a.negated()).negated()
            }
            Formula::Logic(operator, a, b) => {
                let (a, b) = (self.normalise(a), self.normalise(b));
                match operator {
                    Logic::Or => self.or(a, b),
                    Logic::Implies => self.or(a.negated(), b),
                    Logic::And => self.and(a, b),
                    Logic::Iff => {
                        let (both, neither) = (self.and(a, b), self.or(a, b).negated());
                        self.or(both, neither)
                    }
                }
            }
            Formula::Temporal(operator, a, b) => {
                let (a, b) = (self.normalise(a), self.normalise(b));
                match operator {
                    Temporal::Until => self.until(a, b),
                    Temporal::Release => self.until(a.negated(), b.negated()).negated(),
                    Temporal::WeakUntil => {
                        let neither = self.or(a, b).negated();
                        self.until(b.negated(), neither).negated()
                    }
                }
            }
        }
    }

    fn proposition(&mut self, bit: Label) -> Polarities {
        self.pair(Term::Proposition(bit, true), Term::Proposition(bit, false))
    }

    fn or(&mut self, a: Polarities, b: Polarities) -> Polarities {
        self.pair(Term::Or(a.holds, b.holds), Term::And(a.fails, b.fails))
    }

    fn and(&mut self, a: Polarities, b: Polarities) -> Polarities {
        self.or(a.negated(), b.negated()).negated()
    }

    fn until(&mut self, a: Polarities, b: Polarities) -> Polarities {
        self.pair(Term::Until(a.holds, b.holds), Term::Release(a.fails, b.fails))
    }

    fn eventually(&mut self, a: Polarities) -> Polarities {
        let top = self.pair(Term::Constant(true), Term::Constant(false));
        self.until(top, a)
    }

    fn pair(&mut self, holds: Term, fails: Term) -> Polarities {
        Polarities { holds: self.term(holds), fails: self.term(fails) }
    }

    fn term(&mut self, term: Term) -> TermId {
        if let Some(known) = self.terms.iter().position(|&other| other == term) {
            return known;
        }
        if let Term::Until(..) = term {
            self.untils |= 1 << self.temporal_terms.len();
        }
        if let Term::Until(..) | Term::Release(..) = term {
            self.temporal_terms.push(self.terms.len());
        }
        self.terms.push(term);
        self.terms.len() - 1
    }
}

fn both(a: &[Obligations], b: &[Obligations]) -> Result<Vec<Obligations>, Fault> {
    minimal(a.iter().flat_map(|a| b.iter().map(move |b| a | b)))
}

fn either(a: &[Obligations], b: &[Obligations]) -> Result<Vec<Obligations>, Fault> {
    minimal(a.iter().chain(b).copied())
}

/// The sets that contain no other.
fn minimal(sets: impl Iterator<Item = Obligations>) -> Result<Vec<Obligations>, Fault> {
    let mut kept: Vec<Obligations> = Vec::new();
    for set in sets {
        if kept.iter().all(|smaller| smaller & !set != 0) {
            kept.retain(|larger| set & !larger != 0);
            kept.push(set);
        }
        if kept.len() > MAX_ALTERNATIVES {
            return Err(Fault::Limit(format!(
                "a formula can fail in more than {MAX_ALTERNATIVES} ways from one state; simplify it"
            )));
        }
    }
    Ok(kept)
}
