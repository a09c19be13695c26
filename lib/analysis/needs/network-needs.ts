import { ALL_CONTROLLERS } from "@/lib/controllers/controllers";
import type { CatalogEntry } from "@/lib/kube/catalog/operators";
import type { Estate } from "@/lib/model/estate";
import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import { flagAt, isFields, numberAt, textAt, type KubeObject } from "@/lib/model/kube";
import { HOME_CLUSTER } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";
import type { Context } from "./context";
import { need, nonEmpty, offer } from "./need";
import { podTemplateOf } from "./pod-template";

const isApplier = (name: string) => ALL_CONTROLLERS.some(({ footprint }) => footprint.applierName.test(name));
const CONTROLLER_CHARTS = ALL_CONTROLLERS.flatMap(({ footprint }) => footprint.charts);

/** Whether a chart's values put any of its Pods on the host's network. */
function asksForHostNetwork(values: unknown): boolean {
  return isFields(values) && (values.hostNetwork === true || Object.values(values).some(asksForHostNetwork));
}

const runsOnHost = (workload: KubeObject) => flagAt(workload, "spec", "template", "spec", "hostNetwork") === true;

function isOnHostNetwork(resource: Resource): boolean {
  if (resource.inferred) return asksForHostNetwork(resource.inferred.from.values);
  return flagAt(podTemplateOf(resource), "spec", "hostNetwork") === true;
}

/** For each install of the GitOps controller that is in sight, whether it runs on the host's network. */
function controllersOnHost({ inventory }: Context, { rendering }: Estate): boolean[] {
  const workloads = [
    ...inventory.ofKind(...SERVER_KINDS).flatMap(({ object }) => object ?? []),
    ...(rendering?.bootstrap ?? []).map(({ object }) => object),
  ].filter(({ kind, metadata }) => /^(Deployment|StatefulSet)$/.test(kind) && isApplier(metadata.name));
  const charts = [...(rendering?.units ?? []).flatMap(({ unread }) => unread), ...(rendering?.settingCharts ?? [])];
  return [
    ...workloads.map(runsOnHost),
    ...charts.filter(({ name }) => CONTROLLER_CHARTS.includes(name)).map(({ values }) => asksForHostNetwork(values)),
  ];
}

/** Cilium can be chained behind the platform's own plugin, which then gives Pods their addresses. */
function isChained({ inferred, ref }: Resource, { inventory }: Context): boolean {
  const [settings] = inventory.named(KIND.configMap, ref.namespace, "cilium-config");
  const mode =
    textAt(inferred?.from.values, "cni", "chainingMode") ?? textAt(settings?.object, "data", "cni-chaining-mode");
  return mode !== undefined && !["", "none", "portmap"].includes(mode);
}

function isInstalledFirst({ ref }: Resource, { groups }: CatalogEntry, { outside }: Context): boolean {
  return outside.bringsObject(ref) || groups.some((group) => outside.bringsKind({ group, kind: "" }));
}

/**
 * Pods need the cluster's network plugin. Where the GitOps controller itself runs on the Pod network, a plugin was
 * there before the first sync, and Git only adopts it. Elsewhere the platform may bring one, so the need is a guess.
 */
export function addNetworkNeeds(context: Context, estate: Estate): void {
  const { inventory, providers, needs } = context;
  const parts = [...providers.catalogEntries].filter(([, entry]) => entry.podNetwork);
  if (parts.length === 0) return;
  if (parts.some(([part, entry]) => isChained(part, context) || isInstalledFirst(part, entry, context))) return;
  const isHome = inventory.live.id === HOME_CLUSTER;
  const onHost = isHome ? controllersOnHost(context, estate) : [];
  const isKnown = onHost.includes(true);
  // A controller that is seen at work on its own cluster has a network, too.
  if (isHome && !isKnown && (onHost.length > 0 || estate.clusters.has(HOME_CLUSTER))) return;

  const plugin = parts.map(([part]) => part);
  const agents = plugin.filter((part) => part.inferred || isOnHostNetwork(part));
  const daemons = agents.filter(({ kind }) => kind === KIND.daemonSet);
  const evidence = "it is the network plugin, and a Pod cannot start without one";
  const offers = nonEmpty(
    (daemons.length > 0 ? daemons : agents).map((one) => offer(one, "ready", evidence, isKnown ? "catalog" : "guess")),
  );
  if (!offers) return;
  const isPartOfPlugin = ({ wave, unit, chart }: Resource) =>
    plugin.some((part) => part.wave === wave || (part.unit === unit && chart !== undefined && part.chart === chart));
  const extra = { wanted: offers[0].resource.ref, quiet: isHome && !isKnown };
  for (const workload of inventory.ofKind(...SERVER_KINDS, KIND.job, KIND.pod)) {
    const runsPods = workload.inferred ?? (workload.object && numberAt(workload.object, "spec", "replicas") !== 0);
    if (runsPods && !isOnHostNetwork(workload) && !isPartOfPlugin(workload))
      needs.push(need("service", workload, "ready", offers, extra));
  }
}
