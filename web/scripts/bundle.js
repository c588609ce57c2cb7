// Builds the package in `dist/`, around the module that `wasm.js` has compiled.

import { copyFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

/** @type {(entry: string, name: string, options: import("esbuild").BuildOptions) => Promise<unknown>} */
const bundle = (entry, name, options) =>
  build({
    entryPoints: [`package/${entry}.ts`],
    outfile: `dist/${name}.js`,
    bundle: true,
    target: "es2022",
    format: "esm",
    ...options,
  });

rmSync("dist", { recursive: true, force: true });
await bundle("worker", "worker", { format: "iife", loader: { ".gz": "binary" } });
await bundle("index", "browser", {});
await bundle("index", "derakht", {
  format: "iife",
  globalName: "Derakht",
  define: { "import.meta.url": "document.currentScript.src" },
});
await bundle("index", "node", { platform: "node" });
await bundle("thread", "thread", { platform: "node" });
await bundle("cli", "cli", { platform: "node" });
copyFileSync("../LICENSE", "dist/LICENSE");
