//! Counts how often each term applies to a position. Engine, `eval` table and tuner all run this.

use super::Term;
use shakmaty::{Bitboard, Board, Color, Role, Square, attacks};

use crate::chess::{Position, ahead, beside, passed, pawn_attacks, whole_files};

/// Receives the counts. The evaluation is their sum, each times its weight.
pub trait Tally {
    fn add(&mut self, side: Color, term: Term, index: usize, count: usize);
}

/// Knight to queen.
const PIECES: [Role; 4] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

#[inline(always)]
pub fn tally(position: &Position, tally: &mut impl Tally) {
    let mut white = Side::new(position, Color::White);
    let mut black = Side::new(position, Color::Black);
    white.placement(&black, tally);
    black.placement(&white, tally);
    white.pressure(&black, tally);
    black.pressure(&white, tally);
    tally.add(position.turn(), Term::Tempo, 0, 1);
}

struct Side<'a> {
    board: &'a Board,
    color: Color,
    men: Bitboard,
    pawns: Bitboard,
    king: Square,
    pawn_attacks: Bitboard,
    /// By [`PIECES`]; known once `placement` has run.
    piece_attacks: [Bitboard; 4],
}

impl<'a> Side<'a> {
    #[inline(always)]
    fn new(position: &'a Position, color: Color) -> Self {
        let board = position.board();
        let pawns = board.by_piece(color.pawn());
        Self {
            board,
            color,
            men: board.by_color(color),
            pawns,
            king: position.king(color),
            pawn_attacks: pawn_attacks(color, pawns),
            piece_attacks: [Bitboard::EMPTY; 4],
        }
    }

    /// The terms that need no attack maps.
    #[inline(always)]
    fn placement(&mut self, enemy: &Self, tally: &mut impl Tally) {
        self.pawn_structure(tally);
        self.passed_pawns(enemy, tally);
        self.pieces(Role::Knight, Term::KnightSquare, Term::KnightMobility, enemy, tally);
        self.pieces(Role::Bishop, Term::BishopSquare, Term::BishopMobility, enemy, tally);
        self.pieces(Role::Rook, Term::RookSquare, Term::RookMobility, enemy, tally);
        self.pieces(Role::Queen, Term::QueenSquare, Term::QueenMobility, enemy, tally);
        self.king_shelter(tally);

        let rooks = self.board.rooks() & self.men & !whole_files(self.pawns);
        let contested = whole_files(enemy.pawns);
        tally.add(self.color, Term::RookFile, 0, (rooks & contested).count());
        tally.add(self.color, Term::RookFile, 1, (rooks & !contested).count());
        let has_pair = (self.board.bishops() & self.men).more_than_one();
        tally.add(self.color, Term::BishopPair, 0, usize::from(has_pair));
    }

    #[inline(always)]
    fn pawn_structure(&self, tally: &mut impl Tally) {
        let (color, pawns) = (self.color, self.pawns);
        tally.add(color, Term::Material, 0, pawns.count());
        for square in pawns {
            let rank = self.rank(square);
            let count = |squares: Bitboard| usize::from(squares.contains(square));
            tally.add(color, Term::PawnSquare, self.square_index(square), 1);
            tally.add(color, Term::SupportedPawn, rank, count(self.pawn_attacks));
            tally.add(color, Term::PhalanxPawn, rank, count(beside(pawns)));
        }
        tally.add(color, Term::DoubledPawn, 0, (pawns & ahead(color, pawns)).count());
        tally.add(color, Term::IsolatedPawn, 0, (pawns & !beside(whole_files(pawns))).count());
    }

