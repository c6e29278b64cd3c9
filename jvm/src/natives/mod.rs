//! The Rust that stands in for library methods, native or not, in a file for each area.
//!
//! A native runs within one op. It may be run again from its start, so it must have done everything that
//! can rest or call Java before it changes anything, and it may take one visible action at most.
//! Anything longer is written in Java, under `java/`.

mod arrays;
mod awaits;
mod host;
mod lifecycle;
pub mod memory;
mod monitors;
mod numbers;
mod objects;
mod outside;
pub mod random;
mod reflection;
mod synchronizers;
mod threads;
pub mod time;
mod unseeded;
mod verify;

use std::sync::LazyLock;

use interleaf_scheduler::Fault;
use rustc_hash::FxHashMap;

use crate::code::arithmetic::Word;
use crate::machine::{Flow, Machine, Patience, Ref};
use crate::program::{Class, Method, Origin};

/// Gives its result as a register holds it.
pub type Native = fn(&mut Machine<'_>, Args<'_>) -> Flow<u64>;

/// For each class, its methods by name. A name may end in a descriptor, to pick one overload.
type Table = &'static [(&'static str, &'static [(&'static str, Native)])];

const TABLES: &[Table] = &[
    arrays::NATIVES,
    awaits::NATIVES,
    host::NATIVES,
    lifecycle::NATIVES,
    memory::NATIVES,
    monitors::NATIVES,
    numbers::NATIVES,
    objects::NATIVES,
    outside::NATIVES,
    reflection::classes::NATIVES,
    reflection::members::NATIVES,
    synchronizers::NATIVES,
    threads::NATIVES,
    time::NATIVES,
    unseeded::NATIVES,
    verify::NATIVES,
];

/// The class through which the machine's Java code calls Rust.
pub const VM: &str = "interleaf/vm/Vm";

/// The arguments by slot, the receiver first. A long or double takes two slots.
#[derive(Clone, Copy)]
pub struct Args<'a>(pub &'a [u64]);

impl Args<'_> {
    #[inline(always)]
    pub fn get<T: Word>(self, slot: usize) -> T {
        T::from_word(self.0[slot])
    }

    /// Throws `NullPointerException` for null.
    #[inline(always)]
    pub fn object(self, slot: usize) -> Flow<Ref> {
        self.get::<Ref>(slot).non_null()
    }

    /// From a `boolean interruptible` and a `long nanos`, which is negative for no timeout.
    #[inline]
    fn patience(self, slot: usize) -> Patience {
        Patience {
            is_interruptible: self.get(slot),
            nanos: Some(self.get(slot + 1)).filter(|&nanos| nanos >= 0),
        }
    }
}

#[inline(always)]
fn give(value: impl Word) -> Flow<u64> {
    Ok(value.word())
}

/// The result of a void method.
const VOID: Flow<u64> = Ok(0);

/// For a method that does nothing here, and gives null, zero or false.
const NOTHING: Native = |_, _| VOID;

pub fn find(class: &Class, method: &Method) -> Option<Native> {
    type Index = FxHashMap<&'static str, Vec<&'static [(&'static str, Native)]>>;
    static BY_CLASS: LazyLock<Index> = LazyLock::new(|| {
        let mut index = Index::default();
        for &(class, methods) in TABLES.iter().copied().flatten() {
            index.entry(class).or_default().push(methods);
        }
        index
    });
    if class.origin == Origin::User {
        return None;
    }
    if matches!(method.name.as_str(), "registerNatives" | "initIDs") {
        return Some(NOTHING);
    }
    let methods = BY_CLASS.get(class.name.as_str())?;
    methods.iter().copied().flatten().find(|(name, _)| method.is_named(name)).map(|entry| entry.1)
}

/// The fault for a native method that nothing stands in for.
pub fn missing(class: &Class, method: &Method) -> Fault {
    Fault::Unsupported(format!(
        "the native method {}.{} is not supported. Replace the code that needs it by a plain Java model.",
        class.dotted_name(),
        method.name
    ))
}
