//! `derakht tree`

use std::{io::Write, time::Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{
    common::stop_on_interrupt,
    tree_games::{GameName, name_of, read_game},
    tree_search::{Algorithm, Supervisor, solve},
};
use crate::{
    chess::{Game, Position},
    engine::{Engine, Request},
    game_tree::{
        self, Chess, Ordered, ThreePlayer, TicTacToe, drawing::Recorder, games::Shown,
        watch::Counting,
    },
    search::{Limits, Signals},
};

const DEFAULT_DEPTH: u32 = 4;
const MAX_DEPTH: i64 = 64;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Dot,
    Svg,
}

/// Search a game tree with one of the classic algorithms, and draw it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  derakht tree tic-tac-toe XOX/.O./.X. --draw svg > tree.svg\n  derakht tree chess --depth 4 --compare"
)]
pub struct Args {
    game: GameName,
    /// A FEN, or rows such as X.O/.X./... [default: the start]
    position: Vec<String>,
    /// Plies to look ahead [default: to the end of tic-tac-toe, and otherwise 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=MAX_DEPTH))]
    depth: Option<u32>,
    /// [default: alpha-beta for two players, max-n for three]
    #[arg(long)]
    algorithm: Option<Algorithm>,
    /// In chess, play out the captures before judging a leaf
    #[arg(long)]
    quiescence: bool,
    /// Draw the searched tree
    #[arg(long, value_name = "FORMAT", conflicts_with_all = ["json", "compare"])]
    draw: Option<Format>,
    /// Draw only as many whole levels as fit in this many nodes
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(2..=100_000))]
    max_nodes: u32,
    /// For each depth, show how many leaves each algorithm visits
    #[arg(long, conflicts_with = "algorithm")]
    compare: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    ensure!(!args.quiescence || args.game == GameName::Chess, "--quiescence applies only to chess");
    match args.game {
        GameName::TicTacToe => run_game(args, &read_game::<TicTacToe>(&args.position)?, None, out),
        GameName::ThreePlayer => {
            run_game(args, &read_game::<ThreePlayer>(&args.position)?, None, out)
        }
        GameName::Chess => {
            let game = read_game::<Chess>(&args.position)?.with_quiescence(args.quiescence);
            run_game(args, &game, Some(game.position()), out)
        }
    }
}

fn run_game<G: Shown>(
    args: &Args,
    game: &G,
    chess: Option<&Position>,
    out: &mut dyn Write,
) -> Result<()> {
    let default_depth =
        if args.game == GameName::TicTacToe { G::LONGEST_GAME } else { DEFAULT_DEPTH };
    let depth = args.depth.unwrap_or(default_depth).min(G::LONGEST_GAME);
    let is_for_two = G::PLAYERS == 2;
    let algorithm =
        args.algorithm.unwrap_or(if is_for_two { Algorithm::AlphaBeta } else { Algorithm::MaxN });
    ensure!(
        is_for_two || !args.compare,
        "--compare needs a game for two players, since alpha-beta does"
    );
    ensure!(
        is_for_two || algorithm == Algorithm::MaxN,
        "{} needs a zero-sum game for two players: use --algorithm max-n",
        name_of(algorithm)
    );
    let signals = &*stop_on_interrupt()?;
    if args.compare {
        return compare(args, game, chess, depth, signals, out);
    }

    let recorder = args.draw.map(|_| Recorder::new(args.max_nodes as usize));
    let mut watcher = Counting::new((Supervisor::new(signals), recorder));
    let solution = solve(game, depth, algorithm, &mut watcher)?;
    let (supervisor, recorder) = watcher.inner;
    drop(supervisor);
    let (mut position, mut names) = (game.clone(), Vec::new());
    for mv in &solution.line {
        names.push(position.name(mv));
        position = position.play(mv);
    }
    let values = solution.value.iter().zip(G::PLAYER_NAMES);
    let values: Vec<_> =
        values.map(|(&value, name)| format!("{} for {name}", G::value_name(value))).collect();

    if let Some((format, recorder)) = args.draw.zip(recorder) {
        let extent =
            if depth == G::LONGEST_GAME { "the end".to_owned() } else { format!("depth {depth}") };
        let quiescence = if args.quiescence { " with quiescence" } else { "" };
        let whose = if algorithm == Algorithm::Negamax {
            " (each node's value is its mover's)"
        } else {
            ""
        };
        let title =
            format!("{} to {extent}{quiescence}: {}{whose}", name_of(algorithm), values.join(", "));
        let picture = recorder.into_picture(title, &names, solution.nodes);
        let drawing = match format {
            Format::Text => picture.to_text(),
            Format::Dot => picture.to_dot(),
            Format::Svg => picture.to_svg(),
        };
        write!(out, "{drawing}")?;
    } else if args.json {
        let result = json!({
            "game": name_of(args.game),
            "algorithm": name_of(algorithm),
            "depth": depth,
            "value": if algorithm == Algorithm::MaxN { json!(solution.value) } else { json!(solution.value[0]) },
            "line": solution.line.iter().map(ToString::to_string).collect::<Value>(),
            "nodes": solution.nodes,
            "leaves": solution.leaves,
        });
        writeln!(out, "{result:#}")?;
    } else {
        let line = if names.is_empty() { "(none)".to_owned() } else { names.join(" ") };
        writeln!(out, "Value: {}\nBest line: {line}", values.join(", "))?;
        writeln!(out, "Nodes: {}\nLeaves: {}", solution.nodes, solution.leaves)?;
    }
    Ok(())
}

