use super::*;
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
fn three_player_utilities_sum_to_zero_and_all_lines_win() {
    for won in ["XXX./OO../YY../....", "...X/O.X./OX../YY..", "O..Y/.X.Y/O.X./...X"] {
        let game: ThreePlayer = won.parse().unwrap();
        assert_eq!([0, 1, 2].map(|player| game.utility(player)), [100, -50, -50], "{won}");
    }
    let open: ThreePlayer = "X.../.O../..../....".parse().unwrap();
    assert_eq!([0, 1, 2].map(|player| open.utility(player)), [-2, 10, -8]);
}
