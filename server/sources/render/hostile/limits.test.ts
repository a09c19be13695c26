/** Each input here is small, and would take hours or gigabytes. It is refused by name, and its neighbour renders. */
import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Header } from "tar";
import { expect, it } from "vitest";
import { troubleOf } from "@/e2e/support/render/hostile";
import { chart, namesOf, repository, testRenderer, unitNamed } from "@/e2e/support/render/repository";
import { configMap } from "@/e2e/support/builders/manifests";
import { application } from "@/e2e/support/builders/argocd";

const levels = (make) => Object.assign({}, ...Array.from({ length: 28 }, (_, level) => make(level, level + 1)));
const links = (targets) => (folder) =>
  Object.entries(targets).forEach(([link, target]) => symlinkSync(target, join(folder, link)));
const manifest = (text) => ({ "x/a.yaml": `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\n${text}` });

/** Each member of a gzip stream unpacks by itself, so this is made without holding what it unpacks to. */
function archiveOf(mebibytes) {
  const header = new Header({ path: "far/zeros", type: "File", size: mebibytes * 2 ** 20 });
  header.encode();
  const zeros = gzipSync(Buffer.alloc(2 ** 20));
  return Buffer.concat([gzipSync(header.block), ...Array(mebibytes).fill(zeros), gzipSync(Buffer.alloc(1024))]);
}

const aliases = `a: &a [${"x,".repeat(50)}]\nb: &b [${"*a,".repeat(50)}]\nc: [${"*b,".repeat(50)}]\n`;

it.each([
  ["a large file", "over 32 MiB", manifest(""), (folder) => truncateSync(join(folder, "x/a.yaml"), 2 ** 30)],
  ["a dense file", "over 2000000 lines and list items", manifest(`a: [${"{},".repeat(1_100_000)}]`)],
  ["many documents", "over 100000 documents", manifest("---\n".repeat(100_001))],
  [
    "aliases in many documents",
    "aliases expand too far",
    manifest(`${aliases}---\napiVersion: v1\nkind: A\n`.repeat(2000)),
  ],
  ["aliases in a key", "aliases expand too far", manifest(`a: &a ${"x".repeat(1e5)}\n? [${"*a,".repeat(4000)}]\n: b`)],
  [
    "links that each name two",
    "leads in a circle",
    { "x/kustomization.yaml": { resources: ["../l28/a.yaml"] } },
    links({ l0: ".", ...levels((level, next) => ({ [`l${next}`]: `l${level}/l${level}` })) }),
  ],
  [
    "a chart whose folders each link to the next twice",
    "over 2000 folders",
    {
      ...chart("x", "x"),
      ...levels((_, next) => ({ [`d${next}/.keep`]: "" })),
      "x/.helmignore": ".keep",
      "d0/.keep": "",
    },
    links({
      "x/d": "../d18",
      ...levels((level, next) =>
        Object.fromEntries(["a", "b", "c"].map((name) => [`d${level}/${name}`, `../d${next}`])),
      ),
    }),
  ],
  [
    "charts that each depend on the next twice",
    "over 2000 folders",
    levels((level, next) => {
      const dependency = (alias) => ({ name: "c", alias, repository: `file://../c${next}` });
      return chart(level ? `c${level}` : "x", "c", {}, { dependencies: next < 28 ? ["a", "b"].map(dependency) : [] });
    }),
  ],
  [
    "archives that together unpack too far",
    "unpacks to over 100 MiB",
    { ...chart("x", "x"), ...levels((level) => (level < 3 ? { [`x/charts/${level}.tgz`]: archiveOf(40) } : {})) },
  ],
  [
    "kustomizations that each include the next twice",
    "over 20000 files",
    levels((level, next) => ({
      [`${level ? `k${level}` : "x"}/kustomization.yaml`]: {
        resources: next < 28 ? [`../k${next}`, `../k${next}`] : [],
      },
    })),
  ],
  ["Jsonnet that stalls the search for imports", "cannot be told", { "x/a.jsonnet": "import/*".repeat(100_000) }],
])("refuses %s", async (_, cause, files, prepare = undefined) => {
  const units = [application("hostile", "x"), application("plain", "plain")];
  const folder = repository({ "units.yaml": units, "plain/a.yaml": configMap("a"), ...files });
  prepare?.(folder);
  const [rendering] = await testRenderer()({ folder, roots: [{ path: "units.yaml" }] });
  expect(troubleOf(unitNamed(rendering, "hostile"))).toContain(cause);
  expect(namesOf(unitNamed(rendering, "plain"))).toEqual(["a"]);
});
