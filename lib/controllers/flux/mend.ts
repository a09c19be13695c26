import { fieldsAt } from "@/lib/model/kube";
import type { Lifecycle } from "@/lib/model/lifecycle";
import { say } from "@/lib/model/message";
import { lineageOf } from "@/lib/model/unit-tree";
import { isRelease } from "./disposal";
import { releaseNameOf } from "./release";

export const mend: Lifecycle["mend"] = (fault) => {
  if (fault.reason === "reinstall") {
    const { unit, next } = fault;
    const title = say`Keep the release name that ${next.ref} has now.`;
    return [{ title, target: next, path: ["spec", "releaseName"], value: releaseNameOf(unit.definition) }];
  }
  if (fault.reason === "goes-first") return [];
  const { unit } = fault.resource;
  if (fault.reason === "stale-crd" && isRelease(unit)) {
    const title = say`Let ${unit.ref} update its CRDs on an upgrade.`;
    return [{ title, target: unit, path: ["spec", "upgrade", "crds"], value: "CreateReplace" }];
  }
  // The key's Secret is looked up in the Kustomization's own namespace.
  const model = lineageOf(unit).find(
    ({ ref, definition }) => ref.namespace === unit.ref.namespace && fieldsAt(definition, "spec", "decryption"),
  );
  if (fault.reason !== "not-decrypted" || !model) return [];
  return [
    {
      title: say`Let ${unit.ref} decrypt as ${model.ref} does.`,
      caution: say`Wavegate cannot tell whether that key opens the Secret.`,
      target: unit,
      path: ["spec", "decryption"],
      value: fieldsAt(model.definition, "spec", "decryption"),
    },
  ];
};
