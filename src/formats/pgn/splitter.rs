//! Finds where games begin and end, so that a fault in one leaves the next readable.

use std::{collections::VecDeque, fmt::Display, iter, mem};

use super::{
    GameText,
    ahead::Ahead,
    is_title,
    shapes::{self, opens_with_first_move, opens_with_move},
    tags::split_tag,
    text::Token,
};
use crate::{
    chess::spellings::{self, Meaning, is_like_a_move, is_space, split_number, split_word},
    formats::{LineError, TextLine},
    text::excerpt,
};

const UNCLOSED_COMMENT: &str = "a { is never closed";
const MOST_LINES_OF_A_TAG: usize = 8;

pub struct Splitter<L> {
    lines: Ahead<L>,
    /// A line may hold several games.
    finished: VecDeque<GameText>,
    game: GameText,
    /// The line of a `{` that is still open, and the text since.
    comment: Option<(usize, String)>,
    /// Whether the last line was blank, a title or ended with a result, as before a new game.
    is_after_gap: bool,
    /// Whether a game so far has had its result only in its tags.
    omits_results: bool,
    pub(super) may_have_titles: bool,
}

impl<L: Iterator<Item = Result<TextLine, LineError>>> Iterator for Splitter<L> {
    type Item = GameText;

    fn next(&mut self) -> Option<GameText> {
        while self.finished.is_empty() {
            match self.lines.next() {
                Some(Ok(line)) => self.read_line(&line),
                Some(Err(LineError { number, cause })) => self.read_unreadable(number, cause),
                None => {
                    // A broadcast ends none of the games that are still being played.
                    let is_running =
                        self.omits_results && self.game.tags.get("Result") == Some("*");
                    self.game.may_be_cut_off = !is_running;
                    self.finish_game();
                    break;
                }
            }
        }
        self.finished.pop_front()
    }
}

impl<L: Iterator<Item = Result<TextLine, LineError>>> Splitter<L> {
    pub fn new(lines: L) -> Self {
        Self {
            lines: Ahead::new(lines),
            finished: VecDeque::new(),
            game: GameText::default(),
            comment: None,
            is_after_gap: true,
            omits_results: false,
            may_have_titles: true,
        }
    }

    fn finish_game(&mut self) {
        if let Some((line, _)) = self.comment.take() {
            self.game.fail(line, UNCLOSED_COMMENT);
        }
        self.omits_results |= self.game.outcome.is_none() && self.game.tags.get("Result").is_some();
        self.finished.extend(mem::take(&mut self.game).finish());
    }

    fn read_unreadable(&mut self, line: usize, cause: impl Display) {
        if self.game.outcome.is_some() {
            self.finish_game();
        }
        self.game.fail(line, cause);
    }

    fn read_line(&mut self, TextLine { number, text }: &TextLine) {
        // An unclosed comment must not swallow the games after it.
        if self.comment.is_some() && self.is_after_gap && split_tag(text).is_some() {
            let mut signs = iter::once(&text[..]).chain(self.lines.peek()).flat_map(str::chars);
            let next_brace = signs.find(|sign| matches!(sign, '{' | '}'));
            drop(signs);
            if next_brace != Some('}') {
                self.finish_game();
            }
        }
        let is_among_moves = self.game.has_moves && self.game.outcome.is_none();
        let is_escaped = text.starts_with('%') || text.starts_with('#') && !is_among_moves;
        let (mut rest, is_blank) = match self.comment {
            Some(_) => (self.read_comment(text), text.is_empty()),
            None if is_escaped => return,
            None => {
                let rest = self.begin_line(*number, text);
                (rest, rest.is_empty() && !shapes::is_part_of_tag(text))
            }
        };
        while !rest.is_empty() {
            let token = rest.trim_start_matches(is_space);
            rest = match token.strip_prefix(';') {
                Some(after) => {
                    self.read_semicolon(*number, after, !text.starts_with(';') && token == rest)
                }
                None if token.is_empty() => break,
                None => self.read_token(*number, token),
            };
            self.is_after_gap = false;
        }
        if !is_blank && text.contains(char::REPLACEMENT_CHARACTER) {
            self.game.warn(*number, "a character is damaged, or in another encoding than the file");
        }
        let last_word = text.rsplit([' ', '{']).next().unwrap_or_default();
        self.is_after_gap = is_blank || shapes::outcome(last_word).is_some();
    }

