//! Records as much of a classic search as can be drawn, in bounded memory.

use super::{
    Picture, Selection, Shown, Units,
    picture::{Cut, Node, Reason, Standing, signs},
    tree::{Role, Tree},
};
use crate::{
    Bound,
    game_tree::{searches::MAX, watch::Window},
};

const PAST_HORIZON: &str =
    "The depth is used up, but the position is not quiet: quiescence goes on.";

/// A node that the search is in.
struct Open {
    tree: Tree<Node>,
    window: Option<Window>,
    /// Past the horizon of negamax, the search is alpha-beta, whose values must be turned to Min's.
    is_turned: bool,
    /// The player to move, and the next.
    players: [String; 2],
    move_names: Vec<String>,
    searched: usize,
    standing: Option<Standing>,
    /// Whether the last of the tree's children is the move that was searched last.
    has_last_move: bool,
}

/// Keeps whole levels from the top: when the limit is passed, the deepest level goes.
pub struct Recorder {
    selection: Selection,
    units: Units,
    /// Whether each node is valued for its mover.
    is_negamax: bool,
    path: Vec<Open>,
    /// How far the search is below the deepest open node.
    unrecorded_depth: usize,
    /// Nodes at each ply that is still kept.
    level_sizes: Vec<usize>,
    levels: usize,
    nodes: u64,
    root: Tree<Node>,
}

impl Recorder {
    pub fn new(selection: Selection, units: Units, is_negamax: bool) -> Self {
        let (path, level_sizes, root, unrecorded_depth, nodes) = Default::default();
        let levels = usize::MAX;
        Self {
            selection,
            units,
            is_negamax,
            path,
            unrecorded_depth,
            level_sizes,
            levels,
            nodes,
            root,
        }
    }

    pub fn enter<G: Shown>(&mut self, game: &G, moves: &[G::Move], window: Option<Window>) {
        self.nodes += 1;
        let ply = self.path.len();
        let mv = self.current().map(|parent| {
            (parent.searched, parent.has_last_move) = (parent.searched + 1, false);
            parent.move_names[parent.searched - 1].clone()
        });
        let named = ply.checked_sub(1).and_then(|index| self.selection.line.get(index));
        let is_wanted = ply < self.levels && (named.is_none() || named == mv.as_ref());
        if self.unrecorded_depth > 0 || !is_wanted {
            if let Some(parent) = self.current() {
                parent.tree.hidden.extend(mv);
            }
            self.unrecorded_depth += 1;
            return;
        }
        let is_turned = self.is_negamax && window.is_some() && game.player() != MAX;
        let window = window.map(|window| turned(window, is_turned));
        let node = Node {
            mv: mv.unwrap_or_default(),
            board: game.board(),
            player: game.player(),
            level: game.level(),
            window: window.map(|window| self.window_names(window)),
            ..Node::default()
        };
        let role = if named.is_some() { Role::Line } else { Role::Ordinary };
        self.path.push(Open {
            tree: Tree { role, ..Tree::new(node) },
            window,
            is_turned,
            players: [0, 1].map(|turn| game.player_name((game.player() + turn) % game.players())),
            move_names: moves.iter().map(|mv| game.name(mv)).collect(),
            searched: 0,
            standing: None,
            has_last_move: false,
        });
        self.count_at(ply);
    }

    fn count_at(&mut self, ply: usize) {
        self.level_sizes.resize(self.level_sizes.len().max(ply + 1), 0);
        self.level_sizes[ply] += 1;
        // The first level of moves is always kept here, and thinned out at the end if it must be.
        if self.level_sizes.iter().sum::<usize>() > self.selection.max_nodes
            && self.level_sizes.len() > 2 + self.selection.line.len()
        {
            self.level_sizes.pop();
            self.levels = self.level_sizes.len();
        }
    }

    pub fn prefer(&mut self, values: &[i32], window: Option<Window>) {
        let Some(&mut Open { is_turned, .. }) = self.current() else { return };
        let window = window.map(|window| self.window_names(turned(window, is_turned)));
        let standing = Some(Standing { best: self.value_name(values, is_turned), window });
        let Some(open) = self.current() else { return };
        for earlier in open.tree.children.iter_mut().filter(|child| child.role == Role::Decisive) {
            earlier.role = Role::Ordinary;
        }
        if let Some(child) = open.tree.children.last_mut().filter(|_| open.has_last_move) {
            (child.node.standing, child.node.is_preferred) = (standing.clone(), true);
            if child.role == Role::Ordinary {
                child.role = Role::Decisive;
            }
        }
        open.standing = standing;
    }

