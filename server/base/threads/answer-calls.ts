import { parentPort } from "node:worker_threads";
import { createBirpc } from "birpc";

/** A worker's side of `Thread`: lets the parent call these functions. */
export function answerCalls(functions: object): void {
  const port = parentPort;
  if (!port) throw new Error("This file runs only as a worker.");
  // In a worker, `process.exit` ends only that thread. It runs the exit handlers, which `terminate` would skip.
  const exit = () => process.exit();
  createBirpc(
    { ...functions, exit },
    { post: (message) => port.postMessage(message), on: (receive) => void port.on("message", receive) },
  );
}
