// The card that says what the review, and the person, think of a move.

import { element } from "./page.js";
import {
  BETTER,
  faultOf,
  glyphs,
  isBlacks,
  isolated,
  markOf,
  NO_LINE,
  numbered,
  REFUTATION,
  shownScore,
} from "./review-game.js";

/** @import {Game, Move, Note, Scene} from "./review-game.js" */

/**
 * @param {(Node | string)[]} words
 * @param {string} score
 */
export function headline(words, score) {
  const value = element(
    "span",
    { class: "score", title: "In pawns, for White" },
    shownScore(score),
  );
  return element("h2", {}, element("span", { class: "clipped" }, ...words), value);
}

/**
 * The heading, and then the paragraphs.
 * @param {Scene} scene
 */
export function verdictOf(scene) {
  const { game, place, move, position } = scene;
  const name = move ? numbered(position) + markOf(move) : "Start";
  const fault = element(
    "span",
    { class: "tinted" },
    move?.marked ? ` ${faultOf(move.marked)}` : "",
  );
  const head =
    place.line === NO_LINE ? headline([name, fault], (move ?? game).score) : signpost(scene);
  const own = position.notes.length > 0 && move ? `${numbered(position)}${glyphs(position)} ` : "";
  const notes = element("p", { class: "notes" }, own, ...writeNotes(scene, position.notes));
  return [head, ...(move ? explain(scene, move) : introduce(game)), notes];
}

/**
 * Takes the heading's place, so that the lines below stay under the pointer.
 * @param {Scene} scene
 */
function signpost({ place, lines, go }) {
  const back = element("button", { id: "leave", title: "Esc" }, "Back to the game");
  back.onclick = () => go({ line: NO_LINE });
  return element(
    "h2",
    { class: "detour" },
    element("span", { class: "clipped" }, lines[place.line].name),
    back,
  );
}

/** @param {Game} game */
function introduce({ result, occasion, moves, notes }) {
  const known = [result, occasion].filter((it) => /[^*]/.test(it));
  const hasHint = notes.length === 0 && moves.some((move) => move.marked?.attempts);
  const hint = "Step through the game, or Retry its errors before you see the answers.";
  return [
    element("p", {}, known.map(isolated).join(" · ")),
    element("p", { class: "faint" }, hasHint ? hint : ""),
  ];
}

/**
 * @param {Scene} scene
 * @param {Move} move
 */
function explain(scene, { best, marked }) {
  const { position, lines } = scene;
  if (!marked) {
    const judged = best === position.san ? "The best move." : `Fine. Derakht would play ${best}.`;
    return [element("p", { class: "faint" }, position.arrow ? judged : "A null move.")];
  }
  const isPunished = marked.judgement && lines[REFUTATION].positions.length > 0;
  return [
    // Beside a line, "it" could mean either.
    element("p", { class: "cause" }, marked.cause?.replace("It", position.san) ?? ""),
    lineRow(scene, BETTER, `Better (${shownScore(marked.bestScore)})`, "better"),
    ...(isPunished ? [lineRow(scene, REFUTATION, "Then", "")] : []),
  ];
}

/**
 * @param {Scene} scene
 * @param {number} line
 * @param {string} label
 * @param {string} kind
 */
export function lineRow(scene, line, label, kind) {
  const buttons = scene.lines[line].positions.map((_, step) => stepButton(scene, line, step));
  return element(
    "p",
    { class: "line" },
    element("b", { class: `tinted ${kind}` }, `${label}: `),
    ...buttons,
  );
}

/**
 * @param {Scene} scene
 * @param {number} line
 * @param {number} step
 */
function stepButton({ place, lines, go }, line, step) {
  const position = lines[line].positions[step];
  const followsNote = lines[line].positions[step - 1]?.notes.some((it) => typeof it !== "number");
  const label = (followsNote ?? true) || !isBlacks(position) ? numbered(position) : position.san;
  const isCurrent = place.line === line && place.step === step;
  const attributes = { id: `line-${line}-${step}`, "aria-current": String(isCurrent) };
  const button = element("button", attributes, label + glyphs(position));
  button.onclick = () => go({ line, step }, place.line === NO_LINE);
  return button;
}

/**
 * Comments and variations, in the order in which they were written.
 * @param {Scene} scene
 * @param {Note[]} notes
 * @returns {(Node | string)[]}
 */
function writeNotes(scene, notes) {
  const { lines } = scene;
  return notes.flatMap((note) => {
    if (typeof note === "number") return [];
    if (typeof note === "string") return [element("i", { dir: "auto" }, note), " "];
    const line = lines.findIndex(({ source }) => source === note);
    const moves = lines[line].positions.flatMap((position, step) => [
      step > 0 ? " " : "",
      stepButton(scene, line, step),
      ...writeNotes(scene, position.notes),
    ]);
    return ["(", ...writeNotes(scene, note.notes), ...moves, ") "];
  });
}
