//! The values that calls are given, as users write them and as the machine takes them.

use std::fmt;

use interleaf_jvm::{AccessFlags, Argument, Constant, Member, PRIMITIVES, Program, class_name};
use interleaf_scheduler::Fault;
use interleaf_temporal::parse_expression;
use interleaf_temporal::syntax::{self, Node, Source, Unary};

/// How many constants of an enum are tried.
const ENUM_CONSTANTS: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Boolean(bool),
    Int(i32),
    Long(i64),
    Char(u16),
    Text(String),
    /// That of a constant of an enum.
    Name(String),
}

/// The parts of `text` between each `separator` that is outside brackets and quotes. Blank text has none.
pub fn split(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    let is_between = |c: char| {
        match (quote, c) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = quote.filter(|_| c != open),
            (None, '"' | '\'') => quote = Some(c),
            (None, '(') => depth += 1,
            (None, ')') => depth -= 1,
            (None, _) => return c == separator && depth == 0,
        }
        false
    };
    if text.trim().is_empty() { Vec::new() } else { text.split(is_between).map(str::trim).collect() }
}

/// `put(1, 2)` as its name and what is between the brackets.
pub fn name_and_brackets(text: &str) -> (&str, Option<&str>) {
    text.strip_suffix(')')
        .and_then(|text| text.split_once('('))
        .map_or((text, None), |(name, rest)| (name.trim(), Some(rest)))
}

impl Value {
    /// Values with commas between them. `key` is the setting that they come from.
    pub fn list(key: &str, text: &str) -> Result<Vec<Value>, Fault> {
        split(text, ',').into_iter().map(|text| Value::parse(&Source::new(key, text))).collect()
    }

    fn parse(source: &Source) -> Result<Value, Fault> {
        use syntax::Literal;
        let expr = parse_expression(source)?;
        let (is_negative, node) = match &expr.node {
            Node::Unary(Unary::Negate, operand) => (true, &operand.node),
            node => (false, node),
        };
        Ok(match (is_negative, node) {
            (_, &Node::Literal(Literal::Int(value))) => {
                Value::Int(if is_negative { value.wrapping_neg() } else { value })
            }
            (_, &Node::Literal(Literal::Long(value))) => {
                Value::Long(if is_negative { value.wrapping_neg() } else { value })
            }
            (false, Node::Literal(Literal::Null)) => Value::Null,
            (false, &Node::Literal(Literal::Boolean(value))) => Value::Boolean(value),
            (false, &Node::Literal(Literal::Char(value))) => Value::Char(value),
            (false, Node::Literal(Literal::Text(text))) => Value::Text(text.clone()),
            (false, Node::Member(_, name)) => Value::Name(name.text.clone()),
            _ => {
                let expected = "expected a whole number, true, false, null, a character, a string or a constant of an enum";
                return Err(source.error(&expr.span, expected).into());
            }
        })
    }

    /// Small values for a parameter. There are none for a class that interleaf cannot make.
    pub fn defaults(program: &Program, parameter: &str) -> Result<Vec<Value>, Fault> {
        let constants =
            enum_constants(program, parameter)?.into_iter().take(ENUM_CONSTANTS).map(Value::Name).collect();
        let kinds = [
            vec![Value::Int(1), Value::Int(2)],
            vec![Value::Boolean(false), Value::Boolean(true)],
            vec![Value::Char(b'a'.into()), Value::Char(b'b'.into())],
            vec![Value::Text("a".into()), Value::Text("b".into())],
            constants,
        ];
        for values in kinds {
            if values.first().map_or(Ok(None), |first| first.argument(program, parameter))?.is_some() {
                return Ok(values);
            }
        }
        Ok(Vec::new())
    }

    /// `None` if a parameter with this descriptor cannot take it.
    pub fn argument(&self, program: &Program, parameter: &str) -> Result<Option<Argument>, Fault> {
        let class = class_name(parameter);
        let primitive =
            PRIMITIVES.iter().find(|known| known.descriptor == parameter || known.wrapper == class);
        let (constant, own) = match (self, primitive.map(|primitive| primitive.descriptor)) {
            (Value::Null, _) if parameter.len() > 1 => {
                return Ok(Some(Argument::Constant(Constant::Null, "Ljava/lang/Object;")));
            }
            (Value::Name(name), _) => {
                let is_constant = enum_constants(program, parameter)?.contains(name);
                return Ok(is_constant.then(|| Argument::Field(Member::new(class, name, parameter))));
            }
            (&Value::Boolean(value), None | Some("Z")) => (Constant::Int(value.into()), "Z"),
            (&Value::Char(value), None | Some("C")) => (Constant::Int(value.into()), "C"),
            (&Value::Int(value), None | Some("I")) => (Constant::Int(value), "I"),
            (&Value::Int(value), Some("S")) if i16::try_from(value).is_ok() => (Constant::Int(value), "S"),
            (&Value::Int(value), Some("B")) if i8::try_from(value).is_ok() => (Constant::Int(value), "B"),
            (&Value::Int(value), Some("J")) => (Constant::Long(value.into()), "J"),
            (&Value::Int(value), Some("F")) => (Constant::Float(value as f32), "F"),
            (&Value::Int(value), Some("D")) => (Constant::Double(value.into()), "D"),
            (&Value::Long(value), None | Some("J")) => (Constant::Long(value), "J"),
            (Value::Text(text), None) => (Constant::text(text), "Ljava/lang/String;"),
            _ => return Ok(None),
        };
        let boxed = PRIMITIVES
            .iter()
            .find(|known| known.descriptor == own)
            .map_or(class_name(own), |known| known.wrapper);
        let fits = match primitive {
            Some(_) => true,
            None => program
                .find_class(class)?
                .zip(program.find_class(boxed)?)
                .is_some_and(|(class, boxed)| program.is_subtype(boxed.id, class.id)),
        };
        Ok(fits.then_some(Argument::Constant(constant, own)))
    }
}

fn enum_constants(program: &Program, parameter: &str) -> Result<Vec<String>, Fault> {
    let class = if parameter.starts_with('L') { program.find_class(class_name(parameter))? } else { None };
    let constants =
        class.iter().flat_map(|class| &class.fields).filter(|field| field.flags.contains(AccessFlags::ENUM));
    Ok(constants.map(|field| field.name.clone()).collect())
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Null => f.write_str("null"),
            Value::Boolean(value) => value.fmt(f),
            Value::Int(value) => value.fmt(f),
            Value::Long(value) => write!(f, "{value}L"),
            Value::Char(unit) => write!(f, "{:?}", char::from_u32((*unit).into()).unwrap_or_default()),
            Value::Text(text) => write!(f, "{}", serde_json::Value::from(&text[..])),
            Value::Name(name) => f.write_str(name),
        }
    }
}
