/* The life of real cert-manager, from its first install to its removal. */
import { cpSync } from "node:fs";
import { join } from "node:path";
import { conditionOf, textsAt } from "@/lib/model/kube";
import { object } from "@/e2e/conformance/estates/objects";
import { mergePatch, pathOf } from "@/e2e/conformance/rig/api";
import { runGit, writeFiles } from "@/e2e/support/git/repository";
import { ALL_WELL, alarmsAmong } from "../expectation";
import { certManagerRuntime } from "../rig/cert-manager";
import { removeFrom, replaceIn } from "../rig/repository";
import type { World } from "../rig/world";
import type { Scenario, Stage } from "../scenario";
import {
  certificate,
  CHALLENGE,
  CHART_FOLDER,
  OPERATOR_FILE,
  PKI_FILE,
  PKI_NAMESPACE,
  release,
  type CertManagerEstate,
} from "./cert-manager-estates";
import { applyByHand, expectWait, flap, setProgressDeadline, untilStatusSays, untilSynced } from "./steps";

const WEBHOOK = "cert-manager-webhook";
const CONTROLLER = "cert-manager-controller";
const WEBHOOK_DEPLOYMENT = object("apps/v1", "Deployment", WEBHOOK, "cert-manager");
const REFUSED = /failed calling webhook/;
/** Timestamps hold whole seconds, and a controller writes its status a little after it acts. */
const CLOCK_SLACK_MS = 10_000;
/** Many times the pause that Argo CD makes between two waves. */
const LATE_CHILD_MS = 25_000;

const unitId = ({ kind, metadata }: CertManagerEstate["pki"]) => `${kind}/${metadata.namespace}/${metadata.name}`;

async function untilIssued(world: World, name: string): Promise<void> {
  const isIssued = async () => {
    const live = await world.find(certificate(name));
    return live && conditionOf(live, "Ready")?.status === "True";
  };
  await world.until(`the certificate ${name} is issued`, isIssued);
  await untilSynced(world);
}

async function pkiIsAt(world: World, number: number): Promise<boolean> {
  return (await world.find(certificate("shop")))?.metadata.annotations?.release === release(number);
}

/** One commit changes cert-manager's inline values, to an image that is not there yet, and the unit after it. */
async function pushRelease(world: World, { valuesFile }: CertManagerEstate, number: number): Promise<void> {
  world.kubelet.unpullable.add(release(number));
  for (const file of [valuesFile, PKI_FILE]) replaceIn(world.repository, file, release(number - 1), release(number));
  await world.push();
}

async function supplyRelease(world: World, number: number): Promise<void> {
  world.kubelet.unpullable.clear();
  await world.until("the new webhook is ready", () => world.kubelet.shows(release(number), "ready"));
  await world.until("pki has the release", () => pkiIsAt(world, number));
  await untilSynced(world);
}

async function applyFix(world: World, { controller }: CertManagerEstate): Promise<void> {
  const { stdout: patch, stderr } = await world.wavegate.run("fix", world.repository);
  if (!patch) throw new Error(`wavegate fix wrote no patch: ${stderr}`);
  runGit(world.repository, ["apply"], patch);
  if (controller === "argocd") await applyByHand(world, "settings");
  await world.push();
  await untilSynced(world);
}

/** Keeps the controller from the operator's unit for a while, as a long queue would, so that its old status stands. */
async function withLateOperator(world: World, { operator }: CertManagerEstate, act: () => Promise<void>) {
  const [collection = ""] = world.driver.collections;
  const { path, value, undo } = world.driver.pause(await world.plane.get(operator));
  const address = pathOf(collection, operator);
  await world.plane.request("PATCH", address, [{ op: "add", path, value }], "application/json-patch+json");
  await act();
  await world.within(LATE_CHILD_MS, () => false);
  await mergePatch(world.plane, address, undo);
}

function install(estate: CertManagerEstate): Stage[] {
  const wentEarly = { rules: ["early-wave"], severity: "error" as const };
  return [
    {
      name: "install-goes-early",
      async act(world) {
        world.kubelet.unpullable.add(WEBHOOK).add(CONTROLLER);
        await applyByHand(world, "bootstrap");
        await untilStatusSays(world, estate.pki, REFUSED);
      },
      says: { findings: [{ ...wentEarly, names: ["cert-manager", "ImagePullBackOff"] }] },
      verify: (world) => expectWait(world, unitId(estate.operator), 1, "cannot pull"),
    },
    {
      name: "install-flaps",
      async act(world) {
        world.kubelet.unpullable.delete(WEBHOOK);
        const dates = (await flap(world, WEBHOOK))
          .filter(({ rule }) => rule === "early-wave")
          .map(({ since }) => since);
        // Flux makes the unit at once, and it has gone only when it applies its first object.
        const went = world.firstWriteOf(estate.controller === "flux" ? PKI_NAMESPACE : estate.pki);
        for (const since of dates) {
          const off = (since ?? 0) - went;
          world.expect(Math.abs(off) < CLOCK_SLACK_MS, `the early wave is dated ${Math.round(off / 1000)} s off`);
        }
      },
      says: {
        findings: [{ ...wentEarly, names: ["cert-manager", "ImagePullBackOff"] }],
        tolerates: ["false-healthy"],
      },
    },
    {
      name: "installed",
      async act(world) {
        world.kubelet.unpullable.clear();
        await untilIssued(world, "shop");
      },
      says: ALL_WELL,
      verify: (world) => expectWait(world, unitId(estate.root), 0),
    },
  ];
}

