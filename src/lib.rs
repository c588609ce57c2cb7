//! Derakht, a UCI chess engine.
//!
//! - [`Engine`] searches chess positions.
//! - [`game_tree`] has minimax, negamax, alpha-beta and max^n, for any game.
//! - [`run`] is the whole `derakht` program.
//!
//! Everything else is private. `docs/architecture.md` in the repository is a map of it.

mod chess;
mod cli;
mod client;
mod engine;
mod eval;
mod facade;
mod files;
pub mod game_tree;
mod perft;
mod search;
mod suite;
mod text;
mod training;
mod uci;

pub use cli::run;
pub use engine::ReportedScore as Score;
pub use facade::{Analysis, Engine, Error, Limit};
