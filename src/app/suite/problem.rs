//! A test position, and what counts as solving it.

use crate::{
    Score,
    chess::{
        Move, Position,
        spellings::{self, Meaning, NOVELTY, split_marks, split_number},
    },
    formats::{
        LineError, TextLine,
        epd::{Operation, Record},
    },
    text::excerpt,
};

pub struct Problem {
    pub id: String,
    pub position: Position,
    /// If there are any, the move must be one of them.
    pub best: Vec<Move>,
    pub avoided: Vec<Move>,
    /// The score must be a mate in at most this many moves; if negative, a mate against the mover.
    pub mate: Option<i32>,
    /// The Strategic Test Suite's points for moves.
    pub points: Vec<(Move, u32)>,
}

impl Problem {
    pub fn parse(line: &TextLine) -> Result<Self, LineError> {
        let record = Record::split(&line.text);
        let position = record.position().map_err(|error| line.error(error))?;
        let mut problem = Self {
            id: record.id().unwrap_or_else(|| format!("line {}", line.number)),
            points: read_points(&record, &position).map_err(|cause| line.error(cause))?,
            position,
            best: Vec::new(),
            avoided: Vec::new(),
            mate: None,
        };
        for operation in &record.operations {
            let may_be_prose = problem.has_goal() && reads_as_prose(operation);
            match problem.apply(operation) {
                Err(cause) if !may_be_prose => return Err(line.error(cause)),
                _ => {}
            }
        }
        if !problem.has_goal() {
            let most = problem.most_points();
            problem.best.extend(problem.points.iter().filter(|p| p.1 == most).map(|p| p.0));
        }
        match problem.has_goal() {
            true if problem.position.count_moves() == 0 => {
                Err(line.error("there is no legal move"))
            }
            true => Ok(problem),
            false => Err(line.error("there is no bm, am or dm to test")),
        }
    }

    fn has_goal(&self) -> bool {
        !self.best.is_empty() || !self.avoided.is_empty() || self.mate.is_some()
    }

    fn apply(&mut self, Operation { code, operands, .. }: &Operation) -> Result<(), String> {
        let distance = |text: &str| {
            let moves =
                text.parse().ok().filter(|moves| (-999..1000).contains(moves) && *moves != 0);
            moves.ok_or_else(|| format!("{} is not a number of moves to mate", excerpt(text)))
        };
        match (code.to_ascii_lowercase().as_str(), &operands[..]) {
            ("dm", _) => self.mate = Some(distance(operands.join(" ").trim_start_matches('#'))?),
            ("bm", [mate]) if mate.starts_with('#') => self.mate = Some(distance(&mate[1..])?),
            ("bm" | "am", []) => return Err(format!("{code} names no move")),
            ("bm", _) => self.best.extend(read_moves(&self.position, &operands.join(" "))?),
            ("am", _) => self.avoided.extend(read_moves(&self.position, &operands.join(" "))?),
            _ => {}
        }
        Ok(())
    }

    pub fn is_solved_by(&self, mv: Move, score: Option<Score>) -> bool {
        let reaches = |wanted: i32| {
            matches!(score, Some(Score::Mate(found))
                if found.signum() == wanted.signum() && found.abs() <= wanted.abs())
        };
        (self.best.is_empty() || self.best.contains(&mv))
            && !self.avoided.contains(&mv)
            && self.mate.is_none_or(reaches)
    }

    pub fn most_points(&self) -> u32 {
        self.points.iter().map(|&(_, points)| points).max().unwrap_or(0)
    }

