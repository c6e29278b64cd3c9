//! All that a native may do. It can read any state, but it changes what threads share only by `commit`.

use interleaf_scheduler::Fault;

use super::calls::Stack;
use super::native::NativeFunction;
use super::trail::{Counters, Journal};
use super::{Counter, Failure, Halted, Happening, Maker, Mode, Refusal, Thrown, Vm};
use crate::access_mode::Order;
use crate::ids::{MethodId, Ref};
use crate::jdk::Role;
use crate::location::Location;
use crate::operation::{Detail, Flow, OnLock, OnRun, Operation, Stop, What};
use crate::program::layout::ETERNAL_WORDS;
use crate::program::{Change, Class, Field, Program};
use crate::reduce::{Assumption, Phase, Use};
use crate::state::weak::Fence;
use crate::state::{Cell, Eternal, Objects, Reach, Thread, Threads, Timeout, Until};

pub struct Env<'a, 'p>(pub(super) &'a mut Vm<'p>);

impl<'p> Env<'_, 'p> {
    /// A native that rests is run again from its start. Had it acted before, it would do so for ever, and a
    /// search would take that for a harmless loop.
    #[inline(always)]
    pub(super) fn call(vm: &mut Vm<'p>, native: NativeFunction, arguments: &[u64]) -> Flow<u64> {
        let was_open = vm.reducer.phase == Phase::Open;
        native(&mut Env(vm), arguments).inspect_err(|stop| {
            let has_acted = was_open && matches!(vm.reducer.phase, Phase::Holding | Phase::Committed);
            assert!(!(has_acted && matches!(stop, Stop::Rest)), "a native rests after it has acted");
        })
    }

    #[inline]
    pub fn program(&self) -> &'p Program {
        self.0.program
    }

    #[inline]
    pub fn objects(&self) -> &Objects<'p> {
        &self.0.state.objects
    }

    pub fn threads(&self) -> &Threads {
        &self.0.state.threads
    }

    /// The index of the running thread.
    #[inline]
    pub fn current(&self) -> u32 {
        self.0.actor.thread
    }

    /// Its record.
    #[inline]
    pub fn own(&self) -> &Thread {
        &self.0.state.threads[self.current()]
    }

    /// How many holds it has of `lock`. That depends on who asks, so a property's query may be refused it.
    #[inline]
    pub fn own_holds(&mut self, lock: Ref) -> Flow<u16> {
        if let Mode::Query(query) = &mut self.0.mode {
            query.vet(&self.0.state.objects, &Operation::Lock(lock, OnLock::IsHeld))?;
        }
        if self.0.strands.is_some() {
            self.0.tell_strands(|strands, at| strands.ask_for_holds(at, lock))?;
        }
        Ok(self.objects().lock(lock).holds_of(self.current()))
    }

    #[inline]
    pub fn stack(&self) -> Stack<'_, 'p> {
        self.0.stack()
    }

    /// Whether main is still running alone, before the search.
    pub fn is_in_setup(&self) -> bool {
        self.0.state.is_in_setup()
    }

    pub fn watches_main_alone(&self) -> bool {
        self.0.watches_main_alone
    }

    /// The method that calls the user's entry method.
    pub fn entry(&self) -> MethodId {
        self.0.entry
    }

    /// Gives the word that the operation gives. A native may commit one operation that is not free.
    #[inline]
    pub fn commit(&mut self, operation: Operation) -> Flow<u64> {
        self.0.commit(&operation)
    }

    /// The same, with a copy of the rules that is made for this kind of operation. It is for the commonest ones.
    #[inline(always)]
    pub fn commit_quickly(&mut self, operation: impl Fn() -> Operation + Copy) -> Flow<u64> {
        self.0.vet_and_commit(operation)
    }

    pub fn fence(&mut self, fence: Fence) -> Flow<()> {
        if self.0.is_weak { self.commit(Operation::Fence(fence)).map(drop) } else { Ok(()) }
    }

    /// The next access has a mode that is weaker than volatile.
    #[inline]
    pub fn note_relaxed(&mut self, cell: Cell) {
        self.0.note_relaxed(cell);
    }

    /// Reads a field as `getfield` does.
    pub fn read(&mut self, object: Ref, field: &Field) -> Flow<u64> {
        let order = if field.is_volatile() { Order::Volatile } else { Order::Plain };
        self.0.read(self.objects().field_cell(object, field), order)
    }

    #[inline]
    pub fn make(&mut self) -> Maker<'_, 'p> {
        Maker(self.0)
    }

    #[inline]
    pub fn eternal(&mut self) -> Eternal<'_, 'p> {
        self.0.state.objects.eternal()
    }

    /// Goes on if the class may be used, and otherwise has it initialised and the native run again.
    pub fn require_initialized(&mut self, mirror: Ref) -> Flow<()> {
        self.0.require_initialized(mirror)
    }

    /// A field that library code declares itself. A class must always be asked for the same name.
    pub fn library_field(&mut self, object: Ref, name: &str) -> &'p Field {
        self.0.linker.library_field(self.objects().heap.header(object).class(), name)
    }

    /// Goes on once the methods that this version of a class changes are called through their switches.
    pub fn require_switches(&mut self, version: u32) -> Flow<()> {
        if self.0.linker.has_switches(version) { Ok(()) } else { Err(Stop::Link) }
    }

    /// Takes the option that the scheduler picked for `until`, or rests so that it can pick one.
    pub fn choose(&mut self, until: Until) -> Flow<u32> {
        self.0.choose(until)
    }

    /// A data choice: the value of each option in turn.
    pub fn choose_value<T: std::fmt::Debug>(
        &mut self,
        options: u32,
        value_of: impl FnOnce(u32) -> T,
    ) -> Flow<T> {
        let value = value_of(self.choose(Until::Choice(options))?);
        self.0.show(|| What::Choose(format!("{value:?}")));
        Ok(value)
    }

    /// The running method is an action. A second call of it is a second action.
    pub fn enter_action(&mut self) -> Flow<()> {
        if let Role::Action(family) = self.stack().current().0.role {
            // An action hides whether it had to wait, which can use up a permit or leave one over.
            if self.0.reducer.levels.is_exposed(Location::permit(self.current())) {
                self.commit(Operation::Track(Detail::Insides(family)))?;
            } else if family.looks_for_interrupts_late() {
                self.commit(Operation::Track(Detail::Impatience(family, Timeout::Never)))?;
            }
        }
        let depth = self.0.calls.depth();
        self.0.reducer.action.take_if(|open| *open == depth);
        Ok(())
    }

    pub fn end_action(&mut self) -> Flow<()> {
        self.0.reducer.action = None;
        Ok(())
    }

    /// Notes that the program depends on something that a real JVM varies, and gives what this search changes.
    /// A native has no other way to know that.
    pub fn rely_on(&self, assumption: Assumption) -> Change {
        self.0.reducer.levels.assumptions().rely_on(assumption);
        self.0.state.variation.change
    }

    /// The same, for a value that is fixed long before the program depends on it, which must be noted then.
    pub fn change_ahead(&self) -> Change {
        self.0.state.variation.change
    }

    /// Whether the native is run again because the thread had to wait in it.
    pub fn is_resumed_in_wait(&self) -> bool {
        self.0.resumed.is_some_and(|(need, _)| matches!(need.until, Until::Unparked(_)))
    }

    pub fn random_seed(&self) -> u64 {
        self.0.state.random_seed()
    }

    pub fn timeout_of(&self, nanos: i64) -> Timeout {
        self.0.timeout_of(nanos)
    }

    /// Whether only weak references lead to the object of this one. The thread rests first, so that its
    /// frames are saved.
    pub fn is_weakly_held(&mut self, reference: Ref) -> Flow<bool> {
        self.choose(Until::Choice(1))?;
        // Any step of another thread may drop the last reference.
        if self.0.reducer.notes_uses {
            self.0.reducer.note_use(self.0.actor.thread, Use::EVERYTHING);
        }
        let (state, objects) = (&self.0.state, self.objects());
        let Some(referent) = objects.field_object(reference, "referent") else { return Ok(false) };
        let is_weak =
            |holder| self.program().extends(objects.class_of(holder), "java/lang/ref/WeakReference");
        let held = Reach::new(objects)
            .add(Reach::roots(state), |holder, target| target != referent || !is_weak(holder));
        Ok(referent.0 >= ETERNAL_WORDS && !held.contains(&referent))
    }

    /// Ends the setup before this native, which is about to do what a search must see.
    pub fn leave_setup(&self) -> Flow<()> {
        if self.is_in_setup() { Err(Stop::Rest) } else { Ok(()) }
    }

    /// The `Thread` that the running thread is to run. A trace must show its own labels.
    pub fn own_model(&self) -> Ref {
        let (thread, is_search) = (self.current(), matches!(self.0.mode, Mode::Search));
        self.threads()[if is_search { self.0.reducer.symmetry.model_of(thread) } else { thread }].object
    }

    /// A `Thread` that can pass for the running twin's own, if the caller only prints its name.
    pub fn stand_in(&self) -> Option<Ref> {
        let (symmetry, stack, program) = (&self.0.reducer.symmetry, self.stack(), self.program());
        let caller = stack.pcs().nth(1).filter(|_| symmetry.is_twin(self.current()))?;
        let only_names = stack.code.position(caller).is_users()
            && program.only_names_thread(stack.code.code_at(caller), caller)
            && self.objects().discards_output();
        let shown = if matches!(self.0.mode, Mode::Search) {
            symmetry.first_twin(self.current())
        } else {
            self.current()
        };
        only_names.then(|| self.threads()[shown].object)
    }

    /// The task for the running thread, as it starts with this one.
    pub fn own_task(&mut self, task: Ref) -> Ref {
        self.0.reducer.symmetry.own_task(&mut self.0.state.objects, self.0.actor.thread, task)
    }

    pub fn thrown(&self, exception: Ref, text: Option<String>) -> Thrown<'p> {
        Thrown::new(self.objects(), &self.0.linker.map, exception, text)
    }

    /// Ends the step with an exception and its causes as a failure.
    pub fn fail(&mut self, chain: Vec<Thrown<'p>>) -> Stop {
        self.0.failure = Some(Box::new(Failure { thread: self.current(), chain, halted: None }));
        Stop::Pause
    }

    /// Ends the step with a failure, once, before the program exits with this status.
    pub fn fail_to_exit(&mut self, status: i32) -> Flow<()> {
        self.leave_setup()?;
        self.0.failure = Some(Box::new(Failure {
            thread: self.current(),
            chain: Vec::new(),
            halted: Some(Halted::Exit(status)),
        }));
        Err(Stop::Pause)
    }

    /// The call that a property asks for.
    pub fn queried_call(&self) -> Stop {
        match &self.0.mode {
            Mode::Query(query) => Stop::tail_call(query.method, &query.arguments),
            _ => Stop::End,
        }
    }

    pub fn answer_query(&mut self, answer: Result<u64, Refusal>) -> Stop {
        if let Mode::Query(query) = &mut self.0.mode {
            query.answer(answer);
        }
        Stop::End
    }

    /// Whether this step is only a trial or a replay.
    pub fn is_muted(&self) -> bool {
        !self.is_in_setup() && (self.0.trail.is_muted || !matches!(self.0.mode, Mode::Search))
    }

    pub fn print(&mut self, text: Ref, ends_line: bool) -> Flow<()> {
        self.commit(Operation::Run(OnRun::Print { text, ends_line }))?;
        let is_muted = self.is_muted();
        self.0.trail.output.add(&self.0.state, text, ends_line, is_muted);
        Ok(())
    }

    /// Tells the listeners something, without being an action.
    pub fn tell(&mut self, what: What) {
        self.0.observed.push(Happening { thread: self.current(), stack: Vec::new(), what });
    }

    /// The log of the trackers, unless this step is left out of it.
    pub fn journal(&mut self) -> Option<&mut Journal> {
        (!self.is_muted() && self.0.trail.journal.has_room()).then_some(&mut self.0.trail.journal)
    }

    /// For the values that rank states. A counter needs `read_counter` or `write_counter`.
    pub fn ranks(&mut self) -> &mut Counters {
        &mut self.0.trail.counters
    }

    pub fn read_counter(&mut self, counter: &Counter) -> Flow<Option<i32>> {
        let is_muted = self.use_counters()?;
        Ok(self.0.trail.counters.read(&mut self.0.state, counter, is_muted))
    }

    pub fn write_counter(&mut self, counter: Counter, value: i32) -> Flow<()> {
        let is_muted = self.use_counters()?;
        self.0.trail.counters.write(&self.0.state, counter, value, is_muted);
        Ok(())
    }

    /// Gives whether the step is muted.
    fn use_counters(&mut self) -> Flow<bool> {
        if !self.is_in_setup() {
            self.commit(Operation::Track(Detail::Counters))?;
        }
        Ok(self.is_muted())
    }

    /// The `Class` object.
    #[inline]
    pub fn mirror(&mut self, class: &Class) -> Result<Ref, Fault> {
        self.eternal().mirror(class)
    }
}
