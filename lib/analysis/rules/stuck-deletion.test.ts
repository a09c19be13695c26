import { expect, test } from "vitest";
import { app } from "@/e2e/support/builders/estates";
import { applied, liveReport } from "@/e2e/support/builders/live-estates";
import { configMap } from "@/e2e/support/builders/manifests";

test("an object that a finalizer has held for long is a hung deletion", () => {
  const held = applied(configMap("a"), "ops");
  held.metadata = { ...held.metadata, deletionTimestamp: held.metadata.creationTimestamp, finalizers: ["a.example/b"] };
  const { findings } = liveReport(app("ops", [configMap("a")]), [held], { minutes: 30 });
  expect(findings.filter(({ rule }) => rule === "stuck-deletion")).toMatchObject([{ cause: { name: "a" } }]);
});
