// Measures the Worker in Chromium, in turns with the native build and with any other UCI Workers.
// Usage: npm run bench [-- WORKER.js ...]

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { createInterface } from "node:readline";
import { launch, NATIVE, serve } from "./browser.js";

/** @typedef {{ lines: string[], milliseconds: number }} Reply */
/** @typedef {(commands: string[], end: string) => Promise<Reply>} Ask Waits for the line `end`. */

const MOVETIME = 300;
const ROUNDS = 3;
const browser = await launch();

/** @returns {Ask} */
function native() {
  const child = spawn(NATIVE);
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  return async (commands, end) => {
    const [lines, start] = [/** @type {string[]} */ ([]), performance.now()];
    child.stdin.write(`${commands.join("\n")}\n`);
    while (!lines.at(-1)?.startsWith(end)) lines.push((await replies.next()).value);
    return { lines, milliseconds: performance.now() - start };
  };
}

/** @type {(path: string) => Promise<Ask>} */
async function inChromium(path) {
  const [server, page] = [await serve(dirname(path)), await browser.newPage()];
  await page.route(server.url, (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(server.url);
  const slot = await page.evaluateHandle(() => /** @type {Worker[]} */ ([]));
  return (commands, end) =>
    slot.evaluate(
      (slot, { name, commands, end }) =>
        new Promise((resolve) => {
          const [lines, start] = [/** @type {string[]} */ ([]), performance.now()];
          slot[0] ??= new Worker(name);
          slot[0].onmessage = ({ data }) => {
            lines.push(data);
            if (data.startsWith(end)) resolve({ lines, milliseconds: performance.now() - start });
          };
          for (const command of commands) slot[0].postMessage(command);
        }),
      { name: basename(path), commands, end },
    );
}

/** @type {(name: string, ask: Ask) => Promise<{ name: string, ask: Ask, start: number, nodes: number, time: number, stops: number[] }>} */
async function begin(name, ask) {
  const start = (await ask(["uci", "isready"], "readyok")).milliseconds;
  // A browser compiles the hot code a second time.
  await ask(["go movetime 3000"], "bestmove");
  return { name, ask, start, nodes: 0, time: 0, stops: [] };
}

const engines = [await begin("native", native())];
const others = process.argv.slice(2).map((path) => resolve(process.env.INIT_CWD ?? ".", path));
for (const path of [resolve("dist/worker.js"), ...others]) {
  engines.push(await begin(basename(path), await inChromium(path)));
}
const positions = readFileSync("../src/engine/bench.epd", "utf8").trim().split("\n");
for (const fen of Array(ROUNDS).fill(positions).flat()) {
  for (const engine of engines) {
    await engine.ask(["ucinewgame", `position fen ${fen}`, "isready"], "readyok");
    const { lines } = await engine.ask([`go movetime ${MOVETIME}`], "bestmove");
    const [, nodes, time] =
      lines.findLast((line) => / nodes /.test(line))?.match(/ nodes (\d+).* time (\d+)/) ?? [];
    engine.nodes += Number(nodes);
    engine.time += Number(time);
    await engine.ask(["ucinewgame", "go infinite"], "info depth");
    await new Promise((resolve) => setTimeout(resolve, 50 + 50 * Math.random()));
    engine.stops.push((await engine.ask(["stop"], "bestmove")).milliseconds);
  }
}
const speeds = engines.map(({ nodes, time }) => nodes / time);
console.table(
  engines.map(({ name, start, stops }, at) => ({
    name,
    "thousand nodes a second": Math.round(speeds[at]),
    "of native": Number((speeds[at] / speeds[0]).toFixed(2)),
    "ms to readyok": Math.round(start),
    "ms to stop, median": Math.round(stops.sort((a, b) => a - b)[stops.length >> 1]),
    longest: Math.round(Math.max(...stops)),
  })),
);
await browser.close();
process.exit();
