import { type Document, isMap, isNode, LineCounter, parseAllDocuments } from "yaml";
import { z } from "zod";
import { nestsTooDeep } from "@/lib/base/yaml/nesting";
import { isLoopback } from "@/server/base/addresses";
import { addressOf } from "@/server/base/connections/proxy";

const patterns = z.array(z.string().min(1)).min(1).optional();

const grant = z
  .strictObject({ projects: patterns, namespaces: patterns })
  .refine(({ projects, namespaces }) => projects ?? namespaces, "give projects or namespaces, or write `all`");

const allOrGrant = z.union([z.literal("all"), grant], "write `all`, or lists of `projects` and `namespaces`");

const name = z.string("give it as text").min(1);

function address(message: string, fits: (url: URL) => boolean = () => true) {
  return z
    .string(message)
    .refine((text) => /^https?:\/\//.test(text) && URL.canParse(text) && fits(new URL(text)), message);
}

const oidc = z.strictObject({
  issuer: address(
    "give the provider's https address",
    (url) => url.protocol === "https:" || isLoopback(addressOf(url).host),
  ),
  clientId: name,
  url: address("give the address that viewers open, with no path", ({ pathname }) => pathname === "/"),
  name: name.optional(),
  scopes: z.array(name).optional(),
  groupsClaim: name.optional(),
  sessionHours: z.coerce.number().positive().max(720).optional(),
  caFile: name.optional(),
  internalIssuer: address("give an http or https address").optional(),
});

export type OidcSettings = z.infer<typeof oidc>;

const accessFile = z.strictObject({
  version: z.literal("1", "must be 1"),
  oidc: oidc.optional(),
  proxy: z
    .strictObject({
      addresses: z.array(z.string()).optional(),
      userHeader: z.string().min(1).optional(),
      groupsHeader: z.string().min(1).optional(),
      signOutUrl: z
        .string()
        .regex(/^(https?:\/)?\//, "give a path or an http address")
        .optional(),
    })
    .optional(),
  groups: z.record(z.string(), allOrGrant).optional(),
  everyone: allOrGrant.optional(),
  wallboard: allOrGrant.optional(),
});

export type AccessFile = z.infer<typeof accessFile>;

/** The deepest node on a path that exists. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  const node: unknown = document.getIn(path, true);
  if (isNode(node)) return node.range?.[0] ?? 0;
  return path.length > 0 ? offsetOf(document, path.slice(0, -1)) : 0;
}

/** Throws an Error with a `file:line: message` line for each mistake. */
export function parseAccessFile(file: string, text: string | undefined): AccessFile {
  if (text === undefined) throw new Error(`The access file ${file} does not exist.`);
  if (nestsTooDeep(text)) throw new Error(`${file}: It is nested too deep.`);
  const lineCounter = new LineCounter();
  const at = (offset: number) => `${file}:${lineCounter.linePos(offset).line}`;
  // Every value is a name, also one such as 2024 or `no`.
  const documents = parseAllDocuments(text, {
    lineCounter,
    schema: "failsafe",
    merge: true,
    prettyErrors: false,
    logLevel: "silent",
  });
  const [broken] = documents.flatMap(({ errors }) => errors);
  if (broken) throw new Error(`${at(broken.pos[0])}: This is not valid YAML: ${broken.message}.`);
  const [document, ...others] = documents.filter(({ contents }) => isMap(contents));
  if (!document || others.length > 0)
    throw new Error(`${file}: It must hold one map, which starts with \`version: 1\`.`);

  let content: unknown;
  try {
    content = document.toJS();
  } catch {
    throw new Error(
      `${file}: An alias names no anchor, or expands too far. Put a pattern that starts with * in quotes.`,
    );
  }
  const { data, error } = accessFile.safeParse(content);
  if (data) return data;
  const mistakes = error.issues.map((issue) => {
    const path = issue.code === "unrecognized_keys" ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    return `${at(offsetOf(document, path))}: ${path.join(".")}: ${issue.message}.`;
  });
  throw new Error(mistakes.join("\n"));
}
