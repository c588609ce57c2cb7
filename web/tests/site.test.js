import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { serve } from "../scripts/browser.js";
import { browser, DESK, derakht, folder } from "./support.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const FOOLS_MATE = `[White "${MARKUP}"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n`;
const PHONE = { width: 320, height: 640 };
const server = await serve("site");
after(server.close);
// In a folder, as on most hosts.
const SITE = `${server.url}dist/`;

/** A test in a fresh browser, which must raise no error, ask no other host, and fit its window. */
function onSite(name, view, viewport, check) {
  test(name, async (t) => {
    const context = await browser.newContext({ viewport, hasTouch: viewport === PHONE });
    t.after(() => context.close());
    const [page, faults] = [await context.newPage(), []];
    page.on("pageerror", (error) => faults.push(error));
    page.on("dialog", (dialog) => dialog.accept());
    context.on(
      "request",
      (request) => request.url().includes(server.url.slice(0, -1)) || faults.push(request.url()),
    );
    await page.goto(`${SITE}#${view}`);
    await check(actionsOn(page));
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    assert.deepEqual([faults, width, await page.textContent("#alert")], [[], viewport.width, ""]);
  });
}

function actionsOn(page) {
  const at = (selector) => page.locator(`main:visible ${selector}`);
  const press = (name) => at(`button[name="${name}"]`).click();
  return {
    page,
    at,
    press,
    sees: (selector, hasText) => at(selector).filter({ hasText }).first().waitFor(),
    moves: () => at(".moves .ply").allTextContents(),
    async type(move) {
      await at(".typing input").fill(move);
      await page.keyboard.press("Enter");
    },
    async paste(text) {
      await at("textarea").fill(text);
      await at('.paste [type="submit"]').click();
    },
    /** The middles of squares, with White below. */
    async points(...squares) {
      await page.evaluate(() => scrollTo(0, 0));
      const { x, y, width } = await at("cg-board").boundingBox();
      const along = (steps) => ((steps + 0.5) * width) / 8;
      return squares.map(([file, rank]) => [
        x + along("abcdefgh".indexOf(file)),
        y + along(8 - rank),
      ]);
    },
    async saved() {
      const [download] = await Promise.all([page.waitForEvent("download"), press("save")]);
      return readFileSync(await download.path(), "utf8");
    },
  };
}

onSite(
  "a dragged move is answered, outlasts a reload and is taken back",
  "play",
  DESK,
  async (on) => {
    const [from, to] = await on.points("e2", "e4");
    await on.page.mouse.move(...from);
    await on.page.mouse.down();
    await on.page.mouse.move(...to, { steps: 4 });
    await on.page.mouse.up();
    await on.sees(".moves", "1. e4");
    await on.page.reload();
    await on.sees(".status", "Derakht played");
    const moves = await on.moves();
    assert.ok(moves.length === 2 && (await on.saved()).includes(`${moves.join(" ")} *`));
    await on.press("hint");
    await on.sees(".status", /^Try /);
    await on.press("undo");
    assert.deepEqual(await on.moves(), []);
  },
);

onSite("as Black, a game is typed, resigned and reviewed", "play", PHONE, async (on) => {
  await on.at('[name="level"]').fill("500");
  await on.press("black");
  await on.sees(".status", "Derakht played");
  await on.type("Ke2");
  await on.sees(".typing .fault", "“Ke2” is not a legal move");
  await on.type("nf6");
  await on.sees(".moves", "Nf6");
  await on.press("resign");
  await on.sees(".status", "You resigned");
  await on.at('[name="level"]').fill("3000");
  assert.match(await on.saved(), /\[Black "You"\]\n\[Result "1-0"\]\n\[WhiteElo "500"\]/);
  await on.press("review-ended");
  await on.page.frameLocator("iframe").locator("#moves >> text=Nf6").waitFor();
  await on.page.waitForFunction(() => document.activeElement.matches("iframe"));
});

onSite("another tab's moves are not written over", "analyse", DESK, async (on) => {
  const other = actionsOn(await on.page.context().newPage());
  await other.page.goto(`${SITE}#analyse`);
  await other.type("d4");
  await on.sees(".moves", "1. d4");
});

onSite("a promotion is chosen by slow clicks", "analyse", DESK, async (on) => {
  await on.paste('[Variant "Odds Chess"]\n[FEN "8/1P3k2/8/8/8/8/7p/K7 w - - 0 1"]\n\n*');
  await on.sees(".fen", "1P3k2");
  for (const point of await on.points("b7", "b8"))
    await on.page.mouse.click(...point, { delay: 80 });
  await on.at('dialog [value="rook"]').click();
  await on.sees(".moves", "1. b8=R");
  on.page.removeAllListeners("dialog");
  await on.press("clear");
  assert.deepEqual(await on.moves(), ["1. b8=R"]);
});

