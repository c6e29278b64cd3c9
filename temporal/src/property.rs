//! A property: a temporal formula over conditions on single states.

use crate::parser::{parse, parse_expression};
use crate::syntax::{Binary, Expr, Logic, Modal, Node, Source, SourceError, Temporal, Unary};

/// The automaton keeps both polarities of each operator, and two of its own, in one 64-bit set.
const MAX_TEMPORAL_OPERATORS: usize = 30;
const MAX_CONDITIONS: usize = 60;

/// The propositions that hold in a state: bit `i` for condition `i`, and the two below.
pub(crate) type Label = u64;
/// The property has begun to apply. Once set, it stays set along a run.
pub(crate) const APPLIES: Label = 1 << 63;
/// The run has ended.
pub(crate) const ENDED: Label = 1 << 62;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Invariant,
    Ltl,
    Termination,
}

impl Kind {
    /// The property class that reports print.
    pub fn class_name(self) -> &'static str {
        match self {
            Kind::Invariant => "interleaf.InvariantProperty",
            Kind::Ltl => "interleaf.LtlProperty",
            Kind::Termination => "interleaf.TerminationProperty",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Formula {
    Proposition(Label),
    Not(Box<Formula>),
    Logic(Logic, Box<Formula>, Box<Formula>),
    Always(Box<Formula>),
    Eventually(Box<Formula>),
    Temporal(Temporal, Box<Formula>, Box<Formula>),
}

/// A condition that must take `value` somewhere for a temporal part of the formula to matter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trigger {
    pub condition: usize,
    pub value: bool,
}

#[derive(Clone, Debug)]
pub struct Property {
    pub kind: Kind,
    pub source: Source,
    /// The largest parts without a temporal operator. Keeping them whole lets `&&` guard a null.
    pub conditions: Vec<Expr>,
    pub(crate) formula: Formula,
    pub(crate) triggers: Vec<Trigger>,
}

impl Property {
    pub fn invariant(source: Source) -> Result<Property, SourceError> {
        let conditions = vec![parse_expression(&source)?];
        let formula = Formula::Always(Formula::Proposition(1).into());
        Ok(Property { kind: Kind::Invariant, source, conditions, formula, triggers: Vec::new() })
    }

    pub fn ltl(source: Source) -> Result<Property, SourceError> {
        let mut splitter =
            Splitter { source: &source, conditions: Vec::new(), triggers: Vec::new(), operators: 0 };
        let formula = splitter.split(&parse(&source)?)?;
        let Splitter { conditions, triggers, .. } = splitter;
        Ok(Property { kind: Kind::Ltl, source, conditions, formula, triggers })
    }

    pub fn termination(key: &str) -> Property {
        Property {
            kind: Kind::Termination,
            source: Source::new(key, "every run ends"),
            conditions: Vec::new(),
            formula: Formula::Eventually(Formula::Proposition(ENDED).into()),
            triggers: Vec::new(),
        }
    }
}

/// Separates a formula's temporal skeleton from its conditions.
struct Splitter<'a> {
    source: &'a Source,
    conditions: Vec<Expr>,
    triggers: Vec<Trigger>,
    operators: usize,
}

impl Splitter<'_> {
    fn split(&mut self, expr: &Expr) -> Result<Formula, SourceError> {
        let Some(temporal_part) = expr.temporal_part() else { return self.condition(expr) };
        if matches!(expr.node, Node::Modal(..) | Node::Temporal(..)) {
            self.operators += 1;
            if self.operators > MAX_TEMPORAL_OPERATORS {
                return Err(self.too_many(expr, MAX_TEMPORAL_OPERATORS, "temporal operators"));
            }
        }
        Ok(match &expr.node {
            Node::Unary(Unary::Not, a) => Formula::Not(self.split(a)?.into()),
            Node::Modal(Modal::Always, a) => Formula::Always(self.split(a)?.into()),
            Node::Modal(Modal::Eventually, a) => Formula::Eventually(self.split(a)?.into()),
            Node::Temporal(operator, a, b) => {
                Formula::Temporal(*operator, self.split(a)?.into(), self.split(b)?.into())
            }
            Node::Binary(Binary::Logic(operator), a, b) => {
                let (a, b) = (self.split(a)?, self.split(b)?);
                if let (Logic::Implies | Logic::Or, Formula::Proposition(bit)) = (operator, &a) {
                    let condition = bit.trailing_zeros() as usize;
                    self.triggers.push(Trigger { condition, value: *operator == Logic::Implies });
                }
                Formula::Logic(*operator, a.into(), b.into())
            }
            _ => {
                let message = "a temporal formula is not a value: only !, &&, ||, -> and <-> combine it";
                return Err(self.source.error(&temporal_part.span, message));
            }
        })
    }

    fn condition(&mut self, expr: &Expr) -> Result<Formula, SourceError> {
        let text = self.source.quote(&expr.span);
        let known = self.conditions.iter().position(|other| self.source.quote(&other.span) == text);
        let index = known.unwrap_or_else(|| {
            self.conditions.push(expr.clone());
            self.conditions.len() - 1
        });
        if index == MAX_CONDITIONS {
            return Err(self.too_many(expr, MAX_CONDITIONS, "conditions"));
        }
        Ok(Formula::Proposition(1 << index))
    }

    fn too_many(&self, expr: &Expr, limit: usize, what: &str) -> SourceError {
        self.source.error(&expr.span, format!("more than {limit} {what}; split this into named properties"))
    }
}
