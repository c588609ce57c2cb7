import { drawBoard, men } from "./board.js";
import { bind, element, part, shape } from "./page.js";

/**
 * @import {Board} from "./board.js"
 * @typedef {[alpha: string, beta: string]} Bounds
 * @typedef {{name: string, sentence: string}} Reason
 * @typedef {{moves: string[], reason: Reason}} Cut
 * @typedef {{best: string, window: Bounds | null}} Standing
 * @typedef {{
 *   move: string, board: Board | string[] | null, player: number, level: string,
 *   window: Bounds | null, facts: string[], remarks: string[], value: string,
 *   ending: Reason | null, cuts: Cut[], standing: Standing | null, isPreferred: boolean,
 *   isOnBestLine: boolean, children: Tree[], hidden: number,
 * }} Tree
 * @typedef {{
 *   tree: Tree, parent: Branch | null, children: Branch[], entered: number, left: number,
 *   isFolded: boolean | null,
 * }} Branch `entered` and `left` are steps. `isFolded` is the reader's choice.
 * @typedef {{branch: Branch, cut?: Cut}} Step
 */

/** With more ends than this, the tree is a list, and only the branches in view are unfolded. */
const MOST_HANGING = 24;
const CELL = 100;

/** @type {{title: string, captions: string[], summary: [string, [string, number][]][], root: Tree}} */
const data = JSON.parse(document.querySelector('[type="application/json"]')?.textContent ?? "");
const slider = /** @type {HTMLInputElement} */ (part("slider"));
/** @type {Step[]} */
const steps = [];
const root = plan(data.root, null);
const isHanging = ends(data.root) <= MOST_HANGING;
let now = 0;

/**
 * Lists a branch's steps: in, through its children and cuts, and out.
 * @param {Tree} tree
 * @param {Branch | null} parent
 */
function plan(tree, parent) {
  /** @type {Branch} */
  const branch = { tree, parent, children: [], entered: steps.length, left: 0, isFolded: null };
  steps.push({ branch });
  branch.children = tree.children.map((child) => plan(child, branch));
  steps.push(...tree.cuts.map((cut) => ({ branch, cut })));
  branch.left = steps.push({ branch }) - 1;
  return branch;
}

/**
 * @param {Tree} tree
 * @returns {number}
 */
function ends({ children, cuts }) {
  return children.reduce((sum, child) => sum + ends(child), cuts.length) || 1;
}

/**
 * From the root down to the branch itself.
 * @param {Branch | null} branch
 * @returns {Branch[]}
 */
function pathTo(branch) {
  return branch ? [...pathTo(branch.parent), branch] : [];
}

/** @param {Step} step */
function isFoldedAway({ branch, cut }) {
  return pathTo(cut ? branch : branch.parent).some(({ isFolded }) => isFolded);
}

