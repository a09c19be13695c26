import { KIND } from "@/lib/model/kinds";
import { fieldsAt, itemsAt, textAt, textsAt } from "@/lib/model/kube";
import type { Resource } from "@/lib/model/unit";
import type { Context } from "./context";
import { containersOf, podTemplateOf } from "./pod-template";

const LONGEST_SCRIPT = 64_000;
const LONGEST_LINE = 2000;

/** A Job's commands, its variables, and the scripts that it mounts. */
export function scriptOf(job: Resource, { inventory }: Pick<Context, "inventory">): string {
  const template = podTemplateOf(job);
  const inline = containersOf(template).map((container) =>
    [
      ...textsAt(container, "command"),
      ...textsAt(container, "args"),
      ...itemsAt(container, "env").map((variable) => textAt(variable, "value") ?? ""),
    ].join(" "),
  );
  const mounted = itemsAt(template, "spec", "volumes")
    .flatMap((volume) => inventory.named(KIND.configMap, job.ref.namespace, textAt(volume, "configMap", "name") ?? ""))
    .flatMap(({ object }) => Object.values(fieldsAt(object, "data") ?? {}).filter((text) => typeof text === "string"));
  return [...inline, ...mounted]
    .join("\n")
    .slice(0, LONGEST_SCRIPT)
    .replace(/\\\n/g, " ")
    .split("\n")
    .filter((line) => !line.trimStart().startsWith("#"))
    .map((line) => line.slice(0, LONGEST_LINE))
    .join("\n");
}
