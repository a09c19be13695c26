import { readFileSync } from "node:fs";
import { startControlPlane, until } from "@/server/testing/control-plane";
import { synced } from "@/server/demo/objects/application";
import { condition, crd, endpointSlice, namespace, object, pod, webhookServer } from "@/server/testing/objects";
import { application, createRepository, inWave } from "./testing/repository";
import { answer, card, expect, graph, inspector, test, wavesOf } from "./testing/test";
import { startWavegate } from "./testing/wavegate";

const GROUP = "widgets.example.com";
const at = Date.now() - 300_000;
const operator = { name: "widget-operator", namespace: "widgets", at };
const widget = object(`${GROUP}/v1`, "Widget", { ...operator, name: "first" }, { spec: { size: 1 } });

let plane, repository, server;

/** The operator's wave. An override of the Deployment check, as teams write to silence it, lets Argo CD pass it. */
function waveZero(readyAt?: number) {
  const { configuration, service, deployment } = webhookServer({ ...operator, readyAt }, GROUP);
  // The API server reads the authority's certificate before it looks for endpoints.
  configuration.webhooks[0].clientConfig.caBundle = readFileSync(plane.caFile, "base64");
  return [namespace("widgets", at), crd(`${GROUP}/v1`, "Widget", "widgets", at), service, deployment, configuration];
}

const settings = object(
  "v1",
  "ConfigMap",
  { name: "argocd-cm", namespace: "argocd", at, labels: { "app.kubernetes.io/part-of": "argocd" } },
  {
    data: { "resource.customizations.health.apps_Deployment": 'return { status = "Healthy" }' },
  },
);

function sync(readyAt: number | undefined, progress: object) {
  const waves = [
    [0, waveZero(readyAt)],
    [1, [widget]],
  ];
  return synced({ name: "widgets", path: "widgets", namespace: "widgets", startedAt: at, waves, ...progress });
}

test.beforeAll(async () => {
  plane = await startControlPlane();
  await plane.installCrds([{ apiVersion: "argoproj.io/v1alpha1", kind: "Application" }]);
  repository = createRepository();
  repository.save("apps/widgets.yaml", [application("widgets", "widgets")]);
  repository.save("widgets/operator.yaml", waveZero());
  repository.save("widgets/widget.yaml", [inWave(1, widget)]);
  repository.commit("Add widgets");
  const account = object("v1", "ServiceAccount", { ...operator, name: "default" });
  await plane.apply([namespace("argocd", at), settings, ...sync(undefined, { halt: { wave: 0 } }), account]);
  await plane.apply([pod(operator, "ImagePullBackOff", "Back-off pulling image")]);
  server = await startWavegate(["serve", repository.folder, "--offline", "--kubeconfig", plane.kubeconfig]);
});

test.afterAll(async () => {
  await server?.stop();
  await plane?.stop();
  repository?.remove();
});

/** The API server's own words, once it has learned of the webhook. With no endpoints, it dials nothing. */
function refusal() {
  const tryOut = () => plane.request("POST", `/apis/${GROUP}/v1/namespaces/widgets/widgets?dryRun=All`, widget);
  return until("the webhook to refuse", async () => {
    const { status, body } = await tryOut();
    return status >= 300 && String(body.message);
  });
}

test("a wave that runs ahead of its operator lights up, clears, and Wavegate only reads", async ({ page }) => {
  let loads = 0;
  page.on("load", () => loads++);
  await page.goto(wavesOf(server, "widgets"));
  await expect(card(page, /^Deployment widget-operator/)).toBeVisible();
  const ranAhead = graph(page).locator("[data-ran-ahead]");
  await expect(ranAhead).toHaveCount(0);
  const waveOne = () => graph(page).getByText("Wave 1", { exact: true }).boundingBox();
  const placeBefore = await waveOne();

  const message = await refusal();
  expect(message).toContain("no endpoints available");
  await expect(plane.apply([widget])).rejects.toThrow("failed calling webhook");
  const halt = { wave: 1, refusal: message, refusedAt: Date.now(), retryAt: Date.now() + 30_000 };
  await plane.apply(sync(undefined, { halt, retryCount: 1, health: "Missing" }).slice(0, 1));

  await expect(ranAhead).toContainText("Wave 1");
  await expect(answer(page)).toContainText(/Wave 1 went ahead.*widget-operator/);
  await expect(graph(page).locator("[data-cause]")).toHaveAccessibleName(
    /widget-operator: believed Healthy, actually not ready/,
  );
  await expect(card(page, "Widget first: refused")).toBeVisible();
  await expect(inspector(page)).toContainText("ImagePullBackOff");
  expect((await waveOne()).x).toBe(placeBefore.x);

  // Nothing here could answer the webhook, so the Widget goes in while it is away and before it has endpoints.
  const readyAt = Date.now();
  await plane.remove([waveZero().at(-1)]);
  const ready = { ...widget, status: { conditions: [condition("Ready", true, "Reconciled", readyAt)] } };
  await until("the Widget to be accepted", () => plane.apply([ready]).catch(() => undefined));
  const [finished, ...applied] = sync(readyAt, { finishedAt: readyAt });
  const running = { ...operator, readyAt };
  await plane.apply([
    pod(running),
    ...applied.filter(({ kind }) => kind !== "Widget"),
    endpointSlice(running),
    finished,
  ]);

  await expect(ranAhead).toHaveCount(0);
  await expect(card(page, "Deployment widget-operator: ready")).toBeVisible();
  await expect(card(page, "Widget first: ready")).toBeVisible();
  await expect(answer(page)).toHaveAttribute("data-tone", "ok");
  expect(loads).toBe(1);

  const requests = plane.audit();
  expect(new Set(requests.map(({ verb }) => verb))).toEqual(new Set(["get", "list", "watch"]));
  expect(requests.filter(({ resource }) => resource === "secrets")).toEqual([]);
});
