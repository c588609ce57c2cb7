//! The WebAssembly module of the npm package, which `--cfg npm` turns on. Each export is a whole
//! program on the streams of [`host`], and `web/package/worker.ts` runs one of them.

// For the exports' names, and the imports.
#![allow(unsafe_code)]

mod games;
pub mod host;

use std::io::BufReader;

use crate::{Engine, uci};

/// Speaks UCI until `quit`, or until the input ends.
#[unsafe(no_mangle)]
extern "C" fn uci() {
    let (mut input, mut session) = uci::connect(Engine::new().expect("there is memory"), |line| {
        host::send(line);
        true
    });
    let mut stream = BufReader::new(host::Input);
    host::listen_with(move || input.accept_next(&mut stream));
    while host::wait() {
        session.run_queued();
    }
    session.run_queued();
}
