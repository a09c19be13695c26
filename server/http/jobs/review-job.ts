import { pairRoots } from "@/lib/analysis/change/pair-roots";
import { diffRevisions, rebuildOf } from "@/lib/features/diff/judge-merge";
import type { ReviewUnitView, ReviewView } from "@/lib/features/diff/views";
import type { Estate } from "@/lib/model/estate";
import { failureText } from "@/server/base/failure";
import type { Reviewer, Sides } from "@/server/features/review/reviewer";
import { found, Refusal } from "../refusal";

export interface ReviewQuestion {
  base: string;
  head?: string;
  root?: string;
  /** Judges every root, as `wavegate diff` does. */
  allRoots?: boolean;
  /** Counts the changes to the working folder. */
  edits: number;
}

/** The question's root at each revision, also where it was renamed. A revision that lacks that root has none. */
async function sidesOf(reviewer: Reviewer, question: ReviewQuestion): Promise<Sides> {
  const sides = await reviewer.sides(question.base, question.head, question.edits).catch((error: unknown) => {
    throw new Refusal(400, failureText(error));
  });
  const { commits, base, head } = sides;
  if (question.allRoots || (base.length <= 1 && head.length <= 1)) return sides;
  const root = question.root ?? head[0]?.rendering?.name;
  const isAsked = ({ rendering }: Estate) => rendering?.name === root;
  const pair = pairRoots(base, head).find((estates) => estates.some(isAsked)) ?? head.filter(isAsked);
  found(pair[0], "root");
  const isInPair = (estate: Estate) => pair.includes(estate);
  return { commits, base: base.filter(isInPair), head: head.filter(isInPair) };
}

export async function reviewOf(reviewer: Reviewer, question: ReviewQuestion): Promise<ReviewView> {
  const { commits, base, head } = await sidesOf(reviewer, question);
  return { commits, ...diffRevisions(base, head) };
}

export async function reviewedUnit(reviewer: Reviewer, question: ReviewQuestion, id: string): Promise<ReviewUnitView> {
  const sides = await sidesOf(reviewer, question);
  const [base, head] = [sides.base, sides.head].map(([estate]) => estate && rebuildOf(estate).detail(id));
  found(base ?? head, "unit");
  return { base, head };
}
