//! Prepares a method to be run, once, when it is first called.

use std::cell::OnceCell;
use std::fmt::Display;
use std::sync::atomic::Ordering::Relaxed;

use interleaf_classfile::verifier::{self, Hierarchy, Rejection, Subject};
use interleaf_classfile::{AccessFlags, Body, Bytecode, Origin, overlay};
use interleaf_scheduler::Fault;

use super::{Class, LocationInfo, Method, Program, Unloadable};
use crate::code::Code;
use crate::jdk::{self, Role};

/// In the name of a call site's class, this follows the name of the class with the call.
pub const CALL_SITE_MARK: &str = "$$Lambda$";

impl Program {
    pub(crate) fn code<'p>(&'p self, method: &'p Method) -> Result<&'p Code, Fault> {
        method.code.get_or_init(|| self.compile(method).map(Box::new)).as_deref().map_err(Fault::clone)
    }

    /// The source lines on which a method has code.
    pub fn lines(&self, method: &Method) -> Result<Vec<u16>, Fault> {
        let lines = (self.tailor.method)(self, method)?.points.into_iter().map(|point| point.line);
        Ok(lines.filter(|&line| line != 0).collect())
    }

    /// Whether the method runs as one action.
    pub(crate) fn role(&self, method: &Method) -> Role {
        let class = self.class(method.class);
        match &method.body {
            _ if self.users_host(class).is_some() || class.name == jdk::TASKS => Role::Apart,
            Body::File(file, _) if !file.is_overlay() && self.settings.has_library_actions() => {
                let is_open = method.flags.contains(AccessFlags::PUBLIC)
                    && !method.is_static()
                    && method.name != "<init>";
                jdk::role_of(&class.name, overlay::real_name(&method.name), is_open)
            }
            _ => Role::Part,
        }
    }

    pub(crate) fn corrupt(&self, method: &Method, cause: impl Display) -> Fault {
        let name = self.method_name(method);
        Fault::BadInput(format!("the code of {name} is corrupt: {cause}. Compile its class again."))
    }

    fn compile(&self, method: &Method) -> Result<Code, Fault> {
        let class = self.class(method.class);
        let mut bytecode = (self.tailor.method)(self, method)?;
        let is_untrusted = self.users_host(class).is_some();
        if is_untrusted {
            verify(self, method, &mut bytecode)?;
        }
        let has_deliberate_races = class.origin != Origin::User && jdk::has_deliberate_races(&class.name);
        let info = LocationInfo {
            is_users_variable: class.origin == Origin::User,
            has_deliberate_races,
            ..LocationInfo::default()
        };
        // Program counters are the same in every worker.
        let reserve = |ops: usize| self.code_top.fetch_add(ops as u32, Relaxed);
        let subject = (method.id, method.descriptor.as_str(), method.is_static(), self.role(method));
        let code = Code::new(subject, bytecode, &|| self.new_site(info), reserve);
        let code = code.and_then(|code| if is_untrusted { code.checked() } else { Ok(code) });
        code.map(|code| code.owned_by(self.owner(class))).map_err(|cause| self.corrupt(method, cause))
    }
}

/// Loads classes for the verifier, and keeps the first failure.
struct Loading<'p>(&'p Program, &'p Class, OnceCell<Fault>);

impl Hierarchy for Loading<'_> {
    fn is_assignable(&self, from: &str, to: &str) -> Option<bool> {
        let Loading(program, host, failure) = self;
        // Only the running program can ask a loader of its own for a class.
        let is_unknown = |name| program.bindings_of(host).is_some_and(|all| all.to_ask_for(name).is_some());
        let decide = || {
            if is_unknown(from) || is_unknown(to) {
                return Ok(true);
            }
            // As in every JVM, anything passes for an interface. A call through one checks its receiver.
            let wanted = program.find_from(Some(host), to)?;
            Ok(wanted.is_interface()
                || program.is_subtype(program.find_from(Some(host), from)?.id, wanted.id))
        };
        match decide() {
            Ok(answer) => Some(answer),
            // A class that is missing has no instances, and no members to use wrongly.
            Err(Unloadable::Missing(_)) => Some(true),
            Err(Unloadable::Fault(fault)) => failure.set(fault).ok().and(None),
        }
    }
}

fn verify(program: &Program, method: &Method, bytecode: &mut Bytecode) -> Result<(), Fault> {
    let class = program.class(method.class);
    let loading = Loading(program, class, OnceCell::new());
    let subject = Subject {
        class: &class.name,
        superclass: class.superclass.map(|id| program.class(id).name.as_str()),
        name: &method.name,
        descriptor: &method.descriptor,
        is_static: method.is_static(),
        is_generated: class.origin != Origin::User,
    };
    verifier::verify(&loading, &subject, bytecode).map_err(|rejection| match rejection {
        Rejection::Corrupt(cause) => program.corrupt(method, cause),
        Rejection::Unloadable => loading.2.into_inner().expect("only a failure to load gives no answer"),
    })
}
