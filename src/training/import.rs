//! Turns the scored PGN games that match runners write into training games.

use std::ops::ControlFlow::{self, Break, Continue};

use pgn_reader::{Outcome, RawComment, RawTag, SanPlus, Visitor};
use shakmaty::{ByColor, KnownOutcome};

use super::games::{NO_SCORE, ScoredGame};
use crate::{
    chess::{Castling, Move, Position},
    engine::ReportedScore,
    eval::{Evaluation, Scale},
    text::decode,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Unusable {
    #[error("with no engine scores")]
    NoScores,
    #[error("without the chosen player")]
    OtherPlayers,
    #[error("with no result")]
    Unfinished,
    #[error("lost on time, by a crash or by an illegal move")]
    Forfeited,
    #[error("of another variant")]
    Variant,
    #[error("with a bad FEN")]
    BadFen,
    #[error("with an illegal or null move")]
    IllegalMove,
    #[error("that are not valid PGN")]
    Malformed,
}

pub struct Importer<'a> {
    /// Keeps only the scores of the engine with this name.
    pub player: Option<&'a str>,
    /// The one that played, whose win model the printed scores went through.
    pub evaluation: &'a Evaluation,
}

#[derive(Default)]
pub struct Tags {
    start: Position,
    outcome: Option<KnownOutcome>,
    is_chosen: ByColor<bool>,
}

pub struct Movetext {
    game: Tags,
    position: Position,
    /// From the first move that has a score: the moves before that only make the start.
    moves: Vec<(Move, i16)>,
    /// That of the position before the last move, which its score was reported on.
    scale: Scale,
}

impl Movetext {
    fn skip_unscored_opening(&mut self) {
        if let [(_, NO_SCORE)] = self.moves[..] {
            self.moves.clear();
            self.game.start = self.position.clone();
        }
    }
}

type Imported = Result<ScoredGame, Unusable>;

impl Visitor for Importer<'_> {
    type Tags = Tags;
    type Movetext = Movetext;
    type Output = Imported;

    fn begin_tags(&mut self) -> ControlFlow<Imported, Tags> {
        Continue(Tags {
            is_chosen: ByColor::new_with(|_| self.player.is_none()),
            ..Tags::default()
        })
    }

    fn tag(&mut self, tags: &mut Tags, name: &[u8], value: RawTag) -> ControlFlow<Imported> {
        let value = decode(&value.decode());
        let has_any = |words: &[&str]| words.iter().any(|word| value.to_lowercase().contains(word));
        match name {
            b"White" => tags.is_chosen.white |= self.player == Some(&value),
            b"Black" => tags.is_chosen.black |= self.player == Some(&value),
            b"Result" => tags.outcome = value.parse().ok(),
            b"Variant" if !has_any(&["standard", "normal", "960", "fischer", "from position"]) => {
                return Break(Err(Unusable::Variant));
            }
            b"Termination" if has_any(&["time", "illegal", "abandoned", "stalled"]) => {
                return Break(Err(Unusable::Forfeited));
            }
            b"FEN" => match Position::from_fen(&value, Castling::Detect) {
                Ok(start) => tags.start = start,
                Err(_) => return Break(Err(Unusable::BadFen)),
            },
            _ => {}
        }
        Continue(())
    }

    fn begin_movetext(&mut self, game: Tags) -> ControlFlow<Imported, Movetext> {
        if !(game.is_chosen.white || game.is_chosen.black) {
            return Break(Err(Unusable::OtherPlayers));
        }
        Continue(Movetext {
            position: game.start.clone(),
            scale: self.evaluation.scale(&game.start),
            moves: Vec::new(),
            game,
        })
    }

    fn san(&mut self, text: &mut Movetext, SanPlus { san, .. }: SanPlus) -> ControlFlow<Imported> {
        let Ok(mv) = san.to_move(&text.position.chess()).map(Move::pack) else {
            return Break(Err(Unusable::IllegalMove));
        };
        text.skip_unscored_opening();
        text.moves.push((mv, NO_SCORE));
        text.scale = self.evaluation.scale(&text.position);
        text.position = text.position.after(mv);
        Continue(())
    }

    fn comment(&mut self, text: &mut Movetext, comment: RawComment) -> ControlFlow<Imported> {
        let mover = !text.position.turn();
        if let Some((_, for_white @ NO_SCORE)) =
            text.moves.last_mut().filter(|_| text.game.is_chosen[mover])
            && let Some(score) = read_score(&decode(comment.as_bytes()))
        {
            *for_white = (mover.fold_wb(1, -1) * score.to_score(text.scale)) as i16;
        }
        Continue(())
    }

    fn outcome(&mut self, text: &mut Movetext, outcome: Outcome) -> ControlFlow<Imported> {
        text.game.outcome = text.game.outcome.or(outcome.known());
        Continue(())
    }

    fn end_game(&mut self, mut text: Movetext) -> Imported {
        text.skip_unscored_opening();
        if text.moves.is_empty() {
            return Err(Unusable::NoScores);
        }
        let outcome = text.game.outcome.ok_or(Unusable::Unfinished)?;
        Ok(ScoredGame { start: text.game.start, moves: text.moves, outcome })
    }
}

