//! A parsed class file, and its constant pool in our own terms.

use std::collections::BTreeSet;
use std::sync::Arc;

use noak::MStr;
use noak::reader::cpool::{self, ConstantPool, Index, Item};
use noak::reader::{Attribute, AttributeContent, DecodeMany};

use crate::descriptor::{classes_in, is_field_descriptor};
use crate::{
    Body, Bytecode, CallSite, Constant, Definition, FieldDefinition, Kind, Member, MethodDefinition, Origin,
    overlay,
};

/// Why a class file cannot be used.
pub type Malformed = Box<dyn std::error::Error + Send + Sync>;

/// Dynamic constants may nest this deep.
const MAX_CONSTANT_DEPTH: u32 = 8;

/// What a class's members, or one method's code, may take in memory. Constants are copied to each use.
const MAX_EXPANDED_BYTES: usize = 64 << 20;

/// Counts towards [`MAX_EXPANDED_BYTES`].
#[derive(Default)]
pub(crate) struct Expansion(std::cell::Cell<usize>);

impl Expansion {
    pub fn admit<T>(&self, value: T, bytes: impl FnOnce(&T) -> usize) -> Result<T, Malformed> {
        self.0.set(self.0.get() + size_of::<T>() + bytes(&value));
        if self.0.get() > MAX_EXPANDED_BYTES {
            return Err(format!("its constants expand to more than {} MiB", MAX_EXPANDED_BYTES >> 20).into());
        }
        Ok(value)
    }
}

pub(crate) struct Parsed<'a> {
    pub class: noak::reader::Class<'a>,
    pub methods: Vec<noak::reader::Method<'a>>,
}

self_cell::self_cell!(
    struct Cell {
        owner: Vec<u8>,
        #[covariant]
        dependent: Parsed,
    }
);

pub struct ClassFile {
    cell: Cell,
    origin: Origin,
}

impl ClassFile {
    pub fn parse(bytes: Vec<u8>, origin: Origin) -> Result<Arc<Self>, Malformed> {
        let cell = Cell::try_new(bytes, |bytes| {
            let class = noak::reader::Class::new(bytes)?;
            let methods = class.methods().iter().collect::<Result<_, _>>()?;
            Ok::<_, Malformed>(Parsed { class, methods })
        })?;
        Ok(Arc::new(ClassFile { cell, origin }))
    }

    pub fn bytes(&self) -> &[u8] {
        self.cell.borrow_owner()
    }

    pub fn is_overlay(&self) -> bool {
        self.origin == Origin::Runtime
    }

