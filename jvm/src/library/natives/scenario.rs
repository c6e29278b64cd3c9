//! The primitives of `interleaf.vm.Scenario`.

use super::Table;
use crate::exec::Env;
use crate::ids::Ref;
use crate::operation::{Flow, Stop, What};

pub const NATIVES: Table = &[(
    "interleaf/vm/Scenario",
    &[("note", native!(note)), ("endStep", native!(|_| Err::<(), _>(Stop::Pause)))],
)];

fn note(env: &mut Env<'_, '_>, number: i32, text: Ref) -> Flow<()> {
    env.tell(What::Note(number, (!text.is_null()).then(|| env.objects().string(text))));
    Ok(())
}
