import { expect, it } from "vitest";
import { waitCommands } from "./wait-commands";

it.each([
  ["oc -n ops rollout status deploy/a --timeout 5m", ["oc -n ops rollout status deploy/a --timeout 5m"]],
  ["/bin/kubectl wait \\\n  --token=canary --server canary --all pods 2>/dev/null", ["kubectl wait --all pods"]],
  ["kubectl wait pod/a || true", ["kubectl wait pod/a || true"]],
  ["kubectl get crd/a && kubectl wait crd/a", ["kubectl get crd/a", "kubectl wait crd/a"]],
  [
    `until [ "$(kubectl get csv a -o jsonpath='{.status.phase}')" = Succeeded ]; do sleep 5; done`,
    ["until kubectl get csv a -o jsonpath='{.status.phase}' | grep Succeeded; do sleep 1; done"],
  ],
  ["kubectl create secret generic get --from-literal a=canary", []],
  ["# kubectl wait pod/a", []],
])("reads %j", (script, commands) => expect(waitCommands({ command: ["sh", "-c", `\n${script}`] })).toEqual(commands));

it("reads the arguments of an image that runs kubectl", () => {
  expect(waitCommands({ image: "example.com/kubectl:1", args: ["wait", "pod/a"] })).toEqual(["kubectl wait pod/a"]);
});
