//! Plays through a game's tokens, and checks that it is whole.

use shakmaty::Outcome;

use super::{GameText, Note, PgnGame, Ply, Splitter, Variation, shapes, text::Token};
use crate::{
    chess::{
        Castling, Move, Position,
        spellings::{Meaning, MoveNumber, NOVELTY, meaning, split_marks, split_number},
    },
    formats::{LineError, TextLine},
    text::excerpt,
};

/// The rules allow no game this long.
const MOST_PLIES: usize = 20_000;

impl GameText {
    /// Adds a warning for each part that is not understood, but that the main line can do without.
    pub fn read(mut self, warnings: &mut Vec<LineError>) -> Result<PgnGame, LineError> {
        let at_head = |cause: String| LineError::new(self.first_line, cause);
        if let Some(name) = self.tags.foreign_variant() {
            return Err(at_head(format!("the variant {} is not supported", excerpt(name))));
        }
        let fen = self.tags.known("FEN").map(|fen| Position::from_fen(fen, Castling::Detect));
        let start = fen.transpose().map_err(|error| at_head(error.to_string()))?;
        let mut line = self.play(start.as_ref());
        // `0-0` is also the result of a game that both sides forfeit.
        if let Some((index, word)) = self.last_unnumbered_word() {
            let tagged = self.tags.known("Result").filter(|&result| result != "*");
            let is_zeros = word.starts_with('0') && meaning(word) == Some(Meaning::Castles("O-O"));
            if tagged.map_or(is_zeros && line.is_err(), |result| result == word) {
                self.tokens.remove(index);
                (self.outcome, line) = (Some(Outcome::Unknown), self.play(start.as_ref()));
            }
        }
        let (main_line, side_faults) = line?;
        let start = start.unwrap_or_default();
        let mut game = PgnGame { tags: self.tags, start, main_line, outcome: Outcome::Unknown };
        game.outcome = (game.settle(self.outcome, self.may_be_cut_off))
            .map_err(|cause| LineError::new(self.last_line, cause))?;
        warnings.extend(self.warnings.into_iter().chain(side_faults));
        Ok(game)
    }

    /// The main line, and the faults of its side lines.
    fn play(&self, start: Option<&Position>) -> Result<(Variation, Vec<LineError>), LineError> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        // A game from a position may count its moves from anywhere.
        let offset = start.is_none().then_some(0);
        let mut player = Player { tokens: &self.tokens, offset, faults: Vec::new() };
        Ok((player.variation(&start.cloned().unwrap_or_default(), true)?, player.faults))
    }

    /// The word that stands where the result should, and its index.
    fn last_unnumbered_word(&self) -> Option<(usize, &str)> {
        let tokens = self.tokens.iter().map(|(_, token)| token).enumerate().rev();
        let mut tokens = tokens.filter(|(_, token)| !matches!(token, Token::Comment(_)));
        let (index, Token::Word(word)) = tokens.next()? else { return None };
        let is_numbered =
            matches!(tokens.next(), Some((_, Token::Word(it))) if split_number(it).1.is_empty());
        (self.outcome.is_none() && !is_numbered).then_some((index, word))
    }
}

/// Reads a line of moves as a user types it: with or without numbers, marks and a result.
pub fn read_moves(start: &Position, text: &str) -> Result<Vec<Move>, String> {
    // In a file, a semicolon may make a comment of the rest.
    let line = TextLine { number: 1, text: text.replace(';', " ").trim().to_owned() };
    let mut games = Splitter::new([Ok(line)].into_iter());
    games.may_have_titles = false;
    let Some(game) = games.next() else { return Ok(Vec::new()) };
    let (main_line, side_faults) = game.play(Some(start)).map_err(|error| error.cause)?;
    if let Some(fault) = side_faults.into_iter().next() {
        return Err(fault.cause);
    } else if games.next().is_some() {
        return Err("the moves are of more than one game".to_owned());
    }
    let moves = main_line.plies.iter().map(|ply| ply.mv).collect::<Option<_>>();
    moves.ok_or("a null move cannot be played".to_owned())
}

impl PgnGame {
    /// The result, from the tags and from the end of the moves.
    fn settle(&self, ending: Option<Outcome>, may_be_cut_off: bool) -> Result<Outcome, String> {
        let tagged = self.tags.get("Result").and_then(shapes::outcome);
        match (tagged, ending) {
            (Some(Outcome::Known(tagged)), Some(Outcome::Known(ending))) if tagged != ending => {
                Err(format!("the tags give the result {tagged}, and the moves {ending}"))
            }
            (Some(known @ Outcome::Known(_)), Some(_)) | (_, Some(known)) => Ok(known),
            (_, None) if may_be_cut_off && self.lacks_its_end() => {
                Err("the game is cut off: no result (1-0, 0-1, 1/2-1/2 or *) ends it".to_owned())
            }
            (_, None) => Ok(tagged.unwrap_or(Outcome::Unknown)),
        }
    }

    /// Whoever wrote a result in the tags would have ended the moves with it. Pasted moves have neither.
    fn lacks_its_end(&self) -> bool {
        let plies = self.main_line.plies.len();
        let is_whole = self.last_position().count_moves() == 0
            || self.tags.get("PlyCount").is_some_and(|count| count.parse() == Ok(plies));
        !is_whole && (self.tags.get("Result").is_some() || plies == 0 && !self.tags.0.is_empty())
    }
}