/** @param {number} to */
function go(to) {
  now = Math.max(0, Math.min(to, steps.length - 1));
  for (const branch of pathTo(steps[now].cut ? steps[now].branch : steps[now].branch.parent)) {
    if (branch.isFolded) branch.isFolded = null;
  }
  slider.value = String(now);
  part("place").textContent = `Step ${now + 1} of ${steps.length}`;
  part("first").toggleAttribute("disabled", now === 0);
  part("back").toggleAttribute("disabled", now === 0);
  part("forward").toggleAttribute("disabled", now === root.left);
  part("last").toggleAttribute("disabled", now === root.left);
  tell(steps[now]);
  showBoard(steps[now].branch);
  showTree();
  document
    .querySelector('[aria-current="true"]')
    ?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/**
 * Steps over what the reader has folded.
 * @param {1 | -1} direction
 * @param {(step: Step) => boolean} isWanted
 */
function seek(direction, isWanted = () => true) {
  for (let index = now + direction; index in steps; index += direction) {
    if (isWanted(steps[index]) && !isFoldedAway(steps[index])) return go(index);
  }
}

/** @param {Step} step */
function isCut({ cut }) {
  return cut !== undefined;
}

/** @param {Bounds | null} bounds */
function windowText(bounds) {
  return bounds ? `α ${bounds[0]}, β ${bounds[1]}` : "";
}

/** @param {Step} step */
function tell({ branch, cut }) {
  const line = pathTo(branch).map(({ tree }) => tree.move);
  const skipped = (/** @type {Cut} */ { moves, reason }) => [
    `Cut off by ${reason.name}: ${moves.join(", ")}.`,
    reason.sentence,
  ];
  const sentences = cut
    ? skipped(cut)
    : now === branch.entered
      ? arrival(branch)
      : departure(branch);
  part("story").classList.toggle("pruned", cut !== undefined);
  part("story").replaceChildren(
    element("h2", {}, line.join(" ").trim() || "The root"),
    ...sentences.filter(Boolean).map((sentence) => element("p", {}, sentence)),
  );
}

/** @param {Branch} branch */
function arrival({ tree }) {
  if (isLeaf(tree)) return [`This is a leaf, worth ${tree.value}.`];
  const facts = [windowText(tree.window), ...tree.facts].filter(Boolean).join(", ");
  return [`${tree.level} is to move${facts && `: ${facts}`}.`, ...tree.remarks];
}

/** @param {Branch} branch */
function departure({ tree, parent }) {
  const { value, ending, standing } = tree;
  const hidden = tree.hidden ? ` ${tree.hidden} of its branches are not drawn.` : "";
  const own = `Its value is ${value}.${hidden} ${ending?.sentence ?? ""}`;
  if (!parent) return [own, "The search has ended."];
  if (!standing) return [own];
  const verdict = tree.isPreferred
    ? "That is the best so far, so it has"
    : "That is no better, so it keeps";
  const window = standing.window ? `, with ${windowText(standing.window)}` : "";
  return [own, `It comes up to ${parent.tree.level}. ${verdict} ${standing.best}${window}.`];
}

/** @param {Tree} tree */
function isLeaf({ children, hidden, ending }) {
  return children.length === 0 && hidden === 0 && !ending;
}

/** @param {Branch} branch */
function showBoard({ tree: { board }, parent }) {
  const [target, before] = [part("board"), parent?.tree.board ?? board];
  target.style.display = board ? "" : "none";
  if (Array.isArray(board) && Array.isArray(before)) drawMarks(target, board, before);
  else if (board && before && "men" in board && "men" in before) {
    const [is, was] = [new Map(men(board)), new Map(men(before))];
    const moved = [...new Set([...is.keys(), ...was.keys()])].filter(
      (it) => is.get(it) !== was.get(it),
    );
    drawBoard(target, board, { moved });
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

function showTree() {
  const focused = document.activeElement?.id;
  part("tree").replaceChildren(listItem(root));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/**
 * @param {Branch} branch
 * @returns {Element}
 */
function listItem(branch) {
  const { tree, children, entered, left } = branch;
  const isInView = (entered <= now && now <= left) || (tree.isOnBestLine && now === root.left);
  const isOpen = !(branch.isFolded ?? !(isHanging || isInView));
  const head = element("div", { class: "head" }, foldButton(branch, isOpen), nodeButton(branch));
  if (!isOpen || left === entered + 1) return element("li", {}, head);
  const cuts = tree.cuts.map((cut, index) => cutItem(cut, left - tree.cuts.length + index));
  return element("li", {}, head, element("ul", {}, ...children.map(listItem), ...cuts));
}

/**
 * @param {Branch} branch
 * @param {boolean} isOpen
 */
function foldButton(branch, isOpen) {
  const { entered, left } = branch;
  if (left === entered + 1) return element("span", { class: "fold" });
  const attributes = { id: `fold-${entered}`, class: "fold", "aria-expanded": String(isOpen) };
  const button = element(
    "button",
    { ...attributes, "aria-label": "Fold or unfold" },
    isOpen ? "▾" : "▸",
  );
  button.onclick = () => {
    branch.isFolded = isOpen;
    if (isOpen && entered < now && now < left) go(entered);
    else showTree();
  };
  return button;
}

/** @param {Branch} branch */
function nodeButton(branch) {
  const { tree, children, entered, left } = branch;
  const [isEntered, isDone] = [entered <= now, left <= now || (entered <= now && isLeaf(tree))];
  const standing = children.findLast((it) => it.left <= now && it.tree.standing)?.tree.standing;
  const pending = standing ? `${standing.best} so far` : "";
  // The engine's endings speak of the window that a node was given.
  const { window } = isDone && tree.ending ? tree : (standing ?? tree);
  const notes = [
    isLeaf(tree) ? "" : windowText(window),
    ...tree.facts,
    isDone && tree.ending ? `→ ${tree.ending.name}` : "",
    isDone && tree.hidden ? `+${tree.hidden} not drawn` : "",
  ];
  const isBest = tree.isOnBestLine && now === root.left;
  const button = stepButton(left, `player-${tree.player} ${isBest ? "best" : ""}`, isEntered);
  button.setAttribute("aria-current", String(steps[now].branch === branch && !steps[now].cut));
  button.append(
    element("span", {}, tree.move || tree.level),
    element("b", { class: isDone ? "value" : "pending" }, isDone ? tree.value : pending),
    ...notes.filter(Boolean).map((note) => element("small", { class: "faint" }, note)),
  );
  return button;
}

/**
 * @param {Cut} cut
 * @param {number} step
 */
function cutItem({ moves, reason }, step) {
  const summary = moves.length > 3 ? `${moves.length} moves` : moves.join(" ");
  const isPast = step <= now;
  const button = stepButton(step, isPast ? "pruned" : "", isPast);
  button.setAttribute("aria-current", String(step === now));
  button.append(element("span", {}, summary), element("small", {}, reason.name));
  return element(
    "li",
    {},
    element("div", { class: "head" }, element("span", { class: "fold" }), button),
  );
}

/**
 * @param {number} step
 * @param {string} kind
 * @param {boolean} isReached
 */
function stepButton(step, kind, isReached) {
  const button = element("button", {
    id: `step-${step}`,
    class: `node ${kind} ${isReached ? "" : "ahead"}`,
  });
  button.onclick = () => go(step);
  return button;
}

function showNotes() {
  const tables = data.summary.map(([heading, counts]) => {
    const row = (/** @type {[string, number]} */ [name, count]) =>
      element("tr", {}, element("td", {}, name), element("td", {}, count.toLocaleString("en")));
    return element("table", {}, element("caption", {}, heading), ...counts.map(row));
  });
  part("notes").append(...data.captions.map((caption) => element("p", {}, caption)), ...tables);
}

bind([
  ["first", "Home", () => go(0)],
  ["back", "ArrowLeft", () => seek(-1)],
  ["forward", "ArrowRight", () => seek(1)],
  ["last", "End", () => go(Infinity)],
  ["next-cut", "ArrowDown", () => seek(1, isCut)],
  [null, "ArrowUp", () => seek(-1, isCut)],
]);
slider.max = String(root.left);
slider.oninput = () => go(slider.valueAsNumber);
document.title = data.title;
part("title").textContent = data.title;
part("tree").classList.toggle("hanging", isHanging);
showNotes();
go(0);
