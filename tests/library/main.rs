//! The library, as another program uses it. None of this needs the feature `cli`.

mod game;
mod protocol;
mod search;

use derakht::Engine;

fn engine_at(fen: &str) -> Engine {
    let mut engine = Engine::new().unwrap();
    engine.set_position(fen, &[]).unwrap();
    engine
}
