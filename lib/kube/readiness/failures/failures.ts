import type { Remedy } from "@/lib/model/health";
import { mention, say, type Message } from "@/lib/model/message";
import type { Ref } from "@/lib/model/ref";
import { kubectl, kubectlOn } from "../commands";
import table from "./known-failures.json";

/** A failure with its cause and its cure. docs/catalog.md explains each field. */
export interface KnownFailure {
  id: string;
  signs?: string[];
  seenIn?: string;
  retry: string;
  cause: string;
  cure: string | Partial<Record<string, string>>;
  kubectl?: string[];
  destroys?: string;
  notOrder?: boolean;
  stopsSync?: boolean;
}

export const KNOWN_FAILURES: readonly KnownFailure[] = table;

/** A known failure, with the parts of the error that its texts quote. */
export interface Recognised {
  failure: KnownFailure;
  quoted: Partial<Record<string, string>>;
}

/** Where an error was found: in a sync or a source, in a Pod's image pull, or in any other object's status. */
export type Setting = "sync" | "pull" | "status";

const SIGNS = KNOWN_FAILURES.flatMap((failure) =>
  (failure.signs ?? []).map((sign) => ({ failure, sign: new RegExp(sign) })),
);

/** The first entry of the table that one of its signs finds in an error. */
export function recognise(error: string | undefined, setting: Setting): Recognised | undefined {
  if (!error) return undefined;
  // Errors that were wrapped on their way have their quotes escaped.
  const text = error.replace(/\\+"/g, '"').replace(/\s+/g, " ");
  for (const { failure, sign } of SIGNS) {
    const { seenIn = "sync" } = failure;
    const match = seenIn === "anything" || seenIn === setting ? sign.exec(text) : null;
    if (match) return { failure, quoted: match.groups ?? {} };
  }
  return undefined;
}

/** An entry without signs, for a failure that shows in the state of objects and in no error. */
export function failureNamed(id: string | undefined): Recognised | undefined {
  const failure = KNOWN_FAILURES.find((entry) => entry.id === id);
  return failure && { failure, quoted: {} };
}

/** Whether trying again is sure to fail until a person acts. */
export const outlastsRetries = ({ failure }: Recognised) => failure.retry !== "may-pass";

export interface Occurrence {
  /** The object whose status holds the error. */
  reporter: Ref;
  /** The object that the error is about, where that is known. */
  object?: Ref;
  /** Who applies that object: a controller's name, or "olm". */
  applier?: string;
}

function filled(template: string, { quoted }: Recognised, { reporter, object }: Occurrence): Message {
  return template.split(/\{(\w+)\}/).flatMap((part, index): Message => {
    if (index % 2 === 0) return part ? [part] : [];
    if (part === "object") return object ? say`${object}` : ["the object"];
    return [mention(reporter, quoted[part] ?? "")];
  });
}

export function causeText(known: Recognised, occurrence: Occurrence): Message {
  return filled(known.failure.cause, known, occurrence);
}

export function cureOf(known: Recognised, occurrence: Occurrence): Remedy {
  const { cure, destroys, kubectl: [verb, ...flags] = [] } = known.failure;
  const { object, applier = "any" } = occurrence;
  const advice = filled(typeof cure === "string" ? cure : (cure[applier] ?? cure.any ?? ""), known, occurrence);
  if (!verb || !object) return { advice };
  const command =
    verb === "logs"
      ? kubectl(object, verb, `${object.kind.toLowerCase()}/${object.name}`, ...flags)
      : kubectlOn(verb, object, ...flags);
  return destroys ? { advice, command, destroys: [destroys] } : { advice, command };
}

/** The cause and the cure of an error as one remedy, if the table knows it. It keeps the command of `otherwise`. */
export function remedyFor(error: string | undefined, setting: Setting, at: Occurrence, otherwise: Remedy): Remedy {
  const known = recognise(error, setting);
  if (!known) return otherwise;
  const cure = cureOf(known, at);
  return { ...otherwise, ...cure, advice: say`${causeText(known, at)} ${cure.advice}` };
}
