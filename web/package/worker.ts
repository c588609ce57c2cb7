// The Worker. It is built into one file with the module, so no bundler has a second path to lose.

import { feed, run } from "./host.js";
import type { Request } from "./messages.js";

const encoder = new TextEncoder();
let hasStarted = false;

globalThis.onmessage = ({ data }: MessageEvent<Request>) => {
  const job = typeof data === "object" && data !== null && "program" in data ? data : undefined;
  if (!hasStarted) {
    hasStarted = true;
    run(job?.program ?? "uci", job?.argument ?? 0, (line) => postMessage(line)).then(
      // A page that expects only lines of UCI gets nothing else.
      () => (job ? postMessage(null) : close()),
      // The owner hears of what is thrown, but not of a rejection.
      (error) =>
        setTimeout(() => {
          throw error;
        }),
    );
  }
  if (!job) feed(data === null || data instanceof Uint8Array ? data : encoder.encode(`${data}\n`));
};
