// A game against the engine.

import { Chess, type Color, opposite } from "chessops";
import { defaultGame, extend, type Game, makePgn, type PgnNodeData } from "chessops/pgn";
import { makeSan } from "chessops/san";
import { analyseGame } from "./analyse.js";
import { Board } from "./board.js";
import { button, download, element, find, onClicks } from "./dom.js";
import { reviewGames } from "./review.js";
import { ending, follow, forEngine, fromUci, type Line, numbered } from "./rules.js";
import { load, onChangeElsewhere, save } from "./storage.js";
import { stopThinking, think } from "./thinker.js";

const STRONGEST_LEVEL = 3200;
const HINT_NODES = 300_000;
/** A weak level answers at once, before the person's own move has come to rest. */
const LEAST_MILLISECONDS = 400;

interface State {
  side: Color;
  /** Above the strongest level, it means full strength. */
  elo: number;
  /** That of the engine's last move, since the slider may since have been set for the next game. */
  playedAt?: number;
  sans: string[];
  hasResigned: boolean;
  /** The day on which the game began, as PGN writes it. */
  date: string;
}

const view = find(document, '[data-view="play"]');
const [status, moveList] = [find(view, ".status"), find(view, ".moves")];
const slider = find<HTMLInputElement>(view, '[name="level"]');
const board = new Board(view, (san) => change({ sans: [...state.sans, san] }));
const stored = () => load<State>("play", { elo: 1500, ...newGame("white") });
let state = stored();
let isFollowing = false;

function newGame(side: Color): Omit<State, "elo"> {
  // Sweden writes the year first.
  const date = new Date().toLocaleDateString("sv").replaceAll("-", ".");
  return { side, playedAt: undefined, sans: [], hasResigned: false, date };
}

const played = () => follow(Chess.default(), state.sans);
const level = () => (state.elo > STRONGEST_LEVEL ? undefined : state.elo);
const hasMoved = () => state.sans.length > (state.side === "white" ? 0 : 1);

function outcome(line: Line): { winner?: Color; cause: string } | undefined {
  if (state.hasResigned) return { winner: opposite(state.side), cause: "You resigned" };
  const cause = ending(line);
  return cause ? { winner: line.end.outcome()?.winner, cause } : undefined;
}

function record(): Game<PgnNodeData> {
  const [game, end, elo] = [defaultGame<PgnNodeData>(), outcome(played()), state.playedAt];
  const [you, engine] = state.side === "white" ? ["White", "Black"] : ["Black", "White"];
  const result = end && { white: "1-0", black: "0-1", none: "1/2-1/2" }[end.winner ?? "none"];
  game.headers
    .set("Event", "Casual game")
    .set("Date", state.date)
    .set("Result", result ?? "*");
  game.headers.set(you, "You").set(engine, "Derakht");
  if (elo) game.headers.set(`${engine}Elo`, `${elo}`);
  extend(
    game.moves,
    state.sans.map((san) => ({ san })),
  );
  return game;
}

function change(changes: Partial<State>): void {
  state = { ...state, ...changes };
  save("play", state);
  showPlay();
}

function showLevel(): void {
  slider.valueAsNumber = state.elo;
  find(view, "output").textContent = `${level() ?? "full strength"}`;
}

/** The engine answers in the tab where the move was made, and not also in those that only follow it. */
export function showPlay(answers = true): void {
  const line = played();
  isFollowing = !answers;
  const [end, isYourTurn] = [outcome(line), line.end.turn === state.side];
  const waiting = isYourTurn ? undefined : "Derakht is thinking…";
  board.show(line, state.side, end ? "The game is over." : waiting);
  const verdict = !end?.winner ? "a draw" : end.winner === state.side ? "you win" : "Derakht wins";
  const moves = numbered(line.start, line.moves);
  const prompt =
    line.moves.length > 0 ? `Derakht played ${state.sans.at(-1)}. Your move.` : "Your move.";
  status.textContent = end ? `${end.cause}: ${verdict}.` : (waiting ?? prompt);
  moveList.replaceChildren(...moves.flatMap((move) => [element("span", "ply", move), " "]));
  moveList.scrollTop = moveList.scrollHeight;
  showLevel();
  button(view, "review-ended").hidden = !end;
  button(view, "hint").disabled = !!end || !isYourTurn;
  button(view, "resign").disabled = !!end || !hasMoved();
  for (const name of ["undo", "save", "analyse", "review"])
    button(view, name).disabled = !hasMoved();
  stopThinking();
  if (answers && !end && !isYourTurn) reply(line);
}

function reply(line: Line): void {
  const elo = level();
  const pause = new Promise((resolve) => setTimeout(resolve, LEAST_MILLISECONDS));
  think(
    (engine, signal) => engine.play({ ...forEngine(line), elo, signal }).finally(() => pause),
    ({ move }) =>
      move && change({ playedAt: elo, sans: [...state.sans, makeSan(line.end, fromUci(move))] }),
  );
}

function hint(): void {
  const line = played();
  status.textContent = "Looking for a good move…";
  think(
    (engine, signal) => engine.analyse({ ...forEngine(line), nodes: HINT_NODES, signal }),
    ({ move }) => {
      if (!move) return;
      board.point(fromUci(move));
      status.textContent = `Try ${makeSan(line.end, fromUci(move))}.`;
    },
  );
}

function takeBack(): void {
  const plies = state.hasResigned ? 0 : played().end.turn === state.side ? 2 : 1;
  change({ sans: state.sans.slice(0, state.sans.length - plies), hasResigned: false });
}

function begin(side: Color): void {
  if (hasMoved() && !outcome(played()) && !confirm("Give up this game for a new one?")) return;
  change(newGame(side));
  scrollTo({ top: 0, behavior: "smooth" });
}

const review = () => reviewGames(new Blob([makePgn(record())]), state.side);
onClicks(view, {
  hint,
  undo: takeBack,
  resign: () => change({ hasResigned: true }),
  save: () => download("derakht-game.pgn", "application/x-chess-pgn", makePgn(record())),
  analyse: () => analyseGame(record(), state.side),
  review,
  "review-ended": review,
  white: () => begin("white"),
  black: () => begin("black"),
});
// The other tab may have been closed before it answered.
addEventListener("focus", () => isFollowing && !view.hidden && showPlay());
slider.oninput = () => {
  state.elo = slider.valueAsNumber;
  save("play", state);
  showLevel();
};
onChangeElsewhere("play", () => {
  state = stored();
  if (!view.hidden) showPlay(false);
});
