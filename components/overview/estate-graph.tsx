import { useRouter } from "next/navigation";
import { useMemo, useState } from "react";
import { layoutEstate } from "@/lib/present/layout/layout-estate";
import type { Card } from "@/lib/present/layout/scene";
import { countOf } from "@/lib/model/message";
import type { UnitSummary } from "@/lib/model/report";
import { Dialog } from "@/components/widgets/dialog";
import { PageSection } from "@/components/controls/page-frame";
import { useAddress } from "@/components/data/use-address";
import { useSize } from "@/components/data/use-size";
import { SceneCanvas } from "@/components/graph/scene-canvas";
import { UnitsTable } from "./units-table";

const TITLE = "Which units need which operators";

export function EstateGraph({ units }: { units: UnitSummary<string>[] }) {
  const [size, measure] = useSize();
  const width = size?.width;
  const scene = useMemo(() => layoutEstate(units, width), [units, width]);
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
      <div className="panel p-3 pt-2 [--backdrop:var(--surface)] max-sm:px-2">
        <div ref={measure}>
          <SceneCanvas scene={scene} name="estate" caption={TITLE.toLowerCase()} onSelect={onSelect} inPage />
        </div>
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
