//! Tests that drive the real binary, one file for each behaviour. They share one executable,
//! because linking many is slow.

mod analyse;
mod bad_input;
mod endings;
mod evaluation;
mod explanations;
mod learn;
mod levels;
mod matches;
mod mates;
mod openbench;
mod outputs;
mod perft;
mod play;
mod playing;
mod protocol;
mod reading;
mod review;
mod running;
mod samples;
mod search;
mod selfplay;
#[cfg(feature = "spsa")]
mod spsa;
mod stored_games;
mod suite;
mod support;
mod tablebases;
mod threads;
mod training;
mod tree;
mod tree_engine;
mod tree_values;
mod verdicts;
