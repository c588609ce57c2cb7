//! How often each rule did something.

use std::{collections::BTreeMap, fmt};

use serde_json::{Value, json};

use super::visit::Visit;
use crate::search::trace::Rule;

type Counts = BTreeMap<Rule, u64>;

#[derive(Default)]
pub struct Summary {
    ended_nodes: Counts,
    skipped_moves: Counts,
    changed_searches: Counts,
}

/// A heading, and the rules under it with their counts.
pub type Group = (&'static str, Vec<(&'static str, u64)>);

impl Summary {
    pub(super) fn count(&mut self, visit: &Visit) {
        let count = |counts: &mut Counts, rule| *counts.entry(rule).or_default() += 1;
        count(&mut self.ended_nodes, visit.verdict.1);
        visit.skipped.iter().for_each(|&(rule, _)| count(&mut self.skipped_moves, rule));
        visit.rules.iter().for_each(|&rule| count(&mut self.changed_searches, rule));
    }

    pub fn groups(&self) -> Vec<Group> {
        let named = |counts: &Counts| counts.iter().map(|(rule, &n)| (rule.name(), n)).collect();
        let groups: [Group; 3] = [
            ("Nodes ended", named(&self.ended_nodes)),
            ("Moves skipped", named(&self.skipped_moves)),
            ("Searches changed", named(&self.changed_searches)),
        ];
        groups.into_iter().filter(|(_, counts)| !counts.is_empty()).collect()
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
