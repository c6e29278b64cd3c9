//! New code for the methods of a loaded class, as an agent gives it.
//!
//! Which version a class has is part of the state. A machine that has once redefined a method calls it through a
//! *switch* from then on, which runs the code of the current version, or the original where there is none.

use std::sync::Mutex;

use interleaf_classfile::assembler::{Assembler, OBJECT};
use interleaf_classfile::{
    AccessFlags, Body, Bytecode, Constant, Definition, Insn, Invoke, Member, MethodDefinition, Origin,
    Signature,
};
use interleaf_scheduler::Fault;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::{Class, Method, Program, VM, locked};
use crate::ids::{ClassId, MethodId};

#[derive(Default)]
pub(super) struct Versions {
    numbers: Mutex<FxHashMap<(ClassId, u128), u32>>,
    /// For each version, the methods that it changes and their new code.
    changes: boxcar::Vec<FxHashMap<MethodId, MethodId>>,
}

impl Program {
    /// Whether any execution so far has given a class new code.
    pub(super) fn has_redefinitions(&self) -> bool {
        !self.versions.changes.is_empty()
    }

    /// The class file that an agent is given.
    pub(crate) fn file_for_agents(&self, class: &Class) -> Option<Vec<u8>> {
        let file = class.file.as_ref()?;
        if class.origin == Origin::User { Some(file.bytes().into()) } else { file.hollow_copy().ok() }
    }

    /// The number, from 1, of the version with this code. It has the same members as the class.
    pub(crate) fn add_version(&self, class: &Class, new: Definition) -> Result<u32, Fault> {
        let bytes = new.file.as_ref().map(|file| file.bytes()).unwrap_or_default();
        let (key, mut numbers) = ((class.id, xxh3_128(bytes)), locked(&self.versions.numbers));
        if let Some(&number) = numbers.get(&key) {
            return Ok(number);
        }
        let mut changes = FxHashMap::default();
        for method in new.methods.into_iter().filter(|method| method.name != "<clinit>") {
            if let Some(original) = self.declared_method(class, &method.name, &method.descriptor)
                && let Some(method) = self.changed(original, method)?
            {
                changes.insert(original.id, self.add_method(&mut locked(&self.loader), class.id, method));
            }
        }
        Ok(*numbers.entry(key).or_insert(self.versions.changes.push(changes) as u32 + 1))
    }

    /// `None` if the method does what it did.
    fn changed(&self, original: &Method, new: MethodDefinition) -> Result<Option<MethodDefinition>, Fault> {
        let class = self.class(original.class);
        let Body::File(file, index) = &new.body else { return Ok(None) };
        let Some(mut code) = file.decode(*index).map_err(|cause| self.corrupt(original, cause))? else {
            return Ok(None);
        };
        if class.origin != Origin::User && new.name != "<init>" {
            let (own, length) = (Member::new(&class.name, &new.name, &new.descriptor), code.insns.len());
            let is_hollow = |insn: &Insn| matches!(insn, Insn::Load(..) | Insn::Invoke(..) | Insn::Return(_));
            if code.insns.iter().all(is_hollow) && length == parameters(original).len() + 2 {
                return Ok(None);
            }
            let spare = code.locals;
            code.locals += 2 * parameters(original).len() as u16;
            code.rewrite(|_, insn| match insn {
                Insn::Invoke(Invoke::Special | Invoke::Static, callee) if callee == own => {
                    call_through("runOriginal", original, spare)
                }
                other => vec![other],
            });
            let (flags, body) = (new.flags - AccessFlags::SYNCHRONIZED, Body::Generated(Box::new(code)));
            return Ok(Some(MethodDefinition { flags, body, is_injected: true, ..new }));
        }
        let old = class
            .file
            .as_ref()
            .and_then(|file| file.decode(file.method_index(&new.name, &new.descriptor)?).ok()?);
        if old.is_some_and(|old: Bytecode| (old.insns, old.handlers) == (code.insns, code.handlers)) {
            return Ok(None);
        } else if matches!(&original.body, Body::File(file, _) if file.is_overlay()) {
            let name = class.dotted_name();
            return Err(Fault::Unsupported(format!(
                "{name} cannot be instrumented. Mock an interface instead."
            )));
        }
        Ok(Some(new))
    }

    /// The methods that a version changes, each with its switch.
    pub(crate) fn switches(&self, version: u32) -> Result<Vec<(MethodId, &Method)>, Fault> {
        let switch = |&id: &MethodId| {
            let (method, name) = (self.method(id), format!("interleaf/vm/Switch${}", id.0));
            let generate = || {
                let mut code = Assembler::default();
                parameters(method).iter().for_each(|parameter| code.load_next(parameter));
                call_through("runCurrent", method, 0).into_iter().for_each(|insn| code.add(insn));
                Ok(code.into_class(
                    &name,
                    &format!("({}){}", parameters(method).concat(), signature(method).result),
                ))
            };
            Ok((id, self.generated(None, name.clone(), generate)?))
        };
        self.versions.changes[version as usize - 1].keys().map(switch).collect()
    }

    /// Version 0 is the class as it was loaded.
    pub(crate) fn in_version(&self, method: MethodId, version: u32) -> MethodId {
        let changes = version.checked_sub(1).map(|index| &self.versions.changes[index as usize]);
        changes.and_then(|changes| changes.get(&method)).copied().unwrap_or(method)
    }
}

fn signature(method: &Method) -> Signature<'_> {
    Signature::parse(&method.descriptor).expect("it was checked when the class was read")
}

/// With the receiver, if it has one.
fn parameters(method: &Method) -> Vec<&str> {
    (!method.is_static()).then_some(OBJECT).into_iter().chain(signature(method).parameters).collect()
}

/// Takes the arguments of `method` off the stack, through the locals from `spare` on, and calls a native with its
/// number, their count of slots, and them.
fn call_through(native: &str, method: &Method, spare: u16) -> Vec<Insn> {
    let (mut slots, mut loads, mut stores) = (0, Vec::new(), Vec::new());
    for kind in signature(method).arguments(!method.is_static()) {
        loads.push(Insn::Load(kind, spare + slots));
        stores.insert(0, Insn::Store(kind, spare + slots));
        slots += kind.slots();
    }
    let descriptor = format!("(II{}){}", parameters(method).concat(), signature(method).result);
    let numbers = [method.id.0 as i32, slots.into()].map(|number| Insn::Push(Constant::Int(number)));
    [stores, numbers.into(), loads, vec![Insn::Native(Member::new(VM, native, &descriptor))]].concat()
}
