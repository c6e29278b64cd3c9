//! Java's arithmetic in linear integer arithmetic, overflow included. An operation that is not linear is
//! left *open*: it is some function, of which only a few true facts are known.

use easy_smt::SExpr;
use interleaf_classfile::Kind;
use interleaf_classfile::arithmetic::{Arithmetic, Operator};

use super::text::Text;
use super::width;
use crate::term::{Node, Sort, Term, Terms};

use Operator::{Add, And, Div, Mul, Or, Rem, Shl, Shr, Sub, Ushr, Xor};

pub fn number(text: &Text, value: i128) -> SExpr {
    let magnitude = text.context.numeral(value.unsigned_abs());
    if value < 0 { text.of("-", &[magnitude]) } else { magnitude }
}

fn open_function(operator: Operator, width: u32) -> String {
    format!("open{operator:?}{width}")
}

pub fn declarations(text: &Text) -> Vec<SExpr> {
    let declare = |operator, width| {
        let name = open_function(operator, width);
        text.of(&format!("declare-fun {name}"), &[text.of("Int Int", &[]), text.context.int_sort()])
    };
    let operators = [Mul, Div, Rem, And, Or, Xor, Shl, Shr, Ushr];
    operators.into_iter().flat_map(|operator| [declare(operator, 32), declare(operator, 64)]).collect()
}

pub fn is_open(terms: &Terms, term: Term) -> bool {
    matches!(terms.node(term), Node::Binary(operator, _, b) if !is_linear(operator, terms.value(b)))
}

fn is_linear(operator: Operator, constant: Option<i64>) -> bool {
    match (operator, constant) {
        (Add | Sub, _) | (Mul | Shl | Shr | Ushr, Some(_)) | (Xor, Some(-1)) => true,
        (Div | Rem, Some(divisor)) => divisor != 0,
        (And, Some(mask)) => mask >= 0 && mask & mask.wrapping_add(1) == 0,
        _ => false,
    }
}

/// The number from `-2^(bits-1)` on that has the same low bits.
fn wrapped(text: &Text, value: SExpr, bits: u32) -> SExpr {
    let half = number(text, 1 << (bits - 1));
    text.of("-", &[text.of("mod", &[text.of("+", &[value, half]), number(text, 1 << bits)]), half])
}

/// The same for a sum, which is at most one turn too far. The solver is much faster without `mod`.
fn wrapped_once(text: &Text, value: SExpr, bits: u32) -> SExpr {
    let (half, turn) = (1 << (bits - 1), number(text, 1 << bits));
    let raised =
        text.of("ite", &[text.of("<", &[value, number(text, -half)]), text.of("+", &[value, turn]), value]);
    text.of("ite", &[text.of(">=", &[value, number(text, half)]), text.of("-", &[value, turn]), raised])
}

pub fn binary(text: &Text, operator: Operator, a: Term, b: Term) -> SExpr {
    let (bits, constant) = (width(text.terms.sort(a)), text.terms.value(b));
    let (a, b) = (text.name(a), text.name(b));
    if !is_linear(operator, constant) {
        return text.of(&open_function(operator, bits), &[a, b]);
    }
    let constant = i128::from(constant.unwrap_or_default());
    let power = number(text, 1 << (constant & i128::from(bits - 1)));
    // The solver rounds so that a remainder is never negative, and Java rounds towards zero.
    let towards_zero = |function| {
        let mirrored = text.of("-", &[text.of(function, &[text.of("-", &[a]), b])]);
        text.of("ite", &[text.of("<", &[a, number(text, 0)]), mirrored, text.of(function, &[a, b])])
    };
    match operator {
        Add => wrapped_once(text, text.of("+", &[a, b]), bits),
        Sub => wrapped_once(text, text.of("-", &[a, b]), bits),
        Mul if constant.abs() <= 2 => wrapped_once(text, text.of("*", &[a, b]), bits),
        Mul => wrapped(text, text.of("*", &[a, b]), bits),
        Div => wrapped_once(text, towards_zero("div"), bits),
        Rem => towards_zero("mod"),
        Shl => wrapped(text, text.of("*", &[a, power]), bits),
        Shr => text.of("div", &[a, power]),
        Ushr => {
            let unsigned = text.of("mod", &[a, number(text, 1 << bits)]);
            wrapped_once(text, text.of("div", &[unsigned, power]), bits)
        }
        And => text.of("mod", &[a, number(text, constant + 1)]),
        Xor => text.of("-", &[b, a]),
        Or | Operator::Compare(_) => unreachable!("it is not linear"),
    }
}

pub fn convert(text: &Text, how: Arithmetic, a: Term) -> SExpr {
    let a = text.name(a);
    match how {
        Arithmetic::ToByte => wrapped(text, a, 8),
        Arithmetic::ToShort => wrapped(text, a, 16),
        Arithmetic::ToChar => text.of("mod", &[a, number(text, 1 << 16)]),
        Arithmetic::Convert(_, Kind::Long) => a,
        _ => wrapped(text, a, 32),
    }
}

/// What is known of a number that its definition leaves free.
pub fn facts(text: &Text, term: Term) -> Vec<SExpr> {
    let (node, sort) = (text.terms.node(term), text.terms.sort(term));
    if !text.is_free(term) || !matches!(sort, Sort::Number(_)) {
        return Vec::new();
    }
    let (result, half, zero) = (text.name(term), 1 << (width(sort) - 1), number(text, 0));
    let within =
        |low, value, end| text.of("and", &[text.of("<=", &[low, value]), text.of("<", &[value, end])]);
    let mut facts = vec![within(number(text, -half), result, number(text, half))];
    let Node::Binary(operator, a, b) = node else { return facts };
    let (a, b) = (text.name(a), text.name(b));
    let mut add = |cause, effect| facts.push(text.of("=>", &[cause, effect]));
    match operator {
        // Enough for an index that goes round a ring.
        Rem => {
            add(within(zero, a, b), text.of("=", &[result, a]));
            add(within(b, a, text.of("+", &[b, b])), text.of("=", &[result, text.of("-", &[a, b])]));
            add(text.of("<", &[zero, b]), text.of("<", &[text.of("-", &[b]), result, b]));
            let is_natural = text.of("and", &[text.of("<=", &[zero, a]), text.of("<", &[zero, b])]);
            add(is_natural, text.of("<=", &[zero, result, a]));
        }
        And => [a, b].into_iter().for_each(|mask| {
            add(text.of("<=", &[zero, mask]), text.of("<=", &[zero, result, mask]));
        }),
        Xor => {
            let [a, b, result] = [a, b, result].map(|value| text.of("<", &[value, zero]));
            facts.push(text.of("=", &[result, text.of("xor", &[a, b])]));
        }
        _ => {}
    }
    facts
}
