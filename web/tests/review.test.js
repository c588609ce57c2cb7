import assert from "node:assert/strict";
import { join } from "node:path";
import { DESK, derakht, folder, PHONE, testPage } from "./support.js";

const MARKUP = "</script><!--<img src=x onerror=alert(1)>";
const GAMES = `[White "${MARKUP}"]\n\n1. e4 {${MARKUP}} e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0

[White "Second"]\n[FEN "6k1/5ppp/8/8/8/8/8/R3K3 b - - 0 30"]\n\n30... -- 31. Ra8# 1-0

[White "Empty"]\n\n*`;

const file = join(folder, "review.html");
derakht(["review", "-", "--nodes", "3000", "--html", file], GAMES);

function onPage(name, viewport, check) {
  testPage(name, file, viewport, (page) => check(page, () => page.textContent("#verdict h2")));
}

onPage(
  "the keys step through the game, and to the blunder with its arrows",
  DESK,
  async (page, head) => {
    assert.equal(await page.locator("#board > use").count(), 32);
    await page.keyboard.press("ArrowRight");
    assert.match(await head(), /^1\. e4/);
    await page.keyboard.press("End");
    assert.equal(await page.locator("#board > use").count(), 31);
    await page.keyboard.press("ArrowUp");
    assert.match(await head(), /^3\.\.\. Nf6\?\? blunder/);
    assert.equal(await page.locator(".arrow.blunder, .arrow.better").count(), 2);
  },
);

onPage("a line is played on the board, and left again", DESK, async (page) => {
  await page.click("#moves >> text=Nf6??");
  await page.click("#verdict >> text=4. Qxf7#");
  assert.equal(await page.locator("#board .check").count(), 1);
  await page.keyboard.press("ArrowLeft");
  assert.equal(await page.locator("#board .check").count(), 0);
});

onPage("the players' text stays text", DESK, async (page) => {
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.textContent("#verdict i"), MARKUP);
  assert.ok((await page.textContent("h1")).startsWith(MARKUP));
  assert.equal(await page.locator("img").count(), 0);
});

onPage("other games open, even with a null move or none", DESK, async (page, head) => {
  await page.selectOption("#games", { index: 1 });
  await page.click("#forward");
  assert.match(await head(), /^30\.\.\. --/);
  await page.selectOption("#games", { index: 2 });
  assert.ok(await page.isDisabled("#forward"));
});

onPage("it fits a phone, where the graph takes a tap", PHONE, async (page, head) => {
  const { width } = await page.locator("#graph").boundingBox();
  await page.tap("#graph", { position: { x: (width * 3) / 7, y: 20 } });
  assert.match(await head(), /^2\. Bc4/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});
