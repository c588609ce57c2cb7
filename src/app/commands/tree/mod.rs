mod chess_line;
mod classic;
mod compare;
mod engine;
mod finding;
mod onlooker;
mod values;
mod values_text;

use std::{io::Write, str::FromStr};

use anyhow::{Context, Result, ensure};

use crate::{
    app::drawing::{Countable, Picture, Selection, Shown},
    game_tree::{Chess, PositionError, ThreePlayer, TicTacToe},
    text::excerpt,
};
use values::Values;

const DEFAULT_DEPTH: u32 = 4;
const MAX_DEPTH: i64 = 64;
const DEFAULT_NODES: u32 = 200;
/// A page folds its branches, so it has room for more.
const DEFAULT_PAGE_NODES: u32 = 3000;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum GameName {
    TicTacToe,
    /// Three in a row for X, O and Y, on a 4 by 4 board
    ThreePlayer,
    Chess,
    /// A textbook's tree, given by the values of its leaves
    Values,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Algorithm {
    Minimax,
    Negamax,
    AlphaBeta,
    /// Alpha-beta with the most promising moves first
    Ordered,
    MaxN,
    /// Derakht's own search, for chess
    Engine,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Dot,
    Svg,
    /// A page that steps through the search
    Html,
}

/// Search a game tree with a classic algorithm or with the engine's, and draw it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  derakht tree values \"((3,12,8),(2,4,6),(14,5,2))\" --draw text
  derakht tree tic-tac-toe XOX/.O./.X. --draw svg > tree.svg
  derakht tree chess --depth 4 --compare
  derakht tree chess --algorithm engine --depth 8 --draw html > tree.html")]
pub struct Args {
    game: GameName,
    /// A FEN, rows such as X.O/.X./..., or values such as "((3,12),(2,4))" [default: the start]
    position: Vec<String>,
    /// Plies to look ahead [default: to the end of tic-tac-toe and of values, and otherwise 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=MAX_DEPTH))]
    depth: Option<u32>,
    /// [default: alpha-beta for a zero-sum game of two players, and otherwise max-n]
    #[arg(long)]
    algorithm: Option<Algorithm>,
    /// In chess, play out the captures before judging a leaf
    #[arg(long)]
    quiescence: bool,
    /// Draw the searched tree
    #[arg(long, value_name = "FORMAT", conflicts_with_all = ["json", "compare"])]
    draw: Option<Format>,
    /// Draw only these moves, and what lies under them
    #[arg(long, value_name = "MOVE", num_args = 1.., requires = "draw")]
    line: Vec<String>,
    /// Draw at most this many nodes [default: 200, 3000 in html, and in svg what fits a slide]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=100_000))]
    max_nodes: Option<u32>,
    /// For each depth, show how many leaves each algorithm visits
    #[arg(long, conflicts_with = "algorithm")]
    compare: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// What is to be searched.
struct Problem<G> {
    game: G,
    depth: u32,
    /// Whether no game goes on past that depth.
    reaches_end: bool,
    is_zero_sum: bool,
    /// The names of the moves of `--line`.
    line: Vec<String>,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let (is_chess, is_engine) =
        (args.game == GameName::Chess, args.algorithm == Some(Algorithm::Engine));
    ensure!(is_chess || !args.quiescence, "--quiescence applies only to chess");
    ensure!(is_chess || !is_engine, "--algorithm engine applies only to chess");
    match args.game {
        GameName::TicTacToe => classic::run(args, &args.in_a_row::<TicTacToe>(u32::MAX)?, out),
        GameName::ThreePlayer => {
            classic::run(args, &args.in_a_row::<ThreePlayer>(DEFAULT_DEPTH)?, out)
        }
        GameName::Values => classic::run(args, &args.values()?, out),
        GameName::Chess if is_engine => engine::run(args, &args.chess()?, out),
        GameName::Chess => classic::run(args, &args.chess()?, out),
    }
}

impl Args {
    fn problem<G>(&self, default_depth: u32) -> Result<Problem<G>>
    where
        G: Countable + FromStr<Err = PositionError>,
    {
        let game = match self.position.join(" ").trim() {
            "" | "startpos" => G::default(),
            text => text.parse()?,
        };
        let depth = self.depth.unwrap_or(default_depth).min(G::LONGEST_GAME);
        let (reaches_end, is_zero_sum) = (depth == G::LONGEST_GAME, G::PLAYERS == 2);
        Ok(Problem { game, depth, reaches_end, is_zero_sum, line: Vec::new() })
    }

    fn in_a_row<G>(&self, default_depth: u32) -> Result<Problem<G>>
    where
        G: Countable + FromStr<Err = PositionError>,
    {
        let problem = self.problem(default_depth)?;
        Ok(Problem { line: self.line_in(&problem.game)?, ..problem })
    }

    fn chess(&self) -> Result<Problem<Chess>> {
        let problem = self.problem::<Chess>(DEFAULT_DEPTH)?;
        let line = chess_line::read(&problem.game.position, &self.line.join(" "))?;
        Ok(Problem { game: problem.game.with_quiescence(self.quiescence), line, ..problem })
    }

    fn values(&self) -> Result<Problem<Values>> {
        ensure!(!self.position.is_empty(), "values needs a tree, such as \"((3,12),(2,4))\"");
        let game = Values::read(&self.position.join(" "), self.algorithm == Some(Algorithm::MaxN))?;
        let (depth, is_zero_sum) = (game.height(), game.is_zero_sum());
        ensure!(
            self.depth.is_none_or(|given| given >= depth),
            "only the leaves have values, so --depth must be at least {depth}"
        );
        Ok(Problem { line: self.line_in(&game)?, game, depth, reaches_end: true, is_zero_sum })
    }

    fn line_in(&self, start: &impl Shown) -> Result<Vec<String>> {
        let (words, mut game) = (self.line.join(" ").to_lowercase(), start.clone());
        let play = |word: &str| {
            let mv = game.moves().into_iter().find(|mv| game.name(mv) == word);
            let illegal = || format!("{} in --line is not a legal move", excerpt(word));
            game = game.play(&mv.with_context(illegal)?);
            Ok(word.to_owned())
        };
        words.split_whitespace().map(play).collect()
    }

    fn selection(&self, line: &[String]) -> Selection {
        let default =
            if self.draw == Some(Format::Html) { DEFAULT_PAGE_NODES } else { DEFAULT_NODES };
        Selection { max_nodes: self.max_nodes.unwrap_or(default) as usize, line: line.to_vec() }
    }

    fn drawing(&self, format: Format, mut picture: Picture) -> String {
        if format == Format::Svg && self.max_nodes.is_none() {
            picture.fit_slide();
        }
        match format {
            Format::Text => picture.to_text(),
            Format::Dot => picture.to_dot(),
            Format::Svg => picture.to_svg(),
            Format::Html => picture.into_html(),
        }
    }
}
