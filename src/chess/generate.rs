//! Legal moves: generated in stages on shakmaty's attack tables, or checked one at a time.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Castles, CastlingSide, Color, File, Rank, Role, Square, attacks};

use super::{Move, Position, layout::Layout};

/// Well above the most moves known for sixteen men a side, which is about 250.
pub const MAX_MOVES: usize = 320;

pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// Receives moves a set at a time, so that a counter need not visit each one.
pub trait MoveSink {
    fn push_move(&mut self, mv: Move);

    #[inline(always)]
    fn push_piece_moves(&mut self, from: Square, targets: Bitboard) {
        for to in targets {
            self.push_move(Move::normal(from, to));
        }
    }

    /// Each pawn came from `step` squares before its target.
    #[inline(always)]
    fn push_pawn_moves(&mut self, step: i32, targets: Bitboard) {
        for to in targets {
            self.push_move(Move::normal(origin(to, step), to));
        }
    }

    #[inline(always)]
    fn push_promotions(&mut self, step: i32, targets: Bitboard) {
        for to in targets {
            for role in Move::PROMOTION_ROLES {
                self.push_move(Move::promoting(origin(to, step), to, role));
            }
        }
    }
}

#[inline(always)]
fn origin(to: Square, step: i32) -> Square {
    Square::new(to.to_u32().wrapping_sub_signed(step) & 63)
}

impl MoveSink for MoveList {
    #[inline(always)]
    fn push_move(&mut self, mv: Move) {
        self.push(mv);
    }
}

/// Moves every square one rank forward for `color`, and `files` (-1, 0 or 1) to the east.
#[inline(always)]
pub fn advance(color: Color, squares: Bitboard, files: i32) -> Bitboard {
    let staying_on_board = match files {
        -1 => squares.without(File::A),
        1 => squares.without(File::H),
        _ => squares,
    };
    // A rotation needs no branch on the colour, and pawns never stand where it would wrap.
    Bitboard(staying_on_board.0.rotate_left((color.fold_wb(8, 56) + files) as u32))
}

/// The squares just ahead of a set of pawns.
#[inline(always)]
pub fn pawn_pushes(color: Color, pawns: Bitboard) -> Bitboard {
    advance(color, pawns, 0)
}

/// The squares that a set of pawns attacks.
#[inline(always)]
pub fn pawn_attacks(color: Color, pawns: Bitboard) -> Bitboard {
    advance(color, pawns, -1) | advance(color, pawns, 1)
}

/// The pins and checks of a position, which every stage of generation needs.
#[derive(Clone, Copy)]
pub struct Generator<'a> {
    layout: Layout,
    castles: &'a Castles,
    en_passant: Option<Square>,
    king: Square,
    /// Lines from our king up to and including each rook or queen that pins a piece.
    straight_pins: Bitboard,
    diagonal_pins: Bitboard,
    /// Where pieces other than the king may go: in check, only what captures or blocks.
    allowed: Bitboard,
}

impl<'a> Generator<'a> {
    #[inline(always)]
    pub fn new(position: &'a Position) -> Self {
        let generator =
            Self::with_checkers(position.layout(), position.castles(), position.checkers());
        Self { en_passant: position.en_passant(), ..generator }
    }

    /// `castles` may be from before the capture of a castling rook.
    #[inline(always)]
    pub(super) fn without_en_passant(layout: Layout, castles: &'a Castles) -> Self {
        Self::with_checkers(layout, castles, layout.checkers())
    }

    #[inline(always)]
    fn with_checkers(layout: Layout, castles: &'a Castles, checkers: Bitboard) -> Self {
        let (Layout { us, them, .. }, king) = (layout, layout.king(layout.us));
        let pins = |snipers: Bitboard| {
            let mut lines = Bitboard::EMPTY;
            for sniper in snipers & them {
                let line = attacks::between(king, sniper);
                if !(line & us).more_than_one() {
                    lines |= line | sniper;
                }
            }
            lines
        };
        let allowed = match checkers.first() {
            None => Bitboard::FULL,
            Some(_) if checkers.more_than_one() => Bitboard::EMPTY,
            Some(checker) => attacks::between(king, checker) | checker,
        };
        Self {
            layout,
            castles,
            en_passant: None,
            king,
            straight_pins: pins(attacks::rook_attacks(king, them) & layout.straight),
            diagonal_pins: pins(attacks::bishop_attacks(king, them) & layout.diagonal),
            allowed,
        }
    }

