import type { SourceOptions } from "@/server/engine/options";
import { JobQueue } from "./job-queue";

/** Reviews and fixes share a thread, and so a renderer. A rehearsal does not wait for them. */
export function createJobs(options: SourceOptions) {
  const rehearsals = new JobQueue("rehearsals", options);
  const repository = new JobQueue("reviews and fixes", options);
  return { rehearsals, repository, stop: () => Promise.all([rehearsals.stop(), repository.stop()]) };
}

export type Jobs = ReturnType<typeof createJobs>;
