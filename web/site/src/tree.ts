// A game with its variations, and a place in it.

import { type Chess, IllegalSetup } from "chessops";
import {
  ChildNode,
  type Game,
  type Node,
  type PgnNodeData,
  startingPosition,
  transform,
} from "chessops/pgn";
import { parseSan } from "chessops/san";
import { element } from "./dom.js";
import { follow, type Line, numberOf } from "./rules.js";

type Ply = ChildNode<PgnNodeData>;

/** The engine reads these, since board editors make them. chessops does not. */
const IMPOSSIBLE: Record<string, string> = {
  [IllegalSetup.OppositeCheck]: "the side that is not to move is in check",
  [IllegalSetup.PawnsOnBackrank]: "a pawn stands on the first or the last rank",
};

export class Tree {
  readonly game: Game<PgnNodeData>;
  readonly start: Chess;
  /** Whether a line was cut short, at a null move. */
  isCut = false;
  /** The moves from the start to the position on the board. */
  path: Ply[] = [];

  constructor(game: Game<PgnNodeData>) {
    // Of the variants, the engine's reader lets only chess pass, under more names than chessops knows.
    const fen = new Map([...game.headers].filter(([name]) => name === "FEN"));
    this.start = startingPosition(fen).unwrap(
      (position) => position as Chess,
      ({ message }) => {
        throw new Error(IMPOSSIBLE[message] ?? `the position is impossible (${message})`);
      },
    );
    const moves = transform(game.moves, this.start.clone(), (position, data) => {
      const move = parseSan(position, data.san);
      if (move) position.play(move);
      else this.isCut = true;
      return move && data;
    });
    this.game = { ...game, moves };
  }

  get sans(): string[] {
    return this.path.map(({ data }) => data.san);
  }

  get line(): Line {
    return follow(this.start, this.sans);
  }

  get node(): Node<PgnNodeData> {
    return this.path.at(-1) ?? this.game.moves;
  }

  /** A new move begins a variation, so nothing is lost. */
  play(san: string): void {
    const { children } = this.node;
    const ply = children.find(({ data }) => data.san === san) ?? new ChildNode({ san });
    if (!children.includes(ply)) children.push(ply);
    this.path.push(ply);
  }

  /** Goes along the line by some plies, or back. */
  step(plies: number): void {
    if (plies < 0) this.path = this.path.slice(0, plies);
    else this.path.push(...[...this.node.mainlineNodes()].slice(0, plies));
  }

  /** Each move is a button, and variations stand in brackets. */
  render(onChoice: () => void): (HTMLElement | string)[] {
    const line = (first: Ply | undefined, before: Ply[], start: Chess, siblings: Ply[]) => {
      const [parts, path, position] = [[] as (HTMLElement | string)[], [...before], start.clone()];
      let isResumed = true;
      for (let ply = first; ply; [ply, ...siblings] = ply.children) {
        const made = element("button", "ply", numberOf(position, isResumed) + ply.data.san);
        const length = path.length + 1;
        made.ariaCurrent = `${ply === this.node}`;
        made.onclick = () => {
          this.path = path.slice(0, length);
          onChoice();
        };
        const bracketed = (other: Ply) =>
          element("span", "faint", " (", ...line(other, path, position, []), ") ");
        parts.push(made, ...siblings.map(bracketed));
        isResumed = siblings.length > 0;
        path.push(ply);
        const move = parseSan(position, ply.data.san);
        if (move) position.play(move);
      }
      return parts;
    };
    const [first, ...others] = this.game.moves.children;
    return line(first, [], this.start, others);
  }
}
