import type { KubeObject } from "@/lib/model/kube";
import type { Clock } from "./clock";
import { synced } from "./objects/application";
import { condition, crd, namespace, object, warning } from "./objects/object";
import { csv, installedStatus, installPlan, operatorGroup, ownedBy, subscription, type Phase } from "./objects/olm";
import { deployment, endpointSlice, imageOf, pod, service, validatingWebhook } from "./objects/workloads";

/** When things happen, in seconds of the loop. */
const WHEN = {
  syncStarts: -165,
  subscribed: -161,
  csvAppears: -146,
  firstRefusal: -135,
  controllerReady: -125,
  imagePulled: 92,
  webhookReady: 102,
  csvSucceeds: 104,
  waveOneApplied: 120,
  issuerReady: 124,
  certificatesReady: 130,
  waveTwoApplied: 132,
  gatewayReady: 140,
};
const RETRY_EVERY = 51;

export const TLS_CUES = [...Object.values(WHEN), ...[1, 2, 3, 4].map((n) => WHEN.firstRefusal + n * RETRY_EVERY)];

const NAMESPACE = "cert-manager";
const CSV = "cert-manager.v1.16.2";
const PLAN = "install-7xk2p";
const HOOK = "webhook.cert-manager.io";
const SERVICE = "cert-manager-webhook-service";
const REFUSAL =
  `Internal error occurred: failed calling webhook "${HOOK}": failed to call webhook: ` +
  `Post "https://${SERVICE}.${NAMESPACE}.svc:443/validate?timeout=10s": no endpoints available for service "${SERVICE}"`;

/** cert-manager through OLM: its webhook cannot pull its image, Argo CD goes on regardless, and then it recovers. */
export function tlsStory(clock: Clock): KubeObject[] {
  return [...application(clock), ...(clock.reached(WHEN.csvAppears) ? installedByOlm(clock) : [])];
}

function application(clock: Clock): KubeObject[] {
  const { second, at, reached } = clock;
  const named = (name: string, created: number) => ({ name, namespace: NAMESPACE, at: at(created) });
  const lastRefusal = Math.min(second, WHEN.waveOneApplied - 1);
  const retryCount = Math.floor((lastRefusal - WHEN.firstRefusal) / RETRY_EVERY) + 1;
  const refusedAt = WHEN.firstRefusal + (retryCount - 1) * RETRY_EVERY;
  const refused = { wave: 1, refusal: REFUSAL, refusedAt: at(refusedAt), retryAt: at(refusedAt + RETRY_EVERY) };
  const halt = [
    { until: WHEN.subscribed, at: { wave: -1 } },
    { until: WHEN.firstRefusal, at: { wave: 0 } },
    { until: WHEN.waveOneApplied, at: refused },
    { until: WHEN.waveTwoApplied, at: { wave: 1 } },
  ].find(({ until }) => second < until)?.at;
  const subscriptionStatus = reached(WHEN.firstRefusal) ? installedStatus(CSV, PLAN) : {};
  const gateway = deployment({
    ...named("gateway", WHEN.waveTwoApplied),
    image: "platform/gateway:1.31.2",
    replicas: 2,
    readyAt: reached(WHEN.gatewayReady),
    podSpec: { volumes: [{ name: "tls", secret: { secretName: "api-tls" } }] },
  });
  return synced({
    name: "platform-tls",
    path: "platform/tls",
    namespace: NAMESPACE,
    startedAt: at(WHEN.syncStarts),
    finishedAt: at(WHEN.waveTwoApplied),
    retry: { limit: 20, backoff: { duration: `${RETRY_EVERY}s`, factor: 1 } },
    retryCount: reached(WHEN.firstRefusal) && retryCount,
    halt,
    health: second < WHEN.waveOneApplied ? "Missing" : second < WHEN.gatewayReady ? "Progressing" : "Healthy",
    waves: [
      [-1, [namespace(NAMESPACE, at(WHEN.syncStarts)), operatorGroup(named(NAMESPACE, WHEN.syncStarts))]],
      [0, [subscription(named("cert-manager", WHEN.subscribed), subscriptionStatus)]],
      [1, issuerAndCertificates(clock)],
      [2, [gateway]],
    ],
  });
}

