import type { RevisionsView } from "@/lib/features/diff/views";
import { revisionsOf } from "@/server/features/review/revisions";
import type { ReviewQuestion } from "./jobs/review-job";
import { Refusal } from "./refusal";
import type { Call } from "./route";

export function gitFolderOf({ engine }: Call): string {
  const { repo } = engine.options;
  if (repo !== undefined && engine.status().canReview) return repo;
  throw new Refusal(404, "Comparing revisions takes a Git working folder: `wavegate serve .`");
}

function questionOf(call: Call): ReviewQuestion {
  gitFolderOf(call);
  const { engine, required, optional } = call;
  return { base: required("base"), head: optional("head"), root: optional("root"), edits: engine.edits() };
}

export function review(call: Call): Promise<Uint8Array> {
  const question = { ...questionOf(call), allRoots: call.optional("allRoots") === "true" };
  return call.jobs.repository.run(call.request.signal, (worker) => worker.review(question));
}

export function reviewUnit(call: Call): Promise<Uint8Array> {
  const [id, question] = [call.required("id"), questionOf(call)];
  return call.jobs.repository.run(call.request.signal, (worker) => worker.reviewedUnit(question, id));
}

export async function revisions(call: Call): Promise<RevisionsView> {
  return { revisions: await revisionsOf(gitFolderOf(call)) };
}
