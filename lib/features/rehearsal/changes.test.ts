import { expect, test } from "vitest";
import { finalized, pruning } from "@/e2e/support/builders/changes";
import { estateOf } from "@/e2e/support/builders/estates";
import {
  configMap,
  deployment,
  inWave,
  job,
  widget,
  widgetCrd,
  widgetOperator,
} from "@/e2e/support/builders/manifests";
import { Playback } from "./playback";
import { rehearse } from "./rehearse";
import { changeScriptOf } from "./script";

const played = (from, to = undefined) => rehearse(changeScriptOf(estateOf(from), to && estateOf(to)));
const statesOf = ({ view }) => view.units.map(({ ref, state }) => `${ref.name} ${state}`);
const widgets = (wave) =>
  pruning("shop", [widgetCrd(), widgetOperator("shop"), inWave(wave, finalized(widget(), "example.com/cleanup"))]);

test("a change plays only the units that sync, and an old version runs until its wave", () => {
  const root = (image) =>
    pruning("root", [
      pruning("idle", [configMap("c")]),
      pruning("shop", [deployment("api", {}, { image }), inWave(1, deployment("web", {}, { image }))]),
    ]);
  const rehearsal = played(root("a"), root("b"));
  expect(statesOf(rehearsal)).toEqual(["shop converged"]);
  const { nodes } = new Playback(rehearsal).unitAt("Application/argocd/shop", 5000).view;
  expect(nodes.map(({ ref, actual }) => `${ref.name} ${actual.state}`)).toEqual(["api progressing", "web ready"]);
});

test("a refused update is retried until its unit gives up", () => {
  const shop = (image) => pruning("shop", [job("seed", { image })]);
  expect(played(shop("a"), shop("b")).view).toMatchObject({ outcome: "stuck", units: [{ attempts: 6 }] });
});

test("a teardown deletes the later wave first, and its objects leave the graph", () => {
  const rehearsal = played(widgets(1));
  const { outcome, deletions } = rehearsal.view;
  const timeOf = (name) => deletions.find(({ ref }) => ref.name === name);
  expect(outcome).toBe("converged");
  expect(timeOf("first").goneAt).toBeLessThan(timeOf("widget-operator").at);
  const playback = new Playback(rehearsal);
  const stateAt = (at) =>
    playback.unitAt("Application/argocd/shop", at).view.nodes.find(({ ref }) => ref.name === "first").actual.state;
  expect([stateAt(0), stateAt(timeOf("first").goneAt)]).toEqual(["ready", "absent"]);
  expect(playback.unitAt("Application/argocd/shop").view.unit.headline.title).toBe("Application shop is gone.");
});

test("a hang holds up the parent that waits for it, and the waves that it has not reached", () => {
  const root = (...children) => pruning("root", [configMap("c"), ...children]);
  const base = pruning("base", [configMap("base")], { wave: -1 });
  const rehearsal = played(root(base, widgets(0)), root());
  expect(statesOf(rehearsal)).toEqual(["shop stuck", "root held", "base held"]);
  expect(new Playback(rehearsal).unitAt("Application/argocd/shop").view.unit.headline.title).toBe(
    "The deletion of Application shop hangs.",
  );
});
