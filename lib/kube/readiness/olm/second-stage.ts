import type { Actual } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { itemsAt, textAt, textsAt } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import { kubectl } from "../commands";
import { outlasts, PATIENCE, type Subject } from "../subject";
import { actually } from "../verdict";
import { webhooksOf } from "./csv-parts";
import { stuckIf } from "./stuck";

/** By package: the API group whose server and webhook the operator deploys by itself, after its CSV has succeeded. */
const DEPLOYED_LATER = new Map([
  ["openshift-cert-manager-operator", "cert-manager.io"],
  ["cert-manager-operator", "cert-manager.io"],
]);

/** What a CSV that succeeded at `since` still lacks, for a package that installs in two stages. */
export function missingSecondStage(subscription: Subject, csv: Subject, since: number | undefined): Actual | undefined {
  const group = DEPLOYED_LATER.get(textAt(subscription.object, "spec", "name") ?? "");
  if (!group) return undefined;
  const { ref, cluster } = csv;
  const rules = webhooksOf(csv).flatMap(({ hook }) => itemsAt(hook, "rules"));
  if (rules.some((rule) => textsAt(rule, "apiGroups").includes(group))) return undefined;
  if (!cluster.knows(KIND.validatingWebhook))
    return actually(ref, "unknown", `has succeeded, but the webhook that it deploys later for ${group} was not read`);
  const own = actually(
    ref,
    "progressing",
    `has succeeded, but its operator has not deployed the webhook for ${group}`,
    {
      since,
      remedy: {
        advice: say`This operator installs in two stages. Its log says why the second has not come.`,
        command: kubectl(ref, "get", "pods"),
      },
    },
  );
  return stuckIf(outlasts(csv, since, PATIENCE.unpack), own, "second-stage-missing");
}
