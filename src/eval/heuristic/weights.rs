//! The heuristic's weights for middlegame and endgame, as `derakht tune` wrote them.

use super::{Phased as P, WEIGHT_COUNT};

pub static WEIGHTS: [P; WEIGHT_COUNT] = [
    // Material: pawn to queen
    P(  72,   95), P( 329,  313), P( 344,  335), P( 456,  566),
    P(1028,  992),
    // PawnSquare: own rank, then file from the edge
    P(   0,    0), P(   0,    0), P(   0,    0), P(   0,    0),
    P(  -8,    7), P(   6,   -1), P(   0,    6), P(  -2,    7),
    P( -11,    6), P(   2,    1), P(   0,    2), P(   7,   11),
    P(  -5,   11), P(   0,    7), P(  11,   -5), P(  20,    1),
    P(   2,   -2), P(   3,   10), P(   9,    1), P(  22,   -3),
    P(  10,   10), P(   1,   12), P(   6,    5), P(  14,   10),
    P(  25,  -13), P(   9,   18), P(  11,   27), P(  41,   32),
    P(   0,    0), P(   0,    0), P(   0,    0), P(   0,    0),
    // KnightSquare: own rank, then file from the edge
    P(  -4,  -39), P( -22,  -11), P( -10,  -17), P( -12,    0),
    P( -12,   -8), P(  -9,  -12), P(  -7,  -11), P(  -4,    7),
    P( -14,   -7), P(   2,  -13), P(  -2,    7), P(   8,   11),
    P(  -6,   18), P(  14,   -3), P(  11,   13), P(  16,   15),
    P(  20,   -6), P(   7,    9), P(  22,    4), P(   9,   37),
    P(  17,  -10), P(  17,  -12), P(  33,   -2), P(  27,    6),
    P( -42,  -17), P(  -7,   -4), P(  10,    3), P(  16,   -4),
    P(   9,    8), P( -28,  -33), P( -20,  -17), P(  10,    5),
    // BishopSquare: own rank, then file from the edge
    P( -10,   -9), P( -13,    6), P(  -7,  -20), P(  -6,   -2),
    P(  -5,  -19), P(   5,   -9), P(  -2,    2), P(   3,   -7),
    P(   4,  -15), P(   7,  -13), P(   9,    7), P(   7,    9),
    P(   7,  -15), P(   4,    6), P(   7,   -1), P(   9,    9),
    P( -10,   -1), P(  -5,    3), P(  18,    5), P(  15,    9),
    P(  -6,   10), P(  19,  -13), P(  31,    3), P(   6,    4),
    P(   2,    8), P( -13,   13), P( -14,    9), P( -10,   -3),
    P( -12,   12), P(  -7,    2), P(  -4,  -17), P( -23,   13),
    // RookSquare: own rank, then file from the edge
    P(  -6,  -15), P(  -6,   -4), P(  -1,   -6), P(   5,  -16),
    P( -22,   -5), P(  -1,   -6), P(  -5,  -18), P(   1,  -12),
    P( -22,    1), P(  -4,   -2), P( -20,    5), P( -25,   -4),
    P( -17,   -1), P(  -3,    5), P( -14,    8), P( -11,   -9),
    P(   2,   10), P(  20,   -8), P(   5,   -2), P(   8,   -3),
    P(  -5,   11), P(  27,   -4), P(  15,   -2), P(   5,    7),
    P(   2,   18), P(  -1,   15), P(  45,    2), P(  34,   -5),
    P(  11,   12), P(   0,   17), P(  13,   17), P(  16,   14),
    // QueenSquare: own rank, then file from the edge
    P(  -5,  -70), P(  -9,  -41), P(  -4,  -33), P(   5,  -34),
    P(  -4,  -38), P(  19,  -57), P(   4,  -14), P(   4,  -18),
    P(  -8,   -3), P(   5,   -7), P(  -5,    6), P(   1,   -4),
    P(  -6,    1), P( -13,   14), P(  -7,   24), P(  -7,   12),
    P(  21,   -6), P( -19,   19), P(  -5,   26), P( -10,   37),
    P(  -6,  -13), P(   0,   16), P(  13,   10), P(   8,   28),
    P(  -6,   15), P(   2,   -1), P(  16,   32), P(  -2,   31),
    P(   3,  -12), P(  33,    1), P(  11,   -3), P(   6,   12),
    // KingSquare: own rank, then file from the edge
    P(  27,  -64), P(  21,  -26), P(  -9,  -14), P( -14,  -15),
    P(  -4,  -28), P(  13,  -14), P( -18,    0), P( -43,    9),
    P( -17,  -12), P(  -8,   -1), P( -50,   16), P( -51,   18),
    P( -42,    4), P( -28,   15), P( -44,   22), P( -68,   28),
    P( -54,  -13), P( -46,   15), P( -66,   31), P( -98,   35),
    P( -47,  -17), P( -38,   22), P( -72,   44), P( -85,   23),
    P( -44,  -20), P( -35,   19), P( -54,   19), P( -85,   27),
    P( -53,  -56), P( -39,   -7), P( -66,   -5), P( -81,    7),
    // KnightMobility: safe squares
    P( -26,  -66), P( -23,  -32), P( -11,  -15), P(  -5,    5),
    P(  -4,    3), P(   2,   15), P(   7,   15), P(  13,   18),
    P(  21,   -2),
    // BishopMobility: safe squares
    P( -30,  -62), P( -27,  -50), P( -18,  -27), P( -12,  -17),
    P(  -9,   -8), P(  -4,    3), P(  -4,   12), P(   0,   10),
    P(  -1,   17), P(   1,   16), P(   4,   18), P(  12,    9),
    P(  27,    9), P(  22,   12),
    // RookMobility: safe squares
    P( -59,  -84), P( -16,  -69), P(  -8,  -23), P(  -8,  -15),
    P(  -2,   -1), P(   1,   -6), P(  -1,    8), P(   3,   10),
    P(   6,   10), P(   6,   15), P(  12,   20), P(  14,   23),
    P(   4,   35), P(  19,   23), P(  16,   28),
    // QueenMobility: safe squares
    P( -67,  -81), P( -13,  -60), P( -10,  -69), P(  -6,  -52),
    P(  -4,  -49), P(  -4,  -31), P(  -1,  -22), P(   2,  -22),
    P(   0,   -3), P(   0,   20), P(   6,   -3), P(   3,   11),
    P(   0,   18), P(   1,   24), P(   1,   22), P(  11,   22),
    P(   7,   25), P(  -3,   28), P(  11,   29), P(  20,   30),
    P(  22,   15), P(  15,    3), P(  13,   25), P(  13,   14),
    P(   9,   21), P(   4,   10), P(  16,   43), P(  13,   33),
    // PassedPawn: own rank
    P(   0,    0), P(   3,    8), P(  -4,   16), P( -19,   25),
    P(   0,   57), P(  40,   93), P(  91,  144), P(   0,    0),
    // BlockedPasser: own rank
    P(   0,    0), P(  17,  -14), P(  18,   -8), P( -22,   -8),
    P(   0,  -29), P(   2,  -47), P( -40,  -69), P(   0,    0),
    // PasserToOwnKing: distance from the square ahead
    P(  11,   24), P(   5,   25), P(  29,    6), P(  17,   -2),
    P(   1,   -7), P(  -2,   -9), P(  -9,   -7), P(  -9,  -10),
    // PasserToEnemyKing: distance from the square ahead
    P(   6,  -27), P(  10,  -28), P(  16,   -9), P(   3,    7),
    P(  -3,   18), P(  -2,   29), P(  -3,   30), P(   7,   29),
    // DoubledPawn: each
    P(  -8,  -14),
    // IsolatedPawn: each
    P(  -5,  -11),
    // SupportedPawn: own rank
    P(   0,    0), P(   0,    0), P(  14,    6), P(  11,    3),
    P(  13,   12), P(  20,   37), P(  77,   97), P(   0,    0),
    // PhalanxPawn: own rank
    P(   0,    0), P(   4,    2), P(   6,    0), P(   7,    8),
    P(  13,   36), P(  55,   64), P(  70,   89), P(   0,    0),
    // PawnShield: one and two ranks ahead
    P(  17,  -10), P(   7,   -7),
    // OpenFileAtKing: each file without an own pawn
    P( -11,  -12),
    // KingZoneAttack: knight to queen, for each square
    P(  10,   -1), P(  10,   -1), P(   4,    0), P(  12,    5),
    // SafeCheck: knight to queen, for each square
    P(  43,   -6), P(   4,   22), P(  42,    0), P(  20,    1),
    // RookFile: half-open and open
    P(  15,    4), P(  25,    0),
    // ThreatByPawn: victim, pawn to queen
    P( -12,  -12), P(  46,   14), P(  37,   45), P(  56,   13),
    P(  37,   -2),
    // ThreatByMinor: victim, pawn to queen
    P(  -2,    8), P(  16,   31), P(  35,   18), P(  44,   -1),
    P(  29,   21),
    // ThreatByRook: victim, pawn to queen
    P(  -6,   16), P(   9,   23), P(  21,   15), P(   3,    0),
    P(  41,   16),
    // HangingPiece: each attacked and undefended man
    P(  14,   24),
    // BishopPair: once
    P(  26,   51),
    // Tempo: the side to move
    P(  17,   10),
];
