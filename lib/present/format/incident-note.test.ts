import { describe, expect, it } from "vitest";
import { incidentNote } from "./incident-note";

describe("an incident note", () => {
  const ref = { group: "apps", kind: "Deployment", namespace: "tls", name: "webhook" };
  const story = {
    id: "s",
    when: "now",
    severity: "error",
    rule: "early-wave",
    title: "Wave 1 went ahead",
    cause: ref,
    since: Date.parse("2027-01-02T03:04:05Z"),
    findings: [],
    evidence: [
      { ref, state: "failed", summary: "0 of 1 <available>", events: [{ reason: "Failed", message: "no image" }] },
    ],
    remedy: { advice: "Look at it.", command: "kubectl -n tls describe deployment webhook" },
    heldUp: { units: ["Application/argocd/tls"], resources: 2 },
  };

  it("tells the story", () => {
    expect(incidentNote(story, "http://127.0.0.1/waves?unit=a b")).toBe(`### Wave 1 went ahead

- **Finding:** error, \`early-wave\`, on the live cluster
- **Cause:** Deployment tls/webhook
- **Since:** 2027-01-02 03:04:05 UTC
- **Affects:** 2 resources in Application/argocd/tls

**Evidence**

- Deployment tls/webhook (failed): 0 of 1 \\<available\\>
  - Failed: no image

**What to do now.** Look at it.

\`\`\`sh
kubectl -n tls describe deployment webhook
\`\`\`

[Open in Wavegate](<http://127.0.0.1/waves?unit=a%20b>)
`);
  });

  it("links only to the web", () => {
    expect(incidentNote(story, "javascript:alert(1)")).not.toContain("javascript");
  });
});
