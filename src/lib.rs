//! Derakht, a UCI chess engine.
//!
//! - [`Engine`] plays and analyses chess. Positions and moves are [`shakmaty`]'s, or text.
//! - [`uci`] puts the protocol on an engine, over any source and sink of lines.
//! - [`game_tree`] has minimax, negamax, alpha-beta and max^n, for any game.
//! - `run` is the whole `derakht` program. It needs the feature `cli`, which is on by default.
//!
//! Without that feature, the crate builds for WebAssembly too. `docs/architecture.md` in the
//! repository is a map of the source.

#[cfg(feature = "cli")]
mod app;
mod chess;
mod engine;
mod eval;
pub mod game_tree;
mod memory;
#[cfg(npm)]
mod npm;
mod search;
pub mod uci;

// What front ends such as `app` build on. It is hidden because it may change freely.
#[doc(hidden)]
pub mod formats;
#[doc(hidden)]
pub mod review;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub use {
    eval::{heuristic::Term, nnue},
    search::trace,
};

#[cfg(feature = "cli")]
pub use app::run;
pub use engine::{Chances, Engine, Error, ErrorKind, Line, Report, Score, Search};
pub use search::{Bound, Clock, Handle, Limits};
pub use shakmaty;

#[cfg(npm)]
use npm::host::Instant;
#[cfg(not(npm))]
use web_time::Instant;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
