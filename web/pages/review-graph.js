// White's winning chances through the game.

import { part, shape } from "./page.js";
import { tint } from "./review-game.js";

/** @import {Game} from "./review-game.js" */

/** In pixels. A finger hides a dot, so one that lands this near means it. */
const REACH = 14;

/**
 * @param {Game} game
 * @returns {{x: number, y: number}[]} For the start, and for each move.
 */
function graphPoints(game) {
  const { width, height } = part("graph").getBoundingClientRect();
  const margin = 6;
  return [game, ...game.moves].map(({ chance }, ply) => ({
    x: margin + (ply * (width - 2 * margin)) / Math.max(1, game.moves.length),
    y: height - margin - (chance / 100) * (height - 2 * margin),
  }));
}

/**
 * @param {Game} game
 * @param {number} ply
 */
export function drawGraph(game, ply) {
  const { width, height } = part("graph").getBoundingClientRect();
  const points = graphPoints(game);
  const curve = points.map(({ x, y }) => `L${x} ${y}`).join("");
  const dots = game.moves.flatMap((move, index) => {
    const { x, y } = points[index + 1];
    return move.marked ? [shape("circle", { class: tint(move), cx: x, cy: y, r: 4.5 })] : [];
  });
  part("graph").replaceChildren(
    shape("path", { class: "area", d: `M0 ${height}V${points[0].y}${curve}H${width}V${height}z` }),
    shape("path", { class: "level", d: `M0 ${height / 2}H${width}` }),
    shape("path", { class: "cursor", d: `M${points[ply].x} 0V${height}` }),
    ...dots,
  );
}

/**
 * The ply of the nearest dot within reach, or else the one above or below the pointer.
 * @param {Game} game
 * @param {MouseEvent} event
 */
export function plyAt(game, event) {
  const { left, top } = part("graph").getBoundingClientRect();
  const offsets = graphPoints(game).map(({ x, y }, ply) => {
    const across = Math.abs(event.clientX - left - x);
    return { ply, across, distance: Math.hypot(across, event.clientY - top - y) };
  });
  const dots = offsets.filter(
    ({ ply, distance }) => game.moves[ply - 1]?.marked && distance <= REACH,
  );
  const [dot] = dots.sort((a, b) => a.distance - b.distance);
  return (dot ?? offsets.sort((a, b) => a.across - b.across)[0]).ply;
}
