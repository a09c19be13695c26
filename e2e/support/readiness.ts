import { expect } from "vitest";
import type { Coverage, KindTable } from "@/lib/model/cluster";
import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import type { Actual } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import type { KubeObject } from "@/lib/model/kube";
import { Live } from "@/lib/model/live";
import { plainText } from "@/lib/model/message";
import { refOf } from "@/lib/model/ref";
import { trimLive } from "@/lib/kube/redact/trim-live";
import { MINUTE, START } from "./cluster/objects";
import type { STUCK_INSTALLS } from "./cluster/objects-stuck";
import { actualOf } from "@/lib/kube/readiness/actual";

export interface Setting {
  /** Since the objects were created. */
  minutes?: number;
  /** By kind. Otherwise the kinds that Wavegate always watches are listed, and so is any that has an object. */
  coverage?: Record<string, Coverage["state"]>;
}

export function clustersOf(objects: readonly KubeObject[], { coverage = {} }: Setting = {}) {
  const dump = clusterFromObjects(objects.map(trimLive), START);
  const kinds = new Map<string, KindTable>();
  for (const kind of [...Object.values(KIND), ...dump.kinds.keys(), ...Object.keys(coverage)]) {
    const state = coverage[kind] ?? (kind === KIND.secret ? "forbidden" : "listed");
    const namespaces = (state === "listed" && dump.kinds.get(kind)?.namespaces) || new Map();
    kinds.set(kind, { coverage: { state }, namespaces });
  }
  return new Map([[dump.id, { ...dump, kinds }]]);
}

export function liveOf(objects: readonly KubeObject[], setting: Setting = {}): Live {
  return new Live(clustersOf(objects, setting), START + (setting.minutes ?? 30) * MINUTE);
}

export function inWords(actual: Actual) {
  const { summary, notice, remedy, evidence } = actual;
  return {
    ...actual,
    summary: plainText(summary),
    notice: notice && plainText(notice),
    advice: remedy && plainText(remedy.advice),
    command: remedy?.command && plainText(remedy.command),
    destroys: remedy?.destroys && plainText(remedy.destroys),
    chain: evidence.map(({ ref }) => ref.kind),
  };
}

/** Judges an object among others, all trimmed as they are on arrival. */
export function judged(object: KubeObject, others: readonly KubeObject[] = [], setting: Setting = {}) {
  return inWords(actualOf(refOf(object), liveOf([object, ...others], setting)));
}

export function expectDiagnosis(expected: (typeof STUCK_INSTALLS)[number], live: Live) {
  const actual = inWords(actualOf(expected.ref, live));
  expect(actual.state).toBe("failed");
  expect([actual.stuck?.reason, actual.stuck?.guess]).toEqual([expected.reason, expected.guess]);
  expect(actual.chain.at(-1)).toBe(expected.cause);
  expect(actual.summary).toContain(expected.says);
  expect(actual.command).toContain(expected.command);
  expect(actual.destroys !== undefined).toBe(expected.destroys ?? false);
}
