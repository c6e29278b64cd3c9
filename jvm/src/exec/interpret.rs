//! The interpreter's inner loop.

use std::convert::Infallible;

use interleaf_classfile::arithmetic::Word;

use super::calls::WINDOW;
use super::{Env, Maker, Vm};
use crate::access_mode::{AccessMode, Change, Order};
use crate::code::{Op, Pc, Reg};
use crate::ids::{ClassId, Ref};
use crate::location::Location;
use crate::operation::{Access, Flow, OnLock, Operation, Stop};
use crate::program::layout::{ARRAY_HEADER_WORDS, element_offset, mirror};
use crate::state::frames::Frame;
use crate::state::{Cell, Heap, Patience};

/// As many registers as an op can name, so that naming one needs no bounds check.
struct Registers<'a>(&'a mut [u64; WINDOW]);

impl<'a> Registers<'a> {
    #[inline(always)]
    fn at(stack: &'a mut [u64], base: u32) -> Flow<Self> {
        let window = stack.get_mut(base as usize..).and_then(<[u64]>::first_chunk_mut);
        window.map(Registers).ok_or(Stop::GrowStack)
    }

    #[inline(always)]
    fn get<T: Word>(&self, register: Reg) -> T {
        T::from_word(self.0[usize::from(register)])
    }

    #[inline(always)]
    fn set(&mut self, register: Reg, value: impl Word) {
        self.0[usize::from(register)] = value.word();
    }

    #[inline(always)]
    fn object(&self, register: Reg) -> Flow<Ref> {
        self.get::<Ref>(register).non_null()
    }
}

