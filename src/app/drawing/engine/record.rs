//! Builds the tree of the search's last pass over the root. A branch is cut down as soon as it has
//! ended, so memory stays bounded at any depth.

use super::{
    Summary,
    open::Open,
    visit::{Approach, Visit, in_words, window_names},
};
use crate::{
    Bound,
    app::drawing::{Picture, Selection, Units, tree::Tree},
    chess::{Move, Position},
    search::{
        Value,
        trace::{Event, NodeResult, Rule},
        value::{Window, is_decisive},
    },
};

const KNOWN_MATE: &str =
    "The mate comes from the prover or from a smaller --depth. This pass found no faster one.";

pub struct EngineRecorder {
    selection: Selection,
    /// The selection's line, as moves.
    line: Vec<Move>,
    units: Units,
    path: Vec<Open>,
    root: Option<Tree<Visit>>,
    /// In the latest pass.
    visits: u64,
    /// In all passes: the visits that searched no move.
    pub leaves: u64,
    notes: Vec<String>,
    pub summary: Summary,
}

impl EngineRecorder {
    pub fn new(selection: Selection, line: Vec<Move>, units: Units) -> Self {
        let (path, root, visits, leaves, notes, summary) = Default::default();
        Self { selection, line, units, path, root, visits, leaves, notes, summary }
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
        match self.path.last_mut() {
            Some(parent) => {
                visit.rules = std::mem::take(&mut parent.prepared);
                if !visit.rules.contains(&Rule::Verification) {
                    visit.approach = excluded.map_or(parent.approach, Approach::Without);
                }
            }
            None => self.begin_pass(),
        }
        self.visits += 1;
        self.path.push(Open::new(visit, excluded));
    }

    /// Of earlier passes, the picture mentions those that missed their aspiration window just before.
    fn begin_pass(&mut self) {
        self.visits = 0;
        match self.root.take().map(|root| root.node) {
            Some(root) if root.bound() != Bound::Exact && !is_decisive(root.window.alpha) => {
                let ([alpha, beta], value) =
                    (window_names(root.window, self.units), root.value(self.units));
                let pass = format!("at depth {} in [{alpha}, {beta}]", root.depth);
                self.notes.push(format!("A pass before this one, {pass}, gave {value}."));
            }
            _ => self.notes.clear(),
        }
    }

    fn leave(&mut self, verdict: NodeResult) {
        let Some(mut open) = self.path.pop() else { return };
        open.close(verdict);
        self.leaves += u64::from(open.tree.children.is_empty());
        self.summary.count(&open.tree.node);
        if let Some(&named) = self.line.get(self.path.len()) {
            open.keep_only(named);
        }
        // Twice the limit, so that the cutting is seldom done.
        if open.size > 2 * self.selection.max_nodes {
            open.tree.keep_nodes(self.selection.max_nodes);
            open.size = open.tree.size();
        }
        match self.path.last_mut() {
            Some(parent) => {
                parent.size += open.size;
                parent.tree.children.push(open.tree);
            }
            None => self.root = Some(open.tree),
        }
    }

    /// `None` if the root had no move to search. `score` is the search's result.
    pub fn into_picture(mut self, score: Value) -> Option<Picture> {
        let root = self.root?;
        if root.node.verdict.0 != score || root.node.bound() != Bound::Exact {
            self.notes.push(KNOWN_MATE.to_owned());
        }
        let mut picture =
            Picture::new(in_words(&root, None, self.units), self.selection, self.visits);
        picture.notes.extend(self.notes);
        Some(Picture { summary: self.summary, ..picture })
    }
}
