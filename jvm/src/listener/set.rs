//! The listeners of one search, whatever their types.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use interleaf_scheduler::{Details, Event, Violation};
use xxhash_rust::xxh3::Xxh3Default;

use super::{Finding, Identities, Listener};
use crate::exec::Happening;
use crate::program::Observed;
use crate::state::Memory;
use crate::view::View;

type AnyMemory = Arc<dyn Any + Send + Sync>;

#[derive(Clone, Default)]
pub struct Listeners(Vec<Arc<dyn AnyListener>>);

impl Listeners {
    pub fn add(&mut self, listener: impl Listener) {
        self.0.push(Arc::new(listener));
    }

    pub fn extend(&mut self, more: &Listeners) {
        self.0.extend_from_slice(&more.0);
    }

    pub fn properties(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|listener| listener.name())
    }

    /// For `Settings::observed`.
    pub fn observed(&self) -> Observed {
        self.0.iter().fold(Observed::default(), |all, listener| all.and(listener.observed()))
    }

    /// What they remember after a step with these actions.
    pub(crate) fn hear(&self, actions: &[Happening<'_>], view: View<'_, '_>) -> Memory {
        let (old, mut hasher) = (view.remembered(), Xxh3Default::new());
        let mut identities = Identities(old.map(|old| old.objects.clone()).unwrap_or_default());
        let hear = |(index, listener): (usize, &Arc<dyn AnyListener>)| {
            listener.hear_all(old.map(|old| &old.values[index]), actions, &mut identities, view, &mut hasher)
        };
        let values = self.0.iter().enumerate().map(hear).collect();
        Memory { values, hash: hasher.digest128(), objects: identities.0 }
    }

    pub(crate) fn let_threads_wait(&self, view: View<'_, '_>) -> bool {
        let mut memories = self.0.iter().zip(view.remembered().into_iter().flat_map(|memory| &memory.values));
        memories.any(|(listener, memory)| listener.lets_wait(memory))
    }

    #[inline]
    pub(crate) fn judge(&self, event: Event, view: View<'_, '_>, violations: &mut Vec<Violation>) {
        let remembered = view.remembered();
        for (index, listener) in self.0.iter().enumerate() {
            listener.judge_into(&event, remembered.map(|memory| &memory.values[index]), &view, violations);
        }
    }
}

/// A [`Listener`] with its types left out. Without a memory, it has its default one.
trait AnyListener: Send + Sync {
    fn name(&self) -> &str;

    fn observed(&self) -> Observed;

    fn lets_wait(&self, memory: &AnyMemory) -> bool;

    fn hear_all(
        &self,
        memory: Option<&AnyMemory>,
        actions: &[Happening<'_>],
        identities: &mut Identities,
        view: View<'_, '_>,
        hasher: &mut dyn Hasher,
    ) -> AnyMemory;

    fn judge_into(
        &self,
        event: &Event,
        memory: Option<&AnyMemory>,
        view: &View<'_, '_>,
        violations: &mut Vec<Violation>,
    );
}

fn typed<L: Listener>(memory: Option<&AnyMemory>) -> Option<&L::Memory> {
    memory.map(|memory| memory.downcast_ref().expect("each listener gets its own memory back"))
}

impl<L: Listener> AnyListener for L {
    fn name(&self) -> &str {
        self.property()
    }

    fn observed(&self) -> Observed {
        self.observes()
    }

    fn lets_wait(&self, memory: &AnyMemory) -> bool {
        typed::<L>(Some(memory)).is_some_and(|memory| self.lets_threads_wait(memory))
    }

    fn hear_all(
        &self,
        memory: Option<&AnyMemory>,
        actions: &[Happening<'_>],
        identities: &mut Identities,
        view: View<'_, '_>,
        mut hasher: &mut dyn Hasher,
    ) -> AnyMemory {
        let mut memory = typed::<L>(memory).cloned().unwrap_or_default();
        actions.iter().for_each(|action| self.hear(&mut memory, action, identities, view));
        memory.hash(&mut hasher);
        Arc::new(memory)
    }

    fn judge_into(
        &self,
        &event: &Event,
        memory: Option<&AnyMemory>,
        &view: &View<'_, '_>,
        violations: &mut Vec<Violation>,
    ) {
        let findings = match typed::<L>(memory) {
            Some(memory) => self.judge(event, memory, view),
            None => self.judge(event, &L::Memory::default(), view),
        };
        if !findings.is_empty() {
            report(self.property(), findings, violations);
        }
    }
}

#[cold]
fn report(property: &str, findings: Vec<impl Finding>, violations: &mut Vec<Violation>) {
    for finding in findings {
        let (identity, witnesses) = (finding.identity(), finding.witnesses());
        violations.push(Violation {
            property: property.into(),
            details: Details::of(finding),
            identity,
            witnesses,
        });
    }
}
