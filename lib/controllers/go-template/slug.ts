import { trimAll } from "./text-functions";

/** ASCII text as gosimple/slug writes it. A `limit` of 0 is none; with `keepsWords`, the cut is made at a dash. */
export function slugOf(text: string, limit = 0, keepsWords = true): string {
  const plain = text.replace(/['"]/g, "").replaceAll("&", "and").replaceAll("@", "at").toLowerCase();
  const slug = trimAll("-_", (keepsWords ? plain : plain.slice(0, limit)).replace(/[^a-z\d_]+/g, "-"));
  if (!keepsWords || limit <= 0 || slug.length <= limit) return slug;
  const dash = slug.lastIndexOf("-", limit);
  return slug.slice(0, dash < 0 ? limit : dash);
}
