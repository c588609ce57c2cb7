// The list of a game's moves, the two sides' figures, and the summary of a player's games.

import { drawBoard } from "./board.js";
import { element, part, shape } from "./page.js";
import { glyphs, isBlacks, isolated, markOf, moveNumber, shownScore, tint } from "./review-game.js";

/**
 * @import {Figures, Game, Move, Position} from "./review-game.js"
 * @typedef {Figures & {name: string, games: number, moves: number}} Row
 * @typedef {{
 *   game_name: string, opponent: string, move: string, fen: string, loss: number,
 *   explanation: string | null, link: string,
 * }} Moment
 * @typedef {Row & {
 *   player: string, lessons: string[], costliest: Moment[],
 *   by_phase: Row[], by_colour: Row[], by_opening: Row[], by_time_left: Row[],
 *   errors: {name: string, games: number, moves: number}[],
 * }} Summary
 */

/**
 * @param {Game} game
 * @param {Position[]} positions
 * @param {(ply: number) => void} onPick
 */
export function listMoves(game, positions, onPick) {
  const cells = game.moves.flatMap((move, index) => {
    const position = positions[index + 1];

    const button = element(
      "button",
      { class: `${isBlacks(position) ? "black" : ""} ${tint(move)}` },
      element(
        "span",
        { class: move.marked ? "marked tinted" : "" },
        position.san + marks(position, move),
        position.notes.some((note) => typeof note !== "number")
          ? element("sup", { title: "Has notes" }, " …")
          : "",
      ),
      element("small", { class: "faint" }, shownScore(move.score)),
    );
    button.onclick = () => onPick(index + 1);
    const label = element("span", { class: "faint" }, String(moveNumber(position)));
    return !isBlacks(position) || index === 0 ? [label, button] : [button];
  });
  part("moves").replaceChildren(...cells);
}

/**
 * The review's mark goes in brackets after another of the person's, and so does a missed mate's.
 * @param {Position} position
 * @param {Move} move
 */
function marks(position, move) {
  const [own, mark] = [glyphs(position), markOf(move)];
  if (!move.marked || (mark && own === mark)) return own;
  return mark && !own ? mark : `${own} (${mark || "#"})`;
}

/**
 * @param {number} ply
 * @param {boolean} mayScroll
 */
export function markMove(ply, mayScroll) {
  const list = part("moves");
  const buttons = list.querySelectorAll("button");
  for (const [index, button] of buttons.entries()) {
    button.setAttribute("aria-current", String(index === ply - 1));
  }
  if (!mayScroll) return;
  // Only the list is scrolled, so that on a phone the board stays in view.
  const { offsetTop = 0, offsetHeight = 0 } = buttons[ply - 1] ?? {};
  const room = Math.min(offsetHeight, (list.clientHeight - offsetHeight) / 2);
  const lowest = offsetTop + offsetHeight + room - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), offsetTop - room);
}

/**
 * @param {(string | Element)[]} heads
 * @param {(string | number)[][]} rows
 */
function table(heads, rows) {
  const head = (/** @type {string | Element} */ it) =>
    typeof it === "string" ? element("th", { class: "faint" }, it) : it;
  const cell = (/** @type {string | number} */ it) => element("td", {}, String(it));
  const body = rows.map((cells) => element("tr", {}, ...cells.map(cell)));
  return element("table", { class: "card" }, element("tr", {}, ...heads.map(head)), ...body);
}

function markHeads() {
  return [
    ["inaccuracy", "Inaccuracies", "?!"],
    ["mistake", "Mistakes", "?"],
    ["blunder", "Blunders", "??"],
    ["missed", "Missed mates", "#"],
  ].map(([kind, title, mark]) => element("th", { class: `${kind} tinted`, title }, mark));
}

/** @param {Figures} figures */
function markCounts({ inaccuracies, mistakes, blunders, missed_mates }) {
  return [inaccuracies, mistakes, blunders, missed_mates];
}

/** @param {Figures} figures */
function accuracyOf({ accuracy }) {
  return accuracy === null ? "–" : `${Math.round(accuracy)}%`;
}

/** @param {Game} game */
export function showSides({ white, black }) {
  const loss = element(
    "th",
    { class: "faint", title: "The average loss of a move, in pawns" },
    "Loss",
  );
  const rows = [white, black].map(({ name, figures }) => {
    const pawns =
      figures.average_loss === null ? "–" : (Math.round(figures.average_loss) / 100).toFixed(2);
    return [isolated(name), accuracyOf(figures), pawns, ...markCounts(figures)];
  });
  part("sides").replaceChildren(table(["", "Accuracy", loss, ...markHeads()], rows));
}

/** @param {Summary} summary */
export function fillSummary(summary) {
  const { games, moves, lessons, errors, costliest } = summary;
  const accuracy = summary.accuracy === null ? "" : `, at an accuracy of ${accuracyOf(summary)}`;
  const none = "No pattern is clear enough for a lesson. More games may show one.";
  part("lessons").replaceChildren(
    element("h2", {}, `${games} games and ${moves} moves${accuracy}`),
    ...(lessons.length > 0 ? lessons : [none]).map((lesson) => element("p", {}, lesson)),
  );
  part("costliest").hidden = costliest.length === 0;
  part("moments").replaceChildren(...costliest.map(momentCard));
  /** @type {[string, Row[]][]} */
  const groups = [
    ["Phase", summary.by_phase],
    ["Colour", summary.by_colour],
    ["Opening", summary.by_opening],
    ["Time left", summary.by_time_left],
  ];
  const cells = (/** @type {Row} */ row) => [
    isolated(row.name),
    row.moves,
    accuracyOf(row),
    ...markCounts(row),
  ];
  const tables = [
    table(
      ["Commonest errors", "Moves", "Games"],
      errors.map((it) => [it.name, it.moves, it.games]),
    ),
    ...groups.map(([name, rows]) =>
      table([name, "Moves", "Accuracy", ...markHeads()], rows.map(cells)),
    ),
  ];
  part("groups").replaceChildren(...tables.filter((it) => it.children.length > 1));
}

/** @param {Moment} moment */
function momentCard({ game_name, opponent, move, fen, loss, explanation, link }) {
  const [placement, turn] = fen.split(" ");
  const picture = shape("svg", { class: "board", "aria-hidden": "true" });
  drawBoard(picture, { men: placement, check: null }, { flipped: turn === "b" });
  const words = element(
    "div",
    {},
    element("a", { href: link }, element("b", {}, move)),
    element("p", { class: "faint" }, `Game ${game_name}, against ${isolated(opponent)}`),
    element("p", {}, `${explanation ?? ""} The chances fall by ${Math.round(loss)} points.`),
    element("a", { href: `${link}&retry=1` }, "Retry"),
  );
  return element("li", { class: "card" }, picture, words);
}
