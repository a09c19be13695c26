import type { ClusterState, KindTable, LiveObject } from "@/lib/model/cluster";
import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import { groupBy, once } from "@/lib/base/collections";
import type { Judge } from "@/lib/model/judge";
import type { KubeObject } from "@/lib/model/kube";
import { kindKeyOf, parseKindKey, type KindKey } from "@/lib/model/ref";
import { Intake } from "../cluster/intake";
import { createDefinitionReader } from "../cluster/definitions";
import { newestTimeOf } from "./dump-objects";
import type { Recorded } from "./recorded";

/** A file of a folder that is damaged, and the kinds that it names. */
export interface UnreadFile {
  reason: string;
  kinds: string[];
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

/** What a damaged file may have held is unknown, and not absent. */
function withGaps(state: ClusterState, unread: readonly UnreadFile[]): ClusterState {
  if (unread.length === 0) return state;
  const doubted = new Set(unread.flatMap(({ kinds }) => kinds));
  const tables = [...state.kinds].map(([key, table]): [KindKey, KindTable] => [
    key,
    doubted.has(parseKindKey(key).kind) ? { ...table, coverage: { ...table.coverage, namespaces: [] } } : table,
  ]);
  return { ...state, kinds: new Map(tables), unread: unread.map(({ reason }) => reason) };
}

/** The objects of one or more `kubectl get`. */
export function openDump(objects: readonly KubeObject[], origin: string, unread: readonly UnreadFile[]): Recorded {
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
    return new Map([[state.id, { ...withGaps(state, unread), origin }]]);
  }

  async function awaitVerdicts() {
    await Promise.all([...kinds.values()].map(({ intake }) => intake.awaitVerdicts()));
  }

  const newestTime = newestTimeOf(objects);
  return { newestTime, clusters, awaitVerdicts, definitions: once(() => createDefinitionReader()(clusters(0))) };
}
