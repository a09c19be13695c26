import fc from "fast-check";
import { expect, test } from "vitest";
import { STRICT_APPLICATION_SCRIPT } from "@/lib/controllers/argocd/fixes/health-scripts";
import { designs, unitsOf } from "@/e2e/support/order/random-estates";
import { rehearse } from "@/lib/features/rehearsal/rehearse";
import { scriptOf } from "@/lib/features/rehearsal/script";
import { operatorNames } from "@/lib/features/rehearsal/what-if";
import { FLUX_ROOT } from "@/e2e/support/builders/repositories";
import { kustomization } from "@/e2e/support/builders/flux";
import { application, argoSettings } from "@/e2e/support/builders/argocd";
import { inWave, object, yaml } from "@/e2e/support/builders/manifests";
import { repository } from "@/e2e/support/cli/repository";
import { loadEstates, rendererFor } from "@/server/engine/load-estates";
import { scratchFolder } from "@/e2e/support/render/repository";
import { Fixer } from "./fixer";

const RUNS = { seed: 7, numRuns: 30, endOnFailure: true };
/** Longer than Argo CD retries, and within a Deployment's progress deadline. */
const SLOW_MS = 9 * 60_000;
const HEALTH = "resource.customizations.health.argoproj.io_Application";

function filesOf(design) {
  const units = unitsOf(design);
  const isArgo = design.controller === "argocd";
  const definitionOf = ({ name, wave, wait, dependsOn }, index) => {
    const dependency = index > 0 && dependsOn > 0 && dependsOn < index ? [{ name: units[dependsOn].name }] : undefined;
    return isArgo ? inWave(wave, application(name)) : kustomization(name, { wait, dependsOn: dependency });
  };
  const settings = argoSettings(
    design.applicationCheck === "readiness" ? { [HEALTH]: STRICT_APPLICATION_SCRIPT } : undefined,
  );
  const files = isArgo ? { "cluster/settings.yaml": yaml(settings) } : { ...FLUX_ROOT };
  units.forEach((unit, index) => {
    files[`${units[unit.parent]?.name ?? "cluster"}/${unit.name}.yaml`] = yaml(definitionOf(unit, index));
    files[`${unit.name}/objects.yaml`] = yaml(object("v1", "ConfigMap", unit.name, {}, "default"), ...unit.objects);
  });
  return files;
}

const isFault = ({ severity }) => severity !== "note";

test.each(["argocd", "flux"])(
  "%s: what `wavegate fix` has fixed converges, however slow its operators",
  async (controller) => {
    const cacheDir = scratchFolder();
    let fixed = 0;
    await fc.assert(
      fc.asyncProperty(designs(fc.constant(controller)), async (design) => {
        const repo = repository(filesOf(design));
        const source = { repo: repo.folder, offline: true, cacheDir, argocdVersion: design.version };
        const renderer = rendererFor(source);
        const fixer = await Fixer.open(repo.folder, (overlay) => loadEstates({ ...source, overlay }, renderer));
        const faults = fixer.findings().filter(isFault);
        for (const fault of faults) if (fixer.findings().some(({ id }) => id === fault.id)) await fixer.fix(fault);
        if (faults.length === 0 || fixer.findings().some(isFault)) return;

        repo.git(["apply"], fixer.patch());
        const script = scriptOf((await loadEstates(source, renderer))[0]);
        expect(script.report.findings.filter(isFault)).toEqual([]);
        for (const whatIfs of [[], operatorNames(script.structure).map((name) => ({ name, ms: SLOW_MS }))])
          expect(rehearse(script, { whatIfs }).view.units.filter(({ state }) => state !== "converged")).toEqual([]);
        fixed++;
      }),
      RUNS,
    );
    expect(fixed).toBeGreaterThan(RUNS.numRuns / 6);
  },
);
