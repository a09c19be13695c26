import { expect, test } from "vitest";
import { analyze } from "../analyze";
import { say } from "@/lib/model/message";
import { app, estateOf, lineOf } from "@/e2e/support/builders/estates";

const subject = { group: "", kind: "ConfigMap", namespace: "argocd", name: "argocd-cm" };
const source = { file: "argocd-cm.yaml", line: 7 };
const problem = (reason) => ({ subject, source, reason, severity: "error", message: say`The check cannot run.` });

test("each broken check is a finding of its own, on the object that carries it", () => {
  const estate = estateOf(app("shop"));
  const { findings } = analyze({ ...estate, argocd: { ...estate.argocd, problems: ["a", "b"].map(problem) } });
  expect(findings.map(lineOf)).toEqual(Array(2).fill("error invalid-health-check > ConfigMap/argocd-cm"));
  expect(findings[0]).toMatchObject({ when: "rebuild", source });
});
