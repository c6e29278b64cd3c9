//! Checks an expression's types as Java does, and turns it into a [`Term`].

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use interleaf_jvm::{Arithmetic, Class, ClassId, Kind, Operator, Program, Ref, Region, Value};
use interleaf_scheduler::Fault;
use interleaf_temporal::syntax::{self, Binary, Comparison, Expr, Literal, Logic, Node, Source, Span, Unary};

use super::term::{Operation, Place, Term, Type, wider};

/// Limits on an expression once its definitions are written out.
const MAX_DEPTH: usize = 128;
const MAX_TERMS: usize = 10_000;

const BOXES: [&str; 8] = ["Boolean", "Byte", "Character", "Double", "Float", "Integer", "Long", "Short"];

/// What names can refer to.
pub(super) struct Scope<'a> {
    pub program: &'a Program,
    pub main: &'a Class,
    pub class_path: &'a [PathBuf],
    pub definitions: &'a BTreeMap<String, (Source, Expr)>,
}

/// What the expressions of one property mention.
#[derive(Default)]
pub(super) struct Mentions {
    /// The classes whose static fields and methods it names.
    pub classes: BTreeSet<ClassId>,
    pub regions: Vec<Region>,
    pub threads: Vec<(String, Place)>,
}

pub(super) struct Binder<'a> {
    pub scope: &'a Scope<'a>,
    pub mentions: Mentions,
    /// The text being bound, after those whose names led to it.
    pub sources: Vec<Arc<Source>>,
    depth: usize,
    terms: usize,
}

impl<'a> Binder<'a> {
    pub fn new(scope: &'a Scope<'a>, source: &Source) -> Self {
        Binder {
            scope,
            mentions: Mentions::default(),
            sources: vec![source.clone().into()],
            depth: 0,
            terms: 0,
        }
    }

    pub fn place(&self, span: &Span) -> Place {
        Place { source: self.sources[self.sources.len() - 1].clone(), span: span.clone() }
    }

    pub fn error(&self, span: &Span, message: impl AsRef<str>) -> Fault {
        self.place(span).error(message).into()
    }

    pub fn term(&self, expr: &Expr, ty: Type, operation: Operation) -> Term {
        Term { operation, ty, place: self.place(&expr.span) }
    }

    pub fn condition(&mut self, expr: &Expr) -> Result<Term, Fault> {
        self.typed(expr, Type::Boolean)
    }

    fn typed(&mut self, expr: &Expr, wanted: Type) -> Result<Term, Fault> {
        let term = self.primitive(expr)?;
        if term.ty == wanted { Ok(term) } else { Err(self.mismatch(&term, &wanted.name(self.scope.program))) }
    }

    fn mismatch(&self, term: &Term, wanted: &str) -> Fault {
        term.place
            .error(format!("expected {wanted}, but this is {}", term.ty.name(self.scope.program)))
            .into()
    }

    fn primitive(&mut self, expr: &Expr) -> Result<Term, Fault> {
        let term = self.value(expr)?;
        self.unboxed(term)
    }

    fn unboxed(&self, term: Term) -> Result<Term, Fault> {
        let Type::Object(class) = term.ty else { return Ok(term) };
        let class = self.scope.program.class(class);
        let is_box = class.name.strip_prefix("java/lang/").is_some_and(|name| BOXES.contains(&name));
        let Some(field) = class.declared_field("value").filter(|_| is_box) else { return Ok(term) };
        let (ty, place) = (Type::of(&field.descriptor, self.scope.program)?, term.place.clone());
        Ok(Term { operation: Operation::Field(term.into(), field.location), ty, place })
    }

    fn kind_of(&self, term: &Term) -> Result<Kind, Fault> {
        if let Type::Number(kind) = term.ty { Ok(kind) } else { Err(self.mismatch(term, "a number")) }
    }

    fn integer_kind_of(&self, term: &Term) -> Result<Kind, Fault> {
        match term.ty {
            Type::Number(kind @ (Kind::Int | Kind::Long)) => Ok(kind),
            _ => Err(self.mismatch(term, "an integer")),
        }
    }

