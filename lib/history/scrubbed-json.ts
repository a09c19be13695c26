import { mention, plainText, type Message } from "../model/message";
import { scrub } from "../redact/scrub";
import { isWord } from "./delta";

/** No viewer's grant covers it. */
const NOBODY = { group: "", kind: "", name: "" };
const MOST_KNOWN = 20_000;

/** Texts repeat from node to node, and scrubbing takes a dozen patterns. */
const harmless = new Set<string>();

function scrubbed(text: string): string {
  if (harmless.has(text)) return text;
  const result = scrub(text);
  if (harmless.size >= MOST_KNOWN) harmless.clear();
  if (result === text && text.length < 500) harmless.add(text);
  return result;
}

function scrubbedMessage(message: Message): Message {
  const plain = plainText(message);
  const isListOfIds = !plain.includes(" ") && message.every((part) => typeof part === "string");
  if (isListOfIds || scrubbed(plain) === plain) return message;
  const whole = scrub(plain);
  const parts = message.map((part) => (typeof part === "string" ? scrub(part) : mention(part.ref, scrub(part.text))));
  if (plainText(parts) === whole) return parts;
  // The credential spans parts, so who said which words is lost. Limited viewers are then told none of them.
  return [message.every((part) => typeof part === "string") ? whole : mention(NOBODY, whole)];
}

/** JSON in which every text has been scrubbed, whatever field holds it. Messages keep their Refs. */
export function scrubbedJson(value: unknown): string {
  return JSON.stringify(value, (_, part: unknown) => {
    if (typeof part === "string") return scrubbed(part);
    return Array.isArray(part) && part.length > 1 && part.every(isWord) ? scrubbedMessage(part as Message) : part;
  });
}
