//! Field and method descriptors, and the kinds of value that they name.

use smallvec::SmallVec;

/// What a register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Ref,
}

impl Kind {
    /// The kind of a field descriptor; `None` for `V`.
    pub fn of(descriptor: &str) -> Option<Kind> {
        match descriptor.as_bytes().first()? {
            b'V' => None,
            b'J' => Some(Kind::Long),
            b'F' => Some(Kind::Float),
            b'D' => Some(Kind::Double),
            b'L' | b'[' => Some(Kind::Ref),
            _ => Some(Kind::Int),
        }
    }

    pub fn descriptor(self) -> &'static str {
        match self {
            Kind::Int => "I",
            Kind::Long => "J",
            Kind::Float => "F",
            Kind::Double => "D",
            Kind::Ref => "Ljava/lang/Object;",
        }
    }

    /// Locals and operand slots taken. The value is all in the first.
    pub fn slots(self) -> u16 {
        if matches!(self, Kind::Long | Kind::Double) { 2 } else { 1 }
    }
}

pub struct Primitive {
    pub descriptor: &'static str,
    pub name: &'static str,
    pub wrapper: &'static str,
    /// In an array.
    pub bytes: u32,
}

const fn primitive(
    descriptor: &'static str,
    name: &'static str,
    wrapper: &'static str,
    bytes: u32,
) -> Primitive {
    Primitive { descriptor, name, wrapper, bytes }
}

pub static PRIMITIVES: [Primitive; 9] = [
    primitive("Z", "boolean", "java/lang/Boolean", 1),
    primitive("B", "byte", "java/lang/Byte", 1),
    primitive("C", "char", "java/lang/Character", 2),
    primitive("S", "short", "java/lang/Short", 2),
    primitive("I", "int", "java/lang/Integer", 4),
    primitive("J", "long", "java/lang/Long", 8),
    primitive("F", "float", "java/lang/Float", 4),
    primitive("D", "double", "java/lang/Double", 8),
    primitive("V", "void", "java/lang/Void", 0),
];

impl Primitive {
    pub fn of(descriptor: &str) -> Option<&'static Primitive> {
        PRIMITIVES.iter().find(|primitive| primitive.descriptor == descriptor)
    }
}

/// The name under which a field descriptor's class is loaded: `int`, `java/lang/String` or `[I`.
pub fn class_name(descriptor: &str) -> &str {
    match Primitive::of(descriptor) {
        Some(primitive) => primitive.name,
        None => descriptor.strip_prefix('L').and_then(|name| name.strip_suffix(';')).unwrap_or(descriptor),
    }
}

/// The class itself, or what its innermost arrays hold. Both are named as [`class_name`] gives them.
pub fn element_name(class: &str) -> &str {
    if class.starts_with('[') { class_name(class.trim_start_matches('[')) } else { class }
}

/// The classes and interfaces that a descriptor of either kind mentions. Any other text mentions none.
pub fn classes_in(descriptor: &str) -> impl Iterator<Item = &str> {
    let types = match Signature::split(descriptor) {
        Some(signature) => signature.parameters.into_iter().chain([signature.result]).collect(),
        None => Vec::from_iter(is_field_descriptor(descriptor).then_some(descriptor)),
    };
    types.into_iter().filter_map(|one| one.trim_start_matches('[').strip_prefix('L')?.strip_suffix(';'))
}

/// The inverse of [`class_name`].
pub fn descriptor_of(class: &str) -> String {
    match PRIMITIVES.iter().find(|primitive| primitive.name == class) {
        Some(primitive) => primitive.descriptor.into(),
        None if class.starts_with('[') => class.into(),
        None => format!("L{class};"),
    }
}

/// Splits off the field descriptor with which `text` begins.
fn split_field(text: &str) -> Option<(&str, &str)> {
    let element = text.trim_start_matches('[');
    let dimensions = text.len() - element.len();
    let length = match element.as_bytes().first()? {
        b'L' => element.find(';').filter(|&end| end > 1)? + 1,
        b'Z' | b'B' | b'C' | b'S' | b'I' | b'J' | b'F' | b'D' => 1,
        _ => return None,
    };
    (dimensions <= 255).then(|| text.split_at(dimensions + length))
}

pub fn is_field_descriptor(text: &str) -> bool {
    split_field(text).is_some_and(|(_, rest)| rest.is_empty())
}

/// A method descriptor, taken apart.
pub struct Signature<'a> {
    pub parameters: SmallVec<[&'a str; 8]>,
    pub result: &'a str,
}

impl<'a> Signature<'a> {
    pub fn parse(descriptor: &'a str) -> Result<Self, String> {
        Self::split(descriptor).ok_or_else(|| format!("`{descriptor}` is not a method descriptor"))
    }

    fn split(descriptor: &'a str) -> Option<Self> {
        let mut rest = descriptor.strip_prefix('(')?;
        let mut parameters = SmallVec::new();
        while !rest.starts_with(')') {
            let (parameter, after) = split_field(rest)?;
            parameters.push(parameter);
            rest = after;
        }
        let result = &rest[1..];
        (parameters.len() <= 255 && (result == "V" || is_field_descriptor(result)))
            .then_some(Signature { parameters, result })
    }

    /// The kinds of the arguments, the receiver first if there is one.
    pub fn arguments(&self, has_receiver: bool) -> SmallVec<[Kind; 16]> {
        let declared = self.parameters.iter().filter_map(|parameter| Kind::of(parameter));
        has_receiver.then_some(Kind::Ref).into_iter().chain(declared).collect()
    }
}
