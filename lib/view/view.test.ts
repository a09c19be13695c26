import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { analyze, createAnalyzer } from "@/lib/analysis/analyze";
import { loadEstates } from "@/server/engine/load-estates";
import { PLANTED, writeTenants } from "@/e2e/support/builders/tenants";
import { UNLIMITED } from "./scope";
import { everything } from "@/e2e/support/whole-view";
import { view } from "./view";

const SHOP = "Application/argocd/shop";
const tenants = writeTenants();
afterAll(tenants.remove);

const around = (pattern, value) => JSON.stringify(value).match(new RegExp(`.{0,80}(${pattern.source}).{0,40}`, "g"));

describe.each([
  ["Git alone", tenants.gitOnly],
  ["Git and a cluster", tenants.recorded],
  ["a cluster alone", { ...tenants.recorded, repo: undefined }],
])("from %s", (_, options) => {
  let estate, report, ids;
  beforeAll(async () => {
    [estate] = await loadEstates(options);
    report = analyze(estate);
    ids = report.units().map(({ id }) => id);
  });

  it("the unlimited view has every unit, no Message and no secret", () => {
    const all = everything(view(report, UNLIMITED));
    expect(all.units).toHaveLength(7);
    expect(all.findings.length).toBeGreaterThan(0);
    expect(around(/"text":/, all)).toBeNull();
    expect(around(PLANTED, all)).toBeNull();
  });

  it.each([[{ projects: ["shop"] }], [{ namespaces: ["shop*"] }]])("%j shows nothing of the others", (grant) => {
    const all = everything(view(report, [grant]), ids);
    expect(all.units.map(({ id }) => id).sort()).toEqual([SHOP, `${SHOP}-cache`]);
    expect(around(/zebra/, all)).toBeNull();
    for (const story of all.stories) expect(story.heldUp.resources).toBeLessThanOrEqual(1);
  });

  it("a tenant is told nothing of the bootstrap, nor of what was assumed about the repository", () => {
    const mayBeSupplied = { apiGroup: "example.com", source: { file: "zebra/boot.sh" } };
    const findings = report.findings.map((finding) => ({ ...finding, mayBeSupplied }));
    const seen = view({ ...report, findings, assumptions: ["zebra is this folder."] }, [{ projects: ["shop"] }]);
    expect(seen.findings().findings.length).toBeGreaterThan(0);
    expect(around(/mayBeSupplied|this folder/, [seen.head(), seen.findings()])).toBeNull();
  });

  it("a tenant still learns that it depends on something hidden", () => {
    const { findings, nodes } = view(report, [{ projects: ["shop"] }]).detail(SHOP);
    const ofCart = findings.filter(({ subjects }) => subjects.some(({ name }) => name === "cart"));
    expect(ofCart.map(({ message }) => message).join()).toContain("(hidden)");
    expect(nodes.map(({ ref }) => ref.name)).toEqual(expect.arrayContaining(["web", "cart"]));
  });

  it("a parent's viewer sees no child of another project", () => {
    const all = everything(view(report, [{ projects: ["platform", "zebra"] }]), ids);
    expect(around(/shop|cart/, all)).toBeNull();
    const root = all.units.find(({ ref }) => ref.name === "zebra-root");
    expect(root.waves.map(({ size }) => size)).toEqual([1, 3]);
  });

  it("every list of a grant must match, and any grant is enough", () => {
    const names = (scope) =>
      view(report, scope)
        .units()
        .map(({ ref }) => ref.name)
        .sort();
    expect(names([{ projects: ["shop"], namespaces: ["shop-cache", "zebra-system"] }])).toEqual(["shop-cache"]);
    expect(names([{ projects: ["platform"] }, { namespaces: ["shop"] }])).toEqual(["shop", "zebra-root"]);
    expect(everything(view(report, []), ids)).toMatchObject({ units: [], findings: [], details: [], checks: [] });
  });

  it("what did not change is converted once", () => {
    const next = createAnalyzer();
    const [first, second] = [estate, { ...estate, now: estate.now + 1 }].map((each) => {
      const seen = view(next(each), UNLIMITED);
      return [...seen.units(), seen.detail(SHOP)];
    });
    first.forEach((part, index) => expect(second[index]).toBe(part));
  });
});

it("a tenant sees the evidence from its own Pods", async () => {
  const [estate] = await loadEstates(tenants.recorded);
  const { nodes } = view(analyze(estate), [{ projects: ["shop"] }]).detail(SHOP);
  expect(nodes.find(({ ref }) => ref.name === "web").actual.evidence.map(({ ref }) => ref.kind)).toContain("Pod");
});
