//! How often each rule did something.

use std::{collections::BTreeMap, fmt};

use serde_json::{Value, json};

use crate::search::trace::Rule;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    EndedNode,
    SkippedMove,
    ShapedSearch,
}

#[derive(Default)]
pub struct Summary(BTreeMap<Effect, BTreeMap<Rule, u64>>);

/// A heading, and the rules under it with their counts.
pub type Group = (&'static str, Vec<(&'static str, u64)>);

impl Summary {
    pub(super) fn count(&mut self, effect: Effect, rule: Rule) {
        *self.0.entry(effect).or_default().entry(rule).or_default() += 1;
    }

    pub fn groups(&self) -> Vec<Group> {
        let group = |(effect, counts): (&Effect, &BTreeMap<Rule, u64>)| {
            let heading = match effect {
                Effect::EndedNode => "Nodes ended",
                Effect::SkippedMove => "Moves skipped",
                Effect::ShapedSearch => "Searches changed",
            };
            (heading, counts.iter().map(|(&rule, &count)| (rule.name(), count)).collect())
        };
        self.0.iter().map(group).collect()
    }

    /// For a caption.
    pub fn lines(&self) -> Vec<String> {
        const RULES_A_LINE: usize = 7;
        let mut lines = Vec::new();
        for (heading, counts) in self.groups() {
            let counts: Vec<_> =
                counts.iter().map(|(name, count)| format!("{name} {count}")).collect();
            lines.extend(
                counts.chunks(RULES_A_LINE).map(|some| format!("{heading}: {}", some.join(", "))),
            );
        }
        lines
    }

    pub fn to_json(&self) -> Value {
        let key = |name: &str| name.to_lowercase().replace([' ', '-'], "_");
        let group = |(heading, counts): Group| {
            (
                key(heading),
                Value::from_iter(counts.iter().map(|(name, count)| (key(name), json!(count)))),
            )
        };
        self.groups().into_iter().map(group).collect()
    }
}

/// A table for each effect, after a blank line.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.groups().iter().try_for_each(|(heading, counts)| {
            writeln!(f, "\n{heading}")?;
            counts.iter().try_for_each(|(name, count)| writeln!(f, "  {name:<20}{count:>12}"))
        })
    }
}
