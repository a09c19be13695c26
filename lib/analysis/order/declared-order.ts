import { byIdentity } from "@/lib/base/collections";
import type { Dependency, Resource, Unit } from "@/lib/model/unit";
import { holdersOf, lineageOf } from "@/lib/model/unit-tree";

/** An order that the author wrote down, with waves or `dependsOn`. */
export interface DeclaredOrder {
  providerFirst: boolean;
  /** The two that the order is between: the provider and the consumer, or units around them. */
  earlier: Resource | undefined;
  later: Resource | undefined;
  /** From the gate down to the provider: each one's check must be strict for the gate to hold. */
  links: Resource[];
  dependency?: Dependency;
}

/** The units that one depends on, however remotely, each with the entry that names it. */
const dependenciesOf = byIdentity((unit: Unit) => {
  const found = new Map<Unit, Dependency>();
  const queue = [unit];
  for (const current of queue)
    for (const dependency of current.dependsOn)
      if (dependency.unit && !found.has(dependency.unit)) {
        found.set(dependency.unit, dependency);
        queue.push(dependency.unit);
      }
  return found;
});

/** The unit that a resource is or lies in, and those around it. */
const unitsAround = (resource: Resource) => lineageOf(resource.child ?? resource.unit);

function byDependsOn(first: Resource, second: Resource) {
  const around = unitsAround(second);
  for (const dependent of around)
    for (const unit of dependent.dependsOn.length > 0 ? unitsAround(first) : []) {
      // A dependsOn on a unit around both orders nothing inside it.
      if (around.includes(unit)) continue;
      const dependency = dependenciesOf(dependent).get(unit);
      if (dependency) return { unit, dependent, dependency };
    }
  return undefined;
}

export function declaredOrder(provider: Resource, consumer: Resource): DeclaredOrder | undefined {
  const providerSide = holdersOf(provider);
  const consumerSide = holdersOf(consumer);
  const forward = byDependsOn(provider, consumer);
  if (forward) {
    const links = providerSide.slice(0, providerSide.findIndex((holder) => holder.unit === forward.unit) + 1).reverse();
    return {
      providerFirst: true,
      earlier: forward.unit.self,
      later: forward.dependent.self,
      links,
      dependency: forward.dependency,
    };
  }
  for (const [depth, holder] of providerSide.entries()) {
    const peer = consumerSide.find((candidate) => candidate.unit === holder.unit);
    if (!peer) continue;
    if (holder.wave.step < peer.wave.step)
      return { providerFirst: true, earlier: holder, later: peer, links: providerSide.slice(0, depth + 1).reverse() };
    if (holder.wave.step > peer.wave.step) return { providerFirst: false, earlier: peer, later: holder, links: [] };
    break;
  }
  const backward = byDependsOn(consumer, provider);
  return (
    backward && {
      providerFirst: false,
      earlier: backward.unit.self,
      later: backward.dependent.self,
      links: [],
      dependency: backward.dependency,
    }
  );
}

/** The first check on the way down to the provider that lets the gate open too soon. */
export function weakLinkOf({ links }: DeclaredOrder): Resource | undefined {
  return (
    links.find(({ check }) => check.proves !== "readiness") ?? links.find(({ outsideUnitHealth }) => outsideUnitHealth)
  );
}
