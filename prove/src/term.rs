//! Expressions over unknown values, with Java's arithmetic. Equal expressions are stored once, and
//! constant parts are computed at once, by the functions that the interpreter uses.

use std::cell::RefCell;

use interleaf_classfile::arithmetic::{Arithmetic, Operator};
use interleaf_classfile::{Kind, Test};
use rustc_hash::{FxHashMap, FxHashSet};

/// An operand is always older, and so smaller, than what is made of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub u32);

impl Term {
    pub const FALSE: Term = Term(0);
    pub const TRUE: Term = Term(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Truth,
    /// `Int` or `Long`. A reference is an int, and null is 0.
    Number(Kind),
    /// The elements of an array.
    Elements(Kind),
}

pub const INT: Sort = Sort::Number(Kind::Int);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// 0 or 1 for a truth value. As elements, they all have this value.
    Constant(i64),
    /// Any value, told apart from others by this number.
    Unknown(usize),
    Not(Term),
    And(Vec<Term>),
    Choice(Term, Term, Term),
    Equal(Term, Term),
    Less(Term, Term),
    Binary(Operator, Term, Term),
    Convert(Arithmetic, Term),
    /// One of some unknown elements.
    Element(Term, Term),
    /// The elements with one replaced. The solver never sees this: [`Terms::element`] takes it apart.
    Replaced(Term, Term, Term),
}

impl Node {
    pub fn operands(&self) -> Vec<Term> {
        match *self {
            Node::Constant(_) | Node::Unknown(_) => Vec::new(),
            Node::And(ref all) => all.clone(),
            Node::Not(a) | Node::Convert(_, a) => vec![a],
            Node::Equal(a, b) | Node::Less(a, b) | Node::Binary(_, a, b) | Node::Element(a, b) => vec![a, b],
            Node::Choice(a, b, c) | Node::Replaced(a, b, c) => vec![a, b, c],
        }
    }
}

pub struct Terms {
    nodes: RefCell<Vec<(Node, Sort)>>,
    known: RefCell<FxHashMap<(Node, Sort), Term>>,
}

/// What Java computes. A division by zero has thrown before its result is used.
pub fn compute(arithmetic: Arithmetic, a: i64, b: i64) -> i64 {
    if b == 0 && matches!(arithmetic, Arithmetic::Binary(_, Operator::Div | Operator::Rem)) {
        return 0;
    }
    let word = arithmetic.function()(a as u64, b as u64);
    if arithmetic.kinds().2 == Kind::Long { word as i64 } else { (word as i32).into() }
}

impl Terms {
    pub fn new() -> Self {
        let terms = Terms { nodes: RefCell::default(), known: RefCell::default() };
        terms.make(Node::Constant(0), Sort::Truth);
        terms.make(Node::Constant(1), Sort::Truth);
        terms
    }

    fn make(&self, node: Node, sort: Sort) -> Term {
        *self.known.borrow_mut().entry((node, sort)).or_insert_with_key(|entry| {
            let mut nodes = self.nodes.borrow_mut();
            nodes.push(entry.clone());
            Term(nodes.len() as u32 - 1)
        })
    }

    /// Every term so far is smaller than this.
    pub fn next(&self) -> Term {
        Term(self.nodes.borrow().len() as u32)
    }

    pub fn node(&self, term: Term) -> Node {
        self.nodes.borrow()[term.0 as usize].0.clone()
    }

    pub fn sort(&self, term: Term) -> Sort {
        self.nodes.borrow()[term.0 as usize].1
    }

    pub fn kind(&self, term: Term) -> Kind {
        match self.sort(term) {
            Sort::Number(kind) | Sort::Elements(kind) => kind,
            Sort::Truth => Kind::Int,
        }
    }

    pub fn value(&self, term: Term) -> Option<i64> {
        if let Node::Constant(value) = self.nodes.borrow()[term.0 as usize].0 { Some(value) } else { None }
    }

