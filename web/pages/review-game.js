// The page's data, and a game as positions that can be shown.

import { men } from "./board.js";

/**
 * @import {Board, Squares} from "./board.js"
 * @typedef {number | string | {notes: Note[], steps: Step[]}} Note A glyph, a comment or a variation.
 * @typedef {[san: string, arrow: string | null, changes: string, ...notes: Note[]]} Step
 *   `changes` has a square and a letter of FEN, or a space, for each square that changes.
 * @typedef {{
 *   inputs: string[], score: string, judgement: string | null, fault: string | null,
 *   cause: string | null, isProgress: boolean, steps: Step[],
 * }} Attempt `isProgress` if it loses less than half as much as the game's move.
 * @typedef {{
 *   judgement: string | null, fault: string, cause: string | null, bestScore: string,
 *   better: Step[], played: Step[], attempts: Attempt[] | null,
 * }} Marked
 * @typedef {{step: Step, score: string, chance: number, best: string | null, marked?: Marked}} Move
 * @typedef {{
 *   accuracy: number | null, average_loss: number | null,
 *   inaccuracies: number, mistakes: number, blunders: number, missed_mates: number,
 * }} Figures
 * @typedef {{name: string, rating: string | null, figures: Figures}} Side
 * @typedef {{
 *   id: string, name: string, white: Side, black: Side,
 *   heading: string | null, result: string, occasion: string, flipped: boolean, start: Board,
 *   earlierPlies: number, score: string, chance: number, notes: Note[], moves: Move[],
 * }} Game
 * @typedef {Board & {plies: number, san: string, arrow: Squares | null, notes: Note[]}} Position
 *   With the move that led to it. `plies` counts from White's first move.
 * @typedef {{name: string, positions: Position[], source?: Note}} Line
 * @typedef {{game: number, ply: number, isRetry: boolean, line: number, step: number, isTurned: boolean}} Place
 *   `ply` moves have been played. `line` is one that replaces the last of them, or `NO_LINE`.
 * @typedef {{
 *   game: Game, place: Place, move: Move | undefined, before: Position, position: Position,
 *   lines: Line[], go: (changes: Partial<Place>, isJump?: boolean) => void,
 * }} Scene `move` is the game's last one at this place, and leads from `before` to `position`.
 */

export const NO_LINE = -1;
export const [BETTER, REFUTATION] = [0, 1];
const STORED = [...document.querySelectorAll('script[type="application/json"]')];
const SQUARES = [..."87654321"].flatMap((rank) => [..."abcdefgh"].map((file) => file + rank));
/** @type {Record<number, string>} */
// biome-ignore format: a table
const GLYPHS = {
  1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: " □", 10: " =", 13: " ∞",
  14: " ⩲", 15: " ⩱", 16: " ±", 17: " ∓", 18: " +−", 19: " −+", 22: " ⨀", 23: " ⨀", 146: " N",
};

/**
 * Games are parsed when they are needed, since a page may hold thousands.
 * @param {number} index Negative from the end.
 */
export function readData(index) {
  return JSON.parse(STORED.at(index)?.textContent ?? "null");
}

/**
 * The start, and the position after each move.
 * @param {Game} game
 */
export function mainLine({ start, earlierPlies, notes, moves }) {
  const first = { ...start, plies: earlierPlies, san: "", arrow: null, notes };
  return [
    first,
    ...unfold(
      first,
      moves.map((move) => move.step),
    ),
  ];
}

/**
 * @param {Position} start
 * @param {Step[]} steps
 * @returns {Position[]}
 */
function unfold(start, steps) {
  const letters = new Map(men(start));
  return steps.map(([san, arrow, changes, ...notes], index) => {
    for (const [, square, letter] of changes.matchAll(/(..)(.)/g)) letters.set(square, letter);
    const plies = start.plies + index + 1;
    const king = SQUARES.find((square) => letters.get(square) === (plies % 2 ? "k" : "K"));
    return {
      men: SQUARES.map((square) => letters.get(square) ?? " ").join(""),
      check: (/[+#]$/.test(san) && king) || null,
      arrow: arrow ? [arrow.slice(0, 2), arrow.slice(2)] : null,
      plies,
      san,
      notes,
    };
  });
}

/**
 * The review's two lines, which an unmarked move has empty, and then the person's own.
 * @param {Position} before
 * @param {Position} after
 * @param {Marked | undefined} marked
 * @returns {Line[]}
 */
export function linesOf(before, after, marked) {
  return [
    { name: "Better line", positions: unfold(before, marked?.better ?? []) },
    { name: "Refutation", positions: unfold(before, marked?.played ?? []).slice(1) },
    ...variations(before, after),
  ];
}

/**
 * @param {Position} before
 * @param {Position} after
 * @returns {Line[]}
 */
function variations(before, after) {
  return after.notes.flatMap((source) => {
    if (typeof source !== "object") return [];
    const positions = unfold(before, source.steps);
    const inner = positions.flatMap((it, index) => variations(positions[index - 1] ?? before, it));
    return [{ name: "Variation", positions, source }, ...inner];
  });
}

/**
 * @param {Position} before
 * @param {Attempt[]} attempts
 * @returns {Line[]}
 */
export function attemptLines(before, attempts) {
  return attempts.map(({ steps }) => ({ name: steps[0][0], positions: unfold(before, steps) }));
}

/** @param {{plies: number}} position */
export function isBlacks({ plies }) {
  return plies % 2 === 0;
}

/** @param {Position} position */
export function moveNumber({ plies }) {
  return Math.ceil(plies / 2);
}

/**
 * As in `12... Nf6`.
 * @param {Position} position
 */
export function numbered(position) {
  return `${moveNumber(position)}${isBlacks(position) ? "..." : "."} ${position.san}`;
}

/**
 * The person's own marks.
 * @param {Position} position
 */
export function glyphs({ notes }) {
  return notes.map((it) => (typeof it === "number" ? (GLYPHS[it] ?? ` $${it}`) : "")).join("");
}

/**
 * The review's mark.
 * @param {Move} move
 */
export function markOf({ marked }) {
  return { inaccuracy: "?!", mistake: "?", blunder: "??" }[marked?.judgement ?? ""] ?? "";
}

/**
 * The class that gives a move its colour.
 * @param {Move | undefined} move
 */
export function tint(move) {
  return move?.marked ? (move.marked.judgement ?? "missed") : "";
}

/**
 * How bad a move is, without a missed mate that its sentence tells of.
 * @param {{judgement: string | null, fault: string | null, cause: string | null}} verdict
 */
export function faultOf({ judgement, fault, cause }) {
  return cause?.includes("misses mate") ? (judgement ?? "missed mate") : fault;
}

/** @param {string} score */
export function shownScore(score) {
  return score === "#0" ? "mate" : score.replace("-", "−");
}

/**
 * A right-to-left name would otherwise turn the text around it, and make 0-1 of 1-0.
 * @param {string} text
 */
export function isolated(text) {
  return `\u2068${text.replace(/\p{Bidi_Control}/gu, "")}\u2069`;
}

/**
 * @param {Game} game
 * @param {(side: Side) => string} suffix
 */
export function titleOf({ heading, white, black }, suffix = () => "") {
  // The mark keeps the two names in their order where both run from right to left.
  const players = [white, black].map((side) => `${isolated(side.name)}\u200e${suffix(side)}`);
  return heading ? isolated(heading) : players.join(" – ");
}
