import { CATALOG } from "@/lib/kube/catalog/operators";
import type { BootstrapSign } from "@/lib/model/bootstrap";
import type { Manifest, RenderedUnit } from "@/lib/model/rendering";
import type { Scan } from "../parse/scan";
import { CONTROLLERS } from "../renderers/controllers";
import { parentPath } from "@/server/base/files/tree";
import { groupsOfAppliedUrls, groupsOfCommands, groupsOfTerraform, namespacesOfCommands } from "./commands";
import { HELMFILE, repositoryFiles, SCRIPT, TERRAFORM } from "./files";
import { groupsOfUrls } from "./groups";
import { groupsOfHelmfile } from "./helmfile";
import { findSigns } from "./signs";

const BOOTSTRAP_FOLDER = /^\.?(bootstrap|talos)$/;
const GUIDE = /(readme|bootstrap)[^/]*\.md$/i;
const FOUNDATIONS = CATALOG.filter(({ foundation }) => foundation);

const isBootstrapScript = (file: string) => file.includes("bootstrap") && SCRIPT.test(file);
const withoutComments = (text: string) => text.replace(/(^|\s)#.*/g, "");

/** A tutorial installs by hand what it later puts in Git, so only a page about bootstrapping counts in full. */
function groupsOfGuide(file: string, text: string, units: readonly RenderedUnit[]): string[] {
  const urls = groupsOfAppliedUrls(text);
  const all = [...urls, ...groupsOfCommands(text, parentPath(file), units)];
  if (/bootstrap/i.test(`${file} ${/^# .*/m.exec(text)?.[0]}`)) return all;
  if (!/^#+ .*bootstrap/im.test(text)) return [];
  return FOUNDATIONS.filter(
    ({ id, groups }) =>
      groups.some((group) => all.includes(group)) ||
      new RegExp(`^#+ .*install ${id}\\b|^${id} install\\b`, "im").test(text),
  ).flatMap(({ groups }) => groups);
}

function groupsOfFile(file: string, scan: Scan, units: readonly RenderedUnit[]): string[] {
  const isTalos = file.includes("talos");
  const code = () => withoutComments(scan.text(file));
  if (file.includes("bootstrap") && HELMFILE.test(file)) return groupsOfHelmfile(scan.text(file), units);
  if (isBootstrapScript(file))
    return [...groupsOfUrls(code()), ...groupsOfCommands(scan.text(file), parentPath(file), units)];
  if (TERRAFORM.test(file)) return [...groupsOfTerraform(code()), ...(isTalos ? groupsOfUrls(code()) : [])];
  if (GUIDE.test(file)) return groupsOfGuide(file, scan.text(file), units);
  return isTalos && /\.ya?ml/.test(file) ? groupsOfUrls(code().split("extraManifests:")[1] ?? "") : [];
}

function isNearTheTop(file: string): boolean {
  const folders = file.split("/").slice(0, -1);
  return folders.length <= 2 || folders.slice(0, 3).some((name) => BOOTSTRAP_FOLDER.test(name));
}

/** What the repository's own bootstrap step installs before any sync. docs/rendering.md lists the signs. */
export function findBootstrapStep(
  scan: Scan,
  units: readonly RenderedUnit[],
  isReached: (file: string) => boolean,
): { groups: string[]; namespaces: Manifest[]; signs: BootstrapSign[] } {
  const files = repositoryFiles(scan).filter(isNearTheTop);
  const groups = files.flatMap((file) => groupsOfFile(file, scan, units));
  for (const controller of CONTROLLERS) groups.push(...(controller.groupsAtStart?.(units) ?? []));
  const names = files.filter(isBootstrapScript).flatMap((file) => namespacesOfCommands(scan.text(file)));
  return {
    signs: findSigns(scan, units, isReached),
    groups: [...new Set(groups)].sort(),
    namespaces: [...new Set(names)].map((name) => ({
      object: { apiVersion: "v1", kind: "Namespace", metadata: { name } },
    })),
  };
}
