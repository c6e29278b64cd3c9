//! Java's arithmetic on register values. An int or float is zero-extended to 64 bits.

use std::cmp::Ordering;

use crate::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Ushr,
    /// With the result for NaN.
    Compare(Ordering),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Binary(Kind, Operator),
    Negate(Kind),
    Convert(Kind, Kind),
    ToByte,
    ToChar,
    ToShort,
}

/// A Java value as a register holds it.
pub trait Word: Copy {
    fn from_word(word: u64) -> Self;
    fn word(self) -> u64;
}

macro_rules! words {
    ($($type:ty: |$word:ident| $from:expr, |$value:ident| $to:expr;)*) => {$(
        impl Word for $type {
            #[inline(always)]
            fn from_word($word: u64) -> Self { $from }
            #[inline(always)]
            fn word(self) -> u64 { let $value = self; $to }
        }
    )*};
}

words! {
    (): |_word| (), |_value| 0;
    bool: |word| word & 1 != 0, |value| value.into();
    u32: |word| word as u32, |value| value.into();
    i32: |word| word as i32, |value| (value as u32).into();
    u64: |word| word, |value| value;
    i64: |word| word as i64, |value| value as u64;
    f32: |word| f32::from_bits(word as u32), |value| value.to_bits().into();
    f64: |word| f64::from_bits(word), |value| value.to_bits();
}

/// Unary operations ignore their second operand.
pub type Function = fn(u64, u64) -> u64;

macro_rules! function {
    (|$a:ident: $left:ty| $body:expr) => {
        |a, _| {
            let $a = <$left>::from_word(a);
            $body.word()
        }
    };
    (|$a:ident: $left:ty, $b:ident| $body:expr) => {
        |a, b| {
            let ($a, $b) = (<$left>::from_word(a), <$left>::from_word(b));
            $body.word()
        }
    };
}

macro_rules! integer_function {
    ($operator:expr, $signed:ty, $unsigned:ty) => {
        match $operator {
            Operator::Add => function!(|a: $signed, b| a.wrapping_add(b)),
            Operator::Sub => function!(|a: $signed, b| a.wrapping_sub(b)),
            Operator::Mul => function!(|a: $signed, b| a.wrapping_mul(b)),
            Operator::Div => function!(|a: $signed, b| a.wrapping_div(b)),
            Operator::Rem => function!(|a: $signed, b| a.wrapping_rem(b)),
            Operator::And => function!(|a: $signed, b| (a & b)),
            Operator::Or => function!(|a: $signed, b| (a | b)),
            Operator::Xor => function!(|a: $signed, b| (a ^ b)),
            Operator::Shl => function!(|a: $signed, b| a.wrapping_shl(b as u32)),
            Operator::Shr => function!(|a: $signed, b| a.wrapping_shr(b as u32)),
            Operator::Ushr => function!(|a: $unsigned, b| a.wrapping_shr(b as u32)),
            Operator::Compare(_) => function!(|a: $signed, b| (a.cmp(&b) as i32)),
        }
    };
}

macro_rules! float_function {
    ($operator:expr, $float:ty) => {
        match $operator {
            Operator::Add => function!(|a: $float, b| (a + b)),
            Operator::Sub => function!(|a: $float, b| (a - b)),
            Operator::Mul => function!(|a: $float, b| (a * b)),
            Operator::Div => function!(|a: $float, b| (a / b)),
            Operator::Compare(Ordering::Less) => {
                function!(|a: $float, b| a.partial_cmp(&b).map_or(-1, |order| order as i32))
            }
            Operator::Compare(_) => {
                function!(|a: $float, b| a.partial_cmp(&b).map_or(1, |order| order as i32))
            }
            _ => function!(|a: $float, b| (a % b)),
        }
    };
}

macro_rules! conversion {
    ($from:ty, $to:expr) => {
        match $to {
            Kind::Long => function!(|a: $from| (a as i64)),
            Kind::Float => function!(|a: $from| (a as f32)),
            Kind::Double => function!(|a: $from| (a as f64)),
            Kind::Int | Kind::Ref => function!(|a: $from| (a as i32)),
        }
    };
}

impl Arithmetic {
    /// The kinds of the operands and of the result.
    pub fn kinds(self) -> (Kind, Option<Kind>, Kind) {
        match self {
            Arithmetic::Binary(kind, Operator::Shl | Operator::Shr | Operator::Ushr) => {
                (kind, Some(Kind::Int), kind)
            }
            Arithmetic::Binary(kind, Operator::Compare(_)) => (kind, Some(kind), Kind::Int),
            Arithmetic::Binary(kind, _) => (kind, Some(kind), kind),
            Arithmetic::Negate(kind) => (kind, None, kind),
            Arithmetic::Convert(from, to) => (from, None, to),
            Arithmetic::ToByte | Arithmetic::ToChar | Arithmetic::ToShort => (Kind::Int, None, Kind::Int),
        }
    }

    /// The caller rules out an integer division by zero.
    pub fn function(self) -> Function {
        match self {
            Arithmetic::Binary(Kind::Long, operator) => integer_function!(operator, i64, u64),
            Arithmetic::Binary(Kind::Float, operator) => float_function!(operator, f32),
            Arithmetic::Binary(Kind::Double, operator) => float_function!(operator, f64),
            Arithmetic::Binary(_, operator) => integer_function!(operator, i32, u32),
            Arithmetic::Negate(Kind::Long) => function!(|a: i64| a.wrapping_neg()),
            Arithmetic::Negate(Kind::Float) => function!(|a: f32| (-a)),
            Arithmetic::Negate(Kind::Double) => function!(|a: f64| (-a)),
            Arithmetic::Negate(_) => function!(|a: i32| a.wrapping_neg()),
            Arithmetic::Convert(Kind::Long, to) => conversion!(i64, to),
            Arithmetic::Convert(Kind::Float, to) => conversion!(f32, to),
            Arithmetic::Convert(Kind::Double, to) => conversion!(f64, to),
            Arithmetic::Convert(_, to) => conversion!(i32, to),
            Arithmetic::ToByte => function!(|a: i32| i32::from(a as i8)),
            Arithmetic::ToChar => function!(|a: i32| i32::from(a as u16)),
            Arithmetic::ToShort => function!(|a: i32| i32::from(a as i16)),
        }
    }
}
