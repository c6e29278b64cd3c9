//! Java's arithmetic in bit vectors.

use easy_smt::SExpr;
use interleaf_classfile::Kind;
use interleaf_classfile::arithmetic::{Arithmetic, Operator};

use super::text::Text;
use super::width;
use crate::term::Term;

pub fn number(text: &Text, value: i64, width: u32) -> SExpr {
    text.of(&format!("_ bv{} {width}", value as u64 & u64::MAX >> (64 - width)), &[])
}

fn indexed(text: &Text, function: &str, a: SExpr) -> SExpr {
    text.context.list(vec![text.of(&format!("_ {function}"), &[]), a])
}

pub fn binary(text: &Text, operator: Operator, a: Term, b: Term) -> SExpr {
    let (width, b) = (width(text.terms.sort(a)), text.name(b));
    let distance = || {
        let low_bits = text.of("bvand", &[b, number(text, (width - 1).into(), 32)]);
        indexed(text, &format!("zero_extend {}", width - 32), low_bits)
    };
    let (function, b) = match operator {
        Operator::Add => ("bvadd", b),
        Operator::Sub => ("bvsub", b),
        Operator::Mul => ("bvmul", b),
        Operator::Div => ("bvsdiv", b),
        Operator::Rem => ("bvsrem", b),
        Operator::And => ("bvand", b),
        Operator::Or => ("bvor", b),
        Operator::Xor => ("bvxor", b),
        Operator::Shl => ("bvshl", distance()),
        Operator::Shr => ("bvashr", distance()),
        Operator::Ushr => ("bvlshr", distance()),
        Operator::Compare(_) => unreachable!("a comparison is made of choices"),
    };
    let result = text.of(function, &[text.name(a), b]);
    match operator {
        // As in `compute`, so that the solver's values can be checked.
        Operator::Div | Operator::Rem => {
            let zero = number(text, 0, width);
            text.of("ite", &[text.of("=", &[b, zero]), zero, result])
        }
        _ => result,
    }
}

pub fn convert(text: &Text, how: Arithmetic, a: Term) -> SExpr {
    let (kept, extension) = match how {
        Arithmetic::ToByte => (8, "sign_extend 24"),
        Arithmetic::ToShort => (16, "sign_extend 16"),
        Arithmetic::ToChar => (16, "zero_extend 16"),
        Arithmetic::Convert(_, Kind::Long) => (32, "sign_extend 32"),
        _ => (32, "sign_extend 0"),
    };
    indexed(text, extension, indexed(text, &format!("extract {} 0", kept - 1), text.name(a)))
}
