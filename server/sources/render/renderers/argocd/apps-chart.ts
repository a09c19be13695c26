import { manifestsOf } from "@/lib/kube/manifests";
import { fieldsAt, isFields, itemsAt, textAt, type Fields } from "@/lib/model/kube";
import type { UnreadPart } from "@/lib/model/rendering";
import { joinContents, type Contents } from "@/server/sources/render/model/contents";

const KINDS = { applications: "Application", applicationsets: "ApplicationSet" };

const isAppsChart = ({ type, name, stale }: UnreadPart) => type === "chart" && name === "argocd-apps" && !stale;

/** The chart's values hold a map by name, or a list before version 2 of the chart. */
function entriesOf(values: Fields | undefined, key: string): Fields[] {
  const named = Object.entries(fieldsAt(values, key) ?? {}).flatMap(([name, entry]) =>
    isFields(entry) ? [{ ...entry, name }] : [],
  );
  return [...named, ...itemsAt(values, key)].filter((entry) => textAt(entry, "name"));
}

function objectsOf({ values, namespace: fallback }: UnreadPart): Fields[] {
  return Object.entries(KINDS).flatMap(([key, kind]) =>
    entriesOf(values, key).map(({ name, namespace, finalizers, additionalAnnotations, additionalLabels, ...spec }) => {
      const written = Object.entries(isFields(additionalAnnotations) ? additionalAnnotations : {});
      const annotations = Object.fromEntries(written.map(([annotation, value]) => [annotation, String(value)]));
      const metadata = { name, namespace: namespace ?? fallback, finalizers, annotations, labels: additionalLabels };
      return { apiVersion: "argoproj.io/v1alpha1", kind, metadata, spec };
    }),
  );
}

/** Argo's `argocd-apps` chart only turns its values into units, so the values can stand in when it cannot be had. */
export function withAppsChart(contents: Contents): Contents {
  const charts = contents.unread.filter(isAppsChart);
  if (charts.length === 0) return contents;
  const made = charts.map((chart) =>
    manifestsOf(structuredClone(objectsOf(chart)), chart.source && { ...chart.source, generated: true }),
  );
  const unread = contents.unread.map((part) =>
    isAppsChart(part) ? { ...part, reason: `${part.reason.replace(/\.$/, "")}; its values stand in.` } : part,
  );
  return joinContents([{ ...contents, unread }, ...made]);
}
