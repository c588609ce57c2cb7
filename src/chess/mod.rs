//! What an engine needs on top of shakmaty: cached keys, packed moves, staged move generation,
//! static exchange, the game's history and forgiving FEN reading.

mod count;
mod diagram;
mod exchange;
pub mod fen;
mod game;
mod generate;
mod keys;
mod layout;
mod moves;
mod notation;
pub mod perft;
mod position;
mod spans;
pub mod spellings;
mod tactics;
#[cfg(test)]
pub mod testing;

pub use diagram::Diagram;
pub use fen::{BadFen, Castling};
pub use game::Game;
pub use generate::{Generator, MAX_MOVES, MoveList, MoveSink, advance, pawn_attacks, pawn_pushes};
pub use keys::move_key;
pub use moves::Move;
pub use notation::IllegalMove;
pub use position::{Changes, FIFTY_MOVE_PLIES, Placed, Position};
pub use spans::{ahead, beside, passed, whole_files};
pub use tactics::snipers;
