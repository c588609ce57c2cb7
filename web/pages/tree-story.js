// What happens at a step, in sentences.

import { element } from "./page.js";
import { data, isLeaf, lineTo, steps, windowText } from "./tree-steps.js";

/** @import {Branch, Gap, Tree} from "./tree-steps.js" */

/**
 * @param {number} step
 * @param {string | null} move The one of a gap's moves that the reader has asked for.
 */
export function storyOf(step, move) {
  const branch = steps[step];
  const heading = element("h2", {}, lineTo(branch).join(" ") || "The root");
  const sentences = branch.gap
    ? omission(branch, branch.gap, move)
    : step === branch.entered
      ? arrival(branch)
      : departure(branch);
  return [heading, ...sentences.filter(Boolean).map((it) => element("p", {}, ...[it].flat()))];
}

/**
 * @param {Branch} branch
 * @param {Gap} gap
 * @param {string | null} move
 */
function omission(branch, { moves, reason }, move) {
  if (reason) return [`Cut off by ${reason.name}: ${moves.join(", ")}.`, reason.sentence];
  const chosen = moves.find((it) => it === move) ?? moves[0];
  const option = element("code", {}, ["--line", ...lineTo(branch), chosen].join(" "));
  const choice = (/** @type {string} */ it) =>
    element("button", { value: it, "aria-pressed": String(it === chosen) }, it);
  return [
    [`To draw ${chosen}, run the command with `, option],
    ["Searched, but not drawn:", ...moves.flatMap((it) => [" ", choice(it)])],
  ];
}

/** @param {Branch} branch */
function arrival(branch) {
  const { tree } = branch;
  if (isLeaf(branch)) return [`This is a leaf, worth ${worth(tree)}.`];
  const facts = [windowText(tree.window), ...tree.facts].filter(Boolean).join(", ");
  const opening = branch.parent ? [] : data.captions;
  return [`${tree.level} is to move${facts && `: ${facts}`}.`, ...tree.remarks, ...opening];
}

/** @param {Branch} branch */
function departure({ tree, parent }) {
  const whose = parent ? "Its" : "The root's";
  const own = `${whose} value is ${worth(tree)}. ${tree.ending?.sentence ?? ""}`.trim();
  if (!parent) return [outcome(), own];
  return [own, `${ascent(tree, parent.tree)} ${verdict(tree, parent.tree)}`.trim()];
}

/** @param {Tree} tree */
function worth({ value, negated, level }) {
  return negated ? `${value} for ${level}` : value;
}

/**
 * @param {Tree} tree
 * @param {Tree} parent
 */
function ascent({ negated, player }, { level, player: above }) {
  return negated && player !== above
    ? `By the negamax rule, it is negated as it comes up: ${negated} for ${level}.`
    : `It comes up to ${level}.`;
}

/**
 * The engine does not weigh a test, or a move that it will search again.
 * @param {Tree} tree
 * @param {Tree} parent
 */
function verdict({ standing, isPreferred }, { level }) {
  if (!standing) return "";
  const window = standing.window ? `, with ${windowText(standing.window)}` : "";
  return isPreferred
    ? `That is the best so far, so ${level} has ${standing.best}${window}.`
    : `That is no better, so ${level} keeps ${standing.best}${window}.`;
}

function outcome() {
  const [move] = data.bestLine;
  if (!move) return "The search has ended, with no move to choose.";
  const line = `, and the best line is ${data.bestLine.join(" ")}.`;
  return ["The search has ended. The best move is ", element("b", {}, move), line];
}
