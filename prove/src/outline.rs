//! Decides what kind of class the subject is, and checks that no code outside the proof can reach its fields.

use std::rc::Rc;

use interleaf_classfile::{AccessFlags, Constant, FieldAccess, FieldDefinition, Insn, Member};

use crate::subject::{Code, OBJECT, Subject, dotted, is_static, methods_of};
use crate::{Error, Shape};

pub struct Outline {
    pub shape: Shape,
    /// Whether the fields are an object's. Otherwise they are static.
    pub has_instances: bool,
    /// The constructors, or else the static initialiser if there is one.
    pub initialisers: Vec<Rc<Code>>,
    /// The methods that threads call from outside.
    pub entries: Vec<Rc<Code>>,
}

/// The fields and methods that an instruction uses or makes a handle of.
fn members(insn: &Insn) -> Vec<&Member> {
    let constants = match insn {
        Insn::Field(_, member) | Insn::Invoke(_, member) => return vec![member],
        Insn::InvokeDynamic(site) => &site.arguments[..],
        Insn::Push(constant) => std::slice::from_ref(constant),
        _ => &[],
    };
    let handles = constants.iter().filter_map(|constant| match constant {
        Constant::MethodHandle(_, member) => Some(&**member),
        _ => None,
    });
    handles.collect()
}

fn takes_a_lock(insn: &Insn) -> bool {
    matches!(insn, Insn::MonitorEnter)
        || members(insn).iter().any(|member| member.class.starts_with("java/util/concurrent/locks/"))
}

fn reflects(callee: &Member) -> bool {
    callee.class == "java/lang/reflect/Field"
        || callee.class == "java/lang/reflect/Method"
        || callee.class == "java/lang/invoke/MethodHandles$Lookup"
        || callee.class.ends_with("FieldUpdater")
        || callee.name == "clone" && !callee.class.starts_with('[')
}

/// Whether others may read it: it never changes, and leads to nothing that the proof follows.
fn is_fixed(field: &FieldDefinition) -> bool {
    field.flags.contains(AccessFlags::FINAL)
        && (field.descriptor.len() == 1 || field.descriptor == "Ljava/lang/String;")
}

impl Outline {
    pub fn of(subject: &Subject) -> Result<Self, Error> {
        let class = &subject.class;
        if let Some(superclass) = class.superclass.as_ref().filter(|superclass| *superclass != OBJECT) {
            let reason =
                format!("the class extends {}, whose code prove does not follow", dotted(superclass));
            return Err(Error::unsupported(0, reason));
        }
        let is_hidden = |flags: AccessFlags| flags.intersects(AccessFlags::ABSTRACT | AccessFlags::NATIVE);
        if let Some(method) = class.methods.iter().find(|method| is_hidden(method.flags)) {
            return Err(Error::unsupported(0, format!("the method {} has no code", method.name)));
        }
        if let Some(code) = subject.own_method(&Member::new(&class.name, "finalize", "()V")) {
            let reason = "finalize can run on an object whose constructor has thrown";
            return Err(Error::unsupported(code.first_line(), reason));
        }

        let has_instances = !class.fields.iter().all(is_static);
        // It could be initialised first, and reach the static fields by code that the proof does not follow.
        // Only the JDK may define a class below `java`.
        let interface = class.interfaces.iter().find(|name| !name.starts_with("java/"));
        if let Some(interface) = interface.filter(|_| !has_instances) {
            return Err(Error::unsupported(0, format!("the program implements {}", dotted(interface))));
        }
        let locks = subject.methods.iter().flat_map(|code| &code.bytecode.insns).any(takes_a_lock);
        let (shape, callable) = match subject.methods.iter().find(|code| code.is_main()) {
            _ if has_instances || locks => (Shape::Monitor, callable(subject, has_instances)?),
            None => (Shape::StaticMethods, callable(subject, has_instances)?),
            Some(main) => {
                let initialiser = subject.methods.iter().filter(|code| code.member.name == "<clinit>");
                (Shape::Program, initialiser.chain([main]).cloned().collect())
            }
        };
        let (initialisers, entries) =
            callable.into_iter().partition(|code| code.member.name.starts_with('<'));
        Ok(Outline { shape, has_instances, initialisers, entries })
    }

