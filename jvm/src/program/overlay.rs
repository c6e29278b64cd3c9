//! Overlays: Java classes of ours that replace single members of a library class.
//!
//! The class `overlay.java.lang.Thread_` is laid over `java.lang.Thread`, and every mention of it means
//! that class.
//! - A method with a body replaces the one with its name and descriptor, or is added. A final `_`
//!   is dropped from its name, for the methods that javac would not let us declare.
//! - A `native` or `abstract` method only declares what the real class has, so that ours can call it.
//!   One named `m$original` keeps the method that `m` replaces.
//!   In both kinds, `$init` names a constructor.
//! - A field is added unless the real class has it, and is final only if both say so.
//! - Interfaces are added. The constructor without parameters is ignored.

use noak::AccessFlags;

use super::class::{Definition, MethodDefinition};

const PREFIX: &str = "overlay/";
const ORIGINAL: &str = "$original";

pub fn name_for(class: &str) -> String {
    format!("{PREFIX}{class}_")
}

/// Replaces the overlays in a class name or descriptor by their real classes.
pub fn real_names(text: String) -> String {
    if !text.contains(PREFIX) {
        return text;
    }
    let mut parts = text.split(PREFIX);
    let mut real = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) = part.split_at(part.find(';').unwrap_or(part.len()));
        real += name.strip_suffix('_').unwrap_or(name);
        real += rest;
    }
    real
}

pub fn apply(overlay: Definition, real: &mut Definition) {
    real.interfaces.extend(overlay.interfaces);
    for mut field in overlay.fields {
        match real.fields.iter_mut().find(|known| known.name == field.name) {
            Some(known) if !field.flags.contains(AccessFlags::FINAL) => {
                known.flags.remove(AccessFlags::FINAL)
            }
            Some(_) => {}
            None => {
                field.is_injected = true;
                real.fields.push(field);
            }
        }
    }
    let (declarations, replacements): (Vec<_>, Vec<_>) = overlay
        .methods
        .into_iter()
        .filter(|method| (&*method.name, &*method.descriptor) != ("<init>", "()V"))
        .partition(|method| method.flags.intersects(AccessFlags::NATIVE | AccessFlags::ABSTRACT));
    for alias in declarations {
        let Some(name) = alias.name.strip_suffix(ORIGINAL) else { continue };
        if let Some(original) = find(real, real_method_name(name), &alias.descriptor) {
            // As a private method, it is not overridden by the same alias in a subclass.
            let (flags, body) = (original.flags | AccessFlags::PRIVATE, original.body.clone());
            real.methods.push(MethodDefinition { flags, body, is_injected: true, ..alias });
        }
    }
    for mut method in replacements {
        method.name = real_method_name(&method.name).into();
        match find(real, &method.name, &method.descriptor) {
            Some(known) => {
                known.flags.remove(AccessFlags::NATIVE | AccessFlags::SYNCHRONIZED | AccessFlags::ABSTRACT);
                known.flags |= method.flags & AccessFlags::SYNCHRONIZED;
                known.body = method.body;
            }
            None => real.methods.push(MethodDefinition { is_injected: true, ..method }),
        }
    }
}

fn real_method_name(name: &str) -> &str {
    if name == "$init" { "<init>" } else { name.trim_end_matches('_') }
}

fn find<'a>(class: &'a mut Definition, name: &str, descriptor: &str) -> Option<&'a mut MethodDefinition> {
    class.methods.iter_mut().find(|method| method.name == name && method.descriptor == descriptor)
}
