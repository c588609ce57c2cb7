//! What happened at a marked move, in words that its two lines prove.

use serde::Serialize;

use super::{Verdict, groups::Phase, judgement::centipawns, material::Haul};
use crate::{
    Score,
    chess::{Move, Position},
};

/// An ending with this lead is won, and one within the next is drawn.
const WON: i32 = 300;
const DRAWN: i32 = 15;
/// A score that falls by more than this for each pawn that is lost has some other cause.
const MOST_CENTIPAWNS_A_PAWN: i32 = 300;
const VERBS: [&str; 4] = ["allows", "lets", "loses", "misses"];
/// All that can follow a verb, but for numbers and plurals.
const WORDS: &str = "a and back be bishop by draw drawn ending exchange for in knight lost mate \
    material pawn promote promoting queen repetition rook stalemate taking the three two winning won";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    AllowsMate,
    MissesMate,
    LosesPiece,
    LosesPawn,
    AllowsPromotion,
    MissesMaterial,
    AllowsDraw,
    LosesDrawnEnding,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::AllowsMate => "allowing mate",
            Self::MissesMate => "missing a mate",
            Self::LosesPiece => "losing a piece or the exchange",
            Self::LosesPawn => "losing pawns",
            Self::AllowsPromotion => "letting a pawn promote",
            Self::MissesMaterial => "missing a win of material",
            Self::AllowsDraw => "allowing a draw",
            Self::LosesDrawnEnding => "losing a drawn ending",
        }
    }
}

pub struct Cause {
    pub kind: Kind,
    /// They lack a subject: `loses the knight`.
    pub words: String,
}

impl Cause {
    pub(super) fn of(verdict: &Verdict) -> Option<Self> {
        [draw, mate, material, lost_ending].iter().find_map(|cause| cause(verdict))
    }

    pub fn sentence(&self) -> String {
        format!("It {}.", self.words)
    }

    /// Whether these could be the words of a cause, and not a person's own.
    pub(super) fn could_be(words: &str) -> bool {
        let is_known = |word: &str| {
            WORDS.split(' ').any(|it| it == word.trim_end_matches('s'))
                || word.parse::<u8>().is_ok()
        };
        let parts = words.split_once(' ');
        parts.is_some_and(|(verb, rest)| VERBS.contains(&verb) && rest.split(' ').all(is_known))
    }

    fn new(kind: Kind, words: impl Into<String>) -> Self {
        let words = words.into();
        debug_assert!(Self::could_be(&words), "{words}");
        Self { kind, words }
    }
}

fn mate(verdict: &Verdict) -> Option<Cause> {
    let mates = |line: &[Move], plies: i32| {
        line.len() as i32 == plies && verdict.before.after_line(line).is_checkmate()
    };
    if let Score::Mate(moves @ ..0) = verdict.score
        && mates(&verdict.played_line, -2 * moves)
    {
        return Some(Cause::new(Kind::AllowsMate, format!("allows mate in {}", -moves)));
    }
    let moves = verdict.missed_mate().filter(|moves| mates(&verdict.best_line, 2 * moves - 1))?;
    Some(Cause::new(Kind::MissesMate, format!("misses mate in {moves}")))
}

fn draw(verdict: &Verdict) -> Option<Cause> {
    let Verdict { before, played_line, .. } = verdict;
    let end = before.after_line(played_line);
    let words = if !is_drawn(verdict.score) {
        return None;
    } else if end.is_stalemate() {
        "allows stalemate"
    } else if is_ending(before) && centipawns(verdict.best_score) >= WON {
        "lets a won ending be drawn"
    } else if before.along(played_line).any(|(earlier, _)| earlier.key() == end.key()) {
        "allows a draw by repetition"
    } else {
        return None;
    };
    Some(Cause::new(Kind::AllowsDraw, words))
}

fn lost_ending(verdict: &Verdict) -> Option<Cause> {
    let is_lost = centipawns(verdict.score) <= -WON;
    (is_ending(&verdict.before) && is_drawn(verdict.best_score) && is_lost)
        .then(|| Cause::new(Kind::LosesDrawnEnding, "lets a drawn ending be lost"))
}

