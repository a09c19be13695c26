import { type Command, Option } from "commander";
import type { ClusterOptions, SourceOptions } from "@/server/engine/options";
import { assignments, minorVersion, moment, repeated, standIns } from "./flag-values";
import { overridesIn, withKubectlFlags } from "./kubectl-flags";
import { isKubectlPlugin } from "./kubectl-plugin";
import { showProgress } from "./progress";

interface ClusterFlags {
  context?: string[];
  kubeconfig?: string;
  namespace?: string[];
  allNamespaces?: boolean;
  project?: string[];
  destination?: string[];
  argocdUrl?: string;
}

type PassedOn =
  "root" | "values" | "set" | "releaseName" | "config" | "offline" | "cacheDir" | "argocdVersion" | "snapshot" | "now";

export interface SourceFlags extends ClusterFlags, Pick<SourceOptions, PassedOn> {
  repo?: Record<string, string>;
  chart?: Record<string, string>;
  allowHost?: string[];
}

export function withRepositoryFlags(command: Command): Command {
  return command
    .optionsGroup("Repository:")
    .option("--root <path>", "the entry point: a file, folder, kustomization or chart (default: find the roots)")
    .option("--values <file>", "a values file for a root that is a chart (repeatable)", repeated)
    .option("--set <key=value>", "a value for a root that is a chart (repeatable)", assignments)
    .option("--release-name <name>", "the release name for a root that is a chart")
    .option("--repo <url=path>", "a local folder that stands in for a repository (repeatable)", standIns)
    .option("--chart <name=path>", "a local folder that stands in for a chart (repeatable)", standIns)
    .option("--offline", "fetch nothing, not through helm or kustomize either")
    .option(
      "--allow-host <host>",
      "fetch only from these hosts, private ones too; * is a wildcard (repeatable; default: public hosts, and those of your remotes and synced repositories)",
      repeated,
    )
    .option(
      "--argocd-version <x.y>",
      "default: from the cluster or the repository, else the newest known",
      minorVersion,
    )
    .option("--config <file>", "use this file instead of the repository's wavegate.yaml")
    .option("--cache-dir <folder>", "where fetched and rendered sources are kept");
}

function withClusterFlags(command: Command): Command {
  return withKubectlFlags(command)
    .optionsGroup("Live state:")
    .option(
      "--context <name>",
      "read this kubeconfig context; further ones are its destinations (repeatable)",
      repeated,
    )
    .option("--kubeconfig <file>", "read this kubeconfig (default: KUBECONFIG, ~/.kube/config or in-cluster)")
    .option("-n, --namespace <name>", "read only this namespace (repeatable)", repeated)
    .addOption(new Option("-A, --all-namespaces", "read the current context").conflicts(["namespace", "snapshot"]))
    .option("--project <name>", "read only this Argo CD project (repeatable)", repeated)
    .option(
      "--destination <cluster>",
      "read only the Applications that deploy there, by name or URL (repeatable)",
      repeated,
    )
    .option("--argocd-url <url>", "also ask Argo CD's API, with the token in ARGOCD_AUTH_TOKEN");
}

export function withSourceFlags(command: Command): Command {
  const snapshot = new Option(
    "--snapshot <path>",
    "read a Wavegate snapshot, or output of kubectl get -o yaml or json: a file, a folder or - (repeatable)",
  ).argParser(repeated);
  return withClusterFlags(withRepositoryFlags(command))
    .addOption(snapshot.conflicts(["context", "kubeconfig", "namespace", "project", "destination", "argocdUrl"]))
    .option("--now <time>", "the moment of a dump (default: its newest timestamp)", moment);
}

function clusterOptions(flags: ClusterFlags): ClusterOptions {
  const { kubeconfig, context, namespace, project, destination, argocdUrl } = flags;
  return {
    kubeconfig,
    contexts: context,
    overrides: overridesIn(flags),
    namespaces: namespace,
    projects: project,
    destinations: destination,
    argocdUrl,
  };
}

/** `readsCluster`: when it is `asked` to, also by `default` when no repository is named, or `always`. */
export function sourceOptions(
  repo: string | undefined,
  flags: SourceFlags,
  readsCluster: "asked" | "default" | "always" = "asked",
): SourceOptions {
  const { root, values, set, releaseName, config, offline, cacheDir, argocdVersion, snapshot, now } = flags;
  const describesRoot = [root, values, set, releaseName].some((flag) => flag !== undefined);
  const narrowsCluster = [flags.namespace, flags.project, flags.destination, flags.argocdUrl].some(
    (flag) => flag !== undefined,
  );
  const isImplied =
    readsCluster === "always" || (readsCluster === "default" && (narrowsCluster || (!repo && !describesRoot)));
  // To kubectl, a namespace is one of the current context.
  const kubectlFlags = flags.allNamespaces ?? overridesIn(flags) ?? (isKubectlPlugin ? flags.namespace : undefined);
  const namesCluster = (flags.context ?? flags.kubeconfig ?? kubectlFlags) !== undefined;
  const live = namesCluster || (isImplied && !snapshot);
  const folder = repo ?? (live || snapshot ? undefined : ".");
  if (narrowsCluster && !live)
    throw new Error("--namespace, --project, --destination and --argocd-url need a cluster. Add --context NAME.");
  if (describesRoot && !folder)
    throw new Error("--root, --values, --set and --release-name need a repository. Name its folder, such as `.`.");
  return {
    ...{ root, values, set, releaseName, config, offline, cacheDir, argocdVersion, snapshot, now },
    repo: folder,
    repos: flags.repo,
    charts: flags.chart,
    allowHosts: flags.allowHost,
    cluster: live ? clusterOptions(flags) : undefined,
    onProgress: showProgress,
  };
}
