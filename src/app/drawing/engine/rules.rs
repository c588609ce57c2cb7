//! The search's rules in words.

use crate::search::trace::Rule::{self, *};

pub fn name(rule: Rule) -> &'static str {
    words(rule).0
}

pub fn sentence(rule: Rule) -> &'static str {
    words(rule).1
}

#[rustfmt::skip]
fn words(rule: Rule) -> (&'static str, &'static str) {
    match rule {
        AllMoves => ("moves done",
            "Every move was searched or skipped, and none reached β."),
        BetaCutoff => ("beta cut-off",
            "A move reached β, so the opponent will avoid this position, and the other moves do not matter."),
        StandPat => ("stand pat",
            "The estimate already reaches β, and nobody has to capture."),
        NoCaptureHelps => ("no capture helps",
            "No capture does better than α or than standing pat."),
        Table => ("table",
            "The transposition table holds an answer from an earlier search of this position."),
        Tablebase => ("tablebase",
            "The tablebases know the result."),
        ReverseFutility => ("reverse futility",
            "The estimate is so far above β that the few plies left will hardly undo it."),
        NullMove => ("null move",
            "Even a pass reaches β, so a real move will."),
        ProbableCut => ("ProbCut",
            "A capture beat β by far in a shallow search, so it will beat it in a deep one."),
        MultiCut => ("multi-cut",
            "A move other than the table's reaches β too, so one of the two will hold."),
        NoOtherMove => ("no other move",
            "The table's move is the only legal one."),
        MateDistance => ("mate distance",
            "No line from here can matter beside a nearer mate."),
        UpcomingRepetition => ("can repeat",
            "The side to move can repeat a position, and a draw reaches β."),
        Checkmate => ("checkmate",
            "The side to move is mated."),
        Draw => ("draw",
            "The game is drawn by rule."),
        TooDeep => ("too deep",
            "No line is followed further, so the static value stands."),
        LateMove => ("late move",
            "The most promising moves have failed, so the later ones probably would too."),
        Futility => ("futility",
            "The static value is so far below α that no quiet move will make up for it."),
        History => ("history",
            "These moves have failed again and again elsewhere in the tree."),
        Exchange => ("exchange",
            "These moves lose too much in the exchange on their square."),
        Delta => ("delta",
            "The static value is far below α, and these captures win no material."),
        OneEscape => ("one escape",
            "One escape from the check has shown that it is not mate."),
        CaptureLimit => ("capture limit",
            "This quiescence search has had its share of nodes."),
        Reduction => ("reduction",
            "The move comes late in the order, so it is first searched less deeply."),
        Research => ("re-search",
            "The move beat α in a cheaper search, so it is searched again, deeper or in a wider window."),
        InternalReduction => ("internal reduction",
            "The table has no move for this position, so it loses a ply."),
        Hindsight => ("hindsight extension",
            "The move was much reduced but has gained ground, so it gets a ply back."),
        OnlyEscape => ("one-reply extension",
            "There is only one way out of the check, so the position gains a ply."),
        SingularExtension => ("singular extension",
            "No other move comes near this one, so it gains a ply."),
        DoubleExtension => ("double extension",
            "All other moves are far behind this one, so it gains two plies."),
        NegativeExtension => ("negative extension",
            "Another move is about as good as this one, so it is searched less deeply."),
        PvExtension => ("PV extension",
            "The table knows more of this move, so the best line does not end here."),
        NullMoveTest => ("null move test",
            "The side to move passes, to see whether it reaches β even so."),
        Verification => ("verification",
            "The same position is searched without passing, in case it is zugzwang."),
        ProbableCutTest => ("ProbCut test",
            "A shallow search asks whether this capture beats β by far."),
        SingularTest => ("singular test",
            "The same position is searched without the table's move, to see whether any other comes near."),
    }
}
