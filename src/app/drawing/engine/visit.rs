//! One search of one position. Millions are recorded, so only those that are drawn become words.

use std::collections::HashSet;

use crate::{
    Bound,
    app::drawing::{
        Board, Units,
        picture::{Cut, Node, Reason, Standing, signs},
        tree::{Named, Tree},
    },
    chess::{Move, Position},
    search::{
        Value,
        trace::{NodeResult, Rule},
        value::{MATE, Window},
    },
};

#[derive(Clone, Copy, PartialEq)]
pub enum Approach {
    /// The root, or the parent's position once more.
    Stay,
    Without(Move),
    Pass,
    Play(Move),
}

impl Approach {
    /// In the position that it starts from.
    pub fn name(self, position: &Position) -> String {
        match self {
            Self::Stay => "again".to_owned(),
            Self::Without(mv) => format!("without {}", position.san(mv)),
            Self::Pass => "pass".to_owned(),
            Self::Play(mv) => position.san(mv),
        }
    }
}

pub struct Visit {
    pub approach: Approach,
    pub position: Position,
    pub depth: i32,
    pub window: Window,
    pub estimate: Option<Value>,
    /// What brought it about, or changed its depth.
    pub rules: Vec<Rule>,
    pub skipped: Vec<(Rule, Move)>,
    pub verdict: NodeResult,
    /// The parent's best score once it has weighed this one, which it does only for the last
    /// search of a move.
    pub parents_best: Option<Value>,
    pub is_preferred: bool,
    /// Whether the parent's exact score is this one's.
    pub is_best: bool,
}

impl Named for Visit {
    type Name = Approach;

    fn name(&self) -> Approach {
        self.approach
    }
}

impl Visit {
    pub fn new(position: &Position, depth: i32, window: Window) -> Self {
        Self {
            approach: Approach::Stay,
            position: position.clone(),
            depth,
            window,
            estimate: None,
            rules: Vec::new(),
            skipped: Vec::new(),
            verdict: (0, Rule::Draw),
            parents_best: None,
            is_preferred: false,
            is_best: false,
        }
    }

    pub fn bound(&self) -> Bound {
        match self.verdict {
            (_, Rule::Checkmate | Rule::Draw) => Bound::Exact,
            (score, _) => self.window.bound(score),
        }
    }

    pub fn value(&self, units: Units) -> String {
        format!("{}{}", signs(self.bound())[0], units.name(self.verdict.0))
    }

    fn negated(&self, units: Units) -> String {
        format!("{}{}", signs(self.bound())[1], units.name(-self.verdict.0))
    }

    fn facts(&self, units: Units) -> Vec<String> {
        let depth = match self.depth {
            0 => "quiescence".to_owned(),
            depth => format!("depth {depth}"),
        };
        let estimate = self.estimate.map(|value| format!("estimate {}", units.name(value)));
        let rules = self.rules.iter().map(|&rule| rule.name().to_owned());
        [depth].into_iter().chain(estimate).chain(rules).collect()
    }

    fn cuts(&self) -> Vec<Cut> {
        let mut skipped = self.skipped.clone();
        skipped.sort_by_key(|&(rule, _)| std::cmp::Reverse(rule));
        let cut = |some: &[(Rule, Move)]| Cut {
            moves: some.iter().map(|&(_, mv)| self.position.san(mv)).collect(),
            reason: reason(some[0].0),
        };
        skipped.chunk_by(|one, other| one.0 == other.0).map(cut).collect()
    }
}

/// `parent` comes with whether it is on the best line.
pub fn in_words(tree: &Tree<Visit>, parent: Option<(&Visit, bool)>, units: Units) -> Tree<Node> {
    let visit = &tree.node;
    let standing = parent.zip(visit.parents_best).map(|((parent, _), best)| {
        let window = Window { alpha: parent.window.alpha.max(best), ..parent.window };
        Standing { best: units.name(best), window: Some(window_names(window, units)) }
    });
    let is_on_best_line = parent.is_none_or(|(_, is_on_line)| is_on_line && visit.is_best);
    let node = Node {
        mv: parent.map(|(parent, _)| visit.approach.name(&parent.position)).unwrap_or_default(),
        window: Some(window_names(visit.window, units)),
        facts: visit.facts(units),
        remarks: visit.rules.iter().map(|&rule| rule.sentence()).collect(),
        value: visit.value(units),
        negated: Some(visit.negated(units)),
        ending: Some(reason(visit.verdict.1)),
        cuts: visit.cuts(),
        standing,
        is_preferred: visit.is_preferred,
        is_on_best_line,
        ..node_at(&visit.position)
    };
    let child = |child| in_words(child, Some((visit, is_on_best_line)), units);
    let children = tree.children.iter().map(child).collect();
    let mut hidden: Vec<_> = tree.hidden.iter().map(|it| it.name(&visit.position)).collect();
    // A move that was searched again is named once.
    let mut seen = HashSet::new();
    hidden.retain(|name| seen.insert(name.clone()));
    Tree { node, role: tree.role, children, hidden }
}

pub fn node_at(position: &Position) -> Node {
    Node {
        board: Board::Chess(Box::new(position.clone())),
        player: position.turn().fold_wb(0, 1),
        level: position.turn().fold_wb("White", "Black").to_owned(),
        ..Node::default()
    }
}

/// A bound that no move can reach is as good as none.
pub fn window_names(window: Window, units: Units) -> [String; 2] {
    [window.alpha, window.beta].map(|bound| match bound {
        MATE.. => "+∞".to_owned(),
        _ if bound <= -MATE => "-∞".to_owned(),
        _ => units.name(bound),
    })
}

pub fn reason(rule: Rule) -> Reason {
    Reason { name: rule.name().to_owned(), sentence: rule.sentence().to_owned() }
}
