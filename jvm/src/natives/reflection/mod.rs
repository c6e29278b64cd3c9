//! Core reflection. Access checks, generic types and annotations are the library's own code, on this data.

pub mod classes;
pub mod members;

use crate::code::arithmetic::Word;
use crate::machine::{Flow, Machine, Ref, Stop};
use crate::program::Class;

/// The class through which the machine's Java code asks about classes.
const META: &str = "interleaf/vm/Meta";

impl<'p> Machine<'p> {
    pub(crate) fn interned(&mut self, text: &str) -> Flow<Ref> {
        Ok(self.literal(&text.encode_utf16().collect::<Vec<_>>())?)
    }

    fn interned_or_null(&mut self, text: Option<String>) -> Flow<u64> {
        text.map_or(Ok(0), |text| Ok(self.interned(&text)?.word()))
    }

    fn bytes_or_null(&mut self, bytes: Option<&[u8]>) -> Flow<u64> {
        bytes.map_or(Ok(0), |bytes| Ok(self.new_bytes(bytes)?.word()))
    }

    /// A class that a class file mentions. Programs probe for optional ones, so a missing one is their error.
    fn mentioned(&mut self, name: &str) -> Flow<Ref> {
        let class = self.program.find_class(name)?;
        Ok(self.mirror(class.ok_or_else(|| Stop::raise("java/lang/NoClassDefFoundError", name))?)?)
    }

    fn mentioned_array(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Flow<u64> {
        let mirrors: Vec<_> =
            names.into_iter().map(|name| self.mentioned(name.as_ref())).collect::<Flow<_>>()?;
        Ok(self.new_ref_array("java/lang/Class", &mirrors)?.word())
    }

    /// Loads a class, and has it initialised before the native goes on.
    pub(crate) fn initialized(&mut self, name: &str) -> Flow<&'p Class> {
        let class = self.program.load(name)?;
        let mirror = self.mirror(class)?;
        self.require_initialized(mirror).and(Ok(class))
    }

    /// An instance with these values, in those of the fields that this JDK has.
    fn new_filled(&mut self, class: &Class, values: &[(&str, u64)]) -> Ref {
        let object = self.new_object(class, class.mirror_site);
        for &(name, value) in values {
            if let Some(field) = class.declared_field(name) {
                self.heap.set(object, field.slot, value, field.holds_ref());
            }
        }
        object
    }
}
