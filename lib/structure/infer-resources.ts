import { parseWave, WAVE_ANNOTATION, OPTIONS_ANNOTATION, SKIP_DRY_RUN } from "../argocd/annotations";
import { hasAppOption } from "../argocd/application-spec";
import { contentsOf } from "../catalog/contents";
import { NO_CHECK, type HealthCheck } from "../model/health";
import { KIND } from "../model/kinds";
import { makeRef, parseKindKey } from "../model/ref";
import type { UnreadPart } from "../model/rendering";
import type { Inferred, Resource, Unit, Wave } from "../model/unit";

const WORKLOAD_CHECK: HealthCheck = { origin: "built-in", label: "built-in", proves: "readiness" };

const PARTS = {
  crds: { kind: KIND.crd, rank: -2 },
  operator: { kind: KIND.deployment, rank: -1 },
  certificate: { kind: "cert-manager.io/Certificate", rank: Number.MAX_SAFE_INTEGER },
} as const;

function waveFor(unit: Unit, part: UnreadPart): Wave | undefined {
  const number = parseWave(part.annotations?.[WAVE_ANNOTATION]) ?? 0;
  return (
    unit.waves.find(({ phase, wave }) => phase === "Install" || (phase === "Sync" && wave === number)) ??
    unit.waves.at(-1)
  );
}

/** Adds what the catalog says that a unit's unread charts and remote manifests hold. */
export function addInferredResources(unit: Unit): void {
  if (unit.contents === "inventory") return;
  for (const from of unit.unread) {
    const contents = contentsOf(from);
    const wave = contents && waveFor(unit, from);
    if (!contents || !wave) continue;
    const { entry, guess } = contents;
    const standIn = (part: Inferred["part"], name: string): Resource => {
      const { kind, rank } = PARTS[part];
      const { group, kind: kindName } = parseKindKey(kind);
      const namespace = part === "crds" ? undefined : (from.namespace ?? unit.namespace);
      return {
        ref: makeRef(group, kindName, namespace, name, unit.cluster),
        kind,
        version: "v1",
        source: from.source ?? unit.source,
        chart: from.name,
        unit,
        wave,
        rank,
        skipsDryRun:
          hasAppOption(unit.definition, SKIP_DRY_RUN) || from.annotations?.[OPTIONS_ANNOTATION]?.includes(SKIP_DRY_RUN),
        check: part === "operator" ? (unit.unreadCheck ?? WORKLOAD_CHECK) : NO_CHECK,
        inferred: { operator: entry.id, part, from, guess },
      };
    };
    const isNew = (part: Inferred["part"]) =>
      !wave.resources.some(({ inferred }) => inferred?.operator === entry.id && inferred.part === part);
    const [group] = entry.groups;
    if (contents.operator && isNew("operator")) wave.resources.unshift(standIn("operator", entry.id));
    if (contents.crds && group && isNew("crds")) wave.resources.unshift(standIn("crds", `*.${group}`));
    if (contents.usesCertManager && isNew("certificate")) wave.resources.push(standIn("certificate", entry.id));
  }
}

/** The parts of a unit that could hold anything. */
export function unidentifiedParts(unit: Unit): UnreadPart[] {
  return unit.contents === "inventory" ? [] : unit.unread.filter((part) => !contentsOf(part));
}

export function isOpaque(unit: Unit): boolean {
  if (unit.contents === "inventory") return false;
  return (
    unit.failures.length > 0 ||
    unidentifiedParts(unit).length > 0 ||
    (unit.contents === "unread" && unit.unread.length === 0)
  );
}
