// Where the reader is, how they move on, and how the address holds it.

import { bind, element, followAddress, part, setAddress } from "./page.js";
import {
  attemptLines,
  isBlacks,
  isolated,
  linesOf,
  mainLine,
  moveNumber,
  NO_LINE,
  readData,
  titleOf,
} from "./review-game.js";
import { drawGraph, plyAt } from "./review-graph.js";
import { showScene } from "./review-scene.js";
import { fillSummary, listMoves, showSides } from "./review-tables.js";

/**
 * @import {Game, Move, Place, Position, Scene} from "./review-game.js"
 * @import {Summary} from "./review-tables.js"
 */

/** @type {Omit<Place, "game">} */
const START = { ply: 0, isRetry: false, line: NO_LINE, step: 0, isTurned: false };
const menu = /** @type {HTMLSelectElement} */ (part("games"));
/** @type {Summary | undefined} */
const summary = readData(-1).summary;
/** Of each game, its name in the address, and the plies that can be retried. */
const contents = listGames();

/** @type {Scene} */
let scene;
/** @type {Position[]} */
let positions = [];

function listGames() {
  /** @type {{id: string, exercises: {game: number, ply: number, isTurned: boolean}[]}[]} */
  const listed = [];
  for (let data = readData(0); data?.id; data = readData(listed.length)) {
    /** @type {Game} */
    const game = data;
    const result = game.result === "*" ? "" : `, ${game.result}`;
    menu.append(new Option(`${game.name}. ${titleOf(game)}${result}`));
    // The side to move is put below.
    const exercises = pliesOf(game, (move) => move.marked?.attempts).map((ply) => ({
      game: listed.length,
      ply,
      isTurned: isBlacks({ plies: game.earlierPlies + ply }) !== game.flipped,
    }));
    listed.push({ id: game.id, exercises });
  }
  return listed;
}

/**
 * @param {Game} game
 * @param {(move: Move) => unknown} isWanted
 */
function pliesOf(game, isWanted) {
  return game.moves.flatMap((move, index) => (isWanted(move) ? [index + 1] : []));
}

/** @param {number} index */
function openGame(index) {
  /** @type {Game} */
  const game = readData(index);
  positions = mainLine(game);
  listMoves(game, positions, (ply) => go(inGame(ply), true));
  showSides(game);
  return game;
}

/**
 * The nearest place that exists.
 * @param {Place} wanted
 * @returns {Scene}
 */
function sceneAt(wanted) {
  const game = wanted.game === scene?.place.game ? scene.game : openGame(wanted.game);
  const ply = Math.max(0, Math.min(wanted.ply, game.moves.length));
  const [move, position] = [game.moves[ply - 1], positions[ply]];
  const attempts = wanted.isRetry && move?.marked?.attempts;
  const before = positions[ply - 1] ?? position;
  const lines = attempts ? attemptLines(before, attempts) : linesOf(before, position, move?.marked);
  const step = Math.min(wanted.step, (lines[wanted.line]?.positions.length ?? 0) - 1);
  const line = step >= 0 ? wanted.line : NO_LINE;
  const place = { ...wanted, ply, isRetry: Boolean(attempts), line, step };
  return { game, place, move, before, position, lines, go };
}

/** @param {Partial<Place>} changes */
function go(changes, isJump = false) {
  const earlier = scene?.place;
  scene = sceneAt({ ...earlier, ...changes });
  const { game, place, position } = scene;
  showView(
    titleOf(game, ({ rating }) => (rating ? ` (${isolated(rating)})` : "")),
    place.game,
  );
  showScene(scene, earlier?.game === place.game && earlier.ply === place.ply);
  for (const [id, , target] of WAYS) if (id) part(id).toggleAttribute("disabled", !target());
  const address = {
    game: game.id,
    ...(place.ply > 0 && { move: moveAddress(position) }),
    ...(place.isRetry && { retry: 1 }),
    ...(place.line !== NO_LINE && { line: place.line + 1, step: place.step + 1 }),
    ...(place.isTurned && { turned: 1 }),
  };
  setAddress(address, isJump);
}

/** @param {number} ply */
function inGame(ply) {
  return { ply, isRetry: false, line: NO_LINE };
}

/** @param {Position} position */
function moveAddress(position) {
  return moveNumber(position) + (isBlacks(position) ? "b" : "");
}

/** @param {URLSearchParams} address */
function openAddress(address) {
  if (summary && !address.has("game")) {
    showView(`Summary of ${isolated(summary.player)}`, contents.length);
    return setAddress({ summary: 1 });
  }
  const game = Math.max(
    0,
    contents.findIndex(({ id }) => id === address.get("game")),
  );
  scene = sceneAt({ ...START, game });
  const ply = positions.findLastIndex((position) => moveAddress(position) === address.get("move"));
  const [line, step] = ["line", "step"].map(
    (key) => (Number.parseInt(address.get(key) ?? "", 10) || 0) - 1,
  );
  go({ ply, line, step, isRetry: address.has("retry"), isTurned: address.has("turned") });
}

