//! The one wrapper around shakmaty's `Chess`. It is copied for each move, and never unmade.

use shakmaty::{
    Bitboard, Board, Castles, Chess, Color, EnPassantMode, Piece, Position as _, PositionError,
    Role, Square, zobrist::Zobrist64,
};

use super::{
    Move,
    keys::{self, Keys},
};

/// Plies without a capture or pawn move that draw the game.
pub const FIFTY_MOVE_PLIES: u32 = 100;

/// A piece on a square.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub piece: Piece,
    pub square: Square,
}

/// The pieces that a move takes off the board and puts on it.
#[derive(Clone, Copy, Debug)]
pub struct Changes {
    pub removed: Placed,
    pub added: Placed,
    /// The captured piece, or the castling rook on its origin.
    pub also_removed: Option<Placed>,
    /// The castling rook on its target.
    pub also_added: Option<Placed>,
}

#[derive(Clone, Debug)]
pub struct Position {
    chess: Chess,
    roles: [Option<Role>; 64],
    keys: Keys,
    checkers: Bitboard,
    /// Set only when the capture is legal, as the repetition rule demands.
    en_passant: Option<Square>,
}

impl Default for Position {
    fn default() -> Self {
        Self::new(Chess::new())
    }
}

impl Position {
    pub(super) fn new(chess: Chess) -> Self {
        let mut roles = [None; 64];
        let mut keys = Keys::default();
        for (square, piece) in chess.board() {
            roles[square.to_usize()] = Some(piece.role);
            keys.toggle(Placed { piece, square });
        }
        keys.full = chess.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0;
        Self { roles, keys, checkers: chess.checkers(), en_passant: chess.legal_ep_square(), chess }
    }

    pub fn chess(&self) -> &Chess {
        &self.chess
    }

    pub fn board(&self) -> &Board {
        self.chess.board()
    }

    pub fn turn(&self) -> Color {
        self.chess.turn()
    }

    pub fn castles(&self) -> &Castles {
        self.chess.castles()
    }

    pub fn halfmoves(&self) -> u32 {
        self.chess.halfmoves()
    }

    pub fn key(&self) -> u64 {
        self.keys.full
    }

    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    pub fn checkers(&self) -> Bitboard {
        self.checkers
    }

    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    pub fn us(&self) -> Bitboard {
        self.chess.us()
    }

    pub fn them(&self) -> Bitboard {
        self.chess.them()
    }

    #[inline]
    pub fn king(&self, color: Color) -> Square {
        self.board().king_of(color).expect("each side has a king")
    }

    pub fn role_at(&self, square: Square) -> Option<Role> {
        self.roles[square.to_usize()]
    }

    /// The piece that makes a legal move.
    #[inline]
    pub fn mover(&self, mv: Move) -> Piece {
        self.role_at(mv.from()).unwrap_or(Role::Pawn).of(self.turn())
    }

    /// The role that a legal move captures.
    #[inline]
    pub fn victim(&self, mv: Move) -> Option<Role> {
        if mv.is_en_passant() {
            Some(Role::Pawn)
        } else if mv.is_castling() {
            None
        } else {
            self.role_at(mv.to())
        }
    }

    /// Captures and promotions are noisy; all other moves are quiet.
    #[inline]
    pub fn is_noisy(&self, mv: Move) -> bool {
        self.them().contains(mv.to()) || mv.is_en_passant() || mv.promotion().is_some()
    }

    /// Whether the side to move has more than king and pawns, which makes zugzwang rare.
    pub fn has_pieces(&self) -> bool {
        (self.us() & !self.board().pawns()).more_than_one()
    }

    #[inline]
    pub fn is_insufficient_material(&self) -> bool {
        let board = self.board();
        (board.pawns() | board.rooks_and_queens()).is_empty()
            && self.chess.is_insufficient_material()
    }

    /// Mate on the hundredth ply prevails.
    #[inline]
    pub fn is_fifty_move_draw(&self) -> bool {
        self.halfmoves() >= FIFTY_MOVE_PLIES && !self.is_checkmate()
    }

    pub fn is_checkmate(&self) -> bool {
        self.in_check() && self.count_moves() == 0
    }

    #[inline(never)]
    pub fn is_stalemate(&self) -> bool {
        !self.in_check() && self.count_moves() == 0
    }

    #[inline]
    pub fn changes(&self, mv: Move) -> Changes {
        let (us, piece) = (self.turn(), self.mover(mv));
        let removed = Placed { piece, square: mv.from() };
        if mv.is_castling() {
            let side = mv.castling_side();
            return Changes {
                removed,
                added: Placed { piece, square: side.king_to(us) },
                also_removed: Some(Placed { piece: us.rook(), square: mv.to() }),
                also_added: Some(Placed { piece: us.rook(), square: side.rook_to(us) }),
            };
        }
        let square = if mv.is_en_passant() { mv.en_passant_victim() } else { mv.to() };
        Changes {
            removed,
            added: Placed { piece: mv.promotion().unwrap_or(piece.role).of(us), square: mv.to() },
            also_removed: self.role_at(square).map(|role| Placed { piece: role.of(!us), square }),
            also_added: None,
        }
    }

