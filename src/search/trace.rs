//! What a traced search tells of itself: each node, and each rule that spared or spent work there.

use super::{Value, value::Window};
use crate::chess::{Move, Position};

/// Why a node ended, a move was skipped, or a search was as deep as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    // These end a node.
    AllMoves,
    BetaCutoff,
    StandPat,
    NoCaptureHelps,
    Table,
    Tablebase,
    ReverseFutility,
    NullMove,
    ProbableCut,
    MultiCut,
    NoOtherMove,
    MateDistance,
    UpcomingRepetition,
    Checkmate,
    Draw,
    TooDeep,
    // These skip moves.
    LateMove,
    Futility,
    History,
    Exchange,
    Delta,
    OneEscape,
    CaptureLimit,
    // These cause a search, or change its depth.
    Reduction,
    Research,
    InternalReduction,
    Hindsight,
    OnlyEscape,
    SingularExtension,
    DoubleExtension,
    NegativeExtension,
    PvExtension,
    NullMoveTest,
    Verification,
    ProbableCutTest,
    SingularTest,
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
    /// The quiet moves that are left will not be handed out, but for checks before the horizon.
    SkipQuiets(Rule),
    /// Some or all of the noisy moves that are left will not be.
    SkipNoisy(Rule),
    Leave(NodeResult),
}

pub type Tracer<'a> = &'a mut dyn FnMut(Event);
