//! The tree as a picture that needs no other program, with a small board in each node.

use svg::{
    Document, Node as _,
    node::element::{Group, Line, Rectangle, Text},
};

use super::{Cut, Node, Picture};

pub(super) const BEST: &str = "#15803d";
pub(super) const CUT: &str = "#c2410c";
pub(super) const PLAYER_TINTS: [&str; 3] = ["#e3eefc", "#fde8ec", "#f1e8fb"];
const PLAYER_INKS: [&str; 3] = ["#1d4ed8", "#be123c", "#7e22ce"];
const INK: &str = "#1f2937";
const FAINT: &str = "#8b95a3";

const MARGIN: f32 = 24.0;
const HEADER: f32 = 76.0;
const LEVEL_LABELS: f32 = 104.0;
const NARROWEST: f32 = 720.0;
/// Above a board for the edges and the move, and below it for the value.
const ABOVE: f32 = 62.0;
const BELOW: f32 = 48.0;
const GAP: f32 = 14.0;
/// Roughly, for making room for text of size 13.
const LETTER_WIDTH: f32 = 7.6;

struct Canvas {
    /// The side of a board.
    board: f32,
    edges: Group,
    nodes: Group,
    /// The name and the player of each level.
    levels: Vec<(String, usize)>,
}

impl Picture {
    pub fn to_svg(&self) -> String {
        let board = if is_chess(&self.root) { 112.0 } else { 18.0 * self.root.rows.len() as f32 };
        let mut canvas =
            Canvas { board, edges: Group::new(), nodes: Group::new(), levels: Vec::new() };
        let tree_width = canvas.width(&self.root);
        let title_width = 10.0 * self.title.chars().count() as f32;
        let width = (LEVEL_LABELS + tree_width).max(title_width).max(NARROWEST) + 2.0 * MARGIN;
        canvas.draw(&self.root, (width + LEVEL_LABELS - tree_width) / 2.0, 0);
        let footer = canvas.top(canvas.levels.len()) - ABOVE + 44.0;
        let height = footer + MARGIN - if self.omission.is_some() { 0.0 } else { 24.0 };

        let mut document = (Document::new().set("viewBox", (0.0, 0.0, width, height)))
            .set("width", width)
            .set("height", height)
            .set("font-family", "Helvetica, Arial, 'DejaVu Sans', sans-serif")
            .set("text-anchor", "middle")
            .add(rectangle((0.0, 0.0), (width, height), "white"));
        let left = |text: Text| text.set("text-anchor", "start");
        for (ply, (name, player)) in canvas.levels.iter().enumerate() {
            let top = canvas.top(ply);
            let band = rectangle(
                (MARGIN / 2.0, top - 26.0),
                (width - MARGIN, board + BELOW + 22.0),
                PLAYER_TINTS[*player],
            );
            document.append(band.set("rx", 8));
            document.append(left(bold(text(
                name,
                (MARGIN, top + board / 2.0 + 5.0),
                15.0,
                PLAYER_INKS[*player],
            ))));
        }
        document.append(left(bold(text(&self.title, (MARGIN, 34.0), 18.0, INK))));
        document.append(left(bold(text("━━ best line", (MARGIN, 58.0), 13.0, BEST))));
        if has_cut(&self.root) {
            let legend = "╍╍ cut off, with the window that had closed.  ≤ and ≥ mark bounds.";
            document.append(left(text(legend, (MARGIN + 120.0, 58.0), 13.0, CUT)));
        }
        if let Some(omission) = &self.omission {
            document.append(left(text(omission, (MARGIN, footer), 13.0, INK)));
        }
        format!("{}\n", document.add(canvas.edges).add(canvas.nodes))
    }
}

fn is_chess(node: &Node) -> bool {
    node.rows.len() == 8
}

fn has_cut(node: &Node) -> bool {
    node.cut.is_some() || node.children.iter().any(has_cut)
}

fn text_width(text: &str) -> f32 {
    LETTER_WIDTH * text.chars().count() as f32
}

fn cut_width(cut: &Cut) -> f32 {
    text_width(&cut.window).max(text_width(&cut.summary())) + 6.0 + GAP
}

impl Canvas {
    fn top(&self, ply: usize) -> f32 {
        HEADER + 30.0 + ply as f32 * (ABOVE + self.board + BELOW)
    }

    fn branches_width(&self, node: &Node) -> f32 {
        node.children.iter().map(|child| self.width(child)).sum::<f32>()
            + node.cut.as_ref().map_or(0.0, cut_width)
    }

    fn width(&self, node: &Node) -> f32 {
        self.branches_width(node).max(self.board.max(text_width(&node.value)) + GAP)
    }

