//! The moments of an execution, indexed for those who tell it.

use interleaf_jvm::{Cell, Deed, Moment, Ref, View, What};
use rustc_hash::FxHashSet;

use super::calls::Calls;
use super::names::CONCURRENT;
use super::usage::Usage;

pub struct Script<'a, 'p> {
    /// Of the state in which the execution ends.
    pub view: View<'a, 'p>,
    pub moments: &'a [Moment<'p>],
    pub usage: Usage,
    pub calls: Calls<'p>,
    /// The first moment of the cycle.
    pub cycle_start: Option<usize>,
    /// The moments at which a thread rests because it cannot go on.
    pub blocks: FxHashSet<usize>,
    /// The moments that are shown wherever they happen, such as the accesses of a race.
    pub crucial: FxHashSet<usize>,
}

impl<'a, 'p> Script<'a, 'p> {
    pub fn new(view: View<'a, 'p>, moments: &'a [Moment<'p>], cycle_start: Option<usize>) -> Self {
        let (usage, calls) = (Usage::of(moments, view), Calls::of(moments, cycle_start));
        Self {
            view,
            moments,
            usage,
            calls,
            cycle_start,
            blocks: Default::default(),
            crucial: Default::default(),
        }
    }

    pub fn blocks_at(&self, moment: usize) -> bool {
        self.blocks.contains(&moment)
    }

    /// Whether the source could assign to it.
    pub fn is_variable(&self, cell: Cell) -> bool {
        let field = self.view.program.field_of(cell.location);
        field.is_none_or(|field| !field.is_final() && !field.is_synthetic())
    }

    /// Objects whose changes are caches or bookkeeping, such as a string's hash.
    pub fn is_incidental(&self, object: Ref) -> bool {
        if object.is_null() || !self.view.has_object(object) {
            return true;
        }
        let class = match self.view.class_of(object) {
            // It holds the static fields.
            mirror if mirror.name == "java/lang/Class" => self.view.mirrored(object),
            class => class,
        };
        ["java/lang/", "jdk/internal/", "sun/", "interleaf/"]
            .iter()
            .any(|start| class.name.starts_with(start))
            && !class.name.starts_with("java/lang/StringBu")
    }

    pub fn is_future(&self, object: Ref) -> bool {
        let is_a =
            |name| self.view.program.extends(self.view.class_of(object), &format!("{CONCURRENT}{name}"));
        ["FutureTask", "CompletableFuture", "ForkJoinTask"].into_iter().any(is_a)
    }

    /// Whether the compiler made up the code, as it does the table behind a `switch` on an enum.
    pub fn is_compilers(&self, moment: &Moment) -> bool {
        let fills_table = moment.stack.iter().map(|frame| frame.position).any(|at| {
            at.class.is_synthetic() && at.method.name.starts_with("<clinit>")
                || at.method.name.starts_with("$SWITCH_TABLE$")
        });
        fills_table
            || matches!(moment.deed, Deed::Does(What::Initialize(mirror)) if self.view.mirrored(mirror).is_synthetic())
    }
}
