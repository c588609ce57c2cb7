//! Move ordering. The move picker hands out legal moves, the most promising first, and generates
//! each kind only when it is due (staged move generation). It prefetches their TT entries as early as
//! it knows them, since a trip to main memory takes longer than making a move.

mod history;
mod history_updates;

pub use history::{History, PIECE_TOS, PieceTo, QuietContext, with_bonus};
pub use history_updates::Failures;

use arrayvec::ArrayVec;

use super::{TranspositionTable, params::*};
use crate::chess::{Generator, MAX_MOVES, Move, MoveSink, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

/// The quiet moves that are still wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Quiets {
    All,
    Checks,
    None,
}

/// A score above a move's bits, so that comparing two is one instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Scored(i32);

impl Scored {
    fn new(mv: Move, score: i32) -> Self {
        Self(score << 16 | i32::from(mv.bits()))
    }

    fn mv(self) -> Move {
        Move::from_bits(self.0 as u16)
    }
}

type ScoredList = ArrayVec<Scored, MAX_MOVES>;

/// Scores moves as they are generated.
struct Scorer<'a, F>(&'a mut ScoredList, F);

impl<F: Fn(Move) -> i32> MoveSink for Scorer<'_, F> {
    fn push_move(&mut self, mv: Move) {
        self.0.push(Scored::new(mv, self.1(mv)));
    }
}

pub struct MovePicker<'a> {
    position: &'a Position,
    tt: &'a TranspositionTable,
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    quiets: Quiets,
    /// If set, a noisy move is good when its exchange reaches this, and bad ones are dropped.
    exchange_floor: Option<i32>,
    /// The bad noisy moves, in order, and after them the current stage's moves that are left.
    moves: ScoredList,
    bad_count: usize,
    bad_picked: usize,
    /// Picked one turn ahead, for the prefetch.
    next_quiet: Option<Move>,
}

impl<'a> MovePicker<'a> {
    /// Every legal move.
    #[inline(always)]
    pub fn all(
        position: &'a Position,
        tt: &'a TranspositionTable,
        tt_move: Option<Move>,
        killer: Option<Move>,
    ) -> Self {
        Self {
            position,
            tt,
            stage: Stage::TtMove,
            tt_move,
            killer,
            quiets: Quiets::All,
            exchange_floor: None,
            moves: ScoredList::new(),
            bad_count: 0,
            bad_picked: 0,
            next_quiet: None,
        }
    }

    /// Keeps only the noisy moves whose exchange wins at least `floor`.
    pub fn restrict_to_exchanges(&mut self, floor: i32) {
        self.exchange_floor = Some(floor);
        self.quiets = Quiets::None;
        self.tt_move = self.tt_move.filter(|&mv| self.position.is_noisy(mv));
    }

    pub fn skip_quiets(&mut self) {
        self.quiets = Quiets::None;
    }

    #[inline(always)]
    pub fn skip_quiets_but_checks(&mut self) {
        if self.quiets == Quiets::All {
            self.quiets = Quiets::Checks;
            if self.stage == Stage::Quiet {
                self.drop_all_but_checks();
            }
        }
    }

    /// Whether some noisy move has failed its exchange test.
    pub fn has_bad_noisy(&self) -> bool {
        self.bad_count > 0
    }

    /// Whether the last move handed out was a noisy one that passed its exchange test.
    pub fn gave_good_noisy(&self) -> bool {
        self.stage == Stage::GoodNoisy
    }

