//! What one player's games have in common. It takes the same memory for any number of them.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use serde::Serialize;
use shakmaty::Color;

use super::{
    Figures, Origin, Review, Verdict,
    cause::Kind,
    groups::{self, Phase, TIMES_LEFT},
    lessons::{commonest_error, weak_spot},
    rounded,
    tally::Tally,
};

/// Twice as many as there are ECO codes. Any further ones count as other openings.
const MOST_OPENINGS: usize = 1000;
const SHOWN_OPENINGS: usize = 8;
const SHOWN_PLAYERS: usize = 3;
const SHOWN_MOMENTS: usize = 5;
/// With fewer moves, an accuracy is mostly chance.
const FEWEST_MOVES_FOR_MEANS: usize = 10;

/// The games so far.
#[derive(Default)]
pub struct Record {
    /// One more than are shown, at most. A name may fit several people.
    players: BTreeSet<String>,
    all: Tally,
    phases: [Tally; Phase::NAMES.len()],
    colours: [Tally; 2],
    openings: BTreeMap<String, Tally>,
    other_openings: Tally,
    times_left: [Tally; TIMES_LEFT.len()],
    causes: BTreeMap<Kind, Tally>,
    costliest: Vec<Moment>,
}

#[derive(Serialize)]
pub struct Summary {
    pub player: String,
    pub games: usize,
    pub moves: usize,
    #[serde(flatten)]
    pub figures: Figures,
    pub lessons: Vec<String>,
    pub by_phase: Vec<Row>,
    pub by_colour: Vec<Row>,
    pub by_opening: Vec<Row>,
    pub by_time_left: Vec<Row>,
    pub errors: Vec<ErrorCount>,
    pub costliest: Vec<Moment>,
}

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    pub games: usize,
    pub moves: usize,
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Serialize)]
pub struct ErrorCount {
    pub kind: Kind,
    pub name: &'static str,
    pub games: usize,
    pub moves: usize,
}

#[derive(Clone, Serialize)]
pub struct Moment {
    pub file: String,
    pub game: u64,
    pub game_name: String,
    pub opponent: String,
    #[serde(rename = "move")]
    pub name: String,
    /// Before the move.
    pub fen: String,
    pub loss: f64,
    pub explanation: Option<String>,
    /// Its place in the page, from the `#` on, until an output that is not the page completes it.
    pub link: String,
}

impl Record {
    pub fn add(&mut self, origin: &Origin, review: &Review, side: Color) {
        if self.players.len() <= SHOWN_PLAYERS {
            self.players.insert(review.player(side).to_owned());
        }
        let moves: Vec<_> = review.moves_of(side).collect();
        let all: Vec<_> = moves.iter().map(|&(_, mv)| mv).collect();
        let opening = groups::opening(&review.game);
        let opening = match self.openings.len() < MOST_OPENINGS {
            true => self.openings.entry(opening).or_default(),
            false => self.openings.get_mut(&opening).unwrap_or(&mut self.other_openings),
        };
        for tally in [&mut self.all, &mut self.colours[side.fold_wb(0, 1)], opening] {
            tally.add_game(&all);
        }
        for (phase, moves) in sorted(&moves, |_, mv| Some(Phase::of(&mv.before) as usize)) {
            self.phases[phase].add_game(&moves);
        }
        let plies = &review.game.main_line.plies;
        for (span, moves) in sorted(&moves, |ply, _| groups::time_left(&plies[ply])) {
            self.times_left[span].add_game(&moves);
        }
        for (kind, moves) in sorted(&moves, |_, mv| Some(mv.cause()?.kind)) {
            self.causes.entry(kind).or_default().add_game(&moves);
        }
        for mv in all.iter().filter(|mv| mv.is_marked() && mv.loss() > 0.0) {
            let moment = Moment::new(origin, review.player(!side), mv);
            if !self.costliest.iter().any(|it| (&it.fen, &it.name) == (&moment.fen, &moment.name)) {
                self.costliest.push(moment);
            }
        }
        self.costliest.sort_by(|a, b| b.loss.total_cmp(&a.loss));
        self.costliest.truncate(SHOWN_MOMENTS);
    }

    /// `None` unless there are several games.
    pub fn summary(&self) -> Option<Summary> {
        let phases = named(Phase::NAMES, self.phases);
        let colours = named(["White", "Black"], self.colours);
        let times_left = named(TIMES_LEFT.map(|(name, _)| name), self.times_left);
        let (openings, errors) = (self.commonest_openings(), self.commonest_errors());
        let named_openings = &openings[..openings.len().min(SHOWN_OPENINGS)];
        let lessons = [
            commonest_error(&errors),
            weak_spot(&phases, &phases, |name| format!("In the {name}")),
            weak_spot(&colours, &colours, |name| format!("As {name}")),
            weak_spot(named_openings, &openings, |name| format!("In games of the opening {name}")),
            weak_spot(&times_left, &times_left, |name| format!("With {name} left")),
        ];
        let rows = |groups: &[Group]| groups.iter().map(Row::new).collect();
        (self.all.games > 1).then(|| Summary {
            player: self.player(),
            games: self.all.games,
            moves: self.all.moves,
            figures: Row::new(&("", self.all)).figures,
            lessons: lessons.into_iter().flatten().collect(),
            by_phase: rows(&phases),
            by_colour: rows(&colours),
            by_opening: rows(&openings),
            by_time_left: rows(&times_left),
            errors,
            costliest: self.costliest.clone(),
        })
    }