/**
 * @param {string} title
 * @param {number} index In the menu. The summary follows the games.
 */
function showView(title, index) {
  const isSummary = index === contents.length;
  document.title = `${title}: a review by Derakht`;
  part("title").textContent = title;
  menu.selectedIndex = index;
  if (part("summary").hidden === isSummary) scrollTo(0, 0);
  [part("game").hidden, part("summary").hidden] = [isSummary, !isSummary];
  part("to-summary").hidden = !summary || isSummary;
  document.body.classList.toggle("summing-up", isSummary);
}

/**
 * @param {1 | -1} direction
 * @returns {Partial<Place> | undefined}
 */
function stepped(direction) {
  const { place, lines, game } = scene;
  const [ply, step] = [place.ply + direction, place.step + direction];
  if (place.line !== NO_LINE)
    return step < lines[place.line].positions.length ? { step } : undefined;
  return !place.isRetry && ply >= 0 && ply <= game.moves.length ? { ply } : undefined;
}

/**
 * While retrying, it is the next move to retry, in whichever game.
 * @param {1 | -1} direction
 * @returns {Partial<Place> | undefined}
 */
function markedMove(direction) {
  const { game, place } = scene;
  if (place.isRetry) return exercise(direction, place.game, place.ply + direction);
  const plies = pliesOf(game, (move) => move.marked).filter(
    (it) => direction * (it - place.ply) > 0,
  );
  return plies.length > 0 ? inGame(plies[direction > 0 ? 0 : plies.length - 1]) : undefined;
}

/**
 * The nearest one in a direction, from this ply on.
 * @param {1 | -1} direction
 * @param {number} game
 * @param {number} ply
 * @returns {Place | undefined}
 */
function exercise(direction, game, ply) {
  const all = contents.flatMap(({ exercises }) => exercises);
  const ahead = all.filter((it) => direction * (it.game - game || it.ply - ply) >= 0);
  const found = ahead.at(direction > 0 ? 0 : -1);
  return found && { ...START, ...found, isRetry: true };
}

/** This move if it is marked, or else the game's next, going round at its end. */
function retried() {
  const { place, move } = scene;
  if (place.isRetry) return { line: NO_LINE };
  const { exercises } = contents[place.game];
  const found = exercises.find(({ ply }) => ply >= place.ply) ?? exercises[0];
  const isThere = found && (!move?.marked || found.ply === place.ply);
  return isThere ? exercise(1, place.game, found.ply) : undefined;
}

/** @param {number} ply */
function unlessThere(ply) {
  const { place } = scene;
  return place.ply === ply && place.line === NO_LINE && !place.isRetry ? undefined : inGame(ply);
}

/**
 * Where each button and key leads. A button that leads nowhere is disabled.
 * @type {[button: string | null, key: string, target: () => Partial<Place> | undefined][]}
 */
const WAYS = [
  ["first", "Home", () => unlessThere(0)],
  ["back", "ArrowLeft", () => stepped(-1)],
  ["forward", "ArrowRight", () => stepped(1)],
  ["last", "End", () => unlessThere(scene.game.moves.length)],
  ["next-fault", "ArrowDown", () => markedMove(1)],
  [null, "ArrowUp", () => markedMove(-1)],
  ["retry", "r", retried],
  ["again", "", retried],
  ["next-retry", "", () => markedMove(1)],
  ["answer", "Escape", () => unlessThere(scene.place.ply)],
  ["flip", "f", () => ({ isTurned: !scene.place.isTurned })],
];

bind(
  WAYS.map(([id, key, target]) => [
    id,
    key,
    () => {
      const changes = target();
      // Only the way to an exercise names a game, and it may lead far.
      if (changes) go(changes, "game" in changes);
    },
  ]),
  () => !part("game").hidden,
);

// A click and not a touch, since a finger that lands on the graph may have come to scroll.
part("graph").onclick = (event) => go(inGame(plyAt(scene.game, event)));
part("graph").onpointermove = (event) => {
  if (event.pointerType === "mouse" && event.buttons) go(inGame(plyAt(scene.game, event)));
};
// In a frame that was hidden, the graph gets its size with no `resize` of the window.
new ResizeObserver(() => scene && drawGraph(scene.game, scene.place.ply)).observe(part("graph"));

menu.hidden = contents.length === 1;
menu.onchange = () => go({ ...START, game: menu.selectedIndex }, true);
if (summary) {
  const first = exercise(1, 0, 0);
  menu.append(element("option", { hidden: "", disabled: "" }, "Open a game"));
  fillSummary(summary);
  part("practise").hidden = !first;
  part("practise").onclick = () => go(first ?? {}, true);
}
document.body.classList.toggle("framed", parent !== window);
followAddress(openAddress);
