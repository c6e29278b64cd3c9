//! Resolves an op's symbolic reference when it first runs, in this machine's copy of the code.

use interleaf_scheduler::Fault;
use noak::AccessFlags;

use super::{Machine, Ref};
use crate::code::arithmetic::Word;
use crate::code::{FieldAccess, Insn, Invoke, Member, Op, Pc, Reg};
use crate::program::{ClassId, Method, Misfit, Origin};
use crate::{linkage, natives};

/// Fills an inline cache that has seen nothing yet.
const NO_CLASS: ClassId = ClassId(u32::MAX);

fn changed(member: &Member, how: &str) -> Fault {
    let class = member.class.replace('/', ".");
    Fault::BadInput(format!("{class}.{} {how}. Compile all classes again.", member.name))
}

impl<'p> Machine<'p> {
    /// Copies a method's ops into this machine, and gives the first. The interpreter must not be running.
    pub(super) fn load_code(&mut self, method: &'p Method) -> Result<Pc, Fault> {
        let code = self.program.code(method)?;
        let range = code.entry as usize..code.entry as usize + code.ops.len();
        if self.ops.len() < range.end {
            self.ops.resize(range.end, Op::ReturnVoid);
            self.owners.resize(range.end, None);
        }
        if self.owners[range.start].is_none() {
            self.ops[range.clone()].copy_from_slice(&code.ops);
            self.owners[range].fill(Some(code));
        }
        Ok(code.entry)
    }

    /// `registers` begins with the current frame's.
    #[cold]
    pub(super) fn link(&mut self, registers: &[u64]) -> Result<(), Misfit> {
        let program = self.program;
        let (insn, to, from, site) = match self.ops[self.pc as usize] {
            Op::Link { insn, to, from, site } => (insn, to, from, site),
            Op::CallVirtual { args, method, .. } => {
                let receiver = self.class_of(Ref::from_word(registers[usize::from(args)]));
                let entry = self.load_code(program.select_checked(receiver, program.method(method))?)?;
                self.dispatch.insert((receiver.id, method), entry);
                return Ok(());
            }
            _ => return Ok(()),
        };
        let code = self.code_at(self.pc);
        let caller = program.method(code.method);
        program.check_reference(caller, &code.bytecode.insns[insn as usize])?;
        self.ops[self.pc as usize] = match &code.bytecode.insns[insn as usize] {
            &Insn::Probe(probe) => {
                self.pass_probe(caller, probe);
                return Ok(());
            }
            Insn::Push(constant) => Op::Const { to, value: self.constant(constant)? },
            Insn::Field(access, member) => self.link_field(caller, *access, member, to, from)?,
            Insn::Invoke(invoke, member) => self.link_call(caller, *invoke, member, from)?,
            Insn::InvokeDynamic(call) => {
                self.static_call(linkage::call_site(program, caller, insn, call)?, from)?
            }
            Insn::New(name) => {
                let class = program.load(name)?;
                self.mirror(class)?;
                Op::New { to, class: class.id, site }
            }
            &Insn::NewArray(ref name, dimensions) => {
                Op::NewArray { dimensions, args: from, class: program.load(name)?.id, site }
            }
            Insn::CheckCast(name) => {
                Op::CheckCast { object: from, class: program.load(name)?.id, passed: NO_CLASS }
            }
            Insn::InstanceOf(name) => Op::InstanceOf {
                answer: false,
                to,
                object: from,
                class: program.load(name)?.id,
                asked: NO_CLASS,
            },
            insn => unreachable!("{insn:?} has no symbolic reference"),
        };
        Ok(())
    }

    fn link_field(
        &mut self,
        caller: &Method,
        access: FieldAccess,
        member: &Member,
        to: Reg,
        from: Reg,
    ) -> Result<Op, Fault> {
        let field = self.program.resolve_field(member)?;
        let (slot, location, is_ref) = (field.slot, field.location, field.holds_ref());
        let mirror =
            if field.is_static() { self.mirror(self.program.class(field.class))? } else { Ref::NULL };
        let is_final = field.flags.contains(AccessFlags::FINAL);
        Ok(match access {
            FieldAccess::Get => Op::GetField { to, object: from, slot, location },
            FieldAccess::Put => Op::PutField { is_ref, object: to, from, slot, location },
            FieldAccess::GetStatic if is_final => Op::GetConstant { to, mirror, slot },
            FieldAccess::GetStatic => Op::GetStatic { to, mirror, slot, location },
            FieldAccess::PutStatic if !is_final => Op::PutStatic { is_ref, from, mirror, slot, location },
            FieldAccess::PutStatic if caller.class == field.class && caller.name.starts_with("<clinit>") => {
                Op::PutConstant { is_ref, from, mirror, slot }
            }
            FieldAccess::PutStatic => {
                return Err(changed(member, "is final, but is written after initialisation"));
            }
        })
    }

    fn link_call(
        &mut self,
        caller: &Method,
        invoke: Invoke,
        member: &Member,
        args: Reg,
    ) -> Result<Op, Fault> {
        let program = self.program;
        if let Some(adapter) = linkage::polymorphic_call(program, member)? {
            return self.static_call(adapter, args);
        }
        let mut method = program.resolve_method(member)?;
        if invoke == Invoke::Static {
            return self.static_call(method, args);
        }
        let is_final = (method.flags | program.class(method.class).flags).contains(AccessFlags::FINAL);
        if invoke == Invoke::Virtual && method.is_overridable() && !is_final {
            return Ok(Op::CallVirtual { args, method: method.id, receiver: NO_CLASS, entry: 0 });
        }
        // `super.m()` starts at the caller's superclass, whichever class the call names.
        let (named, host) = (program.load(&member.class)?, program.class(caller.class));
        if let Some(superclass) =
            host.superclass.filter(|&superclass| program.is_subtype(superclass, named.id))
            && invoke == Invoke::Special
            && host.origin == Origin::User
            && method.is_overridable()
            && !named.is_interface()
        {
            method = program
                .find_method(program.class(superclass), &method.name, &method.descriptor)
                .unwrap_or(method);
        }
        Ok(Op::CallDirect { args, entry: self.load_code(method)? })
    }

    fn static_call(&mut self, method: &'p Method, args: Reg) -> Result<Op, Fault> {
        // No stack trace shows the machine's primitives, so they need no frame.
        let class = self.program.class(method.class);
        if class.name == natives::VM
            && let Some(function) = natives::find(class, method)
        {
            return Ok(Op::Native { args, function });
        }
        Ok(Op::CallStatic {
            args,
            entry: self.load_code(method)?,
            mirror: self.mirror(self.program.class(method.class))?,
        })
    }
}
