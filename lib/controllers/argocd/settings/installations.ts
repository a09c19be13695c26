import { USUAL_NAMESPACE, type Carrier, type Clue } from "./clues";
import { admits } from "./instance-for";
import { ASSUMED_VERSION, NEWEST_KNOWN_VERSION, type ArgoInstance, type ArgoVersion } from "./model";

/** All that was found of one Argo CD, before any of its scripts has run. */
export interface Installation {
  facts: Omit<ArgoInstance, "excludes" | "customChecks" | "customizedKeys">;
  /** The carriers whose settings apply. A later one overrides an earlier one, key by key. */
  inForce: Carrier[];
  /** The carriers that a person edits, then those in force. A fault is reported at the first that has it. */
  written: Carrier[];
}

const carriersOf = (clues: readonly Clue[]) => clues.flatMap((clue) => clue.carrier ?? []);
const USUAL_NAMESPACES = [USUAL_NAMESPACE, "openshift-gitops"];

function namespacesOf(clues: readonly Clue[]): string[] {
  const found = new Set(clues.flatMap((clue) => (clue.carrier && clue.namespace) || []));
  return [...new Set([...USUAL_NAMESPACES.filter((usual) => found.has(usual)), ...[...found].sort()])];
}

function versionFrom(live: readonly Clue[], git: readonly Clue[], flag?: ArgoVersion) {
  const first = (clues: readonly Clue[]) => clues.find((clue) => clue.version)?.version;
  const [version = NEWEST_KNOWN_VERSION, from = ASSUMED_VERSION] =
    (
      [
        [flag, "--argocd-version"],
        [first(live), "the cluster"],
        [first(git), "the repository"],
      ] as const
    ).find(([candidate]) => candidate) ?? [];
  return { version, versionFrom: from };
}

function installationOf(
  namespace: string | undefined,
  live: Clue[],
  tiers: Clue[][],
  flag?: ArgoVersion,
): Installation {
  const inGit = tiers.map(carriersOf).find((carriers) => carriers.length > 0) ?? [];
  const operated = carriersOf(live).filter(({ form }) => form === "argocd-resource");
  const configMaps = carriersOf(live).filter(({ form }) => form === "argocd-cm");
  const inForce = [configMaps, operated, inGit].find((carriers) => carriers.length > 0) ?? [];
  const written = [...inGit.toReversed(), ...operated, ...configMaps];
  const [edited] = written;
  const git = tiers.flat();
  const switches = [live, git].map((clues) => clues.flatMap((clue) => clue.progressiveSyncs ?? []));
  const clues = [...live, ...git];
  return {
    inForce,
    written,
    facts: {
      namespace,
      ...versionFrom(live, git, flag),
      settingsFrom: inForce.length === 0 ? "nowhere" : inForce === inGit ? "repository" : "cluster",
      carrier: edited && { ref: edited.ref, form: edited.form, source: edited.source },
      url: clues.find((clue) => /^https?:\/\//.test(clue.url ?? ""))?.url,
      progressiveSyncs: switches.find((found) => found.length > 0)?.includes(true),
      applicationNamespaces: clues.find((clue) => clue.applicationNamespaces?.length)?.applicationNamespaces ?? [],
    },
  };
}

/** The root Applications' namespace has an Argo CD of its own, unless one elsewhere may be running them. */
function platformNamespace(live: Clue[], tiers: Clue[][], rootNamespace: string | undefined): string[] {
  if (rootNamespace === undefined || carriersOf(live).length > 0) return [];
  const clues = tiers.flat();
  const mayGovern = (namespace: string) => USUAL_NAMESPACES.includes(namespace) && namespace !== rootNamespace;
  const isAdmitted = clues.some((clue) =>
    clue.applicationNamespaces?.some((pattern) => admits(pattern, rootNamespace)),
  );
  const found = namespacesOf(clues);
  return found.length === 0 || (!found.includes(rootNamespace) && (isAdmitted || found.some(mayGovern)))
    ? []
    : [rootNamespace];
}

/** Sorts clues by namespace. The first installation is the default. */
export function installationsOf(
  live: Clue[],
  tiers: Clue[][],
  flag?: ArgoVersion,
  rootNamespace?: string,
): [Installation, ...Installation[]] {
  const firstTier = tiers.find((clues) => carriersOf(clues).length > 0) ?? [];
  const [main = firstTier.length > 0 ? USUAL_NAMESPACE : undefined, ...others] = new Set([
    ...platformNamespace(live, tiers, rootNamespace),
    ...[live, firstTier, ...tiers.slice(0, -1)].flatMap(namespacesOf),
  ]);
  if (main === undefined) return [installationOf(undefined, live, tiers, flag)];
  const at = (namespace: string) => {
    // A file with no namespace gets one when it is applied: most likely that of the default installation.
    const within = (clues: Clue[]) => clues.filter((clue) => (clue.namespace ?? main) === namespace);
    return installationOf(namespace, within(live), tiers.map(within), flag);
  };
  return [at(main), ...others.map(at)];
}
