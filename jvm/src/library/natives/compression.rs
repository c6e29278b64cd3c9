//! The calls that `interleaf.vm.Zlib` makes on a stream. Each gives the number of the stream's new history.

use super::Table;
use crate::exec::Env;
use crate::ids::Ref;
use crate::operation::Flow;
use crate::program::compression::{Answer, Call};

pub const NATIVES: Table = &[(
    "interleaf/vm/Zlib",
    &[
        ("newInflater", native!(|env, has_header: bool| extend(env, None, Call::Inflater { has_header }))),
        (
            "newDeflater",
            native!(|env, has_header: bool, level: i32| extend(
                env,
                None,
                Call::Deflater { has_header, level }
            )),
        ),
        (
            "withDictionary",
            native!(|env, history: u32, bytes: Ref| {
                extend(env, Some(history), Call::Dictionary(env.objects().bytes(bytes).into()))
            }),
        ),
        (
            "withLevel",
            native!(|env, history: u32, level: i32| extend(env, Some(history), Call::Level(level))),
        ),
        (
            "withInput",
            native!(|env, history: u32, input: Ref, room: u32, flush: i32| {
                let input = env.objects().bytes(input).into();
                extend(env, Some(history), Call::Process { input, room: room as usize, flush })
            }),
        ),
        ("inputRead", native!(|env, history: u32| Ok(answer(env, history).read as u32))),
        ("isFinished", native!(|env, history: u32| Ok(answer(env, history).is_finished))),
        (
            "wantedDictionary",
            native!(|env, history: u32| Ok(answer(env, history).dictionary.map_or(-1, i64::from))),
        ),
        (
            "output",
            native!(|env, history: u32| {
                let output = answer(env, history).output;
                env.make().bytes(&output)
            }),
        ),
        (
            "error",
            native!(|env, history: u32| match answer(env, history).error {
                Some(message) => Ok(env.make().string(&message)?),
                None => Ok(Ref::NULL),
            }),
        ),
    ],
)];

fn extend(env: &Env<'_, '_>, history: Option<u32>, call: Call) -> Flow<u32> {
    Ok(env.program().compression.extend(history, call))
}

fn answer(env: &Env<'_, '_>, history: u32) -> Answer {
    env.program().compression.answer(history)
}
