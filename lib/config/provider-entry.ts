import type { BootstrapSupply } from "../model/bootstrap";

/** The item of `providers` in `wavegate.yaml` that declares a supply, as one line of YAML. */
export function providerEntry(supply: BootstrapSupply): string {
  if ("apiGroup" in supply) return `apiGroups: [${supply.apiGroup}]`;
  const { kind, namespace, name } = supply.object;
  return `objects: [{ kind: ${kind}, ${namespace ? `namespace: ${namespace}, ` : ""}name: ${name} }]`;
}
