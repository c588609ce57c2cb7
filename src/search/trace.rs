//! What a traced search tells of itself: each node, and each rule that spared or spent work there.

use super::{Value, value::Window};
use crate::chess::{Move, Position};

macro_rules! rules {
    ($($rule:ident: $name:literal, $sentence:literal;)*) => {
        /// Why a node ended, a move was skipped, or a search was as deep as it was.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Rule { $($rule,)* }

        impl Rule {
            pub fn name(self) -> &'static str { [$($name,)*][self as usize] }
            pub fn sentence(self) -> &'static str { [$($sentence,)*][self as usize] }
        }
    };
}

rules! {
    // These end a node.
    AllMoves: "moves done",
        "Every move was searched or skipped, and none reached β.";
    BetaCutoff: "beta cut-off",
        "A move reached β, so the opponent will avoid this position, and the other moves do not matter.";
    StandPat: "stand pat",
        "The estimate already reaches β, and nobody has to capture.";
    NoCaptureHelps: "no capture helps",
        "No capture does better than α or than standing pat.";
    TtCutoff: "table",
        "The transposition table holds an answer from an earlier search of this position.";
    Tablebase: "tablebase",
        "The tablebases know the result.";
    Razoring: "razoring",
        "The estimate is so far below α that only a capture could help, so quiescence decides.";
    ReverseFutility: "reverse futility",
        "The estimate is so far above β that the few plies left will hardly undo it.";
    NullMove: "null move",
        "Even a pass reaches β, so a real move will.";
    ProbableCut: "ProbCut",
        "A capture beat β by far in a shallow search, so it will beat it in a deep one.";
    MultiCut: "multi-cut",
        "A move other than the table's reaches β too, so one of the two will hold.";
    NoOtherMove: "no other move",
        "The table's move is the only legal one.";
    MateDistance: "mate distance",
        "No line from here can matter beside a nearer mate.";
    UpcomingRepetition: "can repeat",
        "The side to move can repeat a position, and a draw reaches β.";
    Checkmate: "checkmate",
        "The side to move is mated.";
    Draw: "draw",
        "The game is drawn by rule.";
    TooDeep: "too deep",
        "No line is followed further, so the static value stands.";
    // These skip moves.
    LateMove: "late move",
        "The most promising moves have failed, so the later ones probably would too.";
    Futility: "futility",
        "The static value is so far below α that no quiet move will make up for it.";
    CaptureFutility: "capture futility",
        "The static value is far below α, and these captures lose the exchange.";
    History: "history",
        "These moves have failed again and again elsewhere in the tree.";
    Exchange: "exchange",
        "These moves lose too much in the exchange on their square.";
    Delta: "delta",
        "The static value is far below α, and these captures win no material.";
    OneEscape: "one escape",
        "One escape from the check has shown that it is not mate.";
    CaptureLimit: "capture limit",
        "This quiescence search has had its share of nodes.";
    // These cause a search, or change its depth.
    Reduction: "reduction",
        "The move comes late in the order, so it is first searched less deeply.";
    NegativeReduction: "negative reduction",
        "The move comes late, but has so much in its favour that it gains a ply.";
    Research: "re-search",
        "The move beat α in a cheaper search, so it is searched again, deeper or in a wider window.";
    InternalReduction: "internal reduction",
        "The table has no move for this position, so it loses a ply.";
    HindsightExtension: "hindsight extension",
        "The move was much reduced but has gained ground, so it gets a ply back.";
    HindsightReduction: "hindsight reduction",
        "The move was reduced and has lost much ground, so it loses another ply.";
    OneReplyExtension: "one-reply extension",
        "There is only one way out of the check, so the position gains a ply.";
    SingularExtension: "singular extension",
        "No other move comes near this one, so it gains a ply.";
    DoubleExtension: "double extension",
        "All other moves are far behind this one, so it gains two plies.";
    TripleExtension: "triple extension",
        "No other move is anywhere near as good as this one, so it gains three plies.";
    LowDepthExtension: "low-depth extension",
        "The table's move has reached β from well below it, so it is probably singular, and gains a ply.";
    NegativeExtension: "negative extension",
        "Another move is about as good as this one, so it is searched less deeply.";
    PvExtension: "PV extension",
        "The table knows more of this move, so the best line does not end here.";
    RazoringTest: "razoring search",
        "The same position is searched for captures only.";
    NullMoveTest: "null move test",
        "The side to move passes, to see whether it reaches β even so.";
    Verification: "verification",
        "The same position is searched without passing, in case it is zugzwang.";
    ProbableCutTest: "ProbCut test",
        "A shallow search asks whether this capture beats β by far.";
    SingularTest: "singular test",
        "The same position is searched without the table's move, to see whether any other comes near.";
}

/// A node's score, and what ended it.
pub type NodeResult = (Value, Rule);

/// All but `Enter` are about the node that was entered last and has not been left.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// In quiescence the depth is 0.
    Enter {
        position: &'a Position,
        depth: i32,
        window: Window,
        excluded: Option<Move>,
    },
    Estimate(Value),
    /// The node's own depth has changed.
    Adjust(Rule),
    /// The searches that follow are of this move, or with `None` of a pass.
    Play(Option<Move>),
    /// What brings the next search about, or sets its depth.
    Prepare(Rule),
    /// The searches of the move have ended with this score.
    Weigh(Value),
    Skip(Move, Rule),
    /// The quiet moves that are left will not be handed out, but perhaps for checks.
    SkipQuiets(Rule),
    /// Some or all of the noisy moves that are left will not be.
    SkipNoisy(Rule),
    Leave(NodeResult),
}

pub type Tracer<'a> = &'a mut dyn FnMut(Event);
