// Starts a worker's TypeScript in tests and benchmarks. A worker does not inherit its parent's loader.
import { workerData } from "node:worker_threads";
import { register } from "tsx/esm/api";

register({ tsconfig: workerData.tsconfig });
await import(workerData.entry);
