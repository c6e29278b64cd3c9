//! Writes terms in SMT-LIB, as far as the two encodings agree.

use easy_smt::{Context, SExpr};
use rustc_hash::FxHashMap;

use super::{bits, integers, width};
use crate::term::{INT, Node, Sort, Term, Terms};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Encoding {
    Integers,
    Bits,
}

pub struct Text<'a> {
    pub context: &'a Context,
    pub terms: &'a Terms,
    pub encoding: Encoding,
}

impl Text<'_> {
    /// The list of these words and then these operands.
    pub fn of(&self, words: &str, operands: &[SExpr]) -> SExpr {
        let words = words.split(' ').map(|word| self.context.atom(word));
        self.context.list(words.chain(operands.iter().copied()).collect())
    }

    pub fn name(&self, term: Term) -> SExpr {
        match (self.terms.value(term), self.terms.sort(term), self.encoding) {
            (Some(value), Sort::Truth, _) => self.context.atom((value != 0).to_string()),
            (Some(value), _, Encoding::Integers) => integers::number(self, value.into()),
            (Some(value), sort, Encoding::Bits) => bits::number(self, value, width(sort)),
            (None, _, Encoding::Integers) => self.context.atom(format!("i{}", term.0)),
            (None, _, Encoding::Bits) => self.context.atom(format!("b{}", term.0)),
        }
    }

    fn sort(&self, sort: Sort) -> SExpr {
        match (sort, self.encoding) {
            (Sort::Truth, _) => self.context.bool_sort(),
            (_, Encoding::Integers) => self.context.int_sort(),
            (_, Encoding::Bits) => self.of(&format!("_ BitVec {}", width(sort)), &[]),
        }
    }

    /// Whether the solver chooses the term's value. The values of all others follow from those.
    pub fn is_free(&self, term: Term) -> bool {
        matches!(self.terms.node(term), Node::Unknown(_) | Node::Element(..))
            || self.encoding == Encoding::Integers && integers::is_open(self.terms, term)
    }

    /// The command that names a free term.
    pub fn declaration(&self, term: Term) -> SExpr {
        let sort = self.terms.sort(term);
        let index = matches!(sort, Sort::Elements(_)).then(|| self.sort(INT));
        self.of("declare-fun", &[self.name(term), self.context.list(Vec::from_iter(index)), self.sort(sort)])
    }

    /// `claim`, with a `let` for each level of its parts. Named for good, they would slow down every answer.
    pub fn question(&self, claim: Term, parts: &[Term]) -> SExpr {
        let (mut claims, mut levels, mut depths) = (vec![self.name(claim)], Vec::new(), FxHashMap::default());
        for &part in parts {
            if self.encoding == Encoding::Integers {
                claims.extend(integers::facts(self, part));
            }
            match self.definition(part) {
                Some(body) if self.is_free(part) => claims.push(self.of("=", &[self.name(part), body])),
                Some(body) => {
                    let operands = self.terms.node(part).operands().into_iter();
                    let depth =
                        operands.filter_map(|operand| Some(depths.get(&operand)? + 1)).max().unwrap_or(0);
                    depths.insert(part, depth);
                    levels.resize(levels.len().max(depth + 1), Vec::new());
                    levels[depth].push(self.context.list(vec![self.name(part), body]));
                }
                None => {}
            }
        }
        let bind = |body, level| self.of("let", &[self.context.list(level), body]);
        levels.into_iter().rfold(self.of("and true", &claims), bind)
    }

    fn definition(&self, term: Term) -> Option<SExpr> {
        let node = self.terms.node(term);
        let operands: Vec<_> = node.operands().into_iter().map(|operand| self.name(operand)).collect();
        Some(match (node, self.encoding) {
            (Node::Constant(_) | Node::Unknown(_) | Node::Replaced(..), _) => return None,
            (Node::Not(_), _) => self.of("not", &operands),
            (Node::And(_), _) => self.of("and", &operands),
            (Node::Choice(..), _) => self.of("ite", &operands),
            (Node::Equal(..), _) => self.of("=", &operands),
            (Node::Element(..), _) => self.context.list(operands),
            (Node::Less(..), Encoding::Integers) => self.of("<", &operands),
            (Node::Less(..), Encoding::Bits) => self.of("bvslt", &operands),
            (Node::Binary(operator, a, b), Encoding::Integers) => integers::binary(self, operator, a, b),
            (Node::Binary(operator, a, b), Encoding::Bits) => bits::binary(self, operator, a, b),
            (Node::Convert(how, a), Encoding::Integers) => integers::convert(self, how, a),
            (Node::Convert(how, a), Encoding::Bits) => bits::convert(self, how, a),
        })
    }
}
