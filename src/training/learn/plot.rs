//! The gain over the start, as a picture.

use std::{fs, io, path::Path};

use svg::{
    Document, Node,
    node::element::{Circle, Line, Polygon, Polyline, Rectangle, Text},
};

use super::state::{Round, State};
use crate::files::{loss_unless, seal};

const SIZE: (f64, f64) = (800.0, 460.0);
const LEFT: f64 = 64.0;
const RIGHT: f64 = SIZE.0 - 32.0;
const TOP: f64 = 68.0;
const BOTTOM: f64 = SIZE.1 - 56.0;
const GAIN: &str = "#15803d";
const REJECTED: &str = "#c2410c";
const INK: &str = "#1f2937";
const GRID: &str = "#e5e7eb";
/// A test that one side wins outright sets no limit, and is drawn as this gain or error.
const MOST_ELO: f64 = 800.0;
/// The plots of version 0.1 have no seal, and are known by this caption.
const UNSEALED_CAPTION: &str = "A lucky test is more often promoted, so the sum runs high.";

/// A candidate, measured against the start.
#[derive(Clone, Copy, Default)]
struct Point {
    millions: f64,
    elo: f64,
    error: f64,
}

/// The champions, from the start on, and the rejected candidates.
fn points(rounds: &[Round]) -> (Vec<Point>, Vec<Point>) {
    let (mut champions, mut rejected) = (vec![Point::default()], Vec::new());
    for round in rounds {
        let (champion, gain) = (champions[champions.len() - 1], round.against_start.elo());
        let candidate = Point {
            millions: champion.millions + round.fresh as f64 / 1e6,
            elo: gain.value.clamp(-MOST_ELO, MOST_ELO),
            error: gain.error.min(MOST_ELO),
        };
        (if round.is_promoted { &mut champions } else { &mut rejected }).push(candidate);
    }
    (champions, rejected)
}

/// Runs from one round number to another, and takes in zero.
struct Axis {
    step: f64,
    steps: (i32, i32),
    pixels: (f64, f64),
}

impl Axis {
    fn new(values: impl Iterator<Item = f64>, least_span: f64, pixels: (f64, f64)) -> Self {
        let (low, high) = values.fold((0.0, least_span), |(l, h), v| (v.min(l), v.max(h)));
        let rough = (high - low) / 8.0;
        let power = 10_f64.powf(rough.log10().floor());
        let step = power * [1.0, 2.0, 5.0].into_iter().find(|m| m * power >= rough).unwrap_or(10.0);
        Self { step, steps: ((low / step).floor() as i32, (high / step).ceil() as i32), pixels }
    }

    fn pixel(&self, value: f64) -> f64 {
        let share =
            (value / self.step - f64::from(self.steps.0)) / f64::from(self.steps.1 - self.steps.0);
        (self.pixels.0 + share * (self.pixels.1 - self.pixels.0)).round()
    }

    /// Their pixels and labels.
    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10()).ceil().max(0.0) as usize;
        let values = (self.steps.0..=self.steps.1).map(|step| f64::from(step) * self.step);
        values.map(move |value| (self.pixel(value), format!("{value:.decimals$}")))
    }
}

pub fn loss_of_plot(path: &Path) -> io::Result<Option<String>> {
    let is_unsealed = |text: &str| text.contains(UNSEALED_CAPTION) && text.ends_with("</svg>");
    let is_ours = seal::is_sealed(path)? || str::from_utf8(&fs::read(path)?).is_ok_and(is_unsealed);
    Ok(loss_unless(is_ours, "a plot as `learn` drew it"))
}

