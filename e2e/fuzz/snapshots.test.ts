import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { analyze } from "@/lib/analysis/analyze";
import { UNLIMITED } from "@/lib/view/scope";
import { everything } from "@/e2e/support/whole-view";
import { view } from "@/lib/view/view";
import { loadEstates } from "@/server/engine/load-estates";
import { scratchFolder } from "@/e2e/support/render/repository";
import { readRecorded } from "@/server/sources/snapshot/read-recorded";
import { writeSnapshot } from "@/server/sources/snapshot/write-snapshot";
import { ODD_VALUES, withOddFields } from "./support/damage";
import { DEMOS, readEstates } from "./support/estate";
import { runs } from "./support/fuzz";

const FIXTURE = readFileSync("e2e/fixtures/formats/snapshot-1.snapshot", "utf8").trimEnd();

it("a snapshot that ends early, anywhere, is refused as cut short", async () => {
  const file = join(scratchFolder(), "the-file");
  const isRefused = async (length) => {
    writeFileSync(file, FIXTURE.slice(0, length));
    await expect(readRecorded(file)).rejects.toThrow("the-file is a damaged snapshot: it is cut short.");
  };
  await fc.assert(fc.asyncProperty(fc.integer({ min: 30, max: FIXTURE.length - 1 }), isRefused), runs(40));
});

it("a snapshot with any bytes changed opens, or is refused by name", async () => {
  const file = join(scratchFolder(), "the-file");
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat(FIXTURE.length - 1)), fc.nat(255)), { minLength: 1, maxLength: 3 });
  const isRead = async (changes) => {
    const bytes = Buffer.from(FIXTURE);
    for (const [at, byte] of changes) bytes[at] = byte;
    writeFileSync(file, bytes);
    await readRecorded(file).then(
      (recorded) => recorded.definitions(),
      (error) => expect(error.message).toContain("the-file"),
    );
  };
  await fc.assert(fc.asyncProperty(edits, isRead), runs(40));
});

it("a snapshot whose objects hold anything is analysed, or refused by name", async () => {
  const folder = scratchFolder();
  const snapshot = join(folder, "the-file");
  const [{ clusters, now }] = await readEstates(folder, DEMOS["Argo CD"]());
  await writeSnapshot(snapshot, clusters, now);
  const whole = readFileSync(snapshot, "utf8");
  const { numRuns, seed } = runs(1);
  for (let run = seed; run < seed + numRuns; run++) {
    const stored = JSON.parse(whole);
    const damage = withOddFields(ODD_VALUES, run % 2 ? 25 : 1000, run);
    for (const kind of stored.clusters[0].kinds) kind.objects = kind.objects.map(damage);
    writeFileSync(snapshot, JSON.stringify(stored));
    await loadEstates({ snapshot, cacheDir: folder, offline: true }).then(
      ([estate]) => expect(everything(view(analyze(estate), UNLIMITED)).units).not.toEqual([]),
      (error) => expect(error.message, error.stack).toContain("the-file is a damaged snapshot"),
    );
  }
});