    /// Captures and promotions.
    #[inline(always)]
    pub fn noisy(&self, sink: &mut impl MoveSink) {
        self.noisy_pawn_moves(sink);
        self.piece_moves(self.layout.them, sink);
        let occupied = self.layout.occupied() ^ self.king;
        for to in attacks::king_attacks(self.king) & self.layout.them {
            if self.layout.attackers(to, occupied).is_empty() {
                sink.push_move(Move::normal(self.king, to));
            }
        }
    }

    /// All moves but the noisy ones, given [`Layout::threats`].
    #[inline(always)]
    pub fn quiet(&self, threats: Bitboard, sink: &mut impl MoveSink) {
        let empty = !self.layout.occupied();
        self.quiet_pawn_moves(sink);
        self.piece_moves(empty, sink);
        self.king_moves(empty, threats, sink);
    }

    #[inline(always)]
    pub fn all(&self, sink: &mut impl MoveSink) {
        let targets = !self.layout.us;
        self.noisy_pawn_moves(sink);
        self.quiet_pawn_moves(sink);
        self.piece_moves(targets, sink);
        // A king that is walled in needs no map of the threats, unless it may castle in Chess960.
        if attacks::king_attacks(self.king).intersects(targets) || self.castles.mode().is_chess960()
        {
            self.king_moves(targets, self.layout.threats(), sink);
        }
    }

    #[inline(always)]
    fn piece_moves(&self, targets: Bitboard, sink: &mut impl MoveSink) {
        let us = self.layout.us;
        let (targets, occupied) = (targets & self.allowed, self.layout.occupied());
        let along =
            |pins: Bitboard, from| if pins.contains(from) { pins & targets } else { targets };
        for from in self.layout.knights & us & !(self.straight_pins | self.diagonal_pins) {
            sink.push_piece_moves(from, attacks::knight_attacks(from) & targets);
        }
        for from in self.layout.diagonal & us & !self.straight_pins {
            let reach = attacks::bishop_attacks(from, occupied);
            sink.push_piece_moves(from, reach & along(self.diagonal_pins, from));
        }
        for from in self.layout.straight & us & !self.diagonal_pins {
            let reach = attacks::rook_attacks(from, occupied);
            sink.push_piece_moves(from, reach & along(self.straight_pins, from));
        }
    }

    /// Where our pawns get by one step, straight (`files` is 0) or diagonal, without breaking a pin.
    #[inline(always)]
    fn pawn_steps(&self, files: i32) -> Bitboard {
        let (along, across) = match files {
            0 => (self.straight_pins, self.diagonal_pins),
            _ => (self.diagonal_pins, self.straight_pins),
        };
        let us = self.layout.turn;
        let pawns = self.layout.pawns & self.layout.us & !across;
        advance(us, pawns & !along, files) | advance(us, pawns & along, files) & along
    }

    #[inline(always)]
    fn noisy_pawn_moves(&self, sink: &mut impl MoveSink) {
        let forward = self.layout.turn.fold_wb(8, -8);
        for files in [-1, 1] {
            let captures = self.pawn_steps(files) & self.layout.them & self.allowed;
            sink.push_pawn_moves(forward + files, captures & !Bitboard::BACKRANKS);
            sink.push_promotions(forward + files, captures & Bitboard::BACKRANKS);
        }
        let pushes = self.pawn_steps(0) & !self.layout.occupied() & self.allowed;
        sink.push_promotions(forward, pushes & Bitboard::BACKRANKS);
        if let Some(to) = self.en_passant {
            for from in self.layout.en_passant_capturers(to) {
                sink.push_move(Move::en_passant(from, to));
            }
        }
    }

