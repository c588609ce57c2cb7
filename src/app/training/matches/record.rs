//! A match's game as PGN, in the form that other match runners write and `import` reads.

use shakmaty::{ByColor, KnownOutcome};

use crate::{
    Score,
    app::{client::ClientError, player::Choice},
    chess::{Game, Position},
    formats::pgn::{Note, PgnGame, Ply},
    text::escaped,
};

pub struct Record<'a> {
    /// From 1.
    pub number: u64,
    pub names: ByColor<&'a str>,
    pub start: &'a Position,
    pub choices: &'a [Choice],
    pub outcome: KnownOutcome,
    /// The `Termination` of a game that was forfeited.
    pub forfeit: Option<&'static str>,
}

/// `None` for a failure that is not the player's doing.
pub fn forfeit(failure: &ClientError) -> Option<&'static str> {
    match failure {
        ClientError::IllegalMove { .. } => Some("illegal move"),
        ClientError::Silent(_) => Some("time forfeit"),
        ClientError::Ended { .. } => Some("abandoned"),
        _ => None,
    }
}

impl Record<'_> {
    pub fn to_pgn(&self) -> PgnGame {
        let mut record = PgnGame::from(self.start.clone());
        let mut game = Game::new(self.start.clone());
        for &Choice { mv, reported, .. } in self.choices {
            let notes = reported.map(|(score, depth)| Note::Comment(comment(score, depth)));
            record.main_line.plies.push(Ply { mv: Some(mv), notes: Vec::from_iter(notes) });
            game.play(mv);
        }
        let ending = if game.outcome().is_some() { "normal" } else { "adjudication" };
        for (name, value) in [
            ("Event", "derakht match"),
            ("Round", &self.number.to_string()),
            ("White", self.names.white),
            ("Black", self.names.black),
            ("Result", &self.outcome.to_string()),
            ("Termination", self.forfeit.unwrap_or(ending)),
        ] {
            record.tags.add_if_missing(name, &escaped(value));
        }
        record.outcome = self.outcome.into();
        record
    }
}

/// Match runners count a mate in plies.
fn comment(score: Score, depth: u32) -> String {
    match score {
        Score::Mate(moves @ 1..) => format!("+M{}/{depth}", 2 * i64::from(moves) - 1),
        Score::Mate(moves) => format!("-M{}/{depth}", -2 * i64::from(moves)),
        Score::Centipawns(_) => format!("{}/{depth}", score.in_pawns()),
    }
}
