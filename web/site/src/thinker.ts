import { Engine, type Report } from "derakht";
import { alertOf } from "./dom.js";

/** One engine serves both boards, since only one of them is seen at a time. */
const engine = new Engine();
let running = new AbortController();

export function stopThinking(): void {
  running.abort();
}

/** Ends the search before it. `onDone` is called only if no other has ended this one. */
export function think(
  search: (engine: Engine, signal: AbortSignal) => Promise<Report>,
  onDone: (report: Report) => void,
  onFailure: (error: unknown) => void = alertOf,
): void {
  stopThinking();
  running = new AbortController();
  const { signal } = running;
  search(engine, signal).then(
    (report) => signal.aborted || onDone(report),
    (error) => signal.aborted || onFailure(error),
  );
}
