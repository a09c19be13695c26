import { groupBy } from "@/lib/base/collections";
import { countOf } from "@/lib/model/message";
import type { Role, UnitSummary } from "@/lib/model/report";
import { toneRank } from "@/lib/view/marks";
import { unitCount } from "@/lib/view/words";
import { AUTHORED_KINDS, NEED_KINDS, type Edge, type Item } from "./graph";
import { unitMark } from "./unit-mark";

type Unit = UnitSummary<string>;

/** What people think of as one thing: a unit, with the one unit that it exists to apply. */
export interface App {
  id: string;
  /** The outer unit first. */
  units: [Unit, ...Unit[]];
  /** How many other units it applies. */
  holds: number;
  role: Role;
}

const ROLES: readonly Role[] = ["operator", "crd", "custom-resource"];

/** By the id of each of its units. */
export function appsOf(units: readonly Unit[]): Map<string, App> {
  const children = groupBy(units, (unit) => unit.parent);
  const apps = new Map<string, App>();
  for (const unit of units) {
    const inner = children.get(unit.id) ?? [];
    const isWrapped = (child: Unit) =>
      !children.has(child.id) && (inner.length === 1 || child.ref.name === unit.ref.name);
    const members: App["units"] = [unit, ...inner.filter(isWrapped)];
    const role = ROLES.find((candidate) => members.some((member) => member.role === candidate)) ?? "other";
    const app = { id: unit.id, units: members, holds: inner.length + 1 - members.length, role };
    // A wrapped unit belongs to its wrapper, whichever comes first.
    if (!apps.has(unit.id)) for (const member of members) apps.set(member.id, app);
  }
  return apps;
}

export function appItem({ id, units, holds, role }: App, column: string): Item {
  const [outer] = units;
  const rank = (unit: Unit) => toneRank(unitMark(unit).tone);
  const worst = units.reduce((most, unit) => (rank(unit) < rank(most) ? unit : most));
  const mark = unitMark(worst);
  const waves = worst.waves.length > 1 ? countOf(worst.waves.length, "wave") : undefined;
  return {
    id,
    column,
    lane: role,
    kind: outer.ref.kind,
    name: outer.ref.name,
    mark: worst.state === "planned" && mark.tone === "idle" ? mark : { ...mark, word: worst.status },
    remark: holds > 0 ? `applies ${unitCount(holds)}` : (outer.ref.cluster ?? waves),
    note: worst.headline.title,
    opens: worst.id,
  };
}

/** An edge between two units. A need names the nodes that meet it. */
export interface UnitEdge extends Edge {
  nodes?: string[];
}

/** The authored order and the needs between units, by their ids. */
export function unitEdges(units: readonly Unit[]): UnitEdge[] {
  const byId = new Map(units.map((unit) => [unit.id, unit]));
  return units.flatMap((unit) => {
    const { id: to, ref, dependsOn = [], uses = [] } = unit;
    const authored = dependsOn.flatMap(({ unit: from, gate }): UnitEdge[] => {
      const name = byId.get(from)?.ref.name;
      const label = `${ref.name} depends on ${name}. ${gate.why}`;
      return name ? [{ from, to, kind: AUTHORED_KINDS[gate.verdict], label }] : [];
    });
    const needs = uses.flatMap(({ unit: from, nodes, verdict }): UnitEdge[] => {
      const provider = byId.get(from);
      if (!provider) return [];
      const { tone } = unitMark(unit);
      const isBroken = tone === "bad" && unit.state !== "planned" && unitMark(provider).tone === "bad";
      const kind = isBroken ? "broken" : NEED_KINDS[verdict];
      return [{ from, to, nodes, kind, label: `${ref.name} needs ${provider.ref.name}.` }];
    });
    return [...authored, ...needs];
  });
}
