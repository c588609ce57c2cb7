use std::sync::mpsc;

use derakht::{Engine, uci};

#[test]
fn the_protocol_runs_on_one_thread_over_any_source_and_sink() {
    let (sink, replies) = mpsc::channel();
    let (input, mut session) =
        uci::connect(Engine::new().unwrap(), move |line| sink.send(line.to_owned()).is_ok());
    input.accept_all(&b"isready\nposition startpos moves f2f3 e7e5 g2g4\ngo depth 2\nfly"[..]);
    assert!(replies.try_recv().is_err());
    session.run_queued();
    let lines = Vec::from_iter(replies.try_iter().filter(|line| !line.starts_with("info depth")));
    assert_eq!(lines, ["readyok", "bestmove d8h4", "info string ERROR unknown command \"fly\""]);
}
