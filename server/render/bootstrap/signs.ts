import type { BootstrapSign } from "@/lib/model/bootstrap";
import type { Scan } from "../roots/scan";

/** The objects in files that no unit reaches, where a person or a script may apply them. */
export function unreachedManifests(scan: Scan, isReached: (file: string) => boolean): BootstrapSign[] {
  return scan.files
    .filter((file) => file.includes("bootstrap") && !isReached(file))
    .flatMap((file) => scan.parsed(file).manifests)
    .flatMap(({ object: { kind, metadata }, source }) =>
      source ? [{ kind, name: metadata.name, namespace: metadata.namespace, source }] : [],
    );
}
