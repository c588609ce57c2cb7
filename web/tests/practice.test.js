import assert from "node:assert/strict";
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

const MARKUP = "<img src=x onerror=alert(1)>";
const GAMES = `[White "${MARKUP}"]\n[Black "Me"]\n[Opening "${MARKUP}"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0

[White "Me"]\n[FEN "8/2P5/8/8/3r4/8/2K5/k7 w - - 0 1"]\n\n1. c8=Q Rc4+ 2. Qxc4 1/2-1/2

[White "Me"]\n[FEN "4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1"]\n\n1. Rh2 *`;

const file = join(folder, "practice.html");
derakht(["review", "-", "--nodes", "20000", "--player", "me", "--html", file], GAMES);

const head = (page) => page.textContent("#verdict h2");

async function centre(page, square) {
  const { x, y, width } = await page.locator("#board").boundingBox();
  const [file, rank] = ["abcdefgh".indexOf(square[0]), square[1] - 1];
  const isFlipped = await page.locator("#board.flipped").count();
  const [column, row] = isFlipped ? [7 - file, rank] : [file, 7 - rank];
  return { x: x + ((column + 0.5) * width) / 8, y: y + ((row + 0.5) * width) / 8 };
}

async function tap(page, ...squares) {
  for (const square of squares)
    await page.touchscreen.tap(...Object.values(await centre(page, square)));
}

testPage("the summary comes first, and links to its moments", file, PHONE, async (page) => {
  assert.match(await page.textContent("#lessons"), /^3 games and 6 movesNo pattern/);
  assert.ok((await page.textContent("#groups")).includes(MARKUP));
  assert.equal(await page.locator("img").count(), 0);
  await assertInView(page, "#practise");
  await assertContrast(page);
  await page.tap("#moments >> text=3... Nf6??");
  assert.match(await head(page), /^3\.\.\. Nf6\?\? blunder/);
  await page.goBack();
  await page.reload();
  assert.ok((await page.isVisible("#summary")) && (await page.isHidden("#board")));
});

testPage(
  "retry hides the answer, refutes a bad move and takes a good one",
  file,
  PHONE,
  async (page) => {
    await page.tap("#practise");
    await page.reload();
    assert.equal(await head(page), "Black to move");
    assert.equal(await page.locator(".better, .line, .cause").count(), 0);
    await tap(page, "a7", "a3", "a7", "a6");
    assert.match(await page.innerText("#verdict"), /a6 blunder.*allows mate in 1.*4\. Qxf7#/s);
    await page.tap("#again");
    await swipe(page, await centre(page, "g7"), await centre(page, "g6"));
    assert.match(await head(page), /g6 is a good move/);
    await page.tap("#answer");
    assert.equal(await page.locator(".arrow.better").count(), 1);
  },
);

testPage(
  "practice goes on through the games, and takes any good move, however it is made",
  file,
  PHONE,
  async (page) => {
    await page.tap("#practise");
    while (!page.url().includes("game=2")) await page.tap("#next-retry");
    await tap(page, "c7", "c8");
    assert.deepEqual(await page.locator("#words button").allTextContents(), [
      "c8=B",
      "c8=N",
      "c8=Q",
      "c8=R",
    ]);
    await page.tap("text=c8=R");
    assert.match(await head(page), /c8=R is a good move/);
    while (!page.url().includes("game=3")) await page.tap("#next-retry");
    for (const [from, to, san] of [
      ["e1", "g1", "O-O#"],
      ["e1", "h1", "O-O#"],
      ["h1", "f1", "Rf1#"],
    ]) {
      await tap(page, from, to);
      assert.match(await head(page), new RegExp(`${san} is a good move`));
      await page.tap("#again");
    }
    assert.ok(await page.isDisabled("#next-retry"));
  },
);

testPage("a move is dragged with a mouse, or typed", file, DESK, async (page) => {
  await page.click("#moments a[href='#game=1&move=3b&retry=1']");
  await page.mouse.move(...Object.values(await centre(page, "d8")));
  await page.mouse.down();
  await page.mouse.move(...Object.values(await centre(page, "h4")), { steps: 3 });
  await page.mouse.up();
  assert.match(await head(page), /Qh4 blunder/);
  await page.keyboard.press("r");
  for (const [text, expected] of [
    ["Ra1", /not a legal move/],
    ["G6", /g6 is/],
  ]) {
    await page.fill("#typed", text);
    await page.keyboard.press("Enter");
    assert.match(await page.textContent("#verdict"), expected);
  }
  await page.keyboard.press("ArrowRight");
  assert.match(page.url(), /step=2/);
});

testPage("the keyboard alone does it all, in any spelling", file, DESK, async (page) => {
  await page.selectOption("#games", { index: 1 });
  await page.keyboard.press("r");
  for (const text of ["c7c8r", "1. c8=R", "c7-c8R"]) {
    await page.keyboard.type(`${text}\n`);
    assert.match(await head(page), /c8=R is a good move/);
    await page.keyboard.press("Enter");
  }
  await page.keyboard.type("c8\n\n");
  assert.match(await head(page), /c8=B/);
  await page.keyboard.press("r");
  await page.keyboard.press("Escape");
  assert.match(await page.textContent("#verdict"), /c8=Q\?\? blunder/);
  await page.goBack();
  assert.match(await head(page), /^Start/);
});

testPage(
  "the board turns only when asked, and no word is broken",
  file,
  SCREENS[4],
  async (page) => {
    const lines = (cell) => {
      const range = new Range();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    };
    assert.equal(await page.locator("#groups >> text=Colour").evaluate(lines), 1);
    await page.tap("#practise");
    await page.tap("#flip");
    await tap(page, "a7", "a6");
    for (const button of ["#again", "#answer"]) {
      await page.tap(button);
      assert.equal(await page.locator("#board.flipped").count(), 0);
    }
  },
);
