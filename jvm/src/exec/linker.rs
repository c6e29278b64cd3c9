//! Resolves an op's symbolic reference when it first runs, in this machine's copy of the code.

use interleaf_classfile::arithmetic::Word;
use interleaf_classfile::{AccessFlags, Constant, FieldAccess, Insn, Invoke, Member, Origin, Probe};
use interleaf_scheduler::Fault;
use rustc_hash::{FxHashMap, FxHashSet};

use super::native::{FindNative, NativeFunction};
use crate::access_mode::Order;
use crate::code::{FREEZE, Op, Pc, Reg};
use crate::ids::{ClassId, MethodId, Ref};
use crate::linkage::{self, Misfit};
use crate::location::Location;
use crate::program::layout::mirror;
use crate::program::{CodeMap, Field, Method, Program, VM};
use crate::state::Objects;

/// Fills an inline cache that has seen nothing yet.
const NO_CLASS: ClassId = ClassId(u32::MAX);

fn changed(member: &Member, how: &str) -> Fault {
    let class = member.class.replace('/', ".");
    Fault::BadInput(format!("{class}.{} {how}. Compile all classes again.", member.name))
}

/// One machine's copy of the code, which linking changes.
#[derive(Clone)]
pub struct Linker<'p> {
    program: &'p Program,
    pub map: CodeMap<'p>,
    pub(super) ops: Vec<Op>,
    /// Where a virtual call goes, by the receiver's class and the method that is named.
    pub(super) dispatch: FxHashMap<(ClassId, MethodId), Pc>,
    pub(super) natives: Vec<NativeFunction>,
    find_native: FindNative,
    /// For a class of latch, future or collection, the one field that natives look at.
    library_fields: FxHashMap<ClassId, &'p Field>,
    /// The user's calls in which a thread has waited for a notice.
    pub(super) known_waits: FxHashSet<Pc>,
    /// Whether the JDK answers for a location, whoever uses it.
    pub(super) trusted: FxHashMap<Location, bool>,
    /// The entry of the switch of each method that this machine has redefined.
    switches: FxHashMap<MethodId, Pc>,
    /// The versions of classes whose switches are in place, and one whose switches are wanted.
    versions: (FxHashSet<u32>, Option<u32>),
    /// The racy variables whose values are known to decide something, and the reads that never do.
    pub(super) decisive: FxHashSet<Location>,
    pub(super) idle_reads: FxHashSet<Pc>,
}

impl<'p> Linker<'p> {
    pub fn new(program: &'p Program, find_native: FindNative) -> Self {
        Linker {
            program,
            map: CodeMap::new(program),
            ops: Vec::new(),
            dispatch: FxHashMap::default(),
            natives: Vec::new(),
            find_native,
            library_fields: FxHashMap::default(),
            known_waits: FxHashSet::default(),
            trusted: FxHashMap::default(),
            switches: FxHashMap::default(),
            versions: Default::default(),
            decisive: FxHashSet::default(),
            idle_reads: FxHashSet::default(),
        }
    }

    /// Copies a method's ops into this machine, and gives the first. The interpreter must not be running.
    pub fn load(&mut self, method: &'p Method) -> Result<Pc, Fault> {
        let code = self.program.code(method)?;
        if self.map.add(code) {
            self.ops.resize(self.ops.len().max(code.range().end), Op::ReturnVoid);
            self.ops[code.range()].copy_from_slice(&code.ops);
        }
        Ok(code.entry)
    }

    /// Where a call of this method goes.
    fn entry(&mut self, method: &'p Method) -> Result<Pc, Fault> {
        self.switches.get(&method.id).copied().map_or_else(|| self.load(method), Ok)
    }

    /// Whether the methods that a version changes are called through switches. If not, linking the running op
    /// sees to that.
    pub(super) fn has_switches(&mut self, version: u32) -> bool {
        self.versions.1 = Some(version).filter(|version| !self.versions.0.contains(version));
        self.versions.1.is_none()
    }

