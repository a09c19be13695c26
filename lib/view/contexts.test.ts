import { expect, test } from "vitest";
import { app } from "@/e2e/support/builders/estates";
import { liveEstate, result, runningDeployment, syncing } from "@/e2e/support/builders/live-estates";
import { deployment } from "@/e2e/support/builders/manifests";
import { analyze } from "@/lib/analysis/analyze";
import { kubectlOn } from "@/lib/kube/readiness/commands";
import { plainText } from "@/lib/model/message";
import { withContexts } from "./contexts";
import { UNLIMITED } from "./scope";
import { view } from "./view";

test.each([
  ["prod", " --context prod"],
  ["my prod", " --context 'my prod'"],
  [undefined, ""],
])("a command read from the context %j ends in %j", (context, flag) => {
  const shop = app("shop", [deployment("db")]);
  const db = runningDeployment("db", "shop", "starting");
  const estate = liveEstate(shop, [syncing(shop, "Running", [result(db, "Running")]), db], { minutes: 6 });
  const clusters = new Map([...estate.clusters].map(([id, state]) => [id, { ...state, context }]));
  const [story] = view(analyze({ ...estate, clusters }), UNLIMITED).stories();
  expect(story.remedy.command).toBe(`kubectl -n shop describe deployment db${flag}`);
});

test("a command for another cluster never runs on the current context", () => {
  const command = kubectlOn("delete", { group: "", kind: "Namespace", name: "old", cluster: "edge" });
  expect(plainText(withContexts(command))).toBe("kubectl delete namespace old --context edge");
});
