//! One step can make millions of accesses and calls, which nobody will read.

use rustc_hash::FxHashSet;

use super::{Deed, Moment};
use crate::operation::What;

/// Each time a step's moments have grown by this many, they are thinned out.
const PERIOD: usize = 1 << 15;
/// This many at each end stay as they are.
const MARGIN: usize = PERIOD / 8;

/// Drops the library's own accesses from the middle and, if that is not enough, all accesses and whole calls.
pub(super) fn thin_out(moments: &mut Vec<Moment<'_>>, is_users_access: impl Fn(&Moment<'_>) -> bool) {
    if moments.is_empty() || !moments.len().is_multiple_of(PERIOD) {
        return;
    }
    let is_access = |moment: &Moment| matches!(moment.deed, Deed::Does(What::Read(..) | What::Write(..)));
    let middle = |moments: &[Moment]| MARGIN..moments.len() - MARGIN;
    moments.extract_if(middle(moments), |old| is_access(old) && !is_users_access(old)).for_each(drop);
    if moments.len() < PERIOD / 2 {
        return;
    }
    let call_of = |moment: &Moment| moment.stack.first().and_then(|top| top.call);
    let calls = |is_wanted: fn(&Deed) -> bool| -> FxHashSet<_> {
        moments[middle(moments)].iter().filter(|moment| is_wanted(&moment.deed)).map(call_of).collect()
    };
    let whole = &calls(|deed| matches!(deed, Deed::Enters(_)))
        & &calls(|deed| matches!(deed, Deed::Returns(_) | Deed::Throws(_)));
    let gap = Moment { deed: Deed::Gap, ..moments[MARGIN].clone() };
    let is_dispensable = |old: &mut Moment| match old.deed {
        Deed::Enters(_) | Deed::Returns(_) | Deed::Throws(_) => whole.contains(&call_of(old)),
        Deed::Gap => true,
        _ => is_access(old),
    };
    moments.extract_if(middle(moments), is_dispensable).for_each(drop);
    moments.insert(MARGIN, gap);
}
