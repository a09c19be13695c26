import { posix } from "node:path";
import type { RenderedUnit } from "@/lib/model/rendering";
import { controllerOf } from "../renderers/controllers";
import { groupsOfChart, groupsOfUnit, groupsOfUrls } from "./groups";

const LONGEST_COMMAND = 2000;
const APPLIES = /\b(kubectl|oc)\b.*\b(apply|create)\b/;
const HELM_INSTALLS = /\bhelm\s+(install|upgrade)\b/;

const commandsOf = (text: string) =>
  text
    .replace(/\\\r?\n/g, " ")
    .split("\n")
    .map((line) => line.replace(/(^|\s)#.*/, "").slice(0, LONGEST_COMMAND));

/** The arguments of a command, without quotes or a leading `$ROOT/`. */
const wordsOf = (command: string) =>
  command
    .replace(/["']/g, "")
    .split(/\s+/)
    .map((word) => word.replace(/^\$\{?\w+\}?\//, ""));

function unitsAt(words: readonly string[], folder: string, units: readonly RenderedUnit[]): RenderedUnit[] {
  const normal = (path: string) => posix.normalize(path).replace(/\/$/, "");
  const paths = new Set(
    words.filter((word) => word.includes("/")).flatMap((word) => [word, `./${folder}/${word}`].map(normal)),
  );
  return units.filter(({ definition: { object } }) =>
    controllerOf(object)
      ?.pathsOf(object)
      .some((path) => paths.has(normal(path))),
  );
}

/** What the shell commands in a text install. They are matched, never run. `folder` is where the text lies. */
export function groupsOfCommands(text: string, folder: string, units: readonly RenderedUnit[]): string[] {
  return commandsOf(text).flatMap((command) => {
    const isHelm = HELM_INSTALLS.test(command);
    if (!isHelm && !APPLIES.test(command)) return [];
    const words = wordsOf(command);
    const charts = isHelm ? words.filter((word) => word.includes("/") || command.includes("--repo")) : [];
    return [...charts.flatMap(groupsOfChart), ...unitsAt(words, folder, units).flatMap(groupsOfUnit)];
  });
}

export function namespacesOfCommands(text: string): string[] {
  return commandsOf(text).flatMap((command) => {
    const naming = command.includes("--create-namespace")
      ? /\s(?:-n|--namespace)[= ]+/
      : /\bcreate +(?:ns|namespace) +/;
    return new RegExp(`${naming.source}["']?([a-z0-9-]+)(?![\\w$\\{-])`).exec(command)?.[1] ?? [];
  });
}

/** The charts of Terraform's `helm_release` resources. */
export function groupsOfTerraform(text: string): string[] {
  return text
    .split(/^resource\s+/m)
    .filter((block) => block.startsWith('"helm_release"'))
    .flatMap((block) => {
      const field = (name: string) => new RegExp(`^[ \\t]*${name}\\s*=\\s*"([^"]+)"`, "m").exec(block)?.[1] ?? "";
      return groupsOfChart(`${field("repository")}/${field("chart")}`);
    });
}

/** A guide links to many projects, so only the URLs that it applies count. */
export function groupsOfAppliedUrls(text: string): string[] {
  return commandsOf(text)
    .filter((line) => APPLIES.test(line))
    .flatMap(groupsOfUrls);
}