    #[inline(always)]
    pub fn next(&mut self, history: &History, context: &QuietContext) -> Option<Move> {
        let position = self.position;
        loop {
            match self.stage {
                Stage::TtMove => {
                    self.stage = Stage::GenerateNoisy;
                    self.prefetch(self.tt_move);
                    if self.tt_move.is_some_and(|mv| position.is_legal(mv)) {
                        return self.tt_move;
                    }
                }
                Stage::GenerateNoisy => {
                    self.prefetch(self.killer);
                    self.generate_noisy(history);
                    self.prefetch(self.moves.iter().map(|noisy| noisy.mv()));
                    self.stage = Stage::GoodNoisy;
                }
                Stage::GoodNoisy => match self.take_best() {
                    Some(best) if Some(best.mv()) == self.tt_move => {}
                    Some(best) if self.is_good(best.mv(), history) => return Some(best.mv()),
                    Some(best) => self.postpone(best),
                    None => self.stage = Stage::Killer,
                },
                Stage::Killer | Stage::GenerateQuiet | Stage::Quiet
                    if self.quiets == Quiets::None =>
                {
                    self.stage = Stage::BadNoisy;
                }
                Stage::Killer => {
                    self.stage = Stage::GenerateQuiet;
                    self.killer = self.killer.filter(|_| self.quiets == Quiets::All);
                    let is_due = |mv| !position.is_noisy(mv) && position.is_legal(mv);
                    if self.killer != self.tt_move && self.killer.is_some_and(is_due) {
                        return self.killer;
                    }
                }
                Stage::GenerateQuiet => {
                    self.generate_quiet(history, context);
                    if self.quiets == Quiets::Checks {
                        self.drop_all_but_checks();
                    }
                    self.take_quiet(); // Fills `next_quiet`.
                    self.stage = Stage::Quiet;
                }
                Stage::Quiet => match self.take_quiet() {
                    None => self.stage = Stage::BadNoisy,
                    best if best == self.tt_move || best == self.killer => {}
                    best => return best,
                },
                Stage::BadNoisy if self.exchange_floor.is_some() => return None,
                Stage::BadNoisy => {
                    let bad = self.moves[..self.bad_count].get(self.bad_picked)?;
                    self.bad_picked += 1;
                    return Some(bad.mv());
                }
            }
        }
    }

    /// Most valuable victim (MVV), and then capture history.
    fn generate_noisy(&mut self, history: &History) {
        let position = self.position;
        let score = |mv| ordering_victim_weight() * position.gain(mv) + history.noisy(position, mv);
        Generator::new(position).noisy(&mut Scorer(&mut self.moves, score));
    }

    fn generate_quiet(&mut self, history: &History, context: &QuietContext) {
        let position = self.position;
        let safe_checks = position.checking_squares().map(|squares| squares & !context.threats);
        let losing = position.losing_squares();
        let score = |mv: Move| {
            let role = position.mover(mv).role;
            let escapes = i32::from(losing[role].contains(mv.from()))
                - i32::from(losing[role].contains(mv.to()));
            let checks = i32::from(safe_checks[role].contains(mv.to()));
            let tactics = ordering_check() * checks + ordering_escape() * escapes;
            // Halved, to fit the sixteen bits of a score.
            (history.quiet(position, context, mv) + tactics) >> 1
        };
        Generator::new(position).quiet(context.threats, &mut Scorer(&mut self.moves, score));
    }

    fn drop_all_but_checks(&mut self) {
        let checks = self.position.checks();
        let mut kept = self.bad_count;
        for index in self.bad_count..self.moves.len() {
            self.moves[kept] = self.moves[index];
            kept += usize::from(checks.include(self.moves[index].mv()));
        }
        self.moves.truncate(kept);
        if self.next_quiet.is_some_and(|mv| !checks.include(mv)) {
            self.take_quiet();
        }
    }

    fn is_good(&self, mv: Move, history: &History) -> bool {
        let by_history = || -history.noisy(self.position, mv) / ordering_exchange_divisor();
        !mv.is_underpromotion()
            && self.position.exchange_reaches(mv, self.exchange_floor.unwrap_or_else(by_history))
    }

    fn postpone(&mut self, bad: Scored) {
        let last = self.moves.len();
        self.moves.push(bad);
        self.moves.swap(self.bad_count, last);
        self.bad_count += 1;
    }

    fn prefetch(&self, moves: impl IntoIterator<Item = Move>) {
        moves.into_iter().for_each(|mv| self.tt.prefetch(self.position.likely_key_after(mv)));
    }