    /// The goal in EPD's own words.
    pub fn goal(&self) -> String {
        let listed = |code: &str, moves: &[Move]| {
            let moves: Vec<String> = moves.iter().map(|&mv| self.position.san(mv)).collect();
            (!moves.is_empty()).then(|| format!("{code} {}", moves.join(" ")))
        };
        let mate = self.mate.map(|moves| format!("dm {moves}"));
        let parts = [listed("bm", &self.best), listed("am", &self.avoided), mate];
        parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}

/// Several words after the last semicolon, which do not begin with a move or a number.
fn reads_as_prose(Operation { operands, is_terminated, .. }: &Operation) -> bool {
    let is_word = |word: &&str| !word.contains(|c: char| c.is_ascii_digit() || c == '-');
    !is_terminated && matches!(&operands[..], [first, _, ..] if is_word(first))
}

fn read_moves(position: &Position, text: &str) -> Result<Vec<Move>, String> {
    let is_mark = |word: &str| match spellings::meaning(split_marks(word).0) {
        Some(NOVELTY) => false,
        meaning => {
            word.is_empty() || matches!(meaning, Some(Meaning::Redundant | Meaning::Glyph(_)))
        }
    };
    (spellings::words(text).map(|word| split_number(word).1).filter(|word| !is_mark(word)))
        .map(|word| position.read_move(word).map_err(|error| error.to_string()))
        .collect()
}

/// From `c8 "10 2"; c9 "f4f5 d4e5"`, or `c0 "f5=10, Be5+=2"`. Comments of other shapes are ignored.
fn read_points(record: &Record, position: &Position) -> Result<Vec<(Move, u32)>, String> {
    let number = |text: &str| text.trim().parse::<u16>().ok().map(u32::from);
    let in_columns = || {
        let (points, moves) = record.text("c8").zip(record.text("c9").or(record.text("c7")))?;
        Some((moves, points.split_whitespace().map(number).collect::<Option<Vec<_>>>()?))
    };
    let in_pairs = || {
        let comment = record.text("c0")?;
        let pairs = comment.split(',').map(|pair| {
            let (mv, points) = pair.rsplit_once('=')?;
            position.read_move(mv.trim()).ok().and(Some(mv.trim()).zip(number(points)))
        });
        let (moves, points): (Vec<_>, Vec<_>) = pairs.collect::<Option<_>>()?;
        Some((moves.join(" "), points))
    };
    let Some((moves, points)) = in_columns().or_else(in_pairs) else { return Ok(Vec::new()) };
    let moves = read_moves(position, &moves)?;
    if moves.len() != points.len() {
        return Err(format!("{} moves are given {} point values", moves.len(), points.len()));
    }
    Ok(moves.into_iter().zip(points).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(operations: &str) -> Result<Problem, LineError> {
        Problem::parse(&TextLine {
            number: 3,
            text: format!("4k3/P7/8/8/8/8/8/4K2R w K - {operations}"),
        })
    }

    #[test]
    fn goals_are_read_and_faults_are_named() {
        for (operations, expected) in [
            ("bm 0-0, Rh8!; am Kd1", "bm O-O Rh8+; am Kd1"),
            ("bm 1. RH8 check !, a8(Q) +-; am O - O;", "bm Rh8+ a8=Q+; am O-O"),
            ("bm #3; Duals(2); 00:12;", "dm 3"),
            ("dm 2; bm a8=Q; am I right", "bm a8=Q+; dm 2"),
            ("c0 \"Rh7=4, a8=Q=10\";", "bm a8=Q+"),
            ("bm Ra1;", "line 3: \"Ra1\" is not a legal move"),
            ("am Rh4; bm Th8", "line 3: \"Th8\" is not a legal move"),
            ("am Rh4; bm O-O-O", "line 3: \"O-O-O\" is not a legal move"),
            ("dm soon;", "line 3: \"soon\" is not a number"),
            ("id \"x\"; c0 \"a=b\";", "line 3: there is no bm"),
        ] {
            let read =
                parse(operations).map_or_else(|error| error.to_string(), |problem| problem.goal());
            assert!(read.starts_with(expected), "{operations}: {read}");
        }
    }

    #[test]
    fn a_mate_must_be_at_least_as_fast_as_asked_and_for_the_right_side() {
        let problem = parse("dm 3;").unwrap();
        let mv = problem.position.legal_moves()[0];
        let solved = [2, 3, 4, -1].map(|n| problem.is_solved_by(mv, Some(Score::Mate(n))));
        assert_eq!(solved, [true, true, false, false]);
    }
}
