import { CATALOG } from "@/lib/kube/catalog/operators";
import type { BootstrapSign } from "@/lib/model/bootstrap";
import { addTo, byIdentity, once, uniqueBy } from "@/lib/base/collections";
import { textAt } from "@/lib/model/kube";
import { kindKeyOf, parseKindKey, refOf } from "@/lib/model/ref";
import type { Manifest, RenderedUnit } from "@/lib/model/rendering";
import { madeBy } from "@/lib/analysis/needs/made-objects";
import type { Scan } from "../parse/scan";
import { baseName, parentPath } from "@/server/base/files/tree";
import { isPassedOver } from "./files";
import { mentionsOf, type Mention } from "./mentions";

/** The names that an estate uses. Only these are taken from a script, whose other words may be secret. */
interface Vocabulary {
  /** By name: the objects that units apply, or that operators make of those. */
  objects: Map<string, { kind: string; file?: string }[]>;
  /** Operators, charts, API groups, files and folders. */
  installables: Set<string>;
}

const KIND_WORDS: Partial<Record<string, RegExp>> = {
  Namespace: /create[ -](ns|namespace)\b|kind:\s*Namespace|kubernetes_namespace/,
  ConfigMap: /config_?map|\bcm\b/i,
  AppProject: /proj/i,
};

function vocabularyOf(units: readonly RenderedUnit[]): Vocabulary {
  const objects: Vocabulary["objects"] = new Map();
  const installables = new Set(CATALOG.map(({ id }) => id));
  for (const { ref, manifests, unread } of units) {
    for (const name of [ref.name, ...unread.map((part) => part.name)]) installables.add(name);
    for (const { object, source, chart } of manifests) {
      const file = source?.repository ? undefined : source?.file;
      const own = refOf(object);
      addTo(objects, own.name, { kind: own.kind, file });
      for (const { kind, name } of madeBy({ kind: kindKeyOf(object), object, ref: own }))
        if (name) addTo(objects, name, { kind: parseKindKey(kind).kind });
      const offered = object.kind === "Subscription" ? textAt(object, "spec", "name") : undefined;
      for (const name of [own.group, own.name, chart, offered, file, file && parentPath(file)])
        if (name) installables.add(name);
    }
  }
  return { objects, installables };
}

/** A name of several words speaks for itself. A single word, or a Namespace's name, needs its kind beside it. */
function namesKind({ context }: Mention, name: string, kind: string): boolean {
  if (kind !== "Namespace" && name.includes("-")) return true;
  return KIND_WORDS[kind]?.test(context) ?? context.toLowerCase().includes(kind.toLowerCase());
}

function signsOfMention(mention: Mention, { objects, installables }: Vocabulary): BootstrapSign[] {
  const { source, words, installs } = mention;
  return [
    ...installs.filter((name) => installables.has(name)).map((name) => ({ name, source })),
    ...words.flatMap((name) =>
      [...new Set(objects.get(name)?.map(({ kind }) => kind))]
        .filter((kind) => namesKind(mention, name, kind))
        .map((kind) => ({ name, kind, source })),
    ),
  ];
}

/** A patch has its target's kind and name, and makes nothing. */
function isPatch(scan: Scan, file: string): boolean {
  return [parentPath(file), parentPath(parentPath(file))].some((folder) => {
    const text = ["yaml", "yml"]
      .map((ending) => scan.text(`${folder && `${folder}/`}kustomization.${ending}`))
      .join("\n");
    return text.split(/^(?=\w)/m).some((field) => field.startsWith("patches") && field.includes(baseName(file)));
  });
}

/** As `apps/staging/db.yaml` is to `apps/prod/db.yaml`: another cluster's copy of the same manifest. */
function isTwin(file: string, other = ""): boolean {
  const [own, others] = [file.split("/"), other.split("/")];
  const differing = own.filter((name, index) => name !== others[index]);
  const [name = ""] = differing;
  return (
    own.length > 2 &&
    own.length === others.length &&
    differing.length === 1 &&
    !/bootstrap|seed|setup|install|\./.test(name)
  );
}

/** The values of `name:` in each manifest file, by which most files need not be parsed. */
const namesByFile = byIdentity((scan: Scan) =>
  scan.files
    .filter((file) => !isPassedOver(file))
    .map((file) => ({ file, names: once(() => new Set(scan.text(file).match(/(?<=\bname"?:\s*["']?)[\w.-]+/g))) })),
);

function signsOfManifest({ object, source }: Manifest, { objects }: Vocabulary): BootstrapSign[] {
  if (!source) return [];
  const ref = refOf(object);
  const own = objects.get(ref.name) ?? [];
  if (own.some(({ kind, file }) => kind === ref.kind && isTwin(source.file, file))) return [];
  const group = ref.kind === "CustomResourceDefinition" ? textAt(object, "spec", "group") : undefined;
  if (group) return [{ name: group, source }];
  return own.length > 0 ? [{ name: ref.name, kind: ref.kind, namespace: ref.namespace, source }] : [];
}

/** The places outside every unit that name something of the estate's, and so may supply it before any sync. */
export function findSigns(
  scan: Scan,
  units: readonly RenderedUnit[],
  isReached: (file: string) => boolean,
): BootstrapSign[] {
  const vocabulary = once(() => vocabularyOf(units));
  const isOfInterest = (name: string) =>
    vocabulary().objects.has(name) || vocabulary().installables.has(name.slice(name.indexOf(".") + 1));
  const inManifests = namesByFile(scan)
    .filter(({ file, names }) => !isReached(file) && [...names()].some(isOfInterest) && !isPatch(scan, file))
    .flatMap(({ file }) => scan.parsed(file).manifests)
    .flatMap((manifest) => signsOfManifest(manifest, vocabulary()));
  const inPrograms = mentionsOf(scan)
    .filter(({ source }) => !isReached(source.file))
    .flatMap((mention) => signsOfMention(mention, vocabulary()));
  return uniqueBy([...inManifests, ...inPrograms], ({ name, kind, namespace }) => `${name} ${kind} ${namespace}`);
}
