import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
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

let drawn = 0;
function draw(...args) {
  const file = join(folder, `tree-${drawn++}.html`);
  writeFileSync(file, derakht(["tree", ...args, "--draw", "html"]));
  return file;
}

const TEXTBOOK = "((3,12,8),(2,4,6),(14,5,2))";
const HORIZON = ["chess", "4k3/8/4p3/3p4/8/8/8/3QK3 w", "--depth", "1"];
const CURRENT = '.node[aria-current="true"]';
const BEST_MOVE = "#tree > li > ul > li > .head > .best";
const textbook = draw("values", TEXTBOOK);
const negamax = draw("values", TEXTBOOK, "--algorithm", "negamax");
const marks = draw("tic-tac-toe", "XOX/.O./.X.");
const engine = draw("chess", "--algorithm", "engine", "--depth", "12");
const shallow = draw("chess", "--depth", "2", "--algorithm", "minimax");
const cutDown = draw("chess", "--depth", "3", "--algorithm", "minimax");
const horizons = [draw(...HORIZON), draw(...HORIZON, "--quiescence")];

const story = (page) => page.textContent("#story");
const heading = (page) => page.textContent("#story h2");
const step = async (page) => Number(await page.inputValue("#slider")) + 1;
const values = async (page) => (await page.locator(".done b").allTextContents()).join(" ");

