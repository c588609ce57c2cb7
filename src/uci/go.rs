//! The arguments of `go`, and the limits that they set.

use std::time::Duration;

use shakmaty::{ByColor, Color, uci::UciMove};

use super::command::InputError;
use crate::{Clock, Limits};

/// What ending a search and writing its move may take, even with no `Move Overhead`.
const LEAST_MARGIN: Duration = Duration::from_millis(3);
/// The margin leaves a short `movetime` most of its time.
const MARGINS_IN_MOVE_TIME: u32 = 4;

#[derive(Debug, Default)]
pub struct Go {
    /// All but the clock, which depends on whose move it is.
    limits: Limits,
    remaining: ByColor<Option<Duration>>,
    increment: ByColor<Duration>,
    moves_to_go: Option<u32>,
    pub root_moves: Vec<String>,
    pub is_infinite: bool,
    pub is_ponder: bool,
    /// The first thing that was wrong. The rest still applies, since a `go` is owed a move.
    pub fault: Option<InputError>,
}

impl Go {
    pub fn faulty(fault: InputError) -> Self {
        Self { fault: Some(fault), ..Self::default() }
    }

    pub fn parse(words: &[&str]) -> Self {
        let mut go = Self::default();
        let mut words = words.iter().copied().peekable();
        let mut is_listing_moves = false;
        while let Some(word) = words.next() {
            let mut fault = None;
            is_listing_moves &= !is_keyword(word);
            match word {
                "infinite" => go.is_infinite = true,
                "ponder" => go.is_ponder = true,
                "searchmoves" => is_listing_moves = true,
                _ if let Some(set) = setter(word) => {
                    // A missing number must not swallow the next limit.
                    let value = words.next_if(|next| !is_keyword(next)).unwrap_or_default();
                    match value.parse::<i64>() {
                        Ok(number) => set(&mut go, number.max(0) as u64),
                        Err(_) => {
                            fault =
                                Some(InputError::Number { name: word.into(), value: value.into() })
                        }
                    }
                }
                _ if is_listing_moves && word.to_ascii_lowercase().parse::<UciMove>().is_ok() => {
                    go.root_moves.push(word.into());
                }
                _ => fault = Some(InputError::UnknownLimit(word.into())),
            }
            go.fault = go.fault.take().or(fault);
        }
        go
    }

    /// Whether only a signal can end the search.
    pub fn is_endless(&self) -> bool {
        self.is_infinite || self.limits(Color::White, Duration::ZERO) == Limits::default()
    }

    /// Few GUIs set `UCI_AnalyseMode`, but only analysis is endless without pondering.
    pub fn is_analysis(&self) -> bool {
        self.is_endless() && !self.is_ponder
    }

    pub fn limits(&self, turn: Color, overhead: Duration) -> Limits {
        // Given only the opponent's clock, ours is probably much the same.
        let side = if self.remaining[turn].is_some() { turn } else { !turn };
        let clock = self.remaining[side].map(|remaining| Clock {
            remaining,
            increment: self.increment[side],
            moves_to_go: self.moves_to_go,
        });
        // A GUI may forfeit an answer that comes after `movetime`.
        let margin = |time: Duration| overhead.max(LEAST_MARGIN).min(time / MARGINS_IN_MOVE_TIME);
        let time = self.limits.time.map(|time| time - margin(time));
        let mut limits = Limits { clock, time, ..self.limits };
        // The limit that could not be read was meant to end the search.
        if self.fault.is_some() && limits == Limits::default() && !self.is_infinite {
            limits.depth = Some(1);
        }
        limits
    }
}

fn is_keyword(word: &str) -> bool {
    setter(word).is_some() || matches!(word, "infinite" | "ponder" | "searchmoves")
}

fn setter(word: &str) -> Option<fn(&mut Go, u64)> {
    fn small(number: u64) -> u32 {
        number.try_into().unwrap_or(u32::MAX)
    }
    Some(match word {
        "wtime" => |go, n| go.remaining.white = Some(Duration::from_millis(n)),
        "btime" => |go, n| go.remaining.black = Some(Duration::from_millis(n)),
        "winc" => |go, n| go.increment.white = Duration::from_millis(n),
        "binc" => |go, n| go.increment.black = Duration::from_millis(n),
        "movestogo" => |go, n| go.moves_to_go = Some(small(n)),
        "movetime" => |go, n| go.limits.time = Some(Duration::from_millis(n)),
        "depth" => |go, n| go.limits.depth = Some(small(n)),
        "nodes" => |go, n| go.limits.nodes = Some(n),
        "mate" => |go, n| go.limits.mate = Some(small(n)),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Go {
        Go::parse(&text.split(' ').collect::<Vec<_>>())
    }

    #[test]
    fn all_limits_apply_together_in_any_order() {
        let go = parse("nodes 5 searchmoves e2e4 a7a8Q btime -3 ponder binc 7 movestogo 0 depth 2");
        let clock = Clock::new(Duration::ZERO, Duration::from_millis(7)).moves_to_go(0);
        assert_eq!(
            go.limits(Color::Black, Duration::ZERO),
            Limits::new().nodes(5).depth(2).clock(clock)
        );
        assert_eq!(go.root_moves, ["e2e4", "a7a8Q"]);
        assert!(go.is_ponder && go.fault.is_none());
    }

    #[test]
    fn a_search_ends_just_before_its_move_time() {
        for (time, overhead, searched) in [(1000, 10, 990), (1000, 0, 997), (40, 5000, 30)] {
            let go = parse(&format!("movetime {time}"));
            let limits = go.limits(Color::White, Duration::from_millis(overhead));
            assert_eq!(limits.time, Some(Duration::from_millis(searched)));
        }
    }

    #[test]
    fn a_faulty_limit_spares_the_others_and_never_makes_a_search_endless() {
        let go = parse("depth nodes 9");
        assert_eq!(go.limits(Color::White, Duration::ZERO).nodes, Some(9));
        assert_eq!(go.fault.unwrap().to_string(), r#"depth needs a whole number, not """#);
        assert!(!parse("depth six").is_endless() && !parse("dept 6").is_endless());
        assert!(parse("infinite foo").is_endless() && Go::parse(&[]).is_endless());
    }
}