struct Player<'a> {
    /// Those that are yet to be played.
    tokens: &'a [(usize, Token)],
    /// How far the written move numbers are ahead of the position's. `None` until the first one.
    offset: Option<i64>,
    /// Of side lines.
    faults: Vec<LineError>,
}

impl Player<'_> {
    /// Reads up to its `)`, or to the end.
    fn variation(&mut self, start: &Position, is_main: bool) -> Result<Variation, LineError> {
        let (mut before, mut position) = (None, start.clone());
        let (mut variation, mut is_move_due) = (Variation::default(), false);
        while let Some((line, token)) = self.tokens.split_off_first() {
            let refuse = |cause: String| LineError::new(*line, cause);
            match token {
                Token::Close => break,
                Token::Comment(text) => variation.last_notes().push(Note::Comment(text.clone())),
                Token::Open => {
                    let notes = self.side_line(*line, before.as_ref());
                    variation.last_notes().extend(notes);
                }
                Token::Word(word) => {
                    let (number, word) = split_number(word);
                    let plies = variation.plies.len();
                    if let Some(number) = number.filter(|_| is_main || plies == 0) {
                        self.check_number(number, &position, plies, is_main).map_err(refuse)?;
                    }
                    is_move_due |= number.is_some();
                    let ply = read_word(word, &position, &mut variation, is_move_due);
                    if let Some(ply) = ply.map_err(refuse)? {
                        let after = ply.play(&position);
                        before = Some(std::mem::replace(&mut position, after));
                        is_move_due = false;
                    }
                }
            }
        }
        Ok(variation)
    }

    /// Reads what follows a `(`. If it cannot be played, its text becomes a comment.
    fn side_line(&mut self, line: usize, before: Option<&Position>) -> Vec<Note> {
        let (tokens, earlier_faults) = (self.tokens, self.faults.len());
        let fault = match (self.variation(&before.cloned().unwrap_or_default(), false), before) {
            // Without a move, the brackets only set off a remark.
            (Ok(inner), _) if inner.plies.is_empty() => return inner.preface,
            (Ok(inner), Some(_)) => return vec![Note::Variation(inner)],
            (Err(fault), Some(_)) => fault,
            (_, None) => LineError::new(line, "it comes before any move"),
        };
        self.faults.truncate(earlier_faults);
        let cause = format!("a side line cannot be played: {}", fault.cause);
        self.faults.push(LineError { cause, ..fault });
        self.tokens = tokens;
        vec![Note::Comment(self.take_text())]
    }

    /// Passes over what follows a `(`, up to its `)`, and writes it all out.
    fn take_text(&mut self) -> String {
        let mut pieces = Vec::new();
        while let Some((_, token)) = self.tokens.split_off_first() {
            pieces.push(match token {
                Token::Close => break,
                Token::Open => self.take_text(),
                Token::Word(word) => shapes::without_braces(word),
                Token::Comment(text) => format!("({})", shapes::without_braces(text)),
            });
        }
        format!("({})", pieces.join(" "))
    }

    /// A number that is too high shows lost moves, and a second 1 another game. In a side line, the
    /// number of the next move shows that it goes on from a move and does not replace it. The rest
    /// are slips.
    fn check_number(
        &mut self,
        MoveNumber { number, is_blacks }: MoveNumber,
        position: &Position,
        plies: usize,
        is_main: bool,
    ) -> Result<(), String> {
        let (number, counted) = (i64::from(number), i64::from(position.fullmoves().get()));
        let offset = self.offset.unwrap_or(number - counted);
        let due = counted + offset;
        let is_wrong = if is_main {
            self.offset = Some(offset);
            number > due || number == 1 && due > 1 && plies > 1
        } else {
            number == due + 1 && !is_blacks && position.turn().is_black()
        };
        if is_wrong {
            Err(format!("move {number} comes where move {due} is due"))
        } else if is_blacks && position.turn().is_white() {
            Err(format!("Black's move {number} comes where White's is due"))
        } else {
            Ok(())
        }
    }
}

/// Adds a move or a glyph to the variation, and returns the move.
fn read_word<'a>(
    word: &str,
    position: &Position,
    variation: &'a mut Variation,
    is_move_due: bool,
) -> Result<Option<&'a Ply>, String> {
    let (bare, glyphs) =
        if meaning(word).is_some() { (word, Vec::new()) } else { split_marks(word) };
    let mut notes: Vec<Note> = glyphs.into_iter().map(Note::Glyph).collect();
    // As a novelty, the `N` of `2. N f3` would leave a pawn's move.
    let mv = match meaning(bare).filter(|&it| it != NOVELTY || !is_move_due) {
        None if bare.is_empty() => return Ok(None),
        Some(mark @ (Meaning::Redundant | Meaning::Glyph(_))) => {
            if let Meaning::Glyph(number) = mark {
                notes.insert(0, Note::Glyph(number));
            }
            variation.last_notes().extend(notes);
            return Ok(None);
        }
        _ if variation.plies.len() == MOST_PLIES => {
            return Err(format!("the game has more than {MOST_PLIES} plies"));
        }
        Some(Meaning::NullMove) if position.in_check() => {
            return Err("a null move is made in check".to_owned());
        }
        Some(Meaning::NullMove) => None,
        _ => Some(position.read_move(bare).map_err(|error| error.to_string())?),
    };
    variation.plies.push(Ply { mv, notes });
    Ok(variation.plies.last())
}