async function press(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

async function find(page, text) {
  await page.fill("#find", text);
  await press(page, "Enter");
}

/** The tree's card clips what lies outside it. */
async function assertInCanvas(page, selector) {
  const [frame, box] = await Promise.all(
    ["#canvas", selector].map((it) => page.locator(it).boundingBox()),
  );
  const overhangs = (start, size) =>
    box[start] < frame[start] || box[start] + box[size] > frame[start] + frame[size];
  assert.ok(!overhangs("x", "width") && !overhangs("y", "height"), JSON.stringify([frame, box]));
}

testPage("values come up step by step, and go again", textbook, DESK, async (page) => {
  assert.match(await story(page), /Max is to move: α -∞, β \+∞/);
  for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowRight");
  assert.match(await story(page), /best so far, so Min has 3, with α -∞, β 3/);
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
});

testPage("the engine's tree unfolds along its best line", engine, DESK, async (page) => {
  assert.equal(await page.locator("#board > use").count(), 32);
  await page.keyboard.press("End");
  assert.ok((await page.locator(".node.best").count()) > 8);
  await page.click(".node.best >> nth=1");
  assert.equal(await page.locator("#board .moved").count(), 2);
  assert.match(await page.textContent("#notes"), /Nodes ended.*null move/);
});

testPage("a move is found nearest to the root first", engine, DESK, async (page) => {
  const first = await page.locator("#tree > li > ul > li > .head > .node > span").allTextContents();
  assert.equal(new Set(first).size, 20);
  await find(page, "G3");
  assert.equal(await heading(page), "g3");
  assert.match(await story(page), /^Match 1 of/);
  await assertInCanvas(page, CURRENT);
  await find(page, "1. Nf3");
  await press(page, "Enter");
  assert.match(await story(page), /^Match 2 of/);
  await find(page, "<b>Ke9");
  assert.match(await story(page), /^No “<b>Ke9” is in this tree/);
});

testPage("a move that is left out has its --line", cutDown, DESK, async (page) => {
  await find(page, "a3 a6 g3");
  assert.equal(await page.textContent("#story code"), "--line a3 a6 g3");
  await page.click('#story button[value="Ra2"]');
  await page.reload();
  assert.equal(await page.textContent("#story code"), "--line a3 a6 Ra2");
  assert.match(await page.textContent(CURRENT), /^not drawn: .*Ra2/);
});

for (const screen of SCREENS) {
  const size = `${screen.width}×${screen.height}`;

  testPage(`the controls stay put, with the board, at ${size}`, engine, screen, async (page) => {
    const { x, y, width, height } = await page.locator("#forward").boundingBox();
    for (let tap = 0; tap < 40; tap++) await page.touchscreen.tap(x + width / 2, y + height - 2);
    assert.equal(await step(page), 41);
    await assertInView(page, "#board", "#tools", "#slider", "#story", "#canvas");
    await assertInCanvas(page, CURRENT);
  });

  for (const [index, file] of [...horizons, engine].entries()) {
    testPage(`the end shows best move ${index + 1} at ${size}`, file, screen, async (page) => {
      await page.tap("#last");
      const move = await page.textContent(`${BEST_MOVE} > span`);
      assert.ok((await story(page)).includes(`best move is ${move}, and the best line is ${move}`));
      await assertInCanvas(page, BEST_MOVE);
    });
  }
}

testPage("a swipe scrolls the tree, and nothing else", engine, PHONE, async (page) => {
  await swipe(page, { x: 100, y: 700 }, { x: 100, y: 500 });
  await page.waitForFunction(() => document.getElementById("canvas").scrollTop > 100);
  assert.equal(await step(page), 1);
  await assertInView(page, "header", "#board");
});

testPage("negamax says that it negates", negamax, DESK, async (page) => {
  await press(page, "ArrowRight ArrowRight ArrowRight");
  assert.match(
    await story(page),
    /3 for Max\.By the negamax rule, it is negated as it comes up: -3 for Min\./,
  );
});

testPage(
  "the engine negates a bound, but not a test of one position",
  engine,
  DESK,
  async (page) => {
    await press(page, "p");
    assert.match(
      await story(page),
      /value is ≥ \S+ for Black.*negated as it comes up: ≤ \S+ for White/,
    );
    await press(page, "a");
    await page
      .locator(".node", { hasText: /^without/ })
      .first()
      .click();
    assert.match(await story(page), /for (White|Black)\..*It comes up to \1\.$/);
  },
);

testPage("the keyboard alone goes among siblings", shallow, DESK, async (page) => {
  await press(page, "Shift+Tab");
  await press(page, "n n");
  assert.deepEqual(
    [await heading(page), await page.textContent(".node:focus > span")],
    ["b3", "b3"],
  );
  await press(page, "p u ArrowRight ArrowRight n");
  assert.equal(await heading(page), "a3 b6");
  await press(page, "u f");
  assert.equal(await page.locator(".node").count(), 21);
  await press(page, "/ g 3 Enter Escape n");
  assert.equal(await heading(page), "h3");
});

testPage("the keys keep their meaning on the slider", textbook, DESK, async (page) => {
  await page.click("#slider");
  await press(page, "Home ArrowRight");
  assert.equal(await step(page), 2);
  await press(page, "ArrowDown");
  assert.match(await story(page), /Cut off/);
});

testPage("the address holds the step, and Back undoes a jump", textbook, DESK, async (page) => {
  await press(page, "ArrowRight ArrowRight");
  await page.click(".node >> text=c >> nth=-1");
  const jumped = await step(page);
  await page.reload();
  assert.ok(jumped > 3 && (await step(page)) === jumped);
  await page.goBack();
  assert.equal(await step(page), 3);
  await page.goForward();
  assert.equal(await step(page), jumped);
  for (const nonsense of ["step=0", "step=2.5", "step=999", "step=length", "%", "move=<b>"]) {
    await press(page, "End");
    await page.goto(`${page.url().split("#")[0]}#${nonsense}`);
    assert.equal(await step(page), 1, nonsense);
  }
});

const thrice = (text) => `(${text},${text},${text})`;
const leaves27 = draw("values", thrice(thrice("(1,2,3)")), "--algorithm", "minimax");

testPage("27 leaves are all there, and minimax has no cut", leaves27, DESK, async (page) => {
  await press(page, "n n");
  assert.equal(await page.locator(".node").count(), 40);
  assert.ok(await page.isDisabled("#next-cut"));
});

testPage("a big tree can all be unfolded, and stays so", shallow, DESK, async (page) => {
  await page.click("#unfold");
  await press(page, "n n End");
  assert.equal(await page.locator(".node").count(), 421);
  await press(page, "Home a");
  assert.equal(await page.locator(".node").count(), 21);
});

testPage("a node stays under the pointer while others fold", shallow, DESK, async (page) => {
  await press(page, "n n n n n n n n");
  const next = page.locator("#tree > li > ul > li:nth-child(9) > .head > .node");
  await page.locator("#canvas").evaluate((canvas) => canvas.scrollTo(0, 600));
  const before = await next.boundingBox();
  await next.click();
  assert.ok(Math.abs((await next.boundingBox()).y - before.y) < 1);
});

for (const [name, file] of Object.entries({ marks, engine })) {
  testPage(`all text has contrast, reached or not: ${name}`, file, DESK, async (page) => {
    for (const keys of ["Home", "ArrowDown", "ArrowLeft", "End"]) {
      await press(page, keys);
      await assertContrast(page);
    }
  });
}