    /// The terms and all that they are made of, operands first.
    pub fn parts(&self, roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
        let (mut found, mut pending) = (FxHashSet::default(), Vec::from_iter(roots));
        while let Some(term) = pending.pop() {
            if found.insert(term) {
                pending.extend(self.nodes.borrow()[term.0 as usize].0.operands());
            }
        }
        let mut parts = Vec::from_iter(found);
        parts.sort_unstable();
        parts
    }

    pub fn unknowns(&self, roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
        let mut parts = self.parts(roots);
        parts.retain(|&part| matches!(self.node(part), Node::Unknown(_)));
        parts
    }

    pub fn constant(&self, sort: Sort, value: i64) -> Term {
        self.make(Node::Constant(value), sort)
    }

    pub fn int(&self, value: i32) -> Term {
        self.constant(INT, value.into())
    }

    pub fn unknown(&self, sort: Sort) -> Term {
        self.make(Node::Unknown(self.next().0 as usize), sort)
    }

    /// Any value of the type with this descriptor, which is not `float` or `double`.
    pub fn any(&self, descriptor: &str) -> Term {
        match descriptor {
            "J" => self.unknown(Sort::Number(Kind::Long)),
            "Z" => self.bit(self.unknown(Sort::Truth)),
            _ => self.narrowed(descriptor, self.unknown(INT)),
        }
    }

    /// What a variable of this type keeps of an int.
    pub fn narrowed(&self, descriptor: &str, value: Term) -> Term {
        match descriptor {
            "Z" => self.binary(Operator::And, value, self.int(1)),
            "B" => self.convert(Arithmetic::ToByte, value),
            "C" => self.convert(Arithmetic::ToChar, value),
            "S" => self.convert(Arithmetic::ToShort, value),
            _ => value,
        }
    }

    pub fn not(&self, a: Term) -> Term {
        match self.node(a) {
            Node::Constant(value) => self.constant(Sort::Truth, 1 - value),
            Node::Not(inner) => inner,
            _ => self.make(Node::Not(a), Sort::Truth),
        }
    }

    pub fn and(&self, all: impl IntoIterator<Item = Term>) -> Term {
        let mut all: Vec<_> = all.into_iter().filter(|&term| term != Term::TRUE).collect();
        all.sort_unstable();
        all.dedup();
        match all[..] {
            [] => Term::TRUE,
            [only] | [only @ Term::FALSE, ..] => only,
            _ => self.make(Node::And(all), Sort::Truth),
        }
    }

    pub fn or(&self, any: impl IntoIterator<Item = Term>) -> Term {
        self.not(self.and(any.into_iter().map(|term| self.not(term))))
    }

    pub fn implies(&self, a: Term, b: Term) -> Term {
        self.or([self.not(a), b])
    }

    pub fn choice(&self, test: Term, a: Term, b: Term) -> Term {
        match test {
            _ if a == b => a,
            Term::TRUE => a,
            Term::FALSE => b,
            _ if self.sort(a) == Sort::Truth => self.or([self.and([test, a]), self.and([self.not(test), b])]),
            _ => self.make(Node::Choice(test, a, b), self.sort(a)),
        }
    }

    /// A truth value as the JVM holds it.
    pub fn bit(&self, truth: Term) -> Term {
        self.choice(truth, self.int(1), self.int(0))
    }

    /// The truth value of an int that is plainly 0 or 1.
    fn as_truth(&self, term: Term) -> Option<Term> {
        match self.node(term) {
            _ if self.sort(term) != INT => None,
            Node::Constant(value @ (0 | 1)) => Some(self.constant(Sort::Truth, value)),
            Node::Choice(test, a, b) if self.value(a).is_some() => {
                Some(self.choice(test, self.as_truth(a)?, self.value(b).and(self.as_truth(b))?))
            }
            _ => None,
        }
    }

    pub fn is_zero(&self, a: Term) -> Term {
        self.equal(a, self.constant(self.sort(a), 0))
    }

