/** The one door through which an object from a cluster or a dump enters: judge, then redact. */
import type { LiveObject, ScriptAnswer } from "@/lib/model/cluster";
import type { Judge } from "@/lib/model/judge";
import { KIND } from "@/lib/model/kinds";
import type { KubeObject } from "@/lib/model/kube";
import { kindKeyOf } from "@/lib/model/ref";
import { scrub } from "@/lib/kube/redact/scrub";
import { trimLive } from "@/lib/kube/redact/trim-live";
import { keepWholeSpec } from "./definitions";

function scrubbed(verdicts: Record<string, ScriptAnswer>, mayQuoteSecret: boolean): Record<string, ScriptAnswer> {
  return Object.fromEntries(
    Object.entries(verdicts).map(([id, { message, ...verdict }]) => [
      id,
      message === undefined || mayQuoteSecret ? verdict : { ...verdict, message: scrub(message) },
    ]),
  );
}

export function judgeAndRedact(whole: KubeObject, judge: Judge | undefined): LiveObject {
  const kind = kindKeyOf(whole);
  const object = trimLive(whole);
  const verdicts = judge?.fingerprint(kind) === undefined ? undefined : judge.verdicts(whole);
  if (verdicts) object.verdicts = scrubbed(verdicts, kind === KIND.secret);
  keepWholeSpec(kind, object, whole);
  return object;
}
