import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  assertContrast,
  assertInView,
  DESK,
  derakht,
  folder,
  PHONE,
  SCREENS,
  swipe,
  testPage,
} from "./support.js";

const MARKUP = "</script><!--<img src=x onerror=alert(1)>";
const LONG = "An Uncommonly Long Name ".repeat(8);
const GAMES = `[White "${MARKUP}"]\n\n1. e4 {${MARKUP}} e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0

[White "Second"]\n[FEN "6k1/5ppp/8/8/8/8/8/R3K3 b - - 0 30"]\n\n30... -- 31. Ra8# 1-0

[White "Empty"]\n\n*

${readFileSync("../samples/opera.pgn", "utf8").replace(/\[(White|Event) "/g, `$&${LONG}`)}

[White "علی"]\n[Black "\u202eرضا"]\n\n1. e4 e5 2. Qh5!? {Better was} (2. Nf3! Nc6 (2... d6 {or so})) {but I wanted fun} 1-0

[Event "Left out"]\n\n1. d4 *

[Event "Saavedra"]\n[FEN "8/2P5/8/8/3r4/8/2K5/k7 w - - 0 1"]\n\n1. c8=Q Rc4+ 2. Qxc4 *

[Variant "Chess960"]\n[FEN "1rk5/pppppppp/8/8/8/8/PPPPPPPP/4K2R w Hb - 0 1"]\n\n1. O-O O-O-O *

[FEN "R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1"]\n\n1-0`;

const file = join(folder, "review.html");
derakht(["review", "-", "--nodes", "20000", "--games", "1-5,7-", "--html", file], GAMES);

function onPage(name, viewport, check) {
  testPage(name, file, viewport, (page) => check(page, () => page.textContent("#verdict h2")));
}

const open = (page, hash) => page.goto(`${page.url().split("#")[0]}#${hash}`);
const chosen = (page) => page.textContent("#games option:checked");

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

onPage("a line is plainly not the game, and is left by a button", DESK, async (page, head) => {
  await page.click("#moves >> text=Nf6??");
  assert.equal(await page.textContent(".cause"), "Nf6 allows mate in 1.");
  await page.click("#verdict >> text=4. Qxf7#");
  await page.reload();
  assert.equal(await page.locator("#board.detour .check").count(), 1);
  assert.match(await head(), /^Refutation/);
  await page.click("text=Back to the game");
  assert.equal(await page.locator("#board.detour, #board .check").count(), 0);
});

onPage("the players' text stays text", DESK, async (page) => {
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.textContent("#verdict i"), MARKUP);
  assert.ok((await page.textContent("h1")).includes(MARKUP));
  assert.equal(await page.locator("img").count(), 0);
});

onPage("other games open, even with a null move or none", DESK, async (page, head) => {
  await page.selectOption("#games", { index: 1 });
  await page.click("#forward");
  assert.match(await head(), /^30\.\.\. --/);
  await page.selectOption("#games", { index: 2 });
  assert.ok(await page.isDisabled("#forward"));
});

onPage("the address holds the game and the move", DESK, async (page, head) => {
  const place = async () => `${(await chosen(page))[0]} ${(await head()).split(/[+−]/)[0]}`;
  await page.keyboard.press("ArrowRight");
  await page.selectOption("#games", { index: 3 });
  for (let ply = 0; ply < 21; ply++) await page.keyboard.press("ArrowRight");
  await page.reload();
  assert.equal(await place(), "4 11. Bxb5");
  await page.goBack();
  assert.equal(await place(), "1 1. e4");
  await page.goForward();
  assert.equal(await place(), "4 11. Bxb5");
  await open(page, "game=%&move=1e9&line=-7&step=x&retry");
  assert.equal(await place(), "1 Start");
});

