import { isKubernetesGroup } from "../catalog/platform";
import type { Actual } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { apiVersionOf, conditionOf, fieldsAt, itemsAt, textAt, textsAt, valueAt, versionOf } from "@/lib/model/kube";
import type { Live } from "@/lib/model/live";
import { say } from "@/lib/model/message";
import { clusterOf, kindKey, refOf, type Ref } from "@/lib/model/ref";
import { kubectlOn } from "./commands";
import { byConditions, unmet } from "./conditions";
import { crdOfKind, isUnserved } from "./crd-lookup";
import { judgeRef } from "./lookup";
import { backendActual } from "./services";
import { createdAt, failedAfter, PATIENCE, type Assessor, type Subject } from "./subject";
import { because, isDown, reported, actually } from "./verdict";
import { callActual } from "./webhooks";

/** Whether the cluster serves the kind of `ref` at a version. */
export function apiActual(ref: Ref, version: string, live: Live): Actual {
  const cluster = live.cluster(clusterOf(ref));
  const api = reported(ref, `${ref.kind} ${apiVersionOf(ref.group, version)}`);
  const told = (state: Actual["state"], clause: string): Actual => ({
    state,
    summary: say`the API for ${api} ${clause}`,
    evidence: [{ ref, state, summary: say`its API ${clause}` }],
  });
  if (!live.isConnected(cluster.id)) return told("unknown", "is on a cluster that is not connected");
  if (isUnserved(ref, cluster)) return told("absent", "does not exist");
  if (isKubernetesGroup(ref.group) && /^v\d+$/.test(version)) return told("ready", "is part of Kubernetes");

  const crd = crdOfKind(ref, cluster);
  if (crd) return judgeRef(refOf(crd, cluster.id), cluster, (subject) => assessCrdAt(subject, version));
  const service = cluster.get(KIND.apiService, undefined, `${version}.${ref.group}`);
  if (service && valueAt(service, "spec", "service"))
    return judgeRef(refOf(service, cluster.id), cluster, assessApiService);
  const isInUse = cluster.list(kindKey(ref), ref.namespace ?? "").some((one) => versionOf(one.apiVersion) === version);
  return isInUse ? told("ready", "is served") : told("unknown", "was not read");
}

export const assessEstablished: Assessor = (subject) => {
  const { object, ref } = subject;
  const names = conditionOf(object, "NamesAccepted");
  if (names?.status === "False") return unmet(subject, names, "has names that another CRD uses", "failed");
  const established = conditionOf(object, "Established");
  if (established?.status === "True") {
    const since = established.changedAt;
    return actually(ref, "ready", "is established", { label: "Established", since, firstReadyAt: since });
  }
  if (established) return unmet(subject, established, "is not established");
  return actually(ref, "progressing", "is not established yet", { since: createdAt(subject) });
};

function servedVersions({ object }: Subject): string[] {
  return itemsAt(object, "spec", "versions").flatMap((entry) => (entry.served ? (textAt(entry, "name") ?? []) : []));
}

/** The conversion webhook is called only where a requested version differs from a stored one. */
function conversionActual(subject: Subject, requested: readonly string[]): Actual | undefined {
  const { object } = subject;
  if (textAt(object, "spec", "conversion", "strategy") !== "Webhook") return undefined;
  const storage = itemsAt(object, "spec", "versions").flatMap((entry) => (entry.storage ? [entry.name] : []));
  if (new Set([...requested, ...storage, ...textsAt(object, "status", "storedVersions")]).size < 2) return undefined;
  const clientConfig = valueAt(object, "spec", "conversion", "webhook", "clientConfig");
  return callActual(subject, ["its conversion webhook"], clientConfig);
}

function usableAt(subject: Subject, versions: readonly string[]): Actual {
  const established = assessEstablished(subject);
  const conversion = established.state === "ready" ? conversionActual(subject, versions) : undefined;
  if (!conversion || conversion.state === "ready") return established;
  return isDown(conversion) ? conversion : { ...established, notice: conversion.summary };
}

export const assessCrd: Assessor = (subject) => usableAt(subject, servedVersions(subject));

function assessCrdAt(subject: Subject, version: string): Actual {
  const { ref } = subject;
  const served = servedVersions(subject);
  if (served.includes(version)) return usableAt(subject, [version]);
  const clause = say`does not serve ${reported(ref, version)}, only ${reported(ref, served.join(", ") || "nothing")}`;
  const advice = say`No ordering helps. Use a version that is served, or install a CRD that serves this one.`;
  return actually(ref, "failed", clause, {
    remedy: { advice, command: kubectlOn("get", ref, "-o", "jsonpath={.spec.versions[*].name}") },
  });
}

export const assessApiService: Assessor = (subject) => {
  const { object, ref, cluster } = subject;
  const own = byConditions(subject, "Available");
  const service = fieldsAt(object, "spec", "service");
  if (!isDown(own) || !service) return own;
  const backend = backendActual(service, cluster);
  const state = failedAfter(subject, own.since, PATIENCE.startUp);
  if (backend.state !== "absent" || state !== "failed") return because({ ...own, state }, backend);
  const remedy = {
    advice: say`Install its server again. If that is gone for good, delete the leftover APIService: it breaks discovery.`,
    command: kubectlOn("delete", ref),
    destroys: say`The registration of this API. Its kinds are no longer served.`,
  };
  return because({ ...own, state, remedy }, backend);
};
