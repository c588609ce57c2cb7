//! The root's moves: their ranks, nodes and scores, and which of them may head the next line of MultiPV.

use arrayvec::ArrayVec;

use super::{Draw, PvMoves, RootLine};
use crate::{
    chess::{Game, MAX_MOVES, Move},
    search::{
        Bound, Tablebases, Value,
        tablebase::{DtzProber, Ranking, counts_to_mate, men_to_keep},
        value::{self, DRAW, MATE, TABLEBASE_WIN},
    },
};

#[derive(Clone, Copy, Debug)]
struct RootMove {
    mv: Move,
    ranking: Option<Ranking>,
    nodes: u64,
    /// Of its scores so far, each counting half as much as the next. A decisive one clears it.
    average: Option<Value>,
    /// Whether it heads the first line, however good it is.
    is_chosen: bool,
    /// The number of the line that it heads in this iteration.
    taken_as: Option<usize>,
    /// Whether it may head the next line.
    is_candidate: bool,
}

impl RootMove {
    fn rank(&self) -> i32 {
        if self.is_chosen { i32::MAX } else { self.ranking.map_or(0, |ranking| ranking.rank) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct RootMoves {
    moves: ArrayVec<RootMove, MAX_MOVES>,
    /// Whether the rankings alone win every won position, so that the tree needs no probes.
    pub are_decisive: bool,
    /// Whether their distances are those to mate.
    count_to_mate: bool,
    /// A tablebase win in the tree counts only if the side to move here has this many men left.
    pub men_to_keep: usize,
}

impl RootMoves {
    /// The legal moves among `wanted`, or all of them if it has none.
    pub fn new(game: &Game, wanted: &[Move]) -> Self {
        let mut legal = game.position().legal_moves();
        if legal.iter().any(|mv| wanted.contains(mv)) {
            legal.retain(|mv| wanted.contains(mv));
        }
        let fresh = |mv| RootMove {
            mv,
            ranking: None,
            nodes: 0,
            average: None,
            is_chosen: false,
            taken_as: None,
            is_candidate: true,
        };
        Self { moves: legal.into_iter().map(fresh).collect(), ..Self::default() }
    }

    /// The root probe. Only the distances to zeroing take long, and they end once it `is_late`.
    pub fn rank_by(&mut self, tablebases: &Tablebases, game: &Game, is_late: &dyn Fn() -> bool) {
        let position = game.position();
        if tablebases.covers(position) {
            let mut dtz = DtzProber::new(tablebases, is_late);
            self.are_decisive = self.rank_all(|mv| dtz.rank(game, mv));
            self.count_to_mate = counts_to_mate(position.board());
            if !self.are_decisive {
                self.rank_all(|mv| tablebases.rank_by_wdl(game, mv));
            }
            self.choose_candidates();
        }
        if !self.are_decisive {
            self.men_to_keep = men_to_keep(position);
        }
    }

    /// Gives every move a ranking, or none.
    fn rank_all(&mut self, mut rank: impl FnMut(Move) -> Option<Ranking>) -> bool {
        let are_ranked = self.moves.iter_mut().all(|root_move| {
            root_move.ranking = rank(root_move.mv);
            root_move.ranking.is_some()
        });
        if !are_ranked {
            self.moves.iter_mut().for_each(|root_move| root_move.ranking = None);
        }
        are_ranked
    }

    /// Makes a move, such as a book's, head the first line.
    pub fn choose(&mut self, mv: Move) {
        self.update(mv, |root_move| root_move.is_chosen = true);
        self.choose_candidates();
    }

    pub fn all(&self) -> impl Iterator<Item = Move> {
        self.moves.iter().map(|root_move| root_move.mv)
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    pub fn tablebase_hits(&self) -> u64 {
        self.moves.iter().filter(|root_move| root_move.ranking.is_some()).count() as u64
    }

    fn find(&self, mv: Move) -> Option<&RootMove> {
        self.moves.iter().find(|root_move| root_move.mv == mv)
    }

    fn update(&mut self, mv: Move, change: impl FnOnce(&mut RootMove)) {
        self.moves.iter_mut().find(|root_move| root_move.mv == mv).map(change);
    }

    /// The moves that may head the next line.
    pub fn candidates(&self) -> impl Iterator<Item = Move> {
        self.moves.iter().filter(|root_move| root_move.is_candidate).map(|root_move| root_move.mv)
    }

    pub fn contains(&self, mv: Move) -> bool {
        self.find(mv).is_some()
    }

    pub fn is_candidate(&self, mv: Move) -> bool {
        self.find(mv).is_some_and(|root_move| root_move.is_candidate)
    }

    fn choose_candidates(&mut self) {
        let free = self.moves.iter().filter(|root_move| root_move.taken_as.is_none());
        let best_rank = free.map(RootMove::rank).max();
        for root_move in &mut self.moves {
            root_move.is_candidate =
                root_move.taken_as.is_none() && Some(root_move.rank()) == best_rank;
        }
    }

    pub(super) fn take(&mut self, mv: Move) {
        let number = self.moves.iter().filter(|root_move| root_move.taken_as.is_some()).count();
        self.update(mv, |root_move| root_move.taken_as = Some(number));
        self.choose_candidates();
    }

    pub(super) fn release_all(&mut self) {
        self.moves.iter_mut().for_each(|root_move| root_move.taken_as = None);
        self.choose_candidates();
    }

    pub(super) fn add_nodes(&mut self, mv: Move, nodes: u64) {
        self.update(mv, |root_move| root_move.nodes += nodes);
    }

    pub(super) fn nodes(&self, mv: Move) -> u64 {
        self.find(mv).map_or(0, |root_move| root_move.nodes)
    }

    pub(super) fn add_score(&mut self, mv: Move, score: Value) {
        let average = self.average(mv).unwrap_or(score).midpoint(score);
        self.update(mv, |root_move| {
            root_move.average = (!value::is_decisive(score)).then_some(average)
        });
    }

    pub(super) fn average(&self, mv: Move) -> Option<Value> {
        self.find(mv)?.average
    }

    pub(super) fn rank(&self, line: &RootLine) -> i32 {
        self.find(line.moves[0]).map_or(0, RootMove::rank)
    }

    pub(super) fn turn(&self, line: &RootLine) -> Option<usize> {
        self.find(line.moves[0])?.taken_as
    }

    /// In a won or lost ending the tablebases choose the next line's move, unless the search has
    /// found a mate that they cannot better. `earlier` are this iteration's lines so far.
    pub(super) fn guided(&self, searched: RootLine, earlier: &[RootLine]) -> RootLine {
        if !self.are_decisive {
            return searched;
        }
        let candidates = self.moves.iter().filter(|root_move| root_move.is_candidate);
        let best = candidates.max_by_key(|root_move| root_move.ranking);
        let Some(&RootMove { mv, ranking: Some(Ranking { score, .. }), .. }) = best else {
            return searched;
        };
        // DTZ may be rounded down by a ply.
        let is_slow = MATE - searched.score.abs() > TABLEBASE_WIN - score.abs() + 1;
        // A mate would be sorted above the nearer win that came before it.
        let is_out_of_turn = score > 0 && earlier.iter().any(|line| !line.gives_mate());
        let is_better =
            searched.shows_mate() && !(self.count_to_mate && (is_slow || is_out_of_turn));
        if score == DRAW || is_better {
            return searched;
        }
        RootLine { moves: PvMoves::from_iter([mv]), score, bound: Bound::Exact, ..searched }
    }

    /// The tablebases know better than any score but a mate.
    pub(super) fn overrule(&self, line: &mut RootLine, draw: Value) {
        let ranking = self.find(line.moves[0]).and_then(|root_move| root_move.ranking);
        let is_known = |ranking: &Ranking| !ranking.may_be_late && !value::is_mate(line.score);
        if let Some(Ranking { score, .. }) = ranking.filter(is_known) {
            (line.score, line.bound) = (if score == DRAW { draw } else { score }, Bound::Exact);
            line.draw = (score == DRAW).then_some(Draw::Certain);
        }
    }
}