onSite("a promotion is chosen by touch, or given up", "analyse", PHONE, async (on) => {
  await on.paste("8/1P3k2/8/8/8/8/7p/K7 w - - 0 1");
  await on.sees(".fen", "1P3k2");
  const push = async () => {
    for (const point of await on.points("b7", "b8")) await on.page.touchscreen.tap(...point);
    await on.at("dialog").waitFor();
  };
  await push();
  await on.page.keyboard.press("Escape");
  await on.at("cg-board piece.white.pawn:not(.anim)").waitFor();
  await push();
  await on.at('dialog [value="knight"]').tap();
  await on.sees(".moves", "1. b8=N");
  await on.type("h1");
  await on.sees(".typing .fault", "could be h1=Q+ or h1=R+ or");
});

onSite("lines come, and a variation is kept beside a pasted game", "analyse", DESK, async (on) => {
  await on.paste(FOOLS_MATE);
  await on.sees(".lines", "Checkmate");
  await on.page.keyboard.press("ArrowLeft");
  await on.sees(".lines button", /^#-12\.\.\. Qh4#$/);
  await on.type("d7d5");
  await on.page.reload();
  await on.sees('[aria-current="true"]', "2... d5");
  assert.match(await on.saved(), /2\. g4 Qh4# \( 2\.\.\. d5 \) 0-1/);
  await on.at(".lines button").nth(2).click();
  await on.sees('[aria-current="true"]', "3. ");
});

onSite("castling is typed in any spelling, in Chess960 too", "analyse", DESK, async (on) => {
  for (const [rank, typed] of [
    ["4K2R w K", "0-0"],
    ["4K2R w K", "e1g1"],
    ["1K3R2 w F", "o-o"],
  ]) {
    await on.paste(`1k6/8/8/8/8/8/8/${rank} - 0 1`);
    await on.sees(".fen", rank.split(" ")[0]);
    await on.type(typed);
    await on.sees(".fen", "/5RK1 b");
    await on.sees(".lines button", "1... K");
  }
});

onSite("bad input is named, and costs nothing", "analyse", PHONE, async (on) => {
  await on.type("e4");
  for (const [text, cause] of [
    ["8/8/8/8/8/8/8/8 w - -", "king"],
    ["1. e4 e5 2. Sf3 Nc6 *", '"Sf3"'],
    [`1. e4 ${MARKUP}`, "<img"],
    ["4k3/4R3/8/8/8/8/8/4K3 w - -", "check"],
  ]) {
    await on.paste(text);
    await on.sees(".paste .fault", cause);
  }
  assert.deepEqual(await on.moves(), ["1. e4"]);
});

function storedPlace() {
  const result = (request) =>
    new Promise((done) => request.addEventListener("success", () => done(request.result)));
  const read = (base) =>
    base.transaction("keyval").objectStore("keyval").get("derakht.review.place");
  return result(indexedDB.open("keyval-store")).then(read).then(result);
}

onSite("a dropped file gives the native page, which stays", "play", DESK, async (on) => {
  await on.page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "game.pgn"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, FOOLS_MATE);
  await on.sees(".status", "Reviewing the game");
  await on.page.reload();
  await on.page.frameLocator("iframe").locator("#title", { hasText: MARKUP }).waitFor();
  await on.at("input").setInputFiles({ name: "a.pgn", mimeType: "", buffer: Buffer.from("1. e5") });
  await on.sees(".fault", 'cannot be reviewed: game 1, line 1: "e5"');
  const framed = (selector) => on.page.frameLocator("iframe").locator(selector);
  await framed("#moves >> text=g4").click();
  await framed("#retry").click();
  while (!(await on.page.evaluate(storedPlace))?.includes("retry"))
    await on.page.waitForTimeout(50);
  await on.page.reload();
  await framed("#head >> text=White to move").waitFor();
  derakht(["review", "-", "--html", join(folder, "native.html")], FOOLS_MATE);
  assert.equal(await on.saved(), readFileSync(join(folder, "native.html"), "utf8"));
});

onSite("a review that is stopped keeps its finished games", "review", PHONE, async (on) => {
  await on.paste(`[White "First"]\n\n1. e4 *\n\n${readFileSync("../samples/opera.pgn")}`);
  await on.sees(".status", "game 2 of 2");
  await on.press("stop");
  const page = await on.saved();
  assert.ok(page.includes('"First"') && !page.includes("Morphy"));
});

test("once loaded, all of it works without its server", async (t) => {
  const [own, page] = [await serve("site/dist"), await browser.newPage()];
  t.after(() => page.close());
  await page.goto(own.url);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await own.close();
  await page.reload();
  const on = actionsOn(page);
  await on.type("e4");
  await on.sees(".status", "Derakht played");
  await on.press("review");
  await page.frameLocator("iframe").locator("#moves >> text=e4").waitFor();
});