    fn add_switches(&mut self, version: u32) -> Result<(), Fault> {
        let mut moved = FxHashMap::default();
        for (method, switch) in self.program.switches(version)? {
            let entry = self.load(switch)?;
            self.switches.insert(method, entry);
            if let Some(Ok(code)) = self.program.method(method).code.get() {
                moved.insert(code.entry, entry);
            }
        }
        let entries = self.ops.iter_mut().filter_map(|op| match op {
            Op::CallStatic { entry, .. } | Op::CallDirect { entry, .. } | Op::CallVirtual { entry, .. } => {
                Some(entry)
            }
            _ => None,
        });
        for entry in entries.chain(self.dispatch.values_mut()) {
            *entry = moved.get(entry).copied().unwrap_or(*entry);
        }
        self.versions.0.insert(version);
        Ok(())
    }

    /// A field that library code declares itself. A class must always be asked for the same name.
    pub(super) fn library_field(&mut self, class: ClassId, name: &str) -> &'p Field {
        let find = || {
            self.program
                .topmost_field(self.program.class(class), name)
                .expect("the caller's class declares it")
        };
        self.library_fields.entry(class).or_insert_with(find)
    }

    /// Makes a probe that has been reached cost nothing from now on.
    pub(super) fn disarm(&mut self, pc: Pc) {
        self.ops[pc as usize] = Op::Move { to: 0, from: 0 };
    }

    /// Links the op at `pc`, or gives the probe that it is. `registers` begins with its frame's.
    #[cold]
    pub(super) fn link(
        &mut self,
        pc: Pc,
        registers: &[u64],
        objects: &mut Objects<'p>,
    ) -> Result<Option<Probe>, Misfit> {
        let program = self.program;
        let (insn, to, from, site) = match self.ops[pc as usize] {
            Op::Link { insn, to, from, site } => (insn, to, from, site),
            Op::CallVirtual { args, method, .. } => {
                let receiver = objects.class_of(Ref::from_word(registers[usize::from(args)]));
                let entry =
                    self.entry(linkage::select_checked(program, receiver, program.method(method))?)?;
                self.dispatch.insert((receiver.id, method), entry);
                return Ok(None);
            }
            _ => {
                self.versions.1.take().map(|version| self.add_switches(version)).transpose()?;
                return Ok(None);
            }
        };
        let code = self.map.code_at(pc);
        let caller = program.method(code.method);
        let load = |name| program.load_from(program.class(caller.class), name);
        linkage::check_reference(program, caller, &code.bytecode.insns[insn as usize])?;
        self.ops[pc as usize] = match &code.bytecode.insns[insn as usize] {
            &Insn::Probe(probe) => return Ok(Some(probe)),
            Insn::Native(native) if native.name == FREEZE => Op::Freeze { object: from },
            Insn::Native(native) => self.link_native(native, from)?,
            Insn::Push(Constant::Class(name)) => {
                Op::Const { to, value: objects.eternal().mirror(load(name)?)?.word() }
            }
            Insn::Push(Constant::Singleton(name)) => {
                Op::Const { to, value: objects.eternal().singleton(load(name)?).word() }
            }
            Insn::Push(constant) => Op::Const { to, value: objects.eternal().constant(constant)? },
            Insn::Field(access, member) => link_field(objects, caller, *access, member, to, from)?,
            Insn::Invoke(invoke, member) => self.link_call(objects, caller, *invoke, member, from)?,
            Insn::InvokeDynamic(call) => {
                self.static_call(objects, linkage::call_site(program, caller, insn, call)?, from)?
            }
            Insn::New(name) => {
                let class = load(name)?;
                objects.eternal().mirror(class)?;
                Op::New { to, class: class.id, site }
            }
            &Insn::NewArray(ref name, dimensions) => {
                Op::NewArray { dimensions, args: from, class: load(name)?.id, site }
            }
            Insn::CheckCast(name) => Op::CheckCast { object: from, class: load(name)?.id, passed: NO_CLASS },
            Insn::InstanceOf(name) => {
                Op::InstanceOf { answer: false, to, object: from, class: load(name)?.id, asked: NO_CLASS }
            }
            insn => unreachable!("{insn:?} has no symbolic reference"),
        };
        Ok(None)
    }

    fn link_call(
        &mut self,
        objects: &mut Objects<'p>,
        caller: &Method,
        invoke: Invoke,
        member: &Member,
        args: Reg,
    ) -> Result<Op, Fault> {
        let (program, host) = (self.program, self.program.class(caller.class));
        if let Some(adapter) = linkage::polymorphic_call(program, host, member)? {
            return self.static_call(objects, adapter, args);
        }
        let mut method = program.resolve_method(host, member)?;
        if invoke == Invoke::Static {
            return self.static_call(objects, method, args);
        }
        let is_final = (method.flags | program.class(method.class).flags).contains(AccessFlags::FINAL);
        if invoke == Invoke::Virtual && method.is_overridable() && !is_final {
            return Ok(Op::CallVirtual { args, method: method.id, receiver: NO_CLASS, entry: 0 });
        }
        // `super.m()` starts at the caller's superclass, whichever class the call names.
        let named = program.load_from(host, &member.class)?;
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
        Ok(Op::CallDirect { args, entry: self.entry(method)? })
    }

    fn link_native(&mut self, native: &Member, args: Reg) -> Result<Op, Fault> {
        self.natives.push((self.find_native)(native)?);
        Ok(Op::Native { args, index: self.natives.len() as u32 - 1 })
    }

    fn static_call(&mut self, objects: &mut Objects<'p>, method: &'p Method, args: Reg) -> Result<Op, Fault> {
        // No stack trace shows the machine's primitives, so they need no frame.
        let class = self.program.class(method.class);
        if class.name == VM && method.flags.contains(AccessFlags::NATIVE) {
            return self.link_native(&Member::new(VM, &method.name, &method.descriptor), args);
        }
        Ok(Op::CallStatic {
            args,
            entry: self.entry(method)?,
            mirror: objects.eternal().mirror(self.program.class(method.class))?,
        })
    }
}

