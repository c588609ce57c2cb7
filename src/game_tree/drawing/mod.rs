//! Pictures of a searched tree, as text, DOT or SVG.

mod dot;
mod record;
mod svg;
mod text;

pub use record::Recorder;

/// A tree in which everything is already words, so that the formats need know nothing of games.
pub struct Picture {
    pub title: String,
    pub root: Node,
    /// Says what was left out, if anything was.
    pub omission: Option<String>,
}

#[derive(Default)]
pub struct Node {
    /// The move that leads here; empty at the root.
    pub mv: String,
    pub rows: Vec<String>,
    pub player: usize,
    /// Such as "Max (X)".
    pub level: String,
    /// Such as "3", "≤ 3" or "(1, 0, -1)".
    pub value: String,
    pub is_on_best_line: bool,
    pub children: Vec<Node>,
    pub cut: Option<Cut>,
    /// Moves that were searched, but are not drawn.
    pub hidden: usize,
}

/// The moves that alpha-beta skipped at a node.
pub struct Cut {
    pub moves: Vec<String>,
    /// Such as "α 5 ≥ β 3".
    pub window: String,
}

impl Cut {
    fn summary(&self) -> String {
        const NAMED: usize = 3;
        match self.moves.len() {
            count if count > NAMED => format!("{count} moves"),
            _ => self.moves.join(" "),
        }
    }
}
