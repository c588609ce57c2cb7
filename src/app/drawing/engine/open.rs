//! What the recorder knows of a node while the search is in it.

use super::visit::{Approach, Visit};
use crate::{
    Bound,
    app::drawing::tree::{Role, Tree},
    chess::Move,
    search::{
        Value,
        trace::{Event, NodeResult, Rule},
    },
};

pub struct Open {
    pub tree: Tree<Visit>,
    /// Of the tree, which is cheaper to keep than to count.
    pub size: usize,
    /// Whether the moves that lead here are those of the line that the user named.
    pub is_named: bool,
    /// How the next child is reached, and why.
    pub approach: Approach,
    pub prepared: Vec<Rule>,
    /// Searched, skipped by name or excluded.
    handled: Vec<Move>,
    quiets_skipped_by: Option<Rule>,
    noisy_skipped_by: Option<Rule>,
    best: Option<Value>,
    /// The child that gave `best`.
    decisive: Option<usize>,
}

impl Open {
    pub fn new(visit: Visit, excluded: Option<Move>, is_named: bool) -> Self {
        Self {
            tree: Tree::new(visit),
            size: 1,
            is_named,
            approach: Approach::Stay,
            prepared: Vec::new(),
            handled: Vec::from_iter(excluded),
            quiets_skipped_by: None,
            noisy_skipped_by: None,
            best: None,
            decisive: None,
        }
    }

    pub fn note(&mut self, event: Event) {
        let visit = &mut self.tree.node;
        match event {
            Event::Estimate(value) => {
                visit.estimate = Some(value);
                // In quiescence, a capture must do better than standing pat.
                self.best = Some(value).filter(|_| visit.depth == 0);
            }
            Event::Adjust(rule) => visit.rules.push(rule),
            Event::Play(mv) => self.approach = mv.map_or(Approach::Pass, Approach::Play),
            Event::Prepare(rule) => self.prepared.push(rule),
            Event::Weigh(score) => self.weigh(score),
            Event::Skip(mv, rule) => {
                visit.skipped.push((rule, mv));
                self.handled.push(mv);
            }
            Event::SkipQuiets(rule) => _ = self.quiets_skipped_by.get_or_insert(rule),
            Event::SkipNoisy(rule) => self.noisy_skipped_by = Some(rule),
            Event::Enter { .. } | Event::Leave(_) => {}
        }
    }

    fn weigh(&mut self, score: Value) {
        let index = self.tree.children.len() - 1;
        let child = &mut self.tree.children[index].node;
        child.is_preferred = self.best < Some(score);
        if child.is_preferred {
            (self.best, self.decisive) = (Some(score), Some(index));
        }
        child.parents_best = self.best;
        if let Approach::Play(mv) = child.approach {
            self.handled.push(mv);
        }
    }

    pub fn close(&mut self, verdict: NodeResult) {
        self.tree.node.verdict = verdict;
        match verdict.1 {
            Rule::AllMoves | Rule::BetaCutoff | Rule::NoCaptureHelps => self.skip_the_rest(),
            _ => self.decisive = self.tree.children.len().checked_sub(1),
        }
        let is_exact = self.tree.node.bound() == Bound::Exact;
        for (index, child) in self.tree.children.iter_mut().enumerate() {
            let is_notable = |rule: &Rule| {
                ![Rule::Reduction, Rule::HindsightExtension, Rule::HindsightReduction]
                    .contains(rule)
            };
            child.node.is_best = is_exact && self.decisive == Some(index);
            if child.node.is_best {
                child.role = Role::Line;
            } else if self.decisive == Some(index) {
                child.role = Role::Decisive;
            } else if child.node.bound() != Bound::Lower || child.node.rules.iter().any(is_notable)
            {
                child.role = Role::Notable;
            }
        }
    }

    /// The search never generates the moves that it skips all at once, so they are found here.
    fn skip_the_rest(&mut self) {
        let Visit { position, depth, verdict, skipped, .. } = &mut self.tree.node;
        let is_capturing = *depth == 0 && !position.in_check();
        for mv in position.legal_moves().into_iter().filter(|mv| !self.handled.contains(mv)) {
            let is_noisy = position.is_noisy(mv);
            if is_capturing && (!is_noisy || mv.is_underpromotion()) {
                continue;
            }
            let rule = match verdict.1 {
                // It may still have been due when the other quiet moves were pruned.
                Rule::BetaCutoff if *depth > 0 && position.checks().include(mv) => {
                    Some(Rule::BetaCutoff)
                }
                _ if !is_noisy && self.quiets_skipped_by.is_some() => self.quiets_skipped_by,
                Rule::BetaCutoff => Some(Rule::BetaCutoff),
                _ => self.noisy_skipped_by,
            };
            skipped.extend(rule.map(|rule| (rule, mv)));
        }
    }

    /// Hides all but the searches that have this name.
    pub fn keep_only(&mut self, name: &str) {
        let position = self.tree.node.position.clone();
        self.tree.keep_children(|child| child.node.approach.name(&position) == name);
        self.tree.children.iter_mut().for_each(|child| child.role = Role::Line);
        self.size = self.tree.size();
    }
}
