/* `npm run integration`. docs/conformance.md says what it needs and what it shows. */
import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { driverOf, handed } from "@/e2e/conformance/rig/handed-programs";
import { runIsolated } from "@/e2e/conformance/rig/network";
import { play } from "./play";
import { writeRecording, type Recording } from "./recording";
import { inWorld } from "./rig/world";
import type { Scenario } from "./scenario";
import { SCENARIOS } from "./scenarios";

interface Flags {
  only?: string;
  save?: boolean;
}

function argocdVersion(): string | undefined {
  const answer = execFileSync(handed("ARGOCD_BINARY") ?? "", ["version", "--client", "--short"], { encoding: "utf8" });
  return /v(\d+\.\d+)/.exec(answer)?.[1];
}

async function run(scenario: Scenario, { save }: Flags): Promise<void> {
  const [driver, programs] = [driverOf(scenario.controller), handed(scenario.programs)];
  if (!driver || !programs) return;
  const folder = mkdtempSync(join(tmpdir(), "wavegate-integration-"));
  console.log(`${scenario.name}: the repository, logs and snapshots are in ${folder}`);
  const version = scenario.controller === "argocd" ? argocdVersion() : undefined;
  const recording: Recording = { argocdVersion: version, snapshots: {} };
  const flags = version ? ["--argocd-version", version] : [];
  await inWorld({ folder, driver, setup: scenario.setup(programs), flags }, async (world) => {
    for (const stage of scenario.stages) {
      const { snapshot, said, faults } = await play(world, stage, folder);
      recording.snapshots[stage.name] = snapshot;
      console.log(`${faults.length > 0 ? "FAILED" : "ok"} ${stage.name}: ${said.join("\n    ")}`);
      for (const fault of faults) console.log(`  ! ${fault}`);
      if (faults.length > 0) process.exitCode = 1;
    }
  });
  if (save) writeRecording(scenario.name, recording);
}

await new Command("integration")
  .description("take real operators through their life on real Argo CD and Flux, and check what Wavegate says")
  .addOption(new Option("--only <scenario>", "run one scenario").choices(SCENARIOS.map(({ name }) => name)))
  .option("--save", "write the recordings that the tests replay")
  .action((flags: Flags) =>
    runIsolated(async () => {
      for (const scenario of SCENARIOS) if (scenario.name === (flags.only ?? scenario.name)) await run(scenario, flags);
    }),
  )
  .parseAsync();
