//! From a method's bytecode to the ops that the interpreter runs. Each method is translated once.

pub mod arithmetic;
mod bytecode;
mod caches;
mod decode;
mod emitter;
mod liveness;
mod lower;
mod op;
mod probes;
mod rewrite;
mod seams;
mod spins;
mod subroutines;
mod tallies;
mod thresholds;
mod tracking;
mod translate;
mod verifier;

use std::sync::OnceLock;

use interleaf_scheduler::Fault;
use noak::AccessFlags;

pub use bytecode::{
    Bytecode, CallSite, Constant, Element, FieldAccess, Handler, Insn, Invoke, Label, Member, SourcePoint,
    Test,
};
pub use decode::decode;
pub use liveness::Live;
pub use op::{Op, Pc, Reg};
pub use probes::{Probe, Probing, add_probes};
pub use thresholds::Region;

use crate::linkage::{self, Assembler};
use crate::natives;
use crate::program::{Body, Kind, LocationInfo, Method, MethodId, Origin, Program, Signature};

pub const ASSERTIONS_FIELD: &str = "$assertionsDisabled";

pub struct Code {
    pub method: MethodId,
    pub bytecode: Bytecode,
    /// The program counter of the first op.
    pub entry: Pc,
    pub ops: Vec<Op>,
    pub registers: u32,
    /// A library method that measures time.
    pub reads_clock: bool,
    origins: Vec<Label>,
    landings: Vec<Option<Pc>>,
    parameters: Vec<(Reg, Kind)>,
    effects: Vec<liveness::Effect>,
    liveness: OnceLock<liveness::Liveness>,
}

impl Code {
    /// The instruction that the op at `pc` comes from.
    pub fn origin(&self, pc: Pc) -> Label {
        self.origins[(pc - self.entry) as usize]
    }

    pub fn point(&self, pc: Pc) -> SourcePoint {
        self.bytecode.points[self.origin(pc) as usize]
    }

    /// The handlers that cover `pc`, in order, each with its entry.
    pub fn handlers_at(&self, pc: Pc) -> impl Iterator<Item = (&Handler, Pc)> {
        let origin = self.origin(pc);
        let handlers = self.bytecode.handlers.iter().zip(&self.landings);
        handlers
            .filter(move |(handler, _)| handler.range.contains(&origin))
            .filter_map(|(handler, landing)| Some((handler, self.entry + (*landing)?)))
    }

    /// The register in which a handler finds its exception.
    pub fn exception_register(&self) -> Reg {
        self.bytecode.locals
    }

    #[inline]
    pub fn live(&self, pc: Pc) -> &[Live] {
        let analyse =
            || liveness::analyse(self).expect("only library methods are analysed late, and they verify");
        &self.liveness.get_or_init(analyse)[(pc - self.entry) as usize]
    }
}

/// If this initialiser does no more than ask whether assertions are on, the class that it asks about.
pub fn only_sets_assertions(initializer: &Body) -> Option<String> {
    let Body::File(file, index) = initializer else { return None };
    match &decode::decode(file, *index).ok()??.insns[..] {
        [
            Insn::Push(Constant::Class(class)),
            Insn::Invoke(_, query),
            Insn::If(..),
            Insn::Push(Constant::Int(1)),
            Insn::Goto(_),
            Insn::Push(Constant::Int(0)),
            Insn::Field(FieldAccess::PutStatic, flag),
            Insn::Return(None),
        ] if query.name == "desiredAssertionStatus" && flag.name == ASSERTIONS_FIELD => Some(class.clone()),
        _ => None,
    }
}

impl Program {
    pub(crate) fn code<'p>(&'p self, method: &'p Method) -> Result<&'p Code, Fault> {
        method.code.get_or_init(|| self.compile(method).map(Box::new)).as_deref().map_err(Fault::clone)
    }

    fn unverifiable(&self, method: &Method, cause: &dyn std::fmt::Display) -> Fault {
        let name = self.method_name(method);
        Fault::BadInput(format!("the code of {name} is corrupt: {cause}. Compile its class again."))
    }

