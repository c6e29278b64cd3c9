//! The names of the local variables that lambdas and local classes have captured.

use super::census::local_name;
use super::{Machine, Ref};
use crate::code::Insn;
use crate::program::{Body, Class, Method, Origin};

impl Machine<'_> {
    /// The objects that `closure` has captured, each with its variable's name. A lambda has these only if
    /// its class was compiled with `-g`.
    pub fn captures(&self, closure: Ref) -> Vec<(String, Ref)> {
        let class = self.class_of(closure);
        let body = self.lambda_body(class);
        let (mut captures, mut slot) = (Vec::new(), 0);
        for field in class.fields.iter().filter(|field| !field.is_static()) {
            let name = match body {
                Some(body) => local_name(body, 0, slot).filter(|name| name != "this"),
                None => field
                    .name
                    .strip_prefix("val$")
                    .filter(|_| class.origin == Origin::User)
                    .map(str::to_owned),
            };
            captures.extend(name.and_then(|name| Some((name, self.field_object(closure, &field.name)?))));
            slot += if matches!(&*field.descriptor, "J" | "D") { 2 } else { 1 };
        }
        captures
    }

    /// The user's method that a lambda's class calls, with the captured values first.
    fn lambda_body(&self, class: &Class) -> Option<&Method> {
        class.declared_field("arg$1")?;
        let program = self.program;
        let Body::Generated(code) = &program.methods_of(class).nth(1)?.body else { return None };
        let target = code.insns.iter().find_map(|insn| match insn {
            Insn::Invoke(_, target) if target.name.starts_with("lambda$") => Some(target),
            _ => None,
        })?;
        let class = program.load(&target.class).ok().filter(|class| class.origin == Origin::User)?;
        program.declared_method(class, &target.name, &target.descriptor)
    }
}
