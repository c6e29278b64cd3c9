//! Mirrors and string literals. They count as having always existed, so filling one in changes no state.

use interleaf_classfile::Constant;
use interleaf_classfile::arithmetic::Word;
use interleaf_scheduler::Fault;

use super::{Header, Initialization, LockWord, Objects, encode};
use crate::ids::{ClassId, Ref};
use crate::location::Site;
use crate::program::layout::{HEADER_WORDS, array_words, mirror};
use crate::program::{Class, Shape};

pub struct Eternal<'a, 'p>(pub(super) &'a mut Objects<'p>);

impl Eternal<'_, '_> {
    /// The interned string with this content.
    pub fn literal(&mut self, text: &[u16]) -> Result<Ref, Fault> {
        self.string(text, true)
    }

    /// The same object each time, but not the literal.
    pub fn kept(&mut self, text: &str) -> Result<Ref, Fault> {
        self.string(&Vec::from_iter(text.encode_utf16()), false)
    }

    fn string(&mut self, text: &[u16], is_interned: bool) -> Result<Ref, Fault> {
        let (program, known) = (self.0.program, &self.0.program.known);
        let (bytes, is_wide) = encode(text);
        let string_words = program.class(known.string).instance_words;
        let string = program.reserve_string(
            text,
            is_interned,
            string_words + array_words(bytes.len() as u32, 1) as u32,
        )?;
        if self.fill_in_header(string, known.string, Site::LITERAL, &bytes) {
            let value = Ref(string.0 + string_words);
            self.fill_in_header(value, known.bytes, Site::LITERAL, &[]);
            let heap = &mut self.0.heap;
            heap.fill_in(value, HEADER_WORDS, bytes.len() as u64);
            heap.fill_bytes(value, &bytes);
            heap.fill_in(string, known.string_value, value.word());
            heap.fill_in(string, known.string_coder, is_wide.into());
        }
        Ok(string)
    }

    pub fn interned(&mut self, text: &str) -> Result<Ref, Fault> {
        self.literal(&text.encode_utf16().collect::<Vec<_>>())
    }

    /// The `Class` object.
    #[inline]
    pub fn mirror(&mut self, class: &Class) -> Result<Ref, Fault> {
        if self.0.heap.get(class.mirror, 0) == 0 { self.fill_in_mirror(class) } else { Ok(class.mirror) }
    }

    /// For one that names no class.
    pub fn constant(&mut self, constant: &Constant) -> Result<u64, Fault> {
        match constant {
            Constant::String(text) => Ok(self.literal(text)?.word()),
            _ => constant.bits().ok_or_else(|| {
                Fault::BadInput("a constant is of the wrong kind. Compile all classes again.".into())
            }),
        }
    }

    /// For a class that has nothing of its own to run, once that is so in every state.
    pub fn mark_always_initialized(&mut self, mirror: Ref) {
        self.0.heap.fill_in(mirror, mirror::INIT_STATE, Initialization::AlwaysDone.pack());
    }

    /// The one instance of a generated class without fields. It lives in its mirror's first statics.
    pub fn singleton(&mut self, class: &Class) -> Ref {
        let instance = Ref(class.mirror.0 + mirror::STATICS);
        self.fill_in_header(instance, class.id, class.mirror_site, &[]);
        instance
    }

    /// Begins an object, unless this machine has it already. Its identity hash follows `name`.
    fn fill_in_header(&mut self, object: Ref, class: ClassId, site: Site, name: &[u8]) -> bool {
        let heap = &mut self.0.heap;
        let is_new = heap.get(object, 0) == 0;
        if is_new {
            let hash = (xxhash_rust::xxh3::xxh3_64(name) >> 33) as u32 | 1;
            heap.fill_in(object, 0, Header::new(class, site).0 | Header::SHARED);
            heap.fill_in(object, LockWord::SLOT, LockWord { hash, ..LockWord::default() }.pack());
        }
        is_new
    }

    #[cold]
    fn fill_in_mirror(&mut self, class: &Class) -> Result<Ref, Fault> {
        let (program, mirror) = (self.0.program, class.mirror);
        self.fill_in_header(mirror, program.known.class, class.mirror_site, class.name.as_bytes());
        self.0.heap.fill_in(mirror, mirror::CLASS_ID, class.id.0.into());
        if class.initialized_by.is_none() {
            self.mark_always_initialized(mirror);
        }
        for field in &class.fields {
            if let Some(constant) = &field.constant {
                let value = self.constant(constant)?;
                self.0.heap.fill_in(mirror, field.slot, value);
            }
        }
        if let Shape::Array { component, .. } = class.shape {
            let component = self.mirror(program.class(component))?;
            let slot = program.named_field("java/lang/Class", "componentType")?.slot;
            self.0.heap.fill_in(mirror, slot, component.word());
        }
        Ok(mirror)
    }
}
