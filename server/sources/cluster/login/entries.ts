import { readFileSync } from "node:fs";
import { decodeText } from "@/lib/base/yaml/decode";
import { textAt, type Fields } from "@/lib/model/kube";

/** What proves who the user is. */
export interface Login {
  authorization?: string;
  cert?: string;
  key?: string;
  /** When to get another. Absent: as soon as the kubeconfig's files are read again. */
  expiresAt?: number;
}

/** A kubeconfig gives a certificate or a key in base64 under `FIELD-data`, or names its file under `FIELD`. */
export function contentAt(entry: Fields, field: string): string | undefined {
  const [data, file] = [textAt(entry, `${field}-data`), textAt(entry, field)];
  if (data) return decodeText(Buffer.from(data, "base64"));
  try {
    return file ? decodeText(readFileSync(file)) : undefined;
  } catch (error) {
    throw new Error(`The kubeconfig's ${field}, ${file}, cannot be read: ${textAt(error, "code")}.`);
  }
}
