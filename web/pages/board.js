import { shape } from "./page.js";

/**
 * @typedef {{men: string, check: string | null}} Board `men` is the first field of a FEN.
 * @typedef {[string, string]} Squares
 * @typedef {{squares: Squares, kind: string, width?: number, man?: string}} Arrow
 *   `kind` is a class that sets `--tint`, and `man` the letter of what a pawn promotes to.
 */

const SQUARE = 100;
const FILES = "abcdefgh";

/**
 * @param {Element} target An `svg` of the class `board`.
 * @param {Board} board
 * @param {{flipped?: boolean, moved?: string[] | null, arrows?: Arrow[]}} marks
 */
export function drawBoard(target, board, { flipped = false, moved = null, arrows = [] }) {
  const box = (/** @type {string} */ square) => boxOf(square, flipped);
  const squares = [...FILES].flatMap((file) => [..."12345678"].map((rank) => file + rank));
  target.setAttribute("viewBox", `0 0 ${8 * SQUARE} ${8 * SQUARE}`);
  target.classList.toggle("flipped", flipped);
  target.replaceChildren(
    ...squares.flatMap((square) => drawSquare(square, box(square))),
    ...(moved ?? []).map((square) => shape("rect", { class: "moved", ...box(square) })),
    ...(board.check
      ? [shape("rect", { class: "check", rx: SQUARE / 2, ...box(board.check) })]
      : []),
    ...men(board).map(([square, letter]) =>
      drawMan(letter, { "data-square": square, ...box(square) }),
    ),
    ...arrows.flatMap((arrow) => drawArrow(arrow, box(arrow.squares[0]), box(arrow.squares[1]))),
  );
}

/**
 * Shows the man that is held on a drawn board, and where it can go.
 * @param {Element} target
 * @param {string} held Its square, or nothing.
 * @param {string[]} squares
 */
export function markTargets(target, held, squares) {
  const box = (/** @type {string} */ square) => boxOf(square, target.matches(".flipped"));
  const dot = (/** @type {{x: number, y: number}} */ { x, y }) =>
    shape("circle", { class: "target", cx: x + SQUARE / 2, cy: y + SQUARE / 2, r: 17 });
  for (const old of target.querySelectorAll(".target")) old.remove();
  if (held) target.querySelector("use")?.before(shape("rect", { class: "target", ...box(held) }));
  target.append(...[...new Set(squares)].map(box).map(dot));
}

/**
 * The square under a pointer, which names none if it is off the board, and the point in the drawing.
 * @param {Element} target
 * @param {MouseEvent} event
 */
export function squareAt(target, event) {
  const { left, top, width } = target.getBoundingClientRect();
  const [x, y] = [event.clientX - left, event.clientY - top].map((it) => (8 * SQUARE * it) / width);
  const [column, row] = [x, y].map((it) => Math.floor(it / SQUARE));
  const [file, rank] = target.matches(".flipped") ? [7 - column, row] : [column, 7 - row];
  return { square: `${FILES[file]}${rank + 1}`, x, y };
}

/**
 * @param {string} square
 * @param {boolean} flipped
 */
function boxOf(square, flipped) {
  const [file, rank] = [FILES.indexOf(square[0]), Number(square[1]) - 1];
  const [column, row] = flipped ? [7 - file, rank] : [file, 7 - rank];
  return { x: column * SQUARE, y: row * SQUARE, width: SQUARE, height: SQUARE };
}

/**
 * @param {string} letter
 * @param {Record<string, string | number>} attributes
 */
function drawMan(letter, attributes) {
  const side = letter === letter.toLowerCase() ? "black" : "white";
  return shape("use", { href: `#${letter.toLowerCase()}`, class: side, ...attributes });
}

/**
 * @param {Board} board
 * @returns {[string, string][]} Squares and FEN's letters.
 */
export function men(board) {
  const letters = board.men.replaceAll("/", "").replace(/\d/g, (gap) => " ".repeat(Number(gap)));
  return [...letters].flatMap((letter, index) =>
    letter === " " ? [] : [[FILES[index % 8] + (8 - Math.floor(index / 8)), letter]],
  );
}

/**
 * @param {string} square
 * @param {{x: number, y: number}} box
 */
function drawSquare(square, box) {
  const { x, y } = box;
  const [shade, contrast] = (x + y) % (2 * SQUARE) === 0 ? ["light", "dark"] : ["dark", "light"];
  const drawn = [shape("rect", { class: shade, "shape-rendering": "crispEdges", ...box })];
  if (x === 0) drawn.push(shape("text", { class: contrast, x: 4, y: y + 20 }, square[1]));
  if (y === 7 * SQUARE) {
    drawn.push(shape("text", { class: contrast, x: x + 85, y: y + 94 }, square[0]));
  }
  return drawn;
}

/**
 * @param {Arrow} arrow
 * @param {{x: number, y: number}} from
 * @param {{x: number, y: number}} to
 */
function drawArrow({ kind, width = 1, man }, from, to) {
  const [across, down] = [to.x - from.x, to.y - from.y];
  const [tip, degrees] = [
    Math.hypot(across, down) - 12,
    (Math.atan2(down, across) * 180) / Math.PI,
  ];
  const arrow = shape("path", {
    class: `arrow ${kind}`,
    d: `M20 -8H${tip - 36}V-24L${tip} 0L${tip - 36} 24V8H20z`,
    transform: `translate(${from.x + SQUARE / 2} ${from.y + SQUARE / 2}) rotate(${degrees}) scale(1 ${width})`,
  });
  if (!man) return [arrow];
  const corner = { x: to.x + 52, y: to.y, width: 48, height: 48 };
  const badge = [shape("rect", { rx: 10, ...corner }), drawMan(man, corner)];
  return [arrow, shape("g", { class: `badge ${kind}` }, ...badge)];
}
