// A line of play, on chessops.

import { type Chess, makeUci, type NormalMove, parseUci, type Role, SquareSet } from "chessops";
import { makeFen } from "chessops/fen";
import { makeSan, makeSanAndPlay, parseSan } from "chessops/san";

export const PROMOTIONS: Role[] = ["queen", "rook", "bishop", "knight"];

export interface Line {
  start: Chess;
  end: Chess;
  moves: NormalMove[];
  /** How often the last position has stood on the board. */
  occurrences: number;
}

/** Plays moves in SAN, as far as they are legal. */
export function follow(start: Chess, sans: string[]): Line {
  const [end, moves] = [start.clone(), [] as NormalMove[]];
  const key = () => makeFen(end.toSetup(), { epd: true });
  const keys = [key()];
  for (const san of sans) {
    const move = parseSan(end, san) as NormalMove | undefined;
    if (!move) break;
    end.play(move);
    moves.push(move);
    keys.push(key());
  }
  return { start, end, moves, occurrences: keys.filter((it) => it === keys.at(-1)).length };
}

/** As the engine takes it. Like chessops, it then castles by moving the king onto its rook. */
export function forEngine({ start, moves }: Line): {
  fen: string;
  moves: string[];
  chess960: true;
} {
  return { fen: makeFen(start.toSetup()), moves: moves.map(makeUci), chess960: true };
}

/** Why the game is over, if it is. Every draw is claimed as soon as it can be. */
export function ending({ end, occurrences }: Line): string | undefined {
  if (end.isCheckmate()) return "Checkmate";
  if (end.isStalemate()) return "Stalemate";
  if (end.isInsufficientMaterial()) return "Neither side can mate";
  if (end.halfmoves >= 100) return "Fifty moves without a capture or a pawn’s move";
  return occurrences >= 3 ? "Threefold repetition" : undefined;
}

export function fromUci(text: string): NormalMove {
  return parseUci(text) as NormalMove;
}

/** `12.` before White's move. Before Black's it is `12...` at a line's start, and else nothing. */
export function numberOf(position: Chess, isFirst: boolean): string {
  if (position.turn === "white") return `${position.fullmoves}. `;
  return isFirst ? `${position.fullmoves}... ` : "";
}

export function numbered(start: Chess, moves: NormalMove[]): string[] {
  const position = start.clone();
  return moves.map((move, at) => numberOf(position, at === 0) + makeSanAndPlay(position, move));
}

export function isPromotion(position: Chess, { from, to }: NormalMove): boolean {
  return position.board.pawn.has(from) && SquareSet.backranks().has(to);
}

function legalMoves(position: Chess): NormalMove[] {
  const plain = [...position.allDests()].flatMap(([from, set]) =>
    [...set].map((to) => ({ from, to })),
  );
  return plain.flatMap((move) =>
    isPromotion(position, move) ? PROMOTIONS.map((promotion) => ({ ...move, promotion })) : [move],
  );
}

/** Reads SAN or squares, with or without signs and capitals. What it throws says what is wrong. */
export function readTyped(position: Chess, typed: string): NormalMove {
  const bare = (text: string) => text.replace(/[\sx:=+#!?-]/gi, "").replaceAll("0", "O");
  const text = bare(typed.replace(/^\s*\d+\.+|e\.p\./g, ""));
  const moves = legalMoves(position).map((move) => {
    const [san, uci] = [makeSan(position, move), makeUci(move)];
    const [piece, to] = [san.match(/^[KQRBN]/)?.[0] ?? "", uci.slice(2, 4)];
    const spellings = [bare(san), uci, piece + uci];
    if (piece) spellings.push(piece + to, piece + uci[0] + to, piece + uci[1] + to);
    if (san.startsWith("O"))
      spellings.push(`${uci.slice(0, 2)}${bare(san) === "OO" ? "g" : "c"}${uci[1]}`);
    if (move.promotion) spellings.push(bare(san).slice(0, -1), uci.slice(0, 4));
    return { move, san, spellings: spellings.map((it) => it.toLowerCase()) };
  });
  const exact = moves.filter(({ san }) => bare(san) === text);
  const loose = moves.filter(({ spellings }) => spellings.includes(text.toLowerCase()));
  // A capital B is a bishop, and never the b-pawn.
  const fits = ({ san }: { san: string }) => !/^B[a-h]/.test(text) || san.startsWith("B");
  const [first, ...others] = exact.length > 0 ? exact : loose.filter(fits);
  const quoted = `“${typed.trim().slice(0, 20)}”`;
  if (!first) throw new Error(`${quoted} is not a legal move here.`);
  if (others.length === 0) return first.move;
  throw new Error(`${quoted} could be ${[first, ...others].map(({ san }) => san).join(" or ")}.`);
}