function upgrade(estate: CertManagerEstate): Stage[] {
  return [
    {
      name: "upgrade-goes-early",
      async act(world) {
        await pushRelease(world, estate, 2);
        await world.until("pki has gone ahead", () => pkiIsAt(world, 2));
        await world.until("the rollout has begun", () => world.kubelet.shows(release(2), "unpullable"));
      },
      says: { findings: [{ rules: ["early-wave"], names: [WEBHOOK] }] },
      verify: (world) => expectWait(world, unitId(estate.operator), 1, WEBHOOK),
    },
    { name: "upgraded", act: (world) => supplyRelease(world, 2), says: ALL_WELL },
    {
      name: "fix-holds-the-upgrade",
      async act(world) {
        await applyFix(world, estate);
        await withLateOperator(world, estate, () => pushRelease(world, estate, 3));
        await world.until("the rollout has begun", () => world.kubelet.shows(release(3), "unpullable"));
        const wentAhead = await world.within(LATE_CHILD_MS, () => pkiIsAt(world, 3));
        world.expect(!wentAhead, "pki went ahead, with the patch of wavegate fix in force");
      },
      says: { underWay: true, tolerates: ["unhealthy"] },
    },
    {
      name: "rollout-fails",
      async act(world) {
        await setProgressDeadline(world, WEBHOOK_DEPLOYMENT, 10);
        await untilStatusSays(world, WEBHOOK_DEPLOYMENT, /ProgressDeadlineExceeded/);
      },
      says: { findings: [{ rules: ["unhealthy", "stuck-sync"], names: [WEBHOOK, "ImagePullBackOff"] }] },
    },
    {
      name: "rollout-mended",
      async act(world) {
        await setProgressDeadline(world, WEBHOOK_DEPLOYMENT, 600);
        await supplyRelease(world, 3);
      },
      says: ALL_WELL,
    },
  ];
}

function outage({ controller, pki }: CertManagerEstate): Stage[] {
  return [
    {
      name: "operator-flaps",
      async act(world) {
        const alarms = await flap(world, WEBHOOK);
        world.expect(!alarms.some(({ rule }) => rule === "early-wave"), "a flap was told as an early wave");
      },
      says: ALL_WELL,
    },
    {
      name: "outage",
      async act(world) {
        world.kubelet.crashing.add(WEBHOOK);
        await world.until("the webhook has crashed", () => world.kubelet.shows(WEBHOOK, "crashing"));
        writeFiles(world.repository, { "pki/certificates.yaml": [certificate("shop"), certificate("blog")] });
        await world.push();
        await untilStatusSays(world, pki, new RegExp(`${REFUSED.source}|DependencyNotReady`));
      },
      says: {
        findings: [{ rules: ["operator-down"], severity: "error", names: [WEBHOOK, "CrashLoopBackOff"] }],
        // Flux asks dependsOn at every revision, so there a gate does open during the outage.
        tolerates: ["false-healthy", ...(controller === "flux" ? ["early-wave"] : [])],
      },
    },
    {
      name: "outage-over",
      async act(world) {
        world.kubelet.crashing.clear();
        await untilIssued(world, "blog");
      },
      says: ALL_WELL,
    },
  ];
}

function deletion({ controller, root, operator }: CertManagerEstate): Stage[] {
  const finalizer = "acme.cert-manager.io/finalizer";
  return [
    {
      name: "operator-removed",
      async act(world) {
        await world.plane.apply([CHALLENGE]);
        const isFinalized = async () =>
          textsAt(await world.find(CHALLENGE), "metadata", "finalizers").includes(finalizer);
        await world.until("cert-manager has put its finalizer on the Challenge", isFinalized);
        removeFrom(world.repository, OPERATOR_FILE);
        if (controller === "flux") replaceIn(world.repository, PKI_FILE, / *dependsOn:\n.*\n/, "");
        await world.push();
        for (const gone of [operator, WEBHOOK_DEPLOYMENT])
          await world.until(`${gone.kind} ${gone.metadata.name} is gone`, async () => !(await world.find(gone)));
      },
      says: { findings: [{ rules: ["operator-down"], names: ["cert-manager", "Certificate"] }] },
    },
    {
      name: "deletion-hangs",
      async act(world) {
        await world.plane.remove([root]);
        await untilStatusSays(world, PKI_NAMESPACE, new RegExp(finalizer));
      },
      says: {
        findings: [{ rules: ["stuck-deletion"], severity: "error", names: [finalizer, "cert-manager"] }],
        tolerates: ["operator-down"],
      },
      async verify(world) {
        const alarms = alarmsAmong(await world.wavegate.findings());
        world.expect(!JSON.stringify(alarms).includes("argocd app sync"), "a sync is offered for a deletion");
      },
    },
  ];
}

export function certManagerScenario(estate: CertManagerEstate): Scenario {
  return {
    name: `${estate.controller}-cert-manager`,
    controller: estate.controller,
    programs: "CERT_MANAGER",
    setup: (programs) => ({
      runtime: certManagerRuntime(programs),
      writeRepository(folder) {
        writeFiles(folder, estate.files);
        cpSync(join(programs, "chart"), join(folder, CHART_FOLDER), { recursive: true });
      },
    }),
    stages: [install, upgrade, outage, deletion].flatMap((stagesOf) => stagesOf(estate)),
  };
}
