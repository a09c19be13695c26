import { LRUCache } from "lru-cache";
import { scriptsFor } from "@/lib/controllers/argocd/health/check-for";
import { memoize } from "@/lib/base/collections";
import type { Judge, Verdicts } from "@/lib/model/judge";
import { textAt } from "@/lib/model/kube";
import { kindKeyOf, type KindKey } from "@/lib/model/ref";
import { gatherVerdicts } from "../script-threads/gather-verdicts";
import type { LoadedCheck } from "./load-carrier";

/** By uid and scripts. A list that is read again after a broken watch brings back the same versions of most objects. */
const judged = new LRUCache<string, { version: string; verdicts: Verdicts | Promise<Verdicts> }>({
  maxSize: 100_000,
  sizeCalculation: () => 1,
});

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
      const run = () => gatherVerdicts(scripts.map((script) => script.verdicts(object)));
      if (!uid || !version) return run();
      const key = `${uid} ${fingerprint}`;
      const known = judged.get(key);
      if (known?.version === version) return known.verdicts;
      const verdicts = run();
      judged.set(key, { version, verdicts });
      return verdicts;
    },
  };
}
