//! What the runner of JUnit tests, in the package `interleaf.runner`, needs of the machine.

use interleaf_classfile::arithmetic::Word;

use super::Table;
use crate::ids::Ref;
use crate::operation::{OnRun, Operation, Stop};

pub const NATIVES: Table = &[(
    "interleaf/runner/Front",
    &[
        (
            "tell",
            native!(|env, words: Ref| {
                let objects = env.objects();
                env.program().activity.note(objects.refs(words).map(|word| objects.string(word)).collect());
                Ok(())
            }),
        ),
        (
            "fail",
            native!(|env, failure: Ref| {
                let report = env.program().named_method("interleaf/vm/Lifecycle", "report")?;
                Err::<(), _>(Stop::tail_call(report.id, &[failure.word()]))
            }),
        ),
        ("end", native!(|env| env.commit(Operation::Run(OnRun::Halt)))),
    ],
)];
