/* The stand-in for every operator's webhook, and the suite's own, by which it makes a unit or an apply slow. */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import type { KubeObject } from "@/lib/model/kube";
import { object, PORTS } from "../estates/objects";

export interface AdmissionHandlers {
  isServing(planId: string, api: string): boolean;
  /** Gives a JSON patch, when it is time to let the object in. */
  admit(created: KubeObject): Promise<object[]>;
}

const slowed = (group: string, ...resources: string[]) => ({
  apiGroups: [group],
  apiVersions: ["*"],
  operations: ["CREATE"],
  resources,
});

export const SLOWING_WEBHOOK = object(
  "admissionregistration.k8s.io/v1",
  "MutatingWebhookConfiguration",
  "slow",
  undefined,
  {
    webhooks: [
      {
        name: "slow.conformance.test",
        clientConfig: { url: `https://127.0.0.1:${PORTS.admission}/admit` },
        admissionReviewVersions: ["v1"],
        sideEffects: "None",
        timeoutSeconds: 30,
        matchConditions: [{ name: "real", expression: "!request.dryRun" }],
        rules: [
          slowed("", "namespaces", "configmaps"),
          slowed("apps", "deployments"),
          slowed("apiextensions.k8s.io", "customresourcedefinitions"),
          slowed("operators.coreos.com", "subscriptions"),
          slowed("argoproj.io", "applications"),
          slowed("kustomize.toolkit.fluxcd.io", "kustomizations"),
          slowed("helm.toolkit.fluxcd.io", "helmreleases"),
        ],
      },
    ],
  },
);

export async function startAdmission(folder: string, planIds: readonly string[], handlers: AdmissionHandlers) {
  const [certFile, keyFile] = [join(folder, "admission.crt"), join(folder, "admission.key")];
  const names = ["IP:127.0.0.1", ...planIds.map((id) => `DNS:*.${id}.svc`)];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=admission".split(" ");
  execFileSync(
    "openssl",
    [...request, "-addext", `subjectAltName=${names.join()}`, "-out", certFile, "-keyout", keyFile],
    {
      stdio: "pipe",
    },
  );
  const server = createServer({ cert: readFileSync(certFile), key: readFileSync(keyFile) }, (request, response) => {
    const [, action, planId = "", api = ""] = (request.url ?? "").split(/[/?]/);
    if (action === "validate" && !handlers.isServing(planId, api)) return void response.writeHead(503).end();
    const answer = async () => {
      const { request: review, ...head } = (await json(request)) as { request: { uid: string; object: KubeObject } };
      const changes = action === "admit" ? await handlers.admit(review.object) : [];
      const patch = changes.length > 0 && { patchType: "JSONPatch", patch: btoa(JSON.stringify(changes)) };
      response.setHeader("content-type", "application/json");
      response.end(JSON.stringify({ ...head, response: { uid: review.uid, allowed: true, ...patch } }));
    };
    answer().catch(() => response.destroy());
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(PORTS.admission, "127.0.0.1"), "listening");
  return { certFile, stop: () => server.close().closeAllConnections() };
}
