//! What the tables say of each move in a position, and the line that follows from that.

use shakmaty::{Board, Role};

use super::Tablebases;
use crate::{
    chess::{FIFTY_MOVE_PLIES, Game, Move, Position},
    search::{
        Score, Variation,
        score::{DRAW, TABLEBASE_WIN},
    },
};

/// The rank of a win within the fifty-move rule.
const WINNING_RANK: i32 = 1 << 20;
/// A win that gives a piece away, or may come too late, counts as this many plies longer.
const DETOUR_PLIES: i32 = FIFTY_MOVE_PLIES as i32;
/// With this much of the fifty-move clock gone, the fastest way is taken whatever it costs.
pub const HURRIED_HALFMOVES: u32 = 50;
/// An exchange that loses this much gives a piece away.
const PIECE_LOSS: i32 = 200;

/// A greater one is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Verdict {
    /// A move is searched only when no move of higher rank is left. All wins rank alike, since any
    /// of them may be the fastest mate.
    pub rank: i32,
    /// Less by one for each ply to the next capture, pawn move or mate (DTZ).
    pub score: Score,
    /// Between captures and pawn moves: what they gain, and then how near they bring the next.
    tie_break: (i32, i32),
}

impl Tablebases {
    /// From the result alone, which does not ensure progress.
    pub fn judge_by_result(&self, game: &Game, mv: Move) -> Option<Verdict> {
        let score = -self.probe(&game.position().after(mv), 1)?;
        Some(Verdict { rank: score, score, ..Verdict::default() })
    }

    pub fn judge_by_distance(&self, game: &Game, mv: Move) -> Option<Verdict> {
        let (gain, after) = (game.position().gain(mv), game.position().after(mv));
        if after.is_checkmate() {
            let (score, tie_break) = (TABLEBASE_WIN - 1, (i32::MAX, 0));
            return Some(Verdict { rank: WINNING_RANK, score, tie_break });
        }
        if game.is_drawn_at(&after) {
            return Some(Verdict::default());
        }
        let distance = self.noting_damage(self.tables.probe_dtz(&after.chess()))?;
        let (sign, plies) = (-distance.signum(), distance.ignore_rounding().0.abs());
        // The clock as it will stand at the next zeroing move.
        let clock = after.halfmoves() as i32 + plies;
        let (rank, score) = if sign == 0 || clock > FIFTY_MOVE_PLIES as i32 {
            // Drawn by the rule, but the nearer the limit, the sooner a slip decides it.
            (sign * (WINNING_RANK / 2 - clock), DRAW)
        } else if sign < 0 {
            (plies - WINNING_RANK, 1 + plies - TABLEBASE_WIN)
        } else {
            // A table may round its distances down by a ply.
            let is_tight = clock >= FIFTY_MOVE_PLIES as i32 - 1;
            let is_detour = is_tight || (gives_piece_away(&after, gain) && !is_hurried(game));
            let until_zeroing = if after.halfmoves() == 0 { 1 } else { 1 + plies };
            (WINNING_RANK, TABLEBASE_WIN - until_zeroing - DETOUR_PLIES * i32::from(is_detour))
        };
        Some(Verdict { rank, score, tie_break: (gain, -sign * plies) })
    }

    /// Lengthens a line that reaches the tables by their best moves, up to mate if there is room.
    pub fn play_out(&self, game: &Game, moves: &mut Variation, is_late: impl Fn() -> bool) {
        let mut game = game.clone();
        moves.iter().for_each(|&mv| game.play(mv));
        while !moves.is_full() && game.outcome().is_none() && self.covers(game.position()) {
            let judged = |mv| Some((self.judge_by_distance(&game, mv).filter(|_| !is_late())?, mv));
            let all: Option<Vec<_>> =
                game.position().legal_moves().into_iter().map(judged).collect();
            let best = all.into_iter().flatten().max_by_key(|&(verdict, _)| verdict);
            let Some((_, mv)) = best.filter(|(verdict, _)| verdict.score != DRAW) else { return };
            moves.push(mv);
            game.play(mv);
        }
    }
}

/// Whether nothing but mate can reset the fifty-move clock of a win, so that the tables' distance
/// is that to mate.
pub fn counts_to_mate(board: &Board) -> bool {
    let men = board.occupied() & !board.kings();
    let is_one_sided = men.is_subset(board.white()) || men.is_subset(board.black());
    let are_two_minors = men.count() == 2 && men == board.knights() | board.bishops();
    is_one_sided && board.pawns().is_empty() && (men.count() == 1 || are_two_minors)
}

fn is_hurried(game: &Game) -> bool {
    game.position().halfmoves() >= HURRIED_HALFMOVES || game.has_repeated()
}

/// Being taken resets the clock too, so by the tables' distance a sacrifice is often fastest.
fn gives_piece_away(after: &Position, gained: i32) -> bool {
    after.legal_moves().into_iter().any(|reply| {
        after.victim(reply).is_some_and(|role| role != Role::Pawn)
            && after.exchange_reaches(reply, gained + PIECE_LOSS)
    })
}
