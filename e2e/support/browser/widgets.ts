import { readFileSync } from "node:fs";
import { synced } from "@/server/features/demo/objects/application";
import { startControlPlane, until } from "../cluster/control-plane";
import { condition, crd, endpointSlice, namespace, object, pod, webhookServer } from "../cluster/objects";
import { createRepository } from "./repository";
import { inWave } from "@/e2e/support/builders/manifests";
import { application } from "@/e2e/support/builders/argocd";

const GROUP = "widgets.example.com";
const at = Date.now() - 300_000;
const operator = { name: "widget-operator", namespace: "widgets", at };
const widget = object(`${GROUP}/v1`, "Widget", { ...operator, name: "first" }, { spec: { size: 1 } });

const settings = object(
  "v1",
  "ConfigMap",
  { name: "argocd-cm", namespace: "argocd", at, labels: { "app.kubernetes.io/part-of": "argocd" } },
  {
    data: { "resource.customizations.health.apps_Deployment": 'return { status = "Healthy" }' },
  },
);

/** On a real API server, the Application `widgets` waits in wave 0, whose operator cannot pull its image. */
export async function startWidgets() {
  const plane = await startControlPlane();

  /** The operator's wave. An override of the Deployment check, as teams write to silence it, lets Argo CD pass it. */
  function waveZero(readyAt?: number) {
    const { configuration, service, deployment } = webhookServer({ ...operator, readyAt }, GROUP);
    // The API server reads the authority's certificate before it looks for endpoints.
    configuration.webhooks[0].clientConfig.caBundle = readFileSync(plane.caFile, "base64");
    return [namespace("widgets", at), crd(`${GROUP}/v1`, "Widget", "widgets", at), service, deployment, configuration];
  }

  function sync(readyAt: number | undefined, progress: object) {
    const waves = [
      [0, waveZero(readyAt)],
      [1, [widget]],
    ];
    return synced({ name: "widgets", path: "widgets", namespace: "widgets", startedAt: at, waves, ...progress });
  }

  await plane.installCrds([{ apiVersion: "argoproj.io/v1alpha1", kind: "Application" }]);
  const repository = createRepository();
  repository.save("apps/widgets.yaml", [application("widgets", "widgets")]);
  repository.save("widgets/operator.yaml", waveZero());
  repository.save("widgets/widget.yaml", [inWave(1, widget)]);
  repository.commit("Add widgets");
  const account = object("v1", "ServiceAccount", { ...operator, name: "default" });
  await plane.apply([namespace("argocd", at), settings, ...sync(undefined, { halt: { wave: 0 } }), account]);
  await plane.apply([pod(operator, "ImagePullBackOff", "Back-off pulling image")]);

  return {
    plane,
    serve: ["serve", repository.folder, "--offline", "--kubeconfig", plane.kubeconfig],

    /** Wave 1 is refused in the API server's own words, which it returns. With no endpoints, that dials nothing. */
    async runAhead() {
      const tryOut = () => plane.request("POST", `/apis/${GROUP}/v1/namespaces/widgets/widgets?dryRun=All`, widget);
      const refusal = await until("the webhook to refuse", async () => {
        const { status, body } = await tryOut();
        return status >= 300 && String(body.message);
      });
      const halt = { wave: 1, refusal, refusedAt: Date.now(), retryAt: Date.now() + 30_000 };
      await plane.apply(sync(undefined, { halt, retryCount: 1, health: "Missing" }).slice(0, 1));
      return refusal;
    },

    /** Nothing here could answer the webhook, so the Widget goes in while it is away and before it has endpoints. */
    async recover() {
      const readyAt = Date.now();
      await plane.remove([waveZero().at(-1)]);
      const ready = { ...widget, status: { conditions: [condition("Ready", true, "Reconciled", readyAt)] } };
      await until("the Widget to be accepted", () => plane.apply([ready]).catch(() => undefined));
      const [finished, ...applied] = sync(readyAt, { finishedAt: readyAt, retryCount: 1 });
      const running = { ...operator, readyAt };
      await plane.apply([
        pod(running),
        ...applied.filter(({ kind }) => kind !== "Widget"),
        endpointSlice(running),
        finished,
      ]);
    },

    async stop() {
      await plane.stop();
      repository.remove();
    },
  };
}
