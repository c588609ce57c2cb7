import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DESK, derakht, folder, PHONE, testPage } from "./support.js";

function draw(game, ...args) {
  const file = join(folder, `${game}.html`);
  writeFileSync(file, derakht(["tree", game, ...args, "--draw", "html"]));
  return file;
}

const textbook = draw("values", "((3,12,8),(2,4,6),(14,5,2))");
const marks = draw("tic-tac-toe", "XOX/.O./.X.");
const engine = draw("chess", "--algorithm", "engine", "--depth", "10");
const story = (page) => page.textContent("#story");
const values = async (page) => (await page.locator(".value").allTextContents()).join(" ");

testPage("values come up step by step, and go again", textbook, DESK, async (page) => {
  assert.match(await story(page), /Max is to move: α -∞, β \+∞/);
  for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowRight");
  assert.match(await story(page), /best so far, so it has 3, with α -∞, β 3/);
  assert.equal(await values(page), "3");
  await page.keyboard.press("End");
  assert.equal(await values(page), "3 3 3 12 8 ≤ 2 2 ≤ 2 14 5 2");
  await page.keyboard.press("Home");
  assert.equal(await values(page), "");
});

testPage("a cut-off has its sentence", textbook, DESK, async (page) => {
  await page.click("#next-cut");
  assert.match(
    await story(page),
    /α 3 ≥ β 2: b, c\.Min can keep to 2 or less here, but Max can get 3/,
  );
  await page.click("#back");
  assert.equal(await page.locator(".pruned").count(), 0);
});

testPage("a folded branch is stepped over", textbook, DESK, async (page) => {
  await page.click("#fold-1");
  assert.equal(await page.locator(".node").count(), 9);
  await page.click("#forward");
  await page.click("#forward");
  assert.match(await story(page), /^aIts value is 3/);
});

testPage("a node shows its board, even on a phone", marks, PHONE, async (page) => {
  await page.tap("#tree > li > ul > li:last-child > .head > .node");
  assert.equal((await page.locator("#board .mark").allTextContents()).join(""), "XOXOXO");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
});

testPage("the engine's tree unfolds along its best line", engine, DESK, async (page) => {
  assert.equal(await page.locator("#board > use").count(), 32);
  await page.keyboard.press("End");
  assert.ok((await page.locator(".node.best").count()) > 8);
  await page.click(".node.best >> nth=1");
  assert.equal(await page.locator("#board .moved").count(), 2);
  assert.match(await page.textContent("#notes"), /Nodes ended.*null move/);
});
