//! A position, with what the search often asks of it. It is copied for each move, and never unmade.

use std::num::NonZeroU32;

use shakmaty::{
    Bitboard, Board, Castles, CastlingMode, Chess, Color, EnPassantMode, Piece, Position as _,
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
    board: Board,
    turn: Color,
    castles: Castles,
    halfmoves: u32,
    fullmoves: NonZeroU32,
    roles: [Option<Role>; 64],
    keys: Keys,
    checkers: Bitboard,
    /// The square that a pawn has just passed over.
    passed_over: Option<Square>,
    /// The same, but only if the capture is legal, as the repetition rule demands.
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
        Self {
            board: chess.board().clone(),
            turn: chess.turn(),
            castles: chess.castles().clone(),
            halfmoves: chess.halfmoves(),
            fullmoves: chess.fullmoves(),
            roles,
            keys,
            checkers: chess.checkers(),
            passed_over: chess.maybe_ep_square(),
            en_passant: chess.legal_ep_square(),
        }
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn turn(&self) -> Color {
        self.turn
    }

    pub fn castles(&self) -> &Castles {
        &self.castles
    }

    pub fn halfmoves(&self) -> u32 {
        self.halfmoves
    }

    pub fn fullmoves(&self) -> NonZeroU32 {
        self.fullmoves
    }

    pub fn passed_over(&self) -> Option<Square> {
        self.passed_over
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
        self.board.by_color(self.turn)
    }

    pub fn them(&self) -> Bitboard {
        self.board.by_color(!self.turn)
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
        let minors = board.knights() | board.bishops();
        let are_bishops_on = |squares| minors.is_subset(board.bishops() & squares);
        (board.pawns() | board.rooks_and_queens()).is_empty()
            && (!minors.more_than_one()
                || are_bishops_on(Bitboard::LIGHT_SQUARES)
                || are_bishops_on(Bitboard::DARK_SQUARES))
    }

    /// Mate on the hundredth ply prevails.
    #[inline]
    pub fn is_fifty_move_draw(&self) -> bool {
        self.halfmoves() >= FIFTY_MOVE_PLIES && !self.is_checkmate()
    }

    pub fn is_checkmate(&self) -> bool {
        self.in_check() && self.count_moves() == 0
    }

    #[cold]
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
    #[cold]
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
        next.play(&self.changes(mv));
        next
    }

    /// The position after a line of legal moves.
    pub fn after_line(&self, moves: &[Move]) -> Self {
        moves.iter().fold(self.clone(), |position, &mv| position.after(mv))
    }

    /// Each move of a legal line, with the position in which it is played.
    pub fn along(&self, moves: &[Move]) -> impl Iterator<Item = (Self, Move)> {
        moves.iter().scan(self.clone(), |position, &mv| {
            Some((std::mem::replace(position, position.after(mv)), mv))
        })
    }

    /// A line of legal moves in shakmaty's form.
    pub fn unpack_line(&self, moves: &[Move]) -> Vec<shakmaty::Move> {
        self.along(moves).map(|(position, mv)| position.unpack(mv)).collect()
    }

    /// Plays a move, given its changes. In place, to spare a second copy.
    #[inline(always)]
    pub fn play(&mut self, changes: &Changes) {
        let Changes { removed, added, also_removed, also_added } = *changes;
        let is_pawn = removed.piece.role == Role::Pawn;
        let is_capture = also_removed.is_some() & also_added.is_none();
        self.halfmoves = self.halfmoves.saturating_add(1) * u32::from(!(is_pawn | is_capture));
        self.lift(removed);
        if let Some(placed) = also_removed {
            // A man that is taken on the target needs no lifting from the board.
            if placed.square == added.square { self.keys.toggle(placed) } else { self.lift(placed) }
        }
        self.put(added);
        also_added.inspect(|&placed| self.put(placed));
        self.end_turn();

        let has_king_moved = removed.piece.role == Role::King;
        let touched = Bitboard::from(removed.square) | added.square;
        let lost = if has_king_moved { touched | removed.piece.color.backrank() } else { touched };
        if self.castles.castling_rights().intersects(lost) {
            self.lose_castling_rights(lost);
        }
        let layout = self.layout();
        self.checkers = layout.checkers();
        if is_pawn & (removed.square.abs_diff(added.square) == 16) {
            let square = Square::new(removed.square.to_u32().midpoint(added.square.to_u32()));
            self.passed_over = Some(square);
            self.en_passant = layout.en_passant_capturers(square).any().then_some(square);
            self.keys.full ^= keys::en_passant(self.en_passant);
        }
    }

    /// The position after a null move, or `None` in check.
    #[inline]
    pub fn after_passing(&self) -> Option<Self> {
        let mut next = self.clone();
        next.end_turn();
        (!self.in_check()).then_some(next)
    }

    /// The same, with the fifty-move clock at zero. Its key differs, and so do those of all that
    /// follows it, so that a transposition table keeps the scores of the two apart.
    pub fn with_fresh_clock(&self) -> Self {
        let mut fresh = Self { halfmoves: 0, ..self.clone() };
        fresh.keys.full = !fresh.keys.full;
        fresh
    }

    /// The same position, but [`Self::uci`] writes castling as the king taking its rook.
    pub fn in_chess960(&self) -> Self {
        let setup = self.chess().to_setup(EnPassantMode::Legal);
        let (Ok(castles) | Err(castles)) = Castles::from_setup(&setup, CastlingMode::Chess960);
        Self { castles, ..self.clone() }
    }

    #[inline(always)]
    fn lift(&mut self, placed: Placed) {
        self.board.discard_piece_at(placed.square);
        self.roles[placed.square.to_usize()] = None;
        self.keys.toggle(placed);
    }

    #[inline(always)]
    fn put(&mut self, placed: Placed) {
        self.board.set_piece_at(placed.square, placed.piece);
        self.roles[placed.square.to_usize()] = Some(placed.piece.role);
        self.keys.toggle(placed);
    }

    #[inline(always)]
    fn end_turn(&mut self) {
        self.keys.full ^= keys::turn() ^ keys::en_passant(self.en_passant);
        (self.passed_over, self.en_passant) = (None, None);
        self.fullmoves = self.fullmoves.saturating_add(self.turn.is_black().into());
        self.turn = !self.turn;
    }

    #[cold]
    fn lose_castling_rights(&mut self, rooks: Bitboard) {
        self.keys.full ^= keys::castling(&self.castles);
        for rook in self.castles.castling_rights() & rooks {
            self.castles.discard_rook(rook);
        }
        self.keys.full ^= keys::castling(&self.castles);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{position, random_positions};

    fn assert_agrees(position: &Position, expected: Chess) {
        assert_eq!(position.is_insufficient_material(), expected.is_insufficient_material());
        let state =
            |p: &Position| (p.fen(), p.roles, p.keys, p.checkers, p.passed_over, p.en_passant);
        assert_eq!(state(position), state(&Position::new(expected)));
    }

    #[test]
    fn moves_and_passes_change_what_they_change_in_shakmaty() {
        let mut rng = fastrand::Rng::with_seed(1);
        for position in random_positions(1, 5000) {
            // The rare kinds always, and a sample of the others.
            for mv in position.legal_moves() {
                if !mv.is_normal() || position.is_noisy(mv) || rng.u8(..8) == 0 {
                    let expected = position.chess().play(position.unpack(mv)).unwrap();
                    assert_agrees(&position.after(mv), expected);
                }
            }
            let passed = position.after_passing();
            assert_eq!(passed.is_none(), position.in_check());
            if let Some(passed) = passed {
                assert_agrees(&passed, passed.chess());
                assert_eq!(passed.keys, Position::new(position.chess().swap_turn().unwrap()).keys);
            }
        }
    }

    #[test]
    fn material_is_insufficient_only_if_no_mate_is_possible() {
        for men in ["8", "N7", "B7", "NN6", "Nn6", "Nb6", "BB6", "Bb6", "B1b5", "B1B1b3", "P7"] {
            let position = position(&format!("7k/8/8/8/{men}/8/8/7K w"));
            assert_agrees(&position, position.chess());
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
