//! Defining and redefining classes. `interleaf.vm.Loaders` and `interleaf.vm.Agents` keep the state.

use interleaf_classfile::arithmetic::Word;
use interleaf_classfile::{ClassFile, Definition, Origin, format};

use super::super::{Native, Table};
use super::classes::{element, this};
use super::{META, bytes_or_null, interned, unloadable};
use crate::exec::Env;
use crate::ids::{ClassId, MethodId, Ref};
use crate::operation::{Detail, Flow, Operation, Stop};
use crate::program::layout::element_offset;
use crate::program::{BUILT_IN_LOADER, Bindings, Class, LOADERS, VM};

pub const NATIVES: Table = &[
    (
        META,
        &[
            (
                "header",
                native!(|env, bytes: Ref| {
                    let Definition { name, superclass, interfaces, .. } = parse(env, bytes)?;
                    dotted(env, [name].into_iter().chain(superclass).chain(interfaces))
                }),
            ),
            (
                "namesIn",
                native!(|env, bytes: Ref| {
                    let names = Bindings::names_in(&parse(env, bytes)?);
                    dotted(env, names)
                }),
            ),
            ("define", native!(define)),
            (
                "bind",
                native!(|env, host: Ref, index: u32, class: Ref| {
                    let bindings = this(env, host).bindings.as_ref().expect("only a defined class asks");
                    Ok(bindings.bind(index as usize, id_of(env, class))?)
                }),
            ),
            (
                "definer",
                native!(|env, class: Ref| match element(env.program(), this(env, class)).scope {
                    Some(scope) => Ok(env.mirror(env.program().class(scope))?),
                    None => Ok(Ref::NULL),
                }),
            ),
            (
                "fileForAgents",
                native!(|env, class: Ref| {
                    bytes_or_null(env, env.program().file_for_agents(this(env, class)).as_deref())
                }),
            ),
            ("addVersion", native!(add_version)),
        ],
    ),
    (
        VM,
        &[
            ("runOriginal", Native::untyped(|_, slots| Err(run(MethodId(slots[0] as u32), slots)))),
            ("runCurrent", Native::untyped(run_current)),
        ],
    ),
];

/// Goes on once the loader of `host`, if that is one of the program's, has been asked for a class in this state.
pub(super) fn ask_for(env: &mut Env<'_, '_>, host: &Class, name: &str) -> Flow<()> {
    let program = env.program();
    let index = program.bindings_of(host).and_then(|bindings| bindings.to_ask_for(name));
    let Some((index, scope)) = index.zip(host.scope) else { return Ok(()) };
    let (mirror, objects) = (env.mirror(program.class(scope))?, env.objects());
    let asked =
        objects.field_object(mirror, "defined").and_then(|defined| objects.field_object(defined, "asked"));
    if asked.is_some_and(|asked| objects.heap.get_part(asked, element_offset(index as u32, 1), 1) != 0) {
        return Ok(());
    }
    let resolve = program.named_method(LOADERS, "resolve")?;
    Err(Stop::call_and_retry(resolve.id, &[mirror.word(), index as u64]))
}

fn parse(env: &Env<'_, '_>, bytes: Ref) -> Flow<Definition> {
    let malformed = |cause: String| Stop::raise("java/lang/ClassFormatError", cause);
    let file = ClassFile::parse(env.objects().bytes(bytes.non_null()?).into(), Origin::User);
    let file = file.map_err(|cause| malformed(cause.to_string()))?;
    let definition = file.definition().map_err(|cause| malformed(cause.to_string()))?;
    if file.release() > env.program().release() {
        let message =
            format!("{} has been compiled by a more recent version of the Java Runtime", definition.name);
        return Err(Stop::raise("java/lang/UnsupportedClassVersionError", message));
    }
    Ok(definition)
}

fn dotted(env: &mut Env<'_, '_>, names: impl IntoIterator<Item = String>) -> Flow<Ref> {
    let names: Vec<_> =
        names.into_iter().map(|name| interned(env, &name.replace('/', "."))).collect::<Flow<_>>()?;
    env.make().refs("java/lang/String", &names)
}

fn id_of(env: &Env<'_, '_>, mirror: Ref) -> Option<ClassId> {
    (!mirror.is_null()).then(|| this(env, mirror).id)
}

/// `hidden` is 0 for a class that is not.
fn define(env: &mut Env<'_, '_>, loader: u32, hidden: u32, bytes: Ref, known: Ref) -> Flow<Ref> {
    let (program, definition) = (env.program(), parse(env, bytes)?);
    let malformed = |cause: &str| Stop::raise("java/lang/ClassFormatError", cause);
    format::check(&definition).map_err(|cause| malformed(&cause))?;
    if definition.superclass.is_none() {
        return Err(malformed("it has no superclass"));
    } else if loader == BUILT_IN_LOADER
        && hidden == 0
        && program.resource(&format!("{}.class", definition.name))?.is_some()
    {
        return Err(Stop::unsupported(format!(
            "{} is defined by the program, and is on the class path too. Take it off the class path.",
            definition.name.replace('/', ".")
        )));
    }
    let known = env.objects().refs(known).map(|class| id_of(env, class)).collect();
    let class = program.define(definition, (loader, Some(hidden).filter(|&number| number > 0)), known);
    Ok(env.mirror(class.map_err(|cause| unloadable(env, cause))?)?)
}

fn add_version(env: &mut Env<'_, '_>, class: Ref, bytes: Ref) -> Flow<u32> {
    let (class, new) = (this(env, class), parse(env, bytes)?);
    let old = class.file.as_ref().and_then(|file| file.definition().ok());
    let shape = |class: &Definition| {
        let methods = class.methods.iter().map(|method| format!("{}{}", method.name, method.descriptor));
        let mut members: Vec<_> =
            methods.chain(class.fields.iter().map(|field| field.name.clone())).collect();
        members.sort();
        (class.name.clone(), class.superclass.clone(), class.interfaces.clone(), members)
    };
    if old.as_ref().map(shape) != Some(shape(&new)) {
        let message = "class redefinition failed: attempted to change the members or the supertypes";
        return Err(Stop::raise("java/lang/UnsupportedOperationException", message));
    }
    // Twins were found from the code as it was.
    if !env.is_in_setup() {
        env.commit(Operation::Track(Detail::Identities))?;
    }
    let version = env.program().add_version(class, new)?;
    env.require_switches(version).and(Ok(version))
}

/// The slots hold a method's number, how many of them its arguments take, and those.
fn run(method: MethodId, slots: &[u64]) -> Stop {
    Stop::tail_call(method, &slots[2..][..slots[1] as u32 as usize])
}

/// This is no operation, since a machine that has no switch yet makes none either.
fn run_current(env: &mut Env<'_, '_>, slots: &[u64]) -> Flow<u64> {
    let (program, method) = (env.program(), MethodId(slots[0] as u32));
    let mirror = env.mirror(program.class(program.method(method).class))?;
    let version = env.objects().heap.get(mirror, program.known.class_version);
    Err(run(program.in_version(method, version as u32), slots))
}
