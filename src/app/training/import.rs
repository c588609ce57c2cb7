//! Turns the scored PGN games that match runners write into training games.

use shakmaty::{Color, KnownOutcome};

use super::games::{NO_SCORE, ScoredGame};
use crate::{
    Score,
    chess::Game,
    eval::Evaluation,
    formats::pgn::{PgnGame, Tags},
    search::Value,
};

/// No runner adjudicates a draw at such scores, in centipawns.
const DECIDED: i32 = 500;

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
    #[error("whose result contradicts the last scores")]
    Contradicted,
    #[error("of another variant")]
    Variant,
    #[error("with a null move")]
    NullMove,
}

pub struct Importer<'a> {
    /// Keeps only the scores of the engine with this name.
    pub player: Option<&'a str>,
    /// The one that played, whose win model the printed scores went through.
    pub evaluation: &'a Evaluation,
}

impl Importer<'_> {
    /// What can be told without reading the moves.
    pub fn check_tags(&self, tags: &Tags) -> Result<(), Unusable> {
        let termination = tags.get("Termination").unwrap_or_default().to_lowercase();
        if !Color::ALL.iter().any(|&color| self.is_chosen(tags, color)) {
            Err(Unusable::OtherPlayers)
        } else if tags.foreign_variant().is_some() {
            Err(Unusable::Variant)
        } else if ["time", "illegal", "abandoned", "stalled"]
            .iter()
            .any(|w| termination.contains(w))
        {
            Err(Unusable::Forfeited)
        } else {
            Ok(())
        }
    }

    fn is_chosen(&self, tags: &Tags, color: Color) -> bool {
        self.player.is_none_or(|name| tags.player(color) == Some(name.trim()))
    }

    /// The moves before the first that has a score only make the start.
    pub fn import(&self, record: &PgnGame) -> Result<ScoredGame, Unusable> {
        let (mut game, mut start) = (Game::new(record.start.clone()), record.start.clone());
        let (mut moves, mut printed) = (Vec::new(), Vec::new());
        for ply in &record.main_line.plies {
            let mv = ply.mv.ok_or(Unusable::NullMove)?;
            let (mover, scale) = (game.position().turn(), self.evaluation.scale(game.position()));
            let score = ply.comments().find_map(read_score);
            let for_white = score.map(|score| mover.fold_wb(1, -1) * score.to_value(scale));
            printed.extend(for_white);
            game.play(mv);
            match for_white.filter(|_| self.is_chosen(&record.tags, mover)) {
                None if moves.is_empty() => start = game.position().clone(),
                kept => moves.push((mv, kept.map_or(NO_SCORE, |score| score as i16))),
            }
        }
        if moves.is_empty() {
            return Err(Unusable::NoScores);
        }
        let outcome = record.outcome.known().ok_or(Unusable::Unfinished)?;
        // OpenBench strips the tag that would tell of a forfeit.
        let is_explained =
            game.outcome() == Some(outcome) || record.tags.get("Termination").is_some();
        let decided = self.evaluation.scale(game.position()).to_value(DECIDED);
        match !is_explained && contradicts(outcome, &printed, decided) {
            true => Err(Unusable::Contradicted),
            false => Ok(ScoredGame { start, moves, outcome }),
        }
    }
}

/// Whether neither of the last two scores, which are White's, leads to the result.
fn contradicts(outcome: KnownOutcome, scores: &[Value], decided: Value) -> bool {
    let last = &scores[scores.len().saturating_sub(2)..];
    match outcome.winner() {
        Some(winner) => last.iter().all(|score| winner.fold_wb(1, -1) * score <= 0),
        None => [1, -1].iter().any(|sign| last.iter().all(|score| sign * score >= decided)),
    }
}

