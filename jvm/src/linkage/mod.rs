//! Checks symbolic references, and does the work of `java.lang.invoke`, which is never started: each dynamic call site becomes a call to
//! a generated static method.

mod concat;
mod entry;
mod handles;
mod lambda;
mod linkable;
mod memory;
mod records;
mod reflective;
mod scenario;
mod stress;
mod switches;

use interleaf_classfile::{CallSite, Label, Member};
use interleaf_scheduler::Fault;

pub use entry::entry_point;
pub use linkable::{Misfit, check_reference, select_checked};
pub use memory::unsafe_accessor;
pub use reflective::{proxy_class, reflective_call};
pub use scenario::{Argument, Invocation, Note, SLOTS, Script, Turn, define_scenario};

use crate::access_mode::AccessMode;
use crate::program::{CALL_SITE_MARK, Class, Method, Program};

/// The method that serves the `invokedynamic` at `insn` of `host`.
pub fn call_site<'p>(
    program: &'p Program,
    host: &Method,
    insn: Label,
    site: &CallSite,
) -> Result<&'p Method, Fault> {
    let host_class = program.class(host.class);
    // Named after its place, so that the name is the same in every run.
    let index = host_class.methods.iter().position(|&method| method == host.id);
    let index = index.map_or_else(|| format!("redefined{}", host.id.0), |index| index.to_string());
    // A constant has one value, wherever it is used: as an argument in generated code too.
    let host_class = program.users_host(host_class).unwrap_or(host_class);
    let place = site.constant.map_or_else(|| format!("{index}${insn}"), |constant| constant.to_string());
    let name = format!("{}{CALL_SITE_MARK}{place}", host_class.name);
    program.generated(host_class.scope, name.clone(), || {
        let definition = match site.bootstrap.class.as_str() {
            "java/lang/invoke/LambdaMetafactory" => lambda::generate(&name, &host_class.name, site),
            "java/lang/invoke/StringConcatFactory" => concat::generate(&name, site),
            "java/lang/runtime/ObjectMethods" => records::generate(&name, site),
            "java/lang/runtime/SwitchBootstraps" => switches::generate(&name, site),
            _ => handles::bootstrapped(&name, &host_class.name, site),
        };
        definition
            .map_err(|cause| Fault::BadInput(format!("{} is corrupt: {cause}", program.method_name(host))))
    })
}

/// The static method that serves a call to a signature-polymorphic method, if `member` is one.
pub fn polymorphic_call<'p>(
    program: &'p Program,
    host: &Class,
    member: &Member,
) -> Result<Option<&'p Method>, Fault> {
    if member.class == handles::METHOD_HANDLE && matches!(member.name.as_str(), "invoke" | "invokeExact") {
        let name = format!("interleaf/vm/Invoker${}{}", member.name, member.descriptor);
        return program
            .generated(host.scope, name.clone(), || handles::invoker(&name, member).map_err(Fault::BadInput))
            .map(Some);
    }
    let mode = (member.class == memory::VAR_HANDLE).then(|| AccessMode::named(&member.name, "")).flatten();
    let Some(mode) = mode else { return Ok(None) };
    let is_checked = program.users_host(host).is_some();
    let kind = if is_checked { "Checked" } else { "" };
    let name = format!("interleaf/vm/Handle{kind}${}{}", member.name, member.descriptor);
    program
        .generated(host.scope, name.clone(), || {
            memory::handle_adapter(&name, mode, member, is_checked).map_err(Fault::BadInput)
        })
        .map(Some)
}
