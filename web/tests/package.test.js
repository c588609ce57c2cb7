// The packed file, installed outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { build, createServer } from "vite";
import { serve } from "../scripts/browser.js";
import { browser, derakht, folder } from "./support.js";

const run = (program, args, input) =>
  execFileSync(program, args, { cwd: folder, input, stdio: "pipe" }).toString();
const write = (name, text) => writeFileSync(join(folder, name), text);
const cli = (args, input) => run("node_modules/.bin/derakht", args, input);
const untimed = (text) => `${text}`.replace(/ (nps|time) \d+|\d+ nps$/gm, "");

const packed = run("npm", ["pack", "--silent", resolve(".")]).trim();
write("package.json", '{ "type": "module" }');
run("npm", ["install", "--offline", "--no-audit", packed]);
const files = await serve(folder);
after(files.close);

test("it has the crate's version, and is at most 1.6 MB", () => {
  assert.equal(packed, `derakht-${derakht(["--version"]).toString().split(" ")[1]}.tgz`);
  assert.ok(statSync(join(folder, packed)).size <= 1_600_000);
});

test("the command searches as the native one does, node for node", () => {
  const commands = ["bench 9", "position startpos moves e2e4", "go nodes 90000", "go mate 2", "d"];
  assert.equal(untimed(cli(commands)), untimed(derakht(commands)));
});

test("the command ends at quit or with its input, and names what it cannot do", () => {
  assert.match(cli([], "go infinite\r\n"), /^bestmove /m);
  assert.match(cli([], "go infinite\nquit\nuci\n"), /bestmove [^\n]+\n$/);
  assert.throws(() => cli(["play"]), /"play" is no UCI command/);
  const options = ["Threads value 2", "Hash value 9999", "EvalFile value net.nnue"];
  const replies = cli([...options.map((option) => `setoption name ${option}`), "go depth 2"]);
  assert.match(replies, /^(info string ERROR .*\n){3}(info depth .*\n){2}bestmove/);
});

test("a level plays differently in each run", () => {
  const commands = ["setoption name Skill Level value 0", ...Array(30).fill("go movetime 9000")];
  assert.notEqual(untimed(cli(commands)), untimed(cli(commands)));
});

/** Runs in Node and in pages, from its source. */
async function useTheApi({ Engine, readGames }) {
  const [engine, stopper, depths] = [new Engine(), new AbortController(), []];
  const onProgress = ({ lines }) => depths.push(lines[2].depth) === 9 && stopper.abort();
  const results = await Promise.all([
    engine
      .analyse({ signal: stopper.signal, onProgress, lines: 3, depth: null })
      .then(({ lines }) => lines[0].depth >= 9),
    engine.analyse({ moves: ["e2e5"] }).catch((error) => /"e2e5" is not a legal/.test(error)),
    engine.play({ elo: 100 }).catch((error) => /500 to 3200/.test(error)),
    engine.analyse({ fen: "x\nquit" }).catch((error) => /quit/.test(error)),
    engine
      .analyse({ moves: ["f2f3", "e7e5", "g2g4"], depth: 3, lines: 2 })
      .then(({ move, lines }) => [move, lines[0].score, lines.length]),
    engine.play({ fen: "R5k1/5ppp/8/8/8/8/8/4K3 b - -", elo: 800 }).then(({ move }) => move),
    readGames("e4 e5 *").then(({ games }) => games[0].includes("1. e4 e5 *")),
  ]);
  const endless = engine.analyse().catch((error) => error.message);
  engine.quit();
  return JSON.stringify([...results, await endless]);
}
const EXPECTED = '[true,true,true,true,["d8h4",{"mate":1},2],null,true,"the engine has quit"]';

test("the API works in Node, which then exits", () => {
  const program = `import * as api from "derakht"; console.log(await (${useTheApi})(api))`;
  assert.equal(run("node", ["--input-type=module", "-e", program]).trim(), EXPECTED);
});

test("the types reach a strict program", () => {
  const tsc = [
    resolve("node_modules/.bin/tsc"),
    ["--strict", "--noEmit", "--module", "nodenext", "typed.ts"],
  ];
  write(
    "typed.ts",
    `import { Engine } from "derakht";
    export const mate: number | undefined = (await new Engine().play()).lines[0].score.mate;
    // @ts-expect-error
    new Engine().analyse({ depth: "9" });`,
  );
  assert.equal(run(...tsc), "");
});