    /// The key after a move, if no special rule applies to it: enough for a prefetch.
    #[inline]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let key = |piece, square| keys::piece(Placed { piece, square });
        let (mover, to) = (self.mover(mv), mv.to());
        let victim = self.role_at(to).map_or(0, |role| key(role.of(!mover.color), to));
        self.key() ^ keys::turn() ^ key(mover, mv.from()) ^ key(mover, to) ^ victim
    }

    /// Whether a quiet move of a piece or the king leads to the legal position that has `key`.
    #[inline(never)]
    pub fn can_step_to(&self, key: u64) -> bool {
        let (board, occupied) = (self.board(), self.board().occupied());
        (self.us() & !board.pawns()).into_iter().any(|from| {
            let mut targets = (board.attacks_from(from) & !occupied).into_iter();
            targets.any(|to| self.likely_key_after(Move::normal(from, to)) == key)
        })
    }

    /// A legal move in shakmaty's form.
    #[inline]
    pub fn unpack(&self, mv: Move) -> shakmaty::Move {
        let (from, to) = (mv.from(), mv.to());
        if mv.is_castling() {
            shakmaty::Move::Castle { king: from, rook: to }
        } else if mv.is_en_passant() {
            shakmaty::Move::EnPassant { from, to }
        } else {
            let (role, capture) = (self.mover(mv).role, self.role_at(to));
            shakmaty::Move::Normal { role, from, capture, to, promotion: mv.promotion() }
        }
    }

    /// The position after a legal move.
    #[inline]
    pub fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.play(self, mv, &self.changes(mv));
        next
    }

    /// The position after a line of legal moves.
    pub fn after_line(&self, moves: &[Move]) -> Self {
        moves.iter().fold(self.clone(), |position, &mv| position.after(mv))
    }

    /// Turns a copy of `parent` into the position after `mv`. In place, to spare a second copy.
    #[inline(always)]
    pub fn play(&mut self, parent: &Self, mv: Move, changes: &Changes) {
        self.chess.play_unchecked(parent.unpack(mv));
        self.set(changes.removed, None);
        if let Some(placed) = changes.also_removed {
            self.set(placed, None);
        }
        self.set(changes.added, Some(changes.added.piece.role));
        if let Some(placed) = changes.also_added {
            self.set(placed, Some(placed.piece.role));
        }
        let layout = self.layout();
        self.checkers = layout.checkers();
        self.en_passant =
            self.chess.maybe_ep_square().filter(|&to| layout.en_passant_capturers(to).any());
        self.keys.full ^=
            keys::turn() ^ keys::en_passant(parent.en_passant) ^ keys::en_passant(self.en_passant);
        if self.castles().castling_rights() != parent.castles().castling_rights() {
            self.keys.full ^= keys::castling(parent.castles()) ^ keys::castling(self.castles());
        }
    }

    #[inline(always)]
    fn set(&mut self, placed: Placed, role: Option<Role>) {
        self.roles[placed.square.to_usize()] = role;
        self.keys.toggle(placed);
    }

    /// The position after a null move, or `None` in check.
    pub fn after_passing(&self) -> Option<Self> {
        let chess =
            self.chess.clone().swap_turn().or_else(PositionError::ignore_too_much_material).ok()?;
        let full = self.key() ^ keys::turn() ^ keys::en_passant(self.en_passant);
        Some(Self {
            chess,
            roles: self.roles,
            keys: Keys { full, ..self.keys },
            checkers: Bitboard::EMPTY,
            en_passant: None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{position, random_positions};

    fn assert_fresh(position: &Position) {
        let fresh = Position::new(position.chess.clone());
        assert_eq!(
            (position.keys, position.roles, position.checkers, position.en_passant),
            (fresh.keys, fresh.roles, fresh.checkers, fresh.en_passant),
            "{}",
            position.fen()
        );
    }

    #[test]
    fn cached_state_equals_a_fresh_computation() {
        for position in random_positions(1, 5000) {
            assert_fresh(&position);
            let passed = position.after_passing();
            assert_eq!(passed.is_none(), position.in_check());
            passed.inspect(assert_fresh);
        }
    }

    #[test]
    fn an_en_passant_capture_that_is_illegal_does_not_change_the_key() {
        let pushed =
            position("7k/2p5/8/KP5r/8/8/8/8 b - - 0 1").after(Move::normal(Square::C7, Square::C5));
        assert_eq!(pushed.key(), position("7k/8/8/KPp4r/8/8/8/8 w - - 0 2").key());
    }

    #[test]
    fn mate_prevails_over_the_fifty_move_rule() {
        assert!(!position("R6k/8/6K1/8/8/8/8/8 b - - 100 120").is_fifty_move_draw());
        assert!(position("R6k/8/5K2/8/8/8/8/8 b - - 100 120").is_fifty_move_draw());
    }
}
