//! The four searches. Each is a public function, followed by the recursion that does its work.

use std::convert::Infallible;

use super::{
    Game, Solution,
    watch::{Counts, Watcher, Window},
};

pub const MAX: usize = 0;

/// A node's value, and the line that leads to it.
pub struct Best<Value, Move> {
    pub value: Value,
    /// Last move first, so that each level adds its own in constant time.
    pub reversed_line: Vec<Move>,
}

impl<Value, Move> Best<Value, Move> {
    fn leaf(value: Value) -> Self {
        Self { value, reversed_line: Vec::new() }
    }

    fn reached_by(mut self, mv: Move) -> Self {
        self.reversed_line.push(mv);
        self
    }

    pub fn solution(mut self, &Counts { nodes, leaves }: &Counts) -> Solution<Value, Move> {
        self.reversed_line.reverse();

        Solution { value: self.value, line: self.reversed_line, nodes, leaves }
    }
}

pub type Searched<Value, G, W> = Result<Best<Value, <G as Game>::Move>, <W as Watcher<G>>::Stop>;

/// Enters a node, and returns the moves to search: none at the depth limit.
fn expand<G: Game, W: Watcher<G>>(
    game: &G,
    depth: u32,
    window: Option<Window>,
    watcher: &mut W,
) -> Result<Vec<G::Move>, W::Stop> {
    let moves = if depth == 0 { Vec::new() } else { game.moves() };
    watcher.enter(game, &moves, window)?;
    Ok(moves)
}

fn counted<V, M>(
    search: impl FnOnce(&mut Counts) -> Result<Best<V, M>, Infallible>,
) -> Solution<V, M> {
    let mut counts = Counts::default();
    let Ok(best) = search(&mut counts);
    best.solution(&counts)
}

/// Looks `depth` plies ahead. Max takes the highest value, and Min the lowest.
///
/// ```
/// use derakht::game_tree::{TicTacToe, minimax};
///
/// let solution = minimax(&TicTacToe::default(), 9);
/// assert_eq!((solution.value, solution.nodes, solution.leaves), (0, 549_946, 255_168));
/// ```
pub fn minimax<G: Game>(game: &G, depth: u32) -> Solution<i32, G::Move> {
    const { assert!(G::PLAYERS == 2, "minimax needs two players: use max_n") };
    counted(|counts| minimax_node(game, depth, counts))
}

pub fn minimax_node<G: Game, W: Watcher<G>>(
    game: &G,
    depth: u32,
    watcher: &mut W,
) -> Searched<i32, G, W> {
    let mut best: Option<Best<i32, _>> = None;
    for mv in expand(game, depth, None, watcher)? {
        let child = minimax_node(&game.play(&mv), depth - 1, watcher)?;
        if best.as_ref().is_none_or(|best| prefers(game, child.value, best.value)) {
            watcher.prefer(&[child.value], None);
            best = Some(child.reached_by(mv));
        }
    }
    let best = best.unwrap_or_else(|| Best::leaf(watcher.judge(game, MAX)));
    watcher.leave(&[best.value]);
    Ok(best)
}

fn prefers(game: &impl Game, new: i32, old: i32) -> bool {
    if game.player() == MAX { new > old } else { new < old }
}

/// Minimax with one rule for both players: take the highest value for yourself, which is the
/// negative of the value for the other. Like the other searches, it returns the value for Max.
///
/// ```
/// use derakht::game_tree::{TicTacToe, minimax, negamax};
///
/// let game: TicTacToe = "X.O/.X./...".parse()?;
/// assert_eq!(negamax(&game, 9), minimax(&game, 9));
/// # Ok::<(), derakht::game_tree::PositionError>(())
/// ```
pub fn negamax<G: Game>(game: &G, depth: u32) -> Solution<i32, G::Move> {
    const { assert!(G::PLAYERS == 2, "negamax needs two players: use max_n") };
    let solution = counted(|counts| negamax_node(game, depth, counts));
    Solution { value: seen_by(MAX, game, solution.value), ..solution }
}

/// The value is for the player to move.
pub fn negamax_node<G: Game, W: Watcher<G>>(
    game: &G,
    depth: u32,
    watcher: &mut W,
) -> Searched<i32, G, W> {
    let mut best: Option<Best<i32, _>> = None;
    for mv in expand(game, depth, None, watcher)? {
        let next = game.play(&mv);
        let mut child = negamax_node(&next, depth - 1, watcher)?;
        child.value = seen_by(game.player(), &next, child.value);
        if best.as_ref().is_none_or(|best| child.value > best.value) {
            watcher.prefer(&[child.value], None);
            best = Some(child.reached_by(mv));
        }
    }
    let best = best.unwrap_or_else(|| Best::leaf(watcher.judge(game, game.player())));
    watcher.leave(&[best.value]);
    Ok(best)
}

