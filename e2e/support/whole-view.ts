import type { View } from "@/lib/view/view";

/** All that a View can be asked for, as plain JSON. `units` may name those that it does not list. */
export function everything(view: View, units = view.units().map(({ id }) => id)) {
  const details = units.flatMap((id) => view.detail(id) ?? []);
  const all = {
    head: view.head(),
    ...view.findings(),
    stories: view.stories(),
    units: view.units(),
    details,
    plan: view.plan(),
    resources: view.resources(),
    checks: view.healthChecks(),
    hits: ["a", "e", "o"].map((word) => view.search(word, 1000)),
    manifests: details.flatMap(({ nodes }) => nodes.map((node) => view.manifest(node.unit, node.id))),
  };
  return JSON.parse(JSON.stringify(all));
}