fn compare<G: Shown>(
    args: &Args,
    game: &G,
    chess: Option<&Position>,
    last_depth: u32,
    signals: &Signals,
    out: &mut dyn Write,
) -> Result<()> {
    fn leaves(
        game: &impl game_tree::Game,
        depth: u32,
        algorithm: Algorithm,
        signals: &Signals,
    ) -> Result<u64> {
        Ok(solve(game, depth, algorithm, &mut Counting::new(Supervisor::new(signals)))?.leaves)
    }
    let mut rows = Vec::new();
    for depth in 1..=last_depth {
        let all = leaves(game, depth, Algorithm::Minimax, signals)?;
        // Knuth and Moore's minimal tree, for the branching factor that gives as many leaves.
        let power = |plies: u32| (all as f64).powf(f64::from(plies) / f64::from(depth));
        let mut row = vec![
            ("depth", u64::from(depth)),
            ("minimax", all),
            ("alpha_beta", leaves(game, depth, Algorithm::AlphaBeta, signals)?),
            ("ordered", leaves(&Ordered(game.clone()), depth, Algorithm::AlphaBeta, signals)?),
            ("best_case", (power(depth.div_ceil(2)) + power(depth / 2) - 1.0).round() as u64),
        ];
        if let Some(position) = chess {
            row.push(("engine_nodes", engine_nodes(position, depth, signals)?));
        }
        if args.json {
            rows.push(Value::from_iter(row));
            continue;
        }
        if depth == 1 {
            writeln!(
                out,
                "Leaves visited. The best case is about b^(d/2), for b moves at each of d plies.\n"
            )?;
            let heading = |(name, _): &(&str, u64)| {
                format!("{:>13}", name.replace("a_b", "a-b").replace('_', " "))
            };
            writeln!(out, "{}", &row.iter().map(heading).collect::<String>()[8..])?;
        }
        writeln!(
            out,
            "{}",
            &row.iter().map(|(_, count)| format!("{count:>13}")).collect::<String>()[8..]
        )?;
    }
    if args.json {
        writeln!(out, "{:#}", json!({ "game": name_of(args.game), "depths": rows }))?;
    }
    Ok(())
}

fn engine_nodes(position: &Position, depth: u32, signals: &Signals) -> Result<u64> {
    let limits = Limits { depth: Some(depth), ..Limits::default() };
    let (game, started) = (Game::new(position.clone()), Instant::now());
    let nodes =
        Engine::new()?.search(Request::new(&game, limits, signals, &started), &mut ()).nodes;
    ensure!(!signals.is_stopped(), "interrupted");
    Ok(nodes)
}
