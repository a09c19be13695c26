import { manifestsOf } from "@/lib/kube/manifests";
import { destinationCluster } from "@/lib/model/destination";
import { fieldsAt, isFields, textAt, type Fields } from "@/lib/model/kube";
import { clusterOf } from "@/lib/model/ref";
import { type TreeFolder, baseName, childPath, pathInside, type Tree } from "@/server/base/files/tree";
import { withoutCredentials } from "@/server/base/network/git-url";
import { Broken, unlessBroken } from "@/server/base/source-errors";
import { staleParts, type GitRequest } from "@/server/sources/render/fetch/fetcher";
import { refuseAbsentSubmodule } from "@/server/sources/render/fetch/submodules";
import { attempt, joinContents, type Contents } from "@/server/sources/render/model/contents";
import { asUnread, type MissingInput } from "@/server/sources/render/model/missing-inputs";
import { missingPath } from "@/server/sources/render/model/missing-path";
import { mergeValues } from "@/server/sources/render/parse/helm-values";
import { kustomizationIn } from "@/server/sources/render/parse/kustomization";
import { readFields } from "@/server/sources/render/parse/read-fields";
import type { UnitContents, UnitInput } from "../controller";
import { withAppsChart } from "./apps-chart";
import { renderDirectory } from "./directory";
import { renderHelmSource } from "./helm-source";
import { renderKustomizeSource } from "./kustomize-source";
import { expander, instanceNameOf, isZero, sourcesOf, syncedRevisions, type AppSource } from "./source";

const TOOLS = ["kustomize", "helm", "directory", "plugin"] as const;

/** `.argocd-source.yaml` can change how a source is rendered, but not where it is. */
function withOverrides({ spec, instanceName }: AppSource, { tree, path }: TreeFolder): Fields {
  const overrides = [".argocd-source.yaml", `.argocd-source-${instanceName}.yaml`]
    .map((name) => childPath(path, name))
    .filter((file) => tree.typeOf(file))
    .map((file) => readFields(tree, file));
  return overrides.length > 0 ? mergeValues(spec, ...overrides) : spec;
}

function toolFor(spec: Fields, { tree, path }: TreeFolder): (typeof TOOLS)[number] {
  const named = TOOLS.filter((tool) => (tool === "plugin" ? isFields(spec.plugin) : !isZero(spec[tool])));
  if (named.length > 1) throw new Broken(`A source may use one tool, but this one names ${named.join(" and ")}.`);
  return (
    named[0] ??
    (kustomizationIn(tree, path) ? "kustomize" : tree.typeOf(childPath(path, "Chart.yaml")) ? "helm" : "directory")
  );
}

async function renderFolder(given: AppSource, folder: TreeFolder): Promise<Contents> {
  const source = { ...given, spec: withOverrides(given, folder) };
  const plugin = textAt(source.spec, "plugin", "name") || "*";
  const written = toolFor(source.spec, folder);
  const { plugins } = source.context.config;
  const tool = written === "plugin" ? (Object.hasOwn(plugins, plugin) ? plugins[plugin] : undefined) : written;
  if (tool === "kustomize") return renderKustomizeSource(source, folder);
  if (tool === "helm") return renderHelmSource(source, folder);
  if (tool === "directory") return renderDirectory(source.context, source, folder);
  const reason = `It is rendered by ${plugin === "*" ? "a plugin" : `the plugin ${plugin}`}, which Wavegate never runs.`;
  const hint = `If it is plain Kustomize or Helm, list "${plugin}" under plugins in wavegate.yaml.`;
  const unread = [{ type: "plugin" as const, name: plugin, reason, hint, source: source.at }];
  return joinContents([{ unread, folders: folder.tree.workingFolders(folder.path) }]);
}

/** A chart's archive holds it in a folder. */
function onlyChartIn(tree: Tree): string | undefined {
  const [name, ...others] = tree.list("").map(([each]) => each);
  return name !== undefined && others.length === 0 && tree.typeOf(`${name}/Chart.yaml`) ? name : undefined;
}

function requestFor(spec: Fields, pinned: string | undefined): GitRequest {
  return {
    url: textAt(spec, "repoURL") ?? "",
    revision: String(spec.targetRevision ?? ""),
    tagPrefix: textAt(spec, "tagPrefix"),
    pinned,
    probe: textAt(spec, "path"),
  };
}

const otherRevision = ({ revision }: GitRequest): MissingInput => ({
  reason: `It follows ${revision}, and the working folder was read in its place.`,
  hint: `Run it on a checkout of ${revision}.`,
});

