import type { BootstrapSupply } from "./bootstrap";
import { yamlScalar } from "@/lib/base/yaml/scalar";

/** The item of `providers` in `wavegate.yaml` that declares a supply, as one line of YAML. */
export function providerEntry(supply: BootstrapSupply): string {
  if ("apiGroup" in supply) return `apiGroups: [${yamlScalar(supply.apiGroup)}]`;
  const { kind, namespace, name } = supply.object;
  return `objects: [{ kind: ${kind}, ${namespace ? `namespace: ${yamlScalar(namespace)}, ` : ""}name: ${yamlScalar(name)} }]`;
}
