import type { Parsed } from "@/lib/kube/manifests";
import type { Tree } from "@/server/base/files/tree";
import type { AgingCache } from "@/server/base/memo";
import { unlessBroken } from "@/server/base/source-errors";
import { MANIFEST_FILE, readManifests } from "./read-manifests";

const NOT_THE_USERS = /(^|\/)(node_modules|\.terraform|\.venv|\.github)$/;

/** The YAML and JSON files of the working folder, to look for roots and settings in. */
export class Scan {
  readonly tree: Tree;
  readonly files: readonly string[];

  constructor(
    private readonly cache: AgingCache,
    { withIgnored: tree, ignored }: { withIgnored: Tree; ignored: ReadonlySet<string> },
  ) {
    const skips = (folder: string) =>
      ignored.has(folder) || NOT_THE_USERS.test(folder) || !unlessBroken(() => tree.list(folder));
    this.tree = tree;
    this.files = tree
      .filesBelow("", skips)
      .filter((file) => (MANIFEST_FILE.test(file) || file.endsWith("Kustomization")) && !ignored.has(file));
  }

  text(file: string): string {
    return unlessBroken(() => this.tree.text(file)) ?? "";
  }

  parsed(file: string): Parsed {
    return unlessBroken(() => readManifests(this.cache, this.tree, file)) ?? { manifests: [], failures: [] };
  }
}
