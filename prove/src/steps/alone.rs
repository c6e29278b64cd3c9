//! Runs code beside which no other thread can run: an initialiser, or a method that a formula calls.

use super::{Beginning, MOST_INSTRUCTIONS, MOST_STEPS, Story, too_many_paths};
use crate::Error;
use crate::execute::{Action, End, Executor, Lock};
use crate::path::{Path, Value};

/// Every way in which `path` can end. A query passes through locks, and must write nothing.
pub fn run_alone(executor: Executor, path: Path, is_query: bool) -> Result<Vec<(Path, Story, End)>, Error> {
    let (mut ends, mut instructions) = (Vec::new(), 0);
    let mut pending = vec![(Story::new(Beginning::Call, &path), path)];
    while let Some((mut story, mut path)) = pending.pop() {
        let end = loop {
            instructions += 1;
            if instructions > MOST_INSTRUCTIONS || ends.len() > MOST_STEPS {
                return Err(too_many_paths(&path));
            } else if path.has_looped() {
                return Err(path.refusal("prove cannot follow a loop in which other threads do not run"));
            }
            match executor.action(&path)? {
                Some(Action::Touch { writes: true, .. }) if is_query => {
                    return Err(path.refusal("it writes a field"));
                }
                Some(Action::Lock(_) | Action::Unlock(_)) if is_query => {}
                Some(Action::Lock(Lock::Monitor(object)) | Action::Unlock(Lock::Monitor(object)))
                    if matches!(object, Value::Object(_) | Value::Class(_)) => {}
                None | Some(Action::Touch { .. }) => {}
                Some(_) => {
                    return Err(
                        path.refusal("an initialiser or a formula may not lock, wait or signal like this")
                    );
                }
            }
            story.follow(&path);
            let mut forks = Vec::new();
            let end = executor.advance(&mut path, &mut forks)?;
            pending.extend(forks.into_iter().map(|fork| (story.clone(), fork)));
            if let Some(end) = end {
                break end;
            }
        };
        ends.push((path, story, end));
    }
    Ok(ends)
}
