import type { Estate } from "@/lib/model/estate";
import { mention, say } from "@/lib/model/message";
import type { RenderFailure } from "@/lib/model/rendering";
import type { Unit } from "@/lib/model/unit";
import type { Structure } from "../structure/structure";
import type { Draft } from "./draft";

function draftOf({ message, source }: RenderFailure, unit?: Unit): Draft {
  return {
    rule: "render-failed",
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

export function renderFailed(structure: Structure, estate: Estate): Draft[] {
  return [
    ...(estate.rendering?.failures ?? []).map((failure) => draftOf(failure)),
    ...structure.units.flatMap((unit) => unit.failures.map((failure) => draftOf(failure, unit))),
  ];
}
