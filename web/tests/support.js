import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, NATIVE } from "../scripts/browser.js";

export const DESK = { width: 1280, height: 720 };
export const PHONE = { width: 360, height: 740 };
export const SIDEWAYS = { width: 667, height: 331 };
export const SCREENS = [
  DESK,
  PHONE,
  SIDEWAYS,
  { width: 390, height: 720 },
  { width: 320, height: 568 },
];
export const folder = mkdtempSync(join(tmpdir(), "derakht-"));

export const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export function derakht(args, input) {
  return execFileSync(NATIVE, args, { input, stdio: "pipe", maxBuffer: 5_000_000 });
}

/** A test on a fresh page, which must raise no error and ask for nothing but itself. */
export function testPage(name, file, viewport, check) {
  test(name, async () => {
    const page = await browser.newPage({ viewport, hasTouch: true });
    const [errors, requests] = [[], new Set()];
    page.on("pageerror", (error) => errors.push(error));
    page.on("request", (request) => requests.add(request.url().split("#")[0]));
    await page.goto(pathToFileURL(file).href);
    await check(page);
    await page.close();
    assert.deepEqual([errors, [...requests]], [[], [pathToFileURL(file).href]]);
  });
}

/** Each part lies whole in the window, and the page does not scroll sideways. */
export async function assertInView(page, ...selectors) {
  const { width, height } = page.viewportSize();
  for (const selector of selectors) {
    const box = await page.locator(selector).boundingBox();
    const isInside =
      Math.min(box.x, box.y, width - box.x - box.width, height - box.y - box.height) > -1;
    assert.ok(isInside, `${selector} is at ${JSON.stringify(box)} in ${width}×${height}`);
  }
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
}

/** All text outside drawings and disabled buttons has WCAG's contrast of 4.5, by day and by night. */
export async function assertContrast(page) {
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await page.evaluate(faintTexts), [], colorScheme);
  }
}

function faintTexts() {
  const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const [fillStyle, globalAlpha] of layers) {
      Object.assign(paint, { fillStyle, globalAlpha }).fillRect(0, 0, 1, 1);
    }
    const linear = (it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4);
    const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map((it) => linear(it / 255));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const styles = (part) => (part ? [...styles(part.parentElement), getComputedStyle(part)] : []);
  const isFaint = (part) => {
    let opacity = 1;
    const behind = styles(part).map((it) => {
      opacity *= it.opacity;
      return [it.backgroundColor, opacity];
    });
    const ratio = luminance(behind) / luminance([[getComputedStyle(part).color, opacity]]);
    return Math.max(ratio, 1 / ratio) < 4.5;
  };
  const hasText = (part) => [...part.childNodes].some((it) => it.nodeType === 3 && it.data.trim());
  return [...document.querySelectorAll("body *:not(svg *, :disabled, :disabled *)")]
    .filter((part) => hasText(part) && part.checkVisibility({ visibilityProperty: true }))
    .filter(isFaint)
    .map((part) => `${part.className}: ${part.textContent}`);
}

/** A finger's drag, which Playwright does not have. */
export async function swipe(page, from, to) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", from);
  for (let share = 0.125; share <= 1; share += 0.125) {
    await touch("touchMove", {
      x: from.x + share * (to.x - from.x),
      y: from.y + share * (to.y - from.y),
    });
  }
  await touch("touchEnd");
}
