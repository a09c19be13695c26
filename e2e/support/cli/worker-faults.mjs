// Preloaded into the built program. Files in the folder $WORKER_FAULTS make its threads hang or fail.
import { existsSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isMainThread } from "node:worker_threads";

const fileFor = (fault) => join(process.env.WORKER_FAULTS, `${fault} ${basename(process.argv[1], ".mjs")}`);

if (!isMainThread) {
  if (existsSync(fileFor("hang"))) writeFileSync(fileFor("hanging"), "");
  while (existsSync(fileFor("hang"))) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  setInterval(() => {
    if (existsSync(fileFor("fail"))) throw new Error("A fault for the test");
  }, 100).unref();
}
