import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { loadAll } from "js-yaml";

export const CHART = fileURLToPath(new URL("../../../deploy/chart", import.meta.url));

/** The objects of a release. A refusal throws with Helm's words. */
export function renderChart(values, { release = "wavegate", namespace = "wavegate" } = {}) {
  const input = JSON.stringify({ image: { repository: "wavegate" }, ...values });
  const args = ["template", release, CHART, "--namespace", namespace, "--values", "-"];
  return loadAll(execFileSync("helm", args, { input, encoding: "utf8", stdio: "pipe" })).filter(Boolean);
}

export const ofKind = (objects, kind) => objects.find((object) => object.kind === kind);

export const podOf = (objects) => ofKind(objects, "Deployment").spec.template.spec;