    fn player(&self) -> String {
        let shown = self.players.iter().take(SHOWN_PLAYERS).map(String::as_str);
        let others = (self.players.len() > SHOWN_PLAYERS).then_some("others");
        shown.chain(others).collect::<Vec<_>>().join(" and ")
    }

    fn commonest_openings(&self) -> Vec<Group<'_>> {
        let mut openings: Vec<_> =
            self.openings.iter().map(|(it, tally)| (&it[..], *tally)).collect();
        openings.sort_by_key(|(_, tally)| Reverse((tally.games, tally.moves)));
        let mut others = self.other_openings;
        openings.drain(openings.len().min(SHOWN_OPENINGS)..).for_each(|(_, it)| others.add(&it));
        openings.extend(named(["others"], [others]));
        openings
    }

    fn commonest_errors(&self) -> Vec<ErrorCount> {
        let count = |(&kind, &Tally { games, moves, .. }): (&Kind, _)| ErrorCount {
            kind,
            name: kind.name(),
            games,
            moves,
        };
        let mut errors: Vec<_> = self.causes.iter().map(count).collect();
        errors.sort_by_key(|error| Reverse(error.moves));
        errors
    }
}

pub type Group<'a> = (&'a str, Tally);

/// Without those that have no game.
fn named<const N: usize>(names: [&str; N], tallies: [Tally; N]) -> Vec<Group<'_>> {
    names.into_iter().zip(tallies).filter(|(_, tally)| tally.games > 0).collect()
}

/// Sorts moves, which come with their plies, by a key that some may lack.
fn sorted<'a, Key: Ord>(
    moves: &[(usize, &'a Verdict)],
    key: impl Fn(usize, &Verdict) -> Option<Key>,
) -> BTreeMap<Key, Vec<&'a Verdict>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (key, mv) in moves.iter().filter_map(|&(ply, mv)| Some((key(ply, mv)?, mv))) {
        groups.entry(key).or_default().push(mv);
    }
    groups
}

impl Row {
    fn new(&(name, tally): &Group) -> Self {
        let mut figures = tally.figures();
        if tally.moves < FEWEST_MOVES_FOR_MEANS {
            (figures.accuracy, figures.average_loss) = (None, None);
        }
        Self { name: name.to_owned(), games: tally.games, moves: tally.moves, figures }
    }
}

impl Moment {
    fn new(origin: &Origin, opponent: &str, verdict: &Verdict) -> Self {
        let (number, side) = (verdict.before.fullmoves(), verdict.mover().fold_wb("", "b"));
        Self {
            file: origin.file.clone(),
            game: origin.number,
            game_name: origin.name(),
            opponent: opponent.to_owned(),
            name: verdict.name(),
            fen: verdict.before.fen(),
            loss: rounded(verdict.loss()),
            explanation: verdict.cause().map(|cause| cause.sentence()),
            link: format!("#game={}&move={number}{side}", origin.id()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::testing::review, *};

    /// Twenty moves a side: twelve in the opening, and the last three short of time.
    fn game(opening: usize) -> String {
        let clock = |ply| if ply < 34 { "5:00" } else { "0:05" };
        let ply = |ply: usize| {
            format!("{} {{[%clk {}]}} ", ["Nf3", "Nf6", "Ng1", "Ng8"][ply % 4], clock(ply))
        };
        format!("[Opening \"No. {opening}\"] {}", (0..40).map(ply).collect::<String>())
    }

    fn record(games: usize, fall: impl Fn(usize) -> i32) -> Record {
        let mut record = Record::default();
        for number in 0..games {
            let origin = Origin { number: number as u64 + 1, ..Origin::default() };
            record.add(&origin, &review(&game(number), &fall), Color::Black);
        }
        record
    }

    #[test]
    fn a_lesson_needs_enough_moves_and_a_clear_difference() {
        let in_time_trouble = |ply| if ply >= 34 { 500 } else { 0 };
        let few = record(3, in_time_trouble).summary().unwrap();
        assert_eq!((few.lessons.len(), few.by_time_left[0].figures.accuracy), (0, None));
        let many = record(10, in_time_trouble).summary().unwrap();
        let expected = "With under 15 seconds left, 100% of the moves are mistakes or blunders (30 of 30), against 0%";
        assert!(many.lessons.iter().any(|it| it.starts_with(expected)), "{:?}", many.lessons);
        let evenly = record(10, |ply| if ply % 6 == 1 { 500 } else { 0 }).summary().unwrap();
        assert_eq!(evenly.lessons, [""; 0]);
        assert!(record(1, in_time_trouble).summary().is_none());
    }

    #[test]
    fn every_table_adds_up_and_nothing_grows_without_end() {
        let games = MOST_OPENINGS + 20;
        let record = record(games, |ply| ply as i32 * 10);
        assert_eq!((record.openings.len(), record.costliest.len()), (MOST_OPENINGS, SHOWN_MOMENTS));
        let summary = record.summary().unwrap();
        for rows in [summary.by_phase, summary.by_colour, summary.by_opening, summary.by_time_left]
        {
            assert_eq!(rows.iter().map(|row| row.moves).sum::<usize>(), 20 * games);
            let blunders: usize = rows.iter().map(|row| row.figures.blunders).sum();
            assert_eq!(blunders, summary.figures.blunders);
        }
        // The same move in later games is not listed again.
        assert_eq!(summary.costliest[4].link, "#game=1&move=16b");
    }
}
