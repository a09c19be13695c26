import { matchesGlob } from "@/lib/base/glob";
import { baseName } from "@/server/base/files/tree";

/** The test that a `.helmignore` makes of a path in its chart. A folder is tested before what it holds. */
export function ignoredBy(text: string): (path: string, isFolder: boolean) => boolean {
  const rules = text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && !/^[#!]/.test(line));
  return (path, isFolder) =>
    rules.some((rule) => {
      if (rule.endsWith("/") && !isFolder) return false;
      const pattern = rule.replace(/\/$/, "");
      const subject = pattern.includes("/") ? path : baseName(path);
      return matchesGlob(pattern.replace(/^\//, ""), subject, "path.Match");
    });
}
