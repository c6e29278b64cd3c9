//! The values of terms, computed in Java's arithmetic from the few that the solver has chosen.

use interleaf_classfile::arithmetic::Arithmetic;
use rustc_hash::FxHashMap;

use crate::term::{Node, Term, Terms, compute};

/// A truth value is 0 or 1.
pub struct Values {
    values: FxHashMap<Term, i64>,
    /// Whether each operation that was left to the solver has the result that Java gives it.
    pub(super) is_real: bool,
}

impl Values {
    /// `parts` has operands first.
    pub(super) fn from(terms: &Terms, chosen: FxHashMap<Term, i64>, parts: &[Term]) -> Self {
        let mut all = Values { values: chosen, is_real: true };
        for &part in parts {
            let value = match terms.node(part) {
                Node::Unknown(_) | Node::Element(..) | Node::Replaced(..) => continue,
                Node::Constant(value) => value,
                Node::Not(a) => (!all.holds(a)).into(),
                Node::And(operands) => operands.into_iter().all(|operand| all.holds(operand)).into(),
                Node::Choice(test, a, b) => all.of(if all.holds(test) { a } else { b }),
                Node::Equal(a, b) => (all.of(a) == all.of(b)).into(),
                Node::Less(a, b) => (all.of(a) < all.of(b)).into(),
                Node::Binary(operator, a, b) => {
                    compute(Arithmetic::Binary(terms.kind(a), operator), all.of(a), all.of(b))
                }
                Node::Convert(how, a) => compute(how, all.of(a), 0),
            };
            all.is_real &= *all.values.entry(part).or_insert(value) == value;
        }
        all
    }

    pub fn of(&self, term: Term) -> i64 {
        self.values[&term]
    }

    pub fn holds(&self, term: Term) -> bool {
        self.of(term) != 0
    }
}