fn is_drawn(score: Score) -> bool {
    centipawns(score).abs() <= DRAWN
}

fn is_ending(position: &Position) -> bool {
    Phase::of(position) == Phase::Endgame
}

/// The greater of what the move loses and what it fails to win.
fn material(verdict: &Verdict) -> Option<Cause> {
    let Verdict { before, played_line, best_line, .. } = verdict;
    let mover = verdict.mover();
    // Material that goes the same way in both lines is not the move's doing.
    let only_in = |line, other, side| {
        let elsewhere = Haul::in_the_end(before, other, side).worth();
        Haul::proved(before, line, side).filter(|haul| haul.worth() > 2 * elsewhere)
    };
    let lost = only_in(played_line, best_line, !mover);
    let taken = verdict.played.and_then(|mv| before.victim(mv));
    let missed = only_in(best_line, played_line, mover)
        .filter(|haul| taken.is_none_or(|role| !haul.includes(role)));
    let [lost_worth, missed_worth] = [lost, missed].map(|haul| haul.map_or(0, |it| it.worth()));
    let is_only_pawns = !lost.iter().chain(&missed).any(Haul::has_a_piece);
    if is_only_pawns
        && verdict.centipawn_loss() > MOST_CENTIPAWNS_A_PAWN * (lost_worth + missed_worth)
    {
        None
    } else if lost_worth >= missed_worth {
        lost.map(loss_of)
    } else {
        missed.map(|haul| miss_of(haul, verdict))
    }
}

fn loss_of(haul: Haul) -> Cause {
    if haul.has_queened {
        return Cause::new(Kind::AllowsPromotion, "lets a pawn promote");
    }
    let kind = if haul.has_a_piece() { Kind::LosesPiece } else { Kind::LosesPawn };
    Cause::new(kind, format!("loses {}", haul.name()))
}

fn miss_of(haul: Haul, Verdict { before, best_line, last_capture, .. }: &Verdict) -> Cause {
    let recapture = best_line.first().filter(|mv| Some(mv.to()) == *last_capture);
    let at_once = Haul::between(before, &before.after(best_line[0]), before.turn());
    let words = if haul.has_queened {
        "misses promoting a pawn".to_owned()
    } else if recapture.is_some() && at_once.name() == haul.name() {
        format!("misses taking back {}", haul.name())
    } else {
        format!("misses winning {}", haul.name())
    };
    Cause::new(Kind::MissesMaterial, words)
}

#[cfg(test)]
mod tests {
    use super::super::testing::verdict;
    use crate::Score::{Centipawns, Mate};

    /// The best line is worth `best`, and the other `fall` less.
    fn words(fen: &str, lines: [&str; 2], best: i32, fall: i32) -> Option<String> {
        let scores = [Centipawns(best), Centipawns(best - fall)];
        verdict(fen, lines, scores).cause().map(|cause| cause.words)
    }

    #[test]
    fn material_is_named_as_players_name_it() {
        let fen = "r2qk1nr/pp3ppp/4p3/2bp4/6b1/2N2N2/PP1B1PPP/R2QKB1R w KQkq -";
        for (lines, expected) in [
            (["Be2 Nf6", "Nxd5 exd5 Be2"], "loses the knight for a pawn"),
            (["Be2 Nf6", "Ne5 Bxd1 Rxd1 Nf6"], "loses the queen for a bishop"),
            (["Be2 Nf6", "Nd4 Bxd4 Qa4+ Kf8 Be2"], "loses the knight"),
            (["Qa4+ Kf8 Qxg4 Nf6", "Be2 Nf6"], "misses winning the bishop"),
            (["Be2 Nf6", "Rg1 Bd6 Rc1 Bxh2 a3 Bxg1 Nxg1 Nf6"], "loses the exchange and a pawn"),
        ] {
            assert_eq!(words(fen, lines, 100, 300).as_deref(), Some(expected));
        }
        let race = "4k3/8/8/8/p7/8/1K5P/8 w - -";
        let promotion = words(race, ["Ka3", "Kc1 a3 Kd2 a2 h4 a1=Q h5"], 100, 900);
        assert_eq!(promotion.as_deref(), Some("lets a pawn promote"));
    }