    /// The names of the methods that can have a precondition.
    pub fn callable<'a>(&'a self, subject: &'a Subject) -> impl Iterator<Item = &'a str> {
        let constructors = self.initialisers.iter().filter(|_| self.has_instances);
        constructors.chain(&self.entries).map(|code| subject.name_for_callers(code))
    }
}

/// The methods and initialisers that any thread may call. The rest of the source file may call private ones too, but it
/// must leave the fields alone, as the proof does not follow it.
fn callable(subject: &Subject, has_instances: bool) -> Result<Vec<Rc<Code>>, Error> {
    let is_inside = |code: &Code| code.is_static() != has_instances && !code.is_main();
    let is_guarded = |field: &FieldDefinition| is_static(field) != has_instances;
    let is_exposed = |field: &&FieldDefinition| {
        is_guarded(field) && !field.flags.contains(AccessFlags::PRIVATE) && !is_fixed(field)
    };
    if let Some(field) = subject.class.fields.iter().find(is_exposed) {
        return Err(Error::unguarded(
            0,
            format!("any class may touch the field {}. Make it private", field.name),
        ));
    }

    let (nestmates, mut called) = (nestmates(subject)?, Vec::new());
    for code in subject.methods.iter().map(Rc::as_ref).filter(|code| !is_inside(code)).chain(&nestmates) {
        for (insn, point) in code.bytecode.insns.iter().zip(&code.bytecode.points) {
            let is_read = matches!(insn, Insn::Field(FieldAccess::Get | FieldAccess::GetStatic, _));
            for member in members(insn) {
                if reflects(member) {
                    return Err(Error::unsupported(
                        point.line,
                        "reflection or a clone could reach the fields without the lock",
                    ));
                }
                let reached = inherited(subject, member)?;
                if let Some(field) = subject.field(&reached).map(|index| &subject.class.fields[index])
                    && is_guarded(field)
                    && !(is_read && is_fixed(field))
                {
                    let (owner, name) = (subject.simple_name(), &field.name);
                    let kind = if has_instances { "instance" } else { "other static" };
                    let reason = format!(
                        "{} touches {name}, which only the {kind} methods of {owner} may",
                        code.member
                    );
                    return Err(Error::unguarded(point.line, reason));
                }
                called.push(reached);
            }
        }
    }
    let is_entry = |code: &&Rc<Code>| {
        let is_callable = !code.flags.contains(AccessFlags::PRIVATE) || called.contains(&code.member);
        is_inside(code) && is_callable
    };
    Ok(subject.methods.iter().filter(is_entry).cloned().collect())
}

/// A member that is named through a subclass of the subject may be the subject's.
fn inherited(subject: &Subject, member: &Member) -> Result<Member, Error> {
    let own = Member { class: subject.class.name.clone(), ..member.clone() };
    let has_namesake = subject.field(&own).is_some() || subject.own_method(&own).is_some();
    let is_inherited =
        has_namesake && !member.class.starts_with('[') && subject.extends(&member.class, &own.class)?;
    Ok(if is_inherited { own } else { member.clone() })
}

/// The code of the other classes that may use the subject's private members.
fn nestmates(subject: &Subject) -> Result<Vec<Code>, Error> {
    let load = |name: &str| {
        let missing = || Error::unsupported(0, format!("the class {} of its file is missing", dotted(name)));
        subject.find(name)?.ok_or_else(missing)
    };
    let host = subject.class.file.as_ref().and_then(|file| file.attributes().nest_host());
    let host = host.map_or_else(|| Ok(subject.class.clone()), |host| load(&host))?;
    let members = host.file.as_ref().and_then(|file| file.attributes().classes("NestMembers"));
    let mut codes = Vec::new();
    for name in members.iter().flatten().chain([&host.name]).filter(|name| **name != subject.class.name) {
        codes.extend(methods_of(&*load(name)?)?.into_iter().map(|(_, code)| code));
    }
    Ok(codes)
}
