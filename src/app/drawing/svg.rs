//! The tree as a picture that needs no other program: level by level, from the top.

use svg::{
    Document, Node as _,
    node::element::{Group, Text, Title},
};

use super::{Board, Picture, picture::Node, svg_shapes::*, tree::Tree};

const SLIDE: (f32, f32) = (1920.0, 1080.0);
const MARGIN: f32 = 24.0;
const HEADER: f32 = 106.0;
const LEVEL_LABELS: f32 = 104.0;
const NARROWEST: f32 = 720.0;
/// Above a node's box for the edges and the move, and below it for the value.
const ABOVE: f32 = 62.0;
const BELOW: f32 = 48.0;
const GAP: f32 = 14.0;
const SMALL_TEXT: f32 = 12.0;
const SMALL_LINE: f32 = 15.0;
const CAPTION_LINE: f32 = 18.0;

struct Canvas {
    /// The height of a node's box, which holds its board, or else its value or the engine's details.
    side: f32,
    edges: Group,
    nodes: Group,
    /// The name and the player of each level.
    levels: Vec<(String, usize)>,
}

impl Picture {
    /// Cuts the tree down until its picture fits. The line that the user named stays whole.
    pub fn fit_slide(&mut self) {
        loop {
            let ((width, height), levels, size) =
                (self.extent(), self.root.levels(), self.root.size());
            if height > SLIDE.1 && levels > self.selection.line.len() + 2 {
                self.root.keep_levels(levels - 1);
            } else if width > SLIDE.0 && size > levels {
                // A slide has room for few moves, and says more with their answers than with all.
                self.root.keep_nodes(size - 1, self.selection.line.len());
            } else {
                return;
            }
            self.confined_to = Some("a slide (--max-nodes draws more)");
        }
    }

    pub(super) fn footer(&self) -> Vec<String> {
        [self.captions(), self.nearest_omissions(), self.summary.lines()].concat()
    }

    fn extent(&self) -> (f32, f32) {
        let (canvas, footer) = (Canvas::new(&self.root), self.footer());
        let widths = [LEVEL_LABELS + canvas.width(&self.root), text_width(&self.title, 18.0)];
        let captions = footer.iter().map(|caption| text_width(caption, SMALL_TEXT));
        let width = widths.into_iter().chain(captions).fold(NARROWEST, f32::max);
        let height = canvas.top(self.root.levels()) - ABOVE + CAPTION_LINE * footer.len() as f32;
        ((width + 2.0 * MARGIN).ceil(), height + MARGIN)
    }

    pub fn to_svg(&self) -> String {
        let (mut canvas, (width, height)) = (Canvas::new(&self.root), self.extent());
        canvas.draw(&self.root, (width + LEVEL_LABELS - canvas.width(&self.root)) / 2.0, 0);
        let mut document = (Document::new().set("viewBox", (0.0, 0.0, width, height)))
            .set("width", width)
            .set("height", height)
            .set("font-family", "Helvetica, Arial, 'DejaVu Sans', sans-serif")
            .set("text-anchor", "middle")
            .add(rectangle((0.0, 0.0), (width, height), "white"));
        let left = |text: Text| text.set("text-anchor", "start");
        for (ply, (name, player)) in canvas.levels.iter().enumerate() {
            let (top, size) = (canvas.top(ply), (width - MARGIN, canvas.side + BELOW + 22.0));
            let band = rectangle((MARGIN / 2.0, top - 26.0), size, colours(*player).0);
            document.append(band.set("rx", 8));
            let at = (MARGIN, top + canvas.side / 2.0 + 5.0);
            document.append(left(bold(text(name, at, 15.0, colours(*player).1))));
        }
        document.append(left(bold(text(&self.title, (MARGIN, 34.0), 18.0, INK))));
        document.append(left(bold(text("━━ best line", (MARGIN, 58.0), 13.0, BEST))));
        if self.root.nodes().iter().any(|node| !node.cuts.is_empty()) {
            let legend = "╍╍ moves cut off, and why.  ≤ and ≥ mark bounds.";
            document.append(left(text(legend, (MARGIN + 120.0, 58.0), 13.0, CUT)));
        }
        for (index, caption) in self.footer().iter().enumerate() {
            let y = canvas.top(canvas.levels.len()) - ABOVE + CAPTION_LINE * (index + 1) as f32;
            document.append(left(text(caption, (MARGIN, y), SMALL_TEXT, INK)));
        }
        format!("{}\n", document.add(canvas.edges).add(canvas.nodes))
    }
}

/// What stands in a node's box in place of a board.
fn words(node: &Node) -> Vec<String> {
    if matches!(node.board, Board::None) { vec![node.value.clone()] } else { node.details() }
}

/// One box holds all of a node's cuts.
fn cut_words(node: &Node) -> Vec<String> {
    node.cuts.iter().flat_map(|cut| [cut.summary(), cut.reason.name.clone()]).collect()
}

fn box_width(lines: &[String]) -> f32 {
    lines.iter().map(|line| text_width(line, SMALL_TEXT) + 12.0).fold(0.0, f32::max)
}

