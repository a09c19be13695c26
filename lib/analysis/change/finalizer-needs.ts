import { memoize } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { finalizerNamed, finalizerOfKind, type KnownFinalizer } from "@/lib/kube/catalog/finalizers";
import { usualPlural } from "@/lib/kube/catalog/plural";
import { KIND, SERVER_KINDS, WEBHOOK_KINDS } from "@/lib/model/kinds";
import { fieldsAt, itemsAt, matchesSelector, textAt, textsAt, type Fields } from "@/lib/model/kube";
import { clusterOf, kindKey, makeRef, refKey, type KindKey, type Ref } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";
import { containersOf, podTemplateOf, serviceAccountOf } from "../needs/pod-template";
import type { Change, Removal } from "./change";
import type { Side } from "./sides";

export interface Finalizer {
  name: string;
  /** Some versions or settings of its operator add it, and the cluster was not read. */
  isGuess?: boolean;
  /** The workloads that can clear it, in one revision. */
  clearers(side: Side): Resource[];
  needs: readonly Ref[];
}

/** Something that must stay until a finalized object is gone. */
export interface FinalizerNeed {
  finalizer: Finalizer;
  role: "operator" | "permissions" | "project" | "webhook";
  /** Any one of these suffices. */
  providers: readonly Ref[];
  /** For a webhook: it refuses nothing once this is gone. */
  registration?: Ref;
}

const workloadsOn = (side: Side, cluster: string) =>
  SERVER_KINDS.flatMap(side.ofKind).filter(({ ref }) => clusterOf(ref) === cluster);

/** A webhook server or a sidecar of the same install clears nothing. */
const isAuxiliary = ({ ref }: Resource) => /webhook|admission|cainjector|cert-controller|metrics/.test(ref.name);

function clearersOf(kind: KindKey, cluster: string, known: KnownFinalizer | undefined, side: Side): Resource[] {
  const runsImage = (workload: Resource) =>
    containersOf(podTemplateOf(workload)).some((container) =>
      known?.images?.some((image) => textAt(container, "image")?.includes(image)),
    );
  if (known?.images) return workloadsOn(side, cluster).filter(runsImage);
  const providers = side.inference().contexts.get(cluster)?.providers;
  const named = [...(providers?.catalogEntries ?? [])].flatMap(([workload, { id }]) =>
    id === known?.by ? workload : [],
  );
  const all = named.length > 0 ? named : (providers?.of("operator", kind)?.map(({ resource }) => resource) ?? []);
  return all.some((one) => !isAuxiliary(one)) ? all.filter((one) => !isAuxiliary(one)) : all;
}

const MANAGED_RESOURCE = "finalizer.managedresource.crossplane.io";

function coversRemoval(rule: Fields, { group, kind }: Ref): boolean {
  const lists = (field: string, ...wanted: string[]) =>
    textsAt(rule, field).some((one) => one === "*" || wanted.includes(one));
  // Clearing a finalizer is an update.
  return (
    lists("apiGroups", group) && lists("resources", usualPlural(kind), "*/*") && lists("operations", "DELETE", "UPDATE")
  );
}

