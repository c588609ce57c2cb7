// The search as a list of steps, each of which is at a branch of the tree.

/**
 * @import {Board} from "./board.js"
 * @typedef {[alpha: string, beta: string]} Bounds
 * @typedef {{name: string, sentence: string}} Reason
 * @typedef {{best: string, window: Bounds | null}} Standing
 * @typedef {{moves: string[], reason: Reason | null}} Gap
 *   Moves without nodes: cut off for a reason, or else searched but not drawn.
 * @typedef {{
 *   move: string, board: Board | string[] | null, player: number, level: string,
 *   window: Bounds | null, facts: string[], remarks: string[], value: string,
 *   negated: string | null, ending: Reason | null, cuts: Gap[], standing: Standing | null,
 *   isPreferred: boolean, isOnBestLine: boolean, children: Tree[], hidden: string[],
 * }} Tree
 * @typedef {{
 *   tree: Tree, gap: Gap | null, parent: Branch | null, children: Branch[], entered: number,
 *   left: number, isFolded: boolean | null,
 * }} Branch
 *   A gap has its parent's tree. `entered` and `left` are steps. `isFolded` is the reader's choice.
 */

/**
 * @type {{
 *   title: string, bestLine: string[], captions: string[],
 *   summary: [string, [string, number][]][], root: Tree,
 * }}
 */
export const data = JSON.parse(
  document.querySelector('[type="application/json"]')?.textContent ?? "",
);
/** @type {Branch[]} */
export const steps = [];
export const root = plan(data.root, null, null);
/** In the order of the search. */
export const branches = [...new Set(steps)];

/**
 * Lists a branch's steps: in, through its children and gaps, and out. A gap is a single step.
 * @param {Tree} tree
 * @param {Gap | null} gap
 * @param {Branch | null} parent
 */
function plan(tree, gap, parent) {
  const entered = steps.length;
  /** @type {Branch} */
  const branch = { tree, gap, parent, children: [], entered, left: entered, isFolded: null };
  steps.push(branch);
  if (gap) return branch;
  const gaps = [{ moves: tree.hidden, reason: null }, ...tree.cuts].filter((it) => it.moves.length);
  branch.children = [
    ...tree.children.map((child) => plan(child, null, branch)),
    ...gaps.map((it) => plan(tree, it, branch)),
  ];
  branch.left = steps.push(branch) - 1;
  return branch;
}

/**
 * From the root down to the branch itself.
 * @param {Branch | null} branch
 * @returns {Branch[]}
 */
export function pathTo(branch) {
  return branch ? [...pathTo(branch.parent), branch] : [];
}

/**
 * The moves that lead to the branch's position.
 * @param {Branch} branch
 */
export function lineTo(branch) {
  return pathTo(branch).flatMap(({ tree, gap, parent }) => (parent && !gap ? [tree.move] : []));
}

/** @param {Branch} branch */
export function isLeaf({ tree, children }) {
  return children.length === 0 && !tree.ending;
}

/** @param {Branch} branch */
export function isBest({ tree, gap }) {
  return tree.isOnBestLine && !gap;
}

/** @param {Bounds | null} bounds */
export function windowText(bounds) {
  return bounds ? `α ${bounds[0]}, β ${bounds[1]}` : "";
}
