import { scriptsFor } from "@/lib/controllers/argocd/health/check-for";
import type { ScriptAnswer } from "@/lib/model/cluster";
import { memoize } from "@/lib/base/collections";
import type { Judge } from "@/lib/model/judge";
import { textAt, type KubeObject } from "@/lib/model/kube";
import { kindKeyOf, type KindKey } from "@/lib/model/ref";
import type { HealthScript } from "./health-script";
import type { LoadedCheck } from "./load-carrier";
import { RecentValues } from "./recent-values";

type Verdicts = Record<string, ScriptAnswer>;

/** A list that is read again after a broken watch brings back the same versions of most objects. */
const judged = new RecentValues<Verdicts>(50_000);

function run(scripts: readonly HealthScript[], object: KubeObject): Verdicts {
  const verdicts: Verdicts = {};
  for (const script of scripts) {
    const verdict = script.answer(object);
    if (verdict) verdicts[script.id] = verdict;
  }
  return verdicts;
}

/** Runs every script that any instance could choose for an object, since the object does not say who will ask. */
export function luaJudge(checksByInstance: readonly (readonly LoadedCheck[])[]): Judge {
  const inForce = memoize((kind: KindKey) => {
    const scripts = [
      ...new Set(checksByInstance.flatMap((checks) => scriptsFor(checks, kind)).map(({ script }) => script)),
    ];
    const ids = scripts.map(({ id }) => id).sort();
    return { scripts, fingerprint: ids.join() || undefined };
  });
  return {
    fingerprint: (kind) => inForce(kind).fingerprint,
    verdicts(object) {
      const { scripts, fingerprint } = inForce(kindKeyOf(object));
      if (!fingerprint) return undefined;
      const { uid } = object.metadata;
      const version = textAt(object.metadata, "resourceVersion");
      if (!uid || !version) return run(scripts, object);
      return judged.keep(`${uid} ${version} ${fingerprint}`, () => run(scripts, object));
    },
  };
}
