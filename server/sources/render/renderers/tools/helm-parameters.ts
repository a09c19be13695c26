/** Keeps the text of Helm parameters off the command line, which any user of the machine can read. */
import { Broken } from "@/server/base/source-errors";
import { parseAssignments, type Assignment } from "@/server/sources/render/parse/helm-values";
import type { Stage } from "@/server/sources/render/stage/stage";

const isAtOrBelow = (path: string, other: string) =>
  path.startsWith(other) && /^($|[.[])/.test(path.slice(other.length));

/** Helm reads all `--set-file` flags after all `--set` flags, so an assignment that a later one undoes must go. */
function lasting(assignments: readonly Assignment[]): Assignment[] {
  return assignments.filter(
    ({ path }, at) => !assignments.slice(at + 1).some((later) => isAtOrBelow(path, later.path)),
  );
}

/**
 * The flags that set what `--set` and `--set-string` would. Text goes into files on the stage. Whole numbers stay in
 * the flags, since Helm reads every number in a file as a float, and templates tell the two apart.
 */
export function parameterArguments(set: readonly string[], setString: readonly string[], stage: Stage): string[] {
  const given = [
    ...set.map((text) => parseAssignments(text)),
    ...setString.map((text) => parseAssignments(text, true)),
  ];
  const assignments = given.flat();
  // Helm drops an empty value below an index if it ends its flag, so what a comma followed keeps one.
  const endings = new Set(given.map((list) => list.at(-1)));
  if (assignments.some(({ value }) => value === undefined))
    throw new Broken("A part of a Helm parameter has no value. Write a comma in a value as \\,.");
  const files: string[] = [];
  function inFlag(path: string, { value, text }: Pick<Assignment, "value" | "text">): string {
    if (typeof value !== "string" || value === "") return text;
    const file = `values/parameter-${files.length}`;
    stage.put(file, value);
    files.push(`--set-file=${path}=${file}`);
    return "0";
  }
  const flags = lasting(assignments).map((assignment) => {
    const { path, items } = assignment;
    const list = items?.map((item, index) => inFlag(`${path}[${index}]`, item));
    return `--set=${path}=${list ? `{${list.join()}}` : inFlag(path, assignment)}${endings.has(assignment) ? "" : ","}`;
  });
  return [...flags, ...files];
}
