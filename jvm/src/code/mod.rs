//! From a method's bytecode to the ops that the interpreter runs.

mod emitter;
mod liveness;
mod op;
mod translate;

use std::ops::Range;
use std::sync::OnceLock;

use interleaf_classfile::{Bytecode, Handler, Insn, Kind, Label, Signature, SourcePoint};

pub use liveness::Live;
pub use op::{Op, Pc, Reg};

use crate::ids::MethodId;
use crate::jdk::{Owner, Role};
use crate::location::Site;

/// The native with which a library method that measures time begins.
pub const BEGIN_TIMING: &str = "beginTiming";

/// The native with which a constructor that sets a final reference ends.
pub const FREEZE: &str = "freeze";

pub struct Code {
    pub method: MethodId,
    pub bytecode: Bytecode,
    /// The program counter of the first op.
    pub entry: Pc,
    pub ops: Vec<Op>,
    pub registers: u32,
    /// A library method that measures time.
    pub reads_clock: bool,
    pub role: Role,
    pub owner: Owner,
    origins: Vec<Label>,
    landings: Vec<Option<Pc>>,
    parameters: Vec<(Reg, Kind)>,
    effects: Vec<liveness::Effect>,
    liveness: OnceLock<liveness::Liveness>,
}

impl Code {
    /// Takes a method's id, its descriptor, whether it is static, and its role. `reserve` gives the first of so many
    /// program counters.
    pub fn new(
        (method, descriptor, is_static, role): (MethodId, &str, bool, Role),
        mut bytecode: Bytecode,
        new_site: &dyn Fn() -> Site,
        reserve: impl FnOnce(usize) -> Pc,
    ) -> Result<Code, String> {
        let signature = Signature::parse(descriptor)?;
        let mut slots = 0;
        let place = |kind: Kind| {
            slots += kind.slots();
            (slots - kind.slots(), kind)
        };
        let parameters = signature.arguments(!is_static).into_iter().map(place).collect();
        if slots > bytecode.locals {
            return Err("it has fewer locals than parameters".into());
        }
        let translate::Translation { mut out, landings } =
            translate::translate(&mut bytecode, Kind::of(signature.result), new_site)?;
        let entry = reserve(out.ops.len());
        out.ops.iter_mut().filter_map(Op::target_mut).for_each(|target| *target += entry);
        let begins_timing = |insn: &Insn| matches!(insn, Insn::Native(native) if native.name == BEGIN_TIMING);
        Ok(Code {
            method,
            reads_clock: bytecode.insns.iter().any(begins_timing),
            role,
            owner: Owner::default(),
            bytecode,
            entry,
            ops: out.ops,
            registers: out.registers,
            origins: out.origins,
            landings,
            parameters,
            effects: out.effects,
            liveness: OnceLock::new(),
        })
    }

    /// Checks now that each register is read as what it was written as. Trusted code puts that off.
    pub fn checked(self) -> Result<Code, String> {
        Ok(Code { liveness: liveness::analyse(&self)?.into(), ..self })
    }

    pub fn owned_by(self, owner: Owner) -> Code {
        Code { owner, ..self }
    }

    /// Its program counters.
    pub fn range(&self) -> Range<usize> {
        self.entry as usize..self.entry as usize + self.ops.len()
    }

    /// The instruction that the op at `pc` comes from.
    pub fn origin(&self, pc: Pc) -> Label {
        self.origins[(pc - self.entry) as usize]
    }

    /// The register of each parameter, a receiver included.
    pub fn parameters(&self) -> &[(Reg, Kind)] {
        &self.parameters
    }

    /// The register that the op at `pc` writes.
    pub fn written(&self, pc: Pc) -> Option<(Reg, Kind)> {
        let op = pc - self.entry;
        let last = self.effects[..self.effects.partition_point(|effect| effect.op <= op)].last()?;
        (last.op == op && last.is_write).then_some((last.register, last.kind))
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
