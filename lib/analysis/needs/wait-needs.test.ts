import { expect, test } from "vitest";
import { alarmsOf, app } from "@/e2e/support/builders/estates";
import { asHook, inWave, issuer, script, skippingDryRun, subscription } from "@/e2e/support/builders/manifests";

const WAIT = "kubectl wait --for=condition=established crd/issuers.cert-manager.io";

test.each([
  [WAIT, ["warning deadlock Subscription/cert-manager > Job/wait"]],
  [`${WAIT} || true`, []],
  [`if kubectl get crd issuers.cert-manager.io; then ${WAIT}; fi`, []],
])("a PreSync Job that runs %j before its own unit brings the CRD", (text, alarms) => {
  expect(alarmsOf(app("tls", [asHook("PreSync", script("wait", text)), subscription("cert-manager")]))).toEqual(alarms);
});

test.each([
  ["deployment cert-manager-webhook -o jsonpath='{.status.availableReplicas}'", 0],
  ["pod -l app=cert-manager -o jsonpath='{.items[0].status.phase}'", 1],
])("a loop on %j leaves %i leaks", (query, leaks) => {
  const poll = script("poll", `until oc get ${query} | grep -q .; do sleep 5; done`);
  const unit = app("tls", [subscription("cert-manager"), inWave(1, poll), inWave(2, skippingDryRun(issuer()))]);
  expect(alarmsOf(unit)).toHaveLength(leaks);
});

test.each([
  ["csv/widgets-operator.v1.2.0 --namespace=tls", ["error deadlock Subscription/widgets-operator > Job/wait"]],
  ["csv/widgets-operator -n elsewhere", []],
  ["csv --all", []],
])("a Job that waits for %j in a wave before the Subscription", (target, alarms) => {
  const wait = script("wait", `kubectl wait ${target} --for=jsonpath={.status.phase}=Succeeded`);
  expect(alarmsOf(app("tls", [wait, inWave(1, subscription("widgets-operator"))]))).toEqual(alarms);
});
