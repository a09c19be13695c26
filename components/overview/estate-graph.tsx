import { useRouter } from "next/navigation";
import { useMemo } from "react";
import { chainOf } from "@/lib/present/layout/chain";
import { estateGraph } from "@/lib/present/layout/estate-graph";
import { revisionLines } from "@/lib/present/layout/revisions";
import type { UnitSummary } from "@/lib/model/report";
import { PageSection } from "@/components/controls/page-frame";
import { PageLink } from "@/components/controls/page-link";
import { useEstate } from "@/components/data/live-estate";
import { changeAddress, useAddress } from "@/components/data/use-address";
import { ChainNote } from "@/components/graph/chain-note";
import { SceneCanvas } from "@/components/graph/scene-canvas";
import { estateHeadline } from "./estate-headline";

const TITLE = "The estate, in order";

const focusOn = (unit: string | undefined) => changeAddress({ focus: unit }, "replace");

export function EstateGraph({ units }: { units: UnitSummary<string>[] }) {
  const estate = useEstate();
  const { linkTo, parameters } = useAddress();
  const router = useRouter();
  const whole = useMemo(() => estateGraph(units), [units]);
  const picked = whole.items.find(({ id }) => id === parameters.focus);
  const chain = useMemo(() => picked && chainOf(whole, [picked.id]), [whole, picked]);
  if (units.length === 0) return null;

  const caption = () => ({
    title: picked && chain ? `The chain of ${picked.name}` : TITLE,
    lines: [estateHeadline(estate, false).mark.word, ...revisionLines(units, estate)],
  });
  const note = picked ? (
    <ChainNote name={picked.name} chain={chain} onClear={() => focusOn(undefined)}>
      <PageLink page="/waves" parameters={{ unit: picked.opens }} className="link shrink-0">
        Open its waves
      </PageLink>
    </ChainNote>
  ) : (
    <p className="flex min-h-8 items-center text-xs text-muted">
      Pick a unit to see what it waits for, and what waits for it
    </p>
  );
  return (
    <PageSection title={TITLE} tools={note}>
      <SceneCanvas
        graph={chain?.graph ?? whole}
        name="estate"
        caption={caption}
        selected={picked?.id}
        onSelect={(card) => focusOn(card?.id)}
        onOpen={(unit) => router.push(linkTo("/waves", { unit }))}
        inPage
      />
    </PageSection>
  );
}