fn link_field(
    objects: &mut Objects<'_>,
    caller: &Method,
    access: FieldAccess,
    member: &Member,
    to: Reg,
    from: Reg,
) -> Result<Op, Fault> {
    let field = objects.program.resolve_field(objects.program.class(caller.class), member)?;
    let (slot, location, is_ref) = (field.slot, field.location, field.holds_ref());
    let class = objects.program.class(field.class);
    let order = if field.is_volatile() { Order::Volatile } else { Order::Plain };
    let mirror = if field.is_static() { objects.eternal().mirror(class)? } else { Ref::NULL };
    let is_own_initializer = caller.class == field.class && caller.name.starts_with("<clinit>");
    if access == FieldAccess::PutStatic && field.is_final() && !is_own_initializer {
        return Err(changed(member, "is final, but is written after initialisation"));
    }
    // A property can look at a class while it is being initialised.
    let is_final =
        field.is_final() && !(class.origin == Origin::User && objects.program.settings.watches_from_start());
    Ok(match access {
        FieldAccess::Get => Op::GetField { order, to, object: from, slot, location },
        FieldAccess::Put => Op::PutField { is_ref, order, object: to, from, slot, location },
        FieldAccess::GetStatic if is_final => Op::GetConstant { to, mirror, slot },
        FieldAccess::GetStatic => Op::GetStatic { order, to, mirror, slot, location },
        FieldAccess::PutStatic if !is_final => {
            Op::PutStatic { is_ref, order, from, mirror, index: (slot - mirror::STATICS) as u16, location }
        }
        FieldAccess::PutStatic => Op::PutConstant { is_ref, from, mirror, slot },
    })
}
