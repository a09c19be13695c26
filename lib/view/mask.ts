import { mapFields } from "@/lib/kube/redact/fields";
import { isFields, type KubeObject } from "@/lib/model/kube";
import type { Mention, Message } from "@/lib/model/message";
import { describeRef, unitId } from "@/lib/model/ref";
import { withContexts } from "./contexts";
import { textOf } from "./to-text";
import { isDistinctive, type Visibility } from "./visibility";

const HIDDEN = "(hidden)";

const NAME = /\w(?:[\w.-]*\w)?/g;

/**
 * Only what a cluster reported can name any tenant. In Wavegate's own sentences, a word that some tenant happens to
 * have taken for a name stays.
 */
function masked(text: string, visible: Visibility, isReported: boolean): string {
  return text.replace(NAME, (name: string, at: number) => {
    if (visible.isOwnWord(name)) return name;
    const [, namespace] = /^[\w-]+\.([\w-]+)\.svc\b/.exec(name) ?? [];
    if (namespace) return visible.isOwnWord(namespace) ? name : HIDDEN;
    const isSetOff = /["'/]/.test(text.charAt(at - 1) + text.charAt(at + name.length));
    const isName = isReported && (isDistinctive(name) || isSetOff) && visible.isOthersWord(name);
    return isName || visible.isNeighboursWord(name) ? HIDDEN : name;
  });
}

function mentioned({ ref, text }: Mention, visible: Visibility): string {
  const isName = text === describeRef(ref) || text === ref.name;
  if (isName) return visible.ref(ref) || visible.part(unitId(ref)) ? text : HIDDEN;
  return visible.ref(ref) ? masked(text, visible, true) : HIDDEN;
}

/** The text of a message without what other tenants' objects said, and without their names in the rest. */
export function maskedText(message: Message, visible: Visibility): string {
  return textOf(
    withContexts(message).map((part) =>
      typeof part === "string" ? masked(part, visible, false) : mentioned(part, visible),
    ),
  );
}

/** A live object without other tenants' names in what controllers have written on it. */
export function maskedObject(object: KubeObject, visible: Visibility): KubeObject {
  const mask = (value: unknown): unknown => {
    if (typeof value === "string") return masked(value, visible, true);
    if (Array.isArray(value)) return value.map(mask);
    return isFields(value) ? mapFields(value, mask) : value;
  };
  return { ...object, ...mapFields({ metadata: object.metadata, status: object.status }, mask) };
}
