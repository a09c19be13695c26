import type { Fix } from "@/lib/model/fix";

/** GET /api/v1/fix?finding= */
export type FixView = Fix;