/** Finds what each deleted object needs until it is gone. */
export function finalizerNeedsFinder({ before, live }: Change) {
  const units = new Map(before.units.map((unit) => [refKey(unit.ref), unit]));
  const knownFor = memoize(finalizerOfKind);
  const clearersIn = memoize<Side, Map<string, Resource[]>>(() => new Map());
  const cached = (key: string, find: (side: Side) => Resource[]) => (side: Side) => {
    const found = clearersIn(side).get(key) ?? find(side);
    clearersIn(side).set(key, found);
    return found;
  };

  function finalizersOf({ ref, object }: Pick<Removal, "ref" | "object">): Finalizer[] {
    const [kind, cluster, unit] = [kindKey(ref), clusterOf(ref), units.get(refKey(ref))];
    if (unit) {
      const { lifecycle, footprint } = CONTROLLERS[unit.controller];
      const { name, clearedBy, needs = [] } = lifecycle.finalizerOf(unit, live) ?? {};
      if (!name || !clearedBy) return [];
      const clears = ({ ref: workload, chart, inferred }: Resource) =>
        inferred ? footprint.charts.includes(chart ?? "") : clearedBy.test(workload.name);
      return [
        { name, needs, clearers: cached(`${kind} ${cluster}`, (side) => workloadsOn(side, cluster).filter(clears)) },
      ];
    }
    const running = live.get(ref);
    const usual = running ? undefined : knownFor(kind);
    const isManaged = !running && fieldsAt(object, "spec", "forProvider") !== undefined;
    const written = [...textsAt((running ?? object)?.metadata, "finalizers"), ...(isManaged ? [MANAGED_RESOURCE] : [])];
    return [
      ...written.map((name) => ({ name, known: finalizerNamed(name, kind), isGuess: false })),
      ...(usual
        ? [{ name: usual.names[0]?.replace("*", ref.kind.toLowerCase()) ?? "", known: usual, isGuess: usual.sometimes }]
        : []),
    ]
      .filter(({ known }) => !known?.waitsUntil)
      .map(({ name, known, isGuess }) => ({
        name,
        isGuess,
        needs: [],
        clearers: cached(`${kind} ${cluster} ${name}`, (side) => clearersOf(kind, cluster, known, side)),
      }));
  }

  /** Its ServiceAccount, and the bindings and roles that let it write this API group. */
  const permissionsOf = memoize((workload: Resource) =>
    memoize((group: string): Ref[][] => {
      const template = podTemplateOf(workload);
      if (!template) return [];
      const { namespace, cluster } = workload.ref;
      const account = makeRef("", "ServiceAccount", namespace, serviceAccountOf(template), cluster);
      const grants = [KIND.clusterRoleBinding, KIND.roleBinding].flatMap(before.ofKind).flatMap(({ ref, object }) => {
        const isBound = itemsAt(object, "subjects").some(
          (subject) => subject.name === account.name && (subject.namespace ?? ref.namespace) === namespace,
        );
        const roleKind = textAt(object, "roleRef", "kind") ?? "";
        const role = makeRef(
          ref.group,
          roleKind,
          roleKind === "Role" ? ref.namespace : undefined,
          textAt(object, "roleRef", "name") ?? "",
          cluster,
        );
        const rules = isBound && ref.cluster === cluster ? itemsAt(before.holding(role)[0]?.object, "rules") : [];
        const writes = rules.some(
          (rule) =>
            textsAt(rule, "apiGroups").some((one) => one === group || one === "*") &&
            textsAt(rule, "verbs").some((verb) => ["*", "update", "patch"].includes(verb)),
        );
        return writes ? [{ binding: ref, role }] : [];
      });
      return [[account], grants.map(({ binding }) => binding), grants.map(({ role }) => role)].filter(
        ({ length }) => length > 0,
      );
    }),
  );

  const webhooks = WEBHOOK_KINDS.flatMap(before.ofKind).flatMap((registration) =>
    itemsAt(registration.object, "webhooks")
      .filter(
        (settings) => settings.failurePolicy !== "Ignore" && !settings.namespaceSelector && !settings.matchConditions,
      )
      .map((settings) => ({ registration: registration.ref, settings })),
  );

  function webhookNeeds({ ref, object }: Removal, finalizer: Finalizer): FinalizerNeed[] {
    return webhooks.flatMap(({ registration, settings }): FinalizerNeed | [] => {
      const isCovered =
        registration.cluster === ref.cluster && itemsAt(settings, "rules").some((rule) => coversRemoval(rule, ref));
      if (!isCovered || !matchesSelector(settings.objectSelector, object?.metadata.labels)) return [];
      const service = (field: string) => textAt(settings, "clientConfig", "service", field) ?? "";
      const servers = before
        .inference()
        .contexts.get(clusterOf(ref))
        ?.inventory.workloadsBehind(service("namespace"), service("name"));
      return servers?.length
        ? { finalizer, role: "webhook", providers: servers.map((server) => server.ref), registration }
        : [];
    });
  }

  function needsOf(removal: Removal): FinalizerNeed[] {
    return finalizersOf(removal).flatMap((finalizer) => {
      const clearers = finalizer.clearers(before);
      const need = (role: FinalizerNeed["role"], providers: readonly Ref[]) => ({ finalizer, role, providers });
      const waits = (needed: Ref) =>
        textsAt((live.get(needed) ?? before.holding(needed)[0]?.object)?.metadata, "finalizers").some((name) =>
          finalizer.name.startsWith(name),
        );
      const [only] = clearers.length === 1 ? clearers : [];
      return [
        ...(clearers.length > 0
          ? [
              need(
                "operator",
                clearers.map(({ ref }) => ref),
              ),
            ]
          : []),
        ...(only ? permissionsOf(only)(removal.ref.group).map((refs) => need("permissions", refs)) : []),
        ...finalizer.needs.filter((needed) => !waits(needed)).map((needed) => need("project", [needed])),
        ...webhookNeeds(removal, finalizer),
      ];
    });
  }

  return { finalizersOf, needsOf };
}
