//! The user's classes after a search: which there are, and what of them was reached.

use std::collections::BTreeMap;
use std::sync::Arc;

use interleaf_classfile::{
    AccessFlags, Bytecode, ClassFile, Insn, MethodDefinition, Origin, Probe, add_probes,
};

use super::Program;
use crate::ids::ClassId;

/// A class on the class path that the program loaded, or might have.
pub struct UsersClass {
    /// With dots.
    pub name: String,
    /// It is in a folder or in the main class's jar, and so is not just a library that the program uses.
    pub is_own: bool,
    pub(crate) id: Option<ClassId>,
    pub(crate) file: Arc<ClassFile>,
}

/// A method with code that somebody wrote.
pub(crate) struct WrittenMethod {
    /// In its class file.
    pub index: usize,
    pub definition: MethodDefinition,
    pub bytecode: Bytecode,
}

pub struct MethodCoverage {
    pub name: String,
    pub descriptor: String,
    pub probes: Vec<ProbeResult>,
}

#[derive(Clone, Copy)]
pub struct ProbeResult {
    pub probe: Probe,
    /// 0 if unknown.
    pub line: u16,
    pub is_reached: bool,
}

impl UsersClass {
    /// Such as `Main.java`, or `Main.class` if the compiler left that out.
    pub fn file_name(&self) -> String {
        let simple_name = self.name.rsplit('.').next().unwrap_or_default();
        self.file.source_file().unwrap_or_else(|| format!("{simple_name}.class"))
    }

    /// A corrupt method is left out: it would have ended the search if it had mattered.
    pub(crate) fn written_methods(&self) -> impl Iterator<Item = WrittenMethod> {
        let methods = self.file.definition().map(|class| class.methods).unwrap_or_default();
        methods.into_iter().enumerate().filter_map(|(index, definition)| {
            let bytecode = self.file.decode(index).ok()??;
            (!is_compilers(&definition, &bytecode)).then_some(WrittenMethod { index, definition, bytecode })
        })
    }

    /// The classes that its constant pool names, with slashes.
    fn references(&self) -> impl Iterator<Item = String> {
        self.file.named_classes().filter(|name| !name.starts_with("java/") && !name.starts_with('['))
    }
}

fn is_compilers(method: &MethodDefinition, bytecode: &Bytecode) -> bool {
    match method.name.as_str() {
        "<init>" if matches!(bytecode.insns[..], [Insn::Load(..), Insn::Invoke(..), Insn::Return(_)]) => true,
        "<clinit>" => method.body.only_sets_assertions().is_some(),
        name => method.flags.contains(AccessFlags::SYNTHETIC) && !name.starts_with("lambda$"),
    }
}

impl Program {
    /// By name: the user's loaded classes, and those that their own ones name but never loaded, such as
    /// the class of a thread that never started.
    pub fn users_classes(&self, main_class: &str) -> Vec<UsersClass> {
        let main_jar = self.on_class_path(&main_class.replace('.', "/")).and_then(|(_, jar)| jar);
        let describe = |name: &str, id, file, jar: Option<usize>| UsersClass {
            name: name.replace('/', "."),
            is_own: jar.is_none() || jar == main_jar,
            id,
            file,
        };
        let mut classes = BTreeMap::new();
        for class in self.classes().filter(|class| class.origin == Origin::User && class.scope.is_none()) {
            let found = class.file.clone().zip(self.on_class_path(&class.name));
            let described = found.map(|(file, (_, jar))| describe(&class.name, Some(class.id), file, jar));
            classes.insert(class.name.clone(), described);
        }
        let own = classes.values().flatten().filter(|class| class.is_own);
        let mut pending: Vec<_> = own.flat_map(UsersClass::references).collect();
        while let Some(name) = pending.pop() {
            classes.entry(name).or_insert_with_key(|name| {
                let (bytes, jar) = self.on_class_path(name)?;
                let class = describe(name, None, ClassFile::parse(bytes, Origin::User).ok()?, jar);
                let nested = format!("{name}$");
                pending.extend(class.references().filter(|other| other.starts_with(&nested)));
                Some(class)
            });
        }
        classes.into_values().flatten().collect()
    }

    /// The probes of each method, as far as [`crate::Settings::probing`] goes.
    pub fn coverage(&self, class: &UsersClass) -> Vec<MethodCoverage> {
        let cover = |WrittenMethod { index, definition, mut bytecode }| {
            add_probes(&mut bytecode, self.settings.probing);
            let mut lines = BTreeMap::new();
            for (insn, point) in bytecode.insns.iter().zip(&bytecode.points) {
                if let Insn::Probe(probe) = *insn {
                    lines.insert(probe, point.line);
                }
            }
            let result = |(probe, line)| ProbeResult {
                probe,
                line,
                is_reached: self.has_reached(class, index, probe),
            };
            let probes = lines.into_iter().map(result).collect();
            MethodCoverage { name: definition.name, descriptor: definition.descriptor, probes }
        };
        class.written_methods().map(cover).collect()
    }

    pub(crate) fn has_reached(&self, class: &UsersClass, method: usize, probe: Probe) -> bool {
        class.id.is_some_and(|id| self.activity.has_reached(id, method, probe))
    }
}
