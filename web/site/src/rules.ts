// A line of play, on chessops.

import { type Chess, makeUci, type NormalMove, parseUci, type Role, SquareSet } from "chessops";
import { makeFen } from "chessops/fen";
import { makeSan, makeSanAndPlay, parseSan } from "chessops/san";
import { meantBy } from "../../pages/typing.js";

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

/** What it throws says what is wrong. */
export function readTyped(position: Chess, typed: string): NormalMove {
  const named = (move: NormalMove) => ({ move, san: makeSan(position, move), uci: makeUci(move) });
  const [first, ...others] = meantBy(typed, legalMoves(position).map(named));
  const quoted = `“${typed.trim().slice(0, 20)}”`;
  if (!first) throw new Error(`${quoted} is not a legal move here.`);
  if (others.length === 0) return first.move;
  throw new Error(`${quoted} could be ${[first, ...others].map(({ san }) => san).join(" or ")}.`);
}
