//! Proves or disproves a forced mate. It prunes nothing unsoundly: every defence is tried.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use crate::{
    chess::{FIFTY_MOVE_PLIES, Game, MAX_MOVES, Move, MoveList, Position},
    search::{MAX_DEPTH, OutOfMemory, PvMoves},
};

/// The longest mate, in moves, whose line fits a variation.
pub const LONGEST_MATE: u32 = MAX_DEPTH as u32 / 2;
/// Both are powers of two.
const SLOTS: usize = 1 << 14;
const SOLVING_SLOTS: usize = 1 << 19;
const POLL_INTERVAL: u64 = 1024;

/// The prover was told to stop. It can be asked again, and will remember what it has proved.
pub struct Paused;

/// What is known of a position with the attacker to move. It has a whole key, since a collision
/// could hide a mate.
#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
struct Slot {
    key: u64,
    mating_move: u16,
    /// There is a mate in this many moves; 0 if none is known.
    mates_in: u8,
    /// There is no mate in this many moves.
    safe_for: u8,
}

/// What the prover keeps from one turn to the next.
pub struct Proofs {
    table: Box<[Slot]>,
    /// Part of every key. A proof depends on the game's history, so it serves only one search.
    search: u64,
    /// How often each move has mated or defended, by side and squares.
    successes: Box<[[u32; 4096]; 2]>,
    /// The last defence that held, by the attacker's moves left.
    last_defence: [Option<Move>; LONGEST_MATE as usize],
}

impl Proofs {
    pub fn new() -> Result<Self, OutOfMemory> {
        Ok(Self {
            table: bytemuck::try_zeroed_slice_box(SLOTS).map_err(|()| OutOfMemory)?,
            search: 0,
            successes: bytemuck::zeroed_box(),
            last_defence: [None; _],
        })
    }

    /// Solving gets more slots if that can be had. It is only slower without.
    pub fn reset(&mut self, is_solving: bool) {
        let slots = if is_solving { SOLVING_SLOTS } else { SLOTS };
        if self.table.len() != slots
            && let Ok(table) = bytemuck::try_zeroed_slice_box(slots)
        {
            self.table = table;
        }
        self.search += 1;
        bytemuck::write_zeroes(&mut *self.successes);
        self.last_defence = [None; _];
    }
}

pub struct Prover<'a> {
    /// The fastest mate never repeats a position of its own, so only the game's history matters.
    game: &'a Game,
    proofs: &'a mut Proofs,
    /// Pauses here, or never with `None`.
    node_limit: Option<u64>,
    /// Asked now and then, while there is a node limit.
    must_pause: &'a dyn Fn() -> bool,
    pub nodes: u64,
}

impl<'a> Prover<'a> {
    pub fn new(
        game: &'a Game,
        proofs: &'a mut Proofs,
        node_limit: u64,
        must_pause: &'a dyn Fn() -> bool,
    ) -> Self {
        Self { game, proofs, node_limit: Some(node_limit), must_pause, nodes: 0 }
    }

    /// The line of a mate in exactly `moves`, once it is known that there is no faster one.
    pub fn prove(
        &mut self,
        moves: u32,
        may_start: impl Fn(Move) -> bool,
    ) -> Result<Option<PvMoves>, Paused> {
        let root = self.game.position();
        let Some(first) = self.try_attacks(root, moves, may_start)? else {
            return Ok(None);
        };
        // The proof is done, and reading its line back out is too short a job to pause.
        self.node_limit = None;
        let (mut line, mut position) = (PvMoves::from_iter([first]), root.after(first));
        for left in (1..moves).rev() {
            let defence = self.find_defence(&position, left - 1)?.expect("there is no faster mate");
            position = position.after(defence);
            let attack = self.find_mate(&position, left)?.expect("the mate was proved");
            position = position.after(attack);
            line.extend([defence, attack]);
        }
        Ok(Some(line))
    }

    /// A move that mates in at most `moves`.
    fn find_mate(&mut self, position: &Position, moves: u32) -> Result<Option<Move>, Paused> {
        if moves == 0 || self.game.is_drawn_at(position) {
            return Ok(None);
        }
        // Only near the fifty-move limit does the clock tell two positions apart.
        let is_clock_near = position.halfmoves() + 2 * moves >= FIFTY_MOVE_PLIES;
        let key =
            position.key() ^ if is_clock_near { u64::from(position.halfmoves()) + 1 } else { 0 };
        let index = key as usize & (self.proofs.table.len() - 1);
        let key = key ^ self.proofs.search.reverse_bits();
        let mut slot =
            Some(self.proofs.table[index]).filter(|slot| slot.key == key).unwrap_or_default();
        if (1..=moves).contains(&slot.mates_in.into()) {
            return Ok(Some(Move::from_bits(slot.mating_move)));
        }
        if moves <= slot.safe_for.into() {
            return Ok(None);
        }
        let found = self.try_attacks(position, moves, |_| true)?;
        match found {
            Some(mv) => (slot.mating_move, slot.mates_in) = (mv.bits(), moves as u8),
            None => slot.safe_for = moves as u8,
        }
        self.proofs.table[index] = Slot { key, ..slot };
        Ok(found)
    }