impl Canvas {
    fn new(root: &Tree<Node>) -> Self {
        let lines = |node: &Node| words(node).len().max(cut_words(node).len());
        let for_words =
            SMALL_LINE * root.nodes().into_iter().map(lines).max().unwrap_or(0) as f32 + 8.0;
        let side = match &root.node.board {
            _ if !words(&root.node).is_empty() => for_words,
            Board::Marks(rows) => 18.0 * rows.len() as f32,
            _ => 112.0,
        };
        Self { side, edges: Group::new(), nodes: Group::new(), levels: Vec::new() }
    }

    fn top(&self, ply: usize) -> f32 {
        HEADER + ply as f32 * (ABOVE + self.side + BELOW)
    }

    fn node_width(&self, node: &Node) -> f32 {
        box_width(&words(node)).max(self.side)
    }

    /// Below the last level that is drawn, a cut has no band to stand in.
    fn cut_width(&self, tree: &Tree<Node>) -> Option<f32> {
        let is_drawn = !tree.children.is_empty() && !tree.node.cuts.is_empty();
        is_drawn.then(|| box_width(&cut_words(&tree.node)) + GAP)
    }

    fn branches_width(&self, tree: &Tree<Node>) -> f32 {
        tree.children.iter().map(|child| self.width(child)).chain(self.cut_width(tree)).sum()
    }

    fn width(&self, tree: &Tree<Node>) -> f32 {
        let own = self.node_width(&tree.node).max(text_width(&tree.node.value, 13.0));
        self.branches_width(tree).max(own + GAP)
    }

    /// Draws a subtree from `left` on, and returns the middle of its root.
    fn draw(&mut self, tree: &Tree<Node>, left: f32, ply: usize) -> f32 {
        if self.levels.len() == ply {
            self.levels.push((tree.node.level.clone(), tree.node.player));
        }
        let mut next = left + (self.width(tree) - self.branches_width(tree)) / 2.0;
        let mut branches = Vec::new();
        for child in &tree.children {
            let colour = if child.node.is_on_best_line { BEST } else { FAINT };
            branches.push((self.draw(child, next, ply + 1), colour));
            next += self.width(child);
        }
        if let Some(width) = self.cut_width(tree) {
            self.draw_cuts(&tree.node, next + width / 2.0, self.top(ply + 1));
            branches.push((next + width / 2.0, CUT));
        }
        let middle = match (branches.first(), branches.last()) {
            (Some(first), Some(last)) => (first.0 + last.0) / 2.0,
            _ => left + self.width(tree) / 2.0,
        };
        let has_value_below = !matches!(tree.node.board, Board::None);
        let bottom = self.top(ply) + self.side + if has_value_below { 26.0 } else { 0.0 };
        for (end, colour) in branches {
            let edge = line((middle, bottom), (end, self.top(ply + 1) - 21.0), colour);
            self.edges.append(match colour {
                BEST => edge.set("stroke-width", 3.5),
                CUT => edge.set("stroke-width", 1.6).set("stroke-dasharray", "6 4"),
                _ => edge.set("stroke-width", 1.3),
            });
        }
        self.draw_node(tree, middle, self.top(ply));
        middle
    }

    fn draw_node(
        &mut self,
        Tree { node, children, hidden, .. }: &Tree<Node>,
        middle: f32,
        top: f32,
    ) {
        let (width, lines, bottom) = (self.node_width(node), words(node), top + self.side);
        let (corner, size) = ((middle - width / 2.0, top), (width, self.side));
        let (ink, frame, weight) =
            if node.is_on_best_line { (BEST, BEST, 3) } else { (INK, FAINT, 1) };
        self.nodes.append(text(&node.mv, (middle, top - 7.0), 13.0, ink));
        if lines.is_empty() {
            draw_board(&mut self.nodes, &node.board, corner, self.side);
        } else {
            self.nodes.append(rectangle(corner, size, "white"));
            self.write(&lines, middle, top, INK);
        }
        self.nodes.append(
            rectangle(corner, size, "none").set("stroke", frame).set("stroke-width", weight),
        );
        if !matches!(node.board, Board::None) {
            self.nodes.append(bold(text(&node.value, (middle, bottom + 19.0), 14.0, ink)));
        }
        if !hidden.is_empty() {
            let (word, at) = match children.is_empty() {
                true => ("below", (middle, bottom + 35.0)),
                false => ("more", (middle + 62.0, bottom + 19.0)),
            };
            let count = text(&format!("+{} {word}", hidden.len()), at, 11.0, FAINT);
            self.nodes.append(Group::new().add(Title::new(hidden.join(" "))).add(count));
        }
    }

    fn draw_cuts(&mut self, node: &Node, middle: f32, top: f32) {
        let lines = cut_words(node);
        let width = box_width(&lines);
        let frame = rectangle((middle - width / 2.0, top), (width, self.side), "none");
        self.nodes.append(frame.set("stroke", CUT).set("stroke-dasharray", "5 4").set("rx", 5));
        self.nodes.append(text("cut off", (middle, top - 7.0), 13.0, CUT));
        self.write(&lines, middle, top, CUT);
    }

    /// In the middle of a box.
    fn write(&mut self, lines: &[String], middle: f32, top: f32, colour: &str) {
        let first = top + (self.side - SMALL_LINE * lines.len() as f32) / 2.0 + SMALL_TEXT;
        for (index, words) in lines.iter().enumerate() {
            let at = (middle, first + SMALL_LINE * index as f32);
            self.nodes.append(text(words, at, SMALL_TEXT, colour));
        }
    }
}
