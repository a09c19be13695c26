import { expect, it } from "vitest";
import { analyze } from "../analyze";
import { estateOf, kustomization, release } from "@/e2e/support/builders/flux";
import { plainText } from "@/lib/model/message";

function findings(estate) {
  return analyze(estate)
    .findings.filter(({ rule }) => rule === "unknown-dependency")
    .map(({ severity, when, advice }) => `${severity} ${when}: ${plainText(advice)}`);
}

const dependent = (name) => kustomization("apps", { dependsOn: [{ name }] });

function withUnreadSource(estate) {
  estate.rendering.units.at(-1).unread.push({ type: "oci", name: "oci://example.com/infra", reason: "Offline." });
  return estate;
}

it("is an error for a name that nothing has", () => {
  expect(findings(estateOf([[dependent("infra")]]))).toEqual([
    expect.stringMatching(/^error rebuild: Correct the name/),
  ]);
  expect(findings(estateOf([], [dependent("infra")]))).toEqual([expect.stringMatching(/^error now/)]);
});

it("is silent when the name exists, or is a variable that cannot be read", () => {
  expect(findings(estateOf([[dependent("infra")], [kustomization("infra")]]))).toEqual([]);
  expect(findings(estateOf([[dependent("${NAME}")]]))).toEqual([]);
});

it("points to the namespace that has the name", () => {
  expect(findings(estateOf([[dependent("infra")], [kustomization("other/infra")]]))).toEqual([
    "error rebuild: Add namespace: other to that dependsOn entry.",
  ]);
});

it("is a note while an unread source could hold it, unless the name is another kind's", () => {
  expect(findings(withUnreadSource(estateOf([[dependent("infra")], [kustomization("remote")]])))).toEqual([
    expect.stringMatching(/^note/),
  ]);
  const chart = release("a/infra");
  expect(
    findings(withUnreadSource(estateOf([[dependent("infra")], [chart], [kustomization("holder"), chart]]))),
  ).toEqual(["error rebuild: Name Kustomization holder, which holds HelmRelease infra, and give it wait: true."]);
});

it("is a note while a file of the root is broken, since that may define it", () => {
  const estate = estateOf([[dependent("infra")]]);
  estate.rendering.failures.push({ message: "bad indentation", source: { file: "clusters/prod/infra.yaml", line: 3 } });
  expect(findings(estate)).toEqual([expect.stringMatching(/^note/)]);
});

it("is a note for a unit that something outside the repository applies and feeds", () => {
  expect(findings(withUnreadSource(estateOf([[dependent("infra")]])))).toEqual([expect.stringMatching(/^note/)]);
});
