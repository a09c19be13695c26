import { dump } from "js-yaml";
import { compareText, groupBy } from "@/lib/base/collections";
import type { Read } from "./needed-reads";

export interface Grantee {
  /** Of the roles and bindings. */
  name: string;
  account: { namespace: string; name: string };
  /** Namespaced kinds are granted only in these. Absent: everywhere. */
  namespaces?: readonly string[];
}

const RBAC = "rbac.authorization.k8s.io";

/** Wavegate never asks for one object by name, so it needs no `get`. */
const VERBS = ["list", "watch"];

function rulesFor(reads: readonly Read[]) {
  return [...groupBy(reads, ({ group }) => group)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([group, all]) => ({ apiGroups: [group], resources: all.map(({ resource }) => resource).sort() }));
}

function grant(name: string, reads: readonly Read[], { account }: Grantee, places: readonly (string | undefined)[]) {
  const apiVersion = `${RBAC}/v1`;
  const rules = rulesFor(reads).map((rule) => ({ ...rule, verbs: VERBS }));
  const bindings = places.map((namespace) => ({
    apiVersion,
    kind: namespace ? "RoleBinding" : "ClusterRoleBinding",
    metadata: { name, namespace },
    roleRef: { apiGroup: RBAC, kind: "ClusterRole", name },
    subjects: [{ kind: "ServiceAccount", ...account }],
  }));
  return [{ apiVersion, kind: "ClusterRole", metadata: { name }, rules }, ...bindings];
}

function split(reads: readonly Read[]) {
  return {
    clusterWide: reads.filter(({ namespaced }) => !namespaced),
    namespaced: reads.filter(({ namespaced }) => namespaced),
  };
}

function manifests(reads: readonly Read[], grantee: Grantee): string {
  const { name, namespaces } = grantee;
  const { clusterWide, namespaced } = split(reads);
  const objects = namespaces
    ? [
        ...grant(name, clusterWide, grantee, [undefined]),
        ...grant(`${name}-namespaced`, namespaced, grantee, namespaces),
      ]
    : grant(name, reads, grantee, [undefined]);
  return objects.map((object) => dump(object, { flowLevel: 3, noRefs: true })).join("---\n");
}

function chartValues(reads: readonly Read[]): string {
  const { clusterWide, namespaced } = split(reads);
  return dump(
    { rbac: { clusterRules: rulesFor(clusterWide), namespacedRules: rulesFor(namespaced) } },
    { flowLevel: 4 },
  );
}

export const ROLE_FORMATS = { yaml: manifests, helm: chartValues };