    #[test]
    fn lines_that_prove_nothing_get_no_words() {
        let fen = "r2qk1nr/pp3ppp/4p3/2bp4/6b1/2N2N2/PP1B1PPP/R2QKB1R w KQkq -";
        for (why, lines, fall) in [
            ("it ends in an exchange", ["Be2 Nf6", "h3 Bxf3"], 300),
            ("the piece comes back", ["Be2 Nf6", "Nd4 Bxd4 a3 a6 Qxg4 Nf6"], 300),
            ("it can be taken back at the end", ["Be2 Nf6", "Nd4 Bxd4 a3 a6"], 300),
            ("both lines lose it", ["Nxd5 exd5 Be2", "a3 a6 Nxd5 exd5 Be2"], 300),
            ("a pawn is not worth so much", ["Be2 Nf6", "a3 Bd6 Rg1 Bxh2 Rh1 Bd6"], 900),
            ("the piece goes late", ["Be2 Nf6", "a3 a6 b3 b6 h3 Bh5 Rc1 h6 Ne4 dxe4"], 300),
            ("the pawn goes late", ["Be2 Nf6", "a3 a6 b3 Bd6 Rg1 Bxh2 Rh1 Bd6"], 200),
        ] {
            assert_eq!(words(fen, lines, 100, fall), None, "{why}");
        }
    }

    #[test]
    fn a_side_is_not_taken_to_blunder_after_the_line() {
        // The pawn has come back. Only Nxh8, which leaves the queen to be taken, would lose more.
        let fen = "3k3r/1p3p2/8/2p3N1/5b2/1Q6/7P/K7 w - -";
        assert_eq!(words(fen, ["Nf3 Re8", "Kb1 Bxh2 Ka1 c4 Nxf7+ Kc8"], 0, 200), None);
    }

    #[test]
    fn a_mate_is_named_only_if_the_line_ends_in_it() {
        let fen = "rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq -";
        let cause =
            |played, moves| verdict(fen, ["e4", played], [Centipawns(0), Mate(moves)]).cause();
        assert_eq!(cause("g4 Qh4#", -1).unwrap().sentence(), "It allows mate in 1.");
        assert!(cause("g4 Qh4#", -2).is_none() && cause("g4 d5", -1).is_none());
    }

    #[test]
    fn an_ending_can_change_its_result() {
        let (pawn, queen) = ("8/8/4k3/8/8/4K3/4P3/8 w - -", "7k/8/5K2/8/8/8/8/1Q6 w - -");
        assert_eq!(
            words(pawn, ["Ke4", "Kd3 Kd5"], 600, 600).unwrap(),
            "lets a won ending be drawn"
        );
        assert_eq!(words(pawn, ["Ke4", "Kd3 Kd5"], 600, 400), None);
        let stalemate = verdict(queen, ["Kg6 Kg8 Qb8#", "Qg6"], [Mate(2), Centipawns(0)]);
        assert_eq!(stalemate.remark().unwrap(), "blunder, missed mate in 2, allows stalemate");
        let defence = "8/8/4k3/8/4P3/4K3/8/8 b - -";
        assert_eq!(
            words(defence, ["Ke5", "Ke7 Kd4"], 0, 600).unwrap(),
            "lets a drawn ending be lost"
        );
    }

    #[test]
    fn a_recapture_wins_nothing() {
        let fen = "r1bqkbnr/1ppp1ppp/p1B5/4p3/4P3/5N2/PPPP1PPP/RNBQK2R b KQkq -";
        let mut missed = verdict(fen, ["dxc6 O-O", "Nf6 Ba4"], [Centipawns(0), Centipawns(-400)]);
        missed.last_capture = Some(shakmaty::Square::C6);
        assert_eq!(missed.cause().unwrap().words, "misses taking back the bishop");
    }
}
