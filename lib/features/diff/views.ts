import type { UnitView } from "@/lib/view/views";
import type { RevisionDiff } from "./diff-alternatives";

/** GET /api/v1/review?base=&head= */
export type ReviewView = RevisionDiff;

/** GET /api/v1/review/unit?base=&head=&id= : one unit at each revision. Without `head`: the working folder. */
export interface ReviewUnitView {
  base?: UnitView;
  head?: UnitView;
}

/** GET /api/v1/revisions : what `base` and `head` can name, newest first. */
export interface RevisionsView {
  revisions: { name: string; type: "branch" | "tag" | "commit"; commit: string; subject: string; at: number }[];
}
