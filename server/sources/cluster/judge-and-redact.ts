/** The one door through which an object from a cluster or a dump enters: judge, then redact. */
import type { LiveObject } from "@/lib/model/cluster";
import type { Judge, Verdicts } from "@/lib/model/judge";
import { KIND } from "@/lib/model/kinds";
import type { KubeObject } from "@/lib/model/kube";
import { kindKeyOf } from "@/lib/model/ref";
import { scrub } from "@/lib/kube/redact/scrub";
import { trimLive } from "@/lib/kube/redact/trim-live";
import { keepWholeSpec } from "./definitions";

function scrubbed(verdicts: Verdicts, mayQuoteSecret: boolean): Verdicts {
  return Object.fromEntries(
    Object.entries(verdicts).map(([id, { message, ...verdict }]) => [
      id,
      message === undefined || mayQuoteSecret ? verdict : { ...verdict, message: scrub(message) },
    ]),
  );
}

/** Where the scripts run on other threads, the result has no verdicts, and `onJudging` gets the one that will. */
export function judgeAndRedact(
  whole: KubeObject,
  judge: Judge | undefined,
  onJudging?: (judged: Promise<LiveObject>) => void,
): LiveObject {
  const kind = kindKeyOf(whole);
  const object = trimLive(whole);
  keepWholeSpec(kind, object, whole);
  const verdicts = judge?.fingerprint(kind) === undefined ? undefined : judge.verdicts(whole);
  const withVerdicts = (given: Verdicts) => ({ ...object, verdicts: scrubbed(given, kind === KIND.secret) });
  if (!(verdicts instanceof Promise)) return verdicts ? withVerdicts(verdicts) : object;
  onJudging?.(verdicts.then(withVerdicts));
  return object;
}