pub fn draw(state: &State) -> String {
    let first = state.start_round.unwrap_or(state.rounds.len() + 1);
    let rounds = state.rounds.get(first.saturating_sub(1)..).unwrap_or_default();
    let (champions, rejected) = points(rounds);
    let bounds = |sign: f64| champions.iter().map(move |p| (p.millions, p.elo + sign * p.error));
    let x = Axis::new(champions.iter().chain(&rejected).map(|p| p.millions), 0.01, (LEFT, RIGHT));
    let heights = bounds(1.0).chain(bounds(-1.0)).map(|(_, elo)| elo);
    let y = Axis::new(heights.chain(rejected.iter().map(|p| p.elo)), 10.0, (BOTTOM, TOP));
    let place = |(millions, elo)| (x.pixel(millions), y.pixel(elo));

    let mut picture = frame(&x, &y);
    let band: Vec<_> = bounds(1.0).chain(bounds(-1.0).rev()).map(place).collect();
    picture.append(Polygon::new().set("points", band).set("fill", GAIN).set("opacity", 0.15));
    let line = Polyline::new().set("points", bounds(0.0).map(place).collect::<Vec<_>>());
    picture.append(line.set("fill", "none").set("stroke", GAIN).set("stroke-width", 2));
    for (points, fill, stroke) in [(&champions, GAIN, GAIN), (&rejected, "white", REJECTED)] {
        for (x, y) in points.iter().map(|point| place((point.millions, point.elo))) {
            let dot = Circle::new().set("cx", x).set("cy", y).set("r", 4);
            picture.append(dot.set("fill", fill).set("stroke", stroke));
        }
    }
    let Point { elo, error, .. } = champions[champions.len() - 1];
    let promoted = champions.len() - 1;
    let start = if first == 1 { "the start".into() } else { format!("the start of round {first}") };
    let title = format!(
        "{elo:+.0} ± {error:.0} Elo over {start}, with {promoted} of {} rounds promoted",
        rounds.len()
    );
    picture.append(text(&title, (LEFT, 30.0), "start").set("font-size", 19));
    seal::sealed(format!("{picture}\n"))
}

fn frame(x: &Axis, y: &Axis) -> Document {
    let mut picture = (Document::new().set("viewBox", (0.0, 0.0, SIZE.0, SIZE.1)))
        .set("font-family", "Helvetica, Arial, 'DejaVu Sans', sans-serif")
        .set("font-size", 13)
        .add(Rectangle::new().set("width", SIZE.0).set("height", SIZE.1).set("fill", "white"));
    for (y, label) in y.ticks() {
        let line = Line::new().set("x1", LEFT).set("x2", RIGHT).set("y1", y).set("y2", y);
        picture.append(line.set("stroke", if label == "0" { INK } else { GRID }));
        picture.append(text(&label, (LEFT - 10.0, y + 4.0), "end"));
    }
    x.ticks().for_each(|(x, label)| picture.append(text(&label, (x, BOTTOM + 20.0), "middle")));
    let note = "From games against the start, with the 95% error. Rings are rejected candidates.";
    picture.add(text(note, (LEFT, 50.0), "start")).add(text(
        "Millions of new positions",
        (f64::midpoint(LEFT, RIGHT), BOTTOM + 44.0),
        "middle",
    ))
}

fn text(content: &str, (x, y): (f64, f64), anchor: &str) -> Text {
    Text::new(content).set("x", x).set("y", y).set("text-anchor", anchor).set("fill", INK)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::training::matches::Tally;

    #[test]
    fn the_gain_is_the_champions_own_against_the_start_and_any_result_can_be_drawn() {
        let round = |pairs, is_promoted| {
            let [tally, against_start] =
                [[0, 0, 0, 1, 9], pairs].map(|pairs| Tally { pairs, ..Tally::default() });
            Round { fresh: 1000, tally, against_start, is_promoted, ..Round::default() }
        };
        let draw = |rounds: &[Round], start_round| {
            draw(&State { rounds: rounds.to_vec(), start_round, ..State::default() })
        };
        let (gain, outright) = (round([0, 0, 0, 9, 0], true), round([0, 0, 0, 0, 9], true));
        let rounds = [gain, gain, round([9, 0, 0, 0, 0], false)];
        let picture = draw(&rounds, Some(1));
        assert!(picture.contains("+191 ± 0 Elo over the start, with 2 of 3 rounds"), "{picture}");
        assert!(draw(&rounds, Some(2)).contains("over the start of round 2, with 1 of 2 rounds"));
        for picture in [picture, draw(&rounds, None), draw(&[outright], Some(1))] {
            assert!(
                picture.starts_with("<svg") && !picture.contains("NaN") && !picture.contains("inf")
            );
        }
    }
}
