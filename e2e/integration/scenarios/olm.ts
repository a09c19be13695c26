/* The life of an operator that real OLM installs from a Subscription, under Argo CD. */
import { DEFAULT_CONFIG } from "@/lib/model/config";
import { textAt } from "@/lib/model/kube";
import { SETTINGS_FILE } from "@/e2e/conformance/estates/argocd-files";
import { object, OLM_API } from "@/e2e/conformance/estates/objects";
import { writeFiles } from "@/e2e/support/git/repository";
import { ALL_WELL } from "../expectation";
import { CHANNEL } from "../rig/catalog";
import { startOlm } from "../rig/olm";
import { replaceIn } from "../rig/repository";
import type { World } from "../rig/world";
import type { Scenario, Stage } from "../scenario";
import {
  application,
  applyByHand,
  ARGOCD_SETTINGS,
  expectWait,
  flap,
  inWave,
  setProgressDeadline,
  untilStatusSays,
  untilSynced,
} from "./steps";
import { catalogOf, csvName, FINALIZER, imageAt, PACKAGE, WIDGET_API, widgetsRuntime } from "./widgets-operator";

const NAMESPACE = "widgets";
const [OLD, NEW] = ["1.0.0", "1.1.0"];
/** The ports are fixed, since manifests name them. The suite has a network of its own, where every port is free. */
const OLD_CATALOG = catalogOf(50051, OLD);
const NEW_CATALOG = catalogOf(50052, OLD, NEW);
const OPERATOR_FILE = "widgets/operator.yaml";

const APPLICATION = application("widgets", NAMESPACE, { path: "widgets" });
const WIDGET = object(`${WIDGET_API.group}/v1`, WIDGET_API.kind, "first", NAMESPACE, { spec: { size: 1 } });
const DEPLOYMENT = object("apps/v1", "Deployment", PACKAGE, NAMESPACE);
const csvAt = (version: string) => object(OLM_API, "ClusterServiceVersion", csvName(version), NAMESPACE);

const catalogSource = object(OLM_API, "CatalogSource", "catalog", NAMESPACE, {
  spec: { sourceType: "grpc", address: `127.0.0.1:${OLD_CATALOG.port}` },
});
const operatorGroup = object("operators.coreos.com/v1", "OperatorGroup", "widgets", NAMESPACE, {
  spec: { targetNamespaces: [NAMESPACE] },
});
const subscription = object(OLM_API, "Subscription", PACKAGE, NAMESPACE, {
  spec: { name: PACKAGE, channel: CHANNEL, source: "catalog", sourceNamespace: NAMESPACE },
});

const FILES = {
  [SETTINGS_FILE]: ARGOCD_SETTINGS,
  "bootstrap/root.yaml": APPLICATION,
  [OPERATOR_FILE]: [inWave(-1, catalogSource), inWave(-1, operatorGroup), subscription],
  "widgets/widget.yaml": inWave(1, WIDGET, "SkipDryRunOnMissingResource=true"),
};

async function untilServing(world: World, version: string): Promise<void> {
  const phase = async () => textAt(await world.find(csvAt(version)), "status", "phase");
  await world.until(`${csvName(version)} has succeeded`, async () => (await phase()) === "Succeeded");
  await untilStatusSays(world, WIDGET, /Ready/);
  await untilSynced(world);
}

const STAGES: Stage[] = [
  {
    name: "install-goes-early",
    async act(world) {
      world.kubelet.unpullable.add(imageAt(OLD));
      await applyByHand(world, "bootstrap");
      await world.until("the Widget has gone ahead", () => world.find(WIDGET));
      await world.until("OLM has made the Pod", () => world.kubelet.shows(imageAt(OLD), "unpullable"));
    },
    says: {
      findings: [{ rules: ["early-wave"], severity: "error", names: ["Subscription", "ImagePullBackOff"] }],
      tolerates: ["false-healthy"],
    },
    verify: (world) => expectWait(world, "widgets", 1, "cannot pull"),
  },
  {
    name: "installed",
    async act(world) {
      world.kubelet.unpullable.clear();
      await untilServing(world, OLD);
    },
    says: ALL_WELL,
    verify: (world) => expectWait(world, "widgets", 0),
  },
  {
    name: "upgrade-fails",
    async act(world) {
      world.kubelet.unpullable.add(imageAt(NEW));
      replaceIn(world.repository, OPERATOR_FILE, String(OLD_CATALOG.port), String(NEW_CATALOG.port));
      await world.push();
      await world.until("the rollout has begun", () => world.kubelet.shows(imageAt(NEW), "unpullable"));
      await setProgressDeadline(world, DEPLOYMENT, 10);
      await untilStatusSays(world, csvAt(NEW), /"phase":"Failed"/);
      world.expect(await world.kubelet.shows(imageAt(OLD), "ready"), "the old version no longer serves");
    },
    says: { findings: [{ rules: ["operator-stuck", "unhealthy"], names: [csvName(NEW)] }] },
  },
  {
    name: "upgraded",
    async act(world) {
      await setProgressDeadline(world, DEPLOYMENT, 600);
      world.kubelet.unpullable.clear();
      await untilServing(world, NEW);
    },
    says: ALL_WELL,
  },
  {
    name: "operator-flaps",
    async act(world) {
      const alarms = await flap(world, PACKAGE);
      const wrong = alarms.find(({ rule }) => rule === "early-wave" || rule === "operator-stuck");
      world.expect(!wrong, `a flap was told as ${wrong?.rule}: ${wrong?.message}`);
      await untilServing(world, NEW);
    },
    says: ALL_WELL,
  },
  {
    name: "outage",
    async act(world) {
      world.kubelet.crashing.add(PACKAGE);
      await world.until("the operator has crashed", () => world.kubelet.shows(PACKAGE, "crashing"));
    },
    says: {
      findings: [{ rules: ["operator-down"], severity: "error", names: [PACKAGE, "CrashLoopBackOff"] }],
      tolerates: ["false-healthy"],
    },
  },
  {
    name: "deletion-hangs",
    async act(world) {
      await world.plane.remove([APPLICATION]);
      await world.until("the Widget is deleted", async () => (await world.find(WIDGET))?.metadata.deletionTimestamp);
      // An operator that only crashes may yet clear its finalizer, so Wavegate gives it the usual time.
      await world.within(DEFAULT_CONFIG.stuckAfterSeconds * 1000, () => false);
    },
    says: {
      findings: [{ rules: ["stuck-deletion"], severity: "error", names: [FINALIZER, PACKAGE] }],
      tolerates: ["operator-down", "false-healthy"],
    },
    async verify(world) {
      world.kubelet.crashing.clear();
      await world.until("the Application is gone", async () => !(await world.find(APPLICATION)));
      const isOver = async () => (await world.wavegate.findings()).every(({ rule }) => rule !== "stuck-deletion");
      world.expect(await world.within(30_000, isOver), "a deletion that has ended is still called stuck");
    },
  },
];

export const OLM_SCENARIO: Scenario = {
  name: "argocd-olm",
  controller: "argocd",
  programs: "OLM",
  setup: (programs) => ({
    runtime: widgetsRuntime,
    writeRepository: (folder) => void writeFiles(folder, FILES),
    startOthers: (site) => startOlm(programs, site, [OLD_CATALOG, NEW_CATALOG]),
  }),
  stages: STAGES,
};
