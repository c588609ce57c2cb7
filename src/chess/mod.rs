//! What an engine needs on top of shakmaty: cached keys, packed moves, staged move generation,
//! static exchange, the game's history and forgiving FEN reading.

mod diagram;
mod exchange;
mod fen;
mod game;
mod generate;
mod keys;
mod legality;
mod moves;
pub mod perft;
mod position;
#[cfg(test)]
pub mod testing;

pub use diagram::Diagram;
pub use fen::{Castling, FenError};
pub use game::{Game, IllegalMove};
pub use generate::{Generator, MAX_MOVES, MoveSink, pawn_attacks};
pub use moves::Move;
pub use position::{Changes, FIFTY_MOVE_PLIES, Placed, Position};
