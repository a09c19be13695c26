import type { Estate } from "@/lib/model/estate";
import { mention, say, plainText } from "@/lib/model/message";
import { locationOf } from "@/lib/model/names";
import type { RenderFailure } from "@/lib/model/rendering";
import type { Unit } from "@/lib/model/unit";
import type { Structure } from "../structure/structure";
import { lineKey } from "./shared/cure-keys";
import type { FindingDraft } from "./shared/finding-draft";
import type { Rule } from "./shared/rule";

function draftOf({ message, source }: RenderFailure, unit?: Unit): FindingDraft {
  return {
    when: "rebuild",
    severity: "error",
    unit,
    subjects: unit ? [unit.ref] : [],
    source,
    identity: source?.file ?? "",
    message: unit
      ? say`${unit.ref} cannot be rendered: ${mention(unit.ref, message)}`
      : say`A file cannot be read: ${message}`,
  };
}

function judgeStructure(structure: Structure, estate: Estate): FindingDraft[] {
  return [
    ...(estate.rendering?.failures ?? []).map((failure) => draftOf(failure)),
    ...structure.units.flatMap((unit) => unit.failures.map((failure) => draftOf(failure, unit))),
  ];
}

export const renderFailed: Rule = {
  id: "render-failed",
  traits: {
    title: "A source is broken.",
    cardWords: { cause: "does not render", subject: "does not render" },
    lacks: "manifests",
  },
  status: "does not render",
  judgeStructure,
  headlineDetail: ({ source, unit }) => source && unit && say`It is in ${mention(unit, locationOf(source))}.`,
  story: {
    cureKey(diagnostic) {
      const line = lineKey(diagnostic);
      // Units that share a broken file give the same words after their own name.
      return line && `${line} ${plainText(diagnostic.finding.message.slice(-1))}`;
    },
  },
};
