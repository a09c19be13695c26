import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { defaultArgoSettings } from "@/lib/controllers/argocd/settings/defaults";
import { DEFAULT_CONFIG } from "@/lib/model/config";
import type { KubeObject } from "@/lib/model/kube";
import { HOME_CLUSTER, kindKeyOf, refOf, unitId } from "@/lib/model/ref";
import { Analysis } from "@/server/engine/analysis";
import { judgeAndRedact } from "@/server/sources/cluster/judge-and-redact";
import { ClusterStore } from "@/server/sources/cluster/store";
import type { Row } from "./row";
import { statusChange, targetsOf, withMovedWave, withNewImage, type Targets } from "./scale-changes";
import { COMPANY, scaleEstate } from "./scale-estate";

/** The engine analyses about this often while statuses change. */
const PASSES_PER_SECOND = 8;
const CHANGES_PER_PASS = 200 / PASSES_PER_SECOND;

/** The engine's analysis over a store that is filled by hand, asked for all that an open page and the history ask. */
function startAnalysis() {
  const store = new ClusterStore("bench", () => {});
  const put = (object: KubeObject) => store.put(kindKeyOf(object), judgeAndRedact(object, undefined));
  for (const object of scaleEstate(COMPANY)) {
    put(object);
    store.setCoverage(kindKeyOf(object), { state: "listed" });
  }
  const analysis = new Analysis();
  const settings = { argocd: defaultArgoSettings(), config: DEFAULT_CONFIG };
  const targets = targetsOf([...store.state(HOME_CLUSTER).kinds.keys()].flatMap((kind) => store.objects(kind)));
  const open = unitId(refOf(targets.pick("Application", 1)));
  /** Milliseconds of CPU, which a busy machine distorts less than the clock. */
  function pass(changed: readonly KubeObject[]): number {
    changed.forEach(put);
    const before = process.cpuUsage();
    const clusters = new Map([[HOME_CLUSTER, store.state(HOME_CLUSTER)]]);
    const { report } = analysis.next({ ...settings, clusters, now: Date.now() }, true);
    void [report.units(), report.stories(), report.plan(), report.healthChecks(), report.detail(open)];
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  }
  return { pass, targets };
}

function liveMegabytes(): number {
  setFlagsFromString("--expose-gc");
  (runInNewContext("gc") as () => void)();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

const mean = (count: number, measure: (index: number) => number) =>
  Array.from({ length: count }, (_, index) => measure(index)).reduce((sum, value) => sum + value) / count;

const statusChanges = (targets: Targets, pass: number) =>
  Array.from({ length: CHANGES_PER_PASS }, (_, at) => statusChange(targets, pass * CHANGES_PER_PASS + at));

/** The analysis alone, in this process, with no API server. */
export function benchAnalysis(): Row[] {
  const { pass, targets } = startAnalysis();
  const first = pass([]);
  mean(40, (count) => pass(statusChanges(targets, count)));
  const statuses = mean(100, (count) => pass(statusChanges(targets, 40 + count)));
  const image = mean(5, (count) => pass([withNewImage(targets.pick("Deployment", count))]));
  const moved = (pool: "Application" | "operator" | "parent") =>
    mean(4, (count) => pass([withMovedWave(targets.pick(pool, count), 3 + count)]));
  const before = liveMegabytes();
  return [
    { name: "The first analysis, CPU", value: first, unit: "ms" },
    { name: "200 status changes a second", value: (statuses * PASSES_PER_SECOND) / 1000, target: 0.2, unit: "cores" },
    { name: "A new image tag, CPU", value: image, target: 50, unit: "ms" },
    { name: "A moved wave in an Application, CPU", value: moved("Application"), target: 1000, unit: "ms" },
    { name: "A moved wave in an operator's Application, CPU", value: moved("operator"), target: 1000, unit: "ms" },
    { name: "A moved wave in an app of apps, CPU", value: moved("parent"), target: 1000, unit: "ms" },
    { name: "Live heap before the moves", value: before, unit: "MB" },
    { name: "Live heap after the moves", value: liveMegabytes(), unit: "MB" },
  ];
}
