/** A thread for the requests that can take seconds. It is given one job at a time. */
import { memoize, once } from "@/lib/base/collections";
import { pairRoots } from "@/lib/analysis/change/pair-roots";
import { changeScriptOf, scriptOf } from "@/lib/features/rehearsal/script";
import type { Finding } from "@/lib/model/finding";
import { answerCalls } from "@/server/base/threads/answer-calls";
import { loadEstates, rendererFor, withSettings, type PlainEstate } from "@/server/engine/load-estates";
import type { SourceOptions } from "@/server/engine/options";
import { Reviewer } from "@/server/features/review/reviewer";
import { found, Refusal } from "../refusal";
import { unpackInto, type Parcel } from "./estate-parcels";
import { fixFor } from "./fix-job";
import { Rehearsals, type RehearsalQuestion } from "./rehearsal-job";
import { reviewedUnit, reviewOf, type ReviewQuestion } from "./review-job";

/** A body is encoded here, so that the engine's thread only passes its bytes on. */
export type Outcome = { json: Uint8Array } | Pick<Refusal, "status" | "message">;

async function outcomeOf(job: () => Promise<object>): Promise<Outcome> {
  try {
    return { json: new TextEncoder().encode(JSON.stringify(await job())) };
  } catch (error) {
    if (error instanceof Refusal) return { status: error.status, message: error.message };
    throw error;
  }
}

let options: SourceOptions = {};
let cancellation = new AbortController();
let received: { estate: PlainEstate; rehearsals(teardown: boolean): Promise<Rehearsals> } | undefined;
let lastChange: { key: string; rehearsals: Rehearsals } | undefined;

const renderer = once(() => rendererFor(options));
const reviewer = once(() => new Reviewer(options.repo ?? ".", (revision) => onFreshCluster({ revision })));

function onFreshCluster(version: Pick<SourceOptions, "revision" | "overlay">) {
  const { signal } = cancellation;
  return loadEstates({ ...options, ...version, cluster: undefined, snapshot: undefined, signal }, renderer());
}

async function rehearsalsOfChange(change: NonNullable<RehearsalQuestion["change"]>): Promise<Rehearsals> {
  const key = JSON.stringify(change);
  if (lastChange?.key === key) return lastChange.rehearsals;
  const pairs = pairRoots(await onFreshCluster({ revision: change.from }), await onFreshCluster({}));
  const pair = pairs.find(([, { rendering }]) => change.root === undefined || rendering?.name === change.root);
  lastChange = { key, rehearsals: new Rehearsals(changeScriptOf(...found(pair, "root"))) };
  return lastChange.rehearsals;
}

async function playback(question: RehearsalQuestion) {
  if (question.change) return (await rehearsalsOfChange(question.change)).playback(question);
  if (!received) throw new Error("No estate has been sent.");
  return (await received.rehearsals(question.teardown === true)).playback(question);
}

const functions = {
  /** Comes before each job. */
  begin(sources: SourceOptions) {
    [options, cancellation] = [sources, new AbortController()];
  },
  /** Ends the job's programs and downloads. Only ending the thread stops a computation. */
  cancel: () => cancellation.abort(),

  receiveOutline(estate: PlainEstate) {
    const settled = once(() => withSettings(estate, options));
    const rehearsals = memoize(
      async (teardown: boolean) => new Rehearsals((teardown ? changeScriptOf : scriptOf)(await settled())),
    );
    received = { estate, rehearsals };
  },
  receiveParcel(parcel: Parcel) {
    if (received) unpackInto(received.estate, parcel);
  },
  rehearsal: (question: RehearsalQuestion) => outcomeOf(async () => (await playback(question)).rehearsal.view),
  rehearsedUnit: (question: RehearsalQuestion, id: string, elapsed: number | undefined) =>
    outcomeOf(async () => found((await playback(question)).unitAt(id, elapsed), "unit")),

  review: (question: ReviewQuestion) => outcomeOf(() => reviewOf(reviewer(), question)),
  reviewedUnit: (question: ReviewQuestion, id: string) => outcomeOf(() => reviewedUnit(reviewer(), question, id)),

  fix: (finding: Finding) => outcomeOf(() => fixFor(finding, options.repo, (overlay) => onFreshCluster({ overlay }))),
};

export type JobWorker = typeof functions;

answerCalls(functions);
