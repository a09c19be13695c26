/** The whole way from files to each format, on estates that someone has tampered with. */
import { describe, expect, it } from "vitest";
import { analyze } from "@/lib/analysis/analyze";
import { checkMarkdown } from "@/lib/present/format/check-markdown";
import { checkResult } from "@/lib/view/check-result";
import { checkText } from "@/lib/present/format/check-text";
import { checkGithub } from "@/lib/present/format/github";
import { incidentNote } from "@/lib/present/format/incident-note";
import { checkJunit } from "@/lib/present/format/junit";
import { planMermaid } from "@/lib/present/format/mermaid";
import { planMarkdown } from "@/lib/present/format/plan-markdown";
import { planText } from "@/lib/present/format/plan-text";
import { checkSarif } from "@/lib/present/format/sarif";
import { estateGraph } from "@/lib/present/layout/estate-graph";
import { unitGraph } from "@/lib/present/layout/unit-graph";
import { graphSvg } from "@/lib/present/layout/scene-svg";
import { UNLIMITED } from "@/lib/view/scope";
import { everything } from "@/e2e/support/whole-view";
import { view } from "@/lib/view/view";
import { metricsOf } from "@/server/features/metrics/metrics";
import { scratchFolder } from "@/e2e/support/render/repository";
import { damaged, ODD_VALUES } from "./support/damage";
import { DEMOS, readEstates } from "./support/estate";
import { pumped, runs, unlessItHangs } from "./support/fuzz";

const LONG_TEXTS = ["1", "a", " ", "/", ".", "\n", "until oc "].map((piece) => `${pumped(piece, 50_000)}!`);
const HOSTILE = '<x y="z">&amp;`$(x)`\'|[x](y)\x1b[2J\u202e\n::error::x\n```\n# x';

describe("an estate", () => {
  it.each(Object.keys(DEMOS))("of %s is analysed whatever its fields hold", async (name) => {
    const demo = DEMOS[name]();
    const { numRuns, seed } = runs(2);
    for (let run = seed; run < seed + numRuns; run++) {
      const estates = await readEstates(scratchFolder(), damaged(demo, [...ODD_VALUES, ...LONG_TEXTS], 25, run));
      const shown = unlessItHangs(() => everything(view(analyze(estates[0]), UNLIMITED)));
      expect(shown.units.length, `seed ${run}`).toBeGreaterThan(0);
    }
  });

  it("has its names and messages stay text in every format", async () => {
    const isRenamed = (key) => /^(name|message|reason|installedCSV|currentCSV|serviceAccountName)$/.test(key);
    const renamed = JSON.parse(JSON.stringify(DEMOS["Argo CD"]()), (key, value) =>
      isRenamed(key) && typeof value === "string" && !/^(argocd|flux-system)/.test(value) ? value + HOSTILE : value,
    );
    const [estate] = await readEstates(scratchFolder(), renamed);
    const shown = view(analyze(estate), UNLIMITED);
    const result = checkResult([shown], () => false);
    const all = everything(shown);
    const terminal = { colour: false, notes: true, excerpt: () => [] };
    const graphs = [estateGraph(all.units), ...all.details.map((detail) => unitGraph(detail))];
    const outsideCode = (markdown) => markdown.replace(/^ *(`{3,})\w*\n[^]*?\n *\1$|(?<!\\)(`+).*?(?<!`)\2(?!`)/gm, "");
    const markdown = [checkMarkdown(result), planMarkdown([shown]), ...all.stories.map((story) => incidentNote(story))];
    const sarif = checkSarif(result, "1").runs[0].results.map(({ message }) => message.text);

    const formats = [
      ["text", checkText(result, terminal) + planText([shown], terminal), /^\s*::/m],
      ["Markdown", markdown.map(outsideCode).join(), /(?<!\\)(<x|\[x\]|`)|^\s*# x/m],
      ["Mermaid", planMermaid([shown]), /<x|`|\[x|y="|^# x/m],
      ["JUnit", checkJunit(result, "note"), /<x|y="|&amp;/],
      ["SVG", graphs.map((graph) => graphSvg(graph, { title: HOSTILE, lines: [HOSTILE] })).join(), /<x|y="z|&amp;/],
      ["SARIF", sarif.join(), /(?<!\\)\[x/],
      ["annotations", checkGithub(result, true), /^(?!::(error|warning|notice) |Wavegate: |$)/m],
      [
        "metrics",
        await metricsOf({ ...all.head, ...all, loading: [], notices: [] }, all.findings),
        /^(?!wavegate_|# [HT]|$)|y="z/m,
      ],
    ];
    for (const [name, text, active] of formats) {
      expect(text, name).toMatch(/\(x\)/);
      const at = text.search(active);
      expect(at < 0 ? undefined : text.slice(Math.max(0, at - 80), at + 40), name).toBeUndefined();
      expect(text.includes("\x1b"), name).toBe(false);
    }
  });
});