    pub fn cut(&mut self, closed: Window) {
        let Some(&mut Open { is_turned, .. }) = self.current() else { return };
        let [alpha, beta] = self.window_names(turned(closed, is_turned));
        let Some(Open { tree, players: [mover, other], move_names, searched, .. }) = self.current()
        else {
            return;
        };
        let (own, others) = if tree.node.player == MAX || is_turned {
            (format!("get {alpha} or more"), format!("keep to {beta}"))
        } else {
            (format!("keep to {beta} or less"), format!("get {alpha}"))
        };
        let facts = format!("{mover} can {own} here, but {other} can {others} elsewhere");
        let reason = Reason {
            name: format!("α {alpha} ≥ β {beta}"),
            sentence: format!(
                "{facts}. So {other} has no need to allow this position, and its other moves do not matter."
            ),
        };
        tree.node.cuts.push(Cut { moves: move_names.split_off(*searched), reason });
    }

    pub fn leave(&mut self, values: &[i32]) {
        if self.unrecorded_depth > 0 {
            self.unrecorded_depth -= 1;
            return;
        }
        let Some(Open { mut tree, searched, window, is_turned, .. }) = self.path.pop() else {
            return;
        };
        let value = i64::from(if is_turned { -values[0] } else { values[0] });
        let bound = match window.filter(|_| searched > 0) {
            Some(window) if value >= window.beta => Bound::Lower,
            Some(window) if value <= window.alpha => Bound::Upper,
            _ => Bound::Exact,
        };
        let [sign, opposite] = signs(bound);
        tree.node.value = format!("{sign}{}", self.value_name(values, is_turned));
        tree.node.negated =
            self.is_negamax.then(|| format!("{opposite}{}", self.value_name(values, !is_turned)));
        match self.path.last_mut() {
            Some(parent) => {
                tree.node.standing.clone_from(&parent.standing);
                parent.tree.children.push(tree);
                parent.has_last_move = true;
            }
            None => self.root = tree,
        }
    }

    /// The node just left was the root of a quiescence search, and a leaf of the main one, which
    /// has these `values` for it.
    pub fn leave_horizon(&mut self, values: &[i32], has_changed: bool) {
        let value = self.value_name(values, false);
        let tree = match self.path.last_mut() {
            _ if self.unrecorded_depth > 0 => None,
            Some(parent) => parent.tree.children.last_mut().filter(|_| parent.has_last_move),
            None => Some(&mut self.root),
        };
        let Some(tree) = tree else { return };
        if !tree.node.value.starts_with(['≤', '≥']) {
            tree.node.value = value;
        }
        if tree.children.len() + tree.hidden.len() > 0 {
            tree.node.remarks.push(PAST_HORIZON);
        }
        if has_changed && tree.role == Role::Ordinary {
            tree.role = Role::Notable;
        }
    }

    /// `best_line` holds the names of its moves.
    pub fn into_picture(mut self, best_line: Vec<String>) -> Picture {
        mark_line(&mut self.root, &best_line);
        self.root.keep_levels(self.levels);
        Picture::new(self.root, best_line, self.selection, self.nodes)
    }

    /// The node that the search is in, if that is recorded.
    fn current(&mut self) -> Option<&mut Open> {
        self.path.last_mut().filter(|_| self.unrecorded_depth == 0)
    }

    fn value_name(&self, values: &[i32], is_negated: bool) -> String {
        let name = |&value: &i32| self.units.name(if is_negated { -value } else { value });
        let names: Vec<String> = values.iter().map(name).collect();
        if names.len() > 1 { format!("({})", names.join(", ")) } else { names.concat() }
    }

    fn window_names(&self, Window { alpha, beta }: Window) -> [String; 2] {
        let name = |bound, infinity: &str| {
            i32::try_from(bound).map_or(infinity.to_owned(), |value| self.units.name(value))
        };
        [name(alpha, "-∞"), name(beta, "+∞")]
    }
}

fn turned(window: Window, is_turned: bool) -> Window {
    let (alpha, beta) = (window.beta.saturating_neg(), window.alpha.saturating_neg());
    if is_turned { Window { alpha, beta } } else { window }
}

fn mark_line(tree: &mut Tree<Node>, line: &[String]) {
    (tree.node.is_on_best_line, tree.role) = (true, Role::Line);
    let is_next = |child: &&mut Tree<Node>| Some(&child.node.mv) == line.first();
    if let Some(next) = tree.children.iter_mut().find(is_next) {
        mark_line(next, &line[1..]);
    }
}