    /// Guards each recursion against an expression that definitions have made too large.
    pub fn descend<T>(
        &mut self,
        expr: &Expr,
        bind: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        (self.depth, self.terms) = (self.depth + 1, self.terms + 1);
        if self.depth > MAX_DEPTH || self.terms > MAX_TERMS {
            let limits = format!("{MAX_TERMS} parts or {MAX_DEPTH} levels");
            return Err(
                self.error(&expr.span, format!("more than {limits}; move a part into a static method"))
            );
        }
        let bound = bind(self);
        self.depth -= 1;
        bound
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Term, Fault> {
        match &expr.node {
            Node::Member(..) => self.named_value(expr),
            Node::Call(owner, name, arguments) => {
                self.descend(expr, |this| this.call(expr, owner.as_deref(), name, arguments))
            }
            _ => {
                let (ty, operation) = self.descend(expr, |this| this.operation(&expr.node))?;
                Ok(self.term(expr, ty, operation))
            }
        }
    }

    fn operation(&mut self, node: &Node) -> Result<(Type, Operation), Fault> {
        match node {
            Node::Literal(literal) => self.literal(literal),
            Node::Index(array, index) => self.element(array, index),
            Node::Unary(operator, a) => self.unary(*operator, a),
            Node::Binary(Binary::Logic(operator), a, b) => Ok((
                Type::Boolean,
                Operation::Logic(*operator, self.condition(a)?.into(), self.condition(b)?.into()),
            )),
            Node::Binary(Binary::Comparison(operator), a, b) => self.comparison(*operator, a, b),
            Node::Binary(Binary::Arithmetic(operator), a, b) => self.arithmetic(*operator, a, b),
            Node::Conditional(test, a, b) => self.conditional(test, a, b),
            Node::Member(..) | Node::Call(..) | Node::Modal(..) | Node::Temporal(..) => {
                unreachable!("names are resolved elsewhere, and conditions have no temporal parts")
            }
        }
    }

    fn literal(&self, literal: &Literal) -> Result<(Type, Operation), Fault> {
        let (ty, value) = match *literal {
            Literal::Text(ref text) => {
                return Ok((
                    Type::of("Ljava/lang/String;", self.scope.program)?,
                    Operation::Text(text.clone()),
                ));
            }
            Literal::Null => (Type::Null, Value::Ref(Ref::NULL)),
            Literal::Boolean(value) => (Type::Boolean, Value::Boolean(value)),
            Literal::Char(value) => (Type::INT, Value::Char(value)),
            Literal::Int(value) => (Type::INT, Value::Int(value)),
            Literal::Long(value) => (Type::Number(Kind::Long), Value::Long(value)),
            Literal::Float(value) => (Type::Number(Kind::Float), Value::Float(value)),
            Literal::Double(value) => (Type::Number(Kind::Double), Value::Double(value)),
            Literal::OutOfRange => unreachable!("the parser refuses it"),
        };
        Ok((ty, Operation::Constant(value)))
    }

    fn element(&mut self, array: &Expr, index: &Expr) -> Result<(Type, Operation), Fault> {
        let array = self.value(array)?;
        let ty = array.ty.element(self.scope.program)?.ok_or_else(|| self.mismatch(&array, "an array"))?;
        Ok((ty, Operation::Element(array.into(), self.typed(index, Type::INT)?.into())))
    }

    fn unary(&mut self, operator: Unary, operand: &Expr) -> Result<(Type, Operation), Fault> {
        if operator == Unary::Not {
            return Ok((Type::Boolean, Operation::Not(self.condition(operand)?.into())));
        }
        let a = self.primitive(operand)?;
        if operator == Unary::Negate {
            return Ok((a.ty, Operation::Compute(Arithmetic::Negate(self.kind_of(&a)?), a.into(), None)));
        }
        let xor = Arithmetic::Binary(self.integer_kind_of(&a)?, Operator::Xor);
        let ones = converted(self.term(operand, Type::INT, Operation::Constant(Value::Int(-1))), a.ty);
        Ok((a.ty, Operation::Compute(xor, a.into(), Some(ones.into()))))
    }

    fn comparison(&mut self, operator: Comparison, a: &Expr, b: &Expr) -> Result<(Type, Operation), Fault> {
        let (a, b) = (self.value(a)?, self.value(b)?);
        let (a, b) = if matches!(operator, Comparison::Equal | Comparison::NotEqual) {
            self.alike(a, b)?
        } else {
            self.promoted(self.unboxed(a)?, self.unboxed(b)?)?
        };
        Ok((Type::Boolean, Operation::Compare(operator, a.into(), b.into())))
    }

    /// Two references, two booleans, or two numbers of one kind.
    fn alike(&self, a: Term, b: Term) -> Result<(Term, Term), Fault> {
        if a.ty.is_reference() && b.ty.is_reference() {
            return Ok((a, b));
        }
        let (a, b) = (self.unboxed(a)?, self.unboxed(b)?);
        match (a.ty, b.ty) {
            (Type::Number(_), Type::Number(_)) => self.promoted(a, b),
            (Type::Boolean, Type::Boolean) => Ok((a, b)),
            _ => Err(self.mismatch(&b, &a.ty.name(self.scope.program))),
        }
    }

    fn promoted(&self, a: Term, b: Term) -> Result<(Term, Term), Fault> {
        let ty = Type::Number(wider(self.kind_of(&a)?, self.kind_of(&b)?));
        Ok((converted(a, ty), converted(b, ty)))
    }

    fn arithmetic(
        &mut self,
        operator: syntax::Arithmetic,
        a: &Expr,
        b: &Expr,
    ) -> Result<(Type, Operation), Fault> {
        use Operator::{Add, And, Div, Mul, Or, Rem, Shl, Shr, Sub, Ushr, Xor};
        let operator = interleaf_prove::operator_of(operator);
        let (a, b) = (self.primitive(a)?, self.primitive(b)?);
        if let (And | Or | Xor, Type::Boolean, Type::Boolean) = (operator, a.ty, b.ty) {
            let operation = match operator {
                And => Operation::Logic(Logic::And, a.into(), b.into()),
                Or => Operation::Logic(Logic::Or, a.into(), b.into()),
                _ => Operation::Compare(Comparison::NotEqual, a.into(), b.into()),
            };
            return Ok((Type::Boolean, operation));
        }
        if !matches!(operator, Add | Sub | Mul | Div | Rem) {
            self.integer_kind_of(&a).and(self.integer_kind_of(&b))?;
        }
        let is_shift = matches!(operator, Shl | Shr | Ushr);
        let (a, b) = if is_shift { (a, converted(b, Type::INT)) } else { self.promoted(a, b)? };
        Ok((
            a.ty,
            Operation::Compute(Arithmetic::Binary(self.kind_of(&a)?, operator), a.into(), Some(b.into())),
        ))
    }

    fn conditional(&mut self, test: &Expr, a: &Expr, b: &Expr) -> Result<(Type, Operation), Fault> {
        let (test, a, b) = (self.condition(test)?, self.value(a)?, self.value(b)?);
        let (a, b) = self.alike(a, b)?;
        let program = self.scope.program;
        let common =
            [a.ty, b.ty].into_iter().find(|&ty| a.ty.widens_to(ty, program) && b.ty.widens_to(ty, program));
        let ty = common.map_or_else(|| Type::of(Kind::Ref.descriptor(), program), Ok)?;
        Ok((ty, Operation::Conditional(test.into(), a.into(), b.into())))
    }
}

pub(super) fn converted(term: Term, ty: Type) -> Term {
    match (term.ty, ty) {
        (Type::Number(from), Type::Number(to)) if from != to => {
            let place = term.place.clone();
            Term {
                operation: Operation::Compute(Arithmetic::Convert(from, to), term.into(), None),
                ty,
                place,
            }
        }
        _ => term,
    }
}
