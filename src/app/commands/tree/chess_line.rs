//! `--line` in chess, where a tree has some branches that are not moves.

use anyhow::{Context, Result, bail};

use crate::{app::args::read_moves, chess::Position};

/// The names of the branches, as a drawing has them.
pub fn read(start: &Position, text: &str) -> Result<Vec<String>> {
    let words: Vec<_> = text.split_whitespace().collect();
    let is_move = |word: &&&str| !["pass", "again", "without", "stand"].contains(word);
    let (moves, rest) = words.split_at(words.iter().take_while(is_move).count());
    let moves = read_moves(start, &moves.join(" "))?;
    let mut names: Vec<_> = start.along(&moves).map(|(position, mv)| position.san(mv)).collect();
    let mut position = start.after_line(&moves);
    let (name, rest) = match rest {
        [] => return Ok(names),
        ["again", rest @ ..] => ("again".to_owned(), rest),
        ["stand", "pat", rest @ ..] => ("stand pat".to_owned(), rest),
        ["pass", rest @ ..] => {
            position = position.after_passing().context("--line cannot pass in check")?;
            ("pass".to_owned(), rest)
        }
        ["without", mv, rest @ ..] => (format!("without {}", read(&position, mv)?.concat()), rest),
        [word, ..] => bail!("{word} in --line is not a legal move"),
    };
    names.push(name);
    names.extend(read(&position, &rest.join(" "))?);
    Ok(names)
}
