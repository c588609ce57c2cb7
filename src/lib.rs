//! Derakht, a UCI chess engine. [`run`] is the whole program.
//!
//! The modules are private, and each depends only on those after it:
//!
//! | Module | Job |
//! | --- | --- |
//! | `cli` | Subcommands |
//! | `uci` | The protocol |
//! | `engine` | Options, threads and reported scores |
//! | `training` | Self-play, game files, the tuner and the trainer |
//! | `search` | Iterative-deepening alpha-beta |
//! | `eval` | The heuristic and the network |
//! | `chess` | Positions and moves, on top of shakmaty |
//! | `text` | Users' text |

mod chess;
mod cli;
mod client;
mod engine;
mod eval;
pub mod game_tree;
mod perft;
mod search;
mod suite;
mod text;
mod training;
mod uci;

pub use cli::run;
