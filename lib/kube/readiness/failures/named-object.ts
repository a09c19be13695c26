import type { Ref } from "@/lib/model/ref";

/** How the API server, kubectl and Helm name the object that an error is about. */
const NAMINGS = [
  /\b(?<kind>[A-Z]\w+)(?:\.(?<group>[a-z0-9.-]+))? "(?<name>[^"]+)" is invalid/,
  /\b(?<kind>[A-Z]\w+) "(?<name>[^"]+)" in namespace "(?<namespace>[^"]*)" exists/,
  /cannot patch "(?<name>[^"]+)" with kind (?<kind>\w+)/,
  /for resource (?<kind>[A-Z]\w+)\/(?<name>[^\s:]+)/,
];

export type NamedObject = Pick<Ref, "kind" | "name"> & Partial<Ref> & { isQualified: boolean };

export function objectNamedIn(error = ""): NamedObject | undefined {
  const { kind, name, group, namespace } = NAMINGS.map((naming) => naming.exec(error)?.groups).find(Boolean) ?? {};
  if (!kind || !name) return undefined;
  // Flux puts `Kind/namespace/name` before the API server's words.
  const path = error
    .split(" ")
    .find((word) => word.startsWith(`${kind}/`) && word.endsWith(`/${name}`))
    ?.split("/");
  const inPath = path?.length === 3 ? path[1] : undefined;
  return { kind, name, group, namespace: namespace || inPath, isQualified: error.includes(`"${name}" is invalid`) };
}
