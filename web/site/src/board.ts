// The board and the box beneath it: the ways in which a person makes a move.

import { Chessground } from "@lichess-org/chessground";
import type { Api } from "@lichess-org/chessground/api";
import type { Key } from "@lichess-org/chessground/types";
import { Chess, type Color, makeSquare, type NormalMove, type Role } from "chessops";
import { chessgroundDests } from "chessops/compat";
import { makeFen } from "chessops/fen";
import { makeSan } from "chessops/san";
import { element, fill, find, messageOf } from "./dom.js";
import { follow, fromUci, isPromotion, type Line, PROMOTIONS, readTyped } from "./rules.js";

export class Board {
  #ground: Api;
  #dialog: HTMLDialogElement;
  #fault: HTMLElement;
  #onMove: (san: string) => void;
  #line = follow(Chess.default(), []);
  /** Why no move can be made now. */
  #refusal?: string;

  constructor(view: HTMLElement, onMove: (san: string) => void) {
    const stage = fill(find(view, ".stage"), "#stage");
    const typing = fill(find(view, ".typing"), "#typing");
    this.#onMove = onMove;
    this.#dialog = find(stage, "dialog");
    this.#fault = find(typing, ".fault");
    this.#ground = Chessground(find(stage, ".squares"), {
      autoCastle: false,
      premovable: { enabled: false },
      movable: { free: false, events: { after: (from, to) => this.#moved(from, to) } },
    });
    // An arrow's head is found by its key, and that of the hidden board would not be drawn.
    for (const brush of Object.values(this.#ground.state.drawable.brushes))
      brush.key += view.dataset.view;
    // chessground remembers where the board is, but a message above it may move it.
    stage.addEventListener("pointerdown", () => this.#ground.state.dom.bounds.clear());
    // At a press, not a click: the release of the press that opened it would close it again.
    this.#dialog.onpointerdown = ({ target }) => target === this.#dialog && this.#dialog.close();
    addEventListener("hashchange", () => this.#dialog.close());
    typing.onsubmit = (event) => {
      event.preventDefault();
      this.#typed(find(typing, "input"));
    };
  }

  show(line: Line, orientation: Color, refusal?: string): void {
    [this.#line, this.#refusal] = [line, refusal];
    const { end, moves } = line;
    const last = moves.at(-1);
    this.#fault.textContent = "";
    this.#dialog.close("");
    this.#ground.cancelMove();
    this.#ground.set({
      fen: makeFen(end.toSetup()),
      orientation,
      turnColor: end.turn,
      check: end.isCheck(),
      lastMove: last && [makeSquare(last.from), makeSquare(last.to)],
      movable: { color: refusal ? undefined : end.turn, dests: chessgroundDests(end) },
    });
    this.point();
  }

  /** Draws an arrow, or removes it. */
  point(move?: NormalMove): void {
    const arrow = move && { orig: makeSquare(move.from), dest: makeSquare(move.to), brush: "blue" };
    this.#ground.setAutoShapes(arrow ? [arrow] : []);
  }

  #moved(from: Key, to: Key): void {
    const [line, move] = [this.#line, fromUci(from + to)];
    if (isPromotion(line.end, move)) this.#promote(move);
    else this.#onMove(makeSan(line.end, move));
  }

  #promote(move: NormalMove): void {
    const line = this.#line;
    const choice = (role: Role) => {
      const piece = element("piece", `${line.end.turn} ${role}`);
      return Object.assign(element("button", "", piece), { value: role, ariaLabel: role });
    };
    find(this.#dialog, "form").replaceChildren(...PROMOTIONS.map(choice));
    this.#dialog.returnValue = "";
    this.#dialog.onclose = () => {
      const promotion = PROMOTIONS.find((role) => role === this.#dialog.returnValue);
      if (promotion) this.#onMove(makeSan(line.end, { ...move, promotion }));
      else this.show(this.#line, this.#ground.state.orientation, this.#refusal);
    };
    const { x, y, width } = this.#ground.state.dom.bounds();
    this.#dialog.style.inset = `${y + width / 2}px auto auto ${x + width / 2}px`;
    this.#dialog.showModal();
  }

  #typed(input: HTMLInputElement): void {
    try {
      if (this.#refusal) throw new Error(this.#refusal);
      const san = makeSan(this.#line.end, readTyped(this.#line.end, input.value));
      input.value = "";
      this.#onMove(san);
    } catch (error) {
      this.#fault.textContent = messageOf(error);
      input.select();
    }
  }
}
