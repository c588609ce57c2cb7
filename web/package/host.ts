// Runs a program of the WebAssembly module. `src/npm/host.rs` is the other side of these imports.

import packedModule from "../build/derakht.wasm.gz";

export type Program = "uci" | "read_games" | "review";

interface Exports extends Record<Program, (argument: number) => void> {
  memory: WebAssembly.Memory;
  asyncify_start_unwind(store: number): void;
  asyncify_stop_unwind(): void;
  asyncify_start_rewind(store: number): void;
  asyncify_stop_rewind(): void;
}

/** A search lets messages in this often. */
const TURN_MILLISECONDS = 15;
const PAGE_BYTES = 1 << 16;
/** For the locals of a suspended call stack, which may be a line of 246 plies. */
const STORE_PAGES = 64;
const LINE_END = 10;

/** The program's input. `null` ends the stream, and what follows that is only a signal. */
const chunks: (Uint8Array | null)[] = [];
let wake = () => {};

export function feed(chunk: Uint8Array | null): void {
  if (chunk?.length !== 0) chunks.push(chunk);
  if (chunks.length > 0) wake();
}

/** Timers are slowed in a hidden tab. Node would serve a channel without end, but has `setImmediate`. */
function afterPendingMessages(resume: () => void): void {
  if ("setImmediate" in globalThis) return void setImmediate(resume);
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    resume();
  };
  port2.postMessage(null);
}

async function compile(): Promise<WebAssembly.Module> {
  const unpacked = new Blob([packedModule]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

const compiled = compile();

export async function run(
  program: Program,
  argument: number,
  send: (message: string) => void,
): Promise<void> {
  let suspension: Promise<void> | undefined;
  let turnEnd = 0;
  let hasEnded = false;
  const decoder = new TextDecoder();
  const bytes = (start: number, length: number) =>
    new Uint8Array(wasm.memory.buffer, start >>> 0, length);

  /** Asyncify calls an import twice: once to unwind the stack, and again when it is rewound. */
  function suspendsIf(isDue: boolean, until: (resume: () => void) => void): boolean {
    if (suspension) {
      wasm.asyncify_stop_rewind();
      suspension = undefined;
      turnEnd = performance.now() + TURN_MILLISECONDS;
    } else if (isDue) {
      suspension = new Promise(until);
      wasm.asyncify_start_unwind(store);
    }
    return suspension !== undefined;
  }

  const host = {
    read(start: number, room: number): number {
      if (hasEnded || suspendsIf(chunks.length === 0, (resume) => (wake = resume))) return 0;
      const chunk = chunks.shift();
      hasEnded = !chunk;
      if (!chunk) return 0;
      const length = chunk.subarray(0, room).indexOf(LINE_END) + 1 || Math.min(room, chunk.length);
      bytes(start, length).set(chunk.subarray(0, length));
      if (length < chunk.length) chunks.unshift(chunk.subarray(length));
      return length;
    },
    has_input: () =>
      !suspendsIf(performance.now() >= turnEnd, afterPendingMessages) && chunks.length > 0,
    write: (start: number, length: number) => send(decoder.decode(bytes(start, length))),
    milliseconds: () => performance.now(),
    seed: () => BigInt(Math.floor(Math.random() * Number.MAX_SAFE_INTEGER)),
  };
  const instance = await WebAssembly.instantiate(await compiled, { host });
  const wasm = instance.exports as unknown as Exports;
  // The store begins with the bounds of its free part.
  const store = wasm.memory.grow(STORE_PAGES) * PAGE_BYTES;
  new Uint32Array(wasm.memory.buffer, store, 2).set([store + 16, store + STORE_PAGES * PAGE_BYTES]);

  for (wasm[program](argument); suspension; wasm[program](argument)) {
    wasm.asyncify_stop_unwind();
    await suspension;
    wasm.asyncify_start_rewind(store);
  }
}
