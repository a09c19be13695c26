import type { UnitView } from "@/lib/view/views";
import type { MergeDiff } from "./merge";

export interface ComparedCommits {
  base: string;
  /** The base has moved on since the head left it, so `base` is the commit where it did. */
  isMergeBase: boolean;
  /** Absent for the working folder. */
  head?: string;
}

/** GET /api/v1/review?base=&head= */
export interface ReviewView extends MergeDiff {
  commits: ComparedCommits;
}

/** GET /api/v1/review/unit?base=&head=&id= : one unit at each revision. Without `head`: the working folder. */
export interface ReviewUnitView {
  base?: UnitView;
  head?: UnitView;
}

/** GET /api/v1/revisions : what `base` and `head` can name, newest first. */
export interface RevisionsView {
  revisions: { name: string; type: "branch" | "tag" | "commit"; commit: string; subject: string; at: number }[];
}
