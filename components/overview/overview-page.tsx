"use client";

import { useMemo } from "react";
import { unitMark } from "@/lib/layout/unit-mark";
import { countOf } from "@/lib/model/message";
import type { UnitSummary } from "@/lib/model/report";
import { ChoiceFilter, hasWords, TextFilter } from "../controls/filters";
import { PageFrame, PageSection } from "../controls/page-frame";
import { PageLink } from "../controls/page-link";
import { useEstate } from "../data/live-estate";
import { useAddress, type Parameters } from "../data/use-address";
import { CauseList } from "./cause-list";
import { EstateGraph } from "./estate-graph";
import { pressingStories } from "./estate-verdict";
import { NoUnits } from "./no-units";
import { UnitsTable } from "./units-table";
import { VerdictBanner } from "./verdict-banner";

type Unit = UnitSummary<string>;

const FACETS: { name: string; label: string; of: (unit: Unit) => string | undefined }[] = [
  { name: "state", label: "State", of: (unit) => unitMark(unit).word },
  { name: "cluster", label: "Cluster", of: (unit) => unit.cluster },
  { name: "project", label: "Project", of: (unit) => unit.project },
  { name: "namespace", label: "Namespace", of: (unit) => unit.namespace },
];

function passes(unit: Unit, parameters: Parameters): boolean {
  if (!FACETS.every(({ name, of }) => !parameters[name] || parameters[name] === of(unit))) return false;
  const labels = Object.entries(unit.labels).map(([name, value]) => `${name}=${value}`);
  return hasWords([unit.id, unit.status, ...labels].join(" "), parameters.find);
}

export function OverviewPage() {
  const estate = useEstate();
  const { parameters } = useAddress();
  const units = useMemo(() => estate.units.filter((unit) => passes(unit, parameters)), [estate.units, parameters]);
  const causes = pressingStories(estate);
  if (estate.units.length === 0 && causes.length === 0) return <NoUnits />;
  const latent = estate.live
    ? pressingStories({ stories: estate.stories.filter(({ when }) => when === "rebuild"), live: false })
    : [];

  return (
    <PageFrame>
      <VerdictBanner estate={estate} />
      {causes.length > 0 && (
        <PageSection title="Causes" aside={<span className="text-xs text-muted">Ranked by what they hold up</span>}>
          <CauseList stories={causes} units={estate.units} />
        </PageSection>
      )}
      {latent.length > 0 && (
        <p className="-mt-3 text-muted">
          A rebuild from nothing would meet{" "}
          <PageLink page="/findings" parameters={{ when: "rebuild" }} className="link">
            {countOf(latent.length, "problem")} of order or settings
          </PageLink>
          .
        </p>
      )}
      <PageSection
        title="Units"
        aside={
          <>
            {FACETS.map(({ name, label, of }) => (
              <ChoiceFilter key={name} name={name} label={label} values={estate.units.map(of)} />
            ))}
            <TextFilter name="find" label="Filter by name or label" className="max-sm:w-full" />
          </>
        }
      >
        <UnitsTable units={units} />
      </PageSection>
      <EstateGraph units={estate.units} />
    </PageFrame>
  );
}
