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
    const [errors, requests] = [[], []];
    page.on("pageerror", (error) => errors.push(error));
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    await check(page);
    assert.deepEqual([errors, requests], [[], [pathToFileURL(file).href]]);
  });
}