    fn try_attacks(
        &mut self,
        position: &Position,
        moves: u32,
        is_allowed: impl Fn(Move) -> bool,
    ) -> Result<Option<Move>, Paused> {
        for &mv in &self.order_attacks(position, moves, is_allowed)? {
            let after = self.make(position, mv)?;
            let is_won = match after.count_moves() {
                0 => after.in_check(),
                _ => {
                    moves > 1
                        && !self.game.is_drawn_at(&after)
                        && self.find_defence(&after, moves - 1)?.is_none()
                }
            };
            if is_won {
                self.reward(position, mv, moves);
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// A reply after which there is no mate in `moves`.
    fn find_defence(&mut self, position: &Position, moves: u32) -> Result<Option<Move>, Paused> {
        for &mv in &self.order_defences(position, moves) {
            let after = self.make(position, mv)?;
            if self.find_mate(&after, moves)?.is_none() {
                self.proofs.last_defence[moves as usize] = Some(mv);
                self.reward(position, mv, moves);
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// Never inlined, so that the large list for sorting is off the stack before the recursion.
    #[inline(never)]
    fn order_attacks(
        &mut self,
        position: &Position,
        moves: u32,
        is_allowed: impl Fn(Move) -> bool,
    ) -> Result<MoveList, Paused> {
        let checks = position.checks();
        let mut attacks = ArrayVec::<_, MAX_MOVES>::new();
        // The last move must give check.
        for mv in position
            .legal_moves()
            .into_iter()
            .filter(|&mv| is_allowed(mv) && (moves > 1 || checks.may_include(mv)))
        {
            // Far from the leaves it pays to try first the moves that leave the fewest defences.
            let freedom = match moves {
                ..=2 => usize::from(!checks.may_include(mv)),
                _ => self.make(position, mv)?.count_moves(),
            };
            attacks.push((freedom, Reverse(*self.successes(position, mv)), mv.bits()));
        }
        attacks.sort_unstable();
        Ok(attacks.iter().map(|&(.., bits)| Move::from_bits(bits)).collect())
    }

    #[inline(never)]
    fn order_defences(&mut self, position: &Position, moves: u32) -> MoveList {
        let (checks, last) = (position.checks(), self.proofs.last_defence[moves as usize]);
        let mut defences = ArrayVec::<_, MAX_MOVES>::new();
        for mv in position.legal_moves() {
            // A check leaves the attacker few moves, so it is cheap to try even when it fails.
            let order = (checks.may_include(mv), position.gain(mv), Some(mv) == last);
            defences.push((Reverse((order, *self.successes(position, mv))), mv.bits()));
        }
        defences.sort_unstable();
        defences.iter().map(|&(_, bits)| Move::from_bits(bits)).collect()
    }

    fn make(&mut self, position: &Position, mv: Move) -> Result<Position, Paused> {
        let is_due = |limit| {
            self.nodes >= limit || (self.nodes.is_multiple_of(POLL_INTERVAL) && (self.must_pause)())
        };
        if self.node_limit.is_some_and(is_due) {
            return Err(Paused);
        }
        self.nodes += 1;
        Ok(position.after(mv))
    }

    fn successes(&mut self, position: &Position, mv: Move) -> &mut u32 {
        &mut self.proofs.successes[position.turn() as usize][mv.squares_index()]
    }

    fn reward(&mut self, position: &Position, mv: Move, moves: u32) {
        let count = self.successes(position, mv);
        *count = count.saturating_add(moves * moves);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        chess::testing::{game, random_positions},
        game_tree,
        search::value,
    };

    fn fastest_mate(game: &Game, longest: u32) -> Option<PvMoves> {
        let mut proofs = Proofs::new().unwrap();
        let mut prover = Prover::new(game, &mut proofs, u64::MAX, &|| false);
        (1..=longest).find_map(|moves| prover.prove(moves, |_| true).ok().unwrap())
    }

    #[test]
    fn it_finds_the_mates_that_the_game_tree_has_and_no_others() {
        let mut mates = 0;
        for position in
            random_positions(21, 20_000).into_iter().step_by(40).filter(|p| p.count_moves() > 0)
        {
            let oracle =
                game_tree::alpha_beta(&position.fen().parse::<game_tree::Chess>().unwrap(), 3);
            let expected =
                value::mate_moves(position.turn().fold_wb(1, -1) * oracle.value).filter(|&n| n > 0);
            let line = fastest_mate(&Game::new(position.clone()), 2);
            assert_eq!(
                line.as_ref().map(|line| line.len().div_ceil(2) as i32),
                expected,
                "{}",
                position.fen()
            );
            mates += line
                .iter()
                .inspect(|line| assert!(position.after_line(line).is_checkmate()))
                .count();
        }
        assert!(mates > 10);
    }

    #[test]
    fn draws_by_rule_spoil_a_mate() {
        assert_eq!(fastest_mate(&game("7k/8/5K2/8/8/8/8/6R1 w - - 97 1", ""), 2).unwrap().len(), 3);
        assert!(fastest_mate(&game("7k/8/5K2/8/8/8/8/6R1 w - - 98 1", ""), 4).is_none());
        let repeated =
            game("7k/8/4K3/8/8/8/8/6R1 w - -", "e6f7 h8h7 f7e7 h7h8 e7f7 h8h7 f7f6 h7h8");
        assert!(fastest_mate(&repeated, 2).is_none());
    }
}