onPage("a held key cannot outrun the address", DESK, async (page) => {
  await open(page, "game=4");
  await page.evaluate(() => {
    for (let press = 0; press < 605; press++) {
      document.dispatchEvent(
        new KeyboardEvent("keydown", { key: press % 3 ? "ArrowRight" : "Home" }),
      );
    }
  });
  await page.waitForURL(/#game=4&move=1$/);
});

onPage("the keys work after a choice in the menu", DESK, async (page, head) => {
  // Past the opening moves, which so short a search may mark.
  await open(page, "game=1&move=3");
  await page.focus("#games");
  for (const [key, expected] of [
    ["ArrowDown", /^3\./],
    ["End", /Qxf7/],
    ["f", /Qxf7/],
    ["Home", /Start/],
  ]) {
    await page.keyboard.press(key);
    assert.match(await head(), expected);
  }
  assert.match(await chosen(page), /^1\./);
  assert.equal(await page.locator("#board.flipped").count(), 1);
});

onPage("a swipe on the graph scrolls, and a tap snaps to a dot", PHONE, async (page, head) => {
  await open(page, "game=4");
  const centre = async (selector) => {
    const { x, y, width, height } = await page.locator(selector).last().boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  };
  const dot = await centre("#graph circle");
  for (const offset of [-7, 7]) {
    await page.tap("#first", { force: true });
    await page.touchscreen.tap(dot.x + offset, dot.y);
    assert.match(await head(), /^15\.\.\. Nxd7\?/);
  }
  const from = await centre("#graph");
  await swipe(page, from, { x: from.x - 20, y: from.y - 200 });
  await page.waitForFunction(() => scrollY > 0);
  assert.match(await head(), /^15\.\.\. Nxd7\?/);
});

for (const screen of [...SCREENS, { width: 1280, height: 800 }]) {
  onPage(
    `board, verdict and buttons fit ${screen.width}×${screen.height}`,
    screen,
    async (page) => {
      for (const place of ["", "&move=9b", "&move=9b&line=1&step=9", "&move=9b&retry=1"]) {
        await open(page, `game=4${place}`);
        await assertInView(page, "header", "#board", "#verdict", "nav", "#flip");
      }
      await assertInView(page, "#next-retry", ...(screen.height > 700 ? ["#moves"] : []));
    },
  );
}

onPage("nothing moves under a double click", PHONE, async (page, head) => {
  await open(page, "game=4&move=8b");
  const target = page.locator("#moves button", { hasText: "b5?" }).first();
  const box = await target.boundingBox();
  await page.mouse.dblclick(box.x + 20, box.y + 4);
  assert.deepEqual(await target.boundingBox(), box);
  assert.match(await head(), /^9\.\.\. b5/);
  await page.dblclick("#line-0-1");
  assert.match(page.url(), /line=1&step=2$/);
});

onPage("games have their files' numbers, and names cannot turn a result", DESK, async (page) => {
  const options = await page.locator("#games option").allTextContents();
  assert.deepEqual(options.slice(4, 6), [
    "5. \u2068علی\u2069\u200e – \u2068رضا\u2069\u200e, 1-0",
    "7. \u2068Saavedra\u2069",
  ]);
});

onPage(
  "the person's marks and variations are shown, and can be played",
  DESK,
  async (page, head) => {
    await open(page, "game=5&move=2");
    const written = "2. Qh5!? Better was (2. Nf3! Nc6(2... d6or so ) ) but I wanted fun ";
    assert.equal(
      (await page.textContent(".notes")).replaceAll(" ", ""),
      written.replaceAll(" ", ""),
    );
    assert.match(await page.textContent('#moves [aria-current="true"]'), /^Qh5!\?/);
    await page.click("text=2... d6");
    assert.match(await head(), /^Variation/);
    assert.equal(await page.locator('[data-square="d6"], [data-square="f3"]').count(), 2);
  },
);

onPage("castling, an underpromotion and a mated start are drawn truly", DESK, async (page) => {
  const files = () =>
    page.locator(".moved").evaluateAll((all) => all.map((it) => it.getAttribute("x") / 100));
  await open(page, "game=8&move=1");
  assert.deepEqual(await files(), [4, 6]);
  await page.click("#forward");
  assert.deepEqual(await files(), [1, 3], "a king that stays leaves the arrow to its rook");
  await open(page, "game=7&move=1");
  const [played, better] = await Promise.all(
    [".arrow.blunder", ".arrow.better"].map((it) => page.locator(it).boundingBox()),
  );
  assert.ok(played.width > 1.5 * better.width);
  assert.equal(await page.getAttribute(".badge use", "href"), "#r");
  await open(page, "game=9");
  assert.equal(await page.getAttribute("#share", "style"), "height: 100%;");
});

onPage("every mark can be read", DESK, async (page) => {
  for (const place of [
    "game=1&move=3b",
    "game=4&move=9b&line=1&step=1",
    "game=4&move=15b&retry=1",
  ]) {
    await open(page, place);
    await assertContrast(page);
  }
});
