//! A player as the command line gives it: a list of what thinks, its options and its limits.

use std::{ffi::OsStr, io::ErrorKind::NotFound, path::Path, time::Duration};

use anyhow::{Context, Result, bail, ensure};

use super::Args;
use crate::{
    Handle, Limits,
    app::{
        args::load_network,
        player::Player,
        progress::note,
        training::matches::{Brain, Contestant, SWITCHES},
    },
    engine::options::OPTIONS,
    eval::{Evaluation, nnue::NetworkError},
    text::excerpt,
};

const DEFAULT_NODES: u64 = 10_000;

/// Also starts the player once, so that a refused value comes to light before anything is written.
pub fn read(text: &OsStr, args: &Args, handle: &Handle) -> Result<Contestant> {
    let mut player = Contestant::of(Evaluation::default(), Limits::new());
    let (mut source, mut settings) = (None, Vec::new());
    // A file's own name may have commas and equals signs.
    match text.to_str().filter(|_| !Path::new(text).is_file()) {
        None => source = Some(Path::new(text)),
        Some(list) => {
            for part in list.split(',').map(str::trim) {
                match part.split_once('=').filter(|_| !Path::new(part).is_file()) {
                    Some((name, value)) => {
                        set(&mut player, name.trim(), value.trim())?;
                        settings.push(part);
                    }
                    None => ensure!(
                        source.replace(Path::new(part)).is_none(),
                        "it has two evaluations or programs"
                    ),
                }
            }
        }
    }
    if let Some(source) = source {
        player.brain = read_brain(source, args.client.patience())?;
    }
    for (name, _) in &player.options {
        // A tuning build's parameters are not among these: they hold for a whole process.
        let is_known = OPTIONS.iter().any(|(known, _)| known.eq_ignore_ascii_case(name));
        let is_own = matches!(player.brain, Brain::Own(_));
        ensure!(is_known || !is_own, "there is no option {} for one player", excerpt(name));
        if let Some(reason) = idleness(&player, name, source.is_some(), args) {
            bail!("{name} would have no effect, since {reason}");
        }
    }
    choose_limits(&mut player, args);

    let source = source.map(|path| path.display().to_string());
    let name = match (player.start(handle), &player.brain) {
        (Ok(Player::Program(client)), _) => client.name.clone().or(source),
        (Ok(Player::Own(_)), _) => source.map(|source| format!("Derakht {source}")),
        (Err(error), Brain::Program { .. }) => {
            return Err(error).context("it is no Derakht network, and fails as a UCI program");
        }
        (Err(error), Brain::Own(_)) => return Err(error),
    };
    player.name = [&[name.as_deref().unwrap_or("Derakht")], &settings[..]].concat().join(" ");
    Ok(player)
}

fn set(player: &mut Contestant, name: &str, value: &str) -> Result<()> {
    // A line break would end the `setoption` command and begin another.
    ensure!(!value.contains(char::is_control), "a value must not hold control characters");
    let count = |unit| {
        (value.parse().ok().filter(|&count: &u64| count > 0))
            .with_context(|| format!("{} is not a number of {unit}", excerpt(value)))
    };
    let is_repeated = match name.to_lowercase().as_str() {
        "nodes" => player.limits.nodes.replace(count("nodes")?).is_some(),
        "movetime" => {
            player.limits.time.replace(Duration::from_millis(count("milliseconds")?)).is_some()
        }
        _ => {
            let is_repeated = player.option(name).is_some();
            player.options.push((name.to_owned(), value.to_owned()));
            is_repeated
        }
    };
    ensure!(!is_repeated, "{name} is given twice");
    Ok(())
}

/// Whatever is not a network is taken for a program.
fn read_brain(path: &Path, patience: Duration) -> Result<Brain> {
    if path.as_os_str() == "heuristic" {
        return Ok(Brain::Own(Evaluation::Heuristic));
    }
    let error = match load_network(path) {
        Ok(network) => return Ok(Brain::Own(Evaluation::Network(network))),
        Err(error) => error,
    };
    match error.downcast_ref() {
        Some(NetworkError::NotANetwork) => {}
        Some(NetworkError::Io(cause)) if cause.kind() == NotFound => {}
        _ => return Err(error),
    }
    // A bare name would be looked for on the PATH alone.
    let path = if path.is_file() { std::path::absolute(path)? } else { path.to_owned() };
    Ok(Brain::Program { path, patience })
}

/// Why one of the player's options would change nothing, though the engine accepts it.
fn idleness(player: &Contestant, name: &str, has_source: bool, args: &Args) -> Option<String> {
    let is = |names: &[&str]| names.iter().any(|other| other.eq_ignore_ascii_case(name));
    let lacks = |other| player.option(other).is_none();
    if let Some((_, switch)) =
        SWITCHES.iter().find(|(it, switch)| is(&[it]) && !player.has_on(switch))
    {
        return Some(format!("{switch} is off"));
    }
    let is_heuristic =
        player.option("Evaluation").is_some_and(|it| it.eq_ignore_ascii_case("Heuristic"));
    let reason = match player.brain {
        _ if player.option(name).is_some_and(|value| value.eq_ignore_ascii_case("false")) => None,
        _ if is(&["Ponder"]) => Some("nobody ponders in a match"),
        _ if is(&["UCI_Chess960"]) => Some("the positions of --openings decide that"),
        // What another program makes of its other options is its own affair.
        Brain::Program { .. } => None,
        _ if is(&["Move Overhead", "Clear Hash", "UCI_ShowWDL", "UCI_AnalyseMode"]) => {
            Some("it is meant for a GUI")
        }
        _ if is(&["EvalFile", "Evaluation"])
            && (has_source || is_heuristic && !lacks("EvalFile")) =>
        {
            Some("the player would have two evaluations")
        }
        _ if is(&["Skill Level"]) && player.has_on("UCI_LimitStrength") => Some("UCI_Elo decides"),
        _ if is(&["OwnBook"]) && lacks("BookFile") => Some("there is no BookFile"),
        _ if is(&["BookFile"]) && args.openings.is_none() => {
            Some("no book covers random openings: give --openings")
        }
        _ if is(&["SyzygyProbeLimit"]) && lacks("SyzygyPath") => Some("there is no SyzygyPath"),
        _ if player.is_level()
            && (is(&["SyzygyPath"]) || is(&["Threads"]) && threads(player) > 1) =>
        {
            Some("a level plays on one thread and without tablebases")
        }
        _ => None,
    };
    reason.map(str::to_owned)
}

/// A player's own limits take the place of the match's. The default would cut a strong level short.
fn choose_limits(player: &mut Contestant, args: &Args) {
    let time = args.movetime.map(|milliseconds| Duration::from_millis(milliseconds.into()));
    let of_match = Limits { nodes: args.nodes, time, ..Limits::new() };
    let is_own_level = player.is_level() && matches!(player.brain, Brain::Own(_));
    let default = if is_own_level { Limits::new() } else { Limits::new().nodes(DEFAULT_NODES) };
    let given = [player.limits, of_match].into_iter().find(|&limits| limits != Limits::new());
    player.limits = given.unwrap_or(default);
    if player.is_level() && player.limits != Limits::new() {
        note(
            "A level is held to the limit on nodes or time too, so a strong one may play below it.",
        );
    }
}

pub fn threads(player: &Contestant) -> usize {
    player.option("Threads").and_then(|count| count.parse().ok()).unwrap_or(1)
}
