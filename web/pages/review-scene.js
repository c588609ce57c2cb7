// Draws a place in a game: the board with its arrows, the card, the graph and the list.

import { drawBoard } from "./board.js";
import { part } from "./page.js";
import { BETTER, isBlacks, NO_LINE, tint } from "./review-game.js";
import { drawGraph } from "./review-graph.js";
import { retryOf, takeMoves } from "./review-retry.js";
import { markMove } from "./review-tables.js";
import { verdictOf } from "./review-verdict.js";

/**
 * @import {Arrow} from "./board.js"
 * @import {Position, Scene} from "./review-game.js"
 */

/** @type {Event | undefined} */
let lastInput;
for (const type of ["click", "keydown"])
  addEventListener(type, (event) => (lastInput = event), true);

/**
 * @param {Scene} scene
 * @param {boolean} isSameMove As in the scene before.
 */
export function showScene(scene, isSameMove) {
  showBoard(scene);
  showCard(scene, isSameMove);
  drawGraph(scene.game, scene.place.ply);
  markMove(scene.place.ply, !isClicked(part("moves")));
}

/**
 * What is being clicked must not scroll, or the second click of two would hit something else.
 * @param {Element} list
 */
function isClicked(list) {
  // An event has a path only while it is being handled.
  return !isByKeyboard() && Boolean(lastInput?.composedPath().includes(list));
}

/** A button that a key presses has a click too, but counts none. */
function isByKeyboard() {
  return lastInput instanceof UIEvent && lastInput.detail === 0;
}

/** @param {Scene} scene */
function showBoard(scene) {
  const { game, place, move, before, position, lines } = scene;
  const { ply, isRetry, line, step, isTurned } = place;
  const shown = lines[line]?.positions[step] ?? (isRetry ? before : position);
  const flipped = game.flipped !== isTurned;
  drawBoard(part("board"), shown, { flipped, moved: shown.arrow, arrows: arrowsOf(scene) });
  takeMoves(scene);
  const isBefore = isRetry || line === BETTER;
  part("share").style.height = `${((isBefore ? game.moves[ply - 2] : move) ?? game).chance}%`;
  part("bar").classList.toggle("flipped", flipped);
  // The bar knows only the game and the review's own lines.
  part("bar").classList.toggle("unknown", line !== NO_LINE && (isRetry || "source" in lines[line]));
  part("board").classList.toggle("detour", line !== NO_LINE && !isRetry);
}

/**
 * @param {Scene} scene
 * @returns {Arrow[]}
 */
function arrowsOf(scene) {
  const { move, position, lines } = scene;
  const { isRetry, line, step } = scene.place;
  /** @type {(position: Position | undefined, kind: string, width?: number) => Arrow[]} */
  const arrow = (to, kind, width) => {
    // The board shows what the move played has promoted to, but not what a better one would.
    const letter = kind === "better" && line === NO_LINE ? to?.san.match(/=(.)/)?.[1] : undefined;
    const man = to && isBlacks(to) ? letter?.toLowerCase() : letter;
    return to?.arrow ? [{ squares: to.arrow, kind, width, man }] : [];
  };
  if (line === NO_LINE) {
    const better = isRetry ? [] : arrow(lines[BETTER].positions[0], "better", 0.75);
    return [...arrow(position, tint(move), better.length > 0 ? 1.4 : 1), ...better];
  }
  const [shown, reply] = lines[line].positions.slice(step);
  if (!isRetry || step > 0) return arrow(shown, "");
  const isGood = cardTint(scene) === "better";
  return [...arrow(shown, cardTint(scene)), ...(isGood ? [] : arrow(reply, ""))];
}

/** @param {Scene} scene */
function cardTint({ place, move }) {
  const attempt = place.isRetry && move?.marked?.attempts?.[place.line];
  if (!attempt) return tint(move);
  return attempt.judgement ?? (attempt.fault ? "missed" : "better");
}

/**
 * @param {Scene} scene
 * @param {boolean} isSameMove
 */
function showCard(scene, isSameMove) {
  const { isRetry, line } = scene.place;
  const mayScroll = !isClicked(part("words"));
  const [words, focused] = [part("words"), document.activeElement?.id ?? ""];
  const scrolled = [words, ...words.children].map((it) => [it.scrollLeft, it.scrollTop]);
  const [head, ...paragraphs] = isRetry ? retryOf(scene) : verdictOf(scene);
  part("verdict").className = `card ${cardTint(scene)} ${isRetry ? "retry" : ""}`;
  part("head").replaceChildren(head);
  words.replaceChildren(...paragraphs);
  for (const [index, it] of [words, ...paragraphs].entries()) {
    const [left, top] = (isSameMove && scrolled[index]) || [0, 0];
    it.scrollTo(left, top);
  }
  if (isSameMove) document.getElementById(focused)?.focus({ preventScroll: true });
  if (mayScroll) words.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
  part("retrying").hidden = !isRetry;
  part("typed").hidden = line !== NO_LINE;
  part("again").hidden = line === NO_LINE;
  if (isRetry && isByKeyboard())
    part(line === NO_LINE ? "typed" : "again").focus({ preventScroll: true });
}
