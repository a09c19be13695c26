import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { checkResult } from "@/lib/view/check-result";
import { loadViews } from "@/server/cli/load-views";
import { scratchFolder } from "@/e2e/support/render/repository";
import { faultsOf } from "./expectation";
import { readRecording } from "./recording";
import { SCENARIOS } from "./scenarios";

describe.each(SCENARIOS)("the recording of $name", ({ name, stages }) => {
  const { argocdVersion, snapshots } = readRecording(name);

  it.each(stages)("gives what is expected at $name", async (stage) => {
    const folder = scratchFolder();
    const snapshot = join(folder, "snapshot.json");
    writeFileSync(snapshot, snapshots[stage.name]);
    const views = await loadViews({ snapshot, argocdVersion, offline: true, cacheDir: folder });
    const { findings, coverageReport } = checkResult(views, () => false);

    expect(coverageReport.coverage.units).toBeGreaterThan(0);
    expect(faultsOf(stage.says, findings)).toEqual([]);
  });

  it("holds no key, token or path of the machine that made it", () => {
    // The second and third are how a PEM block and a JSON web token start in base64.
    expect(JSON.stringify(snapshots)).not.toMatch(
      /-----BEGIN|LS0tLS1CRUdJ|eyJhbGci|\/(tmp|home|root|Users|dev\/shm)\//,
    );
  });
});