    pub fn equal(&self, a: Term, b: Term) -> Term {
        if a == b {
            Term::TRUE
        } else if self.sort(a) == Sort::Truth {
            self.choice(a, b, self.not(b))
        } else if self.value(a).and(self.value(b)).is_some() {
            Term::FALSE
        } else if let Some((a, b)) = self.as_truth(a).zip(self.as_truth(b)) {
            self.equal(a, b)
        } else {
            self.make(Node::Equal(a.min(b), a.max(b)), Sort::Truth)
        }
    }

    pub fn less(&self, a: Term, b: Term) -> Term {
        match self.value(a).zip(self.value(b)) {
            Some((a, b)) => self.constant(Sort::Truth, (a < b).into()),
            None if a == b => Term::FALSE,
            None => self.make(Node::Less(a, b), Sort::Truth),
        }
    }

    pub fn test(&self, test: Test, a: Term, b: Term) -> Term {
        match test {
            Test::EQ => self.equal(a, b),
            Test::NE => self.not(self.equal(a, b)),
            Test::LT => self.less(a, b),
            Test::GE => self.not(self.less(a, b)),
            Test::GT => self.less(b, a),
            _ => self.not(self.less(b, a)),
        }
    }

    /// Whether `index` is one of an array of this length.
    pub fn is_index(&self, index: Term, length: Term) -> Term {
        self.and([self.test(Test::GE, index, self.int(0)), self.less(index, length)])
    }

    /// The operands are of one kind, but that a shift's distance is an int.
    pub fn binary(&self, operator: Operator, a: Term, b: Term) -> Term {
        let kind = self.kind(a);
        let truths = self.as_truth(a).zip(self.as_truth(b));
        match (operator, self.value(a).zip(self.value(b)), truths) {
            (Operator::Compare(_), ..) => {
                self.choice(self.less(a, b), self.int(-1), self.bit(self.less(b, a)))
            }
            (_, Some((a, b)), _) => {
                self.constant(Sort::Number(kind), compute(Arithmetic::Binary(kind, operator), a, b))
            }
            (Operator::And, _, Some((a, b))) => self.bit(self.and([a, b])),
            (Operator::Or, _, Some((a, b))) => self.bit(self.or([a, b])),
            (Operator::Xor, _, Some((a, b))) => self.bit(self.not(self.equal(a, b))),
            (Operator::Add | Operator::Mul | Operator::And | Operator::Or | Operator::Xor, ..)
                if self.value(a).is_some() =>
            {
                self.binary(operator, b, a)
            }
            _ => self.make(Node::Binary(operator, a, b), Sort::Number(kind)),
        }
    }

    /// Any of Java's operations on one `int` or `long`.
    pub fn convert(&self, arithmetic: Arithmetic, a: Term) -> Term {
        let sort = Sort::Number(arithmetic.kinds().2);
        match (arithmetic, self.value(a)) {
            (Arithmetic::Convert(from, to), _) if from == to => a,
            (Arithmetic::Negate(_), _) => self.binary(Operator::Sub, self.constant(sort, 0), a),
            (_, Some(value)) => self.constant(sort, compute(arithmetic, value, 0)),
            _ => self.make(Node::Convert(arithmetic, a), sort),
        }
    }

    pub fn element(&self, mut elements: Term, index: Term) -> Term {
        let mut writes = Vec::new();
        while let Node::Replaced(earlier, at, value) = self.node(elements) {
            writes.push((at, value));
            elements = earlier;
        }
        let sort = Sort::Number(self.kind(elements));
        let first =
            self.make(self.value(elements).map_or(Node::Element(elements, index), Node::Constant), sort);
        writes.into_iter().rfold(first, |old, (at, new)| self.choice(self.equal(at, index), new, old))
    }

    pub fn replaced(&self, elements: Term, index: Term, value: Term) -> Term {
        self.make(Node::Replaced(elements, index, value), self.sort(elements))
    }
}
