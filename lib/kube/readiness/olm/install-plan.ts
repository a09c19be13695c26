import type { Actual } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { conditionOf, flagAt, textAt, textsAt } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import { refOf } from "@/lib/model/ref";
import { assessCrd } from "../api";
import { inspect, kubectlOn } from "../commands";
import { follow } from "../lookup";
import { createdAt, outlasts, PATIENCE, refIn, type Assessor, type Subject } from "../subject";
import { because, explained, isDown, reported, actually } from "../verdict";
import { stuck, stuckIf } from "./stuck";

const LEFTOVER_CRD = /(?:existing CRs against new CRD's schema(?: for)?|risk of data loss updating):? "?([a-z0-9.-]+)/;

export const assessInstallPlan: Assessor = (subject) => {
  const { object, ref } = subject;
  const phase = textAt(object, "status", "phase");
  if (phase === "Complete") return actually(ref, "ready", "is complete", { label: phase });
  if (phase === "RequiresApproval" && !flagAt(object, "spec", "approved")) return unapproved(subject);
  const installed = conditionOf(object, "Installed");
  const message = installed?.message ?? textAt(object, "status", "message") ?? "";
  const since = installed?.changedAt ?? createdAt(subject);
  const crdName = LEFTOVER_CRD.exec(message)?.[1];
  if (crdName) {
    const hasLasted = phase === "Failed" || outlasts(subject, since, PATIENCE.startUp);
    return stuckIf(hasLasted, leftoverCrd(subject, crdName, message, since), "leftover-crds");
  }
  const label = reported(ref, phase ?? "no status yet", message);
  if (phase !== "Failed") return actually(ref, "progressing", explained("is not complete", label), { label, since });
  const remedy = inspect(ref, "A failed plan is final. Fix what it names, then recreate the Subscription and its CSV.");
  const clause = explained("has failed", reported(ref, message));
  return stuck(actually(ref, "failed", clause, { label, since, remedy }), "install-plan-failed");
};

function unapproved(subject: Subject): Actual {
  const { object, ref, cluster } = subject;
  const versions = reported(ref, textsAt(object, "spec", "clusterServiceVersionNames").join(", "));
  const neighbours = cluster.list(KIND.subscription, ref.namespace ?? "");
  const manual = neighbours.find((one) => textAt(one, "spec", "installPlanApproval") === "Manual");
  const spread =
    manual && neighbours.length > 1
      ? say` ${refOf(manual, cluster.id)} is Manual, which makes every install in its namespace wait.`
      : [];
  const remedy = {
    advice: say`Approve the plan. That installs everything in it: ${versions}.${spread}`,
    command: kubectlOn("patch", ref, "--type=merge", "-p", '{"spec":{"approved":true}}'),
  };
  const own = actually(ref, "progressing", "waits for a person to approve it", { since: createdAt(subject), remedy });
  return stuck(own, "install-plan-unapproved");
}

function leftoverCrd({ ref, cluster }: Subject, name: string, message: string, since: number | undefined): Actual {
  const crd = refIn(cluster, KIND.crd, undefined, name);
  const own = actually(ref, "failed", "cannot update a CRD", { label: reported(ref, message), since });
  const live = follow(cluster, KIND.crd, undefined, name, assessCrd);
  const leftover = actually(
    crd,
    "failed",
    "is left from an earlier install or version, and the new version cannot replace it",
  );
  return {
    ...because(own, isDown(live) && live.state !== "absent" ? live : leftover),
    summary: leftover.summary,
    remedy: {
      advice: say`Migrate its stored resources and status.storedVersions, then recreate the Subscription and its CSV. Delete the CRD only if none of its resources is needed.`,
      command: kubectlOn("delete", crd),
      destroys: say`Every resource of ${crd}, in every namespace.`,
    },
  };
}
