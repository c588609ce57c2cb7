//! Sets of squares that lie along files from others, as pawn structure is described.

use shakmaty::{Bitboard, Color, File};

#[inline(always)]
pub fn beside(squares: Bitboard) -> Bitboard {
    squares.without(File::A).shift(-1) | squares.without(File::H).shift(1)
}

/// The squares in front of the given ones, as `color` moves.
#[inline(always)]
pub fn ahead(color: Color, squares: Bitboard) -> Bitboard {
    let forward = color.fold_wb(8, -8);
    let spread = |all: Bitboard, ranks: i32| all | all.shift(ranks * forward);
    spread(spread(spread(squares.shift(forward), 1), 2), 4)
}

#[inline(always)]
pub fn whole_files(squares: Bitboard) -> Bitboard {
    squares | ahead(Color::White, squares) | ahead(Color::Black, squares)
}

/// The `pawns` of `color` that no enemy pawn can stop, and that lead their file.
#[inline(always)]
pub fn passed(color: Color, pawns: Bitboard, enemy_pawns: Bitboard) -> Bitboard {
    pawns & !ahead(!color, enemy_pawns | beside(enemy_pawns) | pawns)
}
