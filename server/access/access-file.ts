import { readFile } from "node:fs/promises";
import { load } from "js-yaml";
import { z } from "zod";

const patterns = z.array(z.string().min(1)).min(1).optional();

const grant = z
  .strictObject({ projects: patterns, namespaces: patterns })
  .refine(({ projects, namespaces }) => projects ?? namespaces, "give projects or namespaces, or write `all`");

const accessFile = z.strictObject({
  version: z.literal(1),
  proxy: z
    .strictObject({
      addresses: z.array(z.string()).optional(),
      userHeader: z.string().min(1).optional(),
      groupsHeader: z.string().min(1).optional(),
    })
    .optional(),
  groups: z
    .record(z.string(), z.union([z.literal("all"), grant], "write `all`, or lists of `projects` and `namespaces`"))
    .optional(),
});

export type AccessFile = z.infer<typeof accessFile>;

export async function readAccessFile(file: string): Promise<AccessFile> {
  let content: unknown;
  try {
    content = load(await readFile(file, "utf8"));
  } catch (error) {
    throw new Error(`${file}: ${(error as Error).message.split("\n")[0]}`, { cause: error });
  }
  const parsed = accessFile.safeParse(content);
  if (parsed.success) return parsed.data;
  const mistakes = parsed.error.issues.map(({ path, message }) => [file, path.join("."), message].filter(Boolean));
  throw new Error(mistakes.map((parts) => parts.join(": ")).join("\n"));
}
