import { estateOf as fluxEstate, kustomization, release } from "./flux";
import { app, estateOf } from "./estates";
import { widget, widgetCrd, widgetOperator, widgetWebhook } from "./manifests";
import { rehearse } from "@/lib/features/rehearsal/rehearse";
import { scriptOf } from "@/lib/features/rehearsal/script";
import { parseWhatIf } from "@/lib/features/rehearsal/what-if";

export const OPERATOR = "widget-operator";

export const install = (space) => [widgetCrd(), ...widgetOperator(space), widgetWebhook(space)];

/** An app of apps whose wave -1 installs the operator that its wave 0 needs. */
export const appOfApps = (options = {}, shop = {}) =>
  estateOf(app("root", [app("widgets", install("widgets"), { wave: -1 }), app("shop", [widget()], shop)]), options);

export const inSpace = (namespace, ...objects) =>
  objects.flat().map((object) => ({ ...object, metadata: { ...object.metadata, namespace } }));

/** Two Kustomizations: `widgets` installs the operator, and `shop` uses it. */
export const twoKustomizations = (widgets = {}, shop = {}) =>
  fluxEstate([
    [kustomization("widgets", widgets), ...inSpace("default", install("default"))],
    [kustomization("shop", { dependsOn: [{ name: "widgets" }], ...shop }), ...inSpace("default", widget())],
  ]);

export const twoReleases = (widgets = {}, shop = {}) =>
  fluxEstate([
    [release("default/widgets", widgets), ...install("default")],
    [release("default/shop", shop), widget()],
  ]);

/** `race` is the rule of the finding to play. */
export function rehearsed(estate, { slow = undefined, race = undefined } = {}) {
  const script = scriptOf(estate);
  const finding = race && script.report.findings.find(({ rule }) => rule === race).id;
  const rehearsal = rehearse(script, { whatIfs: slow ? [parseWhatIf(slow)] : [], finding });
  const unitNamed = (name) => script.structure.units.find(({ ref }) => ref.name === name);
  return {
    ...rehearsal,
    unit: (name) => rehearsal.view.units.find(({ ref }) => ref.name === name),
    attemptsOf: (name) => rehearsal.world.unit(unitNamed(name)).attempts,
  };
}
