//! What final fields guarantee to a thread that meets their object through a race.

use crate::exec::Vm;
use crate::ids::Ref;
use crate::operation::Flow;
use crate::program::Field;
use crate::state::weak::{Channel, Fact, WriteId};
use interleaf_classfile::Origin;
use rustc_hash::FxHashSet;

impl Vm<'_> {
    /// A constructor that has written final fields ends.
    #[cold]
    pub(in crate::exec) fn freeze(&mut self, object: Ref) -> Flow<()> {
        let (header, class) =
            (self.state.objects.heap.header(object), self.linker.map.position(self.calls.pc).class);
        if header.is_shared() && class.origin == Origin::User {
            self.reducer.levels.demand(Fact::Escapes(class.id))?;
        }
        if self.has(Fact::Freezes(header.class())) {
            self.release(object, Channel::Freeze);
        }
        Ok(())
    }

    /// The thread has come upon an object through a race with this write.
    pub(super) fn thaw(&mut self, object: Ref, write: WriteId) -> Flow<()> {
        let (program, objects) = (self.program, &self.state.objects);
        if object.0 < self.state.globals.initial_top {
            return Ok(());
        }
        let fields = program.lineage(objects.class_of(object)).flat_map(|class| &class.fields);
        let matters = |field: &&Field| field.holds_ref() || self.has(Fact::Escapes(field.class));
        let finals: Vec<_> =
            fields.filter(|field| field.is_final() && !field.is_static()).filter(matters).collect();
        if finals.is_empty() {
            return Ok(());
        }
        self.reducer.levels.demand(Fact::Freezes(objects.class_of(object).id))?;
        let ledger = self.ledger();
        if !ledger.has_news(self.actor.thread, object, Channel::Freeze)
            || ledger.was_seen_early(object, write)
        {
            return Ok(());
        }
        let held = finals
            .iter()
            .filter(|field| field.holds_ref())
            .map(|field| objects.heap.get_ref(object, field.slot));
        let (mut pending, mut reached) = (Vec::from_iter(held), FxHashSet::default());
        while let Some(next) = pending.pop() {
            if !next.is_null() && next != object && reached.insert(next) {
                pending.extend(objects.layout(next).ref_slots().map(|slot| objects.heap.get_ref(next, slot)));
                pending.extend(ledger.refs_in((next, 0)..=(next, u64::MAX)));
            }
        }
        let own = finals.iter().map(|field| (object, u64::from(field.slot) * 8)).map(|place| place..=place);
        let cells = own.chain(reached.into_iter().map(|object| (object, 0)..=(object, u64::MAX)));
        self.state.weak.edit().acquire_frozen(self.actor.thread, object, cells);
        Ok(())
    }
}
