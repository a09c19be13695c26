import { mention, plainText, type Message } from "../model/message";
import { scrub } from "../redact/scrub";
import { scrubRepeated } from "../redact/scrub-repeated";
import { isWord } from "./delta";

/** No viewer's grant covers it. */
const NOBODY = { group: "", kind: "", name: "" };

function scrubbedMessage(message: Message): Message {
  const plain = plainText(message);
  const isListOfIds = !plain.includes(" ") && message.every((part) => typeof part === "string");
  if (isListOfIds || scrubRepeated(plain) === plain) return message;
  const whole = scrub(plain);
  const parts = message.map((part) => (typeof part === "string" ? scrub(part) : mention(part.ref, scrub(part.text))));
  if (plainText(parts) === whole) return parts;
  // The credential spans parts, so who said which words is lost. Limited viewers are then told none of them.
  return [message.every((part) => typeof part === "string") ? whole : mention(NOBODY, whole)];
}

/** JSON in which every text has been scrubbed, whatever field holds it. Messages keep their Refs. */
export function scrubbedJson(value: unknown): string {
  return JSON.stringify(value, (_, part: unknown) => {
    if (typeof part === "string") return scrubRepeated(part);
    return Array.isArray(part) && part.length > 1 && part.every(isWord) ? scrubbedMessage(part as Message) : part;
  });
}
