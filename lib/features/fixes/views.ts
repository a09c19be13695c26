import type { Fix } from "./model";

/** GET /api/v1/fix?finding= */
export type FixView = Fix;
