// Writes lib/model/rule-table.ts: the part of each rule that code outside the analysis reads.
import { writeFile } from "node:fs/promises";
import { format, resolveConfig } from "prettier";
import { RULES } from "@/lib/analysis/rules";

const FILE = "lib/model/rule-table.ts";
const source = `// \`npm run rules\` writes this file from the rules in lib/analysis/rules. Edit those.

export type RuleName = ${RULES.map(({ id }) => JSON.stringify(id)).join(" | ")};

export const RULE_TABLE = ${JSON.stringify(Object.fromEntries(RULES.map(({ id, traits }) => [id, traits])))} as const;
`;
await writeFile(FILE, await format(source, { ...(await resolveConfig(FILE)), filepath: FILE }));
