//! Several threads, as a GUI drives them.

use crate::support::{KIWIPETE, Search, Uci, after_moves};

fn with_threads() -> Uci {
    let mut engine = Uci::start();
    assert!(engine.set("Threads", 4).send(format!("position fen {KIWIPETE}")).sync().is_empty());
    engine
}

/// Waits for the move, which must head a legal line and be the last thing that any thread says.
fn finish(engine: &mut Uci) -> Search {
    let search = Search(engine.until("bestmove"));
    assert_eq!(search.after("pv")[0], search.best_move());
    after_moves(KIWIPETE, &search.after("pv"));
    assert!(engine.sync().is_empty());
    search
}

#[test]
fn stop_ends_every_thread_however_soon_it_comes() {
    let mut engine = with_threads();
    for _ in 0..20 {
        finish(engine.send("go infinite\nstop"));
    }
    engine.send("go infinite").until("info depth 9");
    assert!(finish(engine.send("stop")).number("depth") >= 9);
}

#[test]
fn the_clock_and_the_count_of_nodes_bind_every_thread() {
    let mut engine = with_threads();
    // The nodes end a search that has ignored its clock.
    assert!(
        finish(engine.send("go wtime 300 btime 300 nodes 9000000")).number("nodes") < 9_000_000
    );
    assert!((50_000..60_000).contains(&finish(engine.send("go nodes 50000")).number("nodes")));
}

#[test]
fn pondering_outlasts_the_clock_until_the_hit() {
    let mut engine = with_threads();
    let pondered = engine.send("go ponder wtime 1 btime 1").until("info depth 11");
    assert!(![pondered, engine.sync()].concat().iter().any(|line| line.starts_with("bestmove")));
    assert!(finish(engine.send("ponderhit")).number("depth") >= 11);
}
