import type { Actual, Remedy } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, itemsAt, textAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { say, type Message } from "@/lib/model/message";
import { kindKey } from "@/lib/model/ref";
import { inspect, kubectlOn } from "./commands";
import { follow } from "./lookup";
import { CERTIFICATE, assessCertificate } from "./secret-makers";
import { backendActual } from "./services";
import { createdAt, failedAfter, PATIENCE, type Assessor, type Subject } from "./subject";
import { because, isDown, reported, actually, worstOf } from "./verdict";

export function failClosedHooks(configuration: KubeObject): Fields[] {
  return itemsAt(configuration, "webhooks").filter((hook) => hook.failurePolicy !== "Ignore");
}

/** A webhook that fails open blocks nothing, so only the others count. */
export const assessWebhookConfiguration: Assessor = (subject) =>
  worstOf(failClosedHooks(subject.object).map((hook) => hookActual(subject, hook))) ??
  actually(subject.ref, "ready", "has no webhook that can block a request");

export function hookActual(subject: Subject, hook: Fields): Actual {
  return callActual(subject, say`webhook ${reported(subject.ref, textAt(hook, "name"))}`, hook.clientConfig);
}

/** Whether the API server can make the call that a `clientConfig` describes. */
export function callActual(subject: Subject, hook: Message, clientConfig: unknown): Actual {
  const { ref, cluster } = subject;
  const service = fieldsAt(clientConfig, "service");
  if (!service) return actually(ref, "unknown", say`calls ${hook} at a URL, which reading cannot test`);
  const backend = backendActual(service, cluster);
  const label = say`${hook} cannot be called`;
  if (backend.state === "absent") {
    const state = failedAfter(subject, undefined, PATIENCE.startUp);
    const own = actually(ref, state, label, { remedy: state === "failed" ? leftoverRemedy(subject) : undefined });
    return { ...because(own, backend), summary: say`${ref} calls ${hook}, whose ${backend.summary}` };
  }
  if (isDown(backend))
    return because(actually(ref, "progressing", label, { label, wasReady: backend.wasReady }), backend);
  if (!textAt(clientConfig, "caBundle")) return withoutCa(subject, hook);
  if (backend.state === "unknown") return actually(ref, "unknown", say`calls ${hook}, whose ${backend.summary}`);
  const own = actually(ref, "ready", say`can call ${hook}`, { label: say`${hook} has a CA and a server` });
  return { ...own, evidence: [...own.evidence, ...backend.evidence] };
}

function withoutCa(subject: Subject, hook: Message): Actual {
  const { object, ref, cluster } = subject;
  const own = actually(ref, failedAfter(subject, undefined, PATIENCE.startUp), say`has no CA for ${hook}`, {
    since: createdAt(subject),
    remedy: inspect(ref, "Check what should inject its caBundle, and that a sync does not blank the field again."),
  });
  const [namespace, name] =
    textAt(object, "metadata", "annotations", "cert-manager.io/inject-ca-from")?.split("/") ?? [];
  return name ? because(own, follow(cluster, CERTIFICATE, namespace, name, assessCertificate)) : own;
}

function leftoverRemedy({ ref }: Subject): Remedy {
  if (kindKey(ref) === KIND.crd)
    return {
      advice: say`Install its operator again. If that is gone for good, switch the leftover conversion off.`,
      command: kubectlOn(
        "patch",
        ref,
        "--type=merge",
        "-p",
        '{"spec":{"conversion":{"strategy":"None","webhook":null}}}',
      ),
      destroys: say`Objects stored at another version are no longer converted, and can lose fields when written.`,
    };
  return {
    advice: say`Install its operator again. If that is gone for good, delete the leftover configuration.`,
    command: kubectlOn("delete", ref),
    destroys: say`The configuration, and with it every check that its webhooks made.`,
  };
}