test("a review is the native one, byte for byte", () => {
  const pgn = Buffer.from(
    '[White "Ljubojevi\xe6"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n1. e5 *',
    "latin1",
  );
  write("games.pgn", pgn);
  const program = `import { review } from "derakht"; import { openAsBlob } from "node:fs";
    console.log(JSON.stringify(await review(await openAsBlob("games.pgn"))))`;
  const { page, faults } = JSON.parse(run("node", ["--input-type=module", "-e", program]));
  assert.throws(
    () => derakht(["review", "-", "--html", join(folder, "native.html")], pgn),
    /1 of the/,
  );
  assert.equal(page, readFileSync(join(folder, "native.html"), "utf8"));
  assert.match(faults.join(), /^game 2, line 5: "e5"/);
});

async function resultAt(url) {
  const page = await browser.newPage();
  const failure = new Promise((_, reject) => page.on("pageerror", reject));
  await page.goto(url);
  const result = await Promise.race([failure, page.locator("body:not(:empty)").textContent()]);
  await page.close();
  return result;
}

const show = (api) =>
  `(${useTheApi})(${api}).then((text) => { document.body.textContent = text; })`;
const html = (scripts) => `<!doctype html><head><link rel="icon" href="data:,">${scripts}</head>`;

test("the API works from a script tag, classic or module, of this origin or another", async (t) => {
  const other = await serve(folder);
  t.after(other.close);
  for (const dist of ["/", other.url].map((base) => `${base}node_modules/derakht/dist`)) {
    write(
      "classic.html",
      html(`<script src="${dist}/derakht.js"></script><script>${show("Derakht")}</script>`),
    );
    write(
      "module.html",
      html(
        `<script type="module">import * as api from "${dist}/browser.js"; ${show("api")}</script>`,
      ),
    );
    for (const name of ["classic.html", "module.html"])
      assert.equal(await resultAt(files.url + name), EXPECTED);
  }
});

test("the API and the Worker work under Vite, served or built", async (t) => {
  write("index.html", html('<script type="module" src="/main.js"></script>'));
  write(
    "main.js",
    `import * as api from "derakht"; import url from "derakht/worker.js?url";
    const worker = new Worker(url);
    worker.onmessage = ({ data }) => data === "readyok" && ${show("api")};
    worker.postMessage("isready");`,
  );
  const config = { root: folder, configFile: false, logLevel: "error" };
  const server = await createServer({
    ...config,
    optimizeDeps: { entries: "index.html" },
    server: { host: "127.0.0.1", port: 0 },
  });
  t.after(() => server.close());
  assert.equal(await resultAt((await server.listen()).resolvedUrls.local[0]), EXPECTED);
  await build({ ...config, base: "./" });
  assert.equal(await resultAt(`${files.url}dist/index.html`), EXPECTED);
});

/** Each step sends its commands, and waits for the line that begins with its last word. */
async function converse(steps) {
  write("empty.html", html(""));
  const page = await browser.newPage();
  await page.goto(`${files.url}empty.html`);
  const replies = await page.evaluate(async (steps) => {
    const [worker, replies] = [new Worker("node_modules/derakht/dist/worker.js"), []];
    const lines = new ReadableStream({
      start(queue) {
        worker.onmessage = ({ data }) => queue.enqueue(data);
        worker.onerror = ({ message }) => queue.error(message);
      },
    }).getReader();
    for (const step of steps) {
      const [end, reply] = [step.pop(), []];
      for (const command of step) worker.postMessage(command);
      while (!reply.at(-1)?.startsWith(end)) reply.push((await lines.read()).value);
      replies.push(reply);
    }
    return replies;
  }, steps);
  await page.close();
  return replies;
}

test("the Worker hears isready and stop while it searches, and keeps what it has learnt", async () => {
  const [, first, ready, , again, afresh] = await converse([
    ["uci", "uciok"],
    ["go infinite", "info depth 14"],
    ["isready", "readyok"],
    ["stop", "bestmove"],
    ["go depth 12", "bestmove"],
    ["ucinewgame", "go depth 12", "bestmove"],
  ]);
  const nodes = (lines) =>
    Number(lines.find((it) => it.startsWith("info depth 12")).match(/nodes (\d+)/)[1]);
  assert.ok(!ready.some((line) => line.startsWith("bestmove")));
  assert.ok(nodes(again) !== nodes(first) && nodes(afresh) === nodes(first));
});

test("the Worker waits for ponderhit, and for stop after the deepest line", async () => {
  const [, ready, , deepest, stopped] = await converse([
    ["go ponder depth 2", "info depth 2"],
    ["isready", "readyok"],
    ["ponderhit", "bestmove"],
    ["position fen 8/8/k7/p1p1p1p1/P1P1P1P1/8/8/K7 w - -", "go infinite", "info depth 100"],
    ["stop", "bestmove"],
  ]);
  assert.deepEqual(ready, ["readyok"]);
  assert.ok(!deepest.some((line) => line.startsWith("bestmove")));
  assert.match(stopped.at(-1), /^bestmove a1/);
});
