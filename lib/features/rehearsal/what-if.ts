import { parseDuration } from "@/lib/base/duration";
import { compareText } from "@/lib/base/collections";
import type { Resource } from "@/lib/model/unit";
import { resourcesOf } from "@/lib/model/unit";
import type { Structure } from "@/lib/analysis/structure/structure";
import { NEVER } from "./clock";
import type { Slowness } from "./model";
import type { RehearsalView } from "./views";

export type WhatIf = RehearsalView["whatIfs"][number];

/** What was asked for cannot be rehearsed. Its message is for the user. */
export class BadRequest extends Error {}

const LONGEST_MS = 24 * 3_600_000;
const MOST_LISTED = 12;

/** `cert-manager=10m` or `cert-manager=never`. */
export function parseWhatIf(text: string): WhatIf {
  const [, name, time] = /^(.+)=([^=]+)$/.exec(text) ?? [];
  if (name && time === "never") return { name };
  const ms = parseDuration(time);
  if (!name || ms === undefined || ms > LONGEST_MS)
    throw new BadRequest("A what-if must be like cert-manager=10m or cert-manager=never, and at most 24h.");
  return { name, ms };
}

export function operatorNames({ operators }: Structure): string[] {
  return [...new Set([...operators.values()].map(({ name }) => name))].sort(compareText);
}

/** An operator by its name or its unit's, or any resource as `Kind/name`. */
function resourcesNamed(name: string, { operators, units }: Structure): Resource[] {
  if (name.includes("/"))
    return units.flatMap(resourcesOf).filter(({ ref, child }) => !child && `${ref.kind}/${ref.name}` === name);
  const byName = [...operators].filter(([, operator]) => operator.name === name).map(([resource]) => resource);
  return byName.length > 0 ? byName : [...operators.keys()].filter(({ unit }) => unit.ref.name === name);
}

export function slownessOf(whatIfs: readonly WhatIf[], structure: Structure): Map<Resource, Slowness> {
  const slow = new Map<Resource, Slowness>();
  for (const { name, ms = NEVER } of whatIfs) {
    const resources = resourcesNamed(name, structure);
    if (resources.length === 0) {
      const names = operatorNames(structure);
      const known = `${names.slice(0, MOST_LISTED).join(", ")}${names.length > MOST_LISTED ? " and more" : ""}`;
      throw new BadRequest(
        `There is no operator ${name}. ${known && `The operators are ${known}. `}Any other resource is named as Kind/name.`,
      );
    }
    for (const resource of resources) slow.set(resource, { ms });
  }
  return slow;
}
