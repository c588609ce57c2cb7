//! The heuristic's terms, and where each one's weights lie in the single table of weights.

macro_rules! terms {
    ($($term:ident: $group:literal, $len:literal, $indexed_by:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Term {
            $($term,)*
        }

        impl Term {
            pub const ALL: &[Self] = &[$(Self::$term,)*];

            /// The row of the `eval` table that shows this term.
            pub const fn group(self) -> &'static str {
                [$($group,)*][self as usize]
            }

            pub const fn weight_count(self) -> usize {
                [$($len,)*][self as usize]
            }

            pub const fn indexed_by(self) -> &'static str {
                [$($indexed_by,)*][self as usize]
            }
        }

        pub const WEIGHT_COUNT: usize = 0 $(+ $len)*;
    };
}

terms! {
    Material: "Material", 5, "pawn to queen";
    PawnSquare: "Piece squares", 32, "own rank, then file from the edge";
    KnightSquare: "Piece squares", 32, "own rank, then file from the edge";
    BishopSquare: "Piece squares", 32, "own rank, then file from the edge";
    RookSquare: "Piece squares", 32, "own rank, then file from the edge";
    QueenSquare: "Piece squares", 32, "own rank, then file from the edge";
    KingSquare: "Piece squares", 32, "own rank, then file from the edge";
    KnightMobility: "Mobility", 9, "safe squares";
    BishopMobility: "Mobility", 14, "safe squares";
    RookMobility: "Mobility", 15, "safe squares";
    QueenMobility: "Mobility", 28, "safe squares";
    PassedPawn: "Passed pawns", 8, "own rank";
    BlockedPasser: "Passed pawns", 8, "own rank";
    PasserToOwnKing: "Passed pawns", 8, "distance from the square ahead";
    PasserToEnemyKing: "Passed pawns", 8, "distance from the square ahead";
    DoubledPawn: "Pawn structure", 1, "each";
    IsolatedPawn: "Pawn structure", 1, "each";
    SupportedPawn: "Pawn structure", 8, "own rank";
    PhalanxPawn: "Pawn structure", 8, "own rank";
    PawnShield: "King safety", 2, "one and two ranks ahead";
    OpenFileAtKing: "King safety", 1, "each file without an own pawn";
    KingZoneAttack: "King safety", 4, "knight to queen, for each square";
    SafeCheck: "King safety", 4, "knight to queen, for each square";
    RookFile: "Rook files", 2, "half-open and open";
    ThreatByPawn: "Threats", 5, "victim, pawn to queen";
    ThreatByMinor: "Threats", 5, "victim, pawn to queen";
    ThreatByRook: "Threats", 5, "victim, pawn to queen";
    HangingPiece: "Threats", 1, "each attacked and undefended man";
    BishopPair: "Bishop pair", 1, "once";
    Tempo: "Tempo", 1, "the side to move";
}

impl Term {
    /// The position of the term's first weight.
    #[inline(always)]
    pub const fn offset(self) -> usize {
        const OFFSETS: [usize; Term::ALL.len()] = {
            let mut offsets = [0; Term::ALL.len()];
            let mut index = 1;
            while index < offsets.len() {
                offsets[index] = offsets[index - 1] + Term::ALL[index - 1].weight_count();
                index += 1;
            }
            offsets
        };
        OFFSETS[self as usize]
    }
}
