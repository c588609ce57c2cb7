//! The gain over the start, as a picture.

use std::{fs, io, path::Path};

use plotters::prelude::*;

use super::{Round, state::State};
use crate::{
    app::files::{loss_unless, seal},
    formats::html,
};

const SIZE: (u32, u32) = (800, 460);
const GAIN: RGBColor = RGBColor(0x15, 0x80, 0x3d);
const REJECTED: RGBColor = RGBColor(0xc2, 0x41, 0x0c);
const KEY: &str =
    "From games against the start, with the 95% error. Rings are rejected candidates.";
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

pub fn loss_of_plot(path: &Path) -> io::Result<Option<String>> {
    let is_unsealed = |text: &str| text.contains(UNSEALED_CAPTION) && text.ends_with("</svg>");
    let is_ours = seal::is_sealed(path)? || str::from_utf8(&fs::read(path)?).is_ok_and(is_unsealed);
    Ok(loss_unless(is_ours, "a plot as `learn` drew it"))
}

pub fn draw(state: &State) -> String {
    let first = state.start_round.unwrap_or(state.rounds.len() + 1);
    let rounds = state.rounds.get(first.saturating_sub(1)..).unwrap_or_default();
    let (champions, rejected) = points(rounds);
    let Point { elo, error, .. } = champions[champions.len() - 1];
    let promoted = champions.len() - 1;
    let start = if first == 1 { "the start".into() } else { format!("the start of round {first}") };
    let title = format!(
        "{elo:+.0} ± {error:.0} Elo over {start}, with {promoted} of {} rounds promoted",
        rounds.len()
    );
    let mut picture = String::new();
    chart(&mut picture, &title, &champions, &rejected).expect("a string can always be written");
    html::sealed(picture)
}

fn chart(
    picture: &mut String,
    title: &str,
    champions: &[Point],
    rejected: &[Point],
) -> anyhow::Result<()> {
    let curve = |sign: f64| champions.iter().map(move |p| (p.millions, p.elo + sign * p.error));
    let band: Vec<_> = curve(1.0).chain(curve(-1.0).rev()).collect();
    let rings = rejected.iter().map(|point| (point.millions, point.elo));
    let widen =
        |(right, low, high): (f64, f64, f64), (x, y)| (right.max(x), low.min(y), high.max(y));
    let (right, low, high) =
        band.iter().copied().chain(rings.clone()).fold((0.01, 0.0, 10.0), widen);

    let area = SVGBackend::with_string(picture, SIZE).into_drawing_area();
    area.fill(&WHITE)?;
    let area = area.margin(12, 12, 12, 32).titled(title, ("sans-serif", 24))?;
    let mut chart = (ChartBuilder::on(&area).caption(KEY, ("sans-serif", 16)))
        .set_left_and_bottom_label_area_size(52)
        .build_cartesian_2d(0.0..right, low..1.1 * high)?;
    (chart.configure_mesh().disable_x_mesh().max_light_lines(0).label_style(("sans-serif", 16)))
        .y_label_formatter(&|elo| format!("{elo:.0}"))
        .x_desc("Millions of new positions")
        .draw()?;
    chart.draw_series([Polygon::new(band, GAIN.mix(0.15))])?;
    chart.draw_series([PathElement::new(Vec::from_iter(curve(0.0)), GAIN.stroke_width(2))])?;
    chart.draw_series(curve(0.0).map(|at| Circle::new(at, 4, GAIN.filled())))?;
    chart.draw_series(rings.map(|at| Circle::new(at, 4, REJECTED)))?;
    Ok(area.present()?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::training::matches::Tally;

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
