/* The output of `wavegate snapshot` at each stage of a scenario. The snapshots are much alike, so they pack well. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, brotliDecompressSync } from "node:zlib";
import { packageFile } from "@/server/base/package-file";

export interface Recording {
  /** No Pod runs Argo CD, so the cluster does not show its version. */
  argocdVersion?: string;
  /** By stage. */
  snapshots: Record<string, string>;
}

const fileOf = (scenario: string) => packageFile(join("e2e/integration/recordings", `${scenario}.json.br`));

export function readRecording(scenario: string): Recording {
  return JSON.parse(brotliDecompressSync(readFileSync(fileOf(scenario))).toString());
}

export function writeRecording(scenario: string, recording: Recording): void {
  writeFileSync(fileOf(scenario), brotliCompressSync(JSON.stringify(recording)));
}
