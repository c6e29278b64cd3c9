//! The meaning of a formula in one state, with Java's types and arithmetic. One that throws is false.

mod names;

use std::collections::BTreeMap;

use interleaf_classfile::arithmetic::{Arithmetic, Operator};
use interleaf_classfile::{Kind, Test};
use interleaf_scheduler::Fault;
use interleaf_temporal::parse_expression;
use interleaf_temporal::syntax::{self, Binary, Comparison, Expr, Literal, Logic, Node, Source, Span, Unary};

use crate::Error;
use crate::execute::Executor;
use crate::path::{State, Value};
use crate::steps::Places;
use crate::term::{Sort, Term, Terms};

/// Limits on a formula once its definitions are written out.
const MOST_PARTS: usize = 10_000;
const MOST_DEFINITIONS: usize = 16;

#[derive(Clone)]
pub struct Formula {
    pub source: Source,
    expr: Expr,
}

impl Formula {
    /// `key` is the setting that messages name.
    pub fn parse(key: &str, text: &str) -> Result<Self, Fault> {
        let source = Source::new(key, text);
        Ok(Formula { expr: parse_expression(&source)?, source })
    }

    pub(crate) fn error(&self, message: &str) -> Error {
        self.source.error(&self.expr.span, message).into()
    }

    /// The parts that `&&` joins.
    pub(crate) fn conjuncts(&self) -> Vec<Formula> {
        let part = |expr: &Expr| Formula { source: self.source.clone(), expr: expr.clone() }.conjuncts();
        match &self.expr.node {
            Node::Binary(Binary::Logic(Logic::And), a, b) => [part(a), part(b)].concat(),
            _ => vec![self.clone()],
        }
    }

    pub(crate) fn text(&self) -> &str {
        self.source.quote(&self.expr.span)
    }
}

pub(crate) struct Parameter<'a> {
    pub name: String,
    pub descriptor: &'a str,
    pub value: Value,
}

/// What names can refer to.
pub(crate) struct Scope<'a> {
    pub executor: Executor<'a>,
    pub definitions: &'a BTreeMap<String, Formula>,
    pub places: Option<&'a Places>,
    /// `None` before a constructor.
    pub state: Option<&'a State>,
    pub parameters: &'a [Parameter<'a>],
}

impl Scope<'_> {
    /// A thread that has made the access of its line may or may not have left that line. Both must do.
    pub fn truth(&self, formula: &Formula) -> Result<Term, Error> {
        let (first, asked) = self.read(formula, 0)?;
        let others = (1..=asked).filter(|lingering| lingering & !asked == 0);
        let truths = others.map(|lingering| Ok(self.read(formula, lingering)?.0));
        Ok(self.executor.terms.and(truths.chain([Ok(first)]).collect::<Result<Vec<_>, Error>>()?))
    }

    /// The truth if the threads in the set `lingering` are at their trails, and the threads for which that matters.
    pub fn read(&self, formula: &Formula, lingering: u32) -> Result<(Term, u32), Error> {
        let (terms, sources) = (self.executor.terms, vec![&formula.source]);
        let mut reader =
            Reader { scope: self, terms, sources, parts: 0, throws: Term::FALSE, lingering, asked: 0 };
        Ok((terms.and([reader.truth(&formula.expr)?, terms.not(reader.throws)]), reader.asked))
    }
}

enum Typed {
    Truth(Term),
    Number(Term),
    Reference(Value),
}

struct Reader<'a> {
    scope: &'a Scope<'a>,
    terms: &'a Terms,
    /// The text being read, after those whose definitions led to it.
    sources: Vec<&'a Source>,
    parts: usize,
    /// When what has been read so far throws.
    throws: Term,
    /// Sets of threads, with a bit for each.
    lingering: u32,
    asked: u32,
}