    #[inline(always)]
    fn passed_pawns(&self, enemy: &Self, tally: &mut impl Tally) {
        let color = self.color;
        for square in passed(color, self.pawns, enemy.pawns) {
            let rank = self.rank(square);
            let stop = square.offset(color.fold_wb(8, -8)).unwrap_or(square);
            let is_blocked = self.board.occupied().contains(stop);
            tally.add(color, Term::PassedPawn, rank, 1);
            tally.add(color, Term::BlockedPasser, rank, usize::from(is_blocked));
            // Kings matter more the further the pawn has come.
            let urgency = rank.saturating_sub(2);
            tally.add(color, Term::PasserToOwnKing, self.king.distance(stop) as usize, urgency);
            tally.add(color, Term::PasserToEnemyKing, enemy.king.distance(stop) as usize, urgency);
        }
    }

    #[inline(always)]
    fn pieces(
        &mut self,
        role: Role,
        placement: Term,
        mobility: Term,
        enemy: &Self,
        tally: &mut impl Tally,
    ) {
        let (color, index) = (self.color, role as usize - Role::Knight as usize);
        let safe = !(enemy.pawn_attacks | self.pawns | self.king);
        let king_zone = attacks::king_attacks(enemy.king);
        for square in self.board.by_role(role) & self.men {
            let reach = attacks::attacks(square, role.of(color), self.board.occupied());
            self.piece_attacks[index] |= reach;
            tally.add(color, Term::Material, index + 1, 1);
            tally.add(color, placement, self.square_index(square), 1);
            tally.add(color, mobility, (reach & safe).count(), 1);
            tally.add(color, Term::KingZoneAttack, index, (reach & king_zone).count());
        }
    }

    #[inline(always)]
    fn king_shelter(&self, tally: &mut impl Tally) {
        let (color, king) = (self.color, Bitboard::from(self.king));
        let (flank, forward) = (king | beside(king), color.fold_wb(8, -8));
        tally.add(color, Term::KingSquare, self.square_index(self.king), 1);
        tally.add(color, Term::PawnShield, 0, (flank.shift(forward) & self.pawns).count());
        tally.add(color, Term::PawnShield, 1, (flank.shift(2 * forward) & self.pawns).count());
        tally.add(color, Term::OpenFileAtKing, 0, (flank & !whole_files(self.pawns)).count());
    }

    /// Threats and checks, which need both sides' attack maps.
    #[inline(always)]
    fn pressure(&self, enemy: &Self, tally: &mut impl Tally) {
        let (color, board, defended) = (self.color, self.board, enemy.attacks());
        let [knights, bishops, rooks, _] = self.piece_attacks;
        for (index, role) in Role::ALL[..5].iter().enumerate() {
            let victims = board.by_role(*role) & enemy.men;
            tally.add(color, Term::ThreatByPawn, index, (victims & self.pawn_attacks).count());
            tally.add(color, Term::ThreatByMinor, index, (victims & (knights | bishops)).count());
            tally.add(color, Term::ThreatByRook, index, (victims & rooks).count());
        }
        let hanging = enemy.men & !board.kings() & self.attacks() & !defended;
        tally.add(color, Term::HangingPiece, 0, hanging.count());

        for (index, role) in PIECES.into_iter().enumerate() {
            let checks = attacks::attacks(enemy.king, role.of(color), board.occupied());
            let safe_checks = checks & self.piece_attacks[index] & !(defended | self.men);
            tally.add(color, Term::SafeCheck, index, safe_checks.count());
        }
    }

    #[inline(always)]
    fn attacks(&self) -> Bitboard {
        let by_king_and_pawns = attacks::king_attacks(self.king) | self.pawn_attacks;
        self.piece_attacks.into_iter().fold(by_king_and_pawns, |all, some| all | some)
    }

    #[inline(always)]
    fn rank(&self, square: Square) -> usize {
        self.color.relative_rank(square.rank()).to_usize()
    }

    /// Both wings share their weights, which halves what has to be learnt.
    #[inline(always)]
    fn square_index(&self, square: Square) -> usize {
        let file = square.file().to_usize();
        4 * self.rank(square) + file.min(7 - file)
    }
}
