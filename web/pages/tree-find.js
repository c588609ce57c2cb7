// Finds a move or a line in the tree, whether it is drawn, left out or cut off.

import { branches, lineTo } from "./tree-steps.js";

/**
 * Nearest to the root first. Case counts only where it tells a bishop from a pawn.
 * @param {string} text Such as "g3" or "1. e4 e5".
 */
export function findMoves(text) {
  const wanted = plainMoves(text);
  const found = branches.slice(1).flatMap((branch) => {
    const line = lineTo(branch);
    const ends = branch.gap?.moves.map((move) => ({ move, line: [...line, move] }));
    return (ends ?? [{ move: null, line }])
      .map((it) => ({ ...it, step: branch.left, plain: plainMoves(it.line.join(" ")) }))
      .filter(({ plain }) => plain.toLowerCase().endsWith(wanted.toLowerCase()));
  });
  const exact = found.filter(({ plain }) => plain.endsWith(wanted));
  return (exact.length ? exact : found).sort((one, other) => one.line.length - other.line.length);
}

/**
 * Without what people may write or omit, and with a space before each move.
 * @param {string} text
 */
function plainMoves(text) {
  const bare = text.replace(/\d+\.+|[+#!?=]|x(?=[a-h]\d)/g, "").replaceAll("0", "O");
  return ` ${bare
    .split(/[\s,]+/)
    .filter(Boolean)
    .join(" ")}`;
}
