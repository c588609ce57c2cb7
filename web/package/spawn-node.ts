import { Worker } from "node:worker_threads";
import type { Channel, Listener } from "./messages.js";

export function spawn(listener: Listener): Channel {
  // Some of the program's own flags, such as `--input-type`, are refused in a thread.
  const worker = new Worker(new URL("./thread.js", import.meta.url), { execArgv: [] });
  worker.on("message", listener.message).on("error", listener.failure);
  return {
    send: (request) => worker.postMessage(request),
    terminate: () => void worker.terminate(),
  };
}