/// Turns a value for the player to move in `game` into one for `player`.
pub fn seen_by(player: usize, game: &impl Game, value: i32) -> i32 {
    if player == game.player() { value } else { -value }
}

/// Minimax that skips the moves which cannot change the result.
///
/// Alpha is what Max can already get by another line, and beta is what Min can. Once they meet,
/// one of the players will avoid this position, and its remaining moves need no search.
///
/// ```
/// use derakht::game_tree::{Chess, alpha_beta};
///
/// let game: Chess = "7k/8/5K2/8/8/8/8/6R1 w - - 0 1".parse()?;
/// let line: Vec<String> = alpha_beta(&game, 3).line.iter().map(|mv| mv.to_string()).collect();
/// assert_eq!(line, ["f6f7", "h8h7", "g1h1"]);
/// # Ok::<(), derakht::game_tree::PositionError>(())
/// ```
pub fn alpha_beta<G: Game>(game: &G, depth: u32) -> Solution<i32, G::Move> {
    const { assert!(G::PLAYERS == 2, "alpha-beta needs two players: use max_n") };
    counted(|counts| alpha_beta_node(game, depth, Window::FULL, counts))
}

/// The value is exact inside the window, and otherwise only a bound.
pub fn alpha_beta_node<G: Game, W: Watcher<G>>(
    game: &G,
    depth: u32,
    given: Window,
    watcher: &mut W,
) -> Searched<i32, G, W> {
    let (mut best, mut window): (Option<Best<i32, _>>, _) = (None, given);
    for mv in expand(game, depth, Some(given), watcher)? {
        if window.alpha >= window.beta {
            watcher.cut(window);
            break;
        }
        let child = alpha_beta_node(&game.play(&mv), depth - 1, window, watcher)?;
        if game.player() == MAX {
            window.alpha = window.alpha.max(child.value.into());
        } else {
            window.beta = window.beta.min(child.value.into());
        }
        if best.as_ref().is_none_or(|best| prefers(game, child.value, best.value)) {
            watcher.prefer(&[child.value], Some(window));
            best = Some(child.reached_by(mv));
        }
    }
    let best = best.unwrap_or_else(|| Best::leaf(watcher.judge(game, MAX)));
    watcher.leave(&[best.value]);
    Ok(best)
}

/// The search for any number of players: a position has a value for each, and the player to move
/// takes the move that is best for itself, whatever it means for the others.
///
/// ```
/// use derakht::game_tree::{ThreePlayer, max_n};
///
/// let game: ThreePlayer = "XX../OO../YY../....".parse()?;
/// let solution = max_n(&game, 3);
/// assert_eq!(solution.line[0].to_string(), "c4");
/// assert!(solution.value[0] > 0 && solution.value[1] < 0 && solution.value[2] < 0);
/// # Ok::<(), derakht::game_tree::PositionError>(())
/// ```
pub fn max_n<G: Game>(game: &G, depth: u32) -> Solution<Vec<i32>, G::Move> {
    counted(|counts| max_n_node(game, depth, pays_more, counts))
}

/// A payoff for each player, and the line that leads to them.
pub type Payoffs<Move> = Best<Vec<i32>, Move>;

pub fn pays_more<Move>(mover: usize, new: &Payoffs<Move>, old: &Payoffs<Move>) -> bool {
    new.value[mover] > old.value[mover]
}

pub fn max_n_node<G: Game, W: Watcher<G>>(
    game: &G,
    depth: u32,
    is_better: impl Copy + Fn(usize, &Payoffs<G::Move>, &Payoffs<G::Move>) -> bool,
    watcher: &mut W,
) -> Searched<Vec<i32>, G, W> {
    let (mut best, mover): (Option<(G::Move, Payoffs<_>)>, _) = (None, game.player());
    for mv in expand(game, depth, None, watcher)? {
        let child = max_n_node(&game.play(&mv), depth - 1, is_better, watcher)?;
        if best.as_ref().is_none_or(|(_, best)| is_better(mover, &child, best)) {
            watcher.prefer(&child.value, None);
            best = Some((mv, child));
        }
    }
    let utilities = || (0..game.players()).map(|player| watcher.judge(game, player)).collect();
    let best = best.map_or_else(|| Best::leaf(utilities()), |(mv, child)| child.reached_by(mv));
    watcher.leave(&best.value);
    Ok(best)
}
