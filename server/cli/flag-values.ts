import { InvalidArgumentError } from "commander";
import { parseTimestamp } from "@/lib/base/timestamp";

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function assignments(value: string, earlier: string[] = []): string[] {
  if (value.indexOf("=") < 1) throw new InvalidArgumentError("It must be like key=value.");
  return [...earlier, value];
}

/** `NAME=PATH`. The last `=` splits it, since a URL can hold one. */
export function standIns(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const cut = value.lastIndexOf("=");
  if (cut < 1 || cut === value.length - 1) throw new InvalidArgumentError("It needs a name, an = and a folder.");
  return { ...earlier, [value.slice(0, cut)]: value.slice(cut + 1) };
}

export function minorVersion(value: string): string {
  if (!/^v?\d+\.\d+(\.\d+)?$/.test(value)) throw new InvalidArgumentError("It must be like 3.1.");
  return value;
}

export function moment(value: string): number {
  const time = parseTimestamp(value);
  if (Number.isNaN(time)) throw new InvalidArgumentError("It must be like 2027-03-31T18:00:00Z.");
  return time;
}

export function portNumber(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65535) throw new InvalidArgumentError("It must be from 0 to 65535.");
  return Number(value);
}
