/* Takes a world through a stage, and holds what Wavegate says to what the stage expects. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { FindingsView } from "@/lib/view/views";
import { alarmsAmong, faultsOf, isAllWell, type Expectation } from "./expectation";
import type { World } from "./rig/world";
import type { Stage } from "./scenario";

/** Some rules let a fault last for a minute before they tell it. */
const PATIENCE_MS = 100_000;

async function faultsOfServer({ wavegate }: World, says: Expectation): Promise<string[]> {
  const [findings, { verdict }] = [await wavegate.findings(), await wavegate.wallboard()];
  const isCalm = says.findings ? verdict.tone === "ok" : verdict.title === "Everything is ready";
  return [
    ...faultsOf(says, findings),
    ...(isCalm === isAllWell(says) ? [] : [`the wallboard says "${verdict.title}"`]),
  ];
}

async function faultsOfSnapshot({ wavegate }: World, says: Expectation, file: string): Promise<string[]> {
  const { status, stdout, stderr } = await wavegate.run("check", "--snapshot", file, "--format", "json");
  if (status > 1) return [stderr];
  const { findings }: FindingsView = JSON.parse(stdout);
  return faultsOf(says, findings);
}

/** Leaves a snapshot and the server's answers in `folder`, under the stage's name. */
export async function play(world: World, { name, act, says, verify }: Stage, folder: string) {
  const { wavegate } = world;
  await act(world);
  let ofServer: string[] = [];
  await world.within(PATIENCE_MS, async () => (ofServer = await faultsOfServer(world, says)).length === 0);
  const [findings, wallboard] = [await wavegate.findings(), await wavegate.wallboard()];
  writeFileSync(join(folder, `${name}.said.json`), JSON.stringify({ findings, wallboard }, null, 2));
  const file = join(folder, `${name}.snapshot.json`);
  const saved = await wavegate.runLive("snapshot", "--output", file);
  if (saved.status !== 0) throw new Error(saved.stderr);
  const ofSnapshot = await faultsOfSnapshot(world, says, file);
  await verify?.(world);
  return {
    snapshot: readFileSync(file, "utf8"),
    said: [wallboard.verdict.title, ...alarmsAmong(findings).map(({ rule, message }) => `${rule}: ${message}`)],
    faults: [
      ...world.faults.splice(0),
      ...ofServer.map((fault) => `serve: ${fault}`),
      ...ofSnapshot.map((fault) => `check --snapshot: ${fault}`),
    ],
  };
}