/// Reads the mover's score from a comment such as `+0.31/14 0.120s` or `-M6/20`.
fn read_score(comment: &str) -> Option<ReportedScore> {
    let (score, depth) = comment.split_whitespace().next()?.split_once('/')?;
    depth.trim_end_matches(',').parse::<u32>().ok()?;
    match score.split_once('M') {
        // Match runners count a mate in plies.
        Some((sign, plies)) => {
            let moves = i32::from(plies.parse::<u16>().ok()?.div_ceil(2));
            Some(ReportedScore::Mate(if sign == "-" { -moves } else { moves }))
        }
        // The point tells a score from a result, such as `1/2`.
        None => {
            let pawns: f64 = score.parse().ok().filter(|_| score.contains('.'))?;
            Some(ReportedScore::Centipawns((100.0 * pawns).round() as i32))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::score;

    const GAME: &str = "[White \"a\"]\n[Black \"b\"]\n[Result \"0-1\"]\n\n\
        f3 {book} e5 {+1.00/14} g4 {-M2/14 0.120s, n=5000, sd=21} Qh4# {unknown} 0-1";

    fn import(pgn: &str, player: Option<&str>) -> Imported {
        pgn_reader::Reader::new(pgn.as_bytes())
            .read_game(&mut Importer { player, evaluation: &Evaluation::Heuristic })
            .unwrap()
            .unwrap()
    }

    #[test]
    fn scores_become_whites_on_the_searchs_own_scale() {
        let scores =
            |game: &ScoredGame| game.moves.iter().map(|&(_, score)| score).collect::<Vec<_>>();
        let game = import(GAME, None).unwrap();
        let even_chance = Evaluation::Heuristic.scale(&game.start).score(100) as i16;
        assert!(game.start.fen().contains("/5P2/PPPPP1PP/RNBQKBNR b "));
        assert_eq!(scores(&game), [-even_chance, score::mated_in(2) as i16, NO_SCORE]);
        assert_eq!((game.trainable_count(), game.half_points()), (1, 0));
        assert_eq!(scores(&import(GAME, Some("b")).unwrap()), [-even_chance, NO_SCORE, NO_SCORE]);
    }

    #[test]
    fn each_unusable_game_has_its_reason() {
        assert_eq!(import(GAME, Some("c")).unwrap_err(), Unusable::OtherPlayers);
        for (pgn, reason) in [
            ("1. e4 {1/2 a chance} e5 1-0".to_owned(), Unusable::NoScores),
            (GAME.replace("0-1", "*"), Unusable::Unfinished),
            (GAME.replace("g4", "g5"), Unusable::IllegalMove),
            (format!("[Variant \"Atomic\"]\n{GAME}"), Unusable::Variant),
            (format!("[Termination \"time forfeit\"]\n{GAME}"), Unusable::Forfeited),
            (format!("[FEN \"8/8 w\"]\n{GAME}"), Unusable::BadFen),
        ] {
            assert_eq!(import(&pgn, None).unwrap_err(), reason);
        }
    }
}
