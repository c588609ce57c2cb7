//! Builds the tree of the pass over the root that gave the search its result. A branch is cut down
//! as soon as it has ended, so memory stays bounded at any depth.

use super::{
    Summary,
    open::Open,
    proof::add_proof,
    visit::{Approach, Visit, in_words, window_names},
};
use crate::{
    Bound, Line,
    app::drawing::{Picture, Selection, Units, tree::Tree},
    chess::{Move, Position},
    search::{
        trace::{Event, NodeResult, Rule},
        value::{Window, is_win},
    },
};

const LAST_PASS: &str = "This is the last pass of iterative deepening.";
const MATING_PASS: &str =
    "This is the pass that found the mate. The later ones looked in vain for a faster one.";
const READING_PASS: &str =
    "The pass before found the mate outside its window, and this one follows it through the table.";
const PROVERS_PASS: &str =
    "This is the pass after which the mate prover found a mate. Its line is the last branch.";

pub struct EngineRecorder {
    selection: Selection,
    units: Units,
    path: Vec<Open>,
    /// The latest that found a best move.
    pass: Option<Pass>,
    /// Sentences on the passes that have missed their window since the last exact one.
    misses: Vec<String>,
    /// In the current pass.
    visits: u64,
    /// In all passes: the visits that searched no move.
    pub leaves: u64,
    pub summary: Summary,
}

struct Pass {
    root: Tree<Visit>,
    visits: u64,
    misses: Vec<String>,
    is_last: bool,
}

impl EngineRecorder {
    pub fn new(selection: Selection, units: Units) -> Self {
        let (path, pass, misses, visits, leaves, summary) = Default::default();
        Self { selection, units, path, pass, misses, visits, leaves, summary }
    }

    pub fn record(&mut self, event: Event) {
        match (event, self.path.last_mut()) {
            (Event::Enter { position, depth, window, excluded }, _) => {
                self.enter(position, depth, window, excluded);
            }
            (Event::Leave(verdict), _) => self.leave(verdict),
            (event, Some(open)) => open.note(event),
            (_, None) => {}
        }
    }

    fn enter(&mut self, position: &Position, depth: i32, window: Window, excluded: Option<Move>) {
        let mut visit = Visit::new(position, depth, window);
        let named = self.path.len().checked_sub(1).and_then(|ply| self.selection.line.get(ply));
        let mut is_named = true;
        if let Some(parent) = self.path.last_mut() {
            visit.rules = std::mem::take(&mut parent.prepared);
            if !visit.rules.contains(&Rule::Verification) {
                visit.approach = excluded.map_or(parent.approach, Approach::Without);
            }
            let is_next = |named| visit.approach.name(&parent.tree.node.position).eq(named);
            is_named = parent.is_named && named.is_some_and(is_next);
        }
        self.visits += 1;
        self.path.push(Open::new(visit, excluded, is_named));
    }

    fn leave(&mut self, verdict: NodeResult) {
        let Some(mut open) = self.path.pop() else { return };
        open.close(verdict);
        self.leaves += u64::from(open.tree.children.is_empty());
        self.summary.count(&open.tree.node);
        if let Some(named) = self.selection.line.get(self.path.len()).filter(|_| open.is_named) {
            open.keep_only(named);
        }
        // Twice the limit, so that the cutting is seldom done.
        if open.size > 2 * self.selection.max_nodes {
            let whole_plies = self.selection.whole_plies().saturating_sub(self.path.len());
            open.tree.keep_nodes(self.selection.max_nodes, whole_plies);
            open.size = open.tree.size();
        }
        match self.path.last_mut() {
            Some(parent) => {
                parent.size += open.size;
                parent.tree.children.push(open.tree);
            }
            None => self.end_pass(open.tree),
        }
    }

    fn end_pass(&mut self, root: Tree<Visit>) {
        let (visits, misses) = (std::mem::take(&mut self.visits), self.misses.clone());
        let (bound, Visit { depth, window, .. }) = (root.node.bound(), &root.node);
        if bound == Bound::Exact {
            self.misses.clear();
        } else if !is_win(window.alpha) {
            let ([alpha, beta], value) =
                (window_names(*window, self.units), root.node.value(self.units));
            let pass = format!("at depth {depth} in [{alpha}, {beta}]");
            self.misses.push(format!("A pass before this one, {pass}, gave {value}."));
        }
        if bound != Bound::Upper {
            self.pass = Some(Pass { root, visits, misses, is_last: true });
        } else if let Some(pass) = &mut self.pass {
            pass.is_last = false;
        }
    }

    /// `None` if the root had no move to search. `best` is the search's result.
    pub fn into_picture(self, best: &Line) -> Option<Picture> {
        let Pass { root: pass, mut visits, misses, is_last } = self.pass?;
        let mut root = in_words(&pass, None, self.units);
        let which = if pass.node.verdict.0 < best.value {
            add_proof(&mut root, &pass.node.position, &best.pv, &self.selection.line, self.units);
            visits += best.pv.len() as u64;
            PROVERS_PASS
        } else if is_win(pass.node.window.alpha) && !misses.is_empty() {
            READING_PASS
        } else if is_last {
            LAST_PASS
        } else {
            MATING_PASS
        };
        let mut picture = Picture::new(root, best.san(), self.selection, visits);
        picture.notes.insert(0, format!("{which} Each node's scores are its mover's, in pawns."));
        picture.notes.extend(misses);
        Some(Picture { summary: self.summary, ..picture })
    }
}
