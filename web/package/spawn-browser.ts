import type { Channel, Listener } from "./messages.js";

// Apart from `new Worker`, so that a bundler copies the file as it is.
const url = new URL("./worker.js", import.meta.url);

/** A Worker must come from the page's own origin, but may import a script from any. */
function importer(): string {
  const script = `importScripts(${JSON.stringify(url)})`;
  return URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
}

export function spawn(listener: Listener): Channel {
  const worker = new Worker(url.origin === location.origin ? url : importer());
  worker.onmessage = ({ data }) => listener.message(data);
  worker.onerror = (event) => {
    event.preventDefault();
    listener.failure(new Error(`Derakht has failed: ${event.message ?? `${url} did not load`}`));
  };
  return { send: (request) => worker.postMessage(request), terminate: () => worker.terminate() };
}