function issuerAndCertificates({ at, reached }: Clock): KubeObject[] {
  const created = at(WHEN.waveOneApplied);
  const status = (readyAt: number | undefined, ready: string, waiting: string) => ({
    conditions: [
      { ...condition("Ready", !!readyAt, readyAt ? ready : waiting, readyAt ?? created), observedGeneration: 1 },
    ],
  });
  const issuer = object(
    "cert-manager.io/v1",
    "ClusterIssuer",
    { name: "letsencrypt", at: created },
    {
      spec: { acme: { server: "https://acme-v02.api.letsencrypt.org/directory" } },
      status: reached(WHEN.issuerReady) && status(at(WHEN.issuerReady), "ACMEAccountRegistered", ""),
    },
  );
  const certificates = ["api-tls", "wildcard-tls"].map((name) => {
    const readyAt = reached(WHEN.certificatesReady);
    const { conditions } = status(readyAt, "Ready", "DoesNotExist");
    const issuing = readyAt ? [] : [condition("Issuing", true, "DoesNotExist", created)];
    return object(
      "cert-manager.io/v1",
      "Certificate",
      { name, namespace: NAMESPACE, at: created },
      {
        spec: { secretName: name, issuerRef: { kind: "ClusterIssuer", name: "letsencrypt" } },
        status: { conditions: [...issuing, ...conditions] },
      },
    );
  });
  return [issuer, ...certificates];
}

function installedByOlm({ second, at, reached }: Clock): KubeObject[] {
  const created = at(WHEN.csvAppears);
  const owned = { at: created, labels: ownedBy(CSV, NAMESPACE) };
  const crds = [
    crd("cert-manager.io/v1", "Certificate", "certificates", created),
    crd("cert-manager.io/v1", "CertificateRequest", "certificaterequests", created),
    crd("cert-manager.io/v1", "ClusterIssuer", "clusterissuers", created, "Cluster"),
    crd("cert-manager.io/v1", "Issuer", "issuers", created),
    crd("acme.cert-manager.io/v1", "Challenge", "challenges", created),
    crd("acme.cert-manager.io/v1", "Order", "orders", created),
  ];
  const workload = (name: string, image: string, ready: number) => ({
    ...owned,
    name,
    namespace: NAMESPACE,
    image: `jetstack/cert-manager-${image}:v1.16.2`,
    readyAt: reached(ready),
  });
  const webhook = workload("cert-manager-webhook", "webhook", WHEN.webhookReady);
  const workloads = [
    workload("cert-manager", "controller", WHEN.controllerReady),
    workload("cert-manager-cainjector", "cainjector", WHEN.controllerReady),
    webhook,
  ];
  const log: Phase[] = [
    ["Pending", "RequirementsUnknown", created, "requirements not yet checked"],
    ["InstallReady", "AllRequirementsMet", created, "all requirements found, attempting install"],
    ["Installing", "InstallWaiting", created, `installing: waiting for deployment ${webhook.name} to become ready`],
  ];
  if (second >= WHEN.csvSucceeds)
    log.push(["Succeeded", "InstallSucceeded", at(WHEN.csvSucceeds), "install strategy completed with no errors"]);

  const image = imageOf(webhook);
  const webhookPod =
    second < WHEN.imagePulled ? pod(webhook, "ImagePullBackOff", `Back-off pulling image "${image}"`) : pod(webhook);
  const pullFailure = `Failed to pull image "${image}": unauthorized: access to the requested resource is not authorized`;
  const steps = crds.map(({ kind, metadata: { name } }) => ({
    resolving: CSV,
    resource: { kind, name },
    status: "Created",
  }));
  const rules = [
    { apiGroups: ["cert-manager.io"], apiVersions: ["v1"], operations: ["CREATE", "UPDATE"], resources: ["*"] },
  ];
  const webhookdefinitions = [
    {
      type: "ValidatingAdmissionWebhook",
      generateName: HOOK,
      deploymentName: webhook.name,
      failurePolicy: "Fail",
      rules,
    },
  ];
  const bundle = { crds, deployments: workloads.map(({ name }) => name), spec: { webhookdefinitions } };
  return [
    installPlan({ name: PLAN, namespace: NAMESPACE, at: created }, CSV, { phase: "Complete", plan: steps }),
    csv({ name: CSV, namespace: NAMESPACE, at: created }, bundle, log),
    ...crds,
    ...workloads.map(deployment),
    webhookPod,
    warning(webhookPod, "Failed", pullFailure, created, 4),
    service(webhook, SERVICE),
    endpointSlice(webhook, SERVICE),
    validatingWebhook({
      ...owned,
      name: `${HOOK}-7h2kq`,
      hook: HOOK,
      group: "cert-manager.io",
      service: { name: SERVICE, namespace: NAMESPACE },
    }),
  ];
}
