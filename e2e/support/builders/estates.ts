import { analyze } from "@/lib/analysis/analyze";
import { defaultArgoSettings } from "@/lib/controllers/argocd/settings/defaults";
import { DEFAULT_CONFIG } from "@/lib/model/config";
import { NOTHING_SEEN } from "@/lib/model/estate";
import { plainText } from "@/lib/model/message";
import { refOf, unitId } from "@/lib/model/ref";
import { inWave, object } from "./manifests";

/** An Application that goes to the namespace of its own name. Its contents may hold further ones. */
export function app(
  name,
  contents = [],
  { wave, unread = [], failures = [], syncPolicy = {}, destination, ...rest } = {},
) {
  const spec = {
    destination: { server: "https://kubernetes.default.svc", namespace: name, ...destination },
    syncPolicy: { automated: {}, ...syncPolicy },
  };
  const plain = object("argoproj.io/v1alpha1", "Application", name, { spec }, "argocd");
  return {
    definition: wave === undefined ? plain : inWave(wave, plain),
    contents: contents.flat(2),
    unread,
    failures,
    ...rest,
  };
}

function renderedUnits({ definition, contents, ...rest }, parent = undefined) {
  const ref = refOf(definition);
  const manifest = (item) => ({ object: item, source: { file: `${ref.name}/${item.metadata.name}.yaml`, line: 1 } });
  const unit = {
    ...rest,
    ref,
    parent,
    definition: manifest(definition),
    manifests: contents.map((item) => manifest(item.definition ?? item)),
  };
  return [unit, ...contents.filter((item) => item.definition).flatMap((child) => renderedUnits(child, unitId(ref)))];
}

/** `checks` gives what a custom health check proves, by kind key. */
export function estateOf(apps, { version = "3.5", checks = {}, config = {}, bootstrap = [], ...rest } = {}) {
  const [major, minor] = version.split(".").map(Number);
  const [instance] = defaultArgoSettings({ major, minor }).instances;
  const carrier = { group: "", kind: "ConfigMap", namespace: "argocd", name: "argocd-cm" };
  const customChecks = Object.entries(checks).map(([key, result]) => ({
    key,
    scriptId: key,
    carrier,
    probe: () => result,
  }));
  const units = [apps].flat().flatMap((root) => renderedUnits(root));
  return {
    now: 0,
    rendering: {
      name: ".",
      units,
      bootstrap: bootstrap.map((item) => ({ object: item })),
      settings: [],
      settingCharts: [],
      clusters: [],
      failures: [],
      unread: [],
    },
    clusters: new Map(),
    argocd: { instances: [{ ...instance, customChecks, customizedKeys: new Set(Object.keys(checks)) }], problems: [] },
    config: { ...DEFAULT_CONFIG, ...config },
    seen: NOTHING_SEEN,
    ...rest,
  };
}

export const STRICT = { "argoproj.io/Application": { proves: "readiness" } };

export const reportOf = (apps, options = {}) => analyze(estateOf(apps, options));

const named = (ref) => `${ref.kind}/${ref.name}`;

/** "warning leaky-gate Subscription/a > ClusterIssuer/b". */
export const lineOf = ({ severity, rule, cause, subjects }) =>
  [severity, rule, cause && named(cause), ">", ...subjects.map(named)].filter(Boolean).join(" ");

export const linesOf = (apps, options = {}) => reportOf(apps, options).findings.map(lineOf);

export const alarmsOf = (apps, options = {}) => linesOf(apps, options).filter((line) => !line.startsWith("note"));

export const wordsOf = ({ message, title, detail = [] }) =>
  `${plainText(message ?? title)} ${plainText(detail)}`.trim();

export function wavesOf(apps, options = {}) {
  return reportOf(apps, options)
    .plan()[0]
    .waves.map(({ phase, wave, resources }) => `${phase} ${wave}: ${resources.map(({ name }) => name).join(" ")}`);
}
