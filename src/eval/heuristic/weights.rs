//! The heuristic's weights for middlegame and endgame, as `derakht tune` wrote them.

use super::{Phased as P, WEIGHT_COUNT};

pub static WEIGHTS: [P; WEIGHT_COUNT] = [
    // Material: pawn to queen
    P(  71,   85), P( 319,  294), P( 332,  313), P( 437,  539),
    P(1011,  925),
    // PawnSquare: own rank, then file from the edge
    P(   0,    0), P(   0,    0), P(   0,    0), P(   0,    0),
    P(  -9,    3), P(   7,   -1), P(   1,    8), P(  -5,   11),
    P( -10,    1), P(   0,   -1), P(  -2,    3), P(   0,   10),
    P(  -6,    6), P(  -6,    5), P(   9,   -5), P(  16,   -3),
    P(   2,    3), P(   5,    4), P(   9,   -5), P(  17,   -1),
    P(   7,   13), P(  12,   13), P(   9,   12), P(  16,   16),
    P(  53,  -29), P(  20,   25), P(   9,   25), P(  23,   37),
    P(   0,    0), P(   0,    0), P(   0,    0), P(   0,    0),
    // KnightSquare: own rank, then file from the edge
    P( -16,  -40), P( -15,  -10), P( -11,  -10), P(  -4,  -16),
    P( -15,  -13), P( -11,   -2), P(  -6,  -17), P(  -3,    1),
    P( -11,   -7), P(   1,  -14), P(   0,    1), P(   5,    9),
    P(   2,    4), P(  13,   -5), P(  12,   15), P(  14,   15),
    P(  17,   -3), P(   8,    9), P(  28,    7), P(  18,   22),
    P(  20,  -15), P(   7,   -2), P(  27,    6), P(  35,    8),
    P( -24,   -4), P( -13,   -3), P(  17,   -1), P(  17,    3),
    P( -16,   -3), P( -31,  -26), P( -35,  -13), P(   5,    1),
    // BishopSquare: own rank, then file from the edge
    P(  -6,    1), P( -14,    0), P(  -5,  -16), P(  -1,  -15),
    P(   0,  -15), P(  11,  -13), P(   4,  -11), P(   5,  -12),
    P(   0,  -11), P(   9,   -5), P(  10,   -1), P(   7,    3),
    P(   5,  -17), P(  -3,    6), P(   5,    5), P(  11,    7),
    P(  -3,   -5), P(  -1,    8), P(  14,    2), P(  17,   10),
    P(  -3,   -1), P(  19,   -7), P(  23,    4), P(   8,    5),
    P( -14,    3), P( -17,    5), P( -11,   12), P( -19,    1),
    P( -10,   16), P( -11,    4), P(  -4,  -12), P( -36,   13),
    // RookSquare: own rank, then file from the edge
    P(  -6,  -17), P(  -6,   -8), P(  -1,  -10), P(   7,  -19),
    P( -22,   -5), P(  -7,  -10), P(  -3,  -18), P(  -1,  -13),
    P( -21,    1), P( -11,   -4), P( -24,    6), P( -28,    1),
    P( -17,    2), P( -12,    1), P( -16,    5), P(  -6,   -5),
    P(   3,    6), P(  10,   -2), P(   6,    2), P(  13,   -4),
    P(  -3,   11), P(  26,   -4), P(  21,    0), P(  12,   -3),
    P(   1,   16), P(  -1,   13), P(  37,    5), P(  46,   -4),
    P(   8,   12), P(  -1,   13), P(   8,   15), P(  14,   11),
    // QueenSquare: own rank, then file from the edge
    P(  -9,  -64), P(  -9,  -52), P(  -2,  -56), P(   6,  -53),
    P(   2,  -35), P(  16,  -68), P(   8,  -35), P(   4,  -30),
    P(  -6,  -14), P(   5,  -10), P(  -5,    0), P(   0,  -14),
    P(  -6,   -9), P(  -9,    9), P(  -8,   31), P( -10,   16),
    P(  10,   -9), P( -13,   25), P(  -6,   33), P( -10,   44),
    P(  -2,  -16), P(  -1,   26), P(  14,   18), P(  10,   31),
    P( -11,   21), P(  -8,    8), P(   3,   33), P(  -5,   36),
    P(   6,  -10), P(  26,   -5), P(  20,   -2), P(   7,   15),
    // KingSquare: own rank, then file from the edge
    P(  16,  -56), P(  18,  -27), P( -12,  -18), P( -12,  -26),
    P(  -6,  -28), P(   4,  -10), P( -18,    0), P( -41,    5),
    P( -26,  -12), P(  -9,    2), P( -51,   17), P( -51,   16),
    P( -54,    0), P( -34,   15), P( -47,   22), P( -64,   26),
    P( -53,   -3), P( -35,   21), P( -62,   34), P(-100,   34),
    P( -41,   -5), P( -35,   28), P( -72,   39), P( -82,   23),
    P( -45,  -41), P( -30,   36), P( -43,   29), P( -83,   24),
    P( -59,  -92), P( -34,    2), P( -59,    3), P( -79,    2),
    // KnightMobility: safe squares
    P( -28,  -77), P( -21,  -36), P( -13,  -18), P(  -8,    3),
    P(  -3,    6), P(   1,   16), P(   7,   14), P(  11,   14),
    P(  18,    1),
    // BishopMobility: safe squares
    P( -30,  -80), P( -24,  -47), P( -16,  -22), P( -12,  -12),
    P(  -9,    1), P(  -6,    7), P(  -5,   11), P(  -4,   14),
    P(  -3,   13), P(  -2,   16), P(   3,   10), P(   8,    7),
    P(  28,    2), P(  21,   -1),
    // RookMobility: safe squares
    P( -58,  -84), P( -16,  -63), P(  -9,  -22), P( -11,  -12),
    P(  -7,   -3), P(  -4,   -2), P(  -4,    7), P(   2,    6),
    P(   3,    9), P(   4,   15), P(  10,   15), P(   7,   22),
    P(  10,   25), P(  21,   16), P(  21,   18),
    // QueenMobility: safe squares
    P( -66,  -80), P( -14,  -61), P( -11,  -76), P(  -7,  -69),
    P(  -8,  -51), P(  -5,  -28), P(  -4,  -25), P(  -1,  -15),
    P(   0,   -1), P(   0,   17), P(   3,    9), P(   4,   15),
    P(   2,   25), P(   4,   26), P(   4,   28), P(   8,   31),
    P(   6,   31), P(   2,   34), P(  10,   30), P(  16,   20),
    P(  26,    6), P(  23,   -7), P(  12,   11), P(  12,    0),
    P(   6,   10), P(  -2,   -8), P(  12,   38), P(  10,   26),
    // PassedPawn: own rank
    P(   0,    0), P(  -3,   15), P(  -5,   18), P( -18,   31),
    P(  -6,   63), P(  21,   94), P( 110,  138), P(   0,    0),
    // BlockedPasser: own rank
    P(   0,    0), P(  17,  -16), P(  14,   -9), P( -11,  -10),
    P(  -9,  -25), P(  -3,  -41), P( -42,  -67), P(   0,    0),
    // PasserToOwnKing: distance from the square ahead
    P(  18,   19), P(  16,   23), P(  22,    8), P(  10,   -1),
    P(   3,   -8), P(   1,   -9), P(  -3,   -9), P( -14,   -6),
    // PasserToEnemyKing: distance from the square ahead
    P(   3,  -30), P(  15,  -31), P(  11,   -8), P(   6,    7),
    P(   2,   20), P(  -1,   30), P(   1,   29), P(   6,   31),
    // DoubledPawn: each
    P( -10,   -2),
    // IsolatedPawn: each
    P(  -7,  -10),
    // SupportedPawn: own rank
    P(   0,    0), P(   0,    0), P(  12,    8), P(  11,    5),
    P(  12,   12), P(  21,   45), P(  83,   94), P(   0,    0),
    // PhalanxPawn: own rank
    P(   0,    0), P(   4,    3), P(   6,    2), P(   7,   10),
    P(  11,   33), P(  51,   62), P(  70,   89), P(   0,    0),
    // PawnShield: one and two ranks ahead
    P(  15,  -10), P(   6,   -6),
    // OpenFileAtKing: each file without an own pawn
    P( -12,  -11),
    // KingZoneAttack: knight to queen, for each square
    P(   6,   -1), P(  10,   -1), P(   5,   -1), P(   9,    5),
    // SafeCheck: knight to queen, for each square
    P(  40,   -4), P(   6,   22), P(  45,   -3), P(  18,    7),
    // RookFile: half-open and open
    P(  17,    0), P(  25,   -5),
    // ThreatByPawn: victim, pawn to queen
    P(  -7,  -11), P(  42,   18), P(  33,   46), P(  49,    5),
    P(  28,   -9),
    // ThreatByMinor: victim, pawn to queen
    P(  -3,    9), P(  14,   28), P(  30,   19), P(  39,   -1),
    P(  29,   17),
    // ThreatByRook: victim, pawn to queen
    P(  -6,   16), P(   8,   19), P(  14,   12), P(   0,   -2),
    P(  36,   18),
    // HangingPiece: each attacked and undefended man
    P(  13,   23),
    // BishopPair: once
    P(  29,   46),
    // Tempo: the side to move
    P(  15,   10),
];
