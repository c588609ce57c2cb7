//! Records as much of a search as can be drawn, in bounded memory.

use super::{Cut, Node, Picture};
use crate::game_tree::{games::Shown, watch::Window};

/// A node that the search is in.
struct Open {
    node: Node,
    move_names: Vec<String>,
    searched: usize,
}

/// Keeps whole levels from the top: when the limit is passed, the deepest level goes.
pub struct Recorder {
    limit: usize,
    path: Vec<Open>,
    /// How far the search is below the deepest open node.
    unrecorded_depth: usize,
    /// Nodes at each ply that is still kept.
    level_sizes: Vec<usize>,
    levels: usize,
    root: Node,
}

impl Recorder {
    pub fn new(limit: usize) -> Self {
        let (path, level_sizes, root) = Default::default();
        Self { limit, path, unrecorded_depth: 0, level_sizes, levels: usize::MAX, root }
    }

    pub fn enter<G: Shown>(&mut self, game: &G, moves: &[G::Move]) {
        let ply = self.path.len();
        if self.unrecorded_depth == 0
            && let Some(parent) = self.path.last_mut()
        {
            parent.searched += 1;
        }
        if self.unrecorded_depth > 0 || ply >= self.levels {
            self.unrecorded_depth += 1;
            return;
        }
        let (player, name) = (game.player(), G::PLAYER_NAMES[game.player()]);
        let node = Node {
            mv: self
                .path
                .last()
                .map(|parent| parent.move_names[parent.searched - 1].clone())
                .unwrap_or_default(),
            rows: game.rows(),
            player,
            level: if G::PLAYERS == 2 {
                format!("{} ({name})", ["Max", "Min"][player])
            } else {
                name.into()
            },
            ..Node::default()
        };
        self.path.push(Open {
            node,
            move_names: moves.iter().map(|mv| game.name(mv)).collect(),
            searched: 0,
        });

        self.level_sizes.resize(self.level_sizes.len().max(ply + 1), 0);
        self.level_sizes[ply] += 1;
        // The root's own moves are always kept here, and thinned out at the end if they must be.
        if self.level_sizes.iter().sum::<usize>() > self.limit && self.level_sizes.len() > 2 {
            self.level_sizes.pop();
            self.levels = self.level_sizes.len();
        }
    }

    pub fn cut<G: Shown>(&mut self, closed: Window) {
        if let (0, Some(open)) = (self.unrecorded_depth, self.path.last_mut()) {
            let [alpha, beta] =
                [closed.alpha, closed.beta].map(|bound| G::value_name(bound as i32));
            let moves = open.move_names.split_off(open.searched);
            open.node.cut = Some(Cut { moves, window: format!("α {alpha} ≥ β {beta}") });
        }
    }

    pub fn leave<G: Shown>(&mut self, values: &[i32], window: Window) {
        if self.unrecorded_depth > 0 {
            self.unrecorded_depth -= 1;
            return;
        }
        let Some(Open { mut node, searched, .. }) = self.path.pop() else { return };
        let names: Vec<String> = values.iter().map(|&value| G::value_name(value)).collect();
        node.value = match *values {
            [_, _, ..] => format!("({})", names.join(", ")),
            [value] if searched > 0 && i64::from(value) >= window.beta => format!("≥ {}", names[0]),
            [value] if searched > 0 && i64::from(value) <= window.alpha => {
                format!("≤ {}", names[0])
            }
            _ => names.concat(),
        };
        node.hidden = searched - node.children.len();
        match self.path.last_mut() {
            Some(parent) => parent.node.children.push(node),
            None => self.root = node,
        }
    }

    /// `best_line` holds the names of its moves, and `nodes` is how many were searched in all.
    pub fn into_picture(self, title: String, best_line: &[String], nodes: u64) -> Picture {
        let mut root = self.root;
        mark_line(&mut root, best_line);
        trim(&mut root, self.levels);
        while root.children.len() >= self.limit
            && let Some(index) = root.children.iter().rposition(|child| !child.is_on_best_line)
        {
            root.children.remove(index);
            root.hidden += 1;
        }
        let drawn = size(&root);
        let omission = (drawn < nodes).then(|| {
            format!(
                "Cut to {drawn} of {nodes} nodes, to stay within the limit of {} (--max-nodes).",
                self.limit
            )
        });
        Picture { title, root, omission }
    }
}

fn mark_line(node: &mut Node, line: &[String]) {
    node.is_on_best_line = true;
    if let Some(next) = node.children.iter_mut().find(|child| Some(&child.mv) == line.first()) {
        mark_line(next, &line[1..]);
    }
}

fn trim(node: &mut Node, levels: usize) {
    if levels <= 1 {
        node.hidden += std::mem::take(&mut node.children).len();
    }
    node.children.iter_mut().for_each(|child| trim(child, levels - 1));
}

fn size(node: &Node) -> u64 {
    1 + node.children.iter().map(size).sum::<u64>()
}
