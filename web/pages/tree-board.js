// The position at a branch, with what its move changed.

import { drawBoard, men } from "./board.js";
import { part, shape } from "./page.js";

/** @import {Branch} from "./tree-steps.js" */

const CELL = 100;

/** @param {Branch} branch */
export function showBoard({ tree: { board }, gap, parent }) {
  const before = (gap ? parent?.parent : parent)?.tree.board ?? board;
  part("board").toggleAttribute("hidden", !board);
  if (Array.isArray(board) && Array.isArray(before)) drawMarks(part("board"), board, before);
  else if (board && before && "men" in board && "men" in before) {
    const [is, was] = [new Map(men(board)), new Map(men(before))];
    const squares = [...new Set([...is.keys(), ...was.keys()])];
    drawBoard(part("board"), board, { moved: squares.filter((it) => is.get(it) !== was.get(it)) });
  }
}

/**
 * @param {Element} target
 * @param {string[]} rows
 * @param {string[]} before
 */
function drawMarks(target, rows, before) {
  const cells = rows.flatMap((marks, row) =>
    [...marks].flatMap((mark, column) => {
      const box = { x: column * CELL, y: row * CELL, width: CELL, height: CELL };
      const name = "abcd"[column] + (rows.length - row);
      return [
        shape("rect", { class: "light", stroke: "var(--dark-square)", "stroke-width": 3, ...box }),
        ...(mark === before[row][column] ? [] : [shape("rect", { class: "moved", ...box })]),
        shape("text", { class: "dark", x: box.x + 5, y: box.y + 20 }, name),
        shape("text", { class: "mark", x: box.x + CELL / 2, y: box.y + 78 }, mark.replace(".", "")),
      ];
    }),
  );
  target.setAttribute("viewBox", `0 0 ${rows.length * CELL} ${rows.length * CELL}`);
  target.replaceChildren(...cells);
}
