//! Whether a reference in the user's code still fits the class that it names (JVMS 5.4.3, 5.4.4).
//!
//! One that does not throws what a JVM throws. If nothing catches that, the cause is nearly always a stale or missing
//! class file, so each error comes with the fault that says so.

use interleaf_classfile::descriptor::class_name;
use interleaf_classfile::{AccessFlags, Constant, FieldAccess, Insn, Invoke, Member, Origin, Signature};
use interleaf_scheduler::Fault;

use super::polymorphic_call;
use crate::program::{Class, Method, Program, Unloadable};

pub struct Misfit {
    /// The class and message of the error that a JVM throws.
    pub error: Option<(&'static str, String)>,
    pub fault: Fault,
}

impl From<Fault> for Misfit {
    fn from(fault: Fault) -> Self {
        Misfit { error: None, fault }
    }
}

const CHANGED: &str = "java/lang/IncompatibleClassChangeError";
const ILLEGAL_ACCESS: &str = "java/lang/IllegalAccessError";

fn misfit<T>(error: &'static str, message: String) -> Result<T, Misfit> {
    let message = message.replace('/', ".");
    let name = error.trim_start_matches("java/lang/");
    let mend = "Compile all classes again, with the JDK that the check uses.";
    let fault = Fault::BadInput(format!("{message}, so a JVM would throw {name}. {mend}"));
    Err(Misfit { error: Some((error, message)), fault })
}

fn nest_host(class: &Class) -> String {
    class.attributes().nest_host().unwrap_or_else(|| class.name.clone())
}

pub fn check_reference(program: &Program, caller: &Method, insn: &Insn) -> Result<(), Misfit> {
    let user = program.class(caller.class);
    let Some(host) = program.users_host(user) else { return Ok(()) };
    let named_class = |name: &str| named_class(program, user, name);
    match insn {
        Insn::Push(Constant::Class(name))
        | Insn::NewArray(name, _)
        | Insn::CheckCast(name)
        | Insn::InstanceOf(name) => named_class(name).map(drop),
        Insn::New(name) => {
            let flags = named_class(name)?.flags;
            if flags.intersects(AccessFlags::ABSTRACT | AccessFlags::INTERFACE) {
                return misfit("java/lang/InstantiationError", format!("{name} is abstract"));
            }
            Ok(())
        }
        Insn::Field(access, member) => {
            check_field(program, host, named_class(&member.class)?, *access, member)
        }
        Insn::Invoke(invoke, member) => {
            check_call(program, host, named_class(&member.class)?, *invoke, member)
        }
        Insn::InvokeDynamic(site) => match Signature::parse(&site.descriptor) {
            Ok(signature) => named_class(class_name(signature.result)).map(drop),
            Err(_) => Ok(()),
        },
        _ => Ok(()),
    }
}

fn named_class<'p>(program: &'p Program, user: &'p Class, name: &str) -> Result<&'p Class, Misfit> {
    program.find_from(Some(user), name).map_err(|cause| Misfit::of(program, cause))
}

impl Misfit {
    pub fn of(program: &Program, cause: Unloadable) -> Self {
        let error = match &cause {
            Unloadable::Missing(name) => Some(("java/lang/NoClassDefFoundError", name.clone())),
            Unloadable::Fault(_) => None,
        };
        Misfit { error, fault: program.explain(cause) }
    }