    fn take_quiet(&mut self) -> Option<Move> {
        let following = self.take_best().map(Scored::mv);
        self.prefetch(following);
        std::mem::replace(&mut self.next_quiet, following)
    }

    /// One step of a selection sort: most nodes need only the first few moves.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Scored> {
        let left = &mut self.moves[self.bad_count..];
        let (last, others) = left.split_last_mut()?;
        // Carries the larger along and leaves the smaller behind, which needs no branch.
        let mut best = *last;
        for other in others {
            (best, *other) = (Scored(best.0.max(other.0)), Scored(best.0.min(other.0)));
        }
        self.moves.pop();
        Some(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{position, random_positions};

    fn picked(position: &Position, tt_move: Option<Move>, killer: Option<Move>) -> Vec<Move> {
        let tt = TranspositionTable::new(0).unwrap();
        let mut picker = MovePicker::all(position, &tt, tt_move, killer);
        let history: Box<History> = bytemuck::zeroed_box();
        let context = QuietContext { threats: position.layout().threats(), ..Default::default() };
        std::iter::from_fn(|| picker.next(&history, &context)).collect()
    }

    #[test]
    fn each_legal_move_comes_exactly_once_whatever_the_hints() {
        let mut rng = fastrand::Rng::with_seed(5);
        let mut stale = Vec::new();
        for position in random_positions(5, 1500) {
            let mut legal = position.legal_moves().to_vec();
            let mut hint = || rng.choice([&legal, &stale]).and_then(|m| rng.choice(m)).copied();
            let mut moves = picked(&position, hint(), hint());
            moves.sort_by_key(|mv| mv.bits());
            legal.sort_by_key(|mv| mv.bits());
            assert_eq!(moves, legal, "{}", position.fen());
            stale = legal;
        }
    }

    #[test]
    fn checks_and_noisy_moves_outlast_the_other_quiets_whenever_those_are_skipped() {
        let (tt, history) = (TranspositionTable::new(0).unwrap(), bytemuck::zeroed_box());
        let mut rng = fastrand::Rng::with_seed(6);
        for position in random_positions(6, 1500) {
            let killer = rng.choice(position.legal_moves());
            let mut expected = picked(&position, None, killer);
            let mut picker = MovePicker::all(&position, &tt, None, killer);
            let threats = position.layout().threats();
            let context = QuietContext { threats, ..Default::default() };
            for mv in expected.drain(..rng.usize(..=expected.len())) {
                assert_eq!(picker.next(&history, &context), Some(mv));
            }
            picker.skip_quiets_but_checks();
            let mut rest = Vec::from_iter(std::iter::from_fn(|| picker.next(&history, &context)));
            expected.retain(|&mv| position.is_noisy(mv) || position.checks().include(mv));
            rest.sort_by_key(|mv| mv.bits());
            expected.sort_by_key(|mv| mv.bits());
            assert_eq!(rest, expected, "{}", position.fen());
        }
    }

    #[test]
    fn safe_checks_and_escapes_come_first_and_walking_into_danger_last() {
        let position = position("7k/6pp/2p5/p2N4/8/8/5PPP/1R4K1 w - -");
        let moves = picked(&position, None, None);
        let mv = |text| position.read_uci(text).unwrap();
        assert_eq!(moves[0], mv("b1b8"));
        assert_eq!(moves[1].from(), mv("d5e3").from());
        assert!(moves[moves.len() - 2..].contains(&mv("b1b5")));
    }

    #[test]
    fn the_order_is_tt_move_good_captures_killer_quiets_bad_captures() {
        let position = position("4k3/8/4p3/r2p2n1/1P5P/8/8/3QK3 w - -");
        let mv = |text| position.read_uci(text).unwrap();
        let moves = picked(&position, Some(mv("e1f1")), Some(mv("d1c2")));
        assert_eq!(moves[..4], ["e1f1", "b4a5", "h4g5", "d1c2"].map(mv));
        assert_eq!(moves.last(), Some(&mv("d1d5")));
    }
}
