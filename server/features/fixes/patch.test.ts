import { describe, expect, it } from "vitest";
import { patchOf } from "@/lib/kube/editing/text/patch";
import { repository } from "@/e2e/support/cli/repository";

const SECRET = "kind: Secret\nstringData:\n  a: canary\n  # b: canary\nmetadata:\n  name: db\ndata:\n  c: canary\n";
const NAMESPACED = (text) => text.replace("  name: db\n", "  name: db\n  namespace: shop\n");

describe("git apply takes a patch", () => {
  it.each([
    ["between a Secret's values", "a.yaml", SECRET, NAMESPACED(SECRET)],
    ["after a hidden last line", "a.yaml", SECRET, `${SECRET}type: Opaque\n`],
    ["near a hidden line without a line end", "a.yaml", SECRET.trimEnd(), NAMESPACED(SECRET.trimEnd())],
    ["on both sides of a hidden line", "a.yaml", SECRET, `apiVersion: v1\n${NAMESPACED(SECRET)}type: Opaque\n`],
    ["beside a chart's values", "values.yaml", "url: canary\nreplicas: 1\n", "url: canary\nreplicas: 2\n"],
    [
      "beside a generator's literals",
      "k.yaml",
      "secretGenerator:\n- literals: [a=canary]\nresources:\n- a\n",
      "secretGenerator:\n- literals: [a=canary]\nresources:\n- a\n- b\n",
    ],
    [
      "beside a value that a Secret takes by alias",
      "a.yaml",
      "kind: Secret\nx: &v canary\nn: 1\ndata: {a: *v}\nm: 1\n",
      "kind: Secret\nx: &v canary\nn: 1\ndata: {a: *v}\nm: 2\n",
    ],
    ["for a file without a line end", "a.yaml", "a: 1", "a: 1\nb: 2\n"],
    ["for an odd file name", 'my "é" file.yaml', "a: 1\n", "a: 2\n"],
    ["for a new file with a space", "a b/c.yaml", undefined, "a: 2\n"],
  ])("%s", (_, file, before, after) => {
    const repo = repository(before === undefined ? {} : { [file]: before });
    const patch = patchOf([{ file, before, after }]);
    expect(patch).not.toContain("canary");
    repo.git(["apply"], patch);
    expect(repo.read(file)).toBe(after);
  });
});

it("refuses a patch that would have to show a secret", () => {
  const after = SECRET.replace("  c:", "  d: x\n  c:");
  expect(() => patchOf([{ file: "a.yaml", before: SECRET, after }])).toThrow("would have to show a.yaml:8");
});
