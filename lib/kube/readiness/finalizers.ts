import type { Actual, Remedy } from "@/lib/model/health";
import { textsAt } from "@/lib/model/kube";
import type { ClusterReader } from "@/lib/model/live";
import { say, type Message } from "@/lib/model/message";
import { kindKey, type Ref } from "@/lib/model/ref";
import { finalizerNamed } from "../catalog/finalizers";
import { CATALOG, entryById } from "../catalog/operators";
import { inspect, kubectl, kubectlOn } from "./commands";
import { judgeRef } from "./lookup";
import { operatorWorkloads, seesAllWorkloads, type OperatorSigns } from "./operator-workloads";
import type { Subject } from "./subject";
import { reported, worstTrouble } from "./verdict";
import { assessServer } from "./workloads";

/** What stands between a finalizer and its removal. */
export interface Clearing {
  /** Follows "waits for": the finalizer, who clears it, and whether that runs. */
  clause: Message;
  remedy: Remedy;
  /** Nothing runs that would clear it. */
  isAbandoned?: boolean;
  /** The operator's workload, where that is down. */
  outage?: Actual;
}

/** By convention a finalizer is named in the API group of the operator that adds it. */
function operatorByDomain(finalizer: string): OperatorSigns | undefined {
  const [domain = ""] = finalizer.split("/");
  return CATALOG.find(({ groups }) => groups.some((group) => `.${domain}`.endsWith(`.${group}`)));
}

/** The test makes the patch fail if the list has changed meanwhile, so that no other finalizer goes. */
function removal({ object, ref }: Subject, finalizer: string, advice: Message, leaves: string | undefined): Remedy {
  const path = `/metadata/finalizers/${textsAt(object, "metadata", "finalizers").indexOf(finalizer)}`;
  const patch = [
    { op: "test", path, value: finalizer },
    { op: "remove", path },
  ];
  return {
    advice,
    command: kubectlOn("patch", ref, "--type=json", "-p", JSON.stringify(patch)),
    destroys: say`The object goes without its clean-up${leaves ? `, which leaves ${leaves}` : ""}.`,
  };
}

/** Who clears a finalizer of `ref`. `holder` is the object that carries it, if that was read. */
export function clearingOf(finalizer: string, ref: Ref, cluster: ClusterReader, holder?: Subject): Clearing {
  const known = finalizerNamed(finalizer, kindKey(ref));
  const name = say`the finalizer ${reported(ref, finalizer)}`;
  const byHand = (advice: string): Remedy =>
    holder ? removal(holder, finalizer, [advice], known?.leaves) : inspect(ref, advice);
  if (known?.waitsUntil)
    return {
      clause: say`${name}, which Kubernetes clears once ${known.waitsUntil}`,
      remedy: inspect(ref, `Leave the finalizer alone, and find what keeps it: it goes once ${known.waitsUntil}.`),
    };
  const operator = known ? { id: known.by, images: known.images } : operatorByDomain(finalizer);
  if (!operator)
    return {
      clause: say`${name}, whose controller Wavegate does not know`,
      remedy: byHand(
        "Find the controller that adds it, and see that it runs. Only if it is gone for good, remove the finalizer.",
      ),
    };
  const whose = say`${name}, which ${operator.id} ${known ? "clears" : "probably clears"}`;
  const workloads = operatorWorkloads(operator, cluster);
  const [first] = workloads;
  if (!first) {
    const isRecognisable = (operator.images ?? entryById(operator.id)?.images) !== undefined;
    if (!isRecognisable || !seesAllWorkloads(cluster))
      return {
        clause: say`${whose}; whether that runs was not seen`,
        remedy: inspect(ref, `Check that ${operator.id} runs, and read its log.`),
      };
    return {
      clause: say`${whose}, and no workload of that is left`,
      remedy: byHand(
        `Bring ${operator.id} back until the deletion is done. Only if it is gone for good, remove the finalizer.`,
      ),
      isAbandoned: true,
    };
  }
  const outage = worstTrouble(workloads.map((workload) => judgeRef(workload, cluster, assessServer)));
  if (outage)
    return {
      clause: say`${whose}, and ${outage.summary}`,
      remedy: outage.remedy ?? inspect(first, "Get it running, and the deletion goes on."),
      outage,
    };
  return {
    clause: say`${whose}, and that runs`,
    remedy: {
      advice: say`The log of ${operator.id} says why its clean-up does not finish.`,
      command: kubectl(first, "logs", `${first.kind.toLowerCase()}/${first.name}`),
    },
  };
}
