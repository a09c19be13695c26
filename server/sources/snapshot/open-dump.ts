import type { LiveObject } from "@/lib/model/cluster";
import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import { groupBy, once } from "@/lib/base/collections";
import type { Judge } from "@/lib/model/judge";
import { isFields, textAt, type KubeObject } from "@/lib/model/kube";
import { kindKeyOf, type KindKey } from "@/lib/model/ref";
import { Intake } from "../cluster/intake";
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

interface JudgedKind {
  fingerprint?: string;
  intake: Intake;
  /** By namespace and name. */
  objects: Map<string, LiveObject>;
}

function judgeAll(wholes: readonly KubeObject[], judge: Judge | undefined, onVerdict = () => {}): JudgedKind {
  const objects = new Map<string, LiveObject>();
  const keep = (object: LiveObject) => objects.set(`${object.metadata.namespace}/${object.metadata.name}`, object);
  const keepLater = (object: LiveObject) => {
    keep(object);
    onVerdict();
  };
  const intake = new Intake(() => judge, keepLater);
  intake.beginList();
  for (const whole of wholes) intake.take(whole);
  intake.endList().forEach(keep);
  return { intake, objects };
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
  const kinds = new Map<KindKey, JudgedKind>();

  function clusters(now: number, judge?: Judge, onVerdict?: () => void) {
    for (const [kind, wholes] of byKind) {
      const known = kinds.get(kind);
      const fingerprint = judge?.fingerprint(kind);
      if (known && known.fingerprint === fingerprint) continue;
      known?.intake.forgetAll();
      kinds.set(kind, { fingerprint, ...judgeAll(wholes, judge, onVerdict) });
    }
    const state = clusterFromObjects(
      [...kinds.values()].flatMap((kind) => [...kind.objects.values()]),
      now,
    );
    return new Map([[state.id, { ...state, origin: file }]]);
  }

  async function awaitVerdicts() {
    await Promise.all([...kinds.values()].map(({ intake }) => intake.awaitVerdicts()));
  }

  return { clusters, awaitVerdicts, definitions: once(() => createDefinitionReader()(clusters(0))) };
}
