import type { Place } from "./customizations";

/** The line on which a setting stands, searching from the line where its object starts. Lines count from 1. */
export function locate(fileText: string, { near, value, line = 1 }: Place, objectLine = 1): number | undefined {
  const lines = fileText.split("\n").map((text) => text.trim());
  const keyAt = lines.findIndex((text, at) => at >= objectLine - 1 && !text.startsWith("#") && text.includes(near));
  const wanted = value?.trimEnd().split("\n") ?? [];
  const startsValue = (at: number) => wanted.every((text, offset) => lines[at + offset] === text.trim());
  const from = keyAt < 0 ? objectLine - 1 : keyAt;
  const valueAt = wanted.length > 0 ? lines.findIndex((_, at) => at >= from && startsValue(at)) : -1;
  if (valueAt >= 0) return valueAt + Math.min(line, wanted.length);
  return keyAt < 0 ? undefined : keyAt + 1;
}
