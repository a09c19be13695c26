/* The suites build no program. Environment variables name them. */
import { resolve } from "node:path";
import type { ControllerName } from "@/lib/model/unit";
import { argoDriver } from "./argocd";
import type { Driver } from "./driver";
import { fluxDriver } from "./flux";

/** Gives the path in `WAVEGATE_name`, or says that what needs it is skipped. */
export function handed(name: string): string | undefined {
  const path = process.env[`WAVEGATE_${name}`];
  if (!path) console.log(`SKIPPED what needs WAVEGATE_${name}. See docs/conformance.md.`);
  return path && resolve(path);
}

export function driverOf(controller: ControllerName): Driver | undefined {
  if (controller === "argocd") {
    const binary = handed("ARGOCD_BINARY");
    return binary ? argoDriver(binary) : undefined;
  }
  const [binaries, crds] = [handed("FLUX_BINARIES"), handed("FLUX_CRDS")];
  return binaries && crds ? fluxDriver(binaries, crds) : undefined;
}
