import type { TextOptions } from "@/lib/present/format/check-text";
import { excerptOf } from "@/lib/present/format/excerpt";
import { memoize } from "@/lib/base/collections";
import { scrub } from "@/lib/kube/redact/scrub";
import type { SourceOptions } from "@/server/engine/options";
import { unlessBroken } from "@/server/base/source-errors";
import type { Tree } from "@/server/base/files/tree";
import { type FindingFlags, showsNotes } from "./finding-flags";
import { type OutputFlags, terminalFor } from "./output";

export async function textOptions(source: SourceOptions, flags: OutputFlags & FindingFlags): Promise<TextOptions> {
  const tree = await treeOf(source);
  // A file that cannot be read has a finding of its own, and no excerpt.
  const linesOf = memoize((file: string) => (unlessBroken(() => tree?.text(file)) ?? "").split(/\r?\n/));
  return {
    ...terminalFor(flags),
    notes: showsNotes(flags),
    excerpt({ file, line, repository }) {
      const lines = repository || !line ? [] : excerptOf(linesOf(file), line);
      return lines.map(({ number, text }) => ({ number, text: scrub(text) }));
    },
  };
}

async function treeOf(source: SourceOptions): Promise<Tree | undefined> {
  if (source.repo === undefined) return undefined;
  const { configFor } = await import("@/server/engine/render-options");
  const { openFiles } = await import("@/server/sources/render/fetch/working-folder");
  return openFiles(source.repo, source.revision, await configFor(source));
}
