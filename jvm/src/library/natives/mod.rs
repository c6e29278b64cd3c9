//! The Rust that stands in for library methods, native or not, in a file for each area.
//!
//! A native runs within one op. It may be run again from its start, so it must have done everything that
//! can rest or call Java before it changes anything, and it may commit one operation that is not free.
//! Anything longer is written in Java, under `java/`.

/// A [`Native`] from a function or closure that takes an `Env` and then the first of the method's
/// parameters, the receiver included.
macro_rules! native {
    (|$env:tt $(, $name:tt: $type:ty)*| $body:expr) => {
        native!(@typed |$env: &mut $crate::exec::Env<'_, '_> $(, $name: $type)*| -> $crate::operation::Flow<_> { $body })
    };
    ($function:path) => {
        native!(@typed $function)
    };
    (@typed $function:expr) => {
        $crate::library::natives::Native {
            run: |env, slots| $crate::exec::native::Typed::call($function, env, slots),
            parameters: || $crate::exec::native::Typed::kinds(&$function),
        }
    };
}

mod arrays;
mod compression;
mod concat;
mod host;
mod inserted;
mod lifecycle;
mod management;
mod memory;
mod monitors;
mod numbers;
mod objects;
mod outside;
mod random;
mod reflection;
mod scenario;
mod surroundings;
mod synchronizers;
mod tasks;
mod test_runner;
mod threads;
mod time;
mod unseeded;
mod verify;

use std::sync::LazyLock;

use interleaf_classfile::{Kind, Member, Origin, Signature};
use interleaf_scheduler::Fault;
use rustc_hash::FxHashMap;

use crate::exec::native::NativeFunction;
use crate::jdk::GENERATORS;
use crate::program::{Class, Method, Settings, VM};

#[derive(Clone, Copy)]
pub struct Native {
    run: NativeFunction,
    parameters: fn() -> Vec<Kind>,
}

impl Native {
    /// For one that serves methods of many descriptors, and so reads the slots itself.
    const fn untyped(run: NativeFunction) -> Native {
        Native { run, parameters: Vec::new }
    }
}

/// Methods by name. A name may end in a descriptor, to pick one overload.
type Methods = &'static [(&'static str, Native)];

/// For each class, its methods.
type Table = &'static [(&'static str, Methods)];

const TABLES: &[Table] = &[
    &[(VM, &[("nothing", NOTHING)])],
    arrays::NATIVES,
    compression::NATIVES,
    concat::NATIVES,
    host::NATIVES,
    inserted::NATIVES,
    lifecycle::NATIVES,
    management::NATIVES,
    memory::NATIVES,
    monitors::NATIVES,
    numbers::NATIVES,
    objects::NATIVES,
    outside::NATIVES,
    random::NATIVES,
    scenario::NATIVES,
    reflection::classes::NATIVES,
    reflection::loading::NATIVES,
    reflection::members::NATIVES,
    surroundings::NATIVES,
    synchronizers::NATIVES,
    tasks::NATIVES,
    test_runner::NATIVES,
    threads::NATIVES,
    time::NATIVES,
    unseeded::NATIVES,
    verify::NATIVES,
];

/// These only save states. The reference search runs the JDK's code instead.
const MODELS: &[Table] = &[objects::MODELS, synchronizers::MODELS];

/// For a method that does nothing here, and gives null, zero or false.
const NOTHING: Native = native!(|_| Ok(()));

/// The natives of a class, each with whether it is a model.
fn natives_of(class: &str) -> impl Iterator<Item = (&'static str, &'static str, Native, bool)> {
    type Index = FxHashMap<&'static str, Vec<(&'static str, Methods, bool)>>;
    static BY_CLASS: LazyLock<Index> = LazyLock::new(|| {
        let mut index = Index::default();
        for (tables, is_model) in [(TABLES, false), (MODELS, true)] {
            for &(class, methods) in tables.iter().copied().flatten() {
                index.entry(class).or_default().push((class, methods, is_model));
            }
        }
        index
    });
    let tables = BY_CLASS.get(class).into_iter().flatten();
    tables.flat_map(|&(class, methods, is_model)| {
        methods.iter().map(move |&(name, native)| (class, name, native, is_model))
    })
}

/// The class and the name under which the native for this method is listed, if it has one.
pub fn stand_in(settings: &Settings, class: &Class, method: &Method) -> Option<(&'static str, &'static str)> {
    if class.origin == Origin::User {
        return None;
    } else if matches!(method.name.as_str(), "registerNatives" | "initIDs") {
        return Some((VM, "nothing"));
    }
    let is_enumerated = settings.enumerates_random && GENERATORS.contains(&class.name.as_str());
    let mut natives = natives_of(&class.name).chain(natives_of(random::CHOICES).filter(|_| is_enumerated));
    let fits = |&(_, name, _, is_model): &(_, &str, _, bool)| {
        method.is_named(name) && !(is_model && settings.is_reference())
    };
    natives.find(fits).map(|(class, name, ..)| (class, name))
}

pub fn link(wanted: &Member) -> Result<NativeFunction, Fault> {
    let given = Signature::parse(&wanted.descriptor).map_err(Fault::BadInput)?.arguments(false);
    let fitting = natives_of(&wanted.class)
        .find(|(_, name, native, _)| *name == wanted.name && given.starts_with(&(native.parameters)()));
    let misfit = || {
        Fault::Unsupported(format!("interleaf has no native for {wanted}{} of this JDK", wanted.descriptor))
    };
    fitting.map(|(_, _, native, _)| native.run).ok_or_else(misfit)
}
