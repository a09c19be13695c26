import type { View } from "@/lib/view/view";
import { failureText } from "@/server/base/failure";
import type { Reviewer } from "@/server/features/review/reviewer";
import { found, Refusal } from "../refusal";

export interface ReviewQuestion {
  base: string;
  head?: string;
  root?: string;
  /** Counts the changes to the working folder. */
  edits: number;
}

/** The view of the question's root at each revision. A revision that lacks that root has none. */
export async function sidesOf(reviewer: Reviewer, question: ReviewQuestion): Promise<[View[], View[]]> {
  const sides = await reviewer.sides(question.base, question.head, question.edits).catch((error: unknown) => {
    throw new Refusal(400, failureText(error));
  });
  if (sides.every((side) => side.length <= 1)) return sides;
  const root = question.root ?? sides[1][0]?.head().root;
  const ofRoot = (side: View[]) => side.filter((view) => view.head().root === root);
  found(sides.flatMap(ofRoot)[0], "root");
  return [ofRoot(sides[0]), ofRoot(sides[1])];
}