impl Vm<'_> {
    /// Runs the current thread until something needs the outer loop. `self.calls.pc` is then the op at issue.
    pub(super) fn interpret<const IS_TRACED: bool>(
        &mut self,
        ops: &mut [Op],
        stack: &mut [u64],
    ) -> Flow<Infallible> {
        let mut pc = self.calls.pc;
        let mut r = Registers::at(stack, self.calls.base)?;

        macro_rules! go_to {
            ($target:expr) => {{
                pc = $target;
                self.budget.fuel -= 1;
                if self.budget.fuel == 0 {
                    self.calls.pc = pc;
                    return Err(Stop::Checkpoint);
                }
                continue;
            }};
        }
        macro_rules! call {
            ($args:expr, $entry:expr) => {{
                if self.calls.depth() >= self.calls.least_limit {
                    self.check_overflow()?;
                }
                self.calls.frames.push(Frame { pc, resume: pc + 1, base: self.calls.base });
                self.calls.base += u32::from($args);
                self.calls.pc = $entry;
                r = Registers::at(stack, self.calls.base)?;
                go_to!($entry)
            }};
        }
        macro_rules! leave {
            () => {{
                let caller = self.calls.pop(&self.state.frames, stack).ok_or(Stop::End)?;
                (pc, self.calls.base) = (caller.resume, caller.base);
                r = Registers::at(stack, self.calls.base)?;
                continue;
            }};
        }

        loop {
            self.calls.pc = pc;
            if IS_TRACED {
                self.trace(&ops[pc as usize], r.0);
            }
            match ops[pc as usize] {
                Op::Link { .. } => return Err(Stop::Link),
                Op::Const { to, value } => r.set(to, value),
                Op::Move { to, from } => r.set(to, r.get::<u64>(from)),

                Op::IntAdd { to, a, b } => r.set(to, r.get::<i32>(a).wrapping_add(r.get(b))),
                Op::IntSub { to, a, b } => r.set(to, r.get::<i32>(a).wrapping_sub(r.get(b))),
                Op::IntMul { to, a, b } => r.set(to, r.get::<i32>(a).wrapping_mul(r.get(b))),
                Op::IntAddConst { to, a, b } => r.set(to, r.get::<i32>(a).wrapping_add(b)),
                Op::IntAndConst { to, a, b } => r.set(to, r.get::<i32>(a) & b),
                Op::LongAdd { to, a, b } => r.set(to, r.get::<i64>(a).wrapping_add(r.get(b))),
                Op::IntToLong { to, a } => r.set(to, i64::from(r.get::<i32>(a))),
                Op::Compute { to, a, b, function } => r.set(to, function(r.get(a), r.get(b))),
                Op::Divide { to, a, b, function } => match r.get(b) {
                    0 => return Err(Stop::raise("java/lang/ArithmeticException", "/ by zero")),
                    divisor => r.set(to, function(r.get(a), divisor)),
                },

                Op::Jump { target } => go_to!(target),
                Op::Branch { test, a, b, target } => {
                    if test.holds::<i32>(r.get(a), r.get(b)) {
                        go_to!(target)
                    }
                }
                Op::BranchConst { test, a, b, target } => {
                    if test.holds(r.get(a), b) {
                        go_to!(target)
                    }
                }
                Op::BranchLong { test, a, b, target } => {
                    if test.holds::<i64>(r.get(a), r.get(b)) {
                        go_to!(target)
                    }
                }
                Op::JumpTable { key, low, count } => {
                    pc += (r.get::<i32>(key).wrapping_sub(low) as Pc).min(count)
                }

                Op::GetField { order, to, object, slot, location } => {
                    r.set(to, self.read(Cell::field(r.object(object)?, slot, location), order)?)
                }
                Op::PutField { is_ref, order, object, from, slot, location } => {
                    self.write(Cell::field(r.object(object)?, slot, location), order, r.get(from), is_ref)?;
                }
                Op::GetStatic { order, to, mirror, slot, location } => {
                    self.require_initialized(mirror)?;
                    r.set(to, self.read(Cell::field(mirror, slot, location), order)?);
                }
                Op::GetConstant { to, mirror, slot } => {
                    self.require_initialized(mirror)?;
                    r.set(to, self.heap().get(mirror, slot));
                }
                Op::PutStatic { is_ref, order, from, mirror, index, location } => {
                    self.require_initialized(mirror)?;
                    let cell = Cell::field(mirror, mirror::STATICS + u32::from(index), location);
                    self.write(cell, order, r.get(from), is_ref)?;
                }
                Op::PutConstant { is_ref, from, mirror, slot } => {
                    self.state.objects.set_slot(mirror, slot, r.get(from), is_ref)
                }

                Op::Length { to, array } => r.set(to, self.heap().length(r.object(array)?)),
                Op::LoadByte { to, array, index } => {
                    r.set(to, i32::from(self.load::<1>(r.object(array)?, r.get(index))? as i8));
                }
                Op::LoadChar { to, array, index } => {
                    r.set(to, self.load::<2>(r.object(array)?, r.get(index))?)
                }
                Op::LoadShort { to, array, index } => {
                    r.set(to, i32::from(self.load::<2>(r.object(array)?, r.get(index))? as i16));
                }
                Op::Load32 { to, array, index } => r.set(to, self.load::<4>(r.object(array)?, r.get(index))?),
                Op::Load64 { to, array, index } => r.set(to, self.load::<8>(r.object(array)?, r.get(index))?),
                Op::Store8 { array, index, from } => {
                    self.store::<1>(r.object(array)?, r.get(index), r.get(from))?
                }
                Op::Store16 { array, index, from } => {
                    self.store::<2>(r.object(array)?, r.get(index), r.get(from))?
                }
                Op::Store32 { array, index, from } => {
                    self.store::<4>(r.object(array)?, r.get(index), r.get(from))?
                }
                Op::Store64 { array, index, from } => {
                    self.store::<8>(r.object(array)?, r.get(index), r.get(from))?
                }
                Op::StoreRef { array, index, from } => {
                    self.store_ref(r.object(array)?, r.get(index), r.get(from))?
                }

                Op::New { to, class, site } => {
                    let class = self.program.class(class);
                    self.require_initialized(class.mirror)?;
                    self.budget.make_room(&self.state.objects.heap, 0)?;
                    r.set(to, self.state.objects.new_object(class, site));
                }
                Op::NewArray { dimensions, args, class, site } => {
                    let lengths = &r.0[usize::from(args)..][..usize::from(dimensions)];
                    let class = self.program.class(class);
                    let array = Maker(self).nested_array(class, lengths, site)?;
                    r.set(args, array);
                }
                Op::CheckCast { object, class, ref mut passed } => {
                    let object: Ref = r.get(object);
                    if !object.is_null() && self.heap().header(object).class() != *passed {
                        *passed = self.check_cast(object, class)?;
                    }
                }
                Op::InstanceOf { ref mut answer, to, object, class, ref mut asked } => {
                    let object: Ref = r.get(object);
                    let actual = self.heap().header(object).class();
                    if actual != *asked {
                        (*asked, *answer) = (actual, self.program.is_subtype(actual, class));
                    }
                    r.set(to, *answer && !object.is_null());
                }

                Op::CallStatic { args, entry, mirror } => {
                    self.require_initialized(mirror)?;
                    call!(args, entry)
                }
                Op::CallDirect { args, entry } => {
                    r.object(args)?;
                    call!(args, entry)
                }
                Op::CallVirtual { args, method, ref mut receiver, ref mut entry } => {
                    let class = self.heap().header(r.object(args)?).class();
                    if class != *receiver {
                        *entry = *self.linker.dispatch.get(&(class, method)).ok_or(Stop::Link)?;
                        *receiver = class;
                    }
                    call!(args, *entry)
                }
                Op::Native { args, index } => {
                    // A native can take as long as its strings and arrays are large.
                    self.budget.check_stop()?;
                    let native = self.linker.natives[index as usize];
                    let result = Env::call(self, native, &r.0[usize::from(args)..])?;
                    r.set(args, result);
                }
                Op::Return { from } => {
                    r.set(0, r.get::<u64>(from));
                    leave!()
                }
                Op::ReturnVoid => leave!(),
                Op::Throw { from } => return Err(Stop::Throw(r.object(from)?)),
                Op::Freeze { object } if self.is_weak => self.freeze(r.get(object))?,
                Op::Freeze { .. } => {}
                Op::MonitorEnter { object } => self.enter_monitor(r.object(object)?)?,
                Op::MonitorExit { object } => self.exit_monitor(r.object(object)?)?,
            }
            pc += 1;
        }
    }

    #[inline(always)]
    fn heap(&self) -> &Heap {
        &self.state.objects.heap
    }

    /// Whether the caller is to make an access itself, with no operation. If not, it must be committed.
    #[inline(always)]
    fn may_skip_rules(&mut self, cell: Cell, order: Order, is_write: bool) -> Flow<bool> {
        // No other thread and no trace can tell that it is made.
        if self.heap().header(cell.object).0 & self.access_mask == 0
            || self.reducer.levels.is_known_free(cell.location, is_write) && self.skips_free_accesses
        {
            return Ok(true);
        }
        let fits = self.try_routine(cell.object, cell.location, cell.offset, order, is_write);
        if fits == Some(false) { Err(Stop::Rest) } else { Ok(fits.is_some()) }
    }

    /// The cell comes in registers: to copy one whose fields have just been stored stalls the processor.
    #[inline(never)]
    fn try_routine(
        &mut self,
        object: Ref,
        location: Location,
        offset: u64,
        order: Order,
        is_write: bool,
    ) -> Option<bool> {
        self.admit_routine(Cell { object, offset, location }, order, is_write)
    }

    /// `element_bytes` is `None` for a field.
    #[inline(always)]
    fn access(
        &mut self,
        cell: Cell,
        order: Order,
        descriptor: u8,
        element_bytes: Option<u8>,
        written: Option<u64>,
    ) -> Flow<u64> {
        self.commit_access(
            (cell.object, cell.location),
            cell.offset,
            order,
            descriptor,
            element_bytes,
            written,
        )
    }

    #[inline(never)]
    fn commit_access(
        &mut self,
        (object, location): (Ref, Location),
        offset: u64,
        order: Order,
        descriptor: u8,
        element_bytes: Option<u8>,
        written: Option<u64>,
    ) -> Flow<u64> {
        let mode = AccessMode { change: if written.is_some() { Change::Set } else { Change::Get }, order };
        let operands = [written.unwrap_or_default(), 0];
        self.commit_inline(|| {
            Operation::Access(Access {
                cell: Cell { object, offset, location },
                mode,
                descriptor,
                element_bytes,
                operands,
                stale: None,
            })
        })
    }

    #[inline(always)]
    pub(super) fn read(&mut self, cell: Cell, order: Order) -> Flow<u64> {
        if self.may_skip_rules(cell, order, false)? {
            return Ok(self.heap().get(cell.object, cell.slot()));
        }
        self.access(cell, order, b'J', None, None)
    }

    #[inline(always)]
    fn write(&mut self, cell: Cell, order: Order, value: u64, is_ref: bool) -> Flow<()> {
        if self.may_skip_rules(cell, order, true)? {
            self.state.objects.set_slot(cell.object, cell.slot(), value, is_ref);
            return Ok(());
        }
        self.access(cell, order, if is_ref { b'L' } else { b'J' }, None, Some(value)).map(drop)
    }

    /// The cell of an element of `BYTES` bytes, if the index is in range.
    #[inline(always)]
    fn element<const BYTES: u32>(&self, array: Ref, index: u32) -> Flow<Cell> {
        let length = self.heap().length(array);
        if index >= length {
            return Err(out_of_bounds(index as i32, length));
        }
        Ok(Cell {
            object: array,
            offset: element_offset(index, BYTES),
            location: self.state.objects.site(array).contents(),
        })
    }

    #[inline(always)]
    fn load<const BYTES: u32>(&mut self, array: Ref, index: u32) -> Flow<u64> {
        let cell = self.element::<BYTES>(array, index)?;
        if self.may_skip_rules(cell, Order::Plain, false)? {
            return Ok(self.heap().get_part(array, cell.offset, BYTES));
        }
        self.access(cell, Order::Plain, Access::descriptor_of_size(BYTES), Some(BYTES as u8), None)
    }

    #[inline(always)]
    fn store<const BYTES: u32>(&mut self, array: Ref, index: u32, value: u64) -> Flow<()> {
        let cell = self.element::<BYTES>(array, index)?;
        if self.may_skip_rules(cell, Order::Plain, true)? {
            self.state.objects.heap.set_part(array, cell.offset, BYTES, value);
            return Ok(());
        }
        self.access(cell, Order::Plain, Access::descriptor_of_size(BYTES), Some(BYTES as u8), Some(value))
            .map(drop)
    }

    #[inline(always)]
    fn store_ref(&mut self, array: Ref, index: u32, value: Ref) -> Flow<()> {
        let (cell, objects) = (self.element::<8>(array, index)?, &self.state.objects);
        if !objects.can_hold(array, value) {
            return Err(Stop::raise("java/lang/ArrayStoreException", objects.class_of(value).dotted_name()));
        }
        if self.may_skip_rules(cell, Order::Plain, true)? {
            self.state.objects.set_ref(array, ARRAY_HEADER_WORDS + index, value);
            return Ok(());
        }
        self.access(cell, Order::Plain, b'L', Some(8), Some(value.word())).map(drop)
    }

    #[inline(never)]
    fn check_cast(&self, object: Ref, wanted: ClassId) -> Flow<ClassId> {
        let actual = self.state.objects.class_of(object);
        if self.program.is_subtype(actual.id, wanted) {
            return Ok(actual.id);
        }
        let (actual, wanted) = (actual.dotted_name(), self.program.class(wanted).dotted_name());
        Err(Stop::raise(
            "java/lang/ClassCastException",
            format!("class {actual} cannot be cast to class {wanted}"),
        ))
    }

    /// The frames that make the error lie beyond the limit, so it is raised only at intervals past that.
    #[cold]
    fn check_overflow(&self) -> Flow<()> {
        const HEADROOM: u32 = 256;
        let (depth, usual) = (self.calls.depth(), self.program.settings.max_stack_depth);
        let thread = self.state.threads[self.actor.thread].object;
        let bytes = if thread.is_null() { 0 } else { self.state.objects.stack_size(thread) };
        let asked = u32::try_from(bytes.saturating_mul(usual.into()) >> 20).unwrap_or(u32::MAX);
        let limit = if bytes > 0 { asked.max(self.calls.least_limit) } else { usual };
        if depth.checked_sub(limit).is_some_and(|beyond| beyond.is_multiple_of(HEADROOM)) {
            return Err(Stop::raise_without_message("java/lang/StackOverflowError"));
        }
        Ok(())
    }

    #[inline(never)]
    fn enter_monitor(&mut self, object: Ref) -> Flow<()> {
        self.commit_inline(|| {
            Operation::Lock(object, OnLock::Acquire { holds: 1, patience: Patience::default() })
        })
        .map(drop)
    }

    #[inline(never)]
    fn exit_monitor(&mut self, object: Ref) -> Flow<()> {
        self.commit_inline(|| Operation::Lock(object, OnLock::Release { holds: 1 })).map(drop)
    }
}

#[cold]
fn out_of_bounds(index: i32, length: u32) -> Stop {
    Stop::raise(
        "java/lang/ArrayIndexOutOfBoundsException",
        format!("Index {index} out of bounds for length {length}"),
    )
}
