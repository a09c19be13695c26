import { expect, it } from "vitest";
import { builtCli } from "@/e2e/support/cli/built-cli";
import { APP_OF_APPS } from "@/e2e/support/builders/repositories";
import { repository } from "@/e2e/support/cli/repository";

const { wavegate } = builtCli();

it("rehearse says that it is a simulation, and plays the race that it names", () => {
  const { folder } = repository(APP_OF_APPS);
  const usual = wavegate(folder, "rehearse");
  expect(usual).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Simulation of a rebuild[^]*The rebuild converges: 3 units/),
  });

  const lost = wavegate(folder, "rehearse", "--finding", /--finding (\S+)/.exec(usual.stdout)[1]);
  expect(lost.status).toBe(1);
  expect(lost.stdout).toContain("Stuck\n  Application issuers\n    It gave up after 6 attempts");
});

it("rehearse takes what-ifs, and refuses one that it cannot play", () => {
  const { folder } = repository(APP_OF_APPS);
  const { stdout } = wavegate(folder, "rehearse", "--slow", "cert-manager=4m", "--format", "json");
  expect(JSON.parse(stdout)).toMatchObject({
    schemaVersion: 1,
    rehearsals: [{ simulation: true, converged: true, whatIfs: [{ name: "cert-manager", ms: 240_000 }] }],
  });
  expect(wavegate(folder, "rehearse", "--slow", "keda=never")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("There is no operator keda. The operators are cert-manager."),
  });
});
