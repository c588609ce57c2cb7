import { drawBoard } from "./board.js";
import { bind, element, part, shape } from "./page.js";

/**
 * @import {Arrow, Board, Squares} from "./board.js"
 * @typedef {{number: string, san: string, squares: Squares | null, board: Board}} Step
 * @typedef {{
 *   step: Step, score: string, bestScore: string, chance: number, loss: number,
 *   judgement: string | null, mark: string, fault: string | null,
 *   best: Step[], refutation: Step[], comment: string,
 * }} Move
 * @typedef {{
 *   name: string, rating: string | null, accuracy: number | null, averageLoss: number | null,
 *   judgements: number[], missedMates: number,
 * }} Side
 * @typedef {{
 *   white: Side, black: Side, result: string, occasion: string, flipped: boolean,
 *   start: Board, score: string, chance: number, comment: string, moves: Move[],
 * }} Game
 * @typedef {{steps: Step[], index: number}} Detour A place in one of the review's lines.
 */

const stored = [...document.querySelectorAll('script[type="application/json"]')];
const menu = /** @type {HTMLSelectElement} */ (part("games"));

/** @type {Game} */
let game;
/** The number of moves that have been played. */
let ply = 0;
/** @type {Detour | null} */
let detour = null;

/**
 * @param {number} index
 * @returns {Game}
 */
function readGame(index) {
  return JSON.parse(stored[index].textContent);
}

/** @param {number} index */
function openGame(index) {
  game = readGame(index);
  const [white, black] = [game.white, game.black].map(({ name, rating }) =>
    rating ? `${name} (${rating})` : name,
  );
  document.title = `${game.white.name} – ${game.black.name}: a review by Derakht`;
  part("title").textContent = `${white} – ${black}`;
  part("occasion").textContent = [game.result, game.occasion]
    .filter((it) => /[^*]/.test(it))
    .join(" · ");
  listMoves();
  summarise();
  go(0);
}

/**
 * @param {number} to
 * @param {Detour | null} into
 */
function go(to, into = null) {
  ply = Math.max(0, Math.min(to, game.moves.length));
  detour = into;
  showBoard();
  showVerdict();
  drawGraph();
  markMove();
  part("first").toggleAttribute("disabled", ply === 0);
  part("back").toggleAttribute("disabled", ply === 0);
  part("next-fault").toggleAttribute("disabled", !game.moves.slice(ply).some((move) => move.fault));
  part("last").toggleAttribute("disabled", ply === game.moves.length && !detour);
  const isAtEnd = detour ? detour.index === detour.steps.length - 1 : ply === game.moves.length;
  part("forward").toggleAttribute("disabled", isAtEnd);
}

/** @param {1 | -1} direction */
function advance(direction) {
  if (!detour) return go(ply + direction);
  const index = Math.min(detour.index + direction, detour.steps.length - 1);
  go(ply, index < 0 ? null : { steps: detour.steps, index });
}

/** @param {1 | -1} direction */
function seekFault(direction) {
  let to = ply + direction;
  while (game.moves[to - 1] && !game.moves[to - 1].fault) to += direction;
  if (game.moves[to - 1]) go(to);
}

/** @param {Move} move */
function tint(move) {
  return move.judgement ?? (move.fault ? "missed" : "");
}

/** @param {string} score */
function shownScore(score) {
  return score === "#0" ? "mate" : score.replace("-", "−");
}

function showBoard() {
  const move = game.moves[ply - 1];
  const step = detour ? detour.steps[detour.index] : move?.step;
  /** @type {Arrow[]} */
  const arrows = [];
  if (step?.squares) arrows.push({ squares: step.squares, kind: detour ? "" : tint(move) });
  const better = !detour && move?.fault && move.best[0].squares;
  if (better) arrows.push({ squares: better, kind: "better" });
  const { flipped } = game;
  drawBoard(part("board"), step?.board ?? game.start, { flipped, moved: step?.squares, arrows });
  part("bar").classList.toggle("flipped", flipped);
  const chance =
    detour?.steps === move?.best && move ? (game.moves[ply - 2] ?? game) : (move ?? game);
  part("share").style.height = `${chance.chance}%`;
}

function showVerdict() {
  const move = game.moves[ply - 1];
  const { score, comment } = move ?? game;
  const name = move ? `${move.step.number} ${move.step.san}${move.mark}` : "Start";
  const fault = element("span", { class: "tinted" }, move?.fault ? ` ${move.fault}` : "");
  const value = element(
    "span",
    { class: "score", title: "In pawns, for White" },
    shownScore(score),
  );
  const hint = "Step with the arrow keys, or click a move or the graph.";
  part("verdict").className = `card ${move ? tint(move) : ""}`;
  part("verdict").replaceChildren(
    element("h2", {}, element("span", {}, name, fault), value),
    ...(move ? explain(move) : [element("p", { class: "faint" }, hint)]),
    element("p", {}, element("i", {}, comment)),
  );
}

