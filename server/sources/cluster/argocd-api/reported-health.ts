/** Argo CD's own verdicts, put back where it stored them before 3.0: in the Application's `status.resources`. */
import type { LiveObject } from "@/lib/model/cluster";
import { addTo } from "@/lib/base/collections";
import { fieldsAt, itemsAt, textAt, type Fields } from "@/lib/model/kube";
import { scrub } from "@/lib/kube/redact/scrub";

/** By resource. */
export type ReportedHealth = Map<string, { status: string; message?: string }>;

function keyOf(resource: Fields): string {
  return ["group", "kind", "namespace", "name"].map((field) => textAt(resource, field) ?? "").join("/");
}

export function isUnwell(resource: Fields): boolean {
  return !["Healthy", undefined].includes(textAt(resource, "health", "status"));
}

/** The unwell node farthest below a resource, such as the Pod of a Deployment. */
function deepestFault(resource: Fields, children: ReadonlyMap<string, Fields[]>): Fields | undefined {
  const below = new Set([resource]);
  for (const node of below) for (const child of children.get(keyOf(node)) ?? []) below.add(child);
  return [...below].slice(1).findLast(isUnwell);
}

function describeFault(node: Fields): string {
  const reason = itemsAt(node, "info").find(({ name }) => name === "Status Reason");
  const words = [textAt(reason, "value"), textAt(node, "health", "message")].filter(Boolean);
  const state = `${textAt(node, "kind")} ${textAt(node, "name")} is ${textAt(node, "health", "status")}`;
  return [state, ...words].join(": ");
}

/** With a tree, each unwell resource's message also names the cause below it. */
export function reportedHealth(resources: readonly Fields[], tree: readonly Fields[]): ReportedHealth {
  const children = new Map<string, Fields[]>();
  for (const node of tree) for (const parent of itemsAt(node, "parentRefs")) addTo(children, keyOf(parent), node);
  const reported: ReportedHealth = new Map();
  for (const resource of resources) {
    const status = textAt(resource, "health", "status");
    const fault = isUnwell(resource) ? deepestFault(resource, children) : undefined;
    const message = [textAt(resource, "health", "message"), fault && describeFault(fault)].filter(Boolean).join(" · ");
    if (status) reported.set(keyOf(resource), message ? { status, message: scrub(message) } : { status });
  }
  return reported;
}

export function withReportedHealth(application: LiveObject, reported: ReportedHealth): LiveObject {
  if (reported.size === 0) return application;
  const resources = itemsAt(application, "status", "resources").map((resource) => {
    const health = reported.get(keyOf(resource));
    return health ? { ...resource, health } : resource;
  });
  return { ...application, status: { ...fieldsAt(application, "status"), resources } };
}