/// Reads the mover's score from `+0.31/14 0.120s` or `-M6/20`, or from the older OpenBench's `-0.50`
/// or `-0.50 10/14 16 35602`.
fn read_score(comment: &str) -> Option<Score> {
    let mut words = comment.split_whitespace();
    let first = words.next()?;
    let is_count = |word: &str| word.split('/').all(|part| part.parse::<u64>().is_ok());
    let score = match first.split_once('/') {
        Some((score, depth)) => is_count(depth.trim_end_matches(',')).then_some(score)?,
        // Without a depth, only the sign tells a score from a time.
        None if first.starts_with(['+', '-']) || first == "0.00" => {
            words.all(is_count).then_some(first)?
        }
        None => return None,
    };
    match score.split_once('M') {
        // Match runners count a mate in plies.
        Some((sign, plies)) => {
            let moves = i32::from(plies.parse::<u16>().ok()?.div_ceil(2));
            Some(Score::Mate(if sign == "-" { -moves } else { moves }))
        }
        // The point tells a score from a result, such as `1/2`.
        None => {
            let pawns: f64 = score.parse().ok().filter(|_| score.contains('.'))?;
            Some(Score::Centipawns((100.0 * pawns).round() as i32))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::pgn::testing::game, search::value};

    const GAME: &str = "[White \"a\"]\n[Black \"b\"]\n[Result \"0-1\"]\n\n\
        f3 {book} e5 {+1.00/14} g4 {-M2/14 0.120s, n=5000, sd=21} Qh4# {unknown} 0-1";

    fn import(text: &str, player: Option<&str>) -> Result<ScoredGame, Unusable> {
        let (importer, game) =
            (Importer { player, evaluation: &Evaluation::Heuristic }, game(text));
        importer.check_tags(&game.tags).and_then(|()| importer.import(&game))
    }

    #[test]
    fn scores_become_whites_on_the_searchs_own_scale() {
        let scores =
            |game: &ScoredGame| game.moves.iter().map(|&(_, score)| score).collect::<Vec<_>>();
        let game = import(GAME, None).unwrap();
        let even_chance = Evaluation::Heuristic.scale(&game.start).to_value(100) as i16;
        assert!(game.start.fen().contains("/5P2/PPPPP1PP/RNBQKBNR b "));
        assert_eq!(scores(&game), [-even_chance, value::mated_in(2) as i16, NO_SCORE]);
        assert_eq!((game.trainable_count(), game.half_points()), (1, 0));
        assert_eq!(scores(&import(GAME, Some("b")).unwrap()), [-even_chance, NO_SCORE, NO_SCORE]);
    }

    #[test]
    fn each_unusable_game_has_its_reason() {
        assert_eq!(import(GAME, Some("c")).unwrap_err(), Unusable::OtherPlayers);
        for (pgn, reason) in [
            ("1. e4 {1/2 a chance} e5 1-0".to_owned(), Unusable::NoScores),
            (GAME.replace("0-1", "*"), Unusable::Unfinished),
            (GAME.replace("g4", "--").replace("Qh4#", "d6"), Unusable::NullMove),
            (format!("[Termination \"time forfeit\"]\n{GAME}"), Unusable::Forfeited),
            ("e4 {+3.10/9} e5 {-2.90/9} 0-1".to_owned(), Unusable::Contradicted),
            ("e4 {0.00/9} e5 {0.00/9} 1-0".to_owned(), Unusable::Contradicted),
            ("e4 {-M8/9} e5 {+9.00/9} 1/2-1/2".to_owned(), Unusable::Contradicted),
        ] {
            assert_eq!(import(&pgn, None).unwrap_err(), reason);
        }
        assert!(import("[Termination \"adjudication\"] e4 {0.00/9} 1-0", None).is_ok());
    }

    #[test]
    fn scores_are_read_in_each_runners_form_and_prose_is_not() {
        for comment in ["-0.50/10 0.1s", "-0.50/10, line=a", "-0.50", "-0.50 10/14 16 35602"] {
            assert_eq!(read_score(comment), Some(Score::Centipawns(-50)), "{comment}");
        }
        for comment in ["1.50", "+1.50 for White", "1/2 a chance", "book", "+1"] {
            assert_eq!(read_score(comment), None, "{comment}");
        }
    }
}
