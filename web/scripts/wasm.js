// Compiles the engine to WebAssembly.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { gzipSync } from "node:zlib";

const TARGET = "wasm32-unknown-unknown";
const FOLDER = resolve("../target/npm");

/** @type {(program: string, args: string, env?: NodeJS.ProcessEnv) => boolean} */
function succeeds(program, args, env) {
  return spawnSync(program, args.split(" "), { stdio: "inherit", env }).status === 0;
}

/**
 * Where rustup cannot add the target, conda-forge has a Rust with it.
 * @returns {NodeJS.ProcessEnv} What puts such a Rust on the path
 */
function toolchain() {
  const library = execFileSync("rustc", ["--print", "target-libdir", "--target", TARGET]);
  if (existsSync(library.toString().trim()) || succeeds("rustup", `target add ${TARGET}`))
    return {};
  const prefix = "../target/wasm-rust";
  const packages = `-c conda-forge rust=1.96.0 rust-std-${TARGET}=1.96.0`;
  if (!existsSync(prefix) && !succeeds("micromamba", `create -q -y -p ${prefix} ${packages}`)) {
    throw new Error(
      `Rust lacks the target ${TARGET}, and neither rustup nor micromamba could add it`,
    );
  }
  return { PATH: resolve(prefix, "bin") + delimiter + process.env.PATH };
}

// Bitboards are faster in plain registers than packed into vectors in pairs.
const RUSTFLAGS = "-C target-feature=+simd128 -C no-vectorize-slp";
const env = { ...process.env, ...toolchain(), RUSTFLAGS, CARGO_TARGET_DIR: FOLDER };
const crate = `--locked --release --lib --no-default-features --target ${TARGET}`;
if (!succeeds("cargo", `rustc ${crate} --crate-type cdylib -- --cfg npm`, env)) process.exit(1);

mkdirSync("build", { recursive: true });
execFileSync(
  process.execPath,
  [
    "node_modules/binaryen/bin/wasm-opt",
    `${FOLDER}/${TARGET}/release/derakht.wasm`,
    "--asyncify",
    "--pass-arg=asyncify-imports@host.read,host.has_input",
    // A panic makes indirect calls, so every function with a bounds check would count as suspending.
    "--pass-arg=asyncify-removelist@*panic*",
    // Those addresses are the far end of the stack. Knowing so, it can fold sums into the loads.
    "--low-memory-unused",
    "-O3",
    "--strip-debug",
    "--output=build/derakht.wasm",
  ],
  { stdio: "inherit" },
);
writeFileSync("build/derakht.wasm.gz", gzipSync(readFileSync("build/derakht.wasm"), { level: 9 }));