impl Reader<'_> {
    fn error(&self, span: &Span, message: impl AsRef<str>) -> Error {
        self.sources[self.sources.len() - 1].error(span, message).into()
    }

    fn throw_if(&mut self, condition: Term) {
        self.throws = self.terms.or([self.throws, condition]);
    }

    /// Reads a part that Java evaluates only if `condition` holds.
    fn only_if<T>(&mut self, condition: Term, read: impl FnOnce(&mut Self) -> T) -> T {
        let earlier = std::mem::replace(&mut self.throws, Term::FALSE);
        let result = read(self);
        self.throws = self.terms.or([earlier, self.terms.and([condition, self.throws])]);
        result
    }

    fn truth(&mut self, expr: &Expr) -> Result<Term, Error> {
        let Typed::Truth(truth) = self.value(expr)? else {
            return Err(self.error(&expr.span, "expected a boolean"));
        };
        Ok(truth)
    }

    fn number(&mut self, expr: &Expr) -> Result<Term, Error> {
        let Typed::Number(number) = self.value(expr)? else {
            return Err(self.error(&expr.span, "expected a number"));
        };
        Ok(number)
    }

    fn converted(&self, number: Term, kind: Kind) -> Term {
        self.terms.convert(Arithmetic::Convert(self.terms.kind(number), kind), number)
    }

    fn promoted(&self, a: Term, b: Term) -> (Term, Term) {
        let kind = if self.terms.kind(a) == Kind::Long { Kind::Long } else { self.terms.kind(b) };
        (self.converted(a, kind), self.converted(b, kind))
    }

    fn value(&mut self, expr: &Expr) -> Result<Typed, Error> {
        let (terms, span) = (self.terms, &expr.span);
        self.parts += 1;
        if self.parts > MOST_PARTS {
            return Err(
                self.error(span, format!("with its definitions, this has more than {MOST_PARTS} parts"))
            );
        }
        Ok(match &expr.node {
            Node::Literal(literal) => match *literal {
                Literal::Null => Typed::Reference(Value::Reference(terms.int(0))),
                Literal::Boolean(value) => Typed::Truth(terms.constant(Sort::Truth, value.into())),
                Literal::Int(value) => Typed::Number(terms.int(value)),
                Literal::Char(value) => Typed::Number(terms.int(value.into())),
                Literal::Long(value) => Typed::Number(terms.constant(Sort::Number(Kind::Long), value)),
                _ => return Err(self.error(span, "prove has no strings and no float or double arithmetic")),
            },
            Node::Member(owner, name) => self.member(owner.as_deref(), name)?,
            Node::Call(owner, name, arguments) => self.call(owner.as_deref(), name, arguments)?,
            Node::Index(array, index) => self.element(array, index)?,
            Node::Unary(Unary::Not, a) => Typed::Truth(terms.not(self.truth(a)?)),
            Node::Unary(operator, a) => {
                let a = self.number(a)?;
                let minuend = terms.constant(terms.sort(a), if *operator == Unary::Negate { 0 } else { -1 });
                Typed::Number(terms.binary(Operator::Sub, minuend, a))
            }
            Node::Binary(Binary::Logic(operator), a, b) => Typed::Truth(self.logic(*operator, a, b)?),
            Node::Binary(Binary::Comparison(operator), a, b) => {
                Typed::Truth(self.comparison(*operator, a, b, span)?)
            }
            Node::Binary(Binary::Arithmetic(operator), a, b) => self.arithmetic(*operator, a, b, span)?,
            Node::Conditional(test, a, b) => {
                let test = self.truth(test)?;
                let a = self.only_if(test, |this| this.value(a))?;
                match (a, self.only_if(terms.not(test), |this| this.value(b))?) {
                    (Typed::Truth(a), Typed::Truth(b)) => Typed::Truth(terms.choice(test, a, b)),
                    (Typed::Number(a), Typed::Number(b)) => {
                        let (a, b) = self.promoted(a, b);
                        Typed::Number(terms.choice(test, a, b))
                    }
                    _ => return Err(self.error(span, "expected two numbers or two booleans to choose from")),
                }
            }
            Node::Modal(..) | Node::Temporal(..) => unreachable!("the parser refuses temporal operators"),
        })
    }

    fn logic(&mut self, operator: Logic, a: &Expr, b: &Expr) -> Result<Term, Error> {
        let (terms, a) = (self.terms, self.truth(a)?);
        let is_needed = match operator {
            Logic::And | Logic::Implies => a,
            Logic::Or => terms.not(a),
            Logic::Iff => Term::TRUE,
        };
        let b = self.only_if(is_needed, |this| this.truth(b))?;
        Ok(match operator {
            Logic::And => terms.and([a, b]),
            Logic::Or => terms.or([a, b]),
            Logic::Implies => terms.implies(a, b),
            Logic::Iff => terms.equal(a, b),
        })
    }

    fn comparison(&mut self, operator: Comparison, a: &Expr, b: &Expr, span: &Span) -> Result<Term, Error> {
        let test = match operator {
            Comparison::Equal => Test::EQ,
            Comparison::NotEqual => Test::NE,
            Comparison::Less => Test::LT,
            Comparison::AtMost => Test::LE,
            Comparison::Greater => Test::GT,
            Comparison::AtLeast => Test::GE,
        };
        let (a, b) = match (self.value(a)?, self.value(b)?) {
            (Typed::Number(a), Typed::Number(b)) => self.promoted(a, b),
            _ if ![Test::EQ, Test::NE].contains(&test) => {
                return Err(self.error(span, "expected two numbers"));
            }
            (Typed::Truth(a), Typed::Truth(b)) => (a, b),
            (Typed::Reference(a), Typed::Reference(b)) => match (a.term(), b.term()) {
                (Some(a), Some(b)) => (a, b),
                (Some(null), None) | (None, Some(null)) if self.terms.value(null) == Some(0) => {
                    (Term::FALSE, Term::TRUE)
                }
                _ => return Err(self.error(span, "prove compares this object only with null")),
            },
            _ => return Err(self.error(span, "the two sides have different types")),
        };
        Ok(self.terms.test(test, a, b))
    }

    fn arithmetic(
        &mut self,
        operator: syntax::Arithmetic,
        a: &Expr,
        b: &Expr,
        span: &Span,
    ) -> Result<Typed, Error> {
        let (terms, operator) = (self.terms, operator_of(operator));
        let (a, b) = match (operator, self.value(a)?, self.value(b)?) {
            (Operator::And, Typed::Truth(a), Typed::Truth(b)) => return Ok(Typed::Truth(terms.and([a, b]))),
            (Operator::Or, Typed::Truth(a), Typed::Truth(b)) => return Ok(Typed::Truth(terms.or([a, b]))),
            (Operator::Xor, Typed::Truth(a), Typed::Truth(b)) => {
                return Ok(Typed::Truth(terms.test(Test::NE, a, b)));
            }
            (Operator::Shl | Operator::Shr | Operator::Ushr, Typed::Number(a), Typed::Number(b)) => {
                (a, self.converted(b, Kind::Int))
            }
            (_, Typed::Number(a), Typed::Number(b)) => self.promoted(a, b),
            _ => return Err(self.error(span, "expected two numbers")),
        };
        if matches!(operator, Operator::Div | Operator::Rem) {
            self.throw_if(terms.is_zero(b));
        }
        Ok(Typed::Number(terms.binary(operator, a, b)))
    }
}

/// What an operator of a formula does in bytecode.
pub fn operator_of(operator: syntax::Arithmetic) -> Operator {
    match operator {
        syntax::Arithmetic::Add => Operator::Add,
        syntax::Arithmetic::Subtract => Operator::Sub,
        syntax::Arithmetic::Multiply => Operator::Mul,
        syntax::Arithmetic::Divide => Operator::Div,
        syntax::Arithmetic::Remainder => Operator::Rem,
        syntax::Arithmetic::BitAnd => Operator::And,
        syntax::Arithmetic::BitOr => Operator::Or,
        syntax::Arithmetic::BitXor => Operator::Xor,
        syntax::Arithmetic::ShiftLeft => Operator::Shl,
        syntax::Arithmetic::ShiftRight => Operator::Shr,
        syntax::Arithmetic::ShiftRightUnsigned => Operator::Ushr,
    }
}
