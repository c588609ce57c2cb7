// The tree as nested lists, as it stands at a step.

import { element, part } from "./page.js";
import { branches, isBest, isLeaf, root, steps, windowText } from "./tree-steps.js";

/**
 * @import {Branch, Gap} from "./tree-steps.js"
 * @typedef {{name: string, kind: string, value?: string, notes: string[]}} Look
 * @typedef {{item: Element, fold: Element, node: HTMLElement, list: Element, look: string}} Row
 */

const ENDS = branches.filter(({ children }) => children.length === 0).length;
/** A tree with more ends is a list. */
const IS_HANGING = ENDS <= 32;
/** A tree with more ends starts with only the way to the current step unfolded. */
let isAllOpen = ENDS <= 100;
/** What is kept free around a node that is scrolled to. */
const MARGIN = 40;

/**
 * Rows are made when first seen and then only amended, since a tree may have thousands.
 * @type {Map<Branch, Row>}
 */
const rows = new Map();

/** @param {Branch} branch */
export function rowOf(branch) {
  const row = rows.get(branch) ?? makeRow(branch);
  rows.set(branch, row);
  return row;
}

/**
 * The tree is one stop for Tab, at the current node. Each button's value is a step.
 * @param {Branch} branch
 * @returns {Row}
 */
function makeRow({ children, entered, left }) {
  const label = { "aria-label": "Fold or unfold", title: "Fold or unfold (F)" };
  const fold = children.length
    ? element("button", {
        id: `fold-${entered}`,
        class: "fold",
        value: entered,
        tabindex: -1,
        ...label,
      })
    : element("span", { class: "fold" });
  const [node, list] = [element("button", { value: left }), element("ul", {})];
  const item = element("li", {}, element("div", { class: "head" }, fold, node), list);
  return { item, fold, node, list, look: "" };
}

/**
 * @param {Branch} branch
 * @param {number} now
 */
export function isOpen(branch, now) {
  const isOnTheWay = branch.entered <= now && now <= branch.left;
  if (branch.isFolded !== null) return !branch.isFolded;
  return isAllOpen || isOnTheWay || (now === root.left && isBest(branch));
}

export function isUnfolded() {
  return isAllOpen && !branches.some(({ isFolded }) => isFolded);
}

export function toggleAll() {
  isAllOpen = !isUnfolded();
  for (const branch of branches) branch.isFolded = null;
}

/** @param {number} now */
export function showOutline(now) {
  const hadFocus = part("tree").contains(document.activeElement);
  part("tree").classList.toggle("hanging", IS_HANGING);
  if (!part("tree").firstChild) part("tree").append(rowOf(root).item);
  showBranch(root, now);
  if (hadFocus) rowOf(steps[now]).node.focus({ preventScroll: true });
}

/**
 * @param {Branch} branch
 * @param {number} now
 */
function showBranch(branch, now) {
  const row = rowOf(branch);
  const look = branch.gap ? gapLook(branch.gap) : nodeLook(branch, now);
  const state = {
    isAhead: now < branch.entered,
    isCurrent: steps[now] === branch,
    isShown: branch.children.length > 0 && isOpen(branch, now),
  };
  const key = JSON.stringify([look, state]);
  if (key !== row.look) paint(row, look, state);
  row.look = key;
  if (!state.isShown) return;
  const isEmpty = !row.list.firstChild;
  for (const child of branch.children) {
    showBranch(child, now);
    if (isEmpty) row.list.append(rowOf(child).item);
  }
}

/**
 * @param {Row} row
 * @param {Look} look
 * @param {{isAhead: boolean, isCurrent: boolean, isShown: boolean}} state
 */
function paint(
  { fold, node, list },
  { name, kind, value, notes },
  { isAhead, isCurrent, isShown },
) {
  if (fold.id) fold.setAttribute("aria-expanded", String(isShown));
  list.toggleAttribute("hidden", !isShown);
  if (!isShown) list.replaceChildren();
  node.className = `node ${isAhead ? "ahead" : kind}`;
  node.tabIndex = isCurrent ? 0 : -1;
  node.setAttribute("aria-current", String(isCurrent));
  node.replaceChildren(
    element("span", {}, name),
    ...(value === undefined ? [] : [element("b", {}, value)]),
    ...notes.filter(Boolean).map((note) => element("small", {}, note)),
  );
}

/**
 * @param {Branch} branch
 * @param {number} now
 * @returns {Look}
 */
function nodeLook(branch, now) {
  const { tree, children, entered, left } = branch;
  const isDone = (isLeaf(branch) ? entered : left) <= now;
  const weighed = children.findLast((it) => it.left <= now && !it.gap && it.tree.standing);
  const standing = weighed?.tree.standing;
  // The engine's endings speak of the window that a node was given.
  const { window } = isDone && tree.ending ? tree : (standing ?? tree);
  const best = isBest(branch) && now === root.left ? "best" : "";
  return {
    name: tree.move || tree.level,
    kind: `player-${tree.player} ${isDone ? "done" : "pending"} ${best}`,
    value: isDone ? tree.value : standing ? `${standing.best} so far` : "",
    notes: [
      isLeaf(branch) ? "" : windowText(window),
      ...tree.facts,
      isDone && tree.ending ? `→ ${tree.ending.name}` : "",
    ],
  };
}

/**
 * @param {Gap} gap
 * @returns {Look}
 */
function gapLook({ moves, reason }) {
  const name = IS_HANGING && moves.length > 3 ? `${moves.length} moves` : moves.join(" ");
  return reason
    ? { name, kind: "pruned", notes: [reason.name] }
    : { name: `not drawn: ${name}`, kind: "undrawn", notes: [] };
}

/**
 * Scrolls the tree as little as will show the branch. Unlike `scrollIntoView`, it leaves the window.
 * @param {Branch} branch
 */
export function reveal(branch) {
  const canvas = part("canvas");
  const [frame, box] = [canvas, rowOf(branch).node].map((it) => it.getBoundingClientRect());
  canvas.scrollBy(
    shift(box.left - frame.left, box.width, canvas.clientWidth),
    shift(box.top - frame.top, box.height, canvas.clientHeight),
  );
}

/**
 * How far to scroll, for what begins at `start` to lie within the `room`.
 * @param {number} start
 * @param {number} size
 * @param {number} room
 */
function shift(start, size, room) {
  const margin = Math.max(0, Math.min(MARGIN, (room - size) / 2));
  return Math.min(start - margin, Math.max(0, start + size + margin - room));
}

/**
 * Keeps a node under the finger while branches before it fold.
 * @param {Element} node
 * @param {() => void} change
 */
export function holding(node, change) {
  const before = node.getBoundingClientRect();
  change();
  const after = node.getBoundingClientRect();
  part("canvas").scrollBy(after.left - before.left, after.top - before.top);
}
