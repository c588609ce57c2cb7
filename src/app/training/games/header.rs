//! The 32 bytes that open a game: its first position and its result.

use std::num::NonZeroU32;

use shakmaty::{Bitboard, Color, KnownOutcome, Role, Setup, Square};

use crate::chess::{Castling, Position};

pub const BYTES: usize = 32;

const PIECES: std::ops::Range<usize> = 8..24;
const TURN_AND_EN_PASSANT: usize = 24;
const HALFMOVES: usize = 25;
const FULLMOVES: usize = 26;
const RESULT: usize = 30;

const CASTLING_ROOK: u8 = 6;
const BLACK_PIECE: u8 = 8;
const BLACK_TO_MOVE: u8 = 128;
const NO_EN_PASSANT: u8 = 64;

pub fn encode(position: &Position, half_points: u8) -> [u8; BYTES] {
    let mut bytes = [0; BYTES];
    bytes[..PIECES.start].copy_from_slice(&position.board().occupied().0.to_le_bytes());
    for (index, (square, piece)) in position.board().iter().enumerate() {
        let can_castle = position.castles().castling_rights().contains(square);
        let role = if can_castle { CASTLING_ROOK } else { piece.role as u8 - 1 };
        let code = role | piece.color.fold_wb(0, BLACK_PIECE);
        bytes[PIECES.start + index / 2] |= code << (4 * (index % 2));
    }
    bytes[TURN_AND_EN_PASSANT] = position.turn().fold_wb(0, BLACK_TO_MOVE)
        | position.en_passant().map_or(NO_EN_PASSANT, u8::from);
    bytes[HALFMOVES] = position.halfmoves().try_into().unwrap_or(u8::MAX);
    let fullmoves = position.fullmoves().get().try_into().unwrap_or(u16::MAX);
    bytes[FULLMOVES..][..2].copy_from_slice(&fullmoves.to_le_bytes());
    bytes[RESULT] = half_points;
    bytes
}

pub fn decode(bytes: &[u8; BYTES]) -> Result<(Position, KnownOutcome), String> {
    let mut setup = decode_pieces(&bytes[..PIECES.end])?;
    setup.turn = Color::from_black(bytes[TURN_AND_EN_PASSANT] & BLACK_TO_MOVE != 0);
    setup.ep_square = match bytes[TURN_AND_EN_PASSANT] & !BLACK_TO_MOVE {
        NO_EN_PASSANT => None,
        square => Some(Square::try_from(square).map_err(|_| "no such en passant square")?),
    };
    setup.halfmoves = bytes[HALFMOVES].into();
    let fullmoves = u16::from_le_bytes([bytes[FULLMOVES], bytes[FULLMOVES + 1]]);
    setup.fullmoves = NonZeroU32::new(fullmoves.into()).unwrap_or(NonZeroU32::MIN);
    let outcome = match bytes[RESULT] {
        0 => KnownOutcome::Decisive { winner: Color::Black },
        1 => KnownOutcome::Draw,
        2 => KnownOutcome::Decisive { winner: Color::White },
        other => return Err(format!("{other} is not a game result")),
    };

    let (rights, has_en_passant) = (setup.castling_rights, setup.ep_square.is_some());
    let position = Position::from_setup(setup, Castling::Chess960).map_err(|e| e.to_string())?;
    // In a FEN these are slips of the pen, but here they mean damage.
    if position.castles().castling_rights() != rights {
        return Err("impossible castling rights".into());
    }
    if position.passed_over().is_some() != has_en_passant {
        return Err("impossible en passant square".into());
    }
    Ok((position, outcome))
}

/// Checks that some header could begin with these bytes, as far as they go.
pub fn check_beginning(bytes: &[u8]) -> Result<(), String> {
    if bytes.len() < PIECES.end {
        return decode_pieces(bytes).map(drop);
    }
    let completed = |turn| {
        let mut whole = [0; BYTES];
        whole[TURN_AND_EN_PASSANT] = turn | NO_EN_PASSANT;
        whole[..bytes.len()].copy_from_slice(bytes);
        decode(&whole).map(drop)
    };
    completed(0).or_else(|_| completed(BLACK_TO_MOVE))
}

/// Reads the occupied squares and as many of their pieces as `bytes` holds.
fn decode_pieces(bytes: &[u8]) -> Result<Setup, String> {
    let (occupancy, codes) = bytes.split_at(bytes.len().min(PIECES.start));
    let occupied = Bitboard(occupancy.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)));
    let is_whole = occupancy.len() == PIECES.start;
    if occupied.count() > 2 * PIECES.len() || (is_whole && occupied.count() < 2) {
        return Err(format!("a position cannot have {} men", occupied.count()));
    }
    let mut setup = Setup::empty();
    for (square, code) in occupied.into_iter().zip(codes.iter().flat_map(|b| [b & 15, b >> 4])) {
        let color = Color::from_black(code & BLACK_PIECE != 0);
        let role = match code & !BLACK_PIECE {
            CASTLING_ROOK if square.rank() == color.backrank() => {
                setup.castling_rights.add(square);
                Role::Rook
            }
            role => {
                *Role::ALL.get(usize::from(role)).ok_or(format!("no such piece on {square}"))?
            }
        };
        if (role == Role::Pawn && Bitboard::BACKRANKS.contains(square))
            || (role == Role::King && setup.board.king_of(color).is_some())
        {
            return Err(format!("impossible piece on {square}"));
        }
        setup.board.set_piece_at(square, role.of(color));
    }
    Ok(setup)
}
