//! Move ordering. The move picker hands out legal moves, the most promising first, and generates
//! each kind only when it is due (staged move generation).

mod history;
mod history_updates;
mod sorting;

pub use history::{History, MoveContext, PIECE_TOS, PieceTo, PreviousMoves, with_bonus};
pub use history_updates::Failures;

use fearless_simd::{Level, dispatch};

use super::{TranspositionTable, params::*};
use crate::chess::{Generator, Move, MoveList, Position};
use sorting::{Keys, Scorer, append_sorted};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    /// What is left of the quiet moves once they are pruned.
    QuietChecks,
    BadNoisy,
}

pub struct MovePicker<'a> {
    position: &'a Position,
    tt: &'a TranspositionTable,
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    skips_quiets: bool,
    /// If set, a noisy move is good when its exchange reaches this, and bad ones are dropped.
    exchange_floor: Option<i32>,
    /// Each stage's moves, the best first. The bad noisy ones are gathered at the front.
    moves: MoveList,
    bad_count: usize,
    /// The index of the next move.
    cursor: usize,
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
            skips_quiets: false,
            exchange_floor: None,
            moves: MoveList::new(),
            bad_count: 0,
            cursor: 0,
        }
    }

    /// Keeps only the noisy moves whose exchange wins at least `floor`.
    pub fn restrict_to_exchanges(&mut self, floor: i32) {
        self.exchange_floor = Some(floor);
        self.skips_quiets = true;
        self.tt_move = self.tt_move.filter(|&mv| self.position.is_noisy(mv));
    }

    pub fn skip_quiets(&mut self) {
        self.skips_quiets = true;
    }

    /// Skips the quiet moves, but for the checks among those that are at hand. It does not pay to
    /// generate them for that.
    #[inline(always)]
    pub fn prune_quiets(&mut self) {
        self.skips_quiets = true;
        if self.stage == Stage::Quiet {
            let (checks, mut kept) = (self.position.checks(), self.cursor);
            for index in self.cursor..self.moves.len() {
                self.moves[kept] = self.moves[index];
                kept += usize::from(checks.include(self.moves[index]));
            }
            self.moves.truncate(kept);
            self.stage = Stage::QuietChecks;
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

    /// Whether it was one that failed the test.
    pub fn gave_bad_noisy(&self) -> bool {
        self.stage == Stage::BadNoisy
    }

    #[inline(always)]
    pub fn next(&mut self, history: &History, context: &MoveContext) -> Option<Move> {
        let position = self.position;
        loop {
            match self.stage {
                Stage::TtMove => {
                    self.stage = Stage::GenerateNoisy;
                    if self.tt_move.is_some_and(|mv| position.is_legal(mv)) {
                        return self.tt_move;
                    }
                }
                Stage::GenerateNoisy => {
                    self.prefetch(self.killer);
                    self.generate_noisy(history, context);
                    self.stage = Stage::GoodNoisy;
                }
                Stage::GoodNoisy => match self.take() {
                    Some(mv) if Some(mv) == self.tt_move => {}
                    Some(mv) if self.is_good(mv, history, context) => return Some(mv),
                    Some(bad) => {
                        self.moves[self.bad_count] = bad;
                        self.bad_count += 1;
                    }
                    None if self.exchange_floor.is_some() => return None,
                    None => self.stage = Stage::Killer,
                },
                Stage::Killer | Stage::GenerateQuiet | Stage::Quiet if self.skips_quiets => {
                    self.begin_bad_noisy();
                }
                Stage::Killer => {
                    self.stage = Stage::GenerateQuiet;
                    let is_due = |mv| !position.is_noisy(mv) && position.is_legal(mv);
                    if self.killer != self.tt_move && self.killer.is_some_and(is_due) {
                        return self.killer;
                    }
                }
                Stage::GenerateQuiet => {
                    self.generate_quiet(history, context);
                    self.prefetch(self.peek());
                    self.stage = Stage::Quiet;
                }
                Stage::Quiet | Stage::QuietChecks => match self.take() {
                    None => self.begin_bad_noisy(),
                    mv if mv == self.tt_move || mv == self.killer => {}
                    mv => {
                        self.prefetch(self.peek());
                        return mv;
                    }
                },
                Stage::BadNoisy => return self.take(),
            }
        }
    }

    /// Most valuable victim (MVV), and then capture history.
    fn generate_noisy(&mut self, history: &History, context: &MoveContext) {
        let position = self.position;
        dispatch!(Level::new(), simd => {
            let keys = &mut Keys::new();
            Generator::new(position).noisy(&mut Scorer::new(keys, #[inline(always)] |mv| {
                self.prefetch(Some(mv));
                ordering_victim_weight() * position.gain(mv) + history.noisy(position, context, mv)
            }));
            append_sorted(simd, keys, &mut self.moves);
        });
    }

    fn generate_quiet(&mut self, history: &History, context: &MoveContext) {
        dispatch!(Level::new(), simd => {
            let keys = &mut Keys::new();
            self.score_quiets(keys, history, context);
            append_sorted(simd, keys, &mut self.moves);
        });
    }

    /// History, and what the move does about checks and threats.
    #[inline(always)]
    fn score_quiets(&self, keys: &mut Keys, history: &History, context: &MoveContext) {
        let position = self.position;
        let safe_checks = position.checking_squares().map(|squares| squares & !context.threats);
        let losing = position.losing_squares();
        let scorer = &mut Scorer::new(
            keys,
            #[inline(always)]
            |mv: Move| {
                let role = position.mover(mv).role;
                let escapes = i32::from(losing[role].contains(mv.from()))
                    - i32::from(losing[role].contains(mv.to()));
                let checks = i32::from(safe_checks[role].contains(mv.to()));
                let tactics = ordering_check() * checks + ordering_escape() * escapes;
                let past =
                    history.quiet(position, context, mv) + history.distant(position, context, mv);
                // Quartered, to fit the sixteen bits of a score.
                (past + tactics) >> 2
            },
        );
        Generator::new(position).quiet(context.threats, scorer);
    }

    fn begin_bad_noisy(&mut self) {
        self.moves.truncate(self.bad_count);
        (self.stage, self.cursor) = (Stage::BadNoisy, 0);
    }

    #[inline(always)]
    fn is_good(&self, mv: Move, history: &History, context: &MoveContext) -> bool {
        let by_history =
            || -history.noisy(self.position, context, mv) / ordering_exchange_divisor();
        !mv.is_underpromotion()
            && self.position.exchange_reaches(mv, self.exchange_floor.unwrap_or_else(by_history))
    }

    /// Fetching a TT entry takes longer than making a move, so it starts once the move is known.
    #[inline(always)]
    fn prefetch(&self, mv: Option<Move>) {
        if let Some(mv) = mv {
            self.tt.prefetch(self.position.likely_key_after(mv));
        }
    }

    #[inline(always)]
    fn peek(&self) -> Option<Move> {
        self.moves.get(self.cursor).copied()
    }

    #[inline(always)]
    fn take(&mut self) -> Option<Move> {
        let mv = self.peek()?;
        self.cursor += 1;
        Some(mv)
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
        let context = MoveContext { threats: position.layout().threats(), ..Default::default() };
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
    fn noisy_moves_outlast_the_quiets_whenever_those_are_skipped() {
        let (tt, history) = (TranspositionTable::new(0).unwrap(), bytemuck::zeroed_box());
        let mut rng = fastrand::Rng::with_seed(6);
        for position in random_positions(6, 1500) {
            let killer = rng.choice(position.legal_moves());
            let mut expected = picked(&position, None, killer);
            let mut picker = MovePicker::all(&position, &tt, None, killer);
            let threats = position.layout().threats();
            let context = MoveContext { threats, ..Default::default() };
            for mv in expected.drain(..rng.usize(..=expected.len())) {
                assert_eq!(picker.next(&history, &context), Some(mv));
            }
            picker.skip_quiets();
            let mut rest = Vec::from_iter(std::iter::from_fn(|| picker.next(&history, &context)));
            expected.retain(|&mv| position.is_noisy(mv));
            rest.sort_by_key(|mv| mv.bits());
            expected.sort_by_key(|mv| mv.bits());
            assert_eq!(rest, expected, "{}", position.fen());
        }
    }

    #[test]
    fn checks_that_are_at_hand_outlast_the_other_quiets() {
        let (tt, history) = (TranspositionTable::new(0).unwrap(), bytemuck::zeroed_box());
        let position = position("r5k1/6pp/8/8/8/6p1/7N/1R2R2K w - -");
        let context = MoveContext { threats: position.layout().threats(), ..Default::default() };
        let mut picker = MovePicker::all(&position, &tt, None, None);
        picker.next(&history, &context);
        picker.prune_quiets();
        let rest = std::iter::from_fn(|| picker.next(&history, &context));
        let mut targets = Vec::from_iter(rest.map(|mv| mv.to().to_string()));
        targets.sort();
        assert_eq!(targets, ["b8", "e8"]);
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
