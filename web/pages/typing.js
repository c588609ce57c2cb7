// Moves as people type them, on the review's page and on the site.

/** @param {string} text */
function bare(text) {
  return text.replace(/[\sx:=+#!?-]/gi, "").replaceAll("0", "O");
}

/** @param {{san: string, uci: string}} move */
function spellings({ san, uci }) {
  const [piece, to] = [san.match(/^[KQRBN]/)?.[0] ?? "", uci.slice(2, 4)];
  const all = [bare(san), uci, piece + uci];
  if (piece) all.push(piece + to, piece + uci[0] + to, piece + uci[1] + to);
  if (san.startsWith("O")) all.push(`${uci.slice(0, 2)}${bare(san) === "OO" ? "g" : "c"}${uci[1]}`);
  if (san.includes("=")) all.push(bare(san).slice(0, -1), uci.slice(0, 4));
  return all.map((it) => it.toLowerCase());
}

/**
 * The moves that SAN or squares could mean, with or without signs and capitals.
 * @template {{san: string, uci: string}} Legal In `uci`, a king castles by moving onto its rook.
 * @param {string} typed
 * @param {Legal[]} moves
 */
export function meantBy(typed, moves) {
  const text = bare(typed.replace(/^\s*\d+\.+|e\.p\./g, ""));
  const exact = moves.filter(({ san }) => bare(san) === text);
  const loose = moves.filter((move) => spellings(move).includes(text.toLowerCase()));
  // A capital B is a bishop, and never the b-pawn.
  const fits = (/** @type {Legal} */ { san }) => !/^B[a-h]/.test(text) || san.startsWith("B");
  return exact.length > 0 ? exact : loose.filter(fits);
}