    /// Draws a subtree from `left` on, and returns the middle of its root.
    fn draw(&mut self, node: &Node, left: f32, ply: usize) -> f32 {
        if self.levels.len() == ply {
            self.levels.push((node.level.clone(), node.player));
        }
        let mut next = left + (self.width(node) - self.branches_width(node)) / 2.0;
        let mut branches = Vec::new();
        for child in &node.children {
            branches.push((
                self.draw(child, next, ply + 1),
                if child.is_on_best_line { BEST } else { FAINT },
            ));
            next += self.width(child);
        }
        // Below the last level that is drawn, a cut-off has no band to stand in.
        if let Some(cut) = node.cut.as_ref().filter(|_| !branches.is_empty()) {
            let middle = next + cut_width(cut) / 2.0;
            self.draw_cut(cut, middle, self.top(ply + 1));
            branches.push((middle, CUT));
        }
        let middle = match (branches.first(), branches.last()) {
            (Some(first), Some(last)) => (first.0 + last.0) / 2.0,
            _ => left + self.width(node) / 2.0,
        };

        let top = self.top(ply);
        for (end, colour) in branches {
            let edge =
                line((middle, top + self.board + 26.0), (end, self.top(ply + 1) - 21.0), colour);
            self.edges.append(match colour {
                BEST => edge.set("stroke-width", 3.5),
                CUT => edge.set("stroke-width", 1.6).set("stroke-dasharray", "6 4"),
                _ => edge.set("stroke-width", 1.3),
            });
        }
        let ink = if node.is_on_best_line { BEST } else { INK };
        self.nodes.append(text(&node.mv, (middle, top - 7.0), 13.0, ink));
        self.draw_board(node, (middle - self.board / 2.0, top));
        self.nodes.append(bold(text(&node.value, (middle, top + self.board + 19.0), 14.0, ink)));
        if node.hidden > 0 {
            let (words, shift) =
                if node.children.is_empty() { ("below", 0.0) } else { ("more", self.board) };
            let note = format!("+{} {words}", node.hidden);
            self.nodes.append(text(&note, (middle + shift, top + self.board + 35.0), 11.0, FAINT));
        }
        middle
    }

    fn draw_cut(&mut self, cut: &Cut, middle: f32, top: f32) {
        let width = cut_width(cut) - GAP;
        let frame = rectangle((middle - width / 2.0, top), (width, self.board), "none");
        self.nodes.append(frame.set("stroke", CUT).set("stroke-dasharray", "5 4").set("rx", 5));
        self.nodes.append(text("cut off", (middle, top - 7.0), 13.0, CUT));
        self.nodes.append(text(&cut.summary(), (middle, top + self.board / 2.0 - 4.0), 12.0, CUT));
        self.nodes.append(bold(text(
            &cut.window,
            (middle, top + self.board / 2.0 + 14.0),
            12.0,
            CUT,
        )));
    }

    fn draw_board(&mut self, node: &Node, (left, top): (f32, f32)) {
        let (side, cell) = (self.board, self.board / node.rows.len() as f32);
        self.nodes.append(rectangle(
            (left, top),
            (side, side),
            if is_chess(node) { "#f0e4cd" } else { "white" },
        ));
        for (row, marks) in node.rows.iter().enumerate() {
            let y = top + row as f32 * cell;
            if row > 0 && !is_chess(node) {
                let x = left + row as f32 * cell;
                self.nodes.append(line((left, y), (left + side, y), "#cbd2db"));
                self.nodes.append(line((x, top), (x, top + side), "#cbd2db"));
            }
            for (column, mark) in marks.chars().enumerate() {
                let x = left + column as f32 * cell;
                if is_chess(node) && (row + column) % 2 == 1 {
                    self.nodes.append(rectangle((x, y), (cell, cell), "#c4a57b"));
                }
                self.draw_mark(mark, (x + cell / 2.0, y + 0.82 * cell), cell);
            }
        }
        let (colour, weight) = if node.is_on_best_line { (BEST, 3) } else { (FAINT, 1) };
        let frame = rectangle((left, top), (side, side), "none");
        self.nodes.append(frame.set("stroke", colour).set("stroke-width", weight));
    }

    fn draw_mark(&mut self, mark: char, at: (f32, f32), cell: f32) {
        if let Some(player) = "XOY".find(mark) {
            self.nodes.append(bold(text(&mark.to_string(), at, 0.85 * cell, PLAYER_INKS[player])));
        } else if let Some(role) = "kqrbnp".find(mark.to_ascii_lowercase()) {
            // The selector keeps fonts from drawing the pawn as an emoji.
            let glyph = |set: [char; 6], colour| {
                text(&format!("{}\u{fe0e}", set[role]), at, 1.05 * cell, colour)
            };
            let is_white = mark.is_ascii_uppercase();
            self.nodes.append(glyph(
                ['♚', '♛', '♜', '♝', '♞', '♟'],
                if is_white { "white" } else { "black" },
            ));
            if is_white {
                self.nodes.append(glyph(['♔', '♕', '♖', '♗', '♘', '♙'], "black"));
            }
        }
    }
}

fn text(content: &str, (x, y): (f32, f32), size: f32, colour: &str) -> Text {
    Text::new(content).set("x", x).set("y", y).set("font-size", size).set("fill", colour)
}

fn bold(text: Text) -> Text {
    text.set("font-weight", "bold")
}

fn line((x1, y1): (f32, f32), (x2, y2): (f32, f32), colour: &str) -> Line {
    Line::new().set("x1", x1).set("y1", y1).set("x2", x2).set("y2", y2).set("stroke", colour)
}

fn rectangle((x, y): (f32, f32), (width, height): (f32, f32), fill: &str) -> Rectangle {
    Rectangle::new()
        .set("x", x)
        .set("y", y)
        .set("width", width)
        .set("height", height)
        .set("fill", fill)
}
