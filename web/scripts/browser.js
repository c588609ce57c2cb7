// What the tests and the benchmark share.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { preview } from "vite";

export const NATIVE = process.env.DERAKHT ?? "../target/release/derakht";

export function launch() {
  const found = () => execFileSync("which", ["chromium"]).toString().trim();
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? found() });
}

/**
 * Serves a folder's files as they are, with no special headers.
 * @param {string} root
 */
export async function serve(root) {
  const server = await preview({
    root,
    configFile: false,
    logLevel: "error",
    appType: "mpa",
    build: { outDir: "." },
    preview: { host: "127.0.0.1", port: 0 },
  });
  return { url: server.resolvedUrls?.local[0] ?? "", close: () => server.close() };
}