    #[inline(always)]
    fn quiet_pawn_moves(&self, sink: &mut impl MoveSink) {
        let (us, empty) = (self.layout.turn, !self.layout.occupied());
        let forward = us.fold_wb(8, -8);
        let single = self.pawn_steps(0) & empty & !Bitboard::BACKRANKS;
        let double = advance(us, single, 0) & empty & us.relative_rank(Rank::Fourth);
        sink.push_pawn_moves(forward, single & self.allowed);
        sink.push_pawn_moves(2 * forward, double & self.allowed);
    }

    #[inline(always)]
    fn king_moves(&self, targets: Bitboard, threats: Bitboard, sink: &mut impl MoveSink) {
        sink.push_piece_moves(self.king, attacks::king_attacks(self.king) & targets & !threats);
        let (us, castles) = (self.layout.turn, self.castles);
        for side in CastlingSide::ALL {
            if let Some(rook) = castles.rook(us, side)
                && self.layout.us.contains(rook) && castles.path(us, side).is_disjoint(self.layout.occupied())
                && (attacks::between(self.king, side.king_to(us)) | self.king | side.king_to(us))
                    .is_disjoint(threats)
                // In Chess960 the rook may be all that shields the king's target.
                && !self.straight_pins.contains(rook)
            {
                sink.push_move(Move::castling(self.king, rook));
            }
        }
    }
}

impl Position {
    #[inline]
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        Generator::new(self).all(&mut moves);
        moves
    }
}

impl Position {
    /// Whether any sixteen bits are a legal move here.
    #[inline]
    pub fn is_legal(&self, mv: Move) -> bool {
        if !mv.is_normal() {
            return self.is_legal_special(mv);
        }
        let (from, to) = (mv.from(), mv.to());
        if !self.us().contains(from) || self.us().contains(to) {
            return false;
        }
        let (piece, occupied) = (self.mover(mv), self.board().occupied());
        let reach = match piece.role {
            Role::Pawn => self.pawn_reach(from) & !Bitboard::BACKRANKS,
            _ => attacks::attacks(from, piece, occupied),
        };
        let king = if piece.role == Role::King { to } else { self.king(piece.color) };
        reach.contains(to)
            && self.layout().attackers(king, occupied ^ from | to).without(to).is_empty()
    }

    #[cold]
    fn is_legal_special(&self, mv: Move) -> bool {
        self.legal_moves().contains(&mv)
    }

    fn pawn_reach(&self, from: Square) -> Bitboard {
        let (us, empty) = (self.turn(), !self.board().occupied());
        let forward = us.fold_wb(8, -8);
        let single = Bitboard::from(from).shift(forward) & empty;
        let double = single.shift(forward) & empty & us.relative_rank(Rank::Fourth);
        single | double | attacks::pawn_attacks(us, from) & self.them()
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Position as _;

    use super::*;
    use crate::chess::testing::random_positions;

    fn sorted(moves: impl IntoIterator<Item = Move>) -> Vec<Move> {
        let mut moves = Vec::from_iter(moves);
        moves.sort_by_key(|mv| mv.bits());
        moves
    }

    #[test]
    fn every_stage_agrees_with_shakmaty() {
        for position in random_positions(3, 30_000) {
            let expected = sorted(position.chess().legal_moves().into_iter().map(Move::pack));
            let (mut noisy, mut quiet) = (MoveList::new(), MoveList::new());
            Generator::new(&position).noisy(&mut noisy);
            Generator::new(&position).quiet(position.layout().threats(), &mut quiet);
            assert_eq!(
                (sorted(noisy), sorted(quiet)),
                expected.iter().partition(|&&mv| position.is_noisy(mv)),
                "{}",
                position.fen()
            );
            assert_eq!(sorted(position.legal_moves()), expected, "{}", position.fen());
            assert_eq!(position.count_moves(), expected.len(), "{}", position.fen());
        }
    }

    #[test]
    fn exactly_the_generated_moves_are_legal() {
        let mut rng = fastrand::Rng::with_seed(2);
        for position in random_positions(2, 600) {
            let legal = position.legal_moves();
            let any_bits = std::iter::repeat_with(|| rng.u16(..)).take(50);
            for mv in (0..4096).chain(any_bits).map(Move::from_bits).chain(legal.clone()) {
                assert_eq!(position.is_legal(mv), legal.contains(&mv), "{mv:?} {}", position.fen());
            }
        }
    }
}