    /// Does what only the start of a line can ask for, and returns the line without its title.
    fn begin_line<'a>(&mut self, line: usize, text: &'a str) -> &'a str {
        if text.is_empty() || text.starts_with([';', '[', '{']) || !self.may_have_titles {
            return text;
        }
        let is_end = |&(at, sign): &(usize, &str)| sign == "{" || split_tag(&text[at..]).is_some();
        let end = text.match_indices(['{', '[']).find(is_end).map_or(text.len(), |(at, _)| at);
        let (head, rest) = text.split_at(end);
        if shapes::is_part_of_tag(head) {
            self.read_unreadable(line, format_args!("{} is not a tag", excerpt(head)));
            return rest;
        } else if opens_with_move(head) {
            if self.is_after_gap && opens_with_first_move(head) && self.game.is_past_first_move() {
                self.finish_game();
            }
            return text;
        }
        let is_between_games =
            self.game.outcome.is_some() || !self.game.has_moves && self.game.tags.0.is_empty();
        match is_title(head) && (is_between_games || rest.is_empty() && self.heads_a_game(head)) {
            true => rest,
            false => text,
        }
    }

    /// Within a game that has no result yet, only what follows can tell a title from damage.
    fn heads_a_game(&mut self, title: &str) -> bool {
        let is_of_this_game = self.game.open_variations > 0
            || split_number(split_word(title).0).0.is_some()
            || shapes::is_only_moves(title)
            || self.game.tags.get("Result") == Some(title);
        // Right below moves, it may be their damaged end, unless other moves begin right below it.
        let is_apart = self.is_after_gap;
        let begins_game =
            |text: &str| is_apart && split_tag(text).is_some() || opens_with_first_move(text);
        let is_passed = |text: &str| is_title(text) && (is_apart || !text.is_empty());
        let next = self.lines.peek().find(|text| begins_game(text) || !is_passed(text));
        !is_of_this_game && next.map_or(is_apart, begins_game)
    }

    /// Reads one token, and returns what follows it. So do the next four.
    fn read_token<'a>(&mut self, line: usize, text: &'a str) -> &'a str {
        match text.as_bytes()[0] {
            b'(' | b'[' if let Some((note, rest)) = shapes::split_bare_note(text) => {
                if opens_with_move(&note[1..note.len() - 1]) {
                    self.game.warn(line, "a side line in square brackets is kept as a comment");
                }
                self.game.push(line, Token::Comment(note.to_owned()), note.len());
                return rest;
            }
            b'[' => return self.read_tag(line, text),
            b'{' => {
                self.comment = Some((line, String::new()));
                return self.read_comment(&text[1..]);
            }
            b'(' if self.game.outcome.is_none() => self.game.open_variation(line),
            b')' if self.game.open_variations > 0 => {
                self.game.open_variations -= 1;
                self.game.push(line, Token::Close, 0);
            }
            b',' => {}
            _ => return self.read_word(line, text),
        }
        &text[1..]
    }

    /// In PGN it begins a comment, but people also part their moves with it: `1. e4 e5; 2. Nf3`.
    fn read_semicolon<'a>(&mut self, line: usize, text: &'a str, ends_a_word: bool) -> &'a str {
        let part = text.split([';', '{']).next().unwrap_or_default();
        if opens_with_move(part) {
            match (ends_a_word, shapes::is_only_moves(part)) {
                (true, true) => return text,
                (false, false) => {}
                _ => self
                    .game
                    .warn(line, format_args!("the ; makes a comment of {}", excerpt(text.trim()))),
            }
        }
        if !text.is_empty() {
            self.game.push(line, Token::Comment(shapes::without_braces(text.trim())), text.len());
        }
        ""
    }

    fn read_tag<'a>(&mut self, line: usize, text: &'a str) -> &'a str {
        let Some(((name, value), rest)) =
            split_tag(text).or_else(|| Some((self.join_tag(text)?, "")))
        else {
            self.read_unreadable(line, format_args!("{} is not a tag", excerpt(text)));
            return "";
        };
        let game = &mut self.game;
        let is_repeated = game.tags.get(&name).is_some();
        // What is left of a broken tag may look like moves.
        let is_in_broken_head =
            game.fault.is_some() && game.outcome.is_none() && !self.is_after_gap && !is_repeated;
        let is_after_stray_text = game.fault.is_some() && game.tags.0.is_empty() && name == "Event";
        if game.has_moves && !is_in_broken_head
            || self.is_after_gap && (is_repeated || is_after_stray_text)
        {
            self.finish_game();
        } else if let Some(next) = game.split_off_head(&name) {
            self.finish_game();
            self.game = next;
        } else if is_repeated && name == "Event" {
            self.finish_game();
        }
        self.game.add_tag(line, name, value, self.is_after_gap);
        rest
    }

    /// A tag that a mail program or an editor has wrapped. Its further lines are taken.
    fn join_tag(&mut self, text: &str) -> Option<(String, String)> {
        let mut joined = text.to_owned();
        let (tag, count) = (self.lines.peek().take(MOST_LINES_OF_A_TAG))
            .take_while(|next| !next.starts_with('['))
            .zip(1..)
            .find_map(|(next, count)| {
                joined.extend([
                    if next.is_empty() || next.starts_with('"') { "" } else { " " },
                    next,
                ]);
                split_tag(&joined).filter(|(_, rest)| rest.is_empty()).map(|(tag, _)| (tag, count))
            })?;
        self.lines.nth(count - 1);
        Some(tag)
    }

    fn read_comment<'a>(&mut self, mut text: &'a str) -> &'a str {
        let (line, mut comment) = self.comment.take().unwrap_or_default();
        loop {
            let (inside, rest) = text.split_once('}').map_or((text, None), |(a, b)| (a, Some(b)));
            if self.game.has_room(line, inside.len()) {
                comment.extend([inside, if rest.is_none() { "\n" } else { "" }]);
            }
            let Some(rest) = rest else {
                self.comment = Some((line, comment));
                return "";
            };
            match comment.rfind('{') {
                // Other programs end a comment at its first `}`, so the inner pair is changed.
                Some(inner) if self.has_spare_brace(rest) => {
                    comment.replace_range(inner..=inner, "(");
                    comment.push(')');
                    text = rest;
                    continue;
                }
                // The `}` belongs to a later comment.
                Some(inner) if spellings::words(&comment[..inner]).any(is_like_a_move) => {
                    self.game.fail(line, UNCLOSED_COMMENT);
                }
                _ => self.game.push(line, Token::Comment(comment.trim().to_owned()), 0),
            }
            return rest;
        }
    }

    /// Whether a `}` that nothing opens comes before the next game.
    fn has_spare_brace(&mut self, text: &str) -> bool {
        let lines = self.lines.peek().take_while(|line| split_tag(line).is_none());
        let mut is_open = false;
        iter::once(text)
            .chain(lines)
            .flat_map(|line| line.matches(['{', '}']))
            .any(|brace| !mem::replace(&mut is_open, brace == "{") && brace == "}")
    }

    fn read_word<'a>(&mut self, line: usize, text: &'a str) -> &'a str {
        let (word, mut rest) = split_word(text);
        let (meaning, (number, unnumbered)) = (spellings::meaning(word), split_number(word));
        let outcome = meaning.and_then(Meaning::outcome);
        if self.game.outcome.is_some() {
            if outcome == self.game.outcome {
                return rest;
            } else if line > self.game.last_line || number.is_some_and(|it| it.number == 1) {
                self.finish_game();
            } else if is_title(text) && !text.contains(['{', '[']) {
                self.game.push(line, Token::Comment(shapes::without_braces(text)), text.len());
                return "";
            } else {
                self.game.fail(line, format_args!("{} follows the result", excerpt(word)));
            }
        }
        if number.is_some() && unnumbered.is_empty() && self.game.open_variations == 0 {
            rest = rest.strip_prefix(')').unwrap_or(rest);
        }
        let is_note = match meaning {
            Some(Meaning::Ending(_)) => self.game.open_variations > 0,
            Some(meaning) => meaning == Meaning::Remark,
            None => word.contains(':') && shapes::is_reading(word),
        };
        if is_note {
            self.game.push(line, Token::Comment(word.to_owned()), word.len());
        } else if outcome.is_some() {
            (self.game.outcome, self.game.has_moves, self.game.last_line) = (outcome, true, line);
        } else {
            self.game.push(line, Token::Word(word.to_owned()), word.len());
        }
        rest
    }
}
