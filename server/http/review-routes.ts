import type { ReviewUnitView, ReviewView, RevisionsView } from "@/lib/features/diff/views";
import { diffAlternatives } from "@/lib/features/diff/diff-alternatives";
import type { View } from "@/lib/view/view";
import { failureText } from "@/server/base/failure";
import { found, Refusal, type Call } from "./route";

function reviewerOf({ engine }: Call) {
  if (!engine.reviewer) throw new Refusal(404, "Comparing revisions takes a Git working folder: `wavegate serve .`");
  return engine.reviewer;
}

/** The view of the call's root at each revision. A revision that lacks that root has none. */
async function sidesOf(call: Call): Promise<[View[], View[]]> {
  const reviewer = reviewerOf(call);
  const head = call.optional("head");
  const sides = await Promise.all([reviewer.baseViews(call.required("base"), head), reviewer.views(head)]).catch(
    (error: unknown) => {
      throw new Refusal(400, failureText(error));
    },
  );
  if (sides.every((side) => side.length <= 1)) return sides;
  const root = call.optional("root") ?? sides[1][0]?.head().root;
  const ofRoot = (side: View[]) => side.filter((view) => view.head().root === root);
  found(sides.flatMap(ofRoot)[0], "root");
  return [ofRoot(sides[0]), ofRoot(sides[1])];
}

export async function review(call: Call): Promise<ReviewView> {
  return diffAlternatives(...(await sidesOf(call)));
}

export async function reviewUnit(call: Call): Promise<ReviewUnitView> {
  const id = call.required("id");
  const [base, head] = (await sidesOf(call)).map(([view]) => view?.detail(id));
  found(base ?? head, "unit");
  return { base, head };
}

export async function revisions(call: Call): Promise<RevisionsView> {
  return { revisions: await reviewerOf(call).revisions() };
}
