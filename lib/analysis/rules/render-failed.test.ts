import { expect, test } from "vitest";
import { app, reportOf } from "@/e2e/support/builders/estates";
import { chart, issuer, subscription } from "@/e2e/support/builders/manifests";

test("names the file and line, and the other units are still judged", () => {
  const broken = app("broken", [], {
    failures: [{ message: "bad indentation", source: { file: "broken/a.yaml", line: 7 } }],
  });
  const { findings } = reportOf([broken, app("tls", [subscription("cert-manager"), issuer()])]);
  expect(findings.map(({ rule }) => rule).sort()).toEqual(["dry-run-blocked", "render-failed"]);
  expect(findings.find(({ rule }) => rule === "render-failed").source).toEqual({ file: "broken/a.yaml", line: 7 });
});

test("a source that is out of reach is only unresolved", () => {
  const report = reportOf(app("vendor", [], { unread: [chart("acme", {}, { hint: "--chart acme=PATH" })] }));
  expect(report.findings).toEqual([]);
  expect(report.unresolved).toMatchObject([{ unit: { name: "vendor" }, hint: "--chart acme=PATH" }]);
  expect(report.units()[0].headline.tone).toBe("unknown");
});
