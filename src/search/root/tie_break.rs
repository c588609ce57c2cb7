//! Chooses among root moves that all draw. To the search they are alike, but a draw by the
//! fifty-move rule has to be claimed, which UCI cannot do, and an opponent may still go wrong.
//!
//! So a second search asks which move is best if the game goes on, and that move is played if the
//! ordinary search confirms that it gives nothing up.

use std::mem::replace;

use shakmaty::Color;

use super::RootLine;
use crate::{
    chess::{FIFTY_MOVE_PLIES, Game, Move, Position},
    eval::{fortress, material},
    search::{
        Value,
        node::{Query, Root, stack::SearchStack},
        params::*,
        value::{self, INFINITY, Window},
        worker::{Mode, Searched, Worker},
    },
};

/// With more men, a line that gives one away seldom ends in an exact draw by chance.
const FEW_MEN: usize = 7;
/// How many of the second search's moves are put to the first.
const TRIES: usize = 4;

impl<M: Mode> Worker<'_, M> {
    /// Replaces the best line by one that is as good, and better if the game goes on.
    pub fn break_tie(&mut self, best: RootLine) -> Searched<RootLine> {
        let Some(floor) = self.tie_floor(&best) else { return Ok(best) };
        let root_moves = self.root_moves.clone();
        let found = self.find_better_tie(best.moves[0], floor);
        self.root_moves = root_moves;
        // If the search was aborted here, this is what the iteration has proved.
        self.root_best = Some(best.clone());
        Ok(found?.unwrap_or(best))
    }

    /// The least score that ties with the best line, if there is reason to look for another.
    fn tie_floor(&self, best: &RootLine) -> Option<Value> {
        let (position, draw) = (self.task.game.position(), self.draw_with_contempt(0));
        let is_limit_in_sight =
            position.halfmoves() >= FIFTY_MOVE_PLIES.saturating_sub(best.selective_depth as u32);
        let is_simple = || {
            position.board().occupied().count() <= FEW_MEN
                || fortress::holds_against(position, position.turn())
        };
        if !M::BREAKS_TIES || self.root_moves.candidates().count() < 2 {
            None
        } else if best.score == draw {
            (is_limit_in_sight || is_simple()).then_some(draw)
        } else {
            // The side that is worse off relies on the rule too, against the lines that are worse still.
            (is_limit_in_sight && best.score < draw && !value::is_loss(best.score))
                .then(|| best.score - tie_margin())
        }
    }

    /// `None` if `best` stands.
    fn find_better_tie(&mut self, best: Move, floor: Value) -> Searched<Option<RootLine>> {
        for _ in 0..TRIES {
            let mv = self.best_if_play_goes_on(best)?;
            if mv == best {
                break;
            }
            let mut others = self.root_moves.clone();
            others.take(mv);
            self.root_moves.choose(mv);
            self.root_best = None;
            self.search_root(self.root_depth, Window { alpha: floor - 1, beta: INFINITY })?;
            if self.root_best.is_some() {
                return Ok(self.root_best.take());
            }
            self.root_moves = others;
        }
        Ok(None)
    }

    fn best_if_play_goes_on(&mut self, first: Move) -> Searched<Move> {
        let game = Game::new(self.task.game.position().with_fresh_clock());
        let stack = replace(&mut self.stack, SearchStack::new(&game));
        (self.root_hint, self.is_breaking_tie) = (Some(first), true);
        let searched =
            self.search::<Root>(game.position(), Query::new(0, self.root_depth, Window::FULL));
        (self.stack, self.is_breaking_tie) = (stack, false);
        searched.map(|_| self.root_hint.unwrap_or(first))
    }

    /// In the second search, material counts even in a draw, since it keeps chances.
    pub fn practical_chances(&self, position: &Position) -> Value {
        if self.is_breaking_tie { chances_per_pawn() * material_lead(position) } else { 0 }
    }
}

#[cold]
fn material_lead(position: &Position) -> Value {
    let of = |side: Color| material(position.board(), position.board().by_color(side)) as Value;
    of(position.turn()) - of(!position.turn())
}