async function renderSource(
  base: Omit<AppSource, "expand">,
  request: GitRequest,
  project: string,
): Promise<UnitContents> {
  const { context, spec, instanceName, destination, at } = base;
  const complete = (revision?: string) => ({
    ...base,
    expand: expander(instanceName, project, destination.namespace, spec, revision),
  });
  const chart = textAt(spec, "chart");
  if (chart) {
    const version = request.pinned && !context.fetcher.working ? request.pinned : request.revision;
    const render = () => renderHelmSource(complete(version), { repository: request.url, name: chart, version });
    return attempt({ type: "chart", name: chart, source: at }, render);
  }
  const written = textAt(spec, "path") ?? "";
  const type = request.url.startsWith("oci://") ? "oci" : "git";
  if (type === "oci" && !isZero(spec.helm) && /^\.?$/.test(written)) {
    const name = baseName(request.url);
    const named = { repository: request.url.slice(0, -name.length - 1), name, version: request.revision };
    return attempt({ type, name, source: at }, () => renderHelmSource(complete(request.revision), named));
  }
  if (!written && type === "git") return joinContents([]);

  return attempt(
    { type, name: withoutCredentials(request.url), namespace: destination.namespace, source: at },
    async () => {
      const tree = await (type === "oci" ? context.fetcher.oci(request) : context.fetcher.git(request));
      const rendered = await attempt({ type: "path", name: written, source: at }, () => {
        const path = pathInside("", written);
        refuseAbsentSubmodule(tree, path);
        if (tree.typeOf(path) !== "folder")
          throw missingPath(
            `${tree.origin.repository ?? "The repository"} has no folder ${written}.${context.fetcher.whyAbsent(tree, path)}`,
            written,
            context.fetcher.isCheckedOut(request),
            "Correct the source's path.",
          );
        const inner = type === "oci" && path === "" ? onlyChartIn(tree) : undefined;
        return renderFolder(complete(tree.origin.revision), { tree, path: inner ?? path });
      });
      const newerRevision = await context.fetcher.newerRevision(request, tree);
      const isStoodIn = tree === context.fetcher.working?.tree && !context.fetcher.followsWorkingFolder(request);
      const excused = isStoodIn ? rendered.failures : [];
      return {
        ...rendered,
        // A folder that fails to render is no root either.
        folders: [
          ...(rendered.folders ?? []),
          ...tree.workingFolders(unlessBroken(() => pathInside("", written)) ?? ""),
        ],
        failures: isStoodIn ? [] : rendered.failures,
        unread: [
          ...rendered.unread,
          ...excused.map((failure) => asUnread(failure, written, otherRevision(request))),
          ...staleParts(tree, type),
        ],
        revision: tree.origin.revision,
        origin: tree.origin.repository ? undefined : { isWorkingFolder: true },
        newerRevision,
      };
    },
  );
}

const projectOf = ({ manifest }: UnitInput) => textAt(manifest.object, "spec", "project") || "default";

async function render(
  unit: UnitInput,
  destination: AppSource["destination"],
  pinned: readonly string[],
  instanceName: string,
): Promise<UnitContents> {
  const { object, source: at } = unit.manifest;
  const project = projectOf(unit);
  const { context } = unit;
  const sources = sourcesOf(object).map((spec, index) => ({ spec, request: requestFor(spec, pinned[index]) }));
  if (sources.length === 0) throw new Broken("The Application has no source.");
  const refs = new Map(sources.filter(({ spec }) => spec.ref).map(({ spec, request }) => [String(spec.ref), request]));
  const parts = await Promise.all(
    sources.map(({ spec, request }) =>
      renderSource({ context, application: unit.ref, instanceName, at, destination, spec, refs }, request, project),
    ),
  );
  const { revision, newerRevision, origin } = parts.find((part) => part.revision) ?? {};
  let contents = withAppsChart(joinContents(parts));
  // A repository that gives both values and manifests is listed once.
  contents.unread = [
    ...new Map(contents.unread.map((part) => [part.type === "git" ? part.name : part, part])).values(),
  ];
  if (contents.unread.some(({ type }) => type === "plugin")) {
    const supplied = await context.pluginManifests?.(unit.ref).catch(() => undefined);
    if (supplied) contents = joinContents([manifestsOf(supplied), { folders: contents.folders }]);
  }
  return { ...contents, destination, revision, newerRevision, origin };
}

export function renderApplication(unit: UnitInput): Promise<UnitContents> {
  const { context, ref, manifest, live } = unit;
  const written = fieldsAt(manifest.object, "spec", "destination");
  const destination = {
    cluster: destinationCluster(
      { server: textAt(written, "server"), name: textAt(written, "name") },
      context.clusters,
      clusterOf(ref),
    ),
    namespace: textAt(written, "namespace") || undefined,
  };
  // A commit that the cluster is syncing means nothing to a source that Git has since pointed elsewhere.
  const liveSources = live ? sourcesOf(live) : [];
  const pinned = syncedRevisions(live).map((revision, index) => {
    const [wanted, synced] = [sourcesOf(manifest.object)[index], liveSources[index]];
    return wanted?.repoURL === synced?.repoURL && wanted?.targetRevision === synced?.targetRevision ? revision : "";
  });
  const instanceName = instanceNameOf(unit, projectOf(unit));
  const key = `application ${JSON.stringify([ref, instanceName, manifest.source, destination, pinned, manifest.object.spec])}`;
  return context.memo.get(key, () => render(unit, destination, pinned, instanceName));
}
