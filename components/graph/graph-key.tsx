import { gateMark, markOf } from "@/lib/view/marks";
import type { Scene } from "@/lib/present/layout/scene";
import { StateMark } from "@/components/marks/state-mark";

/** The words of this picture, in one line. The whole legend is a dialog. */
export function GraphKey({ scene: { cards, columns } }: { scene: Scene }) {
  const has = (verdict: string) => columns.some(({ gate }) => gate?.verdict === verdict);
  const term = "flex items-center gap-1 whitespace-nowrap";
  return (
    <p className="flex flex-wrap gap-x-3.5 empty:hidden">
      {cards.some((card) => card.disproved) && (
        <span className={term}>
          <s>believed</s> <StateMark mark={markOf("bad", "actual")} className="font-medium" />
        </span>
      )}
      {has("holds") && (
        <span className={term}>
          <StateMark mark={gateMark({ verdict: "holds" })} className="font-medium" /> until all is ready
        </span>
      )}
      {has("leaks") && (
        <span className={term}>
          <StateMark
            mark={gateMark({ verdict: "leaks", leakingNow: columns.some(({ gate }) => gate?.leakingNow) })}
            className="font-medium"
          />{" "}
          can open too soon
        </span>
      )}
    </p>
  );
}
