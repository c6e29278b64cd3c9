//! Reads the `property.*` keys of a proof.

use interleaf_prove::{Claims, Formula};
use interleaf_scheduler::Fault;
use interleaf_temporal::Kind;

use crate::Config;
use crate::config::keys;
use crate::report::{PropertyResult, PropertyStatus};

const NOTHING_TO_PROVE: &str = "nothing to prove. State an invariant, as in '+property.invariant=count >= 0', \
    or a property.goal. To prove only the assertions, write +property.goal=true.";

/// What only a search has.
const SEARCH_KEYS: [&str; 3] =
    [keys::SCHEDULE_SAVE.name, keys::SCHEDULE_REPLAY.name, keys::REPORT_GRAPH.name];

pub(super) fn read(config: &Config) -> Result<Claims, Fault> {
    if let Some(key) = SEARCH_KEYS.iter().find(|key| config.is_set(key)) {
        return Err(config.invalid(key, "a proof has no schedules and no graph"));
    } else if let Some(word) = config.arguments().first() {
        return Err(Fault::BadInput(format!(
            "a proof is about all arguments, so it takes none, but {word} follows the class. Put options and keys first."
        )));
    }
    let mut claims = Claims::default();
    for (key, text) in config.entries().filter(|(_, text)| !text.trim().is_empty()) {
        let Some(rest) = key.strip_prefix("property.") else { continue };
        let formula = || Formula::parse(key, text);
        match rest.split_once('.').unwrap_or((rest, "")) {
            ("invariant", _) => claims.invariants.push(formula()?),
            ("goal", _) => claims.goals.push(formula()?),
            ("assume", _) => claims.assumptions.push(formula()?),
            ("requires", method) if !method.is_empty() => {
                drop(claims.preconditions.insert(method.into(), formula()?))
            }
            ("define", name) if !name.is_empty() => drop(claims.definitions.insert(name.into(), formula()?)),
            _ => {
                return Err(config.invalid(
                    key,
                    "a proof has no such property. Use property.invariant, property.goal, property.assume (each may \
                     end in .NAME), property.requires.METHOD or property.define.NAME.",
                ));
            }
        }
    }
    if results(&claims).next().is_none() { Err(Fault::BadInput(NOTHING_TO_PROVE.into())) } else { Ok(claims) }
}

/// Each claim, still undecided.
pub(super) fn results(claims: &Claims) -> impl Iterator<Item = PropertyResult> {
    claims.invariants.iter().chain(&claims.goals).map(|claim| PropertyResult {
        class: Kind::Invariant.class_name().into(),
        key: Some(claim.source.key.clone()),
        statement: claim.source.text.clone(),
        status: PropertyStatus::Undecided,
    })
}
