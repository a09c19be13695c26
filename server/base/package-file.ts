import { fileURLToPath } from "node:url";

/** The build defines it. Every chunk of the bundle lies directly in the output folder. */
declare const WAVEGATE_BUILD: string | undefined;

/** Names the bundle that is running. Absent when running from source. */
export const BUILD = typeof WAVEGATE_BUILD === "string" ? WAVEGATE_BUILD : undefined;

/** A file that ships with Wavegate: in the checkout when running from source, else beside the bundle. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`${BUILD ? "./" : "../../"}${path}`, import.meta.url));
}
