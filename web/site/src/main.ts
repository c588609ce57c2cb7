// Shows the view that the address names.

import { showAnalysis } from "./analyse.js";
import { showPlay } from "./play.js";
import { focusReview } from "./review.js";
import { stopThinking } from "./thinker.js";

const VIEWS: Record<string, () => void> = {
  play: showPlay,
  analyse: showAnalysis,
  review: focusReview,
};

function route(): void {
  const name = Object.keys(VIEWS).find((name) => location.hash === `#${name}`) ?? "play";
  for (const view of document.querySelectorAll("main")) view.hidden = view.dataset.view !== name;
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    link.ariaCurrent = `${link.hash === `#${name}`}`;
  }
  stopThinking();
  VIEWS[name]?.();
}

addEventListener("hashchange", route);
route();
