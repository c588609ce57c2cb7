//! What a summary sorts moves by: the phase, the opening and the time left.

use crate::{
    chess::Position,
    formats::pgn::{PgnGame, Ply},
    text::printable,
};

/// Pieces are the knights, bishops, rooks and queens of both sides.
const MOST_PIECES_IN_ENDGAME: usize = 6;
const FEWEST_PIECES_IN_OPENING: usize = 11;
const LAST_MOVE_OF_OPENING: u32 = 12;
/// Each span of time, and the seconds at which it ends.
pub const TIMES_LEFT: [(&str, f64); 5] = [
    ("under 15 seconds", 15.0),
    ("15 to 60 seconds", 60.0),
    ("1 to 3 minutes", 180.0),
    ("3 to 10 minutes", 600.0),
    ("10 minutes or more", f64::INFINITY),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

impl Phase {
    pub const NAMES: [&str; 3] = ["opening", "middlegame", "endgame"];

    pub fn of(position: &Position) -> Self {
        let board = position.board();
        let is_early = position.fullmoves().get() <= LAST_MOVE_OF_OPENING;
        match (board.sliders() | board.knights()).count() {
            ..=MOST_PIECES_IN_ENDGAME => Self::Endgame,
            FEWEST_PIECES_IN_OPENING.. if is_early => Self::Opening,
            _ => Self::Middlegame,
        }
    }
}

/// The opening's family without its variation, since a player seldom has many games of one line.
pub fn opening(game: &PgnGame) -> String {
    let family = game.tags.known("Opening").and_then(|name| name.split([':', ',']).next());
    let first: Vec<_> = game.main_line.plies.iter().map_while(|ply| ply.mv).take(2).collect();
    match family.filter(|name| !name.is_empty()).or(game.tags.known("ECO")) {
        Some(name) => printable(name.trim()),
        None if game.start.key() != Position::default().key() => "set-up position".to_owned(),
        None if first.is_empty() => "no moves".to_owned(),
        None => game.start.numbered_san(&first),
    }
}

/// The index in [`TIMES_LEFT`] of a move's `[%clk 0:04:58.3]`.
pub fn time_left(ply: &Ply) -> Option<usize> {
    let (_, rest) = ply.comments().find_map(|comment| comment.split_once("[%clk"))?;
    let mut parts = rest.split_once(']')?.0.trim().split(':');
    let seconds = parts.try_fold(0.0, |sum, part| Some(60.0 * sum + part.parse::<f64>().ok()?))?;
    TIMES_LEFT.iter().position(|&(_, end)| seconds < end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::pgn::testing::game;

    #[test]
    fn an_opening_is_named_by_the_best_that_the_game_has() {
        for (pgn, name) in [
            ("[ECO \"B90\"] [Opening \"Sicilian Defense: Najdorf\"] e4", "Sicilian Defense"),
            ("[ECO \"B90\"] [Opening \"?\"] e4", "B90"),
            ("e4 c5 Nf3", "1. e4 c5"),
            ("[FEN \"7k/8/5K2/8/8/8/8/1Q6 w - - 0 1\"] Qb2", "set-up position"),
        ] {
            assert_eq!(opening(&game(pgn)), name);
        }
    }

    #[test]
    fn clocks_are_read_as_the_sites_write_them() {
        let game = game(
            "e4 {[%clk 1:30:00]} e5 {[%eval 0.2] [%clk 0:00:14.9]} Nf3 {a} {[%clk\n2:59]} \
             Nc6 {[%clk soon]} Bb5",
        );
        let spans: Vec<_> = game.main_line.plies.iter().map(time_left).collect();
        assert_eq!(spans, [Some(4), Some(0), Some(2), None, None]);
    }
}
