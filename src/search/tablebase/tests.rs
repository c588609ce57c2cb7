use std::{
    collections::{HashMap, VecDeque},
    path::Path,
    sync::LazyLock,
};

use shakmaty::{Color, EnPassantMode, Position as _, Square};

use super::*;
use crate::{
    Engine, Limits, Score,
    chess::{
        Castling,
        testing::{position, random_placement},
    },
    eval::{desperado, fortress},
};

/// White's king and rook against the king, by retrograde analysis: the plies to mate, by key.
static ROOK_ENDING: LazyLock<HashMap<u64, i32>> = LazyLock::new(|| {
    let start = position("8/8/8/4k3/8/8/8/R3K3 w - -");
    let mut pending = vec![start.clone()];
    let (mut parents, mut unsolved_moves) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
    let mut solved = VecDeque::new();
    while let Some(at) = pending.pop() {
        // White needs one move that wins, and Black loses only if all its moves do.
        unsolved_moves.insert(at.key(), at.turn().fold_wb(1, at.count_moves() as i32));
        solved.extend(at.is_checkmate().then(|| (at.key(), 0)));
        for next in at.legal_moves().into_iter().map(|mv| at.after(mv)) {
            let known = parents.entry(next.key()).or_default();
            known.push(at.key());
            pending.extend((known.len() == 1 && next.key() != start.key()).then_some(next));
        }
    }
    let mut plies_to_mate = HashMap::new();
    while let Some((key, plies)) = solved.pop_front() {
        plies_to_mate.insert(key, plies);
        for parent in &parents[&key] {
            let left = unsolved_moves.get_mut(parent).unwrap();
            *left -= 1;
            solved.extend((*left == 0).then_some((*parent, plies + 1)));
        }
    }
    plies_to_mate
});

struct RookEnding;

impl Prober for RookEnding {
    fn most_men(&self) -> usize {
        3
    }

    fn wdl(&self, position: &Position) -> Result<Wdl, SyzygyError> {
        let decided = position.turn().fold_wb(Wdl::Win, Wdl::Loss);
        Ok(if ROOK_ENDING.contains_key(&position.key()) { decided } else { Wdl::Draw })
    }

    fn dtz(&self, position: &Position) -> Result<MaybeRounded<Dtz>, SyzygyError> {
        let plies = ROOK_ENDING.get(&position.key()).map_or(0, |&plies| plies.max(1));
        Ok(MaybeRounded::Precise(Dtz(position.turn().fold_wb(plies, -plies))))
    }
}

#[test]
fn a_tablebase_wins_by_the_fastest_way_and_knows_the_fifty_move_rule() {
    let mut engine = Engine::new().unwrap();
    engine.tablebases = Some(Tablebases::new(RookEnding));
    let mut think = |fen: &str| {
        engine.set_position(fen, &[]).unwrap();
        engine.think(Limits::new().depth(2)).play().lines.remove(0)
    };
    // The longest win of this ending: a mate in 16.
    let longest = think("8/8/8/8/8/2k5/1R6/K7 w - - 69 1");
    assert_eq!((longest.score, longest.pv.len()), (Score::Centipawns(20_000 - 31), 31));
    assert!(longest.san()[30].ends_with('#'));
    assert_eq!(think("8/8/8/8/8/2k5/1R6/K7 w - - 70 1").score, Score::Centipawns(0));
    assert_eq!(think("8/8/8/8/8/2k5/2R5/K7 b - -").san()[0], "Kxc2");
    // With four men, only the probe in the tree knows what the capture leads to.
    assert_eq!(think("8/8/8/4k3/8/8/n7/R3K3 w - - 60 1").score, Score::Centipawns(20_000 - 1));
}

fn tablebases() -> Tablebases {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/syzygy");
    let (tablebases, count) = Tablebases::open(&[folder], &mut Vec::new());
    let tablebases = tablebases.unwrap();
    assert_eq!((count, tablebases.take_failure()), (70, None));
    tablebases
}

