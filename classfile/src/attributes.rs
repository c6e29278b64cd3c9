//! The attributes of a class file that reflection and reports read. A malformed one counts as absent.

use noak::reader::cpool::Index;
use noak::reader::{Attribute, AttributeContent, DecodeMany};

use crate::ClassFile;

/// The attributes of a class, field, method or record component.
#[derive(Default)]
pub struct Attributes<'a> {
    file: Option<&'a ClassFile>,
    contents: Vec<(u16, &'a [u8])>,
}

/// A row of `InnerClasses`.
pub struct Nested {
    pub name: String,
    pub outer: Option<String>,
    pub simple_name: Option<String>,
    pub flags: u16,
}

pub struct RecordComponent<'a> {
    pub name: String,
    pub descriptor: String,
    pub attributes: Attributes<'a>,
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn take_number(bytes: &mut &[u8]) -> Option<u16> {
    take(bytes).map(u16::from_be_bytes)
}

pub fn numbers(bytes: &[u8]) -> Vec<u16> {
    bytes.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)).collect()
}

impl<'a> Attributes<'a> {
    fn new(file: &'a ClassFile, attributes: DecodeMany<'a, Attribute<'a>, u16>) -> Self {
        let attributes = attributes.iter().map_while(Result::ok);
        let contents = attributes.map(|attribute| (attribute.name().as_u16(), attribute.content())).collect();
        Attributes { file: Some(file), contents }
    }

    pub fn raw(&self, name: &str) -> Option<&'a [u8]> {
        let pool = self.file?.pool();
        let is_named = |index| {
            let text = Index::<noak::reader::cpool::Utf8<'_>>::new(index).and_then(|index| pool.get(index));
            text.is_ok_and(|text| text.content.as_bytes() == name.as_bytes())
        };
        self.contents.iter().find(|entry| is_named(entry.0)).map(|entry| entry.1)
    }

    pub fn text_at(&self, index: u16) -> Option<String> {
        self.file?.text(Index::new(index).ok()?).ok()
    }

    fn class_at(&self, index: u16) -> Option<String> {
        self.file?.class_name(Index::new(index).ok()?).ok()
    }

    pub fn signature(&self) -> Option<String> {
        self.text_at(take_number(&mut self.raw("Signature")?)?)
    }

    /// The names in an attribute that is a count and that many classes.
    pub fn classes(&self, name: &str) -> Option<Vec<String>> {
        numbers(self.raw(name)?).into_iter().skip(1).map(|index| self.class_at(index)).collect()
    }

    pub fn nest_host(&self) -> Option<String> {
        self.class_at(take_number(&mut self.raw("NestHost")?)?)
    }

    /// For a local or anonymous class: the class around it, and the name and descriptor of the method if any.
    pub fn enclosure(&self) -> Option<(String, Option<(String, String)>)> {
        let [class, method] = numbers(self.raw("EnclosingMethod")?)[..] else { return None };
        let method = Index::new(method).ok().and_then(|index| self.file?.name_and_type(index).ok());
        Some((self.class_at(class)?, method))
    }

    pub fn nested_classes(&self) -> Vec<Nested> {
        let table = numbers(self.raw("InnerClasses").and_then(|table| table.get(2..)).unwrap_or_default());
        let row = |&[name, outer, simple_name, flags]: &[u16; 4]| {
            let (outer, simple_name) = (self.class_at(outer), self.text_at(simple_name));
            Some(Nested { name: self.class_at(name)?, outer, simple_name, flags })
        };
        table.as_chunks().0.iter().filter_map(row).collect()
    }

    /// From the attributes of a module.
    pub fn providers(&self, service: &str) -> Option<Vec<String>> {
        let bytes = &mut self.raw("Module")?.get(6..)?;
        let take_list = |bytes: &mut &[u8], row_bytes: usize| {
            let count = usize::from(take_number(bytes)?);
            bytes.split_off(..count * row_bytes).map(numbers)
        };
        let _requires = take_list(bytes, 6)?;
        for _exports_and_opens in 0..2 {
            for _ in 0..take_number(bytes)? {
                take::<4>(bytes).and(take_list(bytes, 2))?;
            }
        }
        let _uses = take_list(bytes, 2)?;
        let provisions =
            (0..take_number(bytes)?).map_while(|_| Some((take_number(bytes)?, take_list(bytes, 2)?)));
        let mut wanted =
            provisions.filter(|clause| self.class_at(clause.0).is_some_and(|name| name == service));
        wanted.next()?.1.into_iter().map(|index| self.class_at(index)).collect()
    }

    pub fn record_components(&self) -> Option<Vec<RecordComponent<'a>>> {
        let bytes = &mut self.raw("Record")?;
        let component = |bytes: &mut &'a [u8]| {
            let (name, descriptor) = (self.text_at(take_number(bytes)?)?, self.text_at(take_number(bytes)?)?);
            let mut contents = Vec::new();
            for _ in 0..take_number(bytes)? {
                let (name, length) = (take_number(bytes)?, u32::from_be_bytes(take(bytes)?));
                contents.push((name, bytes.split_off(..length as usize)?));
            }
            Some(RecordComponent { name, descriptor, attributes: Attributes { file: self.file, contents } })
        };
        (0..take_number(bytes)?).map(|_| component(bytes)).collect()
    }
}

impl ClassFile {
    pub fn attributes(&self) -> Attributes<'_> {
        Attributes::new(self, self.parsed().class.attributes())
    }

    /// For each field, in order.
    pub fn field_attributes(&self) -> impl Iterator<Item = Attributes<'_>> {
        let fields = self.parsed().class.fields().iter().map_while(Result::ok);
        fields.map(|field| Attributes::new(self, field.attributes()))
    }

    pub fn method_attributes(&self, method: usize) -> Attributes<'_> {
        Attributes::new(self, self.parsed().methods[method].attributes())
    }

    /// `None` unless the class was compiled with `-g`.
    pub fn local_variables(&self, method: usize) -> Option<Vec<LocalVariable>> {
        let attributes = self.parsed().methods[method].attributes();
        let AttributeContent::Code(code) = self.attribute(attributes, "Code").ok()?? else { return None };
        let attributes = Attributes::new(self, code.attributes());
        let variable = |&[start, length, name, descriptor, slot]: &[u16; 5]| {
            let (name, descriptor) = (attributes.text_at(name)?.into(), attributes.text_at(descriptor)?);
            Some(LocalVariable { name, descriptor, slot, start, length })
        };
        let table = numbers(attributes.raw("LocalVariableTable")?.get(2..)?);
        Some(table.as_chunks().0.iter().filter_map(variable).collect())
    }
}

pub struct LocalVariable {
    pub name: std::sync::Arc<str>,
    pub descriptor: String,
    pub slot: u16,
    start: u16,
    length: u16,
}

impl LocalVariable {
    /// At an offset into its method's code.
    pub fn is_in_scope(&self, offset: u16) -> bool {
        offset.checked_sub(self.start).is_some_and(|offset| offset < self.length)
    }
}
