use super::{
    complexity::{Census, Estimate},
    games::Shown,
    *,
};
use crate::chess::testing::random_positions;

/// A tree of uneven shape, in which a player may move twice. Its few values make ties common.
struct RandomTree(u64);

impl Game for RandomTree {
    type Move = u64;

    fn player(&self) -> usize {
        (self.0 >> 8) as usize % 2
    }

    fn moves(&self) -> Vec<u64> {
        (0..self.0 % 5).collect()
    }

    fn play(&self, mv: &u64) -> Self {
        Self(fastrand::Rng::with_seed(self.0 ^ mv).u64(..))
    }

    fn utility(&self, player: usize) -> i32 {
        [1, -1][player] * [-i32::MAX, -2, -1, 0, 1, 2, i32::MAX][(self.0 >> 16) as usize % 7]
    }
}

fn assert_searches_agree<G: Game<Move: PartialEq + std::fmt::Debug>>(game: G, depth: u32) {
    let (plain, pruned, vector) =
        (minimax(&game, depth), alpha_beta(&game, depth), max_n(&game, depth));
    assert_eq!(negamax(&game, depth), plain);
    assert_eq!((pruned.value, &pruned.line), (plain.value, &plain.line));
    assert!(pruned.nodes <= plain.nodes && pruned.leaves <= plain.leaves);
    assert_eq!((vector.value, &vector.line), (vec![plain.value, -plain.value], &plain.line));
    let game = Ordered(game);
    assert_eq!(alpha_beta(&game, depth).value, plain.value);
    assert_eq!(plain.line.iter().fold(game, |game, mv| game.play(mv)).utility(0), plain.value);
}

#[test]
fn the_searches_agree_on_random_trees() {
    let mut rng = fastrand::Rng::with_seed(17);
    (0..2000).for_each(|_| assert_searches_agree(RandomTree(rng.u64(..)), rng.u32(..8)));
}

#[test]
fn the_searches_agree_on_random_positions() {
    let mut rng = fastrand::Rng::with_seed(18);
    for position in random_positions(18, 3000).iter().step_by(100) {
        assert_searches_agree(position.fen().parse::<Chess>().unwrap(), 2);
        let mut game = TicTacToe::default();
        while let Some(mv) = rng.choice(game.moves()) {
            game = game.play(&mv);
            assert_searches_agree(game, rng.u32(..6));
        }
    }
}

#[test]
fn tic_tac_toe_has_its_known_size() {
    let census = Census::take(&TicTacToe::default(), 9, 10_000).unwrap();
    let known = Census {
        nodes: 549_946,
        positions: 5478,
        wins: vec![131_184, 77_904],
        draws: 46_080,
        unfinished: 0,
        shortest: Some((5, 1440)),
    };
    assert_eq!((census.games(), &census), (255_168, &known));
    assert!(census.games() < (1..=9).product());
}

#[test]
fn exactly_the_reachable_tic_tac_toe_boards_can_be_read() {
    let board = |code: u32| {
        let cell = |index| ['.', 'X', 'O'][(code / 3_u32.pow(index) % 3) as usize];
        [0, 3, 6].map(|first| (first..first + 3).map(cell).collect::<String>()).join("/")
    };
    let reads_back = |text: &String| {
        text.parse::<TicTacToe>().is_ok_and(|game| game.board().to_string() == *text)
    };
    assert_eq!((0..3_u32.pow(9)).map(board).filter(reads_back).count(), 5478);
}

#[test]
fn the_estimate_is_within_its_error_of_the_count() {
    let mut rng = fastrand::Rng::with_seed(19);
    let descents = (0..5000).map(|_| Estimate::descend(&TicTacToe::default(), 9, &mut rng));
    let estimate = descents.fold(Estimate::default(), Estimate::merge);
    let error = 10_f64.powf(estimate.log10_games()) / 255_168.0 - 1.0;
    assert!(error.abs() < 3.0 * estimate.relative_error() && estimate.relative_error() < 0.01);
}

#[test]
fn three_player_utilities_sum_to_zero_and_all_lines_win() {
    for won in ["XXX./OO../YY../....", "...X/O.X./OX../YY..", "O..Y/.X.Y/O.X./...X"] {
        let game: ThreePlayer = won.parse().unwrap();
        assert_eq!([0, 1, 2].map(|player| game.utility(player)), [100, -50, -50], "{won}");
    }
    let open: ThreePlayer = "X.../.O../..../....".parse().unwrap();
    assert_eq!([0, 1, 2].map(|player| open.utility(player)), [-2, 10, -8]);
}
