//! A review's notes in PGN. Each is signed, so that the next review can tell it from the player's.

use shakmaty::san::SanPlus;

use super::{Cause, Judgement, Review, Verdict};
use crate::{
    Score,
    chess::Move,
    formats::pgn::{Note, PgnGame, Ply, Variation},
};

/// What a remark of ours begins with. It runs to the next full stop.
const SIGNATURE: &str = "Derakht:";
const BETTER_LINE: &str = "Derakht: the better line.";
const REFUTATION: &str = "Derakht: the refutation.";
const EVALUATION: &str = "[%eval";

/// The game with the review's notes, in place of any earlier review's.
pub fn annotate(review: &Review) -> PgnGame {
    let mut game = review.game.clone();
    game.tags.add_if_missing("Annotator", "Derakht");
    for (ply, verdict) in game.main_line.plies.iter_mut().zip(&review.moves) {
        ply.notes = own_notes(&ply.notes);
        add_notes(&mut ply.notes, verdict);
    }
    game
}

fn add_notes(notes: &mut Vec<Note>, verdict: &Verdict) {
    let judgement = verdict.judgement();
    let added = judgement.filter(|judgement| !notes.contains(&Note::Glyph(judgement.glyph())));
    let remark = verdict.remark().zip(verdict.best_san()).map(|(fault, best)| {
        // The mark tells the next review that the glyph is ours.
        let mark = added.map_or(String::new(), |judgement| format!(" ({})", judgement.mark()));
        format!("{SIGNATURE} {fault}{mark}; {best} was best.")
    });
    let comment: Vec<String> =
        evaluation(verdict.score_after()).into_iter().chain(remark).collect();

    // GUIs expect a move's glyphs first, and its variations last.
    let glyphs = notes.iter().take_while(|note| matches!(note, Note::Glyph(_))).count();
    let comment = (!comment.is_empty()).then(|| Note::Comment(comment.join(" ")));
    let glyph = added.map(|judgement| Note::Glyph(judgement.glyph()));
    notes.splice(glyphs..glyphs, glyph.into_iter().chain(comment));
    if verdict.is_marked() {
        notes.push(signed_line(&verdict.best_line, BETTER_LINE));
        if verdict.judgement().is_some() && !verdict.refutation().is_empty() {
            notes.push(signed_line(&verdict.played_line, REFUTATION));
        }
    }
}

fn evaluation(score: Score) -> Option<String> {
    let value = score.in_pawns();
    (score != Score::Mate(0)).then(|| format!("{EVALUATION} {}]", value.trim_start_matches('+')))
}

fn signed_line(moves: &[Move], signature: &str) -> Note {
    let plies = moves.iter().map(|&mv| Ply::bare(Some(mv))).collect();
    let mut variation = Variation { preface: Vec::new(), plies };
    variation.last_notes().push(Note::Comment(signature.to_owned()));
    Note::Variation(variation)
}

/// The notes without evaluations and without what a review has added, even if a GUI has joined
/// its comment to the player's.
pub fn own_notes(notes: &[Note]) -> Vec<Note> {
    let (mut own, mut remarks) = (Vec::new(), String::new());
    for note in notes {
        match note {
            Note::Comment(text) => {
                let (rest, _) = cut(text, EVALUATION, ']', |it| {
                    it.split_whitespace().next() == Some(EVALUATION)
                });
                let (rest, remark) = cut(&rest, SIGNATURE, '.', is_remark);
                remarks += &remark;
                own.extend((!rest.is_empty() || text.is_empty()).then_some(Note::Comment(rest)));
            }
            Note::Variation(variation) if is_untouched_line(variation) => {}
            other => own.push(other.clone()),
        }
    }
    for judgement in
        Judgement::ALL.iter().filter(|it| remarks.contains(&format!("({})", it.mark())))
    {
        own.retain(|note| *note != Note::Glyph(judgement.glyph()));
    }
    own
}

