//! The colours, boards and plain shapes that the SVG picture is made of.

use svg::{
    Node as _,
    node::element::{Group, Line, Rectangle, Text},
};

use super::Board;

pub const BEST: &str = "#15803d";
pub const CUT: &str = "#c2410c";
pub const INK: &str = "#1f2937";
pub const FAINT: &str = "#8b95a3";
const GRID: &str = "#cbd2db";
/// A tint and an ink for each player.
pub fn colours(player: usize) -> (&'static str, &'static str) {
    let tints = ["#e3eefc", "#fde8ec", "#f1e8fb", "#fdf3d8"];
    (tints[player % 4], ["#1d4ed8", "#be123c", "#7e22ce", "#92600a"][player % 4])
}

pub fn draw_board(group: &mut Group, board: &Board, (left, top): (f32, f32), side: f32) {
    let (rows, is_chess) = (board.rows(), matches!(board, Board::Chess(_)));
    let cell = side / rows.len() as f32;
    group.append(rectangle((left, top), (side, side), if is_chess { "#f0e4cd" } else { "white" }));
    for (row, marks) in rows.iter().enumerate() {
        let y = top + row as f32 * cell;
        if row > 0 && !is_chess {
            let x = left + row as f32 * cell;
            group.append(line((left, y), (left + side, y), GRID));
            group.append(line((x, top), (x, top + side), GRID));
        }
        for (column, mark) in marks.chars().enumerate() {
            let x = left + column as f32 * cell;
            if is_chess && (row + column) % 2 == 1 {
                group.append(rectangle((x, y), (cell, cell), "#c4a57b"));
            }
            draw_mark(group, mark, (x + cell / 2.0, y + 0.82 * cell), cell);
        }
    }
}

fn draw_mark(group: &mut Group, mark: char, at: (f32, f32), cell: f32) {
    if let Some(player) = "XOY".find(mark) {
        group.append(bold(text(&mark.to_string(), at, 0.85 * cell, colours(player).1)));
    } else if let Some(role) = "kqrbnp".find(mark.to_ascii_lowercase()) {
        // The selector keeps fonts from drawing the pawn as an emoji.
        let glyph = |set: [char; 6], colour| {
            text(&format!("{}\u{fe0e}", set[role]), at, 1.05 * cell, colour)
        };
        let is_white = mark.is_ascii_uppercase();
        group.append(glyph(
            ['♚', '♛', '♜', '♝', '♞', '♟'],
            if is_white { "white" } else { "black" },
        ));
        if is_white {
            group.append(glyph(['♔', '♕', '♖', '♗', '♘', '♙'], "black"));
        }
    }
}

/// Roughly.
pub fn text_width(text: &str, size: f32) -> f32 {
    0.585 * size * text.chars().count() as f32
}

pub fn text(content: &str, (x, y): (f32, f32), size: f32, colour: &str) -> Text {
    Text::new(content).set("x", x).set("y", y).set("font-size", size).set("fill", colour)
}

pub fn bold(text: Text) -> Text {
    text.set("font-weight", "bold")
}

pub fn line((x1, y1): (f32, f32), (x2, y2): (f32, f32), colour: &str) -> Line {
    Line::new().set("x1", x1).set("y1", y1).set("x2", x2).set("y2", y2).set("stroke", colour)
}

pub fn rectangle((x, y): (f32, f32), (width, height): (f32, f32), fill: &str) -> Rectangle {
    Rectangle::new()
        .set("x", x)
        .set("y", y)
        .set("width", width)
        .set("height", height)
        .set("fill", fill)
}
