import { shape } from "./page.js";

/**
 * @typedef {{men: string, check: string | null}} Board `men` is the first field of a FEN.
 * @typedef {[string, string]} Squares
 * @typedef {{squares: Squares, kind: string}} Arrow `kind` is a class that sets `--tint`.
 */

const SQUARE = 100;
const FILES = "abcdefgh";

/**
 * @param {Element} target An `svg` of the class `board`.
 * @param {Board} board
 * @param {{flipped?: boolean, moved?: string[] | null, arrows?: Arrow[]}} marks
 */
export function drawBoard(target, board, { flipped = false, moved = null, arrows = [] }) {
  /** @param {string} square */
  const box = (square) => {
    const [file, rank] = [FILES.indexOf(square[0]), Number(square[1]) - 1];
    const [column, row] = flipped ? [7 - file, rank] : [file, 7 - rank];
    return { x: column * SQUARE, y: row * SQUARE, width: SQUARE, height: SQUARE };
  };
  const squares = [...FILES].flatMap((file) => [..."12345678"].map((rank) => file + rank));
  target.setAttribute("viewBox", `0 0 ${8 * SQUARE} ${8 * SQUARE}`);
  target.replaceChildren(
    ...squares.flatMap((square) => drawSquare(square, box(square))),
    ...(moved ?? []).map((square) => shape("rect", { class: "moved", ...box(square) })),
    ...(board.check
      ? [shape("rect", { class: "check", rx: SQUARE / 2, ...box(board.check) })]
      : []),
    ...men(board).map(([square, letter]) => {
      const side = letter === letter.toLowerCase() ? "black" : "white";
      return shape("use", { href: `#${letter.toLowerCase()}`, class: side, ...box(square) });
    }),
    ...arrows.map(({ squares: [from, to], kind }) => drawArrow(box(from), box(to), kind)),
  );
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
 * @param {{x: number, y: number}} from
 * @param {{x: number, y: number}} to
 * @param {string} kind
 */
function drawArrow(from, to, kind) {
  const [across, down] = [to.x - from.x, to.y - from.y];
  const [tip, degrees] = [
    Math.hypot(across, down) - 12,
    (Math.atan2(down, across) * 180) / Math.PI,
  ];
  return shape("path", {
    class: `arrow ${kind}`,
    d: `M20 -8H${tip - 36}V-24L${tip} 0L${tip - 36} 24V8H20z`,
    transform: `translate(${from.x + SQUARE / 2} ${from.y + SQUARE / 2}) rotate(${degrees})`,
  });
}
