import { describeRef, type Ref } from "./ref";

/** A part of a sentence that belongs to an object: its name, or text that it reported. */
export interface Mention {
  ref: Ref;
  text: string;
  /** The text is a command, and this flag points it at a kubeconfig context. `view` adds it. */
  contextFlag?: string;
}

/** A sentence that keeps its Refs until `view`, so that a limited viewer is told nothing about other projects. */
export type Message = readonly (string | Mention)[];

export function mention(ref: Ref, text: string): Mention {
  return { ref, text };
}

/** A shell command that acts on the cluster of `ref`. */
export function commandOn(ref: Ref, text: string, contextFlag: string): Mention {
  return { ref, text, contextFlag };
}

const isMessage = (value: object): value is Message => Array.isArray(value);

/** Tagged template. A Ref prints as "Kind name". */
export function say(words: TemplateStringsArray, ...values: (string | number | Ref | Mention | Message)[]): Message {
  const parts: (string | Mention)[] = [];
  for (let index = 0; index < words.length; index++) {
    const [word, value] = [words[index], values[index]];
    if (word) parts.push(word);
    if (value === undefined) continue;
    if (typeof value !== "object") parts.push(String(value));
    else if (isMessage(value)) for (const part of value) parts.push(part);
    else parts.push("kind" in value ? mention(value, describeRef(value)) : value);
  }
  // Messages are kept by the thousand, and a list that was pushed to keeps room to grow.
  return parts.slice();
}

export function plainText(message: Message): string {
  return message.map((part) => (typeof part === "string" ? part : part.text)).join("");
}

export function countOf(count: number, singular: string, plural = `${singular}s`): string {
  return `${count} ${count === 1 ? singular : plural}`;
}

/** "48 s", "6 min", "3 h", "2 days". */
export function durationText(milliseconds: number): string {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 2 * 3600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 86400)} days`;
}
