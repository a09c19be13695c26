import { closeSync, openSync, readFileSync } from "node:fs";
import { keyOf, planIdIn } from "../estates/plan";
import type { Happening } from "../trace";

/** A write by the controller that made an object, or was refused. */
export interface Write {
  planId: string;
  key: string;
  happening: Happening;
  time: number;
  /** The object's address in the API. */
  path: string;
}

interface AuditEvent {
  requestURI: string;
  stageTimestamp: string;
  objectRef?: { resource: string; namespace?: string; name?: string; subresource?: string };
  responseStatus?: { code: number; message?: string };
}

/** What the controllers write for their own books. */
const BOOKKEEPING = ["events", "secrets", "helmcharts", "selfsubjectaccessreviews"];

export function auditRules(user: string): object[] {
  return [{ level: "Metadata", users: [user], verbs: ["create", "patch"], omitStages: ["RequestReceived"] }];
}

function verbOf({ requestURI, responseStatus }: AuditEvent) {
  const { code, message = "" } = responseStatus ?? {};
  if (code === 201) return requestURI.includes("dryRun=") ? undefined : "applied";
  if (/failed calling webhook "(widget|gadget)s/.test(message)) return "no-webhook";
  return /^namespaces ".*" not found/.test(message) ? "no-namespace" : undefined;
}

function writeOf(event: AuditEvent): Write[] {
  const { resource = "", namespace, name, subresource } = event.objectRef ?? {};
  const planId = planIdIn(`${namespace} ${name}`);
  const verb = verbOf(event);
  if (!planId || !verb || !name || subresource || BOOKKEEPING.includes(resource)) return [];
  const key = keyOf(resource.slice(0, -1), name);
  const [address = ""] = event.requestURI.split("?");
  const path = address.endsWith(`/${resource}/${name}`) ? address : `${address}/${name}`;
  return [{ planId, key, happening: `${verb} ${key}`, time: Date.parse(event.stageTimestamp), path }];
}

export function followAuditLog(file: string) {
  const descriptor = openSync(file, "r");
  let rest = "";
  return {
    /** Those since the last call. */
    newWrites(): Write[] {
      const lines = (rest + readFileSync(descriptor, "utf8")).split("\n");
      rest = lines.pop() ?? "";
      return lines.flatMap((line) => writeOf(JSON.parse(line)));
    },
    stop: () => closeSync(descriptor),
  };
}
