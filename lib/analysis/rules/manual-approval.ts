import { groupBy } from "@/lib/base/collections";
import { KIND } from "@/lib/model/kinds";
import { textAt } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import type { Resource } from "@/lib/model/unit";
import type { Context } from "../needs/context";
import { scriptOf } from "../needs/job-script";
import type { Structure } from "../structure/structure";
import { consumersPhrase } from "../wording/phrases";
import type { FindingDraft } from "./shared/finding-draft";
import type { Rule } from "./shared/rule";

const isManual = ({ object }: Resource) => textAt(object, "spec", "installPlanApproval") === "Manual";

function findOn(context: Context): FindingDraft[] {
  const { inventory } = context;
  const namespaces = [...groupBy(inventory.ofKind(KIND.subscription), ({ ref }) => ref.namespace).values()].filter(
    (group) => group.some(isManual),
  );
  if (namespaces.length === 0) return [];
  const approvers = inventory
    .ofKind(KIND.job)
    .filter(
      (job) =>
        /install-?plan/i.test(job.ref.name + scriptOf(job, context)) &&
        /approv/i.test(job.ref.name + scriptOf(job, context)),
    );
  return namespaces.flatMap((subscriptions) => {
    const [neighbour, ...neighbours] = subscriptions.filter(
      (subscription) => subscription.object && !isManual(subscription),
    );
    const unattended = subscriptions
      .filter(isManual)
      .filter(({ unit, ref }) => !approvers.some((job) => job.unit === unit || job.ref.namespace === ref.namespace));
    return unattended.map((subscription): FindingDraft => ({
      when: "rebuild",
      severity: neighbour ? "warning" : "note",
      unit: subscription.unit,
      cause: subscription.ref,
      culprit: subscription,
      subjects: neighbour ? [subscription, neighbour, ...neighbours] : [subscription],
      message: neighbour
        ? say`${subscription.ref} asks for manual approval, so ${consumersPhrase([neighbour, ...neighbours], "waits", "wait")} for a person too.`
        : say`A fresh install of ${subscription.ref} stops until a person approves its InstallPlan.`,
      detail:
        neighbour &&
        say`OLM makes one InstallPlan for a whole namespace, and one Manual Subscription makes it manual for all.`,
      advice: neighbour
        ? say`Give the Manual Subscription a namespace of its own.`
        : say`Add a Job that approves the first InstallPlan, if a rebuild must run unattended.`,
    }));
  });
}

function judgeStructure(structure: Structure): FindingDraft[] {
  return [...structure.contexts.values()].flatMap(findOn);
}

export const manualApproval: Rule = {
  id: "manual-approval",
  traits: {
    title: "A fresh install stops until a person approves it.",
    cardWords: { cause: "waits for approval", subject: "waits for approval" },
  },
  status: "needs an approval",
  judgeStructure,
};
