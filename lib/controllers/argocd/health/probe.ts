import type { ProbeResult } from "../settings/model";
import type { ScriptAnswer } from "@/lib/model/cluster";
import { KIND } from "@/lib/model/kinds";
import type { KubeObject } from "@/lib/model/kube";
import { kindKey } from "@/lib/model/ref";
import { APPLICATION_STATES, resourceStates } from "./probe-states";

export interface Probeable {
  /** The identifiers and quoted strings in the script's source. */
  words: { names: ReadonlySet<string>; strings: ReadonlySet<string> };
  answer(object: KubeObject): ScriptAnswer | undefined;
}

export interface Probing {
  result: ProbeResult;
  /** The first failure that is the script's own, and not that of a made-up object which lacks a field. */
  failure?: { message: string; when: "always" | "sometimes" | "without-status" };
}

/** Errors that a real object, with the fields that its kind always has, may never cause. */
const MISSING_FIELD =
  /\((field|local|upvalue) '|compare|concatenate|arithmetic|length of|bad argument|index a nil value$/;
const MISSING_STATUS = /\(field 'status'\)/;

type Passes = (object: KubeObject | undefined) => boolean;

const leaks = (weakness: string): ProbeResult => ({ proves: "nothing", weakness });

function applicationProof(passes: Passes): ProbeResult {
  const { unwritten, missing, healthyEarly, syncedOnly, ready, stale } = APPLICATION_STATES;
  const [isHopeful, passesMissing, passesUnhealthy, passesReady] = [unwritten, missing, syncedOnly, ready].map(passes);
  const passesEarly = healthyEarly.some(passes);
  if (isHopeful) return leaks("it says Healthy for an Application that has no status yet");
  if (passesMissing || (passesEarly && passesUnhealthy))
    return leaks("it says Healthy for an Application that has not synced");
  if (!passesReady) return { proves: "unknown", weakness: "no state that Wavegate tried passes it" };
  const passesStaleStatus = stale.some(passes);
  if (passesEarly) {
    const weakness = "it reads only the Application's health, which can be Healthy before its sync has finished";
    return { proves: "health", weakness, passesStaleStatus };
  }
  if (passesUnhealthy)
    return { proves: "applied", weakness: "it waits for the sync to finish, but not for health", passesStaleStatus };
  return { proves: "readiness", passesStaleStatus };
}

function resourceProof(passes: Passes, { words }: Probeable, group: string, kind: string): ProbeResult {
  const { unwritten, empty, notReady, ready, stale } = resourceStates(group, kind, words.strings);
  const [passesUnwritten, passesEmpty, passesNotReady, passesReady] = [unwritten, empty, notReady, ready].map(passes);
  if (passesUnwritten || passesEmpty) return leaks("it says Healthy for an object that has reported nothing yet");
  if (passesNotReady) return leaks("it says Healthy for an object that reports that it is not ready");
  return { proves: "readiness", passesStaleStatus: passesReady ? passes(stale) : !words.names.has("generation") };
}

/** Runs a script on states of a kind that are not ready, and sees whether it says Healthy. */
export function probeScript(script: Probeable, group: string, kind: string): Probing {
  const answers: (ScriptAnswer | undefined)[] = [];
  const passes: Passes = (object) => {
    if (object) answers.push(script.answer(object));
    return object !== undefined && answers.at(-1)?.health === "Healthy";
  };
  const isApplication = kindKey({ group, kind }) === KIND.application;
  const proof = isApplication ? applicationProof(passes) : resourceProof(passes, script, group, kind);

  const errors = answers.flatMap((answer) => (answer?.failed ? [answer.message ?? ""] : []));
  const ownError = errors.find((message) => !MISSING_FIELD.test(message) || message.includes("(global '"));
  const statusError = errors.find((message) => MISSING_STATUS.test(message));
  const neverAnswers = answers.every((answer) => !answer || answer.failed);
  const message = ownError ?? statusError;
  const when = neverAnswers ? "always" : ownError === undefined ? "without-status" : "sometimes";
  const failure = message === undefined ? undefined : ({ message, when } as const);

  if (neverAnswers && ownError !== undefined)
    return { result: { proves: "unknown", broken: true, weakness: "the script cannot run" }, failure };
  if (neverAnswers || answers.includes(undefined))
    return { result: { proves: "unknown", weakness: "Wavegate could not try it on a made-up object" }, failure };
  const { names } = script.words;
  if (proof.proves !== "readiness" && (names.has("annotations") || names.has("labels")))
    return { result: { proves: "unknown", weakness: "its answer depends on labels or annotations" }, failure };
  return { result: proof, failure };
}
