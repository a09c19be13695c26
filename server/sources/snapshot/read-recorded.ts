import { YamlError } from "@/lib/base/yaml/documents";
import { textAt } from "@/lib/model/kube";
import { listSome } from "@/lib/model/names";
import { filesAt, type DumpFile } from "./dump-files";
import { latestOf, objectsOf, type Dumped } from "./dump-objects";
import { SNAPSHOT_FORMAT } from "./format";
import { openDump, type UnreadFile } from "./open-dump";
import { openSnapshot } from "./open-snapshot";
import type { Recorded } from "./recorded";
import { splitDump } from "./split-dump";
import { withoutTerminalNoise } from "./terminal-text";

/** The parser's own message quotes the text, so only the place is taken from it. */
function describeBadJson(text: string, error: unknown): string {
  const position = /position (\d+)/.exec(String(error))?.[1];
  if (String(error).includes("end of JSON") || Number(position) >= text.trimEnd().length) return "it is cut short";
  return `it is not valid JSON${position ? ` at line ${text.slice(0, Number(position)).split("\n").length}` : ""}`;
}

type Content = { snapshot: unknown } | { dumped: Dumped[] };

const noObjects = (name: string) =>
  new Error(`${name} holds no Kubernetes objects. Give a Wavegate snapshot, or the output of kubectl get -o yaml.`);

function contentOf(text: string, { name }: DumpFile): Content {
  if (/^\s*\{/.test(text) && text.slice(0, 100).includes(`"${SNAPSHOT_FORMAT}"`)) {
    try {
      return { snapshot: JSON.parse(text) };
    } catch (error) {
      throw new Error(`${name} is a damaged snapshot: ${describeBadJson(text, error)}.`);
    }
  }
  // An empty list, or only kubectl's word that it found nothing, is an answer. A table of names is not.
  if (!text.includes("apiVersion") && /[^\s[\]]/.test(withoutTerminalNoise(text))) throw noObjects(name);
  try {
    const documents = splitDump(text);
    const [{ value } = { value: undefined }] = documents;
    if (documents.length === 1 && textAt(value, "format") === SNAPSHOT_FORMAT) return { snapshot: value };
    return { dumped: objectsOf(documents) };
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    throw new Error(`${name}:${error.line}: ${error.message}.`, { cause: error });
  }
}

const KIND_FIELD = /\bkind"?: *"?([A-Z]\w*?)(?:List)?\b/g;

/** A folder holds other things too, and one damaged file must not cost the rest. */
async function foundContentOf(file: DumpFile): Promise<Content | UnreadFile> {
  let text: string | undefined;
  try {
    text = await file.text();
    return /\bapiVersion"?:/.test(text) && /\bmetadata"?:/.test(text) ? contentOf(text, file) : { dumped: [] };
  } catch (error) {
    const kinds = [...(text?.matchAll(KIND_FIELD) ?? [])].flatMap(([, kind]) => kind ?? []);
    return { reason: error instanceof Error ? error.message : String(error), kinds };
  }
}

/** Opens a Wavegate snapshot, or the `kubectl get` dumps of one cluster. Throws with the file and the cause. */
export async function readRecorded(paths: string | readonly string[]): Promise<Recorded> {
  const named = [...new Set([paths].flat())];
  const origin = listSome(
    named.map((path) => (path === "-" ? "standard input" : path)),
    3,
  );
  const dumped: Dumped[][] = [];
  const snapshots: { name: string; content: unknown }[] = [];
  const unread: UnreadFile[] = [];
  for (const file of (await Promise.all(named.map(filesAt))).flat()) {
    const content = file.wasFound ? await foundContentOf(file) : contentOf(await file.text(), file);
    if ("snapshot" in content) snapshots.push({ name: file.name, content: content.snapshot });
    else if ("dumped" in content) dumped.push(content.dumped);
    else unread.push(content);
  }
  const objects = latestOf(dumped.flat());
  const [snapshot] = snapshots;
  if (snapshot && (snapshots.length > 1 || objects.length > 0))
    throw new Error(`${snapshot.name} is a Wavegate snapshot, which is one whole moment. Give it without other files.`);
  if (snapshot) return openSnapshot(snapshot.content, snapshot.name);
  if (objects.length === 0) throw unread[0] ? new Error(unread[0].reason) : noObjects(origin);
  return openDump(objects, origin, unread);
}
