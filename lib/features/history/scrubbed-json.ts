import type { Fields } from "@/lib/model/kube";
import { mention, plainText, type Message } from "@/lib/model/message";
import { scrub } from "@/lib/kube/redact/scrub";
import { scrubRepeated } from "@/lib/kube/redact/scrub-repeated";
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

/** It copies only what it changes, which is seldom anything. */
function scrubbed(value: unknown): unknown {
  if (typeof value === "string") return scrubRepeated(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    const items: readonly unknown[] =
      value.length > 1 && value.every(isWord) ? scrubbedMessage(value as Message) : value;
    let copy: unknown[] | undefined;
    items.forEach((item, index) => {
      const clean = scrubbed(item);
      if (clean !== item) (copy ??= [...items])[index] = clean;
    });
    return copy ?? items;
  }
  let fields = value as Fields;
  for (const key in value) {
    const clean = scrubbed(fields[key]);
    if (clean !== fields[key]) fields = { ...fields, [key]: clean };
  }
  return fields;
}

/** JSON in which every text has been scrubbed, whatever field holds it. Messages keep their Refs. */
export const scrubbedJson = (value: unknown): string => JSON.stringify(scrubbed(value));
