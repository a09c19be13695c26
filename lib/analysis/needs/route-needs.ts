import { uniqueBy } from "@/lib/base/collections";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, itemsAt, textAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { makeRef, refKey, type KindKey, type Ref } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";
import type { Context } from "./context";
import { need, nonEmpty } from "./need";

const GATEWAY_API = "gateway.networking.k8s.io";

type Backends = (object: KubeObject) => readonly (Fields | undefined)[];

const ofGatewayRoute: Backends = (object) =>
  itemsAt(object, "spec", "rules").flatMap((rule) => itemsAt(rule, "backendRefs"));

/** Where each kind of route names what it sends traffic to. */
const BACKENDS: ReadonlyMap<KindKey, Backends> = new Map<KindKey, Backends>([
  ...["HTTP", "GRPC", "TLS", "TCP", "UDP"].map((type) => [`${GATEWAY_API}/${type}Route`, ofGatewayRoute] as const),
  [
    "networking.k8s.io/Ingress",
    (object) => [
      fieldsAt(object, "spec", "defaultBackend", "service"),
      ...itemsAt(object, "spec", "rules")
        .flatMap((rule) => itemsAt(rule, "http", "paths"))
        .map((path) => fieldsAt(path, "backend", "service")),
    ],
  ],
  ["route.openshift.io/Route", (object) => [fieldsAt(object, "spec", "to")]],
  ["traefik.io/IngressRoute", (object) => itemsAt(object, "spec", "routes").flatMap((one) => itemsAt(one, "services"))],
]);

/** The references that mean an object of this kind, which is the one they default to. */
function refsTo(group: string, kind: string, references: ReturnType<Backends>, { ref }: Resource): Ref[] {
  const refs = references.flatMap((reference) => {
    const name = textAt(reference, "name");
    const isOfKind = (textAt(reference, "kind") ?? kind) === kind && (textAt(reference, "group") ?? group) === group;
    const namespace = textAt(reference, "namespace") ?? ref.namespace;
    return name && isOfKind ? makeRef(group, kind, namespace, name, ref.cluster) : [];
  });
  return uniqueBy(refs, refKey);
}

/**
 * Argo CD's own check of a Gateway API route fails on `ResolvedRefs: False`, and waits for a parent's status. No other
 * is known to: an Ingress gets its address and a Route is admitted whatever lies behind, and kstatus passes them all.
 */
const holdsGate = ({ ref, check }: Resource) =>
  ref.group === GATEWAY_API && check.origin === "built-in" && check.proves === "readiness";

/** Any one Gateway suffices, so a single parent that no unit applies leaves no need. */
function addGatewayNeed(route: Resource, { inventory, outside, needs }: Context): void {
  const parents = itemsAt(route.object, "spec", "parentRefs");
  const gateways = refsTo(GATEWAY_API, "Gateway", parents, route);
  if (parents.some((parent) => (textAt(parent, "kind") ?? "Gateway") !== "Gateway")) return;
  const all = gateways.map((gateway) =>
    outside.bringsObject(gateway)
      ? undefined
      : inventory.offersOf(`${GATEWAY_API}/Gateway`, gateway.namespace, gateway.name, "applied"),
  );
  if (all.includes(undefined)) return;
  const offers = all.length === 1 ? all[0] : nonEmpty(all.flatMap((some) => some ?? []));
  if (offers) needs.push(need("service", route, "ready", offers, { wanted: gateways[0], quiet: true }));
}

/** A route needs the Services that it sends traffic to. */
export function addRouteNeeds(context: Context): void {
  const { inventory, outside, needs } = context;
  for (const [kind, backendsOf] of BACKENDS)
    for (const route of inventory.ofKind(kind)) {
      if (!route.object) continue;
      const holds = holdsGate(route);
      if (holds) addGatewayNeed(route, context);
      for (const wanted of refsTo("", "Service", backendsOf(route.object), route)) {
        const isMade = inventory.madeServices.get(wanted.namespace)?.has(wanted.name) ?? false;
        const offers = (holds || isMade) && inventory.offersOf(KIND.service, wanted.namespace, wanted.name, "applied");
        if (!offers || outside.bringsObject(wanted)) continue;
        const strength = holds ? "hard" : "soft";
        needs.push(need("service", route, "ready", offers, { wanted, strength, quiet: !isMade }));
      }
    }
}
