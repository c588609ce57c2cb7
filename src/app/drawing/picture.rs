//! A tree in which everything is already words, so that the formats need know nothing of games.

use std::collections::VecDeque;

use serde::Serialize;

use super::{
    Board, Summary,
    tree::{Named, Tree},
};
use crate::Bound;

/// What the user wants to see of a big tree.
#[derive(Clone)]
pub struct Selection {
    pub max_nodes: usize,
    /// The names of some moves from the root. Only they, and what lies under them, are kept.
    pub line: Vec<String>,
}

impl Selection {
    /// Every move is wanted at the root, or where the line ends.
    pub(super) fn whole_plies(&self) -> usize {
        self.line.len() + 1
    }
}

pub struct Picture {
    pub title: String,
    /// The names of its moves, whether they are drawn or not.
    pub(super) best_line: Vec<String>,
    /// Sentences on how to read it.
    pub notes: Vec<String>,
    pub summary: Summary,
    pub(super) root: Tree<Node>,
    pub(super) selection: Selection,
    /// The nodes that the whole tree has.
    pub(super) searched: u64,
    /// What the tree was cut down for, if a format had to cut it further.
    pub(super) confined_to: Option<&'static str>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    /// The move that leads here; empty at the root.
    #[serde(rename = "move")]
    pub mv: String,
    pub board: Board,
    pub player: usize,
    /// Such as "Max (X)".
    pub level: String,
    /// Alpha and beta, as the node was entered.
    pub window: Option<[String; 2]>,
    /// Such as "depth 3".
    pub facts: Vec<String>,
    /// Sentences on why the node is searched as it is.
    pub remarks: Vec<&'static str>,
    /// Such as "3", "≤ 3" or "(1, 0, -1)".
    pub value: String,
    /// Where each value is its mover's, as in negamax: this one as the other player sees it.
    pub negated: Option<String>,
    /// Only the engine's nodes have one.
    pub ending: Option<Reason>,
    pub cuts: Vec<Cut>,
    /// The parent's, once this node's value has come up to it.
    pub standing: Option<Standing>,
    /// Whether the parent found it better than all before it.
    pub is_preferred: bool,
    pub is_on_best_line: bool,
}

#[derive(Serialize)]
pub struct Reason {
    /// Such as "α 5 ≥ β 3" or "futility".
    pub name: String,
    pub sentence: String,
}

/// Moves that were skipped at a node.
#[derive(Serialize)]
pub struct Cut {
    pub moves: Vec<String>,
    pub reason: Reason,
}

/// How far a node has come.
#[derive(Clone, Serialize)]
pub struct Standing {
    pub best: String,
    pub window: Option<[String; 2]>,
}

/// What stands before a value with this bound, and before its negative.
pub fn signs(bound: Bound) -> [&'static str; 2] {
    match bound {
        Bound::Lower => ["≥ ", "≤ "],
        Bound::Upper => ["≤ ", "≥ "],
        Bound::Exact => ["", ""],
    }
}

impl Cut {
    pub fn summary(&self) -> String {
        const NAMED: usize = 3;
        match self.moves.len() {
            count if count > NAMED => format!("{count} moves"),
            _ => self.moves.join(" "),
        }
    }
}

impl Named for Node {
    type Name = String;

    fn name(&self) -> String {
        self.mv.clone()
    }
}

impl Node {
    /// What a still picture says of an engine's node, beside its value.
    pub fn details(&self) -> Vec<String> {
        let Some(ending) = &self.ending else { return Vec::new() };
        let window = self.window.iter().map(|[alpha, beta]| format!("[{alpha}, {beta}]"));
        window.chain(self.facts.clone()).chain([format!("→ {}", ending.name)]).collect()
    }
}

impl Picture {
    pub(super) fn new(
        mut root: Tree<Node>,
        best_line: Vec<String>,
        selection: Selection,
        searched: u64,
    ) -> Self {
        let notes = Vec::from_iter(why_line_ends(&[&root], &selection.line));
        root.keep_nodes(selection.max_nodes, selection.whole_plies());
        let (title, summary) = Default::default();
        Self { title, best_line, notes, summary, root, selection, searched, confined_to: None }
    }

    /// The notes, and what was left out.
    pub(super) fn captions(&self) -> Vec<String> {
        let (drawn, searched) = (self.root.size(), self.searched);
        let limit = format!("the limit of {} (--max-nodes)", self.selection.max_nodes);
        let within = self.confined_to.unwrap_or(&limit);
        let line = match self.selection.line.join(" ") {
            line if line.is_empty() => line,
            line => format!("the line {line}, and within "),
        };
        let omission =
            format!("Cut to {drawn} of {searched} nodes, to stay within {line}{within}.");
        self.notes.iter().cloned().chain(((drawn as u64) < searched).then_some(omission)).collect()
    }

    /// Names the left-out moves that are nearest to the root, and says how to see one.
    pub(super) fn nearest_omissions(&self) -> Vec<String> {
        const MOVES_A_LINE: usize = 20;
        let Some((line, hidden)) = nearest_hidden(&self.root, self.selection.line.len()) else {
            return Vec::new();
        };
        let place =
            if line.is_empty() { " at the root".to_owned() } else { format!(" after{line}") };
        let named = |some: &[String]| format!("Not drawn{place}: {}.", some.join(", "));
        let hint = format!("To draw {0}, use --line{line} {0}", hidden[0]);
        hidden.chunks(MOVES_A_LINE).map(named).chain([hint]).collect()
    }
}

/// The line to them has a space before each move. In the first `named` plies, the user has chosen
/// what to hide.
fn nearest_hidden(root: &Tree<Node>, named: usize) -> Option<(String, &[String])> {
    let mut queue = VecDeque::from([(root, String::new(), 0)]);
    while let Some((Tree { children, hidden, .. }, line, ply)) = queue.pop_front() {
        if ply >= named && !hidden.is_empty() {
            return Some((line, hidden));
        }
        queue.extend(children.iter().map(|it| (it, format!("{line} {}", it.node.mv), ply + 1)));
    }
    None
}

/// `None` if the line can be followed to its end. The engine may search a move more than once, so
/// there may be several `trees` of one position.
fn why_line_ends(trees: &[&Tree<Node>], line: &[String]) -> Option<String> {
    let (mv, rest) = line.split_first()?;
    let children = trees.iter().flat_map(|tree| &tree.children);
    let followed: Vec<_> = children.filter(|child| child.node.mv == *mv).collect();
    if !followed.is_empty() {
        return why_line_ends(&followed, rest);
    }
    let last = &trees.last()?.node;
    let cut = last.cuts.iter().find(|cut| cut.moves.contains(mv));
    let reason = cut.map(|cut| &cut.reason).or(last.ending.as_ref());
    let sentence = reason.map_or("It lies beyond the depth.", |reason| &reason.sentence);
    Some(format!("The line's {mv} was not searched. {sentence}"))
}
