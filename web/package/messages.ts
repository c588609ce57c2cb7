// What passes between a Worker and its owner.

import type { Program } from "./host.js";

/**
 * A string is a line of input, bytes are input as they are, and `null` is its end. The Worker speaks
 * UCI, unless its first message names another program.
 */
export type Request = string | Uint8Array | null | { program: Program; argument: number };

export interface Listener {
  /** A line of the program's output, or `null` once it has ended. */
  message(line: string | null): void;
  failure(error: Error): void;
}

export interface Channel {
  send(request: Request): void;
  terminate(): void;
}
