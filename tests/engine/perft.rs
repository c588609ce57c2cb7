use crate::support::Uci;

#[test]
fn go_perft_matches_our_suites() {
    let mut engine = Uci::start();
    engine.set("UCI_Chess960", "true");
    let suites = [
        include_str!("../../perft/classic.epd"),
        include_str!("../../perft/edge-cases.epd"),
        include_str!("../../perft/chess960.epd"),
    ];
    for line in suites.into_iter().flat_map(str::lines).filter(|line| !line.starts_with('#')) {
        let (fen, counts) = line.split_once(" ;D").unwrap();
        for (depth, count) in counts.split(" ;D").take(3).filter_map(|entry| entry.split_once(' '))
        {
            let lines = engine.send(format!("position fen {fen}\ngo perft {depth}")).until("Nodes");
            assert_eq!(lines[lines.len() - 1], format!("Nodes searched: {count}"), "{fen}");
        }
    }
}
