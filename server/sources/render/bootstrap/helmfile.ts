import type { RenderedUnit } from "@/lib/model/rendering";
import { groupsOfChart, groupsOfUnit } from "./groups";

/** A release that a unit of the same name takes over later has that unit's chart. */
function groupsOfRelease(name: string, chart: string | undefined, units: readonly RenderedUnit[]): string[] {
  const heirs = units.filter(({ ref }) => ref.name === name && ref.kind === "HelmRelease");
  return [...(chart ? groupsOfChart(chart) : []), ...heirs.flatMap(groupsOfUnit)];
}

/** A helmfile is a template, so it is read line by line and never run. */
export function groupsOfHelmfile(text: string, units: readonly RenderedUnit[]): string[] {
  const [, releases = ""] = /^releases:[^\n]*\n([^]*?)(?=^\w|$(?![^]))/m.exec(text) ?? [];
  const indent = /^ *(?=- )/m.exec(releases)?.[0] ?? "";
  return releases.split(new RegExp(`^${indent}- `, "m")).flatMap((release) => {
    const field = (key: string) => new RegExp(`^(?:${indent}  )?${key}: *["']?([\\w./:-]+)`, "m").exec(release)?.[1];
    const name = field("name");
    return name && field("installed") !== "false" ? groupsOfRelease(name, field("chart"), units) : [];
  });
}