/** @param {Move} move */
function explain(move) {
  if (!move.step.squares) return [element("p", { class: "faint" }, "A null move.")];
  const best = move.best[0].san;
  if (!move.fault) {
    const remark = best === move.step.san ? "The best move." : `Fine. Derakht would play ${best}.`;
    return [element("p", { class: "faint" }, remark)];
  }
  const better = element(
    "b",
    { class: "better tinted" },
    `Better (${shownScore(move.bestScore)}): `,
  );
  const lines = [element("p", {}, better, ...lineButtons(move.best))];
  if (move.judgement && move.refutation.length > 0) {
    const label = element("b", { class: "tinted" }, move.loss > 0 ? "Punished by: " : "Now: ");
    lines.push(element("p", {}, label, ...lineButtons(move.refutation)));
  }
  return lines;
}

/** @param {Step[]} steps */
function lineButtons(steps) {
  return steps.map(({ number, san }, index) => {
    const isCurrent = detour?.steps === steps && detour.index === index;
    const label = index === 0 || !number.endsWith("...") ? `${number} ${san}` : san;
    const button = element("button", { "aria-current": String(isCurrent) }, label);
    button.onclick = () => go(ply, { steps, index });
    return button;
  });
}

function drawGraph() {
  const { width, height } = part("graph").getBoundingClientRect();
  const chances = [game.chance, ...game.moves.map((move) => move.chance)];
  /** @param {number} index */
  const x = (index) => (index * width) / Math.max(1, game.moves.length);
  /** @param {number} index */
  const y = (index) => height * (0.96 - (0.92 * chances[index]) / 100);
  const curve = chances.map((_, index) => `${x(index)} ${y(index)}`).join("L");
  part("graph").replaceChildren(
    shape("path", { class: "area", d: `M0 ${height}L${curve}H${width}V${height}z` }),
    shape("path", { class: "level", d: `M0 ${height / 2}H${width}` }),
    shape("path", { class: "cursor", d: `M${x(ply)} 0V${height}` }),
    ...game.moves.flatMap((move, index) =>
      move.fault
        ? [shape("circle", { class: tint(move), cx: x(index + 1), cy: y(index + 1), r: 4.5 })]
        : [],
    ),
  );
}

/** @param {PointerEvent} event */
function pickFromGraph(event) {
  const { left, width } = part("graph").getBoundingClientRect();
  if (event.buttons) go(Math.round(((event.clientX - left) / width) * game.moves.length));
}

function listMoves() {
  const cells = game.moves.flatMap((move, index) => {
    const { number, san } = move.step;
    const side = number.endsWith("...") ? "black" : "white";
    const button = element(
      "button",
      { class: `${side} ${move.fault ? "marked" : ""} ${tint(move)}`, title: move.fault ?? "" },
      san + move.mark,
      element("small", { class: "faint" }, shownScore(move.score)),
    );
    button.onclick = () => go(index + 1);
    const label = element("span", { class: "faint" }, number.replaceAll(".", ""));
    return side === "white" || index === 0 ? [label, button] : [button];
  });
  part("moves").replaceChildren(...cells);
}

/** Scrolls only the list, so that on a phone the board stays in view. */
function markMove() {
  const list = part("moves");
  const buttons = list.querySelectorAll("button");
  for (const [index, button] of buttons.entries()) {
    button.setAttribute("aria-current", String(index === ply - 1));
  }
  const { offsetTop = 0, offsetHeight = 0 } = buttons[ply - 1] ?? {};
  const lowest = offsetTop + 2 * offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), offsetTop - offsetHeight);
}

function summarise() {
  const heads = [
    element("th", {}),
    element("th", { class: "faint" }, "Accuracy"),
    element("th", { class: "faint", title: "The average loss of a move, in pawns" }, "Loss"),
    element("th", { class: "inaccuracy tinted", title: "Inaccuracies" }, "?!"),
    element("th", { class: "mistake tinted", title: "Mistakes" }, "?"),
    element("th", { class: "blunder tinted", title: "Blunders" }, "??"),
    element("th", { class: "missed tinted", title: "Missed mates" }, "#"),
  ];
  const rows = [game.white, game.black].map((side) => {
    const accuracy = side.accuracy === null ? "–" : `${side.accuracy}%`;
    const loss = side.averageLoss === null ? "–" : (side.averageLoss / 100).toFixed(2);
    const cells = [side.name, accuracy, loss, ...side.judgements, side.missedMates];
    return element("tr", {}, ...cells.map((cell) => element("td", {}, String(cell))));
  });
  part("summary").replaceChildren(element("tr", {}, ...heads), ...rows);
}

function flip() {
  game.flipped = !game.flipped;
  showBoard();
}

bind([
  ["first", "Home", () => go(0)],
  ["back", "ArrowLeft", () => advance(-1)],
  ["forward", "ArrowRight", () => advance(1)],
  ["last", "End", () => go(Infinity)],
  ["next-fault", "ArrowDown", () => seekFault(1)],
  [null, "ArrowUp", () => seekFault(-1)],
  [null, "Escape", () => go(ply)],
  ["flip", "f", flip],
]);
part("graph").onpointerdown = pickFromGraph;
part("graph").onpointermove = pickFromGraph;
// In a frame that was hidden, the graph gets its size with no `resize` of the window.
new ResizeObserver(drawGraph).observe(part("graph"));

for (const index of stored.keys()) {
  const { white, black, result } = readGame(index);
  menu.append(new Option(`${index + 1}. ${white.name} – ${black.name}, ${result}`));
}
menu.hidden = stored.length === 1;
menu.onchange = () => openGame(menu.selectedIndex);
openGame(0);
