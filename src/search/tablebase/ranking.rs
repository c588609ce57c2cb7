//! What the tablebases say of each move in a position, and the line that follows from that.

use shakmaty::{Board, Role};

use super::{DtzProber, Tablebases};
use crate::{
    chess::{FIFTY_MOVE_PLIES, Game, Move, Position},
    search::{
        PvMoves, Value,
        value::{DRAW, TABLEBASE_WIN},
    },
};

/// The rank of a win within the fifty-move rule.
const WINNING_RANK: i32 = 1 << 20;
/// A win that gives a piece away counts as this many plies longer.
const DETOUR_PLIES: i32 = FIFTY_MOVE_PLIES as i32;
/// With this much of the fifty-move clock gone, the fastest way is taken whatever it costs.
pub const HURRIED_HALFMOVES: u32 = 50;
/// An exchange that loses this much gives a piece away.
const PIECE_LOSS: i32 = 200;

/// A greater one is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranking {
    /// A move is searched only when no move of higher rank is left. All wins rank alike, since any
    /// of them may be the fastest mate.
    pub rank: i32,
    /// Less by one for each ply to the next capture, pawn move or mate (DTZ).
    pub score: Value,
    /// Whether the fifty-move rule may turn this win or loss into a draw.
    pub may_be_late: bool,
    /// Between captures and pawn moves: what they gain, and then how near they bring the next.
    tie_break: (i32, i32),
}

impl DtzProber<'_> {
    pub fn rank(&mut self, game: &Game, mv: Move) -> Option<Ranking> {
        let (gain, after) = (game.position().gain(mv), game.position().after(mv));
        let ranking =
            |rank, score, tie_break| Ranking { rank, score, may_be_late: false, tie_break };
        if after.is_checkmate() {
            return Some(ranking(WINNING_RANK, TABLEBASE_WIN - 1, (i32::MAX, 0)));
        }
        let distance = self.of(&after)?;
        let (sign, plies) = (-distance.signum(), distance.abs());
        // The clock as it will stand at the next zeroing move.
        let clock = after.halfmoves().min(FIFTY_MOVE_PLIES) as i32 + plies;
        // A draw by rule may go unclaimed, so it is ranked by what would happen then.
        let (rank, score) = if game.repeats_thrice(&after) {
            (sign, DRAW)
        } else if sign == 0 || clock > FIFTY_MOVE_PLIES as i32 {
            (sign * (WINNING_RANK / 2 - clock), DRAW)
        } else if sign < 0 {
            (plies - WINNING_RANK, 1 + plies - TABLEBASE_WIN)
        } else {
            let is_detour = gives_piece_away(&after, gain) && !is_hurried(game);
            let until_zeroing = if after.halfmoves() == 0 { 1 } else { 1 + plies };
            (WINNING_RANK, TABLEBASE_WIN - until_zeroing - DETOUR_PLIES * i32::from(is_detour))
        };
        Some(ranking(rank, score, (gain, -sign * plies)))
    }
}

impl Tablebases {
    /// From the result alone, which does not ensure progress and assumes a fresh fifty-move clock.
    pub fn rank_by_wdl(&self, game: &Game, mv: Move) -> Option<Ranking> {
        let after = game.position().after(mv);
        let score = -self.probe(&after, 1)?;
        let may_be_late = score != DRAW && after.halfmoves() > 1;
        Some(Ranking { rank: score, score, may_be_late, ..Ranking::default() })
    }

    /// Lengthens a line that reaches the tablebases by their best moves, up to mate if there is room.
    pub fn play_out(&self, game: &Game, moves: &mut PvMoves, is_late: impl Fn() -> bool) {
        let (mut game, mut dtz) = (game.clone(), DtzProber::new(self, &is_late));
        moves.iter().for_each(|&mv| game.play(mv));
        while !moves.is_full() && game.outcome().is_none() && self.covers(game.position()) {
            let ranked = |mv| Some((dtz.rank(&game, mv).filter(|_| !is_late())?, mv));
            let all: Option<Vec<_>> =
                game.position().legal_moves().into_iter().map(ranked).collect();
            let best = all.into_iter().flatten().max_by_key(|&(ranking, _)| ranking);
            let Some((_, mv)) = best.filter(|(ranking, _)| ranking.score != DRAW) else { return };
            moves.push(mv);
            game.play(mv);
        }
    }
}

/// Whether nothing but mate can reset the fifty-move clock of a win, so that DTZ is the
/// distance to mate.
pub fn counts_to_mate(board: &Board) -> bool {
    let men = board.occupied() & !board.kings();
    let is_one_sided = men.is_subset(board.white()) || men.is_subset(board.black());
    let are_two_minors = men.count() == 2 && men == board.knights() | board.bishops();
    is_one_sided && board.pawns().is_empty() && (men.count() == 1 || are_two_minors)
}

fn is_hurried(game: &Game) -> bool {
    game.position().halfmoves() >= HURRIED_HALFMOVES || game.has_repeated()
}

/// Being taken resets the clock too, so by DTZ a sacrifice is often fastest.
fn gives_piece_away(after: &Position, gained: i32) -> bool {
    after.legal_moves().into_iter().any(|reply| {
        after.victim(reply).is_some_and(|role| role != Role::Pawn)
            && after.exchange_reaches(reply, gained + PIECE_LOSS)
    })
}
