// Gives a thread of Node what the Worker needs of a browser.

import { parentPort } from "node:worker_threads";

const scope: { onmessage(event: { data: unknown }): void } = Object.assign(globalThis, {
  onmessage: () => {},
  postMessage: (message: unknown) => parentPort?.postMessage(message),
  close: () => postMessage(null),
});
await import(new URL("./worker.js", import.meta.url).href);
parentPort?.on("message", (data) => scope.onmessage({ data }));
