import type { BootstrapSupply } from "@/lib/model/bootstrap";
import { uniqueBy } from "@/lib/base/collections";
import type { Config } from "@/lib/model/config";
import { fieldsAt, isFields, type Fields } from "@/lib/model/kube";
import type { Rendering } from "@/lib/model/rendering";
import { providerEntry } from "@/lib/model/provider-entry";
import { yamlScalar } from "@/lib/base/yaml/scalar";
import type { ProposedRoot } from "./roots";
import { unreadPartsOf, wantedStandIns } from "./stand-ins";

/** What `wavegate init` found out about a repository. */
export interface Starter extends Pick<Config, "repos" | "charts"> {
  roots: readonly ProposedRoot[];
  /** What those roots and stand-ins render to. */
  renderings: readonly Rendering[];
  supplies: readonly BootstrapSupply[];
}

/** A name from a manifest may hold a line break, which would end the comment. */
const comment = (text: string) => `# ${text.replace(/[\p{Cc}\u2028\u2029]/gu, " ")}`;
const list = (items: readonly string[]) => `[${items.map(yamlScalar).join(", ")}]`;

/** A key with nothing but comments below it would be null, so it is commented out with them. */
function section(key: string, about: readonly string[], lines: readonly string[]): string[] {
  if (lines.length === 0) return [];
  const isEmpty = lines.every((line) => line.startsWith("#"));
  const body = isEmpty
    ? [`# ${key}:`, ...lines.map((line) => `#  ${line.slice(1)}`)]
    : [`${key}:`, ...lines.map((line) => `  ${line}`)];
  return ["", ...about.map(comment), ...body];
}

function rootLines({ name, path, values, set, releaseName, wanted }: ProposedRoot): string[] {
  const asked = wanted?.keys.length
    ? [
        "Its templates use these, and they are empty. Give those that its installer sets:",
        set?.length ? "" : "set:",
        ...wanted.keys.map((key) => `  - ${key}=VALUE`),
      ]
    : wanted
      ? ["Its default values may not be enough. Name the files that its installer passes:", "values: [FILE]"]
      : [];
  const [first, ...rest] = [
    ...(name && name !== "." ? [`name: ${yamlScalar(name)}`] : []),
    `path: ${yamlScalar(path)}`,
    ...(releaseName ? [`releaseName: ${yamlScalar(releaseName)}`] : []),
    ...(values?.length ? [`values: ${list(values)}`] : []),
    ...(set?.length ? ["set:", ...set.map((entry) => `  - ${yamlScalar(entry)}`)] : []),
    ...asked.filter(Boolean).map(comment),
  ];
  return [`- ${first}`, ...rest.map((line) => `  ${line}`)];
}

function standInLines(given: Config["repos"], renderings: readonly Rendering[], flag: "--repo" | "--chart"): string[] {
  return [
    ...Object.entries(given).map(([key, folder]) => `${yamlScalar(key)}: ${yamlScalar(folder)}`),
    ...wantedStandIns(renderings, flag).map(({ key, fitsHere }) =>
      comment(`${yamlScalar(key)}: ${fitsHere ? ". # if it is this repository" : "PATH"}`),
    ),
  ];
}

function labelsSelectedIn(value: unknown): Fields[] {
  if (Array.isArray(value)) return value.flatMap(labelsSelectedIn);
  if (!isFields(value)) return [];
  if (!isFields(value.clusters)) return Object.values(value).flatMap(labelsSelectedIn);
  return [fieldsAt(value, "clusters", "selector", "matchLabels") ?? {}];
}

function clusterLines(renderings: readonly Rendering[]): string[] {
  const selected = renderings
    .flatMap(({ units }) => units)
    .filter(({ unread }) => unread.some(({ type, name }) => type === "generator" && name.includes("cluster")))
    .flatMap(({ definition }) => labelsSelectedIn(definition.object.spec));
  if (selected.length === 0) return [];
  const labels = [...new Map(selected.flatMap((fields) => Object.entries(fields)))];
  const pairs = labels.map(([key, value]) => `    ${yamlScalar(key)}: ${yamlScalar(String(value))}`);
  return ["- name: NAME", "  server: URL", ...(pairs.length > 0 ? ["  labels:", ...pairs] : [])].map(comment);
}

function providerLines({ renderings, supplies }: Starter): string[] {
  const groups = [...new Set(renderings.flatMap(({ bootstrapGroups = [] }) => bootstrapGroups))].sort();
  return [
    ...(groups.length > 0
      ? [
          comment("Installed by the repository's bootstrap scripts, helmfile or Terraform."),
          "- apiGroups:",
          ...groups.map((group) => `    - ${yamlScalar(group)}`),
        ]
      : []),
    ...uniqueBy(supplies, providerEntry).flatMap((supply) => [
      comment(`Named in ${supply.source.file}. Without it, a fresh cluster deadlocks.`),
      `- ${providerEntry(supply)}`,
    ]),
  ];
}

/** A commented `wavegate.yaml`. What only the user can fill in is commented out, so that it loads as it is. */
export function starterConfig(starter: Starter): string {
  const { roots, repos, charts, renderings } = starter;
  const assumptions = new Set(renderings.flatMap((rendering) => rendering.assumptions ?? []));
  const plugins = new Set(unreadPartsOf(renderings).flatMap(({ type, name }) => (type === "plugin" ? name : [])));
  const lines = [
    comment("Made by `wavegate init`. Read it through, and save it as wavegate.yaml."),
    ...[...assumptions].map(comment),
    "version: 1",
    ...section(
      "roots",
      [
        "Where the controllers start. Entries with one name are one estate; `--root NAME` judges one alone.",
        "Delete those that no cluster applies, and add each new cluster.",
      ],
      roots.flatMap(rootLines),
    ),
    ...section(
      "repos",
      ["Local folders that stand in for repositories; `.` is this one. Needed only for those that cannot be fetched."],
      standInLines(repos, renderings, "--repo"),
    ),
    ...section(
      "charts",
      ["Local folders that stand in for charts. Needed only for those that cannot be fetched."],
      standInLines(charts, renderings, "--chart"),
    ),
    ...section(
      "plugins",
      ["Wavegate runs no plugin. Say if one is only kustomize, helm or directory."],
      [...plugins].map((name) => comment(`${yamlScalar(name)}: kustomize`)),
    ),
    ...section(
      "clusters",
      [
        "ApplicationSets select clusters that Git does not register. List each, with those of these labels that it has.",
      ],
      clusterLines(renderings),
    ),
    ...section(
      "providers",
      ["What a bootstrap seems to supply before any sync. Delete what yours does not."],
      providerLines(starter),
    ),
  ];
  return `${lines.join("\n")}\n`;
}
