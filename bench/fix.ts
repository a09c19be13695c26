import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FIX_ESTATES } from "./fix-estates";
import type { Row } from "./row";
import { CLI, timedNode } from "./timed-node";

/** `fix` on 1,000 units against 100, for each shape of estate: the CPU time of whole processes, once. */
export function benchFix(): Row[] {
  const scratch = mkdtempSync(join(tmpdir(), "wavegate-bench-"));
  try {
    return Object.entries(FIX_ESTATES).flatMap(([shape, write]): Row[] => {
      const secondsFor = (units: number) => {
        const folder = mkdtempSync(join(scratch, "estate-"));
        write(folder, units);
        return timedNode([CLI, "fix", folder, "--offline", "--cache-dir", `${folder}-cache`]).cpuMs / 1000;
      };
      const [small, large] = [secondsFor(100), secondsFor(1000)];
      return [
        { name: `fix on 1,000 units: ${shape}`, value: large, unit: "s" },
        { name: "  against 100 units", value: large / small, target: 12, unit: "×" },
      ];
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
