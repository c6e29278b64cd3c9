//! Core reflection. Access checks, generic types and annotations are the library's own code, on this data.

pub mod classes;
pub mod loading;
pub mod members;

use crate::exec::Env;
use crate::ids::Ref;
use crate::linkage::Misfit;
use crate::operation::{Flow, Stop};
use crate::program::{Class, Unloadable};

/// The class through which the machine's Java code asks about classes.
const META: &str = "interleaf/vm/Meta";

pub fn interned(env: &mut Env<'_, '_>, text: &str) -> Flow<Ref> {
    Ok(env.eternal().interned(text)?)
}

fn interned_or_null(env: &mut Env<'_, '_>, text: Option<String>) -> Flow<Ref> {
    text.map_or(Ok(Ref::NULL), |text| interned(env, &text))
}

fn bytes_or_null(env: &mut Env<'_, '_>, bytes: Option<&[u8]>) -> Flow<Ref> {
    bytes.map_or(Ok(Ref::NULL), |bytes| env.make().bytes(bytes))
}

/// A class that the file of `host` mentions. The native may be run again after its loader has been asked.
pub fn mentioned<'p>(env: &mut Env<'_, 'p>, host: &'p Class, name: &str) -> Flow<Ref> {
    loading::ask_for(env, host, name)?;
    let class = env.program().find_from(Some(host), name).map_err(|cause| unloadable(env, cause))?;
    Ok(env.mirror(class)?)
}

fn mentioned_array<'p>(
    env: &mut Env<'_, 'p>,
    host: &'p Class,
    names: impl IntoIterator<Item = impl AsRef<str>>,
) -> Flow<Ref> {
    let mirrors: Vec<_> =
        names.into_iter().map(|name| mentioned(env, host, name.as_ref())).collect::<Flow<_>>()?;
    env.make().refs("java/lang/Class", &mirrors)
}

fn unloadable(env: &Env<'_, '_>, cause: Unloadable) -> Stop {
    let error = Misfit::of(env.program(), cause).into_error(env.program());
    error.map_or_else(Stop::from, |(class, message)| Stop::raise(class, message))
}

/// Loads a class, and has it initialised before the native goes on.
fn initialized<'p>(env: &mut Env<'_, 'p>, name: &str) -> Flow<&'p Class> {
    let class = env.program().load(name)?;
    let mirror = env.mirror(class)?;
    env.require_initialized(mirror).and(Ok(class))
}

/// An instance with these values, in those of the fields that this JDK has.
fn new_filled(env: &mut Env<'_, '_>, class: &Class, values: &[(&str, u64)]) -> Ref {
    let object = env.make().object(class, class.mirror_site);
    for &(name, value) in values {
        class.declared_field(name).into_iter().for_each(|field| env.make().init(object, field, value));
    }
    object
}