    /// The error to throw, which is noted with its cause, or else the fault.
    pub fn into_error(self, program: &Program) -> Result<(&'static str, String), Fault> {
        let Some((class, message)) = self.error else { return Err(self.fault) };
        program.activity.note_linkage_error(format!("{}: {message}", class.replace('/', ".")), self.fault);
        Ok((class, message))
    }
}

fn check_field(
    program: &Program,
    host: &Class,
    named: &Class,
    access: FieldAccess,
    member: &Member,
) -> Result<(), Misfit> {
    let Member { class, name, descriptor } = member;
    let Some(field) =
        program.find_field(named, &|field| field.name == *name && field.descriptor == *descriptor)
    else {
        return misfit(
            "java/lang/NoSuchFieldError",
            format!("class {class} has no field {name} {descriptor}"),
        );
    };
    let is_static = matches!(access, FieldAccess::GetStatic | FieldAccess::PutStatic);
    check_member(program, host, member, program.class(field.class), field.flags, is_static)?;
    let is_ours = field.class == host.id || program.class(field.class).origin == Origin::Runtime;
    if access == FieldAccess::Put && field.flags.contains(AccessFlags::FINAL) && !is_ours {
        return misfit(ILLEGAL_ACCESS, format!("{} writes the final field {class}.{name}", host.name));
    }
    Ok(())
}

fn check_call(
    program: &Program,
    host: &Class,
    named: &Class,
    invoke: Invoke,
    member: &Member,
) -> Result<(), Misfit> {
    let Member { class, name, descriptor } = member;
    if polymorphic_call(program, host, member)?.is_some() {
        return Ok(());
    }
    let is_there = |method: &&Method| name != "<init>" || method.class == named.id;
    let Some(method) = program.find_method(named, name, descriptor).filter(is_there) else {
        return misfit(
            "java/lang/NoSuchMethodError",
            format!("class {class} has no method {name}{descriptor}"),
        );
    };
    // The machine redirects some instructions to methods of its own.
    let flags = if method.is_injected {
        method.flags & !AccessFlags::PRIVATE | AccessFlags::PUBLIC
    } else {
        method.flags
    };
    check_member(program, host, member, program.class(method.class), flags, invoke == Invoke::Static)
}

fn check_member(
    program: &Program,
    host: &Class,
    Member { class, name, .. }: &Member,
    owner: &Class,
    flags: AccessFlags,
    is_static: bool,
) -> Result<(), Misfit> {
    if flags.contains(AccessFlags::STATIC) != is_static {
        return misfit(CHANGED, format!("{class}.{name} has changed between static and not"));
    }
    // A hidden class may have been made a member of its definer's nest.
    let is_hidden = host.bindings.as_ref().is_some_and(|bindings| bindings.is_hidden);
    // Only a class that is defined at run time can be in a package of the JDK.
    let is_neighbour =
        host.package() == owner.package() && (program.users_host(owner).is_some() || host.scope.is_some());
    let is_accessible = if flags.contains(AccessFlags::PRIVATE) {
        let is_nestmate = |owner: &Class| owner.id == host.id || nest_host(owner) == nest_host(host);
        is_hidden && is_neighbour || program.users_host(owner).is_some_and(is_nestmate)
    } else {
        flags.contains(AccessFlags::PUBLIC)
            || is_neighbour
            || flags.contains(AccessFlags::PROTECTED) && program.is_subtype(host.id, owner.id)
    };
    if is_accessible {
        Ok(())
    } else {
        misfit(ILLEGAL_ACCESS, format!("{} may not use {class}.{name}", host.name))
    }
}

/// The method that a virtual call runs, if the receiver has exactly one.
pub fn select_checked<'p>(
    program: &'p Program,
    receiver: &'p Class,
    called: &'p Method,
) -> Result<&'p Method, Misfit> {
    let (class, name) = (&receiver.name, || program.method_name(called));
    if !program.is_subtype(receiver.id, called.class) {
        return misfit(
            CHANGED,
            format!("class {class} does not implement {}", program.class(called.class).name),
        );
    }
    let selected = program.select(receiver, called);
    if selected.is_abstract() {
        return misfit("java/lang/AbstractMethodError", format!("class {class} has no body for {}", name()));
    }
    if receiver.origin == Origin::User && has_rival_default(program, receiver, selected) {
        return misfit(CHANGED, format!("class {class} inherits two bodies for {}", name()));
    }
    Ok(selected)
}

fn has_rival_default(program: &Program, receiver: &Class, selected: &Method) -> bool {
    let specific = program.most_specific_methods(receiver, &selected.name, &selected.descriptor);
    program.class(selected.class).is_interface()
        && specific.iter().filter(|method| !method.is_abstract()).count() > 1
}