/// Whether White wins, if the fifty-move clock is fresh.
fn is_won(tablebases: &Tablebases, position: &Position) -> bool {
    position.turn().fold_wb(1, -1) * tablebases.probe(position, 0).unwrap() > DRAW
}

#[test]
#[ignore = "needs ../shared/data"]
fn no_fortress_can_be_broken() {
    let (tablebases, mut rng) = (tablebases(), fastrand::Rng::with_seed(23));
    let with_pawns = ["KPk", "KPPk", "KBPk", "KPkp", "KBkp", "KNkp"];
    let without = ["KNNk", "KBkb", "KBkn", "KNkb", "KNkn", "KBkr", "KNkr", "KBkq", "KNkq"];
    for men in with_pawns.into_iter().chain(without) {
        // The few wins that there are have both kings near a corner.
        let is_cornered = |at: &Position| {
            [Square::A1, Square::A8].into_iter().any(|corner| {
                at.king(Color::Black).distance(corner) <= 2
                    && at.king(Color::White).distance(corner) <= 3
            })
        };
        let positions = std::iter::repeat_with(|| random_placement(men, &mut rng));
        let held =
            positions.filter(|at| is_cornered(at) && fortress::holds_against(at, Color::White));
        for position in held.take(5000) {
            assert!(
                position.is_checkmate() || !is_won(&tablebases, &position),
                "{}",
                position.fen()
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn no_desperado_loses() {
    let (tablebases, mut rng) = (tablebases(), fastrand::Rng::with_seed(24));
    let positions = std::iter::repeat_with(|| random_placement("KQkr", &mut rng));
    let saved = |at: &Position| at.turn().is_black() && !at.in_check() && desperado::is_saved(at);
    for position in positions.filter(saved).take(50) {
        assert!(!is_won(&tablebases, &position), "{}", position.fen());
    }
}

fn with_clock(position: &Position, halfmoves: u32) -> Position {
    let setup = position.chess().to_setup(EnPassantMode::Legal);
    Position::from_setup(shakmaty::Setup { halfmoves, ..setup }, Castling::Standard).unwrap()
}

/// By minimax: whether White mates, or zeroes the clock into a win, before the fifty-move rule draws.
fn is_won_in_time(tablebases: &Tablebases, position: &Position) -> bool {
    if position.halfmoves() == 0 || position.count_moves() == 0 {
        return is_won(tablebases, position);
    }
    let mut results = position
        .legal_moves()
        .into_iter()
        .map(|mv| is_won_in_time(tablebases, &position.after(mv)));
    !position.is_fifty_move_draw()
        && if position.turn().is_white() { results.any(|won| won) } else { results.all(|won| won) }
}

#[test]
#[ignore = "needs ../shared/data"]
fn distances_are_exact_at_the_fifty_move_limit() {
    let (tablebases, mut rng, mut wins) = (tablebases(), fastrand::Rng::with_seed(25), 0);
    for men in ["KRRk", "KQRk", "KQQk", "KRBk", "KQkr", "KRPk"] {
        for _ in 0..150 {
            let clock = rng.u32(96..100);
            let position = with_clock(&random_placement(men, &mut rng), clock);
            let plies = DtzProber::new(&tablebases, &|| false).of(&position).unwrap();
            let is_told = is_won(&tablebases, &position) && clock + plies.unsigned_abs() <= 100;
            assert_eq!(is_told, is_won_in_time(&tablebases, &position), "{}", position.fen());
            wins += u32::from(is_told);
        }
    }
    assert!(wins > 100);
}

#[test]
#[ignore = "needs ../shared/data"]
fn a_distance_is_not_made_exact_at_the_cost_of_the_game() {
    let (tablebases, looks) = (tablebases(), std::cell::Cell::new(0));
    let is_short_of_time = || looks.replace(looks.get() + 1) >= 10;
    let on_the_limit = position("8/8/8/4k3/8/8/1K6/1BN5 b - - 43 80");
    assert_eq!(DtzProber::new(&tablebases, &is_short_of_time).of(&on_the_limit), Some(-58));
    // After the tenth look at the clock, only the way back up the line is left.
    assert!((11..70).contains(&looks.get()), "{looks:?}");
}