    pub(crate) fn parsed(&self) -> &Parsed<'_> {
        self.cell.borrow_dependent()
    }

    pub(crate) fn pool(&self) -> &ConstantPool<'_> {
        self.parsed().class.pool()
    }

    /// The Java release that the file needs.
    pub fn release(&self) -> u16 {
        self.parsed().class.version().major.saturating_sub(44)
    }

    /// The minor version in the upper half, and the major one in the lower.
    pub fn version(&self) -> u32 {
        let version = self.parsed().class.version();
        u32::from(version.minor) << 16 | u32::from(version.major)
    }

    /// The code of the method at this index, unless it has none.
    pub fn decode(&self, method: usize) -> Result<Option<Bytecode>, Malformed> {
        crate::decode::decode(self, method)
    }

    pub fn method_index(&self, name: &str, descriptor: &str) -> Option<usize> {
        let reads = |index, text: &str| self.text(index).is_ok_and(|found| found == text);
        let mut methods = self.parsed().methods.iter();
        methods.position(|method| reads(method.name(), name) && reads(method.descriptor(), descriptor))
    }

    /// The classes that the constant pool names, with slashes.
    pub fn named_classes(&self) -> impl Iterator<Item = String> {
        self.pool().iter().filter_map(|item| match item {
            Item::Class(class) => self.text(class.name).ok(),
            _ => None,
        })
    }

    /// Those, and the classes in its descriptors. An array counts as its element.
    pub fn mentioned_classes(&self) -> BTreeSet<String> {
        let mut classes: BTreeSet<_> = self.named_classes().filter(|name| !name.starts_with('[')).collect();
        for item in self.pool().iter() {
            if let Item::Utf8(text) = item {
                classes.extend(classes_in(text.content.to_str().unwrap_or_default()).map(str::to_owned));
            }
        }
        classes
    }

    /// The bits of the number at this index of the constant pool.
    pub fn number(&self, index: u16) -> Option<u64> {
        self.nested_constant(index, 0).ok()?.bits()
    }

    pub fn definition(self: &Arc<Self>) -> Result<Definition, Malformed> {
        let Parsed { class, methods } = self.parsed();
        let expansion = Expansion::default();
        let field_bytes = |field: &FieldDefinition| {
            field.name.len() + field.descriptor.len() + field.constant.as_ref().map_or(0, Constant::bytes)
        };
        let method = |(index, method): (usize, &noak::reader::Method<'_>)| {
            let method = MethodDefinition {
                name: self.text(method.name())?,
                descriptor: self.text(method.descriptor())?,
                flags: method.access_flags(),
                body: Body::File(self.clone(), index),
                is_injected: false,
            };
            expansion.admit(method, |method| method.name.len() + method.descriptor.len())
        };
        Ok(Definition {
            name: self.class_name(class.this_class())?,
            origin: self.origin,
            flags: class.access_flags(),
            superclass: class.super_class().map(|index| self.class_name(index)).transpose()?,
            interfaces: class
                .interfaces()
                .iter()
                .map(|index| expansion.admit(self.class_name(index?)?, String::len))
                .collect::<Result<_, _>>()?,
            fields: class
                .fields()
                .iter()
                .map(|field| expansion.admit(self.field(&field?)?, field_bytes))
                .collect::<Result<_, _>>()?,
            methods: methods.iter().enumerate().map(method).collect::<Result<_, Malformed>>()?,
            file: Some(self.clone()),
        })
    }

    fn field<'a>(&'a self, field: &noak::reader::Field<'a>) -> Result<FieldDefinition, Malformed> {
        let descriptor = self.field_descriptor(field.descriptor())?;
        let constant = match self.attribute(field.attributes(), "ConstantValue")? {
            Some(AttributeContent::ConstantValue(constant)) => Some(self.constant(constant.value())?),
            _ => None,
        };
        if constant.as_ref().is_some_and(|constant| Some(constant.kind()) != Kind::of(&descriptor)) {
            return Err("a field's constant has the wrong type".into());
        }
        let name = self.text(field.name())?;
        Ok(FieldDefinition { name, descriptor, flags: field.access_flags(), constant, is_injected: false })
    }

    pub fn source_file(&self) -> Option<String> {
        match self.attribute(self.parsed().class.attributes(), "SourceFile").ok()?? {
            AttributeContent::SourceFile(source) => self.text(source.source_file()).ok(),
            _ => None,
        }
    }

    pub(crate) fn raw_attribute<'a>(
        &'a self,
        attributes: DecodeMany<'a, Attribute<'a>, u16>,
        name: &str,
    ) -> Result<Option<Attribute<'a>>, Malformed> {
        for attribute in attributes.iter() {
            let attribute = attribute?;
            if self.pool().get(attribute.name())?.content.as_bytes() == name.as_bytes() {
                return Ok(Some(attribute));
            }
        }
        Ok(None)
    }

    pub(crate) fn attribute<'a>(
        &'a self,
        attributes: DecodeMany<'a, Attribute<'a>, u16>,
        name: &str,
    ) -> Result<Option<AttributeContent<'a>>, Malformed> {
        let attribute = self.raw_attribute(attributes, name)?;
        Ok(attribute.map(|attribute| attribute.read_content(self.pool())).transpose()?)
    }

    /// A name or descriptor.
    pub(crate) fn text(&self, index: Index<cpool::Utf8<'_>>) -> Result<String, Malformed> {
        let content = self.pool().get(Index::<cpool::Utf8<'_>>::new(index.as_u16())?)?.content;
        let text = content.to_str().map_or_else(|| content.chars_lossy().collect(), String::from);
        Ok(if self.origin == Origin::Runtime { overlay::real_names(text) } else { text })
    }

    pub fn units(&self, index: u16) -> Result<Vec<u16>, Malformed> {
        Ok(utf16(self.pool().get(Index::<cpool::Utf8<'_>>::new(index)?)?.content))
    }

    pub(crate) fn field_descriptor(&self, index: Index<cpool::Utf8<'_>>) -> Result<String, Malformed> {
        let text = self.text(index)?;
        if is_field_descriptor(&text) { Ok(text) } else { Err(format!("`{text}` is not a type").into()) }
    }

    pub(crate) fn class_name<'a>(&'a self, index: Index<cpool::Class<'a>>) -> Result<String, Malformed> {
        self.text(self.pool().get(index)?.name)
    }

    pub(crate) fn member(&self, index: u16) -> Result<Member, Malformed> {
        let (class, name_and_type) = match self.pool().get(Index::<Item<'_>>::new(index)?)? {
            Item::FieldRef(member) => (member.class, member.name_and_type),
            Item::MethodRef(member) => (member.class, member.name_and_type),
            Item::InterfaceMethodRef(member) => (member.class, member.name_and_type),
            _ => return Err(format!("constant {index} is not a field or method").into()),
        };
        let (name, descriptor) = self.name_and_type(name_and_type)?;
        Ok(Member { class: self.class_name(class)?, name, descriptor })
    }

    pub(crate) fn name_and_type<'a>(
        &'a self,
        index: Index<cpool::NameAndType<'a>>,
    ) -> Result<(String, String), Malformed> {
        let pair = self.pool().get(index)?;
        Ok((self.text(pair.name)?, self.text(pair.descriptor)?))
    }

    pub(crate) fn constant(&self, index: Index<Item<'_>>) -> Result<Constant, Malformed> {
        self.nested_constant(index.as_u16(), 0)
    }

    fn nested_constant(&self, index: u16, depth: u32) -> Result<Constant, Malformed> {
        Ok(match self.pool().get(Index::<Item<'_>>::new(index)?)? {
            Item::Integer(number) => Constant::Int(number.value),
            Item::Long(number) => Constant::Long(number.value),
            Item::Float(number) => Constant::Float(number.value),
            Item::Double(number) => Constant::Double(number.value),
            Item::String(string) => Constant::String(utf16(self.pool().get(string.string)?.content)),
            Item::Class(class) => Constant::Class(self.text(class.name)?),
            Item::MethodType(method) => Constant::MethodType(self.text(method.descriptor)?),
            Item::MethodHandle(handle) => {
                Constant::MethodHandle(handle.kind, Box::new(self.member(handle.reference.as_u16())?))
            }
            Item::Dynamic(dynamic) if depth < MAX_CONSTANT_DEPTH => {
                let mut site =
                    self.call_site(dynamic.bootstrap_method_attr, dynamic.name_and_type, depth + 1)?;
                site.descriptor.insert_str(0, "()");
                site.constant = Some(index);
                Constant::Dynamic(Box::new(site))
            }
            _ => return Err(format!("constant {index} cannot be loaded").into()),
        })
    }

    pub(crate) fn call_site<'a>(
        &'a self,
        bootstrap: u16,
        name_and_type: Index<cpool::NameAndType<'a>>,
        depth: u32,
    ) -> Result<CallSite, Malformed> {
        let Some(AttributeContent::BootstrapMethods(table)) =
            self.attribute(self.parsed().class.attributes(), "BootstrapMethods")?
        else {
            return Err("the bootstrap methods are missing".into());
        };
        let entry = table.methods().iter().nth(bootstrap.into()).ok_or("a bootstrap method is missing")??;
        let expansion = Expansion::default();
        let argument = |index: Index<Item<'_>>| {
            expansion.admit(self.nested_constant(index.as_u16(), depth)?, Constant::bytes)
        };
        let arguments = entry.arguments().iter().map(|index| argument(index?));
        let (name, descriptor) = self.name_and_type(name_and_type)?;
        Ok(CallSite {
            constant: None,
            bootstrap: self.member(self.pool().get(entry.method_ref())?.reference.as_u16())?,
            arguments: arguments.collect::<Result<_, _>>()?,
            name,
            descriptor,
        })
    }
}

/// Keeps lone surrogates, which a Rust string cannot hold.
fn utf16(text: &MStr) -> Vec<u16> {
    let mut units = Vec::with_capacity(text.len());
    for character in text.chars() {
        match character {
            Ok(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            Err(surrogate) => units.push(surrogate as u16),
        }
    }
    units
}
