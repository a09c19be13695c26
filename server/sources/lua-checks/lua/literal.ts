const NEEDS_ESCAPE = /["\\\n\r\0]/;
const ESCAPES: Record<string, string> = { '"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\0": "\\000" };

function quoted(text: string): string {
  return `"${NEEDS_ESCAPE.test(text) ? text.replace(/["\\\n\r\0]/g, (found) => ESCAPES[found] ?? found) : text}"`;
}

/** JSON data as a Lua expression. One string crosses into the engine far faster than a call for each value. */
export function luaLiteral(value: unknown): string {
  if (typeof value === "string") return quoted(value);
  if (typeof value === "boolean" || (typeof value === "number" && Number.isFinite(value))) return String(value);
  if (typeof value !== "object" || value === null) return "nil";
  let items = "";
  // Argo CD closes the gaps that nulls leave in a list.
  if (Array.isArray(value)) for (const item of value) items += item === null ? "" : `${luaLiteral(item)},`;
  else for (const [key, item] of Object.entries(value)) items += `[${quoted(key)}]=${luaLiteral(item)},`;
  return `{${items}}`;
}
