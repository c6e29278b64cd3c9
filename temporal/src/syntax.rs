//! The tree that expressions and formulas share, and errors that point into their text.

use std::ops::Range;

/// Byte offsets into a [`Source`].
pub type Span = Range<usize>;

/// A text that the user wrote, and the configuration key that it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub key: String,
    pub text: String,
}

/// What is wrong with a text, rendered with carets under the place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SourceError(String);

impl Source {
    pub fn new(key: &str, text: &str) -> Source {
        // One line of printable text keeps carets aligned and terminals safe.
        let text = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
        Source { key: key.to_owned(), text }
    }

    pub fn quote(&self, span: &Span) -> &str {
        self.text[span.clone()].trim_end()
    }

    pub fn error(&self, span: &Span, message: impl AsRef<str>) -> SourceError {
        const CONTEXT: usize = 80;
        let column = self.text[..span.start].chars().count();
        let skipped = column.saturating_sub(CONTEXT);
        let line: String = self.text.chars().skip(skipped).take(2 * CONTEXT).collect();
        let indent = " ".repeat(column - skipped);
        let carets = "^".repeat(self.quote(span).chars().count().clamp(1, CONTEXT));
        SourceError(format!("{}: {}\n    {line}\n    {indent}{carets}", self.key, message.as_ref()))
    }
}

impl From<SourceError> for interleaf_scheduler::Fault {
    fn from(error: SourceError) -> Self {
        Self::BadInput(error.0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub node: Node,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Literal(Literal),
    /// `name`, or `owner.name`. Whether that is a package, a class or a field is decided later.
    Member(Option<Box<Expr>>, Name),
    Call(Option<Box<Expr>>, Name, Vec<Expr>),
    Index(Box<Expr>, Box<Expr>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    Modal(Modal, Box<Expr>),
    Temporal(Temporal, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Null,
    Boolean(bool),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Char(u16),
    Text(String),
    /// A number that fits no Java type. [`parse`](crate::parse) refuses it.
    OutOfRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not,
    Negate,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Logic(Logic),
    Comparison(Comparison),
    Arithmetic(Arithmetic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    And,
    Or,
    Implies,
    Iff,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modal {
    Always,
    Eventually,
    /// Parsed so that [`parse`](crate::parse) can say why there is no such operator.
    Next,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Temporal {
    Until,
    WeakUntil,
    Release,
}

impl Expr {
    fn operands(&self) -> Vec<&Expr> {
        match &self.node {
            Node::Literal(_) => Vec::new(),
            Node::Member(owner, _) => owner.as_deref().into_iter().collect(),
            Node::Call(owner, _, arguments) => owner.as_deref().into_iter().chain(arguments).collect(),
            Node::Unary(_, operand) | Node::Modal(_, operand) => vec![operand],
            Node::Index(a, b) | Node::Binary(_, a, b) | Node::Temporal(_, a, b) => vec![a, b],
            Node::Conditional(test, then, otherwise) => vec![test, then, otherwise],
        }
    }

    /// The outermost, leftmost part that is `wanted`.
    pub(crate) fn find(&self, wanted: fn(&Node) -> bool) -> Option<&Expr> {
        if wanted(&self.node) {
            return Some(self);
        }
        self.operands().into_iter().find_map(|operand| operand.find(wanted))
    }

    pub(crate) fn temporal_part(&self) -> Option<&Expr> {
        self.find(|node| matches!(node, Node::Modal(..) | Node::Temporal(..)))
    }
}
