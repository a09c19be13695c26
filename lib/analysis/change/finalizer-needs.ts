import { memoize } from "@/lib/base/collections";
import { usualPlural } from "@/lib/kube/catalog/plural";
import { KIND, WEBHOOK_KINDS } from "@/lib/model/kinds";
import { itemsAt, matchesSelector, textAt, textsAt, type Fields } from "@/lib/model/kube";
import { clusterOf, makeRef, type Ref } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";
import { podTemplateOf, serviceAccountOf } from "../needs/pod-template";
import type { Removal, Revisions } from "./change";
import { lifelineOf, type Finalizer, type FinalizersOf } from "./finalizers";
import type { Side } from "./sides";

/** Something that must stay until a finalized object is gone. */
export interface FinalizerNeed {
  finalizer: Finalizer;
  role: "operator" | "host" | "permissions" | "project" | "webhook";
  /** Any one of these suffices. */
  providers: readonly Ref[];
  /** For a webhook: it refuses nothing once this is gone. */
  registration?: Ref;
}

/** Whether a field of an RBAC or admission rule lists one of these. */
const lists = (rule: Fields, field: string, ...wanted: string[]) =>
  textsAt(rule, field).some((one) => one === "*" || wanted.includes(one));

function roleOf({ ref, object }: Resource): Ref {
  const [kind = "", name = ""] = ["kind", "name"].map((field) => textAt(object, "roleRef", field));
  return makeRef(ref.group, kind, kind === "Role" ? ref.namespace : undefined, name, ref.cluster);
}

/** A workload's ServiceAccount, the bindings that let it write an API group, and their roles. It needs one of each. */
function permissionsOf(workload: Resource, group: string, side: Side): Ref[][] {
  const template = podTemplateOf(workload);
  if (!template) return [];
  const { namespace, cluster } = workload.ref;
  const account = makeRef("", "ServiceAccount", namespace, serviceAccountOf(template), cluster);
  const binds = ({ ref, object }: Resource) =>
    ref.cluster === cluster &&
    itemsAt(object, "subjects").some(
      (one) => one.name === account.name && (one.namespace ?? ref.namespace) === namespace,
    );
  const letsWrite = (binding: Resource) =>
    itemsAt(side.holding(roleOf(binding))[0]?.object, "rules").some(
      (rule) => lists(rule, "apiGroups", group) && lists(rule, "verbs", "update", "patch"),
    );
  const bindings = [KIND.clusterRoleBinding, KIND.roleBinding].flatMap(side.ofKind).filter(binds).filter(letsWrite);
  return bindings.length > 0 ? [[account], bindings.map(({ ref }) => ref), bindings.map(roleOf)] : [[account]];
}

/** The fail-closed webhooks that are sure to be asked when an object is deleted, or its finalizer is cleared. */
function webhooksOver({ ref, object }: Removal, side: Side): Pick<FinalizerNeed, "providers" | "registration">[] {
  const covers = (rule: Fields) =>
    lists(rule, "apiGroups", ref.group) &&
    lists(rule, "resources", usualPlural(ref.kind), "*/*") &&
    lists(rule, "operations", "DELETE", "UPDATE");
  const isAsked = (webhook: Fields) =>
    webhook.failurePolicy !== "Ignore" &&
    !webhook.namespaceSelector &&
    !webhook.matchConditions &&
    itemsAt(webhook, "rules").some(covers) &&
    matchesSelector(webhook.objectSelector, object?.metadata.labels);
  return WEBHOOK_KINDS.flatMap(side.ofKind)
    .filter((registration) => registration.ref.cluster === ref.cluster)
    .flatMap((registration) =>
      itemsAt(registration.object, "webhooks")
        .filter(isAsked)
        .flatMap((webhook) => {
          const service = (field: string) => textAt(webhook, "clientConfig", "service", field) ?? "";
          const inventory = side.inference().contexts.get(clusterOf(ref))?.inventory;
          const servers = inventory?.workloadsBehind(service("namespace"), service("name")) ?? [];
          const address = makeRef("", "Service", service("namespace"), service("name"), ref.cluster);
          return [servers.map((server) => server.ref), [address]].map((providers) => ({
            providers,
            registration: registration.ref,
          }));
        }),
    );
}

/** Whether the new revision meets a need with other objects, as after a rename. */
export function isMetAnew(
  { role, finalizer, registration }: FinalizerNeed,
  lost: Ref,
  finalized: Removal,
  { before, after }: Revisions,
): boolean {
  if (role === "operator") return finalizer.clearers(after).length > 0;
  if (role === "webhook") {
    const isDropped = registration && after.holding(registration).length === 0;
    return (
      !isDropped &&
      webhooksOver(finalized, after).every(({ providers }) => providers.some((ref) => after.holding(ref).length > 0))
    );
  }
  if (role !== "permissions") return false;
  return finalizer.clearers(after).some((clearer) => {
    const [accounts = [], bindings] = permissionsOf(clearer, finalized.ref.group, after);
    if (lost.kind === "ServiceAccount") return accounts.every((account) => account.name !== lost.name);
    // A new binding may name a role that Git does not hold.
    return (
      bindings !== undefined ||
      after
        .ofKind(KIND.clusterRoleBinding)
        .some((one) => before.holding(one.ref).length === 0 && after.holding(roleOf(one)).length === 0)
    );
  });
}

/** Finds what each deleted object needs until it is gone. */
export function finalizerNeedsFinder({ before, live }: Revisions, finalizersOf: FinalizersOf) {
  const permissions = memoize((workload: Resource) =>
    memoize((group: string) => permissionsOf(workload, group, before)),
  );
  const finalizersOn = (ref: Ref) => textsAt((live.get(ref) ?? before.holding(ref)[0]?.object)?.metadata, "finalizers");
  return (removal: Removal): FinalizerNeed[] =>
    finalizersOf(removal).flatMap((finalizer) => {
      const need = (role: FinalizerNeed["role"], providers: readonly Ref[]) => ({ finalizer, role, providers });
      const clearers = finalizer.clearers(before);
      const [only] = clearers.length === 1 ? clearers : [];
      const waitsByItself = (needed: Ref) => finalizersOn(needed).some((name) => finalizer.name.startsWith(name));
      return [
        need("operator", clearers.map(lifelineOf)),
        ...(finalizer.hosts ?? []).map((host) => need("host", [host])),
        ...(only ? permissions(only)(removal.ref.group).map((refs) => need("permissions", refs)) : []),
        ...finalizer.needs.filter((needed) => !waitsByItself(needed)).map((needed) => need("project", [needed])),
        ...webhooksOver(removal, before).map((webhook) => ({ ...need("webhook", []), ...webhook })),
      ];
    });
}
