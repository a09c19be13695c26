import { entryOfChart, entryOfUrl } from "@/lib/catalog/operators";
import { textAt } from "@/lib/model/kube";
import type { RenderedUnit } from "@/lib/model/rendering";
import { unlessBroken, type Scan } from "../roots/scan";

const BOOTSTRAP_FOLDER = /^\.?(bootstrap|talos)$/;
const HELMFILE = /helmfile.*\.ya?ml(\.gotmpl)?$/;
const SCRIPT = /(\.sh|\.just|justfile|Makefile|Taskfile\.ya?ml)$/i;

const lastSegment = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** A release that a unit of the same name takes over later has that unit's chart. */
function groupsOfRelease(name: string, chart: string | undefined, units: readonly RenderedUnit[]): string[] {
  const heirs = units.filter(({ ref }) => ref.name === name && ref.kind === "HelmRelease");
  const crds = heirs.flatMap(({ manifests }) =>
    manifests.filter(({ object }) => object.kind === "CustomResourceDefinition"),
  );
  const charts = chart ? [{ name: lastSegment(chart), repository: chart }] : heirs.flatMap(({ unread }) => unread);
  return [
    ...crds.flatMap(({ object }) => textAt(object, "spec", "group") ?? []),
    ...charts.flatMap((part) => {
      const entry = entryOfChart(part.name, part.repository);
      return entry ? [...entry.groups, ...(entry.bundledGroups ?? [])] : [];
    }),
  ];
}

/** A helmfile is a template, so it is read line by line and never run. */
function groupsOfHelmfile(text: string, units: readonly RenderedUnit[]): string[] {
  const [, releases = ""] = /^releases:[^\n]*\n([^]*?)(?=^\w|$(?![^]))/m.exec(text) ?? [];
  const indent = /^ *(?=- )/m.exec(releases)?.[0] ?? "";
  return releases.split(new RegExp(`^${indent}- `, "m")).flatMap((release) => {
    const field = (key: string) => new RegExp(`^(?:${indent}  )?${key}: *["']?([\\w./:-]+)`, "m").exec(release)?.[1];
    const name = field("name");
    return name && field("installed") !== "false" ? groupsOfRelease(name, field("chart"), units) : [];
  });
}

function groupsOfUrls(text: string): string[] {
  const urls = text.replace(/(^|\s)#.*/g, "").match(/https:\/\/[^\s"']+/g) ?? [];
  return urls.flatMap((url) => entryOfUrl(url)?.groups ?? []);
}

/**
 * The API groups that the repository's own bootstrap step installs before any sync: the releases of a helmfile in a
 * `bootstrap` folder, the URLs in a bootstrap script, and Talos's `extraManifests`.
 */
export function findBootstrapGroups(scan: Scan, units: readonly RenderedUnit[]): string[] {
  const isSkipped = (folder: string) =>
    lastSegment(folder) === "node_modules" ||
    (folder.split("/").length > 2 && !folder.split("/").some((name) => BOOTSTRAP_FOLDER.test(name)));
  const files = unlessBroken(() => scan.tree.filesBelow("", isSkipped)) ?? [];
  const groups = files.flatMap((file) => {
    if (file.includes("bootstrap") && HELMFILE.test(file)) return groupsOfHelmfile(scan.text(file), units);
    if (file.includes("bootstrap") && SCRIPT.test(file)) return groupsOfUrls(scan.text(file));
    return file.includes("talos") && /\.ya?ml/.test(file)
      ? groupsOfUrls(scan.text(file).split("extraManifests:")[1] ?? "")
      : [];
  });
  return [...new Set(groups)].sort();
}
