/** The history's thread: it scrubs, encodes, writes, prunes and reads. */
import { workerData } from "node:worker_threads";
import { failureText } from "@/server/base/failure";
import { answerCalls } from "@/server/base/threads/answer-calls";
import { Archive, callsOf, type ArchiveSettings } from "./archive";

// SQLite is native, so a platform may lack it. Everything else then works without history.
const driver = await import("libsql").then(
  (loaded) => loaded.default,
  (error: unknown) => new Error(`SQLite (the libsql package) could not be loaded: ${failureText(error)}`),
);

answerCalls(callsOf(new Archive(driver, (workerData as { data: ArchiveSettings }).data)));
