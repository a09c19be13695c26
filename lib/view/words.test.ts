import { expect, test } from "vitest";
import { shortWaveName, unitName } from "./words";

test.each([
  ["Wave -1", "−1"],
  ["Wave −2 to 4", "−2…4"],
  ["Step 2", "2"],
  ["PreSync -2", "Pre"],
  ["SyncFail 0", "Fail"],
  ["Post-install hooks 1", "Post"],
  ["CRDs and Namespaces", "CRDs"],
])("%s is %s for short", (label, short) => expect(shortWaveName(label)).toBe(short));

test("a unit on another cluster is told from its namesake", () => {
  expect(["Application/argocd/shop", "Kustomization/apps/shop@edge"].map(unitName)).toEqual(["shop", "shop@edge"]);
});
