//! A position on the command line: a FEN, the start or a place in a file, and moves from there.

use std::{
    ops::ControlFlow::{Break, Continue},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use clap::value_parser;

use super::{read_moves, read_position};
use crate::{
    app::{
        files::{STANDARD_INPUT, Unread, for_each_entry},
        progress::note,
    },
    chess::{Move, Position},
    formats::pgn::PgnGame,
};

#[derive(clap::Args)]
pub struct PositionArgs {
    /// A FEN, quoted or not, moves from the start, or a file of games or positions [default: the start position]
    #[arg(value_name = "FEN_OR_FILE")]
    words: Vec<PathBuf>,
    /// Which game or position of the file to take [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Take the position before this move: 23 is White's, and 23b Black's [default: the last position]
    #[arg(long, value_name = "MOVE", value_parser = move_number)]
    at: Option<String>,
    /// Moves to play first, in SAN or UCI notation
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    moves: Vec<String>,
}

/// As [`Position::move_number`] writes it.
fn move_number(text: &str) -> Result<String, &'static str> {
    let side = text.trim_start_matches(|c: char| c.is_ascii_digit());
    match (text[..text.len() - side.len()].parse::<u32>(), side) {
        (Ok(number), "" | "." | "w") => Ok(format!("{number}.")),
        (Ok(number), "..." | "b") => Ok(format!("{number}...")),
        _ => Err("it must be a move's number, such as 23, or 23b for Black's"),
    }
}

impl PositionArgs {
    /// A start, and the moves from it to the position, which count towards a repetition.
    pub fn read(&self) -> Result<(Position, Vec<Move>)> {
        if let Some(path) = self.file() {
            return self.in_game(&self.find_game(path)?);
        }
        ensure!(self.game.is_none() && self.at.is_none(), "--game and --at need a file");
        self.play_on(read_words(&self.text())?)
    }

    /// A name that is not found is still a file's if it has an extension, unless it reads as moves.
    pub fn file(&self) -> Option<&Path> {
        let is_misspelt = |word: &Path| word.extension().is_some() && !is_like_moves(&self.text());
        match &self.words[..] {
            [word] if word == STANDARD_INPUT => Some(word),
            [word] if word != "startpos" && (word.exists() || is_misspelt(word)) => Some(word),
            _ => None,
        }
    }

    fn text(&self) -> String {
        self.words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
    }

    fn play_on(&self, (start, mut moves): (Position, Vec<Move>)) -> Result<(Position, Vec<Move>)> {
        moves.extend(read_moves(&start.after_line(&moves), &self.moves.join(" "))?);
        Ok((start, moves))
    }

    fn find_game(&self, path: &Path) -> Result<PgnGame> {
        let (wanted, mut count, mut found) = (self.game.unwrap_or(1), 0, None);
        // Unless one was chosen, it must not go unsaid that there are others.
        let last = self.game.unwrap_or(2);
        let _ = for_each_entry(path, |entry| {
            count = entry.number;
            if count == wanted {
                found = Some(entry);
            }
            if count == last { Break(()) } else { Continue(()) }
        })?;
        let name = path.display();
        if count > wanted {
            note(format_args!(
                "This is the first of several in {name}: --game N takes another, and analyse --all each."
            ));
        }
        let lacking = || format!("{name} has no game {wanted}: it holds {count}");
        let (mut warnings, mut unread) = (Vec::new(), Unread::new("games"));
        let game = found.with_context(lacking)?.read(&mut warnings);
        let game = game.with_context(|| name.to_string())?;
        warnings.into_iter().for_each(|warning| unread.warn(path, warning));
        Ok(game)
    }

    /// As [`Self::read`], in one of the file's games.
    pub fn in_game(&self, game: &PgnGame) -> Result<(Position, Vec<Move>)> {
        let mut positions: Vec<Position> = game.positions().collect();
        if let Some(at) = &self.at {
            let [first, last] =
                [0, positions.len() - 1].map(|index| positions[index].move_number());
            let index = (positions.iter().position(|position| position.move_number() == *at))
                .with_context(|| {
                    format!("the game runs from {first} to {last} and has no move {at}")
                })?;
            positions.truncate(index + 1);
        }
        let plies = &game.main_line.plies[..positions.len() - 1];
        let start = plies.iter().rposition(|ply| ply.mv.is_none()).map_or(0, |null| null + 1);
        let moves = plies[start..].iter().filter_map(|ply| ply.mv).collect();
        self.play_on((positions.swap_remove(start), moves))
    }
}

/// `1.e4` is a move, and `1.pgn` is not.
fn is_like_moves(text: &str) -> bool {
    text.contains(' ') && text.starts_with("1.") || read_words(text).is_ok()
}

/// A FEN or `startpos`, and moves as UCI gives them after it; or moves alone.
fn read_words(text: &str) -> Result<(Position, Vec<Move>)> {
    let (first, rest) = text.trim().split_once(' ').unwrap_or((text, ""));
    let (fen, moves) = match text.split_once(" moves ") {
        Some(parts) => parts,
        None if first == "startpos" => (first, rest),
        None if first.contains('/') => (text, ""),
        None => ("", text),
    };
    let start = read_position(fen)?;
    let moves = read_moves(&start, moves)?;
    Ok((start, moves))
}