/// Whether a sentence is just what [`add_notes`] writes, and not a person's that begins and ends alike.
fn is_remark(sentence: &str) -> bool {
    let sentence = sentence.split_whitespace().collect::<Vec<_>>().join(" ");
    let inner = sentence.strip_prefix(SIGNATURE).and_then(|rest| rest.strip_suffix(" was best."));
    let Some((faults, best)) = inner.and_then(|inner| inner.split_once("; ")) else { return false };
    let unmarked = |it: Judgement| faults.strip_suffix(&format!(" ({})", it.mark()));
    let faults = Judgement::ALL.into_iter().find_map(unmarked).unwrap_or(faults);
    let is_fault = |fault: &str| {
        Judgement::ALL.iter().any(|judgement| judgement.name() == fault)
            || Cause::could_be(fault)
            || fault
                .strip_prefix("missed mate in ")
                .is_some_and(|moves| moves.parse::<u8>().is_ok())
    };
    faults.trim_start().split(", ").all(is_fault) && best.parse::<SanPlus>().is_ok()
}

/// The text without the `wanted` pieces from `start` to `end`, and those pieces.
fn cut(text: &str, start: &str, end: char, wanted: fn(&str) -> bool) -> (String, String) {
    let mut parts = text.split(start);
    let (mut kept, mut pieces) = (parts.next().unwrap_or_default().to_owned(), String::new());
    for part in parts.map(|part| format!("{start}{part}")) {
        let (piece, rest) = part.split_at(part.find(end).map_or(0, |index| index + 1));
        if wanted(piece) {
            pieces += piece;
            kept += rest.trim_start();
        } else {
            kept += &part;
        }
    }
    (kept.trim_end().to_owned(), pieces)
}

/// A line of ours to which the player has added anything is theirs.
fn is_untouched_line(Variation { preface, plies }: &Variation) -> bool {
    let Some((last, earlier)) = plies.split_last() else { return false };
    let is_signature = |text: &str| {
        [BETTER_LINE, REFUTATION].iter().any(|ours| ours.split(' ').eq(text.split_whitespace()))
    };
    preface.is_empty()
        && earlier.iter().all(|ply| ply.notes.is_empty())
        && matches!(&last.notes[..], [Note::Comment(text)] if is_signature(text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::pgn::testing::game;

    #[test]
    fn a_reviews_notes_come_off_and_the_players_stay() {
        for (reviewed, own) in [
            ("$1 $4 {[%eval -3.1] Derakht: blunder (??); d4 was best.} {mine}", "$1 {mine}"),
            (
                "$4 {[%eval #-2] Derakht: blunder; d4 was\nbest. [%clk 0:01:00]}",
                "$4 {[%clk 0:01:00]}",
            ),
            (
                "{Derakht: a fine engine.} (d4 d5 {Derakht: the better\nline.})",
                "{Derakht: a fine engine.}",
            ),
            ("{Derakht: I think d4 was best. Mine.}", "{Derakht: I think d4 was best. Mine.}"),
            ("{Derakht: mistake; I say d4 was best.}", "{Derakht: mistake; I say d4 was best.}"),
            ("$2 {Derakht: why (?); d4 was best.}", "$2 {Derakht: why (?); d4 was best.}"),
            ("$6 {Derakht: inaccuracy, missed mate in 2 (?!); O-O+ was best. Oh!}", "{Oh!}"),
            ("$4 {Derakht: blunder, loses two pawns (??); d4 was best.} {Oh!}", "{Oh!}"),
            ("{Derakht: loses my vote; d4 was best.}", "{Derakht: loses my vote; d4 was best.}"),
            ("{[%eval 1] [%evaluation a] b [%eval 2]}", "{[%evaluation a] b}"),
            ("(d4! {Derakht: the refutation.})", "(d4! {Derakht: the refutation.})"),
        ] {
            let notes = |text| game(&format!("e4 {text}")).main_line.plies.remove(0).notes;
            assert_eq!(own_notes(&notes(reviewed)), notes(own));
        }
    }
}
