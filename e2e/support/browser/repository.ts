import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DEMO_REPOSITORY_URL } from "@/server/features/demo/objects/application";
import { commitAll, initRepository, writeFiles } from "../git/repository";

/** A Git working folder. Serve it with `--offline`: its remote is only a name. */
export function createRepository() {
  const folder = initRepository(mkdtempSync(join(tmpdir(), "wavegate-repository-")), DEMO_REPOSITORY_URL);
  return {
    folder,
    /** Takes text, or objects as the cluster builders make them, of which it keeps what Git would hold. */
    save(file: string, content: string | object[]) {
      const manifest = (object) => ({
        ...object,
        status: undefined,
        metadata: { ...object.metadata, creationTimestamp: undefined, generation: undefined },
      });
      writeFiles(folder, { [file]: typeof content === "string" ? content : content.map(manifest) });
    },
    commit: (subject: string) => commitAll(folder, subject),
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}
