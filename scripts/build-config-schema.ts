// Writes wavegate.schema.json, which editors check wavegate.yaml against.
import { writeFile } from "node:fs/promises";
import { format } from "prettier";
import { configJsonSchema } from "@/lib/features/config/json-schema";

await writeFile(
  "wavegate.schema.json",
  await format(JSON.stringify(configJsonSchema()), { parser: "json", printWidth: 120 }),
);
