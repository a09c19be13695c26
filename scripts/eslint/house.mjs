/** The ESLint rule that holds the folders to docs/architecture.md. */
import { relative } from "node:path";
import { chainBetween, resolveImport, ROOT, siblingImports, siblingsOf } from "./import-graph.mjs";

/** Each entry imports only from those before it. A folder that is listed has no other entries. */
const ORDER = {
  lib: "base model kube controllers analysis view features present",
  server: "base sources engine features http cli",
  components:
    "data widgets marks controls coverage findings graph inspector workspace timeline overview waves health-checks rehearsal review wallboard shell",
};

const MAY_IMPORT = { lib: ["lib"], server: ["lib", "server"], components: ["lib", "components"] };

/** A controller's own folders. Only those, and the registries, may import from them. */
const CONTROLLER_FOLDERS = {
  "Argo CD": /\/(argocd|lua-checks)\//,
  Flux: /\/(flux|cel-checks)\//,
};
const BEHIND_THE_SEAM = /\/(argocd|flux)\//;
const REGISTRY = /\/controllers\.ts$|^lib\/controllers\/proposers\.ts$/;

const controllerOf = (file) => Object.keys(CONTROLLER_FOLDERS).find((name) => CONTROLLER_FOLDERS[name].test(file));

function faultOf(importer, imported, graph) {
  const [top] = importer.split("/");
  if (!MAY_IMPORT[top].includes(imported.split("/")[0]))
    return `${top} imports only from ${MAY_IMPORT[top].join(" and ")}.`;
  if (BEHIND_THE_SEAM.test(imported) && controllerOf(imported) !== controllerOf(importer) && !REGISTRY.test(importer))
    return `This is ${controllerOf(imported)}'s own. Reach it through the Controller interface.`;
  const { folder, from, to } = siblingsOf(importer, imported);
  const order = ORDER[folder]?.split(" ").map((name) => `${folder}/${name}`);
  const unlisted = order && [from, to].find((entry) => !order.includes(entry));
  if (unlisted) return `${unlisted} has no place in the order of ${folder}, in scripts/eslint/house.mjs.`;
  if (order) return order.indexOf(to) > order.indexOf(from) ? `${to} comes after ${from}.` : undefined;
  const back = folder !== "" && from !== to && chainBetween(graph, to, from);
  return back ? `This closes a circle: ${[from, ...back].join(" → ")}.` : undefined;
}

export const HOUSE_FILES = Object.keys(ORDER).map((top) => `${top}/**/*.{ts,tsx}`);

/** An editor keeps ESLint running, so the graph is read again once it is this old. */
const GRAPH_LASTS_MS = 60_000;
let known;

function currentGraph() {
  if (!known || Date.now() - known.at > GRAPH_LASTS_MS)
    known = { at: Date.now(), graph: siblingImports(Object.keys(ORDER)) };
  return known.graph;
}

const oneWay = {
  meta: { type: "problem" },
  create(context) {
    const importer = relative(ROOT, context.filename);
    function check({ source }) {
      const imported = typeof source?.value === "string" && resolveImport(importer, source.value);
      const message = imported && faultOf(importer, imported, currentGraph());
      if (message) context.report({ node: source, message });
    }
    return { "ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration": check };
  },
};

export const house = { rules: { "one-way": oneWay } };
