//! A suite's results, as a table or as JSON.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::{
    app::suite::{Attempt, Problem, Summary},
    engine::bench::Speed,
    formats::LineError,
    text::printable,
};

pub fn id_width(problems: &[Problem]) -> usize {
    let widths = problems.iter().map(|problem| printable(&problem.id).chars().count());
    widths.max().unwrap_or(0).clamp("position".len(), 60)
}

pub fn write_row(
    out: &mut dyn Write,
    attempt: &Attempt,
    width: usize,
    is_first: bool,
) -> io::Result<()> {
    let mut write = |[id, result, mv, depth, nodes, time, goal]: [&str; 7]| {
        writeln!(out, "{id:<width$}  {result:<6}  {mv:<7} {depth:>5} {nodes:>11} {time:>7}  {goal}")
    };
    if is_first {
        write(["position", "result", "move", "depth", "nodes", "ms", "goal"])?;
    }
    let problem = attempt.problem;
    let from = attempt
        .solved_from()
        .map(|from| [from.depth.into(), from.nodes, from.elapsed.as_millis() as u64]);
    let [depth, nodes, time] =
        from.map_or(["-"; 3].map(String::from), |from| from.map(|n| n.to_string()));
    let mut goal = problem.goal();
    if !problem.points.is_empty() {
        goal += &format!(" ({} of {} points)", attempt.points(), problem.most_points());
    }
    let mv = attempt.mv.map_or("(none)".to_owned(), |mv| problem.position.san(mv));
    let result = if attempt.is_solved() { "solved" } else { "missed" };
    write([&printable(&problem.id), result, &mv, &depth, &nodes, &time, &goal])
}

pub fn write_summary(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    writeln!(out, "\ndepth  solved  in all")?;
    let mut in_all = 0;
    for (depth, count) in &summary.solved_at_depth {
        in_all += count;
        writeln!(out, "{depth:>5} {count:>7} {in_all:>7}")?;
    }
    writeln!(out, "\nSolved: {} of {}", summary.solved, summary.total)?;
    if let Some((scored, possible)) = summary.points {
        writeln!(out, "Points: {scored} of {possible}")?;
    }
    let factor = summary
        .branching_factor
        .map_or("too few iterations to tell".to_owned(), |f| format!("{f:.2}"));
    writeln!(out, "Effective branching factor: {factor}")?;
    writeln!(out, "Searched: {}", Speed { nodes: summary.nodes, elapsed: summary.elapsed })
}

pub fn json(summary: &Summary, attempts: &[Attempt], errors: &[LineError]) -> Value {
    let position = |attempt: &Attempt| {
        let (problem, from, mv) = (attempt.problem, attempt.solved_from(), attempt.mv);
        json!({
            "id": problem.id,
            "fen": problem.position.fen(),
            "goal": problem.goal(),
            "solved": attempt.is_solved(),
            "move": mv.map(|mv| problem.position.uci(mv)),
            "san": mv.map(|mv| problem.position.san(mv)),
            "score": attempt.iterations.last().and_then(|last| last.score),
            "points": (!problem.points.is_empty()).then(|| attempt.points()),
            "depth": from.map(|from| from.depth),
            "nodes": from.map(|from| from.nodes),
            "time_ms": from.map(|from| from.elapsed.as_millis() as u64),
        })
    };
    let by_depth =
        summary.solved_at_depth.iter().map(|(depth, n)| json!({ "depth": depth, "solved": n }));
    json!({
        "solved": summary.solved,
        "total": summary.total,
        "points": summary.points.map(|(scored, _)| scored),
        "max_points": summary.points.map(|(_, possible)| possible),
        "solved_by_depth": by_depth.collect::<Value>(),
        "branching_factor": summary.branching_factor,
        "nodes": summary.nodes,
        "time_ms": summary.elapsed.as_millis() as u64,
        "unread_lines": errors.iter().map(|error| error.number).collect::<Value>(),
        "positions": attempts.iter().map(position).collect::<Value>(),
    })
}
