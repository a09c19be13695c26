import { definitionAt, type Definition, type FluxContext } from "./definitions";
import { dependsOnOf } from "./spec";

/** By unit id: the length of its longest `dependsOn` chain. The edge that closes a cycle does not count. */
export function depthsOf(context: FluxContext): Map<string, number> {
  const depths = new Map<string, number>();
  const entered = new Set<Definition>();
  const dependenciesOf = ({ object, ref }: Definition) =>
    dependsOnOf(object, ref).flatMap((entry) => definitionAt(context, entry.ref) ?? []);
  const stack = [...context.definitions.values()].reverse();
  for (let unit = stack.pop(); unit; unit = stack.pop()) {
    if (depths.has(unit.id)) continue;
    const dependencies = dependenciesOf(unit);
    if (entered.has(unit)) {
      depths.set(unit.id, Math.max(-1, ...dependencies.map(({ id }) => depths.get(id) ?? -1)) + 1);
      continue;
    }
    entered.add(unit);
    stack.push(unit, ...dependencies.filter((dependency) => !entered.has(dependency)));
  }
  return depths;
}
