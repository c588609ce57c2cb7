// Another try at a marked move: the answer is hidden, and each legal move has its verdict ready.

import { markTargets, squareAt } from "./board.js";
import { element, part } from "./page.js";
import { faultOf, isBlacks, markOf, NO_LINE, numbered } from "./review-game.js";
import { headline, lineRow } from "./review-verdict.js";
import { meantBy } from "./typing.js";

/** @import {Attempt, Scene} from "./review-game.js" */

/** With less of a chance, a move can have been marked only for a mate that it allows. */
const LOST = 13;
const typed = /** @type {HTMLInputElement} */ (part("typed"));

/** @param {Scene} scene */
function attemptsOf({ move }) {
  return move?.marked?.attempts ?? [];
}

/**
 * The heading, and then the paragraphs.
 * @param {Scene} scene
 */
export function retryOf(scene) {
  const { place, move, position, lines } = scene;
  const attempt = attemptsOf(scene)[place.line];
  if (!attempt) {
    const played = element(
      "b",
      { class: "tinted" },
      numbered(position) + (move ? markOf(move) : ""),
    );
    return [
      headline([`${isBlacks(position) ? "Black" : "White"} to move`], ""),
      element("p", {}, "The game had ", played, ". Find a better move on the board."),
    ];
  }
  const name = numbered(lines[place.line].positions[0]);
  const judged = element("span", { class: "tinted" }, ` ${faultOf(attempt) ?? praise(scene)}`);
  const [progress, choice] = [
    "Better than the game, but there is more.",
    `Derakht's choice is ${lines[0].name}.`,
  ];
  const remark = attempt.fault
    ? (attempt.cause ?? (attempt.isProgress && progress))
    : place.line > 0 && choice;
  return [
    headline([name, judged], attempt.score),
    element("p", { class: "cause" }, remark || ""),
    ...(attempt.steps.length > 1 ? [lineRow(scene, place.line, "Line", "")] : []),
  ];
}

/** @param {Scene} scene */
function praise({ game, place, position }) {
  const { chance } = game.moves[place.ply - 2] ?? game;
  const isLost = (isBlacks(position) ? 100 - chance : chance) < LOST;
  return isLost ? "holds out longer" : "is a good move";
}

/**
 * Makes the move, or asks which one is meant, as for a promotion.
 * @param {Scene} scene
 * @param {(attempt: Attempt) => boolean} fits
 * @returns {boolean} Whether any fits.
 */
function attemptMove(scene, fits) {
  const found = attemptsOf(scene).flatMap((attempt, line) => (fits(attempt) ? [line] : []));
  const make = (/** @type {number} */ line) => scene.go({ line, step: 0 });
  const choice = (/** @type {number} */ line) => {
    const button = element("button", {}, scene.lines[line].name.replace(/[+#]/, ""));
    button.onclick = () => make(line);
    return button;
  };
  // Attempts are sorted by merit, and that order would give the answer away.
  const choices = found.map(choice).sort((a, b) => a.textContent.localeCompare(b.textContent));
  if (found.length === 1) make(found[0]);
  if (found.length > 1)
    ask(element("p", {}, "Which move?"), element("p", { class: "controls" }, ...choices));
  if (found.length > 1 && document.activeElement === typed) choices[0].focus();
  return found.length > 0;
}

/** @param {...Element} paragraphs */
function ask(...paragraphs) {
  part("words").replaceChildren(...paragraphs);
}

/**
 * Lets a move be tapped, dragged or typed. It is called whenever the board has been drawn.
 * @param {Scene} scene
 */
export function takeMoves(scene) {
  const [board, { isRetry, line }] = [part("board"), scene.place];
  const inputs = isRetry && line === NO_LINE ? attemptsOf(scene).flatMap((it) => it.inputs) : [];
  let held = "";
  const hold = (/** @type {string} */ square) => {
    const targets = inputs.filter((it) => square && it.startsWith(square)).map((it) => it.slice(2));
    held = targets.length > 0 ? square : "";
    markTargets(board, held, targets);
  };
  const moveTo = (/** @type {string} */ square) => {
    const input = held + square;
    hold("");
    return attemptMove(scene, (it) => it.inputs.includes(input));
  };
  const man = () =>
    /** @type {SVGElement | null} */ (board.querySelector(`[data-square="${held}"]`));
  board.classList.toggle("movable", inputs.length > 0);
  board.onpointerdown = (event) => {
    const { square } = squareAt(board, event);
    if (inputs.length === 0 || event.button !== 0 || moveTo(square)) return;
    hold(square);
    board.setPointerCapture(event.pointerId);
  };
  board.onpointermove = (event) => {
    const [dragged, { x, y }] = [man(), squareAt(board, event)];
    if (!dragged || !event.buttons) return;
    const [left, top, size] = ["x", "y", "width"].map((name) => Number(dragged.getAttribute(name)));
    dragged.setAttribute("transform", `translate(${x - left - size / 2} ${y - top - size / 2})`);
    if (dragged.nextSibling) board.append(dragged);
  };
  board.onpointercancel = () => man()?.removeAttribute("transform");
  board.onpointerup = (event) => {
    const { square } = squareAt(board, event);
    man()?.removeAttribute("transform");
    if (held && square !== held) moveTo(square);
  };
  part("retrying").onsubmit = (event) => {
    event.preventDefault();
    typeMove(scene);
  };
}

/** @param {Scene} scene */
function typeMove(scene) {
  const named = attemptsOf(scene).map((attempt) => {
    const [[san]] = attempt.steps;
    return { attempt, san, uci: attempt.inputs.at(-1) + (san.match(/=(.)/)?.[1] ?? "") };
  });
  const meant = meantBy(typed.value, named).map(({ attempt }) => attempt);
  if (attemptMove(scene, (it) => meant.includes(it))) typed.value = "";
  else if (typed.value.trim()) ask(element("p", {}, `“${typed.value}” is not a legal move here.`));
}
