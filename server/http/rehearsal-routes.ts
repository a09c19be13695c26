import type { Report } from "@/lib/model/report";
import { hasSameStructure } from "@/lib/analysis/structure/same-structure";
import { failureText } from "@/server/base/failure";
import { commitOf } from "@/server/features/review/revisions";
import type { Remote } from "@/server/base/threads/thread";
import type { AnalysedEstate } from "@/server/engine/analysis";
import { outlineOf, parcelsOf } from "./jobs/estate-parcels";
import type { JobWorker, Outcome } from "./jobs/job-worker";
import type { RehearsalQuestion } from "./jobs/rehearsal-job";
import { Refusal } from "./refusal";
import { gitFolderOf } from "./review-routes";
import type { Call, Route } from "./route";

const QUESTION = ["slow?", "finding?", "from?", "teardown?", "root?"];

type Worker = Remote<JobWorker>;
type Findings = Pick<Report, "findings">;

/** What each worker holds: only the root that was last asked for. */
const sent = new WeakMap<Worker, Pick<AnalysedEstate, "estate"> & Findings>();

async function sendEstate(worker: Worker, { engine, request, optional }: Call): Promise<void> {
  const { estate, report } = engine.latest(optional("root"));
  const held = sent.get(worker);
  // A finding about now can be younger than the structure.
  const hasFinding = ({ findings }: Findings) => findings.some(({ id }) => id === optional("finding"));
  if (held && hasSameStructure(held.estate, estate) && (hasFinding(held) || !hasFinding(report))) return;
  sent.delete(worker);
  const { findings } = report;
  await worker.receiveOutline(outlineOf(estate));
  for (const parcel of parcelsOf(estate)) {
    request.signal.throwIfAborted();
    await worker.receiveParcel(parcel);
  }
  sent.set(worker, { estate, findings });
}

async function changeIn(call: Call): Promise<RehearsalQuestion["change"]> {
  const revision = call.optional("from");
  if (revision === undefined) return undefined;
  const from = await commitOf(gitFolderOf(call), revision).catch((error: unknown) => {
    throw new Refusal(400, failureText(error));
  });
  return { from, root: call.optional("root"), edits: call.engine.edits() };
}

async function rehearsed(call: Call, ask: (worker: Worker, question: RehearsalQuestion) => Promise<Outcome>) {
  const [change, teardown] = [await changeIn(call), call.optional("teardown") === "true"];
  return call.jobs.rehearsals.run(call.request.signal, async (worker) => {
    if (!change) await sendEstate(worker, call);
    return ask(worker, { finding: call.optional("finding"), slow: call.optional("slow"), change, teardown });
  });
}

function elapsedIn({ optional }: Call): number | undefined {
  const text = optional("elapsed");
  if (text !== undefined && !/^\d{1,12}$/.test(text))
    throw new Refusal(400, "elapsed must be a number of milliseconds.");
  return text === undefined ? undefined : Number(text);
}

export const REHEARSAL_ROUTES: Route[] = [
  {
    path: "/api/v1/rehearsal",
    audience: "unlimited",
    summary:
      "A simulated rebuild, the change `from` a revision, or with `teardown=true` a teardown. `slow` is like `cert-manager=10m,keda=never`; `finding` plays a race.",
    parameters: QUESTION,
    body: "RehearsalView",
    answer: (call) => rehearsed(call, (worker, question) => worker.rehearsal(question)),
  },
  {
    path: "/api/v1/rehearsal/unit",
    audience: "unlimited",
    summary: "One unit of that simulation, `elapsed` milliseconds after its start, or at its end.",
    parameters: ["id", "elapsed?", ...QUESTION],
    body: "RehearsedUnitView",
    answer(call) {
      const [id, elapsed] = [call.required("id"), elapsedIn(call)];
      return rehearsed(call, (worker, question) => worker.rehearsedUnit(question, id, elapsed));
    },
  },
];
