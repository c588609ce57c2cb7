// The page of `derakht review --html`, made here.

import type { Color } from "chessops";
import { type Review, type ReviewProgress, review } from "derakht";
import { del, getMany, set } from "idb-keyval";
import { download, find, listOf, messageOf, onClicks } from "./dom.js";
import { warnOfNoStorage } from "./storage.js";

/** Files and pages are too large for `localStorage`, so these are keys of IndexedDB. */
const [BEGUN, FINISHED] = ["derakht.review.begun", "derakht.review.finished"];

const PLACE = "derakht.review.place";

const view = find(document, '[data-view="review"]');
const [work, result, fault] = [find(view, ".work"), find(view, ".result"), find(view, ".fault")];
const bar = find<HTMLProgressElement>(work, "progress");
const picker = find<HTMLInputElement>(view, "input");
const frame = find<HTMLIFrameElement>(result, "iframe");
let running: AbortController | undefined;
let shown = "";

function show({ page, faults }: Review, place = ""): void {
  if (!page) {
    fault.textContent = "It was stopped before a game was finished.";
    return;
  }
  fault.textContent = faults.length > 0 ? `Not all could be read:\n${listOf(faults)}` : "";
  shown = page;
  // A frame takes its name only as it is put in, and the page reads its first place from that.
  frame.remove();
  result.prepend(Object.assign(frame, { name: place, srcdoc: page }));
  result.hidden = false;
}

/** The page's keys work only while its frame has the focus. */
export function focusReview(): void {
  frame.focus({ preventScroll: true });
}

function showProgress({ game, games, searched, searches }: ReviewProgress): void {
  const which = games > 1 ? `game ${game} of ${games}` : "the game";
  find(work, ".status").textContent = `Reviewing ${which}: search ${searched + 1} of ${searches}`;
  bar.value = (game - 1 + searched / searches) / games;
}

/** The last review stays until this one has a page to put in its place. */
async function run(input: Blob, side: Color): Promise<void> {
  running?.abort();
  const controller = new AbortController();
  running = controller;
  const isLatest = () => running === controller;
  fault.textContent = "";
  find(work, ".status").textContent = "Reading…";
  bar.removeAttribute("value");
  [work.hidden, result.hidden] = [false, true];
  set(BEGUN, { input, side }).catch(warnOfNoStorage);
  try {
    const onProgress = (progress: ReviewProgress) => isLatest() && showProgress(progress);
    const done = await review(input, { side, signal: controller.signal, onProgress });
    if (isLatest() && done.page) await set(FINISHED, done).catch(warnOfNoStorage);
    if (isLatest()) show(done);
  } catch (error) {
    if (isLatest()) fault.textContent = `This cannot be reviewed: ${messageOf(error)}.`;
  }
  if (!isLatest()) return;
  [work.hidden, result.hidden] = [true, !shown];
  del(BEGUN).catch(warnOfNoStorage);
}

export function reviewGames(input: Blob, side: Color = "white"): void {
  location.hash = "review";
  scrollTo({ top: 0 });
  run(input, side);
}

async function restore(): Promise<void> {
  const [finished, begun, place] = await getMany([FINISHED, BEGUN, PLACE]);
  if (finished) show(finished, place);
  if (begun && !running) run(begun.input, begun.side);
}

onClicks(view, {
  stop: () => running?.abort(),
  save: () => download("derakht-review.html", "text/html", shown),
});
find(view, "form").onsubmit = (event) => {
  event.preventDefault();
  reviewGames(new Blob([find<HTMLTextAreaElement>(view, "textarea").value]));
};
frame.onload = focusReview;
addEventListener("message", ({ source, data }) => {
  if (source === frame.contentWindow) set(PLACE, data.place).catch(warnOfNoStorage);
});
picker.onchange = () => {
  if (picker.files?.[0]) reviewGames(picker.files[0]);
  picker.value = "";
};
// Anywhere on the page, since the browser would otherwise leave it for the file.
addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("pointermove", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (files.length === 0) return;
  event.preventDefault();
  reviewGames(new Blob(files.flatMap((file, at) => (at > 0 ? ["\n\n", file] : [file]))));
});
restore().catch(warnOfNoStorage);
