// A board on which both sides move freely, with the engine's best lines.

import type { Chess, Color } from "chessops";
import { makeFen } from "chessops/fen";
import { defaultGame, type Game, makePgn, type PgnNodeData, parsePgn } from "chessops/pgn";
import { makeSan } from "chessops/san";
import { type Line, type Report, readGames } from "derakht";
import { Board } from "./board.js";
import { button, download, element, find, listOf, messageOf, onClicks } from "./dom.js";
import { ending, forEngine, fromUci, numbered } from "./rules.js";
import { load, onChangeElsewhere, save } from "./storage.js";
import { stopThinking, think } from "./thinker.js";
import { Tree } from "./tree.js";

const LINES = 3;
/** A page that is left open must not drain a battery. */
const LONGEST_MILLISECONDS = 120_000;
const KEYS: Record<string, number> = {
  Home: -Infinity,
  ArrowLeft: -1,
  ArrowRight: 1,
  End: Infinity,
};

const view = find(document, '[data-view="analyse"]');
const [lines, moveList, paste] = [find(view, ".lines"), find(view, ".moves"), find(view, ".paste")];
const [pasted, fault] = [find<HTMLTextAreaElement>(paste, "textarea"), find(paste, ".fault")];
const board = new Board(view, play);
let tree: Tree;
let side: Color;
let hasOwnMoves: boolean;

function restore(): void {
  const stored = load("analyse", {
    pgn: "",
    sans: [] as string[],
    side: "white" as Color,
    hasOwnMoves: false,
  });
  hasOwnMoves = stored.hasOwnMoves;
  [tree, side] = [new Tree(parsePgn(stored.pgn)[0] ?? defaultGame()), stored.side];
  for (const san of stored.sans) tree.play(san);
}

function changed(): void {
  save("analyse", { pgn: makePgn(tree.game), sans: tree.sans, side, hasOwnMoves });
  if (!view.hidden) showAnalysis();
}

function play(san: string): void {
  hasOwnMoves ||= !tree.node.children.some(({ data }) => data.san === san);
  tree.play(san);
  changed();
}

function step(plies: number): void {
  tree.step(plies);
  changed();
}

/** Returns false if the person would rather keep the moves that they have added. */
export function analyseGame(game: Game<PgnNodeData>, bottom: Color): boolean {
  const next = new Tree(game);
  if (hasOwnMoves && !confirm("Give up the moves that you have added to the analysis?"))
    return false;
  [tree, side, hasOwnMoves] = [next, bottom, false];
  fault.textContent = "";
  step(Infinity);
  location.hash = "analyse";
  return true;
}

export function showAnalysis(): void {
  const { line } = tree;
  board.show(line, side);
  const hadFocus = view.querySelector(":is(.moves, .lines) :focus");
  moveList.replaceChildren(...tree.render(changed));
  const current = moveList.querySelector<HTMLElement>('[aria-current="true"]');
  if (hadFocus) current?.focus({ preventScroll: true });
  moveList.scrollTop = (current?.offsetTop ?? 0) - moveList.clientHeight / 2;
  find(view, ".fen").textContent = makeFen(line.end.toSetup());
  for (const name of ["first", "back"]) button(view, name).disabled = tree.path.length === 0;
  for (const name of ["forward", "last"]) button(view, name).disabled = !tree.node.children.length;

  const end = ending(line);
  lines.replaceChildren(element("p", "faint", end ? `${end}.` : "Thinking…"));
  stopThinking();
  if (!line.end.hasDests()) return;
  const search = { ...forEngine(line), lines: LINES, movetime: LONGEST_MILLISECONDS };
  const show = (report: Report) => showLines(line.end, report, end);
  think(
    (engine, signal) =>
      engine.analyse({ ...search, signal, onProgress: (it) => signal.aborted || show(it) }),
    show,
    (error) => lines.replaceChildren(element("p", "fault", messageOf(error))),
  );
}

function showLines(position: Chess, report: Report, end?: string): void {
  if (report.move) board.point(fromUci(report.move));
  find(lines, "p").textContent =
    `${end ? `${end}. ` : ""}Depth ${report.lines[0]?.depth}, scores for White`;
  for (const [rank, line] of report.lines.entries()) {
    // The buttons stay, so that a report between press and release swallows no click.
    const row = lines.querySelectorAll("button")[rank] ?? lines.appendChild(element("button", ""));
    const moves = line.moves.map(fromUci);
    row.replaceChildren(
      element("b", "", scoreOf(line, position.turn)),
      numbered(position, moves).join(" "),
    );
    row.onclick = () => moves[0] && play(makeSan(position, moves[0]));
  }
}

function scoreOf({ score, bound }: Line, turn: Color): string {
  const sign = turn === "white" ? 1 : -1;
  const limit = !bound ? "" : (bound === "lower") === (turn === "white") ? "≥" : "≤";
  if (score.mate !== undefined) return `${limit}#${sign * score.mate}`;
  return `${limit}${sign * score.cp > 0 ? "+" : ""}${((sign * score.cp) / 100).toFixed(2)}`;
}

async function loadPasted(): Promise<void> {
  try {
    // The engine's reader comes first, since chessops passes over what it does not understand.
    const { games, faults } = await readGames(pasted.value);
    const [game = defaultGame<PgnNodeData>()] = parsePgn(games[0] ?? "");
    if (!analyseGame(game, side)) return;
    const several = games.length > 1 ? [`This is the first of ${games.length}.`] : [];
    const cut = tree.isCut ? ["A line ends at its null move."] : [];
    fault.textContent = listOf([...several, ...cut, ...faults]);
    fault.classList.toggle("remark", faults.length === 0);
    pasted.value = "";
    if (!fault.textContent) scrollTo({ top: 0, behavior: "smooth" });
  } catch (error) {
    fault.classList.remove("remark");
    fault.textContent = `This cannot be loaded: ${messageOf(error)}.`;
  }
}

onClicks(view, {
  first: () => step(-Infinity),
  back: () => step(-1),
  forward: () => step(1),
  last: () => step(Infinity),
  flip() {
    side = side === "white" ? "black" : "white";
    changed();
  },
  save: () => download("derakht-analysis.pgn", "application/x-chess-pgn", makePgn(tree.game)),
  clear: () => analyseGame(defaultGame(), side),
});
paste.onsubmit = (event) => {
  event.preventDefault();
  loadPasted();
};
addEventListener("keydown", (event) => {
  const plies = KEYS[event.key];
  const isTyping = view.querySelector(":is(input, textarea):focus:not(:placeholder-shown)");
  if (view.hidden || !plies || isTyping || event.altKey || event.metaKey) return;
  event.preventDefault();
  step(plies);
});
onChangeElsewhere("analyse", () => {
  restore();
  if (!view.hidden) showAnalysis();
});
restore();
