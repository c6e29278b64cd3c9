//! Reads the `property.*` keys.

use std::collections::BTreeMap;

use interleaf_scheduler::Fault;
use interleaf_temporal::syntax::{Expr, Node, Source};
use interleaf_temporal::{Fairness, Property, parse_expression};

use crate::Config;
use crate::config::keys;
use crate::report::{PropertyResult, PropertyStatus};

/// What the user asks, parsed but not yet tied to a program.
pub struct Formulas {
    pub(super) properties: Vec<Property>,
    pub(super) definitions: BTreeMap<String, (Source, Expr)>,
    pub(super) fairness: Fairness,
    pub(super) labels_a_graph: bool,
}

impl Formulas {
    pub fn read(config: &Config) -> Result<Self, Fault> {
        let (mut properties, mut definitions) = (Vec::new(), BTreeMap::new());
        for (key, text) in config.entries().filter(|(_, text)| !text.trim().is_empty()) {
            let Some(rest) = key.strip_prefix("property.") else { continue };
            let source = Source::new(key, text);
            match rest.split_once('.').unwrap_or((rest, "")) {
                ("invariant", _) => properties.push(Property::invariant(source)?),
                ("ltl", _) => properties.push(Property::ltl(source)?),
                ("define", name) if is_name(name) => {
                    let expr = parse_expression(&source)?;
                    definitions.insert(name.to_owned(), (source, expr));
                }
                ("termination" | "fairness", "") => {}
                ("goal" | "requires" | "assume", _) => {
                    return Err(config.invalid(key, "this key belongs to `interleaf prove`"));
                }
                // A warning would let a misspelt property pass unchecked.
                _ => {
                    return Err(config.invalid(
                        key,
                        "there is no such property. Use property.invariant, property.ltl (both may end in \
                         .NAME), property.define.NAME, property.termination or property.fairness.",
                    ));
                }
            }
        }
        if config.get(keys::PROPERTY_TERMINATION)? {
            properties.push(Property::termination(keys::PROPERTY_TERMINATION.name));
        }
        let fairness = config.get(keys::PROPERTY_FAIRNESS)?.unwrap_or_default();
        Ok(Formulas { properties, definitions, fairness, labels_a_graph: config.is_set(keys::REPORT_GRAPH) })
    }

    /// Each property, still undecided.
    pub fn results(&self) -> impl Iterator<Item = PropertyResult> {
        self.properties.iter().map(|property| PropertyResult {
            class: property.kind.class_name().to_owned(),
            key: Some(property.source.key.clone()),
            statement: property.source.text.clone(),
            status: PropertyStatus::Undecided,
        })
    }
}

fn is_name(text: &str) -> bool {
    parse_expression(&Source::new("", text)).is_ok_and(|expr| matches!(expr.node, Node::Member(None, _)))
}
