import { useRouter } from "next/navigation";
import { useMemo, useState } from "react";
import { layoutEstate } from "@/lib/layout/layout-estate";
import type { Card } from "@/lib/layout/scene";
import { countOf } from "@/lib/model/message";
import type { UnitSummary } from "@/lib/model/report";
import { Dialog } from "../controls/dialog";
import { PageSection } from "../controls/page-frame";
import { useAddress } from "../data/use-address";
import { SceneCanvas } from "../graph/scene-canvas";
import { UnitsTable } from "./units-table";

const TITLE = "Which units need which operators";
const TOOLBAR_HEIGHT = 56;

export function EstateGraph({ units }: { units: UnitSummary<string>[] }) {
  const scene = useMemo(() => layoutEstate(units), [units]);
  const [pile, setPile] = useState<Set<string>>();
  const { linkTo } = useAddress();
  const router = useRouter();
  if (scene.links.length === 0) return null;

  function onSelect(card: Card | undefined) {
    if (card?.members.length === 1) router.push(linkTo("/waves", { unit: card.members[0] }));
    else setPile(card && new Set(card.members));
  }

  return (
    <PageSection title={TITLE}>
      <div
        className="panel box-content flex  flex-col px-3 pb-3 [--backdrop:var(--surface)]"
        style={{ height: scene.height + TOOLBAR_HEIGHT }}
      >
        <SceneCanvas scene={scene} name="estate" caption={TITLE.toLowerCase()} onSelect={onSelect} inPage />
      </div>
      {pile && (
        <Dialog title={countOf(pile.size, "unit")} onClose={() => setPile(undefined)}>
          <div className="p-4">
            <UnitsTable units={units.filter(({ id }) => pile.has(id))} />
          </div>
        </Dialog>
      )}
    </PageSection>
  );
}
