import type { LiveObject } from "@/lib/model/cluster";
import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import { groupBy, once } from "@/lib/base/collections";
import type { Judge } from "@/lib/model/judge";
import { isFields, textAt, type KubeObject } from "@/lib/model/kube";
import { kindKeyOf, type KindKey } from "@/lib/model/ref";
import { judgeAndRedact } from "../cluster/judge-and-redact";
import { createDefinitionReader } from "../cluster/definitions";
import { isNamedObject } from "./format";
import type { Recorded } from "./recorded";

/** A List's items. Those of a raw API list, such as a PodList, take their kind from it. */
function itemsOf(document: unknown): unknown[] {
  if (!isFields(document) || !textAt(document, "kind")?.endsWith("List") || !("items" in document)) return [document];
  const inherited = { apiVersion: document.apiVersion, kind: String(document.kind).replace(/List$/, "") };
  const items: unknown[] = Array.isArray(document.items) ? document.items : [];
  return items.map((item) => (isFields(item) && !item.kind ? { ...item, ...inherited } : item));
}

/** The output of one or more `kubectl get`. */
export function openDump(documents: readonly unknown[], file: string): Recorded {
  // kubectl writes a List's kind after its items.
  if (documents.some((document) => isFields(document) && "items" in document && !document.kind))
    throw new Error(`${file} is cut short: its list of items is not followed by \`kind: List\`.`);
  const items = documents.flatMap(itemsOf);
  const objects: KubeObject[] = items.filter(isNamedObject);
  if (objects.length === 0)
    throw new Error(
      `${file} holds no Kubernetes objects. Give a Wavegate snapshot, or the output of kubectl get -o yaml.`,
    );
  // Skipping it would make a present object count as absent.
  if (objects.length < items.length) {
    const position = items.findIndex((item) => !isNamedObject(item)) + 1;
    throw new Error(`${file}: item ${position} is not a Kubernetes object; it needs an apiVersion, a kind and a name.`);
  }

  const byKind = groupBy(objects, kindKeyOf);
  const admitted = new Map<KindKey, { fingerprint?: string; objects: LiveObject[] }>();

  function clusters(now: number, judge?: Judge) {
    for (const [kind, wholes] of byKind) {
      const fingerprint = judge?.fingerprint(kind);
      if (!admitted.has(kind) || admitted.get(kind)?.fingerprint !== fingerprint)
        admitted.set(kind, { fingerprint, objects: wholes.map((whole) => judgeAndRedact(whole, judge)) });
    }
    const state = clusterFromObjects(
      [...admitted.values()].flatMap((kind) => kind.objects),
      now,
    );
    return new Map([[state.id, { ...state, origin: file }]]);
  }

  return { clusters, definitions: once(() => createDefinitionReader()(clusters(0))) };
}
