import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Vitest's global setup: names the folder in which the first test that needs the bundled CLI leaves it for the rest. */
export default function setUp({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), "wavegate-build-"));
  provide("buildFolder", folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
