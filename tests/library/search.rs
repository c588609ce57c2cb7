use std::{collections::HashSet, rc::Rc, sync::mpsc, thread, time::Duration};

use derakht::{
    Bound, Chances, Clock, Engine, Handle, Limits, Report, Score,
    shakmaty::{Position, san::SanPlus},
};

use crate::engine_at;

const START: &str = "startpos";
/// Ends a search whose own end has failed.
const TOO_MANY_NODES: u64 = 20_000_000;

#[test]
fn the_first_limit_to_be_reached_ends_the_search() {
    let search = |limits| engine_at(START).think(limits).analyse();
    assert_eq!(search(Limits::new().depth(3).nodes(100_000)).best().depth, 3);
    assert_eq!(search(Limits::new().depth(50).nodes(5000)).nodes, 5000);
    let (many, none) = (Limits::new().nodes(TOO_MANY_NODES), Duration::ZERO);
    for limits in [many.time(none), many.clock(Clock::new(none, none).moves_to_go(0)), many.mate(1)]
    {
        let report = search(limits);
        assert!(report.nodes < 10_000 && report.best_move().is_some(), "{limits:?}");
    }
}

#[test]
fn lines_are_legal_distinct_and_the_same_in_each_notation() {
    let mut engine = engine_at("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R b KQkq -");
    let lines = engine.think(Limits::new().depth(5)).lines(4).analyse().lines;
    assert_eq!(lines.iter().map(|line| line.moves()[0]).collect::<HashSet<_>>().len(), 4);
    assert!(lines.is_sorted_by(|better, worse| better.chances.win >= worse.chances.win));
    for line in lines {
        let mut position = engine.position();
        assert!(line.numbered_san().starts_with(&format!("1... {} 2. ", line.san()[0])));
        for (mv, (uci, san)) in line.moves().into_iter().zip(line.uci().into_iter().zip(line.san()))
        {
            assert!(
                position.is_legal(mv) && uci == mv.to_uci(position.castles().mode()).to_string()
            );
            assert_eq!(SanPlus::from_move_and_play_unchecked(&mut position, mv).to_string(), san);
        }
    }
    assert_eq!(engine.think(Limits::new().depth(1)).analyse().lines.len(), 1);
}

#[test]
fn root_moves_hide_even_a_mate() {
    let mut engine = engine_at("6k1/5ppp/8/8/8/8/8/R3K3 w - -");
    let (limits, quiet) = (Limits::new().depth(4), engine.read_move("Kf1").unwrap());
    let report = engine.think(limits).root_moves(&[quiet]).unwrap().lines(3).analyse();
    assert_eq!((report.best_move(), report.lines.len()), (Some(quiet), 1));
    let report = engine.think(limits).analyse();
    assert_eq!((report.best().bound, report.ponder_move()), (Bound::Exact, None));
    assert_eq!(report.best().chances, Chances { win: 1000, draw: 0, loss: 0 });
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    for (fen, score) in [
        ("R5k1/5ppp/8/8/8/8/8/4K3 b - -", Score::Mate(0)),
        ("7k/5Q2/6K1/8/8/8/8/8 b - -", Score::Centipawns(0)),
    ] {
        let report = engine_at(fen).think(Limits::new()).play();
        assert_eq!((report.best_move(), report.best().score), (None, score));
    }
}

#[test]
fn progress_comes_on_the_callers_thread_and_ends_with_the_result() {
    // An `Rc` could not be sent to another thread.
    let (caller, mut last) = (Rc::new(thread::current().id()), Vec::new());
    let watch = |report: &Report| {
        assert_eq!(thread::current().id(), *caller);
        last = report.best().moves();
    };
    let report = engine_at(START).think(Limits::new().nodes(5000)).on_progress(watch).analyse();
    assert_eq!(report.best().moves(), last);
}

/// Searches on another thread, and gives the signal once it has reached depth 7.
fn signalled(limits: Limits, handle: &Handle, signal: fn(&Handle)) -> Report {
    let (sender, depths) = mpsc::channel();
    thread::scope(|scope| {
        let search = scope.spawn(move || {
            let watch = |report: &Report| sender.send(report.best().depth).unwrap();
            engine_at(START).think(limits).handle(handle).on_progress(watch).play()
        });
        assert!(depths.iter().any(|depth| depth == 7));
        signal(handle);
        search.join().unwrap()
    })
}

#[test]
fn a_handle_stops_a_search_or_starts_its_clock() {
    let (limits, none) = (Limits::new().nodes(TOO_MANY_NODES), Duration::ZERO);
    assert!(signalled(limits, &Handle::new(), Handle::stop).nodes < TOO_MANY_NODES);
    let limits = limits.clock(Clock::new(none, none));
    assert!(signalled(limits, &Handle::pondering(), Handle::ponder_hit).nodes < TOO_MANY_NODES);
}

#[test]
fn the_book_and_the_level_apply_to_play_and_not_to_analysis() {
    let (mut engine, limits) = (Engine::new().unwrap(), Limits::new().nodes(20_000));
    let folder = tempfile::tempdir().unwrap();
    let (book, h4_at_the_start) =
        (folder.path().join("книга.bin"), 0x463b_9618_1691_fc9c_03df_0001_u128);
    std::fs::write(&book, (h4_at_the_start << 32).to_be_bytes()).unwrap();
    engine.set_book(Some(&book)).unwrap();
    let report = engine.think(limits).play();
    assert!(report.is_from_book && report.best().san()[0] == "h4");
    assert!(!engine.think(limits).analyse().is_from_book);

    engine.set_book(None).unwrap();
    engine.set_level(Some(500)).unwrap();
    let report = engine.think(limits).play();
    assert!(!report.is_from_book && report.nodes < 5000);
    assert_eq!(engine.think(limits).analyse().nodes, 20_000);
    engine.set_level(None).unwrap();
    assert_eq!(engine.think(limits).play().nodes, 20_000);
}

/// `.ci/run` runs this without optimisation too, where the frames are largest.
#[test]
fn the_longest_lines_fit_three_quarters_of_the_smallest_stack() {
    let searches = || {
        let mut ending = engine_at("k7/P7/1P6/8/8/8/8/K7 w - -");
        let deep = ending.think(Limits::new().nodes(300_000)).analyse();
        let mut walled = engine_at("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - -");
        (deep.best().depth, walled.think(Limits::new().mate(45)).analyse().best().score)
    };
    let thread = thread::Builder::new().stack_size(768 << 10).spawn(searches).unwrap();
    assert!(matches!(thread.join().unwrap(), (15.., Score::Centipawns(_))));
}
