//! What final fields guarantee to a thread that meets their object through a race (JLS 17.5).
//!
//! A final field is taken never to be stale, until an object of its class is seen to be shared before its freeze.

use interleaf_classfile::arithmetic::Word;
use interleaf_classfile::{FieldAccess, Insn, Origin};
use rustc_hash::FxHashSet;

use crate::exec::Vm;
use crate::ids::{ClassId, Ref};
use crate::operation::Flow;
use crate::program::Field;
use crate::state::State;
use crate::state::weak::{Channel, Fact, Knowledge, Source};

impl Vm<'_> {
    /// Whether the code of the field's own class sets it, and not reflection.
    pub(super) fn is_own_code(&self, field: &Field) -> bool {
        self.class_at(self.calls.pc).id == field.class
    }

    /// A final field is about to be set.
    pub(super) fn unfreeze(&mut self, object: Ref, field: &Field) -> Flow<()> {
        if self.program.class(field.class).origin != Origin::User || self.has(Fact::Escapes(field.class)) {
            return Ok(());
        } else if self.state.objects.heap.header(object).is_shared() {
            return self.reducer.levels.demand(Fact::Escapes(field.class));
        } else if self.is_own_code(field) {
            self.state.weak.edit().begin_building(object, field.class);
        }
        Ok(())
    }

    /// A constructor of a class with final fields returns. It freezes those that it sets itself.
    #[cold]
    pub(in crate::exec) fn freeze(&mut self, object: Ref) -> Flow<()> {
        let code = self.linker.map.code_at(self.calls.pc);
        let (header, class) = (self.state.objects.heap.header(object), self.class_at(self.calls.pc));
        if self.state.weak.current().is_some_and(|ledger| ledger.is_building(object, class.id)) {
            if header.is_shared() {
                self.reducer.levels.demand(Fact::Escapes(class.id))?;
            }
            self.state.weak.edit().end_building(object, class.id);
        }
        if self.has(Fact::Freezes(header.class())) {
            let is_set = |field: &&Field| {
                code.bytecode.insns.iter().any(|insn| {
                    matches!(insn, Insn::Field(FieldAccess::Put, set)
                        if set.name == field.name && set.class == class.name)
                })
            };
            let finals = class.fields.iter().filter(|field| field.is_final() && !field.is_static());
            finals.filter(is_set).for_each(|field| self.freeze_field(object, field));
        }
        Ok(())
    }

    pub(super) fn freeze_field(&mut self, object: Ref, field: &Field) {
        let (header, me) = (self.state.objects.heap.header(object), self.actor.thread);
        let can_be_stale = field.holds_ref() || self.has(Fact::Escapes(field.class));
        if !can_be_stale || !self.has(Fact::Freezes(header.class())) || !self.has_to_release() {
            return;
        } else if !header.is_shared() {
            return self.release(object, Channel::Freeze(field.slot));
        }
        // A reference in the heap is judged when it is read.
        let State { threads, frames, .. } = &self.state;
        let holds = |top| {
            let mut values = frames.chain(top).flat_map(|frame| frames.values(frame));
            values.any(|(live, value)| live.is_ref && value == object.word())
        };
        let others = threads.alive().filter(|&(index, thread)| index != me && holds(thread.top));
        let (holders, author) = (Vec::from_iter(others.map(|other| other.0)), self.author(self.calls.pc));
        self.state.weak.edit().freeze_shared(author, object, field, &holders);
    }

    /// At the end of a step. A constructor need not return to have let its object be seen.
    pub(super) fn note_escapes(&self) {
        let unfinished = self.state.weak.current().map_or(&[][..], |ledger| ledger.unfinished());
        let is_shared = |&&(object, _): &&(Ref, ClassId)| self.state.objects.heap.header(object).is_shared();
        for &(_, class) in unfinished.iter().filter(is_shared) {
            // The step has been made, and the round goes stale all the same.
            let _ = self.reducer.levels.demand(Fact::Escapes(class));
        }
    }

    /// The thread has read a reference out of `holder`.
    pub(super) fn thaw(&mut self, holder: Ref, object: Ref, source: &Source) -> Flow<()> {
        let (program, me) = (self.program, self.actor.thread);
        let has_open_freeze = self.ledger().has_open_freeze(me, object);
        let (objects, is_early) = (&self.state.objects, object.0 < self.state.globals.initial_top);
        let class = objects.class_of(object);
        // An inner object is frozen before its outer one, so its own freeze may not tell all.
        let is_behind_race =
            class.origin == Origin::User && self.has(Fact::Freezes(objects.class_of(holder).id));
        // A string needs no freeze: see `trust_text`.
        if !(source.is_news || has_open_freeze || is_behind_race) || class.id == program.known.string {
            return Ok(());
        }
        let fields = program.lineage(class).flat_map(|class| &class.fields);
        let matters = |field: &&Field| {
            field.holds_ref() && (has_open_freeze || !is_early) || self.has(Fact::Escapes(field.class))
        };
        let finals: Vec<_> =
            fields.filter(|field| field.is_final() && !field.is_static()).filter(matters).collect();
        // A thread has had its own `Thread` since it started.
        let passed = Some(&source.freezes).filter(|_| object != self.state.threads[me].object);
        let passed = passed.cloned().unwrap_or_default();
        for field in finals {
            self.reducer.levels.demand(Fact::Freezes(class.id))?;
            let mut told = self.ledger().frozen_news(me, object, field.slot).cloned().unwrap_or_default();
            if has_open_freeze {
                told.add(&self.state.weak.edit().pass_freezes(me, object, field.slot, &passed));
            }
            if !(told.known.is_empty() && told.hidden.is_empty()) {
                self.learn_through(object, field, &told);
            }
        }
        Ok(())
    }

    /// Learns what `told` says of a final field, and of the objects that it leads to.
    fn learn_through(&mut self, object: Ref, field: &Field, told: &Knowledge) {
        let (objects, ledger) = (&self.state.objects, self.ledger());
        let own = (object, u64::from(field.slot) * 8);
        let held = field.holds_ref().then(|| objects.heap.get_ref(object, field.slot));
        let mut pending = Vec::from_iter(held.into_iter().chain(ledger.refs_in(own..=own)));
        let mut reached = FxHashSet::default();
        while let Some(next) = pending.pop() {
            if !next.is_null() && next != object && reached.insert(next) {
                pending.extend(objects.layout(next).ref_slots().map(|slot| objects.heap.get_ref(next, slot)));
                pending.extend(ledger.refs_in((next, 0)..=(next, u64::MAX)));
            }
        }
        let cells = reached.into_iter().map(|object| (object, 0)..=(object, u64::MAX));
        let news = ledger.news_of(self.actor.thread, told, cells.chain([own..=own]));
        if !news.is_empty() {
            self.state.weak.edit().learn(self.actor.thread, &news);
        }
    }
}
