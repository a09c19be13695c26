// Writes lib/model/rule-traits.json and wavegate.schema.json from the rules.
import { writeFile } from "node:fs/promises";
import { format, resolveConfig } from "prettier";
import { RULES } from "@/lib/analysis/rules";

const TABLE = "lib/model/rule-traits.json";
const traits = Object.fromEntries(RULES.map(({ id, traits }) => [id, traits]));
await writeFile(TABLE, await format(JSON.stringify(traits), { ...(await resolveConfig(TABLE)), filepath: TABLE }));
