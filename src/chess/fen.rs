//! Reading and writing FENs, as forgivingly as is safe.

use shakmaty::{
    CastlingMode, Chess, Color, EnPassantMode, Position as _, PositionError, Setup,
    fen::{Fen, ParseFenError},
};

use super::Position;
use crate::text::excerpt;

/// More men than this could overflow move lists and the network's accumulators.
const MAX_MEN: usize = 16;

/// Which castling rights a FEN may give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Castling {
    /// Only with the king on the e-file and the rook in a corner.
    Standard,
    Chess960,
    /// Chess960 if the rights make sense only there.
    Detect,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum FenError {
    #[error("{0}")]
    Syntax(#[from] ParseFenError),
    #[error("the FEN does not say whose move it is")]
    NoTurn,
    #[error("the FEN has pockets or check counts, which belong to a variant")]
    Variant,
    #[error("{0} has more than {MAX_MEN} men")]
    TooManyMen(Color),
    #[error("{0}")]
    Illegal(String),
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("bad FEN {}: {cause}", excerpt(.fen))]
pub struct BadFen {
    fen: String,
    pub cause: FenError,
}

impl Position {
    /// Drops impossible castling rights and en passant squares, and accepts the impossible checks
    /// and extra material that board editors make.
    pub fn from_fen(fen: &str, castling: Castling) -> Result<Self, BadFen> {
        let fields: Vec<&str> = fen.split_whitespace().collect();
        let read = || {
            let setup = Fen::from_ascii(fields.join(" ").as_bytes())?.into_setup();
            if fields.len() < 2 && !fen.contains('_') {
                return Err(FenError::NoTurn);
            }
            Self::from_setup(setup, castling)
        };
        read().map_err(|cause| BadFen { fen: fen.to_owned(), cause })
    }

    /// With the same castling mode. shakmaty allows more men than the engine does.
    pub fn from_chess(chess: &Chess) -> Result<Self, BadFen> {
        let is_chess960 = chess.castles().mode().is_chess960();
        let castling = if is_chess960 { Castling::Chess960 } else { Castling::Standard };
        Self::from_fen(&Fen::from_position(chess, EnPassantMode::Always).to_string(), castling)
    }

    pub fn from_setup(setup: Setup, castling: Castling) -> Result<Self, FenError> {
        if setup.pockets.is_some() || setup.remaining_checks.is_some() {
            return Err(FenError::Variant);
        }
        let too_many = |&color: &Color| setup.board.by_color(color).count() > MAX_MEN;
        if let Some(color) = Color::ALL.into_iter().find(too_many) {
            return Err(FenError::TooManyMen(color));
        }
        let mode = match castling {
            Castling::Standard => CastlingMode::Standard,
            Castling::Chess960 => CastlingMode::Chess960,
            Castling::Detect => CastlingMode::detect(&setup),
        };
        forgivingly(setup, mode).map(Self::new)
    }

    /// In shakmaty's form, which is built and checked anew on each call.
    pub fn chess(&self) -> Chess {
        let setup = Setup {
            board: self.board().clone(),
            turn: self.turn(),
            castling_rights: self.castles().castling_rights(),
            ep_square: self.passed_over(),
            halfmoves: self.halfmoves(),
            fullmoves: self.fullmoves(),
            ..Setup::empty()
        };
        forgivingly(setup, self.castles().mode()).expect("legal moves keep a position legal")
    }

    /// A Chess960 start, by each side's Scharnagl number (0 to 959).
    pub fn chess960(white: u32, black: u32) -> Self {
        let side = |number, color| {
            let board = shakmaty::Board::chess960(number);
            board.into_iter().filter(move |(_, piece)| piece.color == color)
        };
        let board: shakmaty::Board =
            side(white, Color::White).chain(side(black, Color::Black)).collect();
        let setup = Setup { castling_rights: board.rooks(), board, ..Setup::empty() };
        Self::from_setup(setup, Castling::Chess960).expect("every Chess960 start is legal")
    }

    pub fn fen(&self) -> String {
        Fen::from_position(&self.chess(), EnPassantMode::Legal).to_string()
    }
}

fn forgivingly(setup: Setup, mode: CastlingMode) -> Result<Chess, FenError> {
    (setup.position(mode))
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .or_else(PositionError::ignore_too_much_material)
        .map_err(|error| FenError::Illegal(error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reread(fen: &str, castling: Castling) -> String {
        Position::from_fen(fen, castling).map_or_else(|error| error.to_string(), |p| p.fen())
    }

    #[test]
    fn what_cannot_apply_is_dropped() {
        let fen = "r3k2r/8/8/8/8/8/8/R2K3R\tw  KQkq e6";
        assert_eq!(reread(fen, Castling::Standard), "r3k2r/8/8/8/8/8/8/R2K3R w kq - 0 1");
        assert_eq!(reread(fen, Castling::Detect), "r3k2r/8/8/8/8/8/8/R2K3R w KQkq - 0 1");
    }

    #[test]
    fn each_refusal_names_its_cause() {
        for (fen, cause) in [
            ("4k3/8/8/8/8/8/4K2R w - -", "board"),
            ("4k3/8/8/8/8/8/8/4K2R", "whose move"),
            ("8/8/8/8/8/8/8/4K2R w - -", "missing king"),
            ("4k3/8/8/8/8/8/4R3/4K3 w - -", "opposite check"),
            ("4k3/8/8/8/8/8/8/4K2R[Q] w - -", "variant"),
            ("4k3/8/8/8/8/PPPPPPPP/PPPPPPPP/4K3 w - -", "white has more than 16 men"),
        ] {
            let message = reread(fen, Castling::Standard);
            assert!(message.contains(cause), "{message}");
        }
    }
}
