import { expect, test } from "vitest";
import { tellingWordsOf } from "./short-names";

test.each([
  [
    ["blackbox-exporter-lan", "blackbox-exporter-vpn", "cilium"],
    ["-lan", "-vpn", "cilium"],
  ],
  [
    ["team-red-controller-manager", "team-blue-controller-manager"],
    ["-red", "-blue"],
  ],
  [
    ["actions-runner", "actions-runner-sets-eu"],
    ["-runner", "-sets"],
  ],
  [
    ["issuers.cert-manager.io", "orders.cert-manager.io"],
    ["issuers", "orders"],
  ],
])("the words that tell %j apart", (names, words) => {
  const telling = tellingWordsOf(names);
  const wordOf = (name) => name.slice(0, name.length - telling.get(name).lettersAfter).slice(-telling.get(name).length);
  expect(names.map(wordOf)).toEqual(words);
});
