import { fileURLToPath } from "node:url";
import type { Browser } from "@playwright/test";
import { build } from "esbuild";

/** Ours includes folding and the routing of edges. One run of it is too short for the browser's clock. */
const SCRIPT = `
  import dagre from "@dagrejs/dagre";
  import { linkScene } from "@/lib/present/layout/choose-links";
  import { layoutGrid } from "@/lib/present/layout/layout-grid";
  import { CARDS } from "@/lib/present/layout/scene";
  import { unitGraph } from "@/lib/present/layout/unit-graph";

  function withOurs(view) {
    const graph = unitGraph(view);
    linkScene(graph, layoutGrid(graph, { room: { width: 1200, height: 600 } }));
  }

  function withDagre({ nodes, needs }) {
    const graph = new dagre.graphlib.Graph().setGraph({ rankdir: "LR" });
    for (const { id } of nodes) graph.setNode(id, { width: CARDS.snug, height: CARDS.cardHeight });
    for (const { provider, consumer } of needs) graph.setEdge(provider, consumer, {});
    dagre.layout(graph);
  }

  function time(repeats, work) {
    const start = performance.now();
    for (let count = 0; count < repeats; count++) work();
    return (performance.now() - start) / repeats;
  }

  window.timeLayouts = (view, runs) => ({
    ours: Array.from({ length: runs }, () => time(10, () => withOurs(view))),
    dagre: Array.from({ length: runs }, () => time(1, () => withDagre(view))),
  });`;

/** The milliseconds of each run of both layouts, on the UnitView in `json`. */
export async function timeLayouts(browser: Browser, json: string, runs: number) {
  const resolveDir = fileURLToPath(new URL("..", import.meta.url));
  const stdin = { contents: SCRIPT, resolveDir };
  const { outputFiles } = await build({
    stdin,
    absWorkingDir: resolveDir,
    tsconfig: "tsconfig.json",
    bundle: true,
    write: false,
  });
  const page = await browser.newPage();
  await page.addScriptTag({ content: outputFiles[0]?.text });
  return page.evaluate<{ ours: number[]; dagre: number[] }>(`timeLayouts(${json}, ${runs})`);
}
