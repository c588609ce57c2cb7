// The page of `derakht tree`: which step it is at, and the ways to another.

import { bind, element, followAddress, part, setAddress } from "./page.js";
import { showBoard } from "./tree-board.js";
import { findMoves } from "./tree-find.js";
import {
  holding,
  isOpen,
  isUnfolded,
  reveal,
  rowOf,
  showOutline,
  toggleAll,
} from "./tree-outline.js";
import { branches, data, isBest, pathTo, root, steps } from "./tree-steps.js";
import { storyOf } from "./tree-story.js";

/** @import {Branch} from "./tree-steps.js" */

const slider = /** @type {HTMLInputElement} */ (part("slider"));
const field = /** @type {HTMLInputElement} */ (part("find"));
let now = 0;
/** Counts the matches that have been shown for the text in the field. */
let finds = 0;
let isDragging = false;

/**
 * @param {number} step
 * @param {string | null} move The one of a gap's moves that the reader has asked for.
 */
function show(step, move) {
  now = step;
  const branch = steps[now];
  const wanted = now === root.left ? branches.filter(isBest) : pathTo(branch.parent);
  for (const it of wanted) if (it.isFolded) it.isFolded = null;
  part("story").replaceChildren(...storyOf(now, move));
  part("story").classList.toggle("cut", isCut(branch));
  part("story").scrollTo(0, 0);
  showBoard(branch);
  showFolds();
  reveal(branch);
  // The best move comes last, so that it is in view even if not all of its line fits.
  if (now === root.left) wanted.slice(1).reverse().forEach(reveal);
}

/** Folds decide where the controls lead. */
function showFolds() {
  showOutline(now);
  slider.value = String(now);
  part("place").textContent = `Step ${now + 1} of ${steps.length}`;
  for (const id of ["first", "back"]) part(id).toggleAttribute("disabled", now === 0);
  for (const id of ["forward", "last"]) part(id).toggleAttribute("disabled", now === root.left);
  part("next-cut").toggleAttribute("disabled", seek(1, isCut) === undefined);
  part("unfold").textContent = isUnfolded() ? "Fold all" : "Unfold all";
}

/**
 * @param {number | undefined} step
 * @param {boolean} isJump
 * @param {string | null} move
 */
function go(step, isJump = false, move = null) {
  if (step === undefined) return;
  show(step, move);
  setAddress({ step: step + 1, ...(move && { move }) }, isJump);
}

/**
 * The nearest such step, outside what the reader has folded.
 * @param {1 | -1} direction
 * @param {(branch: Branch) => boolean} isWanted
 */
function seek(direction, isWanted = () => true) {
  for (let step = now + direction; step in steps; step += direction) {
    const branch = steps[step];
    if (isWanted(branch) && !pathTo(branch.parent).some((it) => it.isFolded)) return step;
  }
}

/** @param {Branch} branch */
function isCut({ gap }) {
  return Boolean(gap?.reason);
}

/**
 * The root has no siblings, so it leads to its first move or its last.
 * @param {1 | -1} direction
 */
function sibling(direction) {
  const family = steps[now].parent?.children;
  if (!family) return root.children.at(direction > 0 ? 0 : -1)?.left;
  return family[family.indexOf(steps[now]) + direction]?.left;
}

/** @param {Branch} branch */
function toggleFold(branch) {
  branch.isFolded = branch.children.length > 0 && isOpen(branch, now);
  if (branch.isFolded && branch.entered < now && now < branch.left) go(branch.entered);
  else showFolds();
}

function toggleAllFolds() {
  toggleAll();
  showFolds();
  reveal(steps[now]);
}

function findNext() {
  const text = field.value.trim();
  if (!text) return;
  const matches = findMoves(text);
  const index = finds++ % matches.length;
  if (matches.length) go(matches[index].step, true, matches[index].move);
  const report = matches.length
    ? `Match ${index + 1} of ${matches.length}${matches.length > 1 ? ". Enter finds the next" : ""}.`
    : `No “${text}” is in this tree.`;
  document.getElementById("found")?.remove();
  part("story").prepend(element("p", { id: "found", class: "faint" }, report));
  part("story").scrollTo(0, 0);
  const isUnderKeyboard = (visualViewport?.height ?? innerHeight) < 0.8 * innerHeight;
  if (matches.length && isUnderKeyboard) field.blur();
}

function showNotes() {
  const row = (/** @type {[string, number]} */ [name, count]) =>
    element("tr", {}, element("td", {}, name), element("td", {}, count.toLocaleString("en")));
  const tables = data.summary.map(([heading, counts]) =>
    element("table", {}, element("caption", {}, heading), ...counts.map(row)),
  );
  // The header may have clipped the title.
  const captions = [data.title, ...data.captions].map((caption) => element("p", {}, caption));
  part("notes").append(...captions, ...tables);
}

/**
 * @param {string} id
 * @param {(button: HTMLButtonElement) => void} action
 */
function onButtonIn(id, action) {
  part(id).onclick = ({ target }) => {
    const button = /** @type {Element} */ (target).closest("button");
    if (button) action(button);
  };
}

bind([
  ["first", "Home", () => go(0, true)],
  ["back", "ArrowLeft", () => go(seek(-1))],
  ["forward", "ArrowRight", () => go(seek(1))],
  ["last", "End", () => go(root.left, true)],
  ["next-cut", "ArrowDown", () => go(seek(1, isCut))],
  [null, "ArrowUp", () => go(seek(-1, isCut))],
  [null, "n", () => go(sibling(1))],
  [null, "p", () => go(sibling(-1))],
  [null, "u", () => go(steps[now].parent?.entered)],
  [null, "f", () => toggleFold(steps[now])],
  ["unfold", "a", toggleAllFolds],
  [null, "/", () => field.select()],
]);
onButtonIn("tree", (button) => {
  const step = Number(button.value);
  if (button.matches(".fold")) holding(button, () => toggleFold(steps[step]));
  else if (step === root.left) go(step, true);
  else holding(button, () => go(step, true));
});
onButtonIn("story", ({ value }) => {
  go(now, false, value);
  /** @type {HTMLElement} */ (document.querySelector('[aria-pressed="true"]')).focus({
    preventScroll: true,
  });
});

slider.max = String(root.left);
slider.oninput = () => {
  go(slider.valueAsNumber, !isDragging);
  isDragging = true;
};
slider.onchange = () => {
  isDragging = false;
};

part("finder").onsubmit = (event) => {
  event.preventDefault();
  findNext();
};
field.oninput = () => {
  finds = 0;
};
field.onkeydown = ({ key }) => {
  if (key === "Escape") rowOf(steps[now]).node.focus({ preventScroll: true });
};

document.title = data.title;
part("title").textContent = data.title;
showNotes();
followAddress((place) => {
  const step = Number(place.get("step")) - 1;
  show(step in steps ? step : 0, place.get("move"));
});
addEventListener("resize", () => reveal(steps[now]));
