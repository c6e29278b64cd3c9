//! The annotations that interleaf itself reads. Those that a program reads are parsed by the JDK's code.

use noak::reader::attributes::annotations::{self, ElementValue};
use noak::reader::{Attribute, AttributeContent, DecodeMany};

use crate::{ClassFile, Malformed};

/// The reader recurses as deep as annotations and arrays nest. A member with more bytes that could open one
/// counts as having no annotations.
const MAX_OPENINGS: usize = 700;

/// Values that lie deeper than this are not read.
const MAX_DEPTH: u32 = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotation {
    /// The descriptor of its type.
    pub descriptor: String,
    values: Vec<(String, AnnotationValue)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AnnotationValue {
    /// A boolean too.
    Int(i32),
    /// A string, the name of an enum's constant or the descriptor of a class.
    Text(String),
    Annotation(Annotation),
    Array(Vec<AnnotationValue>),
    Other,
}

impl Annotation {
    /// `None` if the element has its default value.
    pub fn value(&self, element: &str) -> Option<&AnnotationValue> {
        self.values.iter().find(|(name, _)| name == element).map(|(_, value)| value)
    }

    pub fn int(&self, element: &str) -> Option<i32> {
        if let AnnotationValue::Int(value) = self.value(element)? { Some(*value) } else { None }
    }

    pub fn text(&self, element: &str) -> Option<&str> {
        self.value(element)?.as_text()
    }

    pub fn array(&self, element: &str) -> Option<&[AnnotationValue]> {
        if let AnnotationValue::Array(values) = self.value(element)? { Some(values) } else { None }
    }
}

impl AnnotationValue {
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_annotation(&self) -> Option<&Annotation> {
        if let Self::Annotation(annotation) = self { Some(annotation) } else { None }
    }
}

/// Unreadable annotations count as none.
impl ClassFile {
    pub fn class_annotations(&self) -> Vec<Annotation> {
        self.annotations(self.parsed().class.attributes()).unwrap_or_default()
    }

    /// For each field, in order.
    pub fn field_annotations(&self) -> impl Iterator<Item = Vec<Annotation>> {
        let fields = self.parsed().class.fields().iter().map_while(Result::ok);
        fields.map(|field| self.annotations(field.attributes()).unwrap_or_default())
    }

    /// For each method, in order.
    pub fn method_annotations(&self) -> impl Iterator<Item = Vec<Annotation>> {
        self.parsed().methods.iter().map(|method| self.annotations(method.attributes()).unwrap_or_default())
    }

    /// For each parameter of the method at this index. It is empty if none of them has any.
    pub fn parameter_annotations(&self, method: usize) -> Vec<Vec<Annotation>> {
        let attributes = self.parsed().methods[method].attributes();
        let content = self.shallow_attribute(attributes, "RuntimeVisibleParameterAnnotations");
        let Ok(Some(AttributeContent::RuntimeVisibleParameterAnnotations(list))) = content else {
            return Vec::new();
        };
        let lists = list.parameters().iter().map(|parameter| {
            parameter?.annotations().iter().map(|annotation| self.annotation(&annotation?, 0)).collect()
        });
        lists.collect::<Result<_, Malformed>>().unwrap_or_default()
    }

    fn shallow_attribute<'a>(
        &'a self,
        attributes: DecodeMany<'a, Attribute<'a>, u16>,
        name: &str,
    ) -> Result<Option<AttributeContent<'a>>, Malformed> {
        let openings = |bytes: &[u8]| bytes.iter().filter(|byte| matches!(byte, b'@' | b'[')).count();
        let attribute = self
            .raw_attribute(attributes, name)?
            .filter(|attribute| openings(attribute.content()) <= MAX_OPENINGS);
        Ok(attribute.map(|attribute| attribute.read_content(self.pool())).transpose()?)
    }

    fn annotations<'a>(
        &'a self,
        attributes: DecodeMany<'a, Attribute<'a>, u16>,
    ) -> Result<Vec<Annotation>, Malformed> {
        match self.shallow_attribute(attributes, "RuntimeVisibleAnnotations")? {
            Some(AttributeContent::RuntimeVisibleAnnotations(list)) => {
                list.annotations().iter().map(|annotation| self.annotation(&annotation?, 0)).collect()
            }
            _ => Ok(Vec::new()),
        }
    }

    fn annotation<'a>(
        &'a self,
        annotation: &annotations::Annotation<'a>,
        depth: u32,
    ) -> Result<Annotation, Malformed> {
        let mut values = Vec::new();
        for pair in annotation.pairs().iter() {
            let pair = pair?;
            values.push((self.text(pair.name())?, self.annotation_value(pair.value(), depth)?));
        }
        Ok(Annotation { descriptor: self.text(annotation.type_())?, values })
    }

    fn annotation_value<'a>(
        &'a self,
        value: ElementValue<'a>,
        depth: u32,
    ) -> Result<AnnotationValue, Malformed> {
        Ok(match value {
            ElementValue::String(text)
            | ElementValue::Class(text)
            | ElementValue::Enum { const_name: text, .. } => AnnotationValue::Text(self.text(text)?),
            ElementValue::Boolean(number) | ElementValue::Int(number) => {
                AnnotationValue::Int(self.pool().get(number)?.value)
            }
            ElementValue::Annotation(inner) if depth < MAX_DEPTH => {
                AnnotationValue::Annotation(self.annotation(&inner, depth + 1)?)
            }
            ElementValue::Array(items) if depth < MAX_DEPTH => AnnotationValue::Array(
                items.iter().map(|item| self.annotation_value(item?, depth + 1)).collect::<Result<_, _>>()?,
            ),
            _ => AnnotationValue::Other,
        })
    }
}
