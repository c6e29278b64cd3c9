//! The classes that a program defines as it runs, and what the names in them mean.
//!
//! Whether a loader has defined a class is part of the state, which `interleaf.vm.Loaders` keeps. The class itself is
//! not: every path that defines the same bytes in the same loader gets the same class, so that its code is linked once.
//! That is right only if each name in it means the same on all those paths. This is checked, and a program for which it
//! does not hold is refused.

use std::sync::OnceLock;

use interleaf_classfile::descriptor::{class_name, element_name};
use interleaf_classfile::{AccessFlags, Definition, FieldAccess, Insn};
use interleaf_scheduler::Fault;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::load::{Loader, Naming};
use super::{Class, Program, Shape, Unloadable, locked};
use crate::ids::ClassId;

/// The number of the JVM's own loaders, which share one name space. The program's are counted from 1.
pub const BUILT_IN_LOADER: u32 = 0;

/// The meanings of the names in one class. A name without one is looked for in the JDK and on the class path.
pub struct Bindings {
    pub loader: u32,
    /// No other class can name it.
    pub is_hidden: bool,
    /// Sorted.
    names: Vec<String>,
    /// For each name. `None` if the loader has no such class.
    classes: Vec<OnceLock<Option<ClassId>>>,
}

impl Bindings {
    /// The names of a class file that a loader decides on, sorted. Only the JDK may define classes in `java`.
    pub fn names_in(class: &Definition) -> Vec<String> {
        let names = class.file.iter().flat_map(|file| file.mentioned_classes());
        names.filter(|name| !name.starts_with("java/") && *name != class.name).collect()
    }

    /// The index of a class or array's element, if the loader must be asked for it before it is used.
    pub fn to_ask_for(&self, name: &str) -> Option<usize> {
        self.index_of(element_name(name)).filter(|_| self.loader != BUILT_IN_LOADER)
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.names.binary_search_by_key(&name, String::as_str).ok()
    }

    /// Fails if the name has meant something else on another path.
    pub fn bind(&self, index: usize, class: Option<ClassId>) -> Result<(), Fault> {
        let is_same = *self.classes[index].get_or_init(|| class) == class;
        if is_same { Ok(()) } else { Err(ambiguous(&self.names[index])) }
    }
}

fn ambiguous(name: &str) -> Fault {
    Fault::Unsupported(format!(
        "the name {} stands for different classes in different executions. Define and use that class \
         before the first thread starts, and in the same way each time.",
        name.replace('/', ".")
    ))
}

/// The loader, the number of a hidden class, the hash of the bytes, and what some of the names are known to mean.
type Identity = (u32, Option<u32>, u128, Vec<Option<ClassId>>);

#[derive(Default)]
pub(super) struct Definitions {
    classes: FxHashMap<Identity, ClassId>,
    /// Those of the built-in loaders, which classes from files can name too.
    published: FxHashMap<String, Published>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Published {
    Unused(ClassId),
    Used(ClassId),
    Ambiguous,
}

/// Before Java 9, any method of a class may write its final statics, and generators of classes make use of that.
fn with_true_finals(mut class: Definition) -> Definition {
    let Some(file) = class.file.as_ref().filter(|file| file.release() < 9) else { return class };
    let methods = class.methods.iter().enumerate().filter(|(_, method)| method.name != "<clinit>");
    for insn in methods.filter_map(|(index, _)| file.decode(index).ok()?).flat_map(|code| code.insns) {
        if let Insn::Field(FieldAccess::PutStatic, written) = insn
            && written.class == class.name
        {
            let fields = class.fields.iter_mut().filter(|field| field.name == written.name);
            fields.for_each(|field| field.flags.remove(AccessFlags::FINAL));
        }
    }
    class
}

impl Program {
    /// `known` has an entry for each of [`Bindings::names_in`]. A hidden class has a number of its own.
    pub(crate) fn define(
        &self,
        definition: Definition,
        (loader, hidden): (u32, Option<u32>),
        known: Vec<Option<ClassId>>,
    ) -> Result<&Class, Unloadable> {
        let bytes = definition.file.as_ref().map(|file| file.bytes()).unwrap_or_default();
        let (key, tables) = ((loader, hidden, xxh3_128(bytes), known), &mut locked(&self.loader));
        if let Some(&id) = tables.definitions.classes.get(&key) {
            return Ok(self.class(id));
        }
        let settled = |class: &Option<ClassId>| class.map_or_else(OnceLock::new, |id| Some(id).into());
        let (names, classes) = (Bindings::names_in(&definition), key.3.iter().map(settled).collect());
        let bindings = Bindings { loader, is_hidden: hidden.is_some(), names, classes };
        let class = self.link(
            tables,
            self.fit(with_true_finals(definition))?,
            Shape::Instance,
            Naming::Own(bindings),
        )?;
        if loader == BUILT_IN_LOADER && hidden.is_none() {
            let entry = tables.definitions.published.entry(class.name.clone());
            match entry.or_insert(Published::Unused(class.id)) {
                Published::Used(_) => return Err(ambiguous(&class.name).into()),
                other if *other != Published::Unused(class.id) => *other = Published::Ambiguous,
                _ => {}
            }
        }
        tables.definitions.classes.insert(key, class.id);
        Ok(class)
    }

    pub(crate) fn bindings_of(&self, class: &Class) -> Option<&Bindings> {
        self.class(class.scope?).bindings.as_ref()
    }

    /// The class that `name` means in the code of `host`.
    pub(crate) fn find_from<'p>(
        &'p self,
        host: Option<&'p Class>,
        name: &str,
    ) -> Result<&'p Class, Unloadable> {
        let Some((host, scope)) = host.and_then(|host| Some((host, self.class(host.scope?)))) else {
            return self.look_up(&mut locked(&self.loader), None, name);
        };
        if let Some(component) = name.strip_prefix('[') {
            return Ok(self.array_class(self.find_from(Some(host), class_name(component))?)?);
        }
        let mut own = host.ancestors.iter().map(|&id| self.class(id)).chain([scope]);
        match own.find(|class| class.name == name) {
            Some(class) => Ok(class),
            None => self.look_up(&mut locked(&self.loader), scope.bindings.as_ref(), name),
        }
    }

    pub(crate) fn load_from<'p>(&'p self, host: &'p Class, name: &str) -> Result<&'p Class, Fault> {
        self.find_from(Some(host), name).map_err(|cause| self.explain(cause))
    }

    pub(super) fn look_up(
        &self,
        loader: &mut Loader,
        bindings: Option<&Bindings>,
        name: &str,
    ) -> Result<&Class, Unloadable> {
        let missing = || Unloadable::Missing(name.into());
        if let Some(class) = bindings.and_then(|known| known.classes[known.index_of(name)?].get()) {
            return class.map(|id| self.class(id)).ok_or_else(missing);
        } else if let Some(class) = self.find(loader, name)? {
            return Ok(class);
        } else if let Some(component) = name.strip_prefix('[').filter(|rest| !rest.is_empty()) {
            let component = self.look_up(loader, bindings, class_name(component))?;
            return Ok(self.make_array(loader, component)?);
        }
        let published = loader.definitions.published.get_mut(name).ok_or_else(missing)?;
        let (Published::Unused(id) | Published::Used(id)) = *published else {
            return Err(ambiguous(name).into());
        };
        *published = Published::Used(id);
        Ok(self.class(id))
    }
}