    /// The method's own code, or a call to the Rust that stands in for it.
    pub(crate) fn bytecode(&self, method: &Method) -> Result<Bytecode, Fault> {
        let class = self.class(method.class);
        let corrupt = |cause: &dyn std::fmt::Display| self.unverifiable(method, cause);
        let enumerated = || self.settings.enumerates_random.then(|| natives::random::find(class, method))?;
        if let Some(native) = natives::find(class, method).or_else(enumerated) {
            let signature = Signature::parse(&method.descriptor).map_err(|cause| corrupt(&cause))?;
            return Ok(Assembler::native_call(native, &signature, !method.is_static()));
        }
        if class.name == "jdk/internal/misc/Unsafe"
            && let Some(accessor) = linkage::unsafe_accessor(method)
        {
            return Ok(accessor);
        }
        let bytecode = match &method.body {
            Body::Generated(bytecode) => Some(Bytecode::clone(bytecode)),
            Body::File(file, index) => decode::decode(file, *index).map_err(|cause| corrupt(&cause))?,
        };
        let Some(mut bytecode) = bytecode else {
            return Err(if method.flags.contains(AccessFlags::NATIVE) {
                natives::missing(class, method)
            } else {
                corrupt(&"it is called but has no body")
            });
        };
        if class.origin == Origin::User {
            self.seed_code(method, &mut bytecode)?;
            add_probes(&mut bytecode, self.settings.probing);
        }
        let bytecode = subroutines::inline(bytecode).map_err(|cause| corrupt(&cause))?;
        let mut bytecode = thresholds::insert(bytecode, method.id, &self.settings.watched_regions);
        seams::redirect(class, &mut bytecode);
        natives::time::instrument_scheduled_task(&class.name, &method.name, &mut bytecode);
        tallies::freeze(class, &method.name, &mut bytecode);
        spins::shorten(&class.name, &method.name, &mut bytecode);
        caches::bypass_thread_locals(&class.name, &mut bytecode);
        caches::guard_fills(&class.name, method, &mut bytecode);
        if class.origin == Origin::User {
            bytecode = tracking::insert(bytecode, self.settings.tracking);
        }
        if method.flags.contains(AccessFlags::SYNCHRONIZED) {
            let mirror = || Insn::Push(Constant::Class(class.name.clone()));
            lower::synchronize(
                &mut bytecode,
                if method.is_static() { mirror() } else { Insn::Load(Kind::Ref, 0) },
            );
        }
        Ok(bytecode)
    }

    fn compile(&self, method: &Method) -> Result<Code, Fault> {
        let corrupt = |cause: String| self.unverifiable(method, &cause);
        let is_users = self.class(method.class).origin == Origin::User;
        let mut bytecode = self.bytecode(method)?;
        let is_untrusted = self.users_host(self.class(method.class)).is_some();
        if is_untrusted {
            verifier::verify(self, method, &mut bytecode).map_err(|rejection| match rejection {
                verifier::Rejection::Corrupt(cause) => corrupt(cause),
                verifier::Rejection::Unloadable(fault) => fault,
            })?;
        }
        let reads_clock = !is_users && natives::time::instrument_deadlines(&mut bytecode);

        let signature = Signature::parse(&method.descriptor).map_err(corrupt)?;
        let mut slots = 0;
        let place = |kind: Kind| {
            slots += kind.slots();
            (slots - kind.slots(), kind)
        };
        let parameters = signature.arguments(!method.is_static()).into_iter().map(place).collect();
        if slots > bytecode.locals {
            return Err(corrupt("it has fewer locals than parameters".into()));
        }

        let new_site =
            || self.new_site(LocationInfo { is_users_variable: is_users, ..LocationInfo::default() });
        let translate::Translation { mut out, landings } =
            translate::translate(&mut bytecode, Kind::of(signature.result), &new_site).map_err(corrupt)?;
        let entry = self.reserve_code(out.ops.len());
        out.ops.iter_mut().filter_map(Op::target_mut).for_each(|target| *target += entry);
        let mut code = Code {
            method: method.id,
            bytecode,
            entry,
            ops: out.ops,
            registers: out.registers,
            reads_clock,
            origins: out.origins,
            landings,
            parameters,
            effects: out.effects,
            liveness: OnceLock::new(),
        };
        if is_untrusted {
            code.liveness = liveness::analyse(&code).map_err(corrupt)?.into();
        }
        Ok(code)
    }
}
