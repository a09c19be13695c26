import type { Message } from "@/lib/model/message";
import { withContexts } from "./contexts";
import { textOf } from "./to-text";
import type { Visibility } from "./visibility";

const HIDDEN = "(hidden)";

const NAME = /\w(?:[\w.-]*\w)?/g;

/** The text of a message without what other tenants' objects said, and without their names in the rest. */
export function maskedText(message: Message, visible: Visibility): string {
  const isHidden = (word: string) => visible.isHiddenWord(word);
  const mask = (text: string) =>
    text.replace(NAME, (name) =>
      // A Service's host name holds its name and its namespace.
      isHidden(name) || (name.includes(".svc") && name.split(".").some(isHidden)) ? HIDDEN : name,
    );
  const parts = withContexts(message).map((part) =>
    typeof part === "string" ? part : visible.ref(part.ref) ? part.text : HIDDEN,
  );
  return mask(textOf(parts));
}
