import { z } from "zod";
import { configSchema } from "./schema";

/** What editors check `wavegate.yaml` against. */
export function configJsonSchema() {
  return z.toJSONSchema(configSchema, { io: "input", target: "draft-7" });
}
